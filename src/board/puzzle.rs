//! A puzzle instance and its solvability test.
//!
//! With the blank counted as tile 0, each move is a transposition. It flips both the parity of the
//! permutation and the parity of the blank's distance from its goal position. On a board with at
//! least two rows and two columns, the goal is reachable if and only if the two parities are equal.

use crate::board::shape::{Shape, Tile, find_blank};

/// `start` and `goal` are permutations of `0..shape.cell_count()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Puzzle<'a> {
    pub shape: Shape,
    pub start: &'a [Tile],
    pub goal: &'a [Tile],
}

impl<'a> Puzzle<'a> {
    pub fn with_start(self, start: &'a [Tile]) -> Puzzle<'a> {
        Puzzle { start, ..self }
    }

    /// Runs in time linear in the cell count.
    #[inline(always)]
    pub fn is_solvable(self) -> bool {
        if self.shape.is_line() {
            self.has_equal_tile_order()
        } else if self.shape.cell_count() <= 64 {
            self.has_equal_parities(has_odd_inversion_count)
        } else {
            self.has_equal_parities(has_odd_swap_count)
        }
    }

    /// In a single row or column, moves preserve the order of the tiles.
    fn has_equal_tile_order(self) -> bool {
        let is_tile = |tile: &&Tile| **tile != 0;
        let start_tiles = self.start.iter().filter(is_tile);
        start_tiles.eq(self.goal.iter().filter(is_tile))
    }

    #[inline(always)]
    fn has_equal_parities(self, is_odd: fn(&[Tile]) -> bool) -> bool {
        let Puzzle { shape, start, goal } = self;
        let blank_distance = shape.compute_distance(find_blank(start), find_blank(goal));
        (is_odd(start) != is_odd(goal)) == (blank_distance % 2 == 1)
    }
}

/// Swaps the last two tiles of `board`. Does nothing if there are fewer than two.
pub fn flip_parity(board: &mut [Tile]) {
    let mut tiles = board.iter_mut().rev().filter(|tile| **tile != 0);
    if let (Some(last), Some(second_last)) = (tiles.next(), tiles.next()) {
        std::mem::swap(last, second_last);
    }
}

/// Maps a uniformly distributed `start` to a uniformly distributed one that can reach `goal`.
pub fn make_solvable(shape: Shape, start: &mut [Tile], goal: &[Tile]) {
    if shape.is_line() {
        let start_tiles = start.iter_mut().filter(|tile| **tile != 0);
        let goal_tiles = goal.iter().filter(|&&tile| tile != 0);
        for (tile, goal_tile) in start_tiles.zip(goal_tiles) {
            *tile = *goal_tile;
        }
    } else if !(Puzzle { shape, start, goal }).is_solvable() {
        flip_parity(start);
    }
}

/// Permutation parity without allocation. `board` must have at most 64 cells.
#[inline(always)]
fn has_odd_inversion_count(board: &[Tile]) -> bool {
    let mut seen = 0u64;
    let mut parity_bits = 0;
    for &tile in board {
        // `seen >> tile` has one bit per larger, earlier tile. XOR preserves the total's parity.
        parity_bits ^= seen >> tile;
        seen |= 1 << tile;
    }
    parity_bits.count_ones() % 2 == 1
}

/// Permutation parity for any cell count: counts the swaps that sort a copy of `board`.
fn has_odd_swap_count(board: &[Tile]) -> bool {
    let mut board = board.to_vec();
    let mut is_odd = false;
    for cell in 0..board.len() {
        while board[cell] as usize != cell {
            let sorted_position = board[cell] as usize;
            board.swap(cell, sorted_position);
            is_odd = !is_odd;
        }
    }
    is_odd
}
