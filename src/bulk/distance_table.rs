//! The distance of every state to each goal, from a complete breadth-first search.
//!
//! A state is the blank's cell and the Cantor rank of the other tiles in row-major order. The table
//! has one row per goal and blank cell, indexed by rank. A horizontal move preserves the rank. A
//! vertical move changes only the Lehmer digits of the tiles that it reorders, so a small table
//! holds the rank delta.
//!
//! Distances are stored as *distance codes*: `distance + 1`, or 0 for an unsolvable case.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::board::cantor::{rank_permutation, unrank_permutation};
use crate::board::moves::{Move, find_neighbor};
use crate::board::permutation::FACTORIALS;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::board::state::MAX_INDEXED_CELLS;
use crate::board::symmetry::Symmetry;
use crate::system::memory::{MemoryBudget, Reservation};
use crate::system::pages::reserve_pages;
use crate::system::threads::Threads;

/// The maximum number of distinct cells of a goal's blank, up to symmetry, on a supported board.
const MAX_CANONICAL_GOALS: usize = 3;
/// One byte per state for the table, and at most one for the BFS layers.
const BYTES_PER_STATE: usize = 2;

/// Up to this many cases of any shape, one search per case is faster than building a table.
pub const CASE_COUNT_THRESHOLD: u64 = 100;

/// The effect on a state of one move from one cell.
#[derive(Clone, Copy, Default)]
pub struct Transition {
    /// The blank's cell after the move, or its current cell if the move is out of bounds.
    pub target_cell: usize,
    is_vertical: bool,
    /// The affected digits form one value in `0..radix`. Multiplying a rank by `reciprocal` and
    /// then by `radix` extracts it without a modulo or a division.
    reciprocal: u64,
    radix: u64,
    /// The start of the `radix` entries of this move in [`TransitionTable::rank_deltas`].
    delta_offset: usize,
}

/// Replaces `find_neighbor` in the hot loops, which need the target cell and the rank delta.
pub struct TransitionTable {
    /// Indexed by `[cell][direction]`.
    pub by_cell: [[Transition; 4]; MAX_INDEXED_CELLS],
    rank_deltas: Vec<i32>,
}

impl TransitionTable {
    fn new(shape: Shape) -> TransitionTable {
        let mut transitions = TransitionTable {
            by_cell: Default::default(),
            rank_deltas: vec![0],
        };
        let by_cell = &mut transitions.by_cell[..shape.cell_count()];
        for (cell, cell_transitions) in by_cell.iter_mut().enumerate() {
            for direction in Move::ALL {
                let target_cell = find_neighbor(shape, cell, direction).unwrap_or(cell);
                cell_transitions[direction as usize].target_cell = target_cell;
            }
        }
        for upper_cell in 0..shape.cell_count() - shape.column_count {
            transitions.add_vertical_moves(shape, upper_cell);
        }
        transitions
    }

    /// Adds both moves between `upper_cell` and the cell below. Each rotates `column_count` tiles.
    fn add_vertical_moves(&mut self, shape: Shape, upper_cell: usize) {
        let suffix_length = shape.cell_count() - 1 - upper_cell;
        let weight = FACTORIALS[suffix_length - shape.column_count];
        let radix = FACTORIALS[suffix_length] / weight;
        let down_offset = self.rank_deltas.len();
        let up_offset = down_offset + radix;
        self.rank_deltas.resize(up_offset + radix, 0);
        for old_digits in 0..radix {
            let old_rank = (old_digits * weight + 1) as u128;
            let mut suffix =
                unrank_permutation(suffix_length, old_rank).expect("`old_rank` is in range");
            suffix[..shape.column_count].rotate_right(1);
            let new_digits = (rank_permutation(&suffix) - 1) as usize / weight;
            let delta = (new_digits as i32 - old_digits as i32) * weight as i32;
            self.rank_deltas[down_offset + old_digits] = delta;
            self.rank_deltas[up_offset + new_digits] = -delta;
        }
        let create_transition = |target_cell, delta_offset| Transition {
            target_cell,
            is_vertical: true,
            reciprocal: u64::MAX / FACTORIALS[suffix_length] as u64 + 1,
            radix: radix as u64,
            delta_offset,
        };
        let lower_cell = upper_cell + shape.column_count;
        self.by_cell[upper_cell][Move::Down as usize] = create_transition(lower_cell, down_offset);
        self.by_cell[lower_cell][Move::Up as usize] = create_transition(upper_cell, up_offset);
    }

    #[inline(always)]
    pub fn get_next_rank(&self, transition: &Transition, rank: u32) -> u32 {
        let fraction = transition.reciprocal.wrapping_mul(rank.into());
        let digits = (fraction as u128 * transition.radix as u128) >> 64;
        rank.wrapping_add_signed(self.rank_deltas[transition.delta_offset + digits as usize])
    }
}

pub struct DistanceTable {
    /// Indexed by `goal_blank`: the symmetry that maps a case to its canonical orientation.
    pub symmetries: Vec<Symmetry>,
    pub transitions: TransitionTable,
    /// The number of ranks per row.
    pub rank_count: usize,
    /// The canonical `goal_blank` of each goal in the table, in row order.
    pub goal_blanks: Vec<usize>,
    /// A state's *table index* is `row * rank_count + rank`, and its distance code is at half that
    /// index: of two ranks that differ only in the last digit, exactly one is solvable. Row 0 is
    /// all zeros, and represents every unsolvable case.
    pub codes: Vec<u8>,
}

impl DistanceTable {
    /// Returns the number of states from which one goal is reachable.
    fn count_reachable_states(shape: Shape) -> usize {
        FACTORIALS[shape.cell_count()] / 2
    }

    /// Reserves memory for the table of `goal`, or of all goals if it is `None`.
    pub fn reserve_memory(
        shape: Shape,
        goal: Option<&[Tile]>,
        memory: &MemoryBudget,
    ) -> Option<Reservation> {
        let goal_count = goal.map_or(MAX_CANONICAL_GOALS, |_| 1);
        memory.reserve(goal_count * DistanceTable::count_reachable_states(shape) * BYTES_PER_STATE)
    }

    /// Builds the table of `goal`, or of all goals if it is `None`.
    pub fn new(shape: Shape, goal: Option<&[Tile]>, threads: &Threads) -> DistanceTable {
        let symmetries: Vec<_> = (0..shape.cell_count())
            .map(|cell| Symmetry::canonical(shape, cell))
            .collect();
        let mut goal_blanks: Vec<usize> = match goal {
            Some(goal) => vec![symmetries[find_blank(goal)].goal_blank],
            None => symmetries
                .iter()
                .map(|symmetry| symmetry.goal_blank)
                .collect(),
        };
        goal_blanks.sort_unstable();
        goal_blanks.dedup();

        let transitions = TransitionTable::new(symmetries[0].shape);
        let rank_count = FACTORIALS[shape.cell_count() - 1];
        let state_count = DistanceTable::count_reachable_states(shape);
        let length = rank_count / 2 + goal_blanks.len() * state_count;
        let mut codes = Vec::new();
        reserve_pages(&mut codes, length);
        codes.resize(length, 0);
        let tables = codes[rank_count / 2..].chunks_mut(state_count);

        threads.for_each(tables.zip(&goal_blanks), |(table, &goal_blank)| {
            run_bfs(&transitions, rank_count, goal_blank, table);
        });
        DistanceTable {
            symmetries,
            transitions,
            rank_count,
            goal_blanks,
            codes,
        }
    }

    pub fn cell_count(&self) -> usize {
        self.symmetries.len()
    }

    pub fn count_expanded_states(&self) -> usize {
        self.codes.len() - self.rank_count / 2
    }

    /// Returns the row for a start with its blank in cell 0, or `None` if the table has no goal
    /// for `goal_blank`.
    pub fn find_first_row(&self, goal_blank: usize) -> Option<usize> {
        let canonical_blank = self.symmetries[goal_blank].goal_blank;
        let index = self
            .goal_blanks
            .iter()
            .position(|&blank| blank == canonical_blank)?;
        Some(1 + index * self.cell_count())
    }

    #[inline(always)]
    pub fn get_code(&self, table_index: usize) -> u8 {
        self.codes[table_index / 2]
    }

    /// Fills `codes` with the distance codes at the first `codes.len()` of `table_indexes`.
    pub fn gather_codes(&self, table_indexes: &[u32], codes: &mut [u8]) {
        let table = &self.codes[..];
        let (blocks, remainder) = codes.as_chunks_mut::<8>();
        // Unrolling reduces the instructions per load, so that more cache misses overlap.
        for (block, table_indexes) in blocks.iter_mut().zip(table_indexes.as_chunks::<8>().0) {
            for (code, &table_index) in block.iter_mut().zip(table_indexes) {
                *code = table[table_index as usize / 2];
            }
        }
        for (code, &table_index) in remainder.iter_mut().zip(&table_indexes[8 * blocks.len()..]) {
            *code = self.get_code(table_index as usize);
        }
    }
}

/// The states at one distance from the goal.
#[derive(Default)]
struct BfsLayer {
    /// The ranks of all groups, concatenated.
    ranks: Vec<u32>,
    groups: Vec<MoveGroup>,
}

/// The states of a layer whose last move took the blank from `source_cell` to `target_cell`.
struct MoveGroup {
    source_cell: usize,
    target_cell: usize,
    index_range: Range<usize>,
}

/// Fills `codes`, which must be zeroed, for the goal whose blank is at `goal_blank`.
fn run_bfs(transitions: &TransitionTable, rank_count: usize, goal_blank: usize, codes: &mut [u8]) {
    let mut rows: Vec<_> = codes.chunks_mut(rank_count / 2).collect();
    rows[goal_blank][0] = 1;
    let goal_group = MoveGroup {
        source_cell: goal_blank,
        target_cell: goal_blank,
        index_range: 0..1,
    };
    let mut layer = BfsLayer {
        ranks: vec![0],
        groups: vec![goal_group],
    };
    let mut next_layer = BfsLayer::default();
    let mut code = 1;
    while !layer.groups.is_empty() {
        code += 1;
        next_layer.groups.clear();
        next_layer.ranks.clear();
        for source_cell in 0..rows.len() {
            let is_legal = |transition: &&Transition| transition.target_cell != source_cell;
            for transition in transitions.by_cell[source_cell].iter().filter(is_legal) {
                let row = &mut *rows[transition.target_cell];
                next_layer.add_group(&layer, transitions, source_cell, transition, row, code);
            }
        }
        std::mem::swap(&mut layer, &mut next_layer);
    }
}

impl BfsLayer {
    /// Adds the unvisited states that `transition` reaches from `previous`, and stores `code` for
    /// them in `row`.
    fn add_group(
        &mut self,
        previous: &BfsLayer,
        transitions: &TransitionTable,
        source_cell: usize,
        transition: &Transition,
        row: &mut [u8],
        code: u8,
    ) {
        let group_start = self.ranks.len();
        for group in &previous.groups {
            // The inverse of the last move leads only to visited states.
            if group.target_cell != source_cell || group.source_cell == transition.target_cell {
                continue;
            }
            let parents = &previous.ranks[group.index_range.clone()];
            let first_child = self.ranks.len();
            if transition.is_vertical {
                let children = parents
                    .iter()
                    .map(|&rank| transitions.get_next_rank(transition, rank));
                self.ranks.extend(children);
            } else {
                self.ranks.extend_from_slice(parents);
            }
            let new_count = retain_unvisited(&mut self.ranks[first_child..], row, code);
            self.ranks.truncate(first_child + new_count);
        }
        let index_range = group_start..self.ranks.len();
        if !index_range.is_empty() {
            self.groups.push(MoveGroup {
                source_cell,
                target_cell: transition.target_cell,
                index_range,
            });
        }
    }
}

/// Stores `code` for the unvisited `ranks`, moves those to the front, and returns their count.
fn retain_unvisited(ranks: &mut [u32], row: &mut [u8], code: u8) -> usize {
    let mut new_count = 0;
    // Branchless, because `is_new` is unpredictable.
    for index in 0..ranks.len() {
        let rank = ranks[index];
        let stored_code = &mut row[rank as usize / 2];
        let is_new = *stored_code == 0;
        *stored_code = select_unpredictable(is_new, code, *stored_code);
        ranks[new_count] = rank;
        new_count += usize::from(is_new);
    }
    new_count
}
