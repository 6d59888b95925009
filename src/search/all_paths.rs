//! Enumerates all shortest paths, by a depth-first traversal of the moves that reduce the distance.
//! A bounded search tests each candidate move.

use crate::board::moves::Move;
use crate::board::path::{MoveOrder, Replay};
use crate::board::puzzle::Puzzle;
use crate::search::SearchOptions;
use crate::search::solver::{PuzzleSolver, Strategy};
use crate::search::textbook::heuristic::{Heuristic, Manhattan};
use crate::system::memory::Reservation;
use crate::system::monitor::{Monitor, SearchError, StopReason};

pub struct AllPaths {
    /// The concatenation of the paths, which have equal lengths.
    pub moves: Vec<Move>,
    _reservation: Option<Reservation>,
}

impl AllPaths {
    /// For a small board, whose paths are too few to count against the memory limit.
    pub fn from_moves(moves: Vec<Move>) -> AllPaths {
        AllPaths {
            moves,
            _reservation: None,
        }
    }
}

/// Returns the shortest paths, sorted by `order`. `distance` must be the distance of `puzzle`.
pub fn find_all_paths(
    puzzle: Puzzle,
    distance: u32,
    order: MoveOrder,
    solver: &PuzzleSolver,
    strategy: Strategy,
    monitor: &Monitor,
) -> Result<AllPaths, SearchError> {
    let mut all_moves = Vec::new();
    let mut reservation = solver.resources.memory.create_empty_reservation();
    let mut traversal = PathTraversal {
        puzzle,
        distance,
        order,
        solver,
        strategy,
        monitor,
        heuristic: Manhattan::new(puzzle.shape, puzzle.goal),
        replay: Replay::from_puzzle(puzzle),
        path: Vec::new(),
    };
    let start_estimate = traversal.heuristic.estimate(puzzle.start);
    // One entry per board on the current path: its unexplored optimal moves.
    let mut stack = vec![traversal.find_optimal_moves(start_estimate)?];
    while let Some(moves) = stack.last_mut() {
        if let Some((direction, estimate)) = moves.pop() {
            traversal.replay.make_move(direction);
            traversal.path.push(direction);
            stack.push(traversal.find_optimal_moves(estimate)?);
            continue;
        }
        if traversal.path.len() as u32 == distance {
            let byte_count = all_moves.len() + traversal.path.len();
            if byte_count > reservation.bytes() && !reservation.resize(2 * byte_count) {
                return Err(StopReason::Memory.with_bound(distance));
            }
            all_moves.extend_from_slice(&traversal.path);
        }
        stack.pop();
        if let Some(direction) = traversal.path.pop() {
            traversal.replay.make_move(direction.back());
        }
    }
    Ok(AllPaths {
        moves: all_moves,
        _reservation: Some(reservation),
    })
}

struct PathTraversal<'a> {
    puzzle: Puzzle<'a>,
    distance: u32,
    order: MoveOrder,
    solver: &'a PuzzleSolver,
    strategy: Strategy,
    monitor: &'a Monitor<'a>,
    heuristic: Manhattan,
    /// The board at the end of `path`.
    replay: Replay,
    path: Vec<Move>,
}

impl PathTraversal<'_> {
    /// Returns the moves that extend `path` along a shortest path, in reverse `order`, each with
    /// the resulting estimate. `estimate` is that of the current board.
    fn find_optimal_moves(&mut self, estimate: u32) -> Result<Vec<(Move, u32)>, SearchError> {
        let depth = self.path.len() as u32;
        let Some(remaining_moves) = self.distance.checked_sub(depth + 1) else {
            return Ok(Vec::new());
        };
        let mut candidates = Vec::new();
        for direction in self.order.into_iter().rev() {
            let to = self.replay.blank;
            let undoes_last_move = self.path.last() == Some(&direction.back());
            if undoes_last_move || self.replay.try_move(direction).is_none() {
                continue;
            }
            let Replay { board, blank, .. } = &self.replay;
            let next_estimate = self.heuristic.update(estimate, board, *blank, to);
            if next_estimate <= remaining_moves {
                candidates.push((direction, next_estimate));
            }
            self.replay.make_move(direction.back());
        }

        let mut optimal_moves = Vec::new();
        for (index, &(direction, next_estimate)) in candidates.iter().enumerate() {
            // At least one move is optimal, so the only remaining candidate needs no search.
            let is_forced = optimal_moves.is_empty() && index + 1 == candidates.len();
            if is_forced || self.is_solvable_after(direction, remaining_moves)? {
                optimal_moves.push((direction, next_estimate));
            }
        }
        Ok(optimal_moves)
    }

    /// Returns whether the board after `direction` has a solution of at most `max_moves` moves.
    fn is_solvable_after(&mut self, direction: Move, max_moves: u32) -> Result<bool, SearchError> {
        self.replay.make_move(direction);
        let puzzle = self.puzzle.with_start(&self.replay.board);
        let options = SearchOptions::with_max_moves(max_moves);
        let result = self
            .solver
            .solve_with(self.strategy, puzzle, options, self.monitor);
        self.replay.make_move(direction.back());
        let solution = result.map_err(|error| error.raise_bound(self.distance))?;
        Ok(solution.is_some())
    }
}
