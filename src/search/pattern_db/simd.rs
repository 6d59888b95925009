//! SIMD primitives for node expansion, with one child per 32-bit lane.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::_mm256_permutevar8x32_epi32;

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Avx2, u32x8};
use fearless_simd::{prelude::*, u16x8, u32x4};

use crate::board::permutation::FACTORIALS;
use crate::search::pattern_db::nodes::{GROUP_FIELD_COUNT, NodeList};

/// Converts each lane's word index to the indexes of that word's four bytes, for a byte shuffle.
#[inline(always)]
fn to_byte_indexes<S: Simd>(word_indexes: S::u32s) -> S::u8s {
    (word_indexes * 0x0404_0404 + 0x0302_0100).to_bytes()
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, words: &[u32]) -> S::u32s {
    S::u32s::from_slice(simd, &words[..S::u32s::LEN])
}

#[inline(always)]
pub fn store<S: Simd>(vector: S::u32s, words: &mut [u32]) {
    vector.store_slice(&mut words[..S::u32s::LEN]);
}

/// Returns `table[index]` for each lane of `indexes`.
#[inline(always)]
pub fn look_up_lanes<S: Simd>(simd: S, table: [u32; 4], indexes: S::u32s) -> S::u32s {
    let table = S::u32s::block_splat(u32x4::simd_from(simd, table));
    let byte_indexes = to_byte_indexes::<S>(indexes);
    S::u32s::from_bytes(table.to_bytes().swizzle_dyn_within_blocks(byte_indexes))
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn permute_with_avx2(avx2: Avx2, values: u32x8<Avx2>, indexes: u32x8<Avx2>) -> u32x8<Avx2> {
        _mm256_permutevar8x32_epi32(values.into(), indexes.into()).simd_into(avx2)
    }
);

/// A selection of lanes, which is applied to many vectors.
#[derive(Clone, Copy)]
pub struct LaneShuffle<S: Simd> {
    simd: S,
    /// For each lane of the result, its source lane.
    indexes: S::u32s,
}

impl<S: Simd> LaneShuffle<S> {
    #[inline(always)]
    pub fn new(simd: S, indexes: S::u32s) -> Self {
        LaneShuffle { simd, indexes }
    }

    /// Shuffles the vector at the start of `words`.
    #[inline(always)]
    pub fn load(self, words: &[u32]) -> S::u32s {
        // AVX2 shuffles words across its two halves in one instruction, but bytes only in four.
        #[cfg(target_arch = "x86_64")]
        if S::u32s::LEN == 8
            && let Some(avx2) = self.simd.level().as_avx2()
        {
            let values = u32x8::from_slice(avx2, &words[..8]);
            let indexes = u32x8::from_slice(avx2, self.indexes.as_slice());
            return load(
                self.simd,
                permute_with_avx2(avx2, values, indexes).as_slice(),
            );
        }
        let values = load(self.simd, words).to_bytes();
        S::u32s::from_bytes(values.swizzle_dyn(to_byte_indexes::<S>(self.indexes)))
    }
}

/// Gathers parent fields for a vector of children, one column after another. Each parent has at
/// least one lane, so the parents span at most one vector, and a load and a shuffle suffice.
pub struct ParentReader<'a, S: Simd> {
    remaining_columns: &'a [u32],
    column_length: usize,
    first_parent: usize,
    shuffle: LaneShuffle<S>,
}

impl<'a, S: Simd> ParentReader<'a, S> {
    /// `parents` holds each child's parent, as an index in `nodes` of at least `first_parent`.
    #[inline(always)]
    pub fn new(simd: S, nodes: &'a NodeList, first_parent: u32, parents: S::u32s) -> Self {
        let (remaining_columns, column_length) = nodes.columns();
        ParentReader {
            remaining_columns,
            column_length,
            first_parent: first_parent as usize,
            shuffle: LaneShuffle::new(simd, parents - first_parent),
        }
    }

    #[inline(always)]
    pub fn skip_columns(&mut self, count: usize) {
        self.remaining_columns = &self.remaining_columns[count * self.column_length..];
    }

    /// Returns each child's parent's value in the next column.
    #[inline(always)]
    pub fn read_column(&mut self) -> S::u32s {
        let (column, rest) = self.remaining_columns.split_at(self.column_length);
        self.remaining_columns = rest;
        self.shuffle.load(&column[self.first_parent..])
    }

    /// Reads the columns of the next group.
    #[inline(always)]
    pub fn read_group(&mut self) -> [S::u32s; GROUP_FIELD_COUNT] {
        [self.read_column(), self.read_column(), self.read_column()]
    }
}

/// Appends a vector of children to a list, one column after another.
pub struct ChildWriter<'a> {
    remaining_columns: &'a mut [u32],
    column_length: usize,
    first_child: usize,
}

impl<'a> ChildWriter<'a> {
    /// Extends `nodes` by the first `count` lanes, for which it must have reserved capacity.
    #[inline(always)]
    pub fn new(nodes: &'a mut NodeList, count: usize) -> Self {
        let first_child = nodes.len();
        nodes.set_len(first_child + count);
        let (remaining_columns, column_length) = nodes.columns_mut();
        ChildWriter {
            remaining_columns,
            column_length,
            first_child,
        }
    }

    #[inline(always)]
    pub fn write_column<S: Simd>(&mut self, values: S::u32s) {
        let columns = std::mem::take(&mut self.remaining_columns);
        let (column, rest) = columns.split_at_mut(self.column_length);
        self.remaining_columns = rest;
        store::<S>(values, &mut column[self.first_child..]);
    }
}

/// Returns the factorial of each lane of `numbers`, which must be in `1..=7`.
#[inline(always)]
fn look_up_factorial<S: Simd>(simd: S, numbers: S::u32s) -> S::u32s {
    // The upper 16 bits of each lane read entry 0, so that entry must be zero.
    let table = u16x8::from_fn(simd, |number| {
        if number == 0 {
            0
        } else {
            FACTORIALS[number] as u16
        }
    });
    let table = S::u16s::block_splat(table).to_bytes();
    S::u32s::from_bytes(table.swizzle_dyn_within_blocks((numbers * 0x0202 + 0x0100).to_bytes()))
}

/// In each lane of `permutation` (4 bits per element), moves the element at index `from` to index
/// `to`, at most `max_shift` away. Returns the new permutation and the wrapping change in its rank.
#[inline(always)]
pub fn move_packed_element<S: Simd>(
    simd: S,
    permutation: S::u32s,
    from: S::u32s,
    to: S::u32s,
    max_shift: u32,
) -> (S::u32s, S::u32s) {
    let zero = S::u32s::splat(simd, 0);
    let one = S::u32s::splat(simd, 1);
    let tile = (permutation >> (from << 2)) & 15;
    let from_mask = (one << (from << 2)) - 1;
    let to_mask = (one << (to << 2)) - 1;
    let other_tiles = (permutation & from_mask) | ((permutation >> 4) & !from_mask);
    let new_permutation =
        (other_tiles & to_mask) | (tile << (to << 2)) | ((other_tiles & !to_mask) << 4);

    // Swapping two adjacent tiles changes the larger tile's digit by 1.
    let passed_count = from.max(to) - from.min(to);
    let mut passed_tiles = other_tiles >> (from.min(to) << 2);
    let mut rank_change = zero;
    for index in 0..max_shift {
        let other_tile = passed_tiles & 15;
        let digit_weight = look_up_factorial(simd, tile.max(other_tile));
        let digit_weight = passed_count.simd_gt(index).select(digit_weight, zero);
        rank_change = other_tile
            .simd_gt(tile)
            .select(rank_change + digit_weight, rank_change - digit_weight);
        passed_tiles >>= 4;
    }
    let rank_change = to.simd_gt(from).select(rank_change, zero - rank_change);
    (new_permutation, rank_change)
}
