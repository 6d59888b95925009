//! Manhattan distance, plus 2 for each tile that must leave its goal row or column so that others
//! can pass. In each line, those are the tiles outside a longest increasing subsequence. Adding 2
//! for each conflicting *pair* would be inadmissible.

use crate::board::shape::{Shape, Tile};
use crate::search::textbook::heuristic::{Heuristic, Manhattan};

pub struct LinearConflict {
    shape: Shape,
    manhattan: Manhattan,
}

impl LinearConflict {
    pub fn new(shape: Shape, goal: &[Tile]) -> LinearConflict {
        let manhattan = Manhattan::new(shape, goal);
        LinearConflict { shape, manhattan }
    }

    /// Returns the conflict penalty of row `line` if `axis` is 0, or of column `line` if it is 1.
    fn compute_penalty(&self, get_tile: impl Fn(usize) -> Tile, axis: usize, line: usize) -> u32 {
        let column_count = self.shape.column_count;
        let (first_cell, stride, length) = [
            (line * column_count, 1, column_count),
            (line, column_count, self.shape.row_count),
        ][axis];
        let mut tails = [0u64; 16];
        let mut penalty = 0;
        for tile in (0..length).map(|index| get_tile(first_cell + index * stride)) {
            let goal_position = self.manhattan.goal_coordinates[tile as usize];
            if tile != 0 && goal_position[axis] as usize == line {
                let goal_offset = goal_position[1 - axis] as usize;
                penalty += 2 * insert_tail(&mut tails[..=length / 64], goal_offset);
            }
        }
        penalty
    }
}

/// One step of the longest increasing subsequence algorithm. `tails` is a bit set of the minimum
/// last value for each subsequence length. Inserts `value`, removes the smallest greater member,
/// and returns the number of members removed: 0 if the longest subsequence grew, otherwise 1.
fn insert_tail(tails: &mut [u64], value: usize) -> u32 {
    tails[value / 64] |= 1 << (value % 64);
    let mut greater_mask = !1 << (value % 64);
    for word in &mut tails[value / 64..] {
        if *word & greater_mask != 0 {
            *word ^= 1 << (*word & greater_mask).trailing_zeros();
            return 1;
        }
        greater_mask = u64::MAX;
    }
    0
}

impl Heuristic for LinearConflict {
    type Estimate = u32;

    fn estimate(&self, board: &[Tile]) -> u32 {
        let mut estimate = self.manhattan.estimate(board);
        for row in 0..self.shape.row_count {
            estimate += self.compute_penalty(|cell| board[cell], 0, row);
        }
        for column in 0..self.shape.column_count {
            estimate += self.compute_penalty(|cell| board[cell], 1, column);
        }
        estimate
    }

    #[inline]
    fn update(&self, old: u32, board: &[Tile], from: usize, to: usize) -> u32 {
        let estimate = self.manhattan.update(old, board, from, to);
        // Only the penalty of the tile's goal line can change, and only if it enters or leaves it.
        let coordinates = &self.manhattan.coordinates;
        let axis = usize::from(coordinates[from][0] == coordinates[to][0]);
        let line = self.manhattan.goal_coordinates[board[to] as usize][axis];
        if line != coordinates[from][axis] && line != coordinates[to][axis] {
            return estimate;
        }
        let get_old_tile = |cell| {
            let is_swapped = cell == from || cell == to;
            board[if is_swapped { from + to - cell } else { cell }]
        };
        let new_penalty = self.compute_penalty(|cell| board[cell], axis, line as usize);
        estimate + new_penalty - self.compute_penalty(get_old_tile, axis, line as usize)
    }
}
