//! Goal boards, and the relabeling of tiles by a goal.
//!
//! Applying one relabeling to both the start and the goal preserves their distance.

use std::sync::Arc;

use crate::board::moves::{Move, find_neighbor};
use crate::board::permutation::invert_permutation;
use crate::board::shape::{Shape, Tile, find_blank};

/// A named goal, which is defined for every shape, or an explicit board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The tiles in ascending order, then the blank.
    Last,
    /// The blank, then the tiles in ascending order.
    First,
    /// The tiles in a clockwise spiral from the top left, with the blank at its end.
    Snail,
    Board(Arc<[Tile]>),
}

impl Goal {
    pub fn from_name(name: &str) -> Option<Goal> {
        match name {
            "last" => Some(Goal::Last),
            "first" => Some(Goal::First),
            "snail" => Some(Goal::Snail),
            _ => None,
        }
    }

    /// Returns `None` for an explicit board whose length differs from `shape.cell_count()`.
    pub fn to_tiles(&self, shape: Shape) -> Option<Vec<Tile>> {
        match self {
            Goal::Last => Some(build_ordered_board(shape, shape.cell_count() - 1)),
            Goal::First => Some(build_ordered_board(shape, 0)),
            Goal::Snail => Some(build_spiral_board(shape)),
            Goal::Board(tiles) => (tiles.len() == shape.cell_count()).then(|| tiles.to_vec()),
        }
    }
}

/// Returns the board with the blank in cell `blank` and the other tiles in ascending order.
pub fn build_ordered_board(shape: Shape, blank: usize) -> Vec<Tile> {
    let mut board: Vec<Tile> = (1..shape.cell_count() as Tile).collect();
    board.insert(blank, 0);
    board
}

fn build_spiral_board(shape: Shape) -> Vec<Tile> {
    let mut directions = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut board = vec![0; shape.cell_count()];
    let mut cell = 0;
    for tile in 1..shape.cell_count() {
        board[cell] = tile as Tile;
        cell = loop {
            match find_neighbor(shape, cell, directions[0]) {
                Some(neighbor) if board[neighbor] == 0 => break neighbor,
                _ => directions.rotate_left(1),
            }
        };
    }
    board
}

/// Replaces each tile of `board`, including the blank, with its index in `goal`.
pub fn relabel_by_goal(board: &[Tile], goal: &[Tile]) -> Vec<usize> {
    let goal_positions = invert_permutation(goal);
    let get_goal_position = |&tile: &Tile| goal_positions[tile as usize];
    board.iter().map(get_goal_position).collect()
}

/// Returns the blank, then the other tiles in the order of `goal`. A tile's index in this list is
/// its label: relabeled, `goal` is in ascending order and the blank is still 0.
pub fn list_tiles_by_label(goal: &[Tile]) -> Vec<Tile> {
    let mut tiles = goal.to_vec();
    tiles[..=find_blank(goal)].rotate_right(1);
    tiles
}
