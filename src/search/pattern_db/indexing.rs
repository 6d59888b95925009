//! Indexing of table entries: cell sets, and ranks of tile permutations.

use crate::board::cell_set::CellSet;
use crate::board::permutation::FACTORIALS;

pub const MAX_CELLS: usize = 25;

/// The maximum number of tiles in a group.
pub const MAX_GROUP_SIZE: usize = 8;

/// Iterates over the cells of `set` in ascending order.
#[inline(always)]
pub fn iterate_cells(mut set: CellSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Returns the number of cells in `set` that are less than `cell`.
pub fn count_cells_before(set: CellSet, cell: usize) -> usize {
    (set % (1 << cell)).count_ones() as usize
}

/// Ranks `permutation`, the tile numbers of a group (from 0) in cell order. A tile's digit is the
/// number of smaller tiles after it. Unlike in a Lehmer code, the digit's weight is the factorial
/// of the tile number, not of its position.
pub fn rank_permutation(permutation: &[u8]) -> usize {
    let mut later_tiles = 0u32;
    let mut rank = 0;
    for &tile in permutation.iter().rev() {
        rank += (later_tiles % (1 << tile)).count_ones() as usize * FACTORIALS[tile as usize];
        later_tiles |= 1 << tile;
    }
    rank
}

/// Removes the element at index `from` and reinserts it at index `to`.
pub fn move_element(permutation: &mut [u8], from: usize, to: usize) {
    for index in from..to {
        permutation.swap(index, index + 1);
    }
    for index in (to..from).rev() {
        permutation.swap(index, index + 1);
    }
}

/// Returns the length in words of a table row, which has one bit per permutation.
pub fn count_row_words(tile_count: usize) -> usize {
    FACTORIALS[tile_count].div_ceil(64)
}
