//! The unsolved rectangle of a board, and the path so far.

use crate::board::goal::relabel_by_goal;
use crate::board::moves::{Move, find_neighbor};
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::board::symmetry::Reflection;

/// A region is reflected as it shrinks, so that the next line to solve is always its top row.
/// Each tile, including the blank, is identified by its goal position.
pub struct Region {
    pub shape: Shape,
    /// Indexed by cell: the goal position of the tile in that cell.
    pub goal_positions: Vec<usize>,
    /// The inverse permutation of `goal_positions`.
    current_positions: Vec<usize>,
    pub blank: usize,
    /// The moves so far, in the orientation of the original board.
    pub path: Vec<Move>,
    /// Indexed by move in the region: the corresponding move on the original board.
    original_moves: [Move; 4],
}

impl Region {
    pub fn new(puzzle: Puzzle) -> Region {
        let mut region = Region {
            shape: puzzle.shape,
            goal_positions: Vec::new(),
            current_positions: Vec::new(),
            blank: find_blank(puzzle.start),
            path: Vec::new(),
            original_moves: Move::ALL,
        };
        region.set_goal_positions(relabel_by_goal(puzzle.start, puzzle.goal));
        region
    }

    fn set_goal_positions(&mut self, goal_positions: Vec<usize>) {
        self.current_positions.resize(goal_positions.len(), 0);
        for (cell, &goal_position) in goal_positions.iter().enumerate() {
            self.current_positions[goal_position] = cell;
        }
        self.goal_positions = goal_positions;
    }

    pub fn goal_blank(&self) -> usize {
        self.goal_positions[self.blank]
    }

    pub fn compute_manhattan_distance(&self) -> usize {
        (0..self.goal_positions.len())
            .filter(|&cell| cell != self.blank)
            .map(|cell| self.shape.compute_distance(cell, self.goal_positions[cell]))
            .sum()
    }

    /// Returns the current cell of the tile that belongs in `goal_position`.
    pub fn find_tile(&self, goal_position: usize) -> usize {
        self.current_positions[goal_position]
    }

    /// Applies a legal move. If it undoes the last move of `path`, that move is removed instead.
    pub fn make_move(&mut self, direction: Move) {
        let to = find_neighbor(self.shape, self.blank, direction)
            .expect("`direction` must keep the blank in the region");
        let goal_blank = self.goal_blank();
        self.current_positions
            .swap(goal_blank, self.goal_positions[to]);
        self.goal_positions.swap(self.blank, to);
        self.blank = to;
        let original = self.original_moves[direction as usize];
        if self.path.pop_if(|last| *last == original.back()).is_none() {
            self.path.push(original);
        }
    }

    pub fn apply_path(&mut self, path: &[Move]) {
        for &direction in path {
            self.make_move(direction);
        }
    }

    /// Reflects the region so that its top row is the short side farther from `goal_blank`.
    pub fn orient_for_next_row(&mut self) {
        let Shape {
            row_count,
            column_count,
        } = self.shape;
        let reflection = Reflection {
            flips_vertically: self.goal_blank() / column_count < row_count / 2,
            flips_horizontally: self.goal_blank() % column_count < column_count / 2,
            transposes: column_count > row_count,
        };
        let map_cell = |cell| reflection.map_cell(self.shape, cell);
        let mut goal_positions = vec![0; self.goal_positions.len()];
        for (cell, &goal_position) in self.goal_positions.iter().enumerate() {
            goal_positions[map_cell(cell)] = map_cell(goal_position);
        }
        self.blank = map_cell(self.blank);
        self.set_goal_positions(goal_positions);
        self.shape = reflection.map_shape(self.shape);
        for (direction, original) in Move::ALL.into_iter().zip(self.original_moves) {
            self.original_moves[reflection.map_move(direction) as usize] = original;
        }
    }

    /// The top row must be solved.
    pub fn remove_top_row(&mut self) {
        let column_count = self.shape.column_count;
        let remaining = self.goal_positions[column_count..].iter();
        self.set_goal_positions(remaining.map(|cell| cell - column_count).collect());
        self.blank -= column_count;
        self.shape.row_count -= 1;
    }

    /// Returns `[start, goal]` of the equivalent standalone puzzle.
    pub fn to_boards(&self) -> [Vec<Tile>; 2] {
        let cell_count = self.goal_positions.len();
        // Rotate the labels so that the blank is 0.
        let to_tile = |cell: usize| ((cell + cell_count - self.goal_blank()) % cell_count) as Tile;
        [
            self.goal_positions.iter().copied().map(to_tile).collect(),
            (0..cell_count).map(to_tile).collect(),
        ]
    }
}
