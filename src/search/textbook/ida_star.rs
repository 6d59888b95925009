//! IDA*: a depth-first search that backtracks when f = g + h exceeds a bound, repeated with a
//! higher bound until it reaches the goal. It finds the first shortest path in the move order.
//! With a weight W, f = g + floor(W·h).

use crate::board::moves::{Move, NeighborTable};
use crate::board::path::MoveOrder;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Tile, find_blank};
use crate::search::textbook::heuristic::Heuristic;
use crate::search::textbook::statistics::{Expansion, SearchStatistics};
use crate::search::{SearchOptions, SearchResult, Solution};
use crate::system::monitor::{SearchError, StopReason};
use crate::system::threads::run_with_stack_size;

/// An upper bound on the stack usage per level of recursion.
const FRAME_BYTES: usize = 512;
/// If the initial bound is at least this, the search runs on a thread with a larger stack.
const LARGE_STACK_THRESHOLD: u32 = 1000;

/// Fails with [`StopReason::ExpansionBudget`] after more than `max_expansions` expansions.
pub fn search_ida_star<H: Heuristic + Sync>(
    puzzle: Puzzle,
    options: SearchOptions,
    heuristic: &H,
    weight: f64,
    max_expansions: u64,
    statistics: SearchStatistics,
) -> SearchResult {
    let mut search = IdaStar {
        puzzle,
        order: options.order.unwrap_or(Move::ALL),
        max_moves: options.max_moves,
        neighbors: NeighborTable::new(puzzle.shape),
        heuristic,
        weight,
        remaining_expansions: max_expansions,
        statistics,
        board: puzzle.start.to_vec(),
        path: Vec::new(),
        start_estimate: heuristic.estimate(puzzle.start),
        bound: 0,
        next_bound: 0,
    };
    match weight == 1.0 {
        true => search.run_with_sufficient_stack::<false>(),
        false => search.run_with_sufficient_stack::<true>(),
    }
}

/// Its methods take `IS_WEIGHTED` as a constant, so that an unweighted search computes f without
/// floating-point arithmetic.
struct IdaStar<'a, H: Heuristic> {
    puzzle: Puzzle<'a>,
    order: MoveOrder,
    max_moves: u32,
    neighbors: NeighborTable,
    heuristic: &'a H,
    weight: f64,
    remaining_expansions: u64,
    statistics: SearchStatistics<'a>,
    /// The board at the end of `path`.
    board: Vec<Tile>,
    path: Vec<Move>,
    start_estimate: H::Estimate,
    bound: u32,
    /// The minimum f that exceeded `bound` in the current iteration.
    next_bound: u32,
}

impl<H: Heuristic + Sync> IdaStar<'_, H> {
    fn compute_f_cost<const IS_WEIGHTED: bool>(&self, g_cost: u32, h_cost: u32) -> u32 {
        match IS_WEIGHTED {
            true => g_cost + ((self.weight * f64::from(h_cost)) as u32).min(u32::MAX / 2),
            false => g_cost + h_cost,
        }
    }

    fn run_with_sufficient_stack<const IS_WEIGHTED: bool>(&mut self) -> SearchResult {
        let h_cost = self.start_estimate.into();
        self.next_bound = self.compute_f_cost::<IS_WEIGHTED>(0, h_cost);
        if self.next_bound < LARGE_STACK_THRESHOLD {
            return self.run_iterations::<IS_WEIGHTED>();
        }
        // The bound increases slowly, so the depth stays well below twice the initial bound.
        let stack_bytes = (4 << 20) + (2 * self.next_bound as usize * FRAME_BYTES).min(1 << 30);
        let result = run_with_stack_size(stack_bytes, || self.run_iterations::<IS_WEIGHTED>());
        result.unwrap_or(Err(StopReason::Memory.with_bound(h_cost)))
    }

    fn run_iterations<const IS_WEIGHTED: bool>(&mut self) -> SearchResult {
        let Puzzle { shape, start, goal } = self.puzzle;
        let blank = find_blank(start);
        // Every solution's length has the parity of the blank's distance from its goal position.
        let blank_distance = shape.compute_distance(blank, find_blank(goal)) as u32;
        loop {
            self.bound = self.next_bound + (self.next_bound + blank_distance) % 2;
            self.next_bound = u32::MAX;
            if self.bound > self.max_moves {
                return Ok(None);
            }
            if self.visit_board::<IS_WEIGHTED>(blank, blank, self.start_estimate)? {
                return Ok(Some(Solution::from_path(std::mem::take(&mut self.path))));
            }
        }
    }

    /// Searches the subtree of `board`. Returns `true`, with the solution in `path`, if it reaches
    /// the goal within `bound`.
    fn visit_board<const IS_WEIGHTED: bool>(
        &mut self,
        blank: usize,
        previous_blank: usize,
        estimate: H::Estimate,
    ) -> Result<bool, SearchError> {
        let g_cost = self.path.len() as u32;
        let h_cost = estimate.into();
        if h_cost == 0 && self.board == self.puzzle.goal {
            return Ok(true);
        }
        self.record_expansion::<IS_WEIGHTED>(blank, g_cost, h_cost)?;
        for direction in self.order {
            let to = match self.neighbors.get_neighbor(blank, direction) {
                Some(to) if to != previous_blank => to,
                _ => continue,
            };
            self.board.swap(blank, to);
            let next_estimate = self.heuristic.update(estimate, &self.board, to, blank);
            let f_cost = self.compute_f_cost::<IS_WEIGHTED>(g_cost + 1, next_estimate.into());
            if f_cost > self.bound {
                self.next_bound = self.next_bound.min(f_cost);
            } else {
                self.path.push(direction);
                if self.visit_board::<IS_WEIGHTED>(to, blank, next_estimate)? {
                    return Ok(true);
                }
                self.path.pop();
            }
            self.board.swap(blank, to);
        }
        Ok(false)
    }

    #[inline(always)]
    fn record_expansion<const IS_WEIGHTED: bool>(
        &mut self,
        blank: usize,
        g_cost: u32,
        h_cost: u32,
    ) -> Result<(), SearchError> {
        // A weighted bound may exceed the distance, so it is not a lower bound.
        let lower_bound = match IS_WEIGHTED {
            true => self.start_estimate.into(),
            false => self.bound,
        };
        let expansion = Expansion {
            g_cost,
            h_cost,
            f_cost: g_cost as f64 + self.weight * h_cost as f64,
            frontier_size: g_cost as usize + 1,
            stored_state_count: 0,
            lower_bound,
        };
        let degree = self.neighbors.get_degree(blank);
        self.statistics
            .record_board(&self.board, degree, expansion)?;
        if self.remaining_expansions == 0 {
            return Err(StopReason::ExpansionBudget.with_bound(lower_bound));
        }
        self.remaining_expansions -= 1;
        Ok(())
    }
}
