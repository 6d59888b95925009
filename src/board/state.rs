//! A perfect hash of the solvable boards of a small shape, updated incrementally with each move.
//!
//! Each tile has one Cantor digit: the number of smaller tiles after it. Parity determines the
//! digit of tile 2, so the other digits and the blank's cell index exactly the solvable boards:
//! 181,440 on 3x3.

use crate::board::shape::{Shape, Tile, find_blank};

pub const MAX_INDEXED_CELLS: usize = 10;
const INDEX_SHIFT: usize = 4 * MAX_INDEXED_CELLS;

/// Returns whether [`StateSpace`] can index the boards of `shape`.
#[inline]
pub fn has_state_index(shape: Shape) -> bool {
    shape.cell_count() <= MAX_INDEXED_CELLS && !shape.is_line()
}

/// A packed board: four bits per cell, then the board's index from bit `INDEX_SHIFT` up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IndexedState(u64);

impl IndexedState {
    /// Returns the label of the tile in `cell`.
    pub fn get_tile(self, cell: usize) -> usize {
        (self.0 >> (4 * cell)) as usize % 16
    }

    pub fn index(self) -> usize {
        (self.0 >> INDEX_SHIFT) as usize
    }
}

pub struct StateSpace {
    pub shape: Shape,
    pub state_count: usize,
    /// The mixed-radix weight of each tile's digit, indexed by tile.
    weights: [i64; 16],
}

impl StateSpace {
    pub fn new(shape: Shape) -> StateSpace {
        // Tile t's digit is below t, so on 3x3, index = blank + 9 * (d3 + 3 * (d4 + 4 * (...))).
        // The weight that follows the last tile's is therefore the state count.
        let mut weights = [0; 16];
        weights[3] = shape.cell_count() as i64;
        for tile in 4..16 {
            weights[tile] = weights[tile - 1] * (tile - 1) as i64;
        }
        StateSpace {
            shape,
            state_count: weights[shape.cell_count()] as usize,
            weights,
        }
    }

    /// Encodes `board`, with its tiles relabeled so that `goal` is in ascending order.
    #[inline(always)]
    pub fn encode_board(&self, board: &[Tile], goal: &[Tile]) -> IndexedState {
        // The inverse of `goal::list_tiles_by_label`, built on the stack because this function
        // runs for every case and must not allocate.
        let goal_blank = find_blank(goal);
        let mut labels = [0; 16];
        for (cell, &tile) in goal.iter().enumerate() {
            labels[tile as usize] = cell + usize::from(cell < goal_blank);
        }
        labels[0] = 0;
        let mut tiles = 0;
        let mut index = find_blank(board) as i64;
        // One four-bit counter per tile: the number of smaller tiles visited so far.
        let mut smaller_counts = 0;
        for tile in board.iter().rev().map(|&tile| labels[tile as usize]) {
            tiles = tiles << 4 | tile as i64;
            index += self.weights[tile] * (smaller_counts >> (4 * tile) & 15);
            // Increment the counter of each larger tile, unless `tile` is the blank.
            smaller_counts += (0x1_1111_1110 * i64::from(tile != 0)) << (4 * tile);
        }
        IndexedState((index << INDEX_SHIFT | tiles) as u64)
    }

    /// Returns `state` after the blank moves from cell `from` to the adjacent cell `to`.
    #[inline(always)]
    pub fn move_blank(&self, state: IndexedState, from: usize, to: usize) -> IndexedState {
        let tile = state.get_tile(to);
        let mut index_delta = to as i64 - from as i64;
        // In row-major order, a vertical move takes `tile` past `column_count - 1` other tiles.
        // In each such pair, the digit of the larger tile changes by 1.
        for other_tile in (from.min(to) + 1..from.max(to)).map(|cell| state.get_tile(cell)) {
            let adds_inversion = (tile > other_tile) == (to > from);
            let sign = if adds_inversion { 1 } else { -1 };
            index_delta += sign * self.weights[tile.max(other_tile)];
        }
        let tiles_delta = tile as i64 * ((1 << (4 * from)) - (1 << (4 * to)));
        IndexedState((state.0 as i64 + (index_delta << INDEX_SHIFT) + tiles_delta) as u64)
    }
}
