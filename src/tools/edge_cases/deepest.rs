//! The maximum depth of a test case, and the cases at that depth on which solutions are timed.

use rustc_hash::FxHashSet;

use crate::board::shape::Shape;
use crate::board::state::MAX_INDEXED_CELLS;
use crate::problem::{Problem, ProblemKind};
use crate::system::rng::Rng;
use crate::tools::generate::GenerateError;
use crate::tools::generate::sampler::CaseSampler;
use crate::tools::test_case::{OwnedPuzzle, TestCase};

/// After this many consecutive duplicates, the cases of one depth count as exhausted.
const MAX_CONSECUTIVE_DUPLICATES: usize = 30;

/// Returns the depth limit for tests on a large `shape`, within which a textbook IDA* is fast
/// enough. Returns `None` if tests need no limit.
pub fn get_depth_limit(problem: &Problem, shape: Shape) -> Option<u32> {
    let default_limit = if shape.cell_count() <= 16 { 40 } else { 25 };
    let needs_limit = problem.kind == ProblemKind::ShortestPath
        && shape.cell_count() > MAX_INDEXED_CELLS
        && !shape.is_line();
    needs_limit.then(|| problem.constraints.max_distance.unwrap_or(default_limit))
}

/// Returns the maximum depth of a test case with the goal of `solved`.
pub fn find_max_depth(
    sampler: &CaseSampler,
    solved: &OwnedPuzzle,
    rng: &mut Rng,
) -> Result<u32, GenerateError> {
    if let Some(depth_limit) = get_depth_limit(&sampler.problem, solved.shape) {
        return Ok(depth_limit);
    }
    let mut depth = 0;
    while sampler
        .depth_sampler
        .draw_start(solved, depth + 1, rng)?
        .is_some()
    {
        depth += 1;
    }
    Ok(depth)
}

/// Draws `case_count` solvable cases of the maximum depth. They are distinct as far as possible,
/// so that caching answers does not help: when a depth is exhausted, the next lower one is used.
pub fn draw_deepest_cases(
    sampler: &CaseSampler,
    case_count: usize,
    rng: &mut Rng,
) -> Result<Vec<TestCase>, GenerateError> {
    let problem = &sampler.problem;
    let largest_square = Shape::square(problem.constraints.side_range.1);
    let mut puzzle = sampler
        .create_solved_puzzle(problem.input.shape().unwrap_or(largest_square))
        .unwrap_or_else(|| sampler.draw_solved_puzzle(rng));
    // A search that stops at `max_moves` is slowest on a case of exactly that depth.
    let max_depth = find_max_depth(sampler, &puzzle, rng)?.min(problem.max_moves);
    let mut depth = max_depth;
    let mut seen = FxHashSet::default();
    let mut duplicate_count = 0;
    let mut cases = Vec::new();
    while cases.len() < case_count {
        if sampler.redraw_at_depth(&mut puzzle, depth, rng)? && seen.insert(puzzle.clone()) {
            cases.push(TestCase::Puzzle(puzzle.clone()));
            duplicate_count = 0;
        } else if duplicate_count < MAX_CONSECUTIVE_DUPLICATES {
            duplicate_count += 1;
        } else if depth > max_depth / 2 {
            (depth, duplicate_count) = (depth - 1, 0);
        } else {
            (depth, duplicate_count) = (max_depth, 0);
            seen.clear();
        }
    }
    Ok(cases)
}
