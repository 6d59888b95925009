//! Measures search methods on the same cases, grouped by *depth*: the distance from the goal.

pub mod groups;
pub mod plot;

use std::time::{Duration, Instant};

use crate::board::moves::Move;
use crate::board::path::{MoveOrder, Replay};
use crate::board::puzzle::Puzzle;
use crate::search::SearchOptions;
use crate::search::solver::{PuzzleSolver, Strategy};
use crate::search::textbook::HeuristicKind;
use crate::system::monitor::{NodeCounts, StopReason};
use groups::DepthGroup;

/// Halvings of the interval that contains the branching factor: enough for the precision of `f64`.
const BISECTION_STEPS: usize = 100;

#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    pub strategy: Strategy,
}

/// One method's result at one depth.
pub struct Measurement {
    pub depth: u32,
    pub case_count: usize,
    /// An error if any case reached a limit, since a mean of the others would be biased.
    pub means: Result<Means, StopReason>,
}

/// Arithmetic means per case.
#[derive(Clone, Copy)]
pub struct Means {
    pub expanded_count: f64,
    pub generated_count: f64,
    pub move_count: f64,
    pub seconds: f64,
}

/// The cost and the path length of one search, or a sum of these.
#[derive(Default)]
struct SearchCost {
    counts: NodeCounts,
    move_count: u64,
    elapsed_time: Duration,
}

impl Method {
    /// Solves each case of `group`, up to the first that reaches a limit of `solver`.
    pub fn measure_group(
        &self,
        group: &DepthGroup,
        order: MoveOrder,
        solver: &PuzzleSolver,
    ) -> Measurement {
        let cases = &group.cases;
        let mut total = SearchCost::default();
        let measure_case = |index| self.measure_case(cases.get(index).puzzle, order, solver);
        let mut add_cost = |_, cost: Result<SearchCost, StopReason>| {
            let cost = cost?;
            total.counts.expanded_count += cost.counts.expanded_count;
            total.counts.generated_count += cost.counts.generated_count;
            total.move_count += cost.move_count;
            total.elapsed_time += cost.elapsed_time;
            Ok(())
        };
        // The counts of `Strategy::Fastest` depend on the cases that it has already solved.
        let is_sequential = self.strategy == Strategy::Fastest
            || (cases.iter()).any(|case| self.strategy.is_sequential_on(case.puzzle.shape));
        let result = if is_sequential {
            (0..cases.len()).try_for_each(|index| add_cost(index, measure_case(index)))
        } else {
            let threads = &solver.resources.threads;
            threads.map_in_order(cases.len(), measure_case, add_cost)
        };
        let case_count = cases.len() as f64;
        Measurement {
            depth: group.depth,
            case_count: cases.len(),
            means: result.map(|()| Means {
                expanded_count: total.counts.expanded_count as f64 / case_count,
                generated_count: total.counts.generated_count as f64 / case_count,
                move_count: total.move_count as f64 / case_count,
                seconds: total.elapsed_time.as_secs_f64() / case_count,
            }),
        }
    }

    /// `puzzle` must be solvable.
    fn measure_case(
        &self,
        puzzle: Puzzle,
        order: MoveOrder,
        solver: &PuzzleSolver,
    ) -> Result<SearchCost, StopReason> {
        if let Strategy::Textbook(method) = self.strategy
            && method.heuristic == HeuristicKind::Patterns
        {
            self.build_pattern_tables(puzzle, solver)?;
        }
        self.run_search(puzzle, order, solver)
    }

    /// Solves a neighbor of the goal, so that building its tables is not part of a measured time.
    fn build_pattern_tables(
        &self,
        puzzle: Puzzle,
        solver: &PuzzleSolver,
    ) -> Result<(), StopReason> {
        let mut replay = Replay::new(puzzle.shape, puzzle.goal);
        for direction in Move::ALL {
            if replay.try_move(direction).is_some() {
                break;
            }
        }
        self.run_search(puzzle.with_start(&replay.board), Move::ALL, solver)?;
        Ok(())
    }

    fn run_search(
        &self,
        puzzle: Puzzle,
        order: MoveOrder,
        solver: &PuzzleSolver,
    ) -> Result<SearchCost, StopReason> {
        let options = SearchOptions::with_path(order);
        let monitor = solver.start_monitor(self.strategy, puzzle.shape);
        let start_time = Instant::now();
        let result = solver.solve_with(self.strategy, puzzle, options, &monitor);
        let elapsed_time = start_time.elapsed();
        let solution = result.map_err(|error| error.reason)?;
        Ok(SearchCost {
            counts: monitor.into_counts(),
            move_count: solution.expect("`puzzle` is solvable").move_count.into(),
            elapsed_time,
        })
    }
}

/// Returns the effective branching factor: the b with b + b² + … + b^`depth` = `generated_count`.
/// It is undefined at depth 0.
pub fn compute_branching_factor(generated_count: f64, depth: u32) -> Option<f64> {
    if depth == 0 {
        return None;
    }
    let (mut low, mut high) = (0.0, generated_count);
    for _ in 0..BISECTION_STEPS {
        let middle = f64::midpoint(low, high);
        let tree_size: f64 = (1..=depth).map(|level| middle.powi(level as i32)).sum();
        if tree_size < generated_count {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(high)
}
