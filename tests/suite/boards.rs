//! Generates, formats and parses boards for the tests.

use fastrand::Rng;
use ninegrid::Board;

use crate::oracle::{Tiles, apply_move};

/// The 3x3 board that `--goal last` selects.
pub const GOAL_LAST: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 0];

/// Formats `board` as one line of space-separated tiles.
pub fn format_board(board: &[u8]) -> String {
    let tiles: Vec<_> = board.iter().map(u8::to_string).collect();
    tiles.join(" ") + "\n"
}

pub fn format_boards(boards: &[Tiles]) -> String {
    boards.iter().map(|board| format_board(board)).collect()
}

pub fn format_pair(start: &[u8], goal: &[u8]) -> String {
    format_board(start) + &format_board(goal)
}

/// Formats an input that pairs each of `starts` with `goal`.
pub fn format_pairs(starts: &[Tiles], goal: &[u8]) -> String {
    starts
        .iter()
        .map(|start| format_pair(start, goal))
        .collect()
}

pub fn parse_tiles(text: &str) -> Tiles {
    text.split_whitespace()
        .map(|token| token.parse::<u8>().unwrap())
        .collect()
}

pub fn create_3x3_board(tiles: &[u8]) -> Board {
    let tiles: Vec<u32> = tiles.iter().map(|&tile| tile.into()).collect();
    Board::new(3, 3, tiles).unwrap()
}

/// Returns the board that `--goal last` selects for `cell_count` cells.
pub fn create_goal_last(cell_count: usize) -> Tiles {
    (1..cell_count as u8).chain([0]).collect()
}

/// Returns a uniformly random board.
pub fn sample_board(cell_count: usize, rng: &mut Rng) -> Tiles {
    let mut board: Tiles = (0..cell_count as u8).collect();
    rng.shuffle(&mut board);
    board
}

/// Returns a uniformly random board whose blank is at `goal_blank`.
pub fn sample_goal(cell_count: usize, goal_blank: usize, rng: &mut Rng) -> Tiles {
    let mut goal: Tiles = (1..cell_count as u8).collect();
    rng.shuffle(&mut goal);
    goal.insert(goal_blank, 0);
    goal
}

/// Attempts `attempt_count` random moves from `board`, skipping the illegal ones.
pub fn scramble_board(
    board: &[u8],
    column_count: usize,
    attempt_count: usize,
    rng: &mut Rng,
) -> Tiles {
    let mut board = board.to_vec();
    for _ in 0..attempt_count {
        let direction = b"udlr"[rng.usize(..4)] as char;
        board = apply_move(&board, column_count, direction).unwrap_or(board);
    }
    board
}

/// Returns `None` if `path` contains an illegal move.
pub fn apply_path(board: &[u8], column_count: usize, path: &str) -> Option<Tiles> {
    let mut board = board.to_vec();
    for direction in path.chars() {
        board = apply_move(&board, column_count, direction)?;
    }
    Some(board)
}

/// Sums the Manhattan distance from each tile of `board`, except the blank, to its cell in `goal`.
pub fn compute_manhattan(board: &[u8], goal: &[u8], column_count: usize) -> usize {
    let mut distance = 0;
    for (cell, tile) in board.iter().enumerate().filter(|(_, tile)| **tile != 0) {
        let goal_position = goal.iter().position(|goal_tile| goal_tile == tile).unwrap();
        distance += (cell / column_count).abs_diff(goal_position / column_count);
        distance += (cell % column_count).abs_diff(goal_position % column_count);
    }
    distance
}
