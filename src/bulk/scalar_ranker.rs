//! Ranks one case per call. This is the scalar counterpart of [`super::simd_ranker`].

use crate::board::shape::Tile;
use crate::board::state::MAX_INDEXED_CELLS;
use crate::bulk::distance_table::DistanceTable;

/// A valid board of `N` cells, and the cell of its blank.
#[derive(Clone, Copy)]
pub struct BoardView<'a, const N: usize> {
    pub tiles: &'a [Tile; N],
    pub blank: usize,
}

/// The part of the ranking that depends only on the cells of the two blanks.
#[derive(Clone, Copy, Default)]
struct RankPlan {
    /// The start's cells in mirrored row-major order, excluding the blank's.
    source_cells: [u8; MAX_INDEXED_CELLS],
    /// Indexed by cell: the bit offset of the mirrored cell's 4-bit counter.
    counter_shifts: [u8; MAX_INDEXED_CELLS],
    /// The number of tiles that the blank crosses, in row-major order, to reach its goal row.
    blank_inversions: u8,
    /// The table index of rank 0.
    base_index: u32,
}

impl RankPlan {
    fn new(table: &DistanceTable, goal_blank: usize, start_blank: usize) -> RankPlan {
        let symmetry = &table.symmetries[goal_blank];
        let column_count = symmetry.shape.column_count;
        let blank = symmetry.cell_map[start_blank];
        let row_distance = (blank / column_count).abs_diff(symmetry.goal_blank / column_count);
        let first_row = table.find_first_row(goal_blank);
        let row = first_row.expect("`table` covers all goals") + blank;
        let mut plan = RankPlan {
            blank_inversions: (row_distance * (column_count - 1)) as u8,
            base_index: (row * table.rank_count) as u32,
            ..RankPlan::default()
        };
        for (cell, &mirrored_cell) in symmetry.cell_map.iter().enumerate() {
            plan.counter_shifts[cell] = 4 * mirrored_cell as u8;
            if mirrored_cell != blank {
                let index = mirrored_cell - usize::from(mirrored_cell > blank);
                plan.source_cells[index] = cell as u8;
            }
        }
        plan
    }
}

pub struct ScalarRanker {
    /// Indexed by `[goal_blank][start_blank]`.
    plans: Box<[[RankPlan; MAX_INDEXED_CELLS]; MAX_INDEXED_CELLS]>,
}

/// The width of one entry in the packed map from a tile to its counter's bit offset.
const BITS_PER_TILE: u32 = 6;
/// Shifted left by a cell's bit offset, this increments the counters of all later cells.
const SUFFIX_INCREMENT: u64 = 0x11_1111_1110;

impl ScalarRanker {
    pub fn new(table: &DistanceTable) -> ScalarRanker {
        let mut plans = Box::new([[RankPlan::default(); MAX_INDEXED_CELLS]; MAX_INDEXED_CELLS]);
        for (goal_blank, row) in plans[..table.cell_count()].iter_mut().enumerate() {
            for (start_blank, plan) in row[..table.cell_count()].iter_mut().enumerate() {
                *plan = RankPlan::new(table, goal_blank, start_blank);
            }
        }
        ScalarRanker { plans }
    }

    /// Returns the case's index in the [`DistanceTable`], or `None` if it fails the parity check.
    #[inline(always)]
    pub fn compute_table_index<const N: usize>(
        &self,
        start: BoardView<N>,
        goal: BoardView<N>,
    ) -> Option<usize> {
        let plan = &self.plans[goal.blank][start.blank];
        // Relabels each tile by its goal position, in a packed word that stays in a register.
        let mut shifts_by_tile = 0u64;
        for (&tile, &shift) in goal.tiles.iter().zip(&plan.counter_shifts) {
            shifts_by_tile |= u64::from(shift).wrapping_shl(BITS_PER_TILE * tile);
        }

        // The scan runs backward. Each counter holds the number of smaller tiles scanned so far.
        let mut counters = 0u64;
        let mut rank = 0;
        let mut weight = 1;
        let mut inversion_count = 0;
        for suffix_length in 0..N - 1 {
            let tile = start.tiles[plan.source_cells[N - 2 - suffix_length] as usize];
            // A wrapping shift uses only the low six bits of the shift amount.
            let shift = shifts_by_tile.wrapping_shr(BITS_PER_TILE * tile) as u32;
            let digit = counters.wrapping_shr(shift) as usize % 16;
            counters += SUFFIX_INCREMENT.wrapping_shl(shift);
            rank += digit * weight;
            weight *= suffix_length + 1;
            inversion_count += digit;
        }
        let is_solvable = inversion_count % 2 == plan.blank_inversions as usize % 2;
        is_solvable.then_some(plan.base_index as usize + rank)
    }
}
