//! Finds a short path on a board of any size, without a guarantee of optimality.
//!
//! 1. [`crop`] removes the border that is already solved.
//! 2. If tiles are far from their goal positions, [`descent`] moves all of them closer.
//! 3. [`pair_search`] runs a beam search from both ends, with a fitted score.
//! 4. If that stalls, [`rows`] and [`three_cycles`] solve the rest, and the shorter result is kept.
//!
//! All budgets count states rather than time, so the path is the same on every machine.

mod beam;
mod context;
mod crop;
mod descent;
mod features;
#[cfg(test)]
mod fit;
mod fitted_scorer;
mod pair;
mod pair_search;
mod placer;
mod region;
mod row_beam;
mod row_scorer;
mod rows;
mod three_cycles;
mod window_search;

use std::time::Duration;

use crate::board::moves::Move;
use crate::board::puzzle::Puzzle;
use crate::board::shape::Shape;
use crate::search::exact::ExactSolver;
use crate::search::textbook::search_with_linear_conflict;
use crate::search::{SearchOptions, SearchResult, Solution};
use crate::system::Resources;
use crate::system::monitor::{Monitor, SearchError, StopReason};
use beam::Beam;
use context::QuickContext;
use crop::CroppedPuzzle;
use descent::Descent;
use pair::{BoardPair, PairMove};
use pair_search::{PairSearch, WEIGHTS};
use region::Region;

pub const MAX_EFFORT: u32 = 1000;

/// Up to this cell count, an exact search is no slower than a beam search.
const MAX_EXACT_CELLS: usize = 16;
/// The budget of the exact search that runs first on a larger board, and solves easy cases.
const MAX_EXACT_EXPANSIONS: u64 = 200_000;
/// The number of states that an attempt retains at effort 1, in the pair search and in the rows.
const PAIR_STATE_BUDGET: usize = 4_500_000;
const ROW_STATE_BUDGET: usize = 3_000_000;
/// The rows get at most this many states for each misplaced tile.
const ROW_STATES_PER_TILE: usize = 10_000;
/// A narrower pair search gains nothing over solving by rows.
const MIN_PAIR_WIDTH: usize = 50;
/// Up to this cell count, the pair search takes over from the descent early, and usually finishes.
const MAX_EARLY_HANDOVER_CELLS: usize = 1000;
/// The mean displacement per cell at which the descent ends, for such a board and for a larger one.
const EARLY_HANDOVER_DISPLACEMENT: f64 = 7.0;
const LATE_HANDOVER_DISPLACEMENT: f64 = 1.5;
/// With more misplaced tiles than this, 3-cycles are slower and longer than solving by rows.
const MAX_CYCLED_TILES: usize = 1000;
/// Above this Manhattan distance, a quick path takes too long to find for an error message.
const MAX_MEASURED_DISTANCE: usize = 1_000_000;
/// The memory for the attempts' paths and the formatted result, per unit of Manhattan distance.
const BYTES_PER_DISTANCE: usize = 20;
/// The memory for the attempts' boards and score tables.
const BYTES_PER_CELL: usize = 300;

/// Returns whether puzzles of `shape` are solved by an exact search instead.
pub fn is_exact_on(shape: Shape) -> bool {
    shape.cell_count() <= MAX_EXACT_CELLS || shape.is_line()
}

/// `puzzle` must be solvable. A greater `effort` never gives a longer path. An `effort` of 0 gives
/// any path, in the least time.
pub fn find_short_path(
    puzzle: Puzzle,
    options: SearchOptions,
    effort: u32,
    exact: &ExactSolver,
    resources: &Resources,
    monitor: &Monitor,
) -> SearchResult {
    let cropped = CroppedPuzzle::new(puzzle, 2);
    let pair = BoardPair::new(cropped.as_puzzle());
    let distance = pair.compute_manhattan_distance();
    let lower_bound = u32::try_from(distance).unwrap_or(u32::MAX);
    let context = QuickContext {
        exact,
        resources,
        monitor,
        lower_bound,
    };
    let bytes = distance * BYTES_PER_DISTANCE + pair.shape.cell_count() * BYTES_PER_CELL;
    let _reservation = resources
        .memory
        .reserve(bytes)
        .ok_or(StopReason::Memory.with_bound(lower_bound))?;
    if distance < 1000
        && let Ok(solution) =
            search_with_linear_conflict(puzzle, options, MAX_EXACT_EXPANSIONS, resources, monitor)
    {
        return Ok(solution);
    }
    let path = match effort {
        0 => rows::solve_by_rows(cropped.as_puzzle(), 0, context)?,
        _ => search_with_effort(pair, effort, context)?,
    };
    Ok(Some(Solution::from_path(path)))
}

/// Returns the length of the path at effort 1, unless finding it would take more than seconds or
/// exceed the memory limit. `puzzle` must be solvable.
pub fn measure_short_path(
    puzzle: Puzzle,
    exact: &ExactSolver,
    resources: &Resources,
) -> Option<u32> {
    if Region::new(puzzle).compute_manhattan_distance() > MAX_MEASURED_DISTANCE {
        return None;
    }
    let monitor = &Monitor::new(&resources.progress, &resources.cancellation, Duration::ZERO);
    let options = SearchOptions::with_path(Move::ALL);
    let result = match is_exact_on(puzzle.shape) {
        true => exact.search(puzzle, options, resources, monitor),
        false => find_short_path(puzzle, options, 1, exact, resources, monitor),
    };
    Some(result.ok()??.move_count)
}

fn search_with_effort(
    pair: BoardPair,
    effort: u32,
    context: QuickContext,
) -> Result<Vec<Move>, SearchError> {
    let cell_count = pair.shape.cell_count();
    let handover_displacement = match cell_count <= MAX_EARLY_HANDOVER_CELLS {
        true => EARLY_HANDOVER_DISPLACEMENT,
        false => LATE_HANDOVER_DISPLACEMENT,
    };
    let mut descent = Descent::new(pair);
    descent.descend_to(
        (handover_displacement * cell_count as f64) as usize,
        context,
    )?;

    let mut best_moves: Option<Vec<PairMove>> = None;
    // Each doubling of `effort` adds two attempts, with twice the budget.
    for exponent in 0..=effort.ilog2() {
        let run_attempt =
            |index| finish_pair(descent.pair.clone(), 1 << exponent, index == 1, context);
        context
            .resources
            .threads
            .map_in_order(2, run_attempt, |_, moves| {
                let moves = moves?;
                if best_moves
                    .as_ref()
                    .is_none_or(|best| moves.len() < best.len())
                {
                    best_moves = Some(moves);
                }
                Ok(())
            })?;
    }
    descent.moves.extend(best_moves.into_iter().flatten());
    Ok(pair::to_path(&descent.moves))
}

/// Returns moves that solve `pair`. `is_reversed` selects the corner that is solved first.
fn finish_pair(
    mut pair: BoardPair,
    budget_factor: usize,
    is_reversed: bool,
    context: QuickContext,
) -> Result<Vec<PairMove>, SearchError> {
    // A layer costs more on a larger board, and in the last phases each move gains less.
    let side_length = pair.shape.cell_count().isqrt();
    let expected_depth = pair.compute_manhattan_distance() * (side_length.min(50) + 12) / 14 + 50;
    let width = (budget_factor * PAIR_STATE_BUDGET / expected_depth)
        .min(context.get_beam_bytes() / Beam::BYTES_PER_WIDTH);
    let mut moves = Vec::new();
    if width >= MIN_PAIR_WIDTH {
        // A larger board needs a steeper slope, or unsolved islands remain.
        let slope = (0.03 * (side_length as f32 - 9.0)).clamp(0.03, 0.3);
        let search = PairSearch {
            weights: &WEIGHTS,
            width,
            slope: if is_reversed { -slope } else { slope },
        };
        moves = search.find_moves(&pair, |beam, _| {
            context.monitor.add_counts(std::mem::take(&mut beam.counts));
            context.check_limits()
        })?;
        pair.apply_moves(&moves);
    }
    let misplaced_count = pair.iter_misplaced_cells().count();
    if misplaced_count == 0 {
        return Ok(moves);
    }
    let [start, goal] = pair.to_boards();
    let rest = CroppedPuzzle::new(
        Puzzle {
            shape: pair.shape,
            start: &start,
            goal: &goal,
        },
        1,
    );
    let row_budget = budget_factor * ROW_STATE_BUDGET.min(misplaced_count * ROW_STATES_PER_TILE);
    let row_path = rows::solve_by_rows(rest.as_puzzle(), row_budget, context)?;
    let cycle_moves =
        (misplaced_count <= MAX_CYCLED_TILES).then(|| three_cycles::solve_by_three_cycles(pair));
    match cycle_moves.flatten() {
        Some(cycle_moves) if cycle_moves.len() < row_path.len() => moves.extend(cycle_moves),
        _ => moves.extend(row_path.into_iter().map(|direction| direction as PairMove)),
    }
    Ok(moves)
}
