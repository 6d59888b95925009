//! Samples start boards at an exact *depth*: the distance from the goal.
//!
//! A small board is drawn uniformly from that layer of a breadth-first search. A larger one is the
//! end of a random walk from the goal, whose depth is measured by solving it.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::board::goal::build_ordered_board;
use crate::board::moves::Move;
use crate::board::path::{Replay, apply_path};
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::board::state::{IndexedState, StateSpace, has_state_index};
use crate::board::symmetry::Symmetry;
use crate::search::SearchOptions;
use crate::search::bidirectional::frontier::Frontier;
use crate::search::solver::PuzzleSolver;
use crate::system::monitor::SearchError;
use crate::system::rng::Rng;
use crate::tools::generate::error::GenerateError;
use crate::tools::test_case::OwnedPuzzle;

/// `(short side, long side, radius)`, where the radius is the maximum depth for a goal with the
/// blank in a corner (from Korf's complete searches). The 5x5 value is an upper bound.
const RADII: [(usize, usize, u32); 7] = [
    (2, 6, 80),
    (2, 7, 108),
    (2, 8, 140),
    (3, 4, 53),
    (3, 5, 84),
    (4, 4, 80),
    (5, 5, 205),
];
/// A normalized 4x4 board of maximum depth. Such boards are too rare for a random walk to reach.
const ANTIPODE: [Tile; 16] = [15, 11, 8, 12, 14, 10, 9, 13, 2, 6, 1, 4, 3, 7, 5, 0];
/// A random walk is aborted after this many consecutive segments that reach no new depth.
const MAX_STALLED_SEGMENTS: usize = 60;

/// The layers of a breadth-first search from a normalized goal, computed on demand.
struct LayerCache {
    space: StateSpace,
    frontier: Frontier,
    layers: Vec<Vec<IndexedState>>,
}

impl LayerCache {
    fn new(shape: Shape, goal_blank: usize) -> LayerCache {
        let space = StateSpace::new(shape);
        let goal = build_ordered_board(shape, goal_blank);
        let mut frontier = Frontier::default();
        frontier.reset_to_root(&space, space.encode_board(&goal, &goal));
        LayerCache {
            space,
            frontier,
            layers: Vec::new(),
        }
    }

    /// Returns the states at `depth`; empty if `depth` exceeds the radius.
    fn get_layer(&mut self, depth: usize) -> &[IndexedState] {
        while self.layers.len() <= depth && self.layers.last().is_none_or(|last| !last.is_empty()) {
            let mut layer = self.frontier.layer.concat();
            // Sorting makes the output for a seed independent of the search's expansion order.
            layer.sort_by_cached_key(|state| {
                let cells = (0..self.space.shape.cell_count()).rev();
                cells.fold(0, |key, cell| key << 4 | state.get_tile(cell) as u64)
            });
            self.layers.push(layer);
            self.frontier.expand_layer(&self.space);
        }
        self.layers.get(depth).map_or(&[], |layer| layer)
    }
}

pub struct DepthSampler<'a> {
    pub solver: &'a PuzzleSolver,
    /// Keyed by the normalized `(shape, goal_blank)`.
    layer_caches: Mutex<FxHashMap<(Shape, usize), LayerCache>>,
}

impl<'a> DepthSampler<'a> {
    pub fn new(solver: &'a PuzzleSolver) -> Self {
        DepthSampler {
            solver,
            layer_caches: Mutex::default(),
        }
    }

    /// Returns `None` if `puzzle` is unsolvable or its distance exceeds `max_distance`.
    pub fn find_distance(
        &self,
        puzzle: &OwnedPuzzle,
        max_distance: u32,
    ) -> Result<Option<u32>, SearchError> {
        let options = SearchOptions::with_max_moves(max_distance);
        let solution = self.solver.solve(puzzle.as_puzzle(), options)?;
        Ok(solution.map(|solution| solution.move_count))
    }

    /// Draws a board at `depth` from `puzzle.goal`. Returns `None` if there is provably none, and
    /// an error if the random walks find none.
    pub fn draw_start(
        &self,
        puzzle: &OwnedPuzzle,
        depth: u32,
        rng: &mut Rng,
    ) -> Result<Option<Vec<Tile>>, GenerateError> {
        let shape = puzzle.shape;
        let goal_blank = find_blank(&puzzle.goal);
        if shape.is_line() {
            let mut blank_cells = Vec::from_iter(goal_blank.checked_sub(depth as usize));
            blank_cells.push(goal_blank + depth as usize);
            blank_cells.retain(|&cell| cell < shape.cell_count());
            let blank_cell = rng.choose_item(&blank_cells);
            return Ok(blank_cell.map(|&cell| relocate_blank(&puzzle.goal, cell)));
        }
        if has_state_index(shape) {
            return Ok(self.draw_from_layer(puzzle, depth, rng));
        }
        if get_depth_bound(shape, goal_blank).is_some_and(|bound| depth > bound) {
            return Ok(None);
        }
        let solved = puzzle.with_start(puzzle.goal.clone());
        let mut start = self.walk_to_depth(solved, 0, depth, rng)?;
        if start.is_none() {
            start = self.draw_from_distant_board(puzzle, depth, rng)?;
        }
        if start.is_none() {
            return Err(GenerateError::Unsatisfiable(format!(
                "found no {shape} board {depth} moves from the goal; there may be none"
            )));
        }
        Ok(start)
    }

    fn draw_from_layer(
        &self,
        puzzle: &OwnedPuzzle,
        depth: u32,
        rng: &mut Rng,
    ) -> Option<Vec<Tile>> {
        let symmetry = Symmetry::canonical(puzzle.shape, find_blank(&puzzle.goal));
        let (shape, goal_blank) = (symmetry.shape, symmetry.goal_blank);
        let mut layer_caches = self.layer_caches.lock().unwrap();
        let cache = layer_caches
            .entry((shape, goal_blank))
            .or_insert_with(|| LayerCache::new(shape, goal_blank));
        let state = rng.choose_item(cache.get_layer(depth as usize))?;
        let normalized_board: Vec<Tile> = (0..shape.cell_count())
            .map(|cell| state.get_tile(cell) as Tile)
            .collect();
        Some(symmetry.denormalize_board(&normalized_board, &puzzle.goal))
    }

    /// Walks randomly from `puzzle.start`, which is at `depth`, to a board at `target_depth`. Each
    /// segment has `target_depth - depth` moves, so it cannot exceed the target.
    fn walk_to_depth(
        &self,
        mut puzzle: OwnedPuzzle,
        mut depth: u32,
        target_depth: u32,
        rng: &mut Rng,
    ) -> Result<Option<Vec<Tile>>, SearchError> {
        let mut max_depth = depth;
        let mut stalled_count = 0;
        while depth < target_depth && stalled_count < MAX_STALLED_SEGMENTS {
            puzzle.start = apply_random_moves(puzzle.as_puzzle(), target_depth - depth, rng);
            depth = self
                .find_distance(&puzzle, target_depth)?
                .expect("a segment cannot exceed `target_depth`");
            stalled_count += 1;
            if depth > max_depth {
                max_depth = depth;
                stalled_count = 0;
            }
        }
        Ok((depth == target_depth).then_some(puzzle.start))
    }

    /// Starts from a board of nearly maximum depth (the goal rotated by 180 degrees, or
    /// [`ANTIPODE`] on 4x4) and follows a shortest path until `depth` moves remain. If that board
    /// is not deep enough, continues with a random walk.
    fn draw_from_distant_board(
        &self,
        puzzle: &OwnedPuzzle,
        depth: u32,
        rng: &mut Rng,
    ) -> Result<Option<Vec<Tile>>, SearchError> {
        let mut distant = puzzle.with_start(puzzle.goal.iter().rev().copied().collect());
        if puzzle.shape == Shape::square(4) {
            let symmetry = Symmetry::canonical(puzzle.shape, find_blank(&puzzle.goal));
            distant.start = symmetry.denormalize_board(&ANTIPODE, &puzzle.goal);
        }
        distant.make_solvable();
        let mut move_order = Move::ALL;
        move_order.rotate_left(rng.draw_index(4));
        let solution = self
            .solver
            .solve(distant.as_puzzle(), SearchOptions::with_path(move_order))?
            .expect("`make_solvable` was called");
        let Some(prefix_length) = solution.move_count.checked_sub(depth) else {
            return self.walk_to_depth(distant, solution.move_count, depth, rng);
        };
        let path_prefix = &solution.path[..prefix_length as usize];
        Ok(Some(apply_path(distant.as_puzzle(), path_prefix)))
    }
}

/// Returns an upper bound on the depth: the radius for a corner goal, plus the distance from
/// `goal_blank` to the nearest corner. Returns `None` if `shape` is not in [`RADII`].
fn get_depth_bound(shape: Shape, goal_blank: usize) -> Option<u32> {
    let symmetry = Symmetry::canonical(shape, goal_blank);
    let sides = (symmetry.shape.column_count, symmetry.shape.row_count);
    let (_, _, radius) = RADII.iter().find(|entry| (entry.0, entry.1) == sides)?;
    Some(radius + symmetry.shape.compute_distance(0, symmetry.goal_blank) as u32)
}

/// Returns `board` with the blank at `cell` and the tiles in the same row-major order.
pub fn relocate_blank(board: &[Tile], cell: usize) -> Vec<Tile> {
    let mut board = board.to_vec();
    board.retain(|&tile| tile != 0);
    board.insert(cell, 0);
    board
}

/// Returns `puzzle.start` after a non-backtracking random walk of `move_count` moves.
fn apply_random_moves(puzzle: Puzzle, move_count: u32, rng: &mut Rng) -> Vec<Tile> {
    let mut replay = Replay::from_puzzle(puzzle);
    let mut reverse_direction = None;
    let mut applied_count = 0;
    while applied_count < move_count {
        let direction = Move::ALL[rng.draw_index(4)];
        if Some(direction) != reverse_direction && replay.try_move(direction).is_some() {
            reverse_direction = Some(direction.back());
            applied_count += 1;
        }
    }
    replay.board
}
