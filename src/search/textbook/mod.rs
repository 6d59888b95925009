//! The standard search algorithms and heuristics, selectable individually for teaching.
//! Only pattern tables persist across cases; search states do not.

mod best_first;
mod bfs;
mod bidirectional_bfs;
mod dfs;
mod graph;
pub mod heuristic;
mod ida_star;
mod linear_conflict;
pub mod patterns;
mod statistics;
#[cfg(test)]
mod tests;
mod visited;

use crate::board::moves::Move;
use crate::board::puzzle::Puzzle;
use crate::board::shape::Shape;
use crate::board::state::has_state_index;
use crate::search::{SearchOptions, SearchResult, Solution};
use crate::system::Resources;
use crate::system::memory::MemoryBudget;
use crate::system::monitor::{Monitor, StopReason};
use best_first::BestFirst;
use bfs::search_breadth_first;
use bidirectional_bfs::search_bidirectionally;
use dfs::search_depth_first;
use graph::{ArrayEncoding, Graph, IndexedEncoding, PackedEncoding, StateEncoding};
use heuristic::{Heuristic, Manhattan, Misplaced, ZeroHeuristic};
use ida_star::search_ida_star;
use linear_conflict::LinearConflict;
use patterns::{PatternHeuristic, PatternTableCache, find_goal_blanks};
use statistics::SearchStatistics;

/// The memory that a search's arrays and queues use per state index, with [`IndexedEncoding`].
const BYTES_PER_INDEX: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Bfs,
    BidirectionalBfs,
    Dfs,
    Greedy,
    AStar,
    IdaStar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum HeuristicKind {
    /// Always 0: astar becomes uniform-cost search, and idastar iterative deepening
    None,
    /// The number of tiles that are not in their goal positions
    Misplaced,
    /// The sum of the tiles' Manhattan distances from their goal positions
    Manhattan,
    /// Manhattan distance plus linear conflicts
    Conflict,
    /// Additive pattern tables; falls back to conflict above 16 cells
    Patterns,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextbookMethod {
    pub algorithm: Algorithm,
    pub heuristic: HeuristicKind,
    /// The coefficient of h in f, for A* and IDA*.
    pub weight: f64,
    /// Whether to pass each expanded state to [`Resources::print_trace`].
    pub is_traced: bool,
}

/// Returns the linear-conflict lower bound on the distance of a solvable `puzzle`.
pub fn compute_lower_bound(puzzle: Puzzle) -> u32 {
    LinearConflict::new(puzzle.shape, puzzle.goal).estimate(puzzle.start)
}

/// Runs IDA* with linear conflict, which needs no tables and supports every shape.
pub fn search_with_linear_conflict(
    puzzle: Puzzle,
    options: SearchOptions,
    max_expansions: u64,
    resources: &Resources,
    monitor: &Monitor,
) -> SearchResult {
    let heuristic = LinearConflict::new(puzzle.shape, puzzle.goal);
    let statistics = SearchStatistics::new(puzzle.shape, None, &resources.memory, monitor);
    search_ida_star(puzzle, options, &heuristic, 1.0, max_expansions, statistics)
}

impl TextbookMethod {
    /// Returns whether every path that this method finds is a shortest one.
    pub fn is_optimal(self) -> bool {
        !matches!(self.algorithm, Algorithm::Dfs | Algorithm::Greedy) && self.weight <= 1.0
    }

    /// Returns whether cases of `shape` must be solved one at a time, because each may need all
    /// the memory or because their traces would interleave.
    pub fn is_sequential_on(self, shape: Shape) -> bool {
        self.is_traced || (self.algorithm != Algorithm::IdaStar && shape.cell_count() > 9)
    }

    /// `puzzle` must be solvable.
    pub fn search(
        self,
        puzzle: Puzzle,
        options: SearchOptions,
        cache: &PatternTableCache,
        resources: &Resources,
        monitor: &Monitor,
    ) -> SearchResult {
        let Puzzle { shape, start, goal } = puzzle;
        if start == goal {
            return Ok(Some(Solution::default()));
        }
        let memory = &resources.memory;
        let print_trace = resources.print_trace.filter(|_| self.is_traced);
        let search = TextbookSearch {
            method: self,
            puzzle,
            options,
            memory,
            statistics: SearchStatistics::new(shape, print_trace, memory, monitor),
        };
        match self.heuristic {
            HeuristicKind::None => search.run_with_heuristic(&ZeroHeuristic),
            HeuristicKind::Misplaced => search.run_with_heuristic(&Misplaced { goal }),
            HeuristicKind::Manhattan => search.run_with_heuristic(&Manhattan::new(shape, goal)),
            HeuristicKind::Patterns if shape.cell_count() <= patterns::MAX_CELLS => {
                let get_tables = |goal_blank| cache.get_or_build(shape, goal_blank, memory);
                let entries = monitor.run_untimed(|| find_goal_blanks(shape, goal).map(get_tables));
                let [Some(original), Some(transposed)] = entries else {
                    return Err(StopReason::Memory.with_bound(1));
                };
                let tables = [&original.tables, &transposed.tables];
                search.run_with_heuristic(&PatternHeuristic::new(shape, goal, tables))
            }
            HeuristicKind::Conflict | HeuristicKind::Patterns => {
                search.run_with_heuristic(&LinearConflict::new(shape, goal))
            }
        }
    }
}

/// The arguments of one search, while its heuristic and state encoding are selected.
struct TextbookSearch<'a> {
    method: TextbookMethod,
    puzzle: Puzzle<'a>,
    options: SearchOptions,
    memory: &'a MemoryBudget,
    statistics: SearchStatistics<'a>,
}

impl TextbookSearch<'_> {
    /// Runs IDA*, or else a graph search with the most compact encoding that fits the board.
    fn run_with_heuristic(self, heuristic: &(impl Heuristic + Sync)) -> SearchResult {
        let puzzle = self.puzzle;
        if self.method.algorithm == Algorithm::IdaStar {
            let (options, weight) = (self.options, self.method.weight);
            return search_ida_star(
                puzzle,
                options,
                heuristic,
                weight,
                u64::MAX,
                self.statistics,
            );
        }
        if has_state_index(puzzle.shape) {
            let encoding = IndexedEncoding::new(puzzle);
            let byte_count = encoding.index_count() * BYTES_PER_INDEX;
            if let Some(_reservation) = self.memory.reserve(byte_count) {
                return self.run_with_encoding(encoding, heuristic);
            }
        }
        if puzzle.shape.cell_count() <= 16 {
            self.run_with_encoding(PackedEncoding, heuristic)
        } else {
            self.run_with_encoding(ArrayEncoding(puzzle.shape), heuristic)
        }
    }

    fn run_with_encoding(
        mut self,
        encoding: impl StateEncoding,
        heuristic: &impl Heuristic,
    ) -> SearchResult {
        let graph = &Graph::new(encoding, self.puzzle);
        let method = self.method;
        let order = self.options.order.unwrap_or(Move::ALL);
        let max_moves = self.options.max_moves;
        let statistics = &mut self.statistics;
        let weights = match method.algorithm {
            Algorithm::Bfs => return search_breadth_first(graph, order, max_moves, statistics),
            Algorithm::BidirectionalBfs => {
                return search_bidirectionally(graph, order, max_moves, statistics);
            }
            Algorithm::Dfs => return search_depth_first(graph, order, statistics),
            Algorithm::Greedy => [0.0, 1.0],
            Algorithm::AStar | Algorithm::IdaStar => [1.0, method.weight],
        };
        let best_first = BestFirst {
            heuristic,
            weights,
            reopens_states: method.heuristic == HeuristicKind::Patterns && method.is_optimal(),
            order,
            max_moves,
        };
        best_first.search_graph(graph, statistics)
    }
}
