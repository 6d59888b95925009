//! Validates a path, and identifies its first incorrect move.

use crate::board::moves::Move;
use crate::board::path::{Replay, apply_path, format_path};
use crate::board::puzzle::Puzzle;
use crate::problem::{AcceptedPaths, Problem, ProblemKind};
use crate::search::solver::PuzzleSolver;
use crate::search::{SearchOptions, Solution};
use crate::system::monitor::SearchError;

#[derive(Debug, thiserror::Error)]
pub enum PathError {
    #[error("the case has no solution")]
    Unsolvable,
    #[error("after move {0}, its last, the path is not at the goal")]
    MissesGoal(usize),
    #[error("the path has {length} moves; at most {max_length} are allowed")]
    TooLong { length: usize, max_length: u32 },
    #[error("the path has {length} moves, not {distance}: {detour} leaves every shortest path")]
    Suboptimal {
        length: usize,
        distance: usize,
        detour: String,
    },
    #[error("{detour} leaves every shortest path, and {}", PathError::MissesGoal(*length))]
    DetourMissesGoal { length: usize, detour: String },
    #[error("the path is shortest, but at {actual} the first in the order {order} goes {expected}")]
    NotFirstInOrder {
        actual: String,
        order: String,
        expected: &'static str,
    },
    #[error("the farthest boards are {radius} moves away, not {length}")]
    WrongRadius { length: u32, radius: u32 },
    #[error("that board is only {0} moves away")]
    NotFarthest(u32),
}

/// Returns why `problem` rejects `path`, which must consist of legal moves. `reference` is
/// ninegrid's solution to `puzzle`.
pub fn find_path_error(
    problem: &Problem,
    puzzle: Puzzle,
    path: &[Move],
    reference: Option<&Solution>,
    solver: &PuzzleSolver,
) -> Result<Option<PathError>, SearchError> {
    let Some(reference) = reference else {
        return Ok(Some(PathError::Unsolvable));
    };
    if problem.kind == ProblemKind::Farthest {
        return find_farthest_error(puzzle, path, reference.move_count, solver);
    }
    let length = path.len();
    let distance = reference.move_count as usize;
    let reaches_goal = apply_path(puzzle, path) == puzzle.goal;
    let describe_move = |index: usize| format!("move {} ({})", index + 1, path[index].name());

    if let AcceptedPaths::UpToLength(max_length) = problem.accepted_paths {
        if !reaches_goal {
            return Ok(Some(PathError::MissesGoal(length)));
        }
        let is_too_long = length > max_length as usize;
        return Ok(is_too_long.then_some(PathError::TooLong { length, max_length }));
    }
    if !reaches_goal || length > distance {
        let detour = find_first_detour(puzzle, path, distance, solver)?.map(describe_move);
        return Ok(Some(match detour {
            None => PathError::MissesGoal(length),
            Some(detour) if reaches_goal => PathError::Suboptimal {
                length,
                distance,
                detour,
            },
            Some(detour) => PathError::DetourMissesGoal { length, detour },
        }));
    }
    if problem.accepted_paths != AcceptedPaths::FirstShortest {
        return Ok(None);
    }
    let mismatch_index = (0..length).find(|&index| path[index] != reference.path[index]);
    Ok(mismatch_index.map(|index| PathError::NotFirstInOrder {
        actual: describe_move(index),
        order: format_path(&problem.output.order),
        expected: reference.path[index].name(),
    }))
}

/// Checks that `path` is a shortest path to a board at distance `radius` from `puzzle.start`.
fn find_farthest_error(
    puzzle: Puzzle,
    path: &[Move],
    radius: u32,
    solver: &PuzzleSolver,
) -> Result<Option<PathError>, SearchError> {
    let length = path.len() as u32;
    if length != radius {
        return Ok(Some(PathError::WrongRadius { length, radius }));
    }
    let goal = &apply_path(puzzle, path);
    let options = SearchOptions::with_max_moves(radius - 1);
    let shorter_solution = solver.solve(Puzzle { goal, ..puzzle }, options)?;
    Ok(shorter_solution.map(|solution| PathError::NotFarthest(solution.move_count)))
}

/// Returns the index of the first move of `path` that does not reduce the distance to the goal.
/// `distance` is that of `puzzle.start`.
fn find_first_detour(
    puzzle: Puzzle,
    path: &[Move],
    distance: usize,
    solver: &PuzzleSolver,
) -> Result<Option<usize>, SearchError> {
    let mut replay = Replay::from_puzzle(puzzle);
    for (index, &direction) in path.iter().enumerate() {
        replay.make_move(direction);
        let Some(remaining_distance) = distance.checked_sub(index + 1) else {
            return Ok(Some(index));
        };
        let options = SearchOptions::with_max_moves(remaining_distance as u32);
        let solution = solver.solve(puzzle.with_start(&replay.board), options)?;
        if solution.is_none() {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
