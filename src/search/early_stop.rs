//! Stops an exact search that cannot finish within its time limit, without waiting for that limit.
//!
//! Two short searches measure how the work grows with the bound, and a quick path estimates the
//! bound that must be reached. This applies to boards that are too large for pattern databases, whose
//! search has the same heuristic from start to end.

use std::time::Instant;

use crate::board::puzzle::Puzzle;
use crate::search::exact::ExactSolver;
use crate::search::textbook::search_with_linear_conflict;
use crate::search::{SearchOptions, SearchResult, quick};
use crate::system::Resources;
use crate::system::monitor::{Monitor, StopReason};

/// The expansions of the longer search, times the board's side. It takes about a second.
const PROBE_BUDGET: u64 = 100_000_000;
/// The ratio of the two searches' budgets.
const PROBE_RATIO: u64 = 256;
/// The predicted time must exceed the remaining time by this factor.
const SAFETY_FACTOR: f64 = 100.0;

/// Returns a distance that the optimum is very unlikely to be below, given a quick path's length.
fn estimate_min_distance(puzzle: Puzzle, quick_length: u32) -> f64 {
    let max_ratio = if puzzle.shape.cell_count() <= 100 {
        1.1
    } else {
        1.3
    };
    f64::from(quick_length) / max_ratio
}

/// [`ExactSolver::search`], which fails at once with [`StopReason::PredictedTime`] if it would
/// almost certainly exceed its time limit.
pub fn search_unless_intractable(
    exact: &ExactSolver,
    puzzle: Puzzle,
    options: SearchOptions,
    resources: &Resources,
    monitor: &Monitor,
) -> SearchResult {
    let budget = PROBE_BUDGET / puzzle.shape.cell_count().isqrt() as u64;
    let start_time = Instant::now();
    let mut bounds = [0; 2];
    for (bound, budget) in bounds.iter_mut().zip([budget / PROBE_RATIO, budget]) {
        match search_with_linear_conflict(puzzle, options, budget, resources, monitor) {
            Err(error) if error.reason == StopReason::ExpansionBudget => *bound = error.bound,
            Err(error) if error.reason == StopReason::Memory => {
                return exact.search(puzzle, options, resources, monitor);
            }
            result => return result,
        }
    }
    let probe_seconds = start_time.elapsed().as_secs_f64();
    let quick_length = monitor.run_untimed(|| quick::measure_short_path(puzzle, exact, resources));
    // Each search stopped inside an iteration, so the bounds may be two moves further apart.
    let growth_per_move = (PROBE_RATIO as f64).powf(1.0 / f64::from(bounds[1] - bounds[0] + 2));
    // With no quick path, the tiles are far from their goals, and the bound far below the optimum.
    let min_distance = quick_length.map_or(f64::from(bounds[1]) * 1.2, |length| {
        estimate_min_distance(puzzle, length)
    });
    let remaining_moves = min_distance.min(options.max_moves.into()) - f64::from(bounds[1] + 4);
    let predicted_seconds = probe_seconds * growth_per_move.powf(remaining_moves);
    let result = match monitor.get_remaining_time() {
        Some(remaining) if predicted_seconds > SAFETY_FACTOR * remaining.as_secs_f64() => {
            Err(StopReason::PredictedTime.with_bound(bounds[1]))
        }
        _ => exact.search(puzzle, options, resources, monitor),
    };
    result.map_err(|mut error| {
        error.quick_length = quick_length;
        error.raise_bound(bounds[1])
    })
}
