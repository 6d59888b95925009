//! Bidirectional breadth-first search on boards of up to 10 cells, with one array byte per state.
//!
//! The backward search, from the goal, persists across cases. After reflection and relabeling,
//! goals differ only in the cell of the blank, so many cases share one. The side with the lower
//! amortized cost expands next: a single case is searched evenly from both ends, while in a long
//! batch the backward search already contains most starts.

pub mod farthest;
pub mod frontier;

use crate::board::moves::{Move, find_neighbor};
use crate::board::path::MoveOrder;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::board::state::{IndexedState, MAX_INDEXED_CELLS, StateSpace};
use crate::board::symmetry::Symmetry;
use crate::search::{SearchOptions, SearchResult, Solution};
use crate::system::memory::{MemoryBudget, Reservation};
use crate::system::monitor::{Monitor, NodeCounts, SearchError, StopReason};
use crate::system::pages::reserve_pages;
use frontier::Frontier;

/// A frontier uses one byte per state for distances, and at most as much again for its layers.
const BYTES_PER_STATE: usize = 2;

/// Solves the puzzles of one shape: reflects them to a canonical goal, and accounts for the memory
/// and the work of the search.
pub struct BidirectionalSolver {
    pub shape: Shape,
    /// Indexed by the cell of the goal's blank.
    symmetries: Vec<Symmetry>,
    search: BidirectionalSearch,
    /// A bit set of the [`Symmetry::goal_blank`] values whose backward frontier is allocated.
    allocated_goals: u32,
    /// The totals already reported to monitors.
    reported_counts: NodeCounts,
    reservation: Reservation,
}

impl BidirectionalSolver {
    pub fn new(shape: Shape, memory: &MemoryBudget) -> BidirectionalSolver {
        let cells = 0..shape.cell_count();
        let symmetries: Vec<_> = cells.map(|cell| Symmetry::canonical(shape, cell)).collect();
        BidirectionalSolver {
            shape,
            search: BidirectionalSearch {
                space: StateSpace::new(symmetries[0].shape),
                forward: Frontier::default(),
                backward: Default::default(),
                search_count: 0,
            },
            symmetries,
            allocated_goals: 0,
            reported_counts: NodeCounts::default(),
            reservation: memory.create_empty_reservation(),
        }
    }

    /// `puzzle` must be solvable.
    #[inline(always)]
    pub fn solve(
        &mut self,
        puzzle: Puzzle,
        options: SearchOptions,
        monitor: &Monitor,
    ) -> SearchResult {
        let goal_blank = find_blank(puzzle.goal);
        let canonical_blank = self.symmetries[goal_blank].goal_blank;
        if self.allocated_goals & 1 << canonical_blank == 0 {
            self.allocate_frontiers(canonical_blank)?;
        }

        let symmetry = &self.symmetries[goal_blank];
        let start = &mut [0; MAX_INDEXED_CELLS][..puzzle.start.len()];
        let goal = &mut [0; MAX_INDEXED_CELLS][..puzzle.start.len()];
        symmetry.reflect_board(puzzle.start, start);
        symmetry.reflect_board(puzzle.goal, goal);
        let previous_search_count = self.search.search_count;
        let distance = self.search.find_distance(start, goal);
        let mut solution = Solution::without_path(distance.into());
        let is_within_limit = solution.move_count <= options.max_moves;
        if is_within_limit && let Some(order) = options.order {
            let order = order.map(|direction| symmetry.reflection.map_move(direction));
            solution.path = self.search.find_first_path(start, goal, order);
            symmetry.reflection.unmap_path(&mut solution.path);
        }

        if self.search.search_count != previous_search_count {
            monitor.add_counts(self.take_unreported_counts(canonical_blank));
        }
        Ok(is_within_limit.then_some(solution))
    }

    /// Allocates the backward frontier for `goal_blank` and, on the first call, the forward one.
    #[cold]
    fn allocate_frontiers(&mut self, goal_blank: usize) -> Result<(), SearchError> {
        let state_count = self.search.space.state_count;
        let frontier_count = 2 + self.allocated_goals.count_ones() as usize;
        let byte_count = frontier_count * state_count * BYTES_PER_STATE;
        if !self.reservation.resize(byte_count) {
            return Err(StopReason::Memory.with_bound(0));
        }
        if self.allocated_goals == 0 {
            reserve_pages(&mut self.search.forward.distances, state_count);
        }
        reserve_pages(&mut self.search.backward[goal_blank].distances, state_count);
        self.allocated_goals |= 1 << goal_blank;
        Ok(())
    }

    /// Returns the work done since the previous call. The frontier size is that of the last layer
    /// on each side, which is the widest in all but the deepest searches.
    fn take_unreported_counts(&mut self, goal_blank: usize) -> NodeCounts {
        let (forward, backward) = (&self.search.forward, &self.search.backward);
        let sides = backward.iter().chain([forward]);
        let last_layers = forward.layer.iter().chain(&backward[goal_blank].layer);
        let total = NodeCounts {
            expanded_count: sides.clone().map(|side| side.expanded_count as u64).sum(),
            generated_count: sides.map(|side| side.generated_count as u64).sum(),
            max_frontier_size: last_layers.map(|states| states.len() as u64).sum(),
        };
        let previous = std::mem::replace(&mut self.reported_counts, total);
        NodeCounts {
            expanded_count: total.expanded_count - previous.expanded_count,
            generated_count: total.generated_count - previous.generated_count,
            ..total
        }
    }
}

struct BidirectionalSearch {
    space: StateSpace,
    forward: Frontier,
    /// Indexed by the cell of the goal's blank.
    backward: [Frontier; MAX_INDEXED_CELLS],
    /// The number of queries whose start was not yet in the backward search.
    search_count: usize,
}

impl BidirectionalSearch {
    /// `goal` must be reachable from `start`.
    #[inline(always)]
    fn find_distance(&mut self, start: &[Tile], goal: &[Tile]) -> u8 {
        let start = self.space.encode_board(start, goal);
        match self.backward[find_blank(goal)].distances.get(start.index()) {
            None | Some(0) => self.expand_until_intersection(start, goal),
            Some(distance) => distance - 1,
        }
    }

    /// Expands the two sides until they share a state, and returns the distance.
    fn expand_until_intersection(&mut self, start: IndexedState, goal: &[Tile]) -> u8 {
        let space = &self.space;
        let forward = &mut self.forward;
        let backward = &mut self.backward[find_blank(goal)];
        forward.reset_to_root(space, start);
        if backward.distances.is_empty() {
            backward.reset_to_root(space, space.encode_board(goal, goal));
        }
        self.search_count += 1;
        loop {
            let mut layer = forward.layer.iter().flatten();
            if layer.any(|state| backward.distances[state.index()] > 0) {
                // The sides were disjoint one layer earlier, so no shorter path exists.
                return forward.depth + backward.depth;
            }
            // The backward search is amortized over later cases, so its budget, a multiple of the
            // forward search's work, grows by 1 every 64 searches.
            if backward.expanded_count < forward.expanded_count * (1 + self.search_count / 64) {
                backward.expand_layer(space);
            } else {
                forward.expand_layer(space);
            }
        }
    }

    /// Returns the first shortest path in `order`: from each board, the first move that reduces
    /// the distance.
    fn find_first_path(&mut self, start: &[Tile], goal: &[Tile], order: MoveOrder) -> Vec<Move> {
        let mut board = start.to_vec();
        let mut previous_blank = usize::MAX;
        let mut path = Vec::new();
        for remaining_moves in (0..self.find_distance(start, goal)).rev() {
            let blank = find_blank(&board);
            for direction in order {
                if let Some(to) = find_neighbor(self.space.shape, blank, direction)
                    && to != previous_blank
                {
                    board.swap(blank, to);
                    if self.find_distance(&board, goal) == remaining_moves {
                        path.push(direction);
                        previous_blank = blank;
                        break;
                    }
                    board.swap(blank, to);
                }
            }
        }
        path
    }
}
