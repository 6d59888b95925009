//! Validates, mirrors, relabels and ranks one case per SIMD lane.
//!
//! The cases are transposed, so that each vector holds one cell of all of them. Every stage is then
//! a lane-wise operation, with no gather, scatter or per-case branch.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::board::shape::Shape;
use crate::board::symmetry::{Reflection, Symmetry};
use crate::bulk::distance_table::DistanceTable;
use crate::bulk::layout::PackedCase;
use crate::system::simd::look_up_bytes;

/// The maximum number of cases ranked per call. A batch fits in the L1 cache.
pub const BATCH_SIZE: usize = 512;

/// A rank overflows a byte, so it is accumulated in three parts with these weights.
const PART_WEIGHTS: [u32; 3] = [1, 120, 5040];
/// Indexed by the number of tiles after a Lehmer digit: its part, and its weight in that part.
const DIGIT_WEIGHTS: [(usize, u8); 9] = [
    (0, 0),
    (0, 1),
    (0, 2),
    (0, 6),
    (0, 24),
    (1, 1),
    (1, 6),
    (2, 1),
    (2, 8),
];

/// A byte-shuffle lookup table, indexed by cell or digit.
type ShuffleTable = [u8; 16];

/// Cases and their ranks. The alignment keeps each vector store within one cache line.
#[repr(align(64))]
pub struct CaseBatch {
    /// Outputs: each case's index and row in the [`DistanceTable`], and its `goal_blank`.
    pub table_indexes: [u32; BATCH_SIZE],
    pub rows: [u8; BATCH_SIZE],
    pub goal_blanks: [u8; BATCH_SIZE],
    rank_parts: [[u8; BATCH_SIZE]; 3],
    /// Input: the cases to rank.
    pub cases: [PackedCase; BATCH_SIZE],
}

impl Default for CaseBatch {
    fn default() -> CaseBatch {
        CaseBatch {
            table_indexes: [0; BATCH_SIZE],
            rows: [0; BATCH_SIZE],
            goal_blanks: [0; BATCH_SIZE],
            rank_parts: [[0; BATCH_SIZE]; 3],
            cases: [[0; 16]; BATCH_SIZE],
        }
    }
}

/// One of the three reflections that compose a [`Symmetry`].
struct MirrorStage {
    /// Indexed by `goal_blank`: 255 if the reflection applies, otherwise 0.
    enable_mask: ShuffleTable,
    /// Indexed by cell: the cell whose tile moves there.
    source_cells: [usize; 16],
}

pub struct SimdRanker {
    cell_count: usize,
    rank_count: u32,
    mirror_stages: [MirrorStage; 3],
    /// Indexed by `goal_blank`: the result of [`DistanceTable::find_first_row`].
    first_rows: ShuffleTable,
    /// Indexed by cell: the number of tiles that a blank there crosses to reach the top row.
    blank_inversions: ShuffleTable,
    /// Indexed by `[suffix_length][digit]`: the digit multiplied by its weight.
    digit_values: [ShuffleTable; 9],
}

impl MirrorStage {
    /// `get_flag` selects the field of [`Reflection`] that this stage applies.
    fn new(
        shape: Shape,
        symmetries: &[Symmetry],
        get_flag: fn(&mut Reflection) -> &mut bool,
    ) -> MirrorStage {
        let mut mirrors = Reflection::default();
        *get_flag(&mut mirrors) = true;
        let mut stage = MirrorStage {
            enable_mask: [0; 16],
            source_cells: [0; 16],
        };
        for (cell, symmetry) in symmetries.iter().enumerate() {
            let mut required = symmetry.reflection;
            stage.enable_mask[cell] = if *get_flag(&mut required) { 255 } else { 0 };
            stage.source_cells[mirrors.map_cell(shape, cell)] = cell;
        }
        stage
    }
}

/// Returns the lane-wise minimum of `vector ^ mask` over `vectors`.
#[inline(always)]
fn find_min<S: Simd, const N: usize>(vectors: &[S::u8s; N], mask: S::u8s) -> S::u8s {
    let mut min = vectors[0] ^ mask;
    for &vector in &vectors[1..] {
        min = min.min(vector ^ mask);
    }
    min
}

impl SimdRanker {
    pub fn new(table: &DistanceTable) -> SimdRanker {
        let symmetries = &table.symmetries;
        let canonical_shape = symmetries[0].shape;
        let column_count = canonical_shape.column_count;
        let shape = symmetries[0].reflection.map_shape(canonical_shape);
        let create_stage = |get_flag| MirrorStage::new(shape, symmetries, get_flag);
        let tabulate_cells = |get_value: &dyn Fn(usize) -> usize| {
            std::array::from_fn(|cell| get_value(cell % shape.cell_count()) as u8)
        };
        SimdRanker {
            cell_count: shape.cell_count(),
            rank_count: table.rank_count as u32,
            mirror_stages: [
                create_stage(|mirrors| &mut mirrors.flips_vertically),
                create_stage(|mirrors| &mut mirrors.flips_horizontally),
                create_stage(|mirrors| &mut mirrors.transposes),
            ],
            first_rows: tabulate_cells(&|cell| table.find_first_row(cell).unwrap_or(0)),
            blank_inversions: tabulate_cells(&|cell| cell / column_count * (column_count - 1)),
            digit_values: DIGIT_WEIGHTS
                .map(|(_, weight)| std::array::from_fn(|digit| weight.wrapping_mul(digit as u8))),
        }
    }

    /// Ranks the first `case_count` cases of `batch`. Returns `false` if any board is invalid.
    pub fn rank_batch(&self, level: Level, case_count: usize, batch: &mut CaseBatch) -> bool {
        // A constant cell count lets the compiler unroll every loop over the cells.
        match self.cell_count {
            4 => dispatch!(level, simd => self.rank_cases::<_, 4>(simd, case_count, batch)),
            6 => dispatch!(level, simd => self.rank_cases::<_, 6>(simd, case_count, batch)),
            8 => dispatch!(level, simd => self.rank_cases::<_, 8>(simd, case_count, batch)),
            9 => dispatch!(level, simd => self.rank_cases::<_, 9>(simd, case_count, batch)),
            _ => dispatch!(level, simd => self.rank_cases::<_, 10>(simd, case_count, batch)),
        }
    }

    #[inline(always)]
    fn rank_cases<S: Simd, const N: usize>(
        &self,
        simd: S,
        case_count: usize,
        batch: &mut CaseBatch,
    ) -> bool {
        // Pad the last vector with copies of the first case.
        let lane_count = S::u8s::LEN;
        let padded_count = case_count.next_multiple_of(lane_count);
        let first_case = batch.cases[0];
        batch.cases[case_count..padded_count].fill(first_case);

        let mut are_valid = true;
        for first_index in (0..padded_count).step_by(lane_count) {
            let pairs = transpose::<S, N>(simd, batch.cases[first_index..].as_flattened());
            are_valid &= self.rank_vector::<S, N>(simd, pairs, first_index, batch);
        }
        for index in 0..padded_count.min(BATCH_SIZE) {
            let mut table_index = batch.rows[index] as u32 * self.rank_count;
            for (part, weight) in batch.rank_parts.iter().zip(PART_WEIGHTS) {
                table_index += part[index] as u32 * weight;
            }
            batch.table_indexes[index] = table_index;
        }
        are_valid
    }

    /// Ranks one vector of cases, starting at `first_index`. `pairs` holds their packed cells.
    #[inline(always)]
    fn rank_vector<S: Simd, const N: usize>(
        &self,
        simd: S,
        mut pairs: [S::u8s; N],
        first_index: usize,
        batch: &mut CaseBatch,
    ) -> bool {
        let zero = S::u8s::splat(simd, 0);
        // With the tile in the high nibble and the cell in the low, the minimum is the blank's.
        let mut goals = [zero; N];
        for cell in 0..N {
            goals[cell] = (pairs[cell] & 0xf0) | cell as u8;
        }
        let goal_blank = find_min::<S, N>(&goals, zero) & 15;

        for stage in &self.mirror_stages {
            let enable_mask = look_up_bytes(simd, &stage.enable_mask, goal_blank);
            let original_pairs = pairs;
            for (pair, &source_cell) in pairs.iter_mut().zip(&stage.source_cells) {
                *pair ^= (*pair ^ original_pairs[source_cell]) & enable_mask;
            }
        }
        let mut starts = [zero; N];
        for cell in 0..N {
            goals[cell] = (pairs[cell] & 0xf0) | cell as u8;
            starts[cell] = (pairs[cell] << 4) | cell as u8;
        }
        let blank = find_min::<S, N>(&starts, zero);

        // Relabels by lane-wise minimum, since the shared scalar relabeling would need a gather.
        // The result has the goal position of each start tile in row-major order, the blank last.
        let mut goal_positions = [find_min::<S, N>(&goals, zero); N];
        for index in 0..N - 1 {
            let is_after_blank = blank.simd_le(index as u8);
            let tile = is_after_blank.select(starts[index + 1], starts[index]) & 0xf0;
            goal_positions[index] = find_min::<S, N>(&goals, tile);
        }
        if !are_permutations::<S, N>(simd, &goal_positions) || !blank.simd_lt(16).all_true() {
            return false;
        }

        let mut rank_parts = [zero; 3];
        let mut inversion_count = look_up_bytes(simd, &self.blank_inversions, blank)
            + look_up_bytes(simd, &self.blank_inversions, goal_positions[N - 1]);
        for index in 0..N - 2 {
            let mut digit = zero;
            for later_index in index + 1..N - 1 {
                let is_smaller = goal_positions[later_index]
                    .bitcast::<S::i8s>()
                    .simd_lt(goal_positions[index].bitcast::<S::i8s>());
                digit = is_smaller.select(digit + 1, digit);
            }
            let suffix_length = N - 2 - index;
            rank_parts[DIGIT_WEIGHTS[suffix_length].0] +=
                look_up_bytes(simd, &self.digit_values[suffix_length], digit);
            inversion_count += digit;
        }

        // A case that fails the parity check gets table index 0.
        let is_solvable = (inversion_count & 1) - 1;
        let case_range = first_index..first_index + S::u8s::LEN;
        let row = look_up_bytes(simd, &self.first_rows, goal_blank) + blank;
        (row & is_solvable).store_slice(&mut batch.rows[case_range.clone()]);
        for (part, stored_parts) in rank_parts.into_iter().zip(&mut batch.rank_parts) {
            (part & is_solvable).store_slice(&mut stored_parts[case_range.clone()]);
        }
        goal_blank.store_slice(&mut batch.goal_blanks[case_range]);
        true
    }
}

/// Whether `cells` is a permutation of `0..N` in every lane, which holds only for valid boards.
#[inline(always)]
fn are_permutations<S: Simd, const N: usize>(simd: S, cells: &[S::u8s; N]) -> bool {
    let mut max_cell = cells[0];
    for &cell in &cells[1..] {
        max_cell = max_cell.max(cell);
    }
    if !max_cell.simd_lt(N as u8).all_true() {
        return false;
    }
    // A byte holds the bits of eight cells, so larger boards require two passes.
    let mut has_all_cells = true;
    for first_cell in (0..N).step_by(8) {
        let cell_bits: ShuffleTable = std::array::from_fn(|cell| {
            u8::from(cell / 8 * 8 == first_cell && cell < N) << (cell % 8)
        });
        let mut seen_bits = S::u8s::splat(simd, 0);
        for &cell in cells {
            seen_bits |= look_up_bytes(simd, &cell_bits, cell);
        }
        has_all_cells &= seen_bits.simd_eq(cell_bits.iter().sum::<u8>()).all_true();
    }
    has_all_cells
}

/// Transposes 16 bytes per case into one vector per cell. A 64-bit deinterleave separates the first
/// eight cells from the rest, and three byte-wise deinterleaves separate the individual cells.
#[inline(always)]
fn transpose<S: Simd, const N: usize>(simd: S, cases: &[u8]) -> [S::u8s; N] {
    let lane_count = S::u8s::LEN;
    let mut halves = [[S::u8s::splat(simd, 0); 8]; 2];
    for (index, pair) in cases[..16 * lane_count]
        .chunks_exact(2 * lane_count)
        .enumerate()
    {
        let left = S::u8s::from_slice(simd, &pair[..lane_count]).bitcast::<S::u64s>();
        let right = S::u8s::from_slice(simd, &pair[lane_count..]).bitcast::<S::u64s>();
        let (low, high) = left.deinterleave(right);
        (halves[0][index], halves[1][index]) = (low.bitcast(), high.bitcast());
    }
    let low = deinterleave_bytes::<S>(deinterleave_bytes::<S>(deinterleave_bytes::<S>(halves[0])));
    let high = deinterleave_bytes::<S>(deinterleave_bytes::<S>(deinterleave_bytes::<S>(halves[1])));
    std::array::from_fn(|cell| if cell < 8 { low[cell] } else { high[cell - 8] })
}

#[inline(always)]
fn deinterleave_bytes<S: Simd>(vectors: [S::u8s; 8]) -> [S::u8s; 8] {
    let mut deinterleaved = vectors;
    for pair in 0..4 {
        (deinterleaved[pair], deinterleaved[4 + pair]) =
            vectors[2 * pair].deinterleave(vectors[2 * pair + 1]);
    }
    deinterleaved
}

#[cfg(test)]
mod tests;
