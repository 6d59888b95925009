//! Applies a move to a whole table row, which has one bit per permutation of a group's tiles.
//!
//! The low digits of a rank encode the relative order of the four smallest tiles, and the high
//! digits encode the positions of the others. So a row splits into blocks of 4! = 24 bits. A move
//! maps each block to one block, and shuffles its bits only if one small tile passes another.

use crate::board::permutation::FACTORIALS;
use crate::search::pattern_db::indexing::{MAX_GROUP_SIZE, move_element, rank_permutation};

const SMALL_TILE_COUNT: usize = 4;
const BLOCK_BITS: usize = FACTORIALS[SMALL_TILE_COUNT];

pub type BitBlock = u32;

pub fn count_row_blocks(tile_count: usize) -> usize {
    FACTORIALS[tile_count].div_ceil(BLOCK_BITS)
}

/// ORs the 24-bit `blocks` into `words`, packed without gaps.
pub fn pack_blocks_into_words(blocks: &[BitBlock], words: &mut [u64]) {
    // Eight blocks fill three words.
    let mut pack_chunk = |first_word: usize, chunk: &[BitBlock; 8]| {
        let join_pair =
            |index: usize| u64::from(chunk[index]) | u64::from(chunk[index + 1]) << BLOCK_BITS;
        let packed_words = [
            join_pair(0) | join_pair(2) << 48,
            join_pair(2) >> 16 | join_pair(4) << 32,
            join_pair(4) >> 32 | join_pair(6) << 16,
        ];
        for (word, bits) in words[first_word..].iter_mut().zip(packed_words) {
            *word |= bits;
        }
    };
    let (chunks, remainder) = blocks.as_chunks();
    for (index, chunk) in chunks.iter().enumerate() {
        pack_chunk(3 * index, chunk);
    }
    pack_chunk(
        3 * chunks.len(),
        &std::array::from_fn(|index| remainder.get(index).copied().unwrap_or(0)),
    );
}

/// A permutation of a block's bits. Indexed by `[byte_index][byte_value]`: the output bits.
type Shuffle = [[BitBlock; 256]; 3];

/// The blocks to which one move applies the same shuffle.
struct BlockMapping {
    shuffle: usize,
    /// `[source, target]` block indexes.
    blocks: Vec<[u16; 2]>,
}

pub struct RowPermuter {
    /// Indexed by move ID. Empty for a move that preserves the permutation.
    mappings: Vec<Vec<BlockMapping>>,
    /// Indexed by the rank to which the shuffle maps the small tiles' identity permutation.
    shuffles: Vec<Shuffle>,
}

impl RowPermuter {
    /// Returns the ID of the move that takes a permutation's element from index `from` to `to`.
    pub fn encode_move(from: usize, to: usize) -> usize {
        MAX_GROUP_SIZE * from + to
    }

    /// Precomputes every move that passes fewer than `column_count` tiles; no legal move passes
    /// more.
    pub fn new(tile_count: usize, column_count: usize) -> RowPermuter {
        let permutations = list_permutations(tile_count);
        let mut mappings: Vec<Vec<BlockMapping>> = Vec::new();
        mappings.resize_with(MAX_GROUP_SIZE * MAX_GROUP_SIZE, Vec::new);
        for from in 0..tile_count {
            for to in (0..tile_count).filter(|&to| to != from && to.abs_diff(from) < column_count) {
                mappings[RowPermuter::encode_move(from, to)] =
                    compute_block_mappings(&permutations, tile_count, from, to);
            }
        }
        RowPermuter {
            mappings,
            shuffles: compute_shuffles(tile_count.min(SMALL_TILE_COUNT)),
        }
    }

    /// ORs into `target` the permutations that the move `move_id` produces from those in `source`.
    #[inline(always)]
    pub fn union_permuted(&self, move_id: usize, source: &[BitBlock], target: &mut [BitBlock]) {
        let target = &mut target[..source.len()];
        if self.mappings[move_id].is_empty() {
            for (target, block) in target.iter_mut().zip(source) {
                *target |= block;
            }
        }
        for mapping in &self.mappings[move_id] {
            if mapping.shuffle == 0 {
                for &[from, to] in &mapping.blocks {
                    target[to as usize] |= source[from as usize];
                }
                continue;
            }
            let shuffle = &self.shuffles[mapping.shuffle];
            for &[from, to] in &mapping.blocks {
                let [low, middle, high, _] = source[from as usize].to_le_bytes().map(usize::from);
                target[to as usize] |= shuffle[0][low] | shuffle[1][middle] | shuffle[2][high];
            }
        }
    }
}

/// Returns the block mappings of the move from index `from` to index `to`, grouped by shuffle.
fn compute_block_mappings(
    permutations: &[[u8; MAX_GROUP_SIZE]],
    tile_count: usize,
    from: usize,
    to: usize,
) -> Vec<BlockMapping> {
    let create_mapping = |shuffle| BlockMapping {
        shuffle,
        blocks: Vec::new(),
    };
    let mut by_shuffle: Vec<BlockMapping> = (0..BLOCK_BITS).map(create_mapping).collect();
    for (block, mut first_permutation) in
        permutations.iter().copied().step_by(BLOCK_BITS).enumerate()
    {
        move_element(&mut first_permutation, from, to);
        let rank = rank_permutation(&first_permutation[..tile_count]);
        let target = rank / BLOCK_BITS;
        by_shuffle[rank % BLOCK_BITS]
            .blocks
            .push([block as u16, target as u16]);
    }
    by_shuffle.retain(|mapping| !mapping.blocks.is_empty());
    by_shuffle
}

/// Returns all permutations of `tile_count` tiles, indexed by rank. A tile's digit is its insertion
/// offset from the end.
fn list_permutations(tile_count: usize) -> Vec<[u8; MAX_GROUP_SIZE]> {
    let mut permutations = vec![[0; MAX_GROUP_SIZE]];
    for tile in 1..tile_count {
        let shorter_permutations = std::mem::take(&mut permutations);
        for digit in 0..=tile {
            for mut permutation in shorter_permutations.iter().copied() {
                permutation[tile] = tile as u8;
                move_element(&mut permutation, tile, tile - digit);
                permutations.push(permutation);
            }
        }
    }
    permutations
}

/// A move permutes the positions of every permutation alike, so its image of the identity
/// determines the whole shuffle.
fn compute_shuffles(tile_count: usize) -> Vec<Shuffle> {
    let permutations = list_permutations(tile_count);
    let mut shuffles = vec![[[0; 256]; 3]; permutations.len()];
    for (source_indexes, shuffle) in permutations.iter().zip(&mut shuffles) {
        for (rank, permutation) in permutations.iter().enumerate() {
            let shuffled = source_indexes.map(|index| permutation[index as usize]);
            let new_bit = 1 << rank_permutation(&shuffled[..tile_count]);
            // Each byte value whose highest set bit is this one extends the entry of the value
            // without it.
            let (without_bit, with_bit) = shuffle[rank / 8].split_at_mut(1 << (rank % 8));
            for (bits, base_bits) in with_bit.iter_mut().zip(without_bit) {
                *bits = *base_bits | new_bit;
            }
        }
    }
    shuffles
}
