//! Crops a puzzle to the cells in which its start and its goal differ.

use crate::board::permutation::standardize_items;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile};

/// A path for a cropped puzzle is also a path for the original.
pub struct CroppedPuzzle {
    shape: Shape,
    boards: [Vec<Tile>; 2],
}

impl CroppedPuzzle {
    /// Keeps the bounding box of the blank and the misplaced tiles, and `margin` cells around it. With
    /// a `margin` of at least 1, the result has two rows and two columns if `puzzle` does.
    pub fn new(puzzle: Puzzle, margin: usize) -> CroppedPuzzle {
        let Puzzle { shape, start, goal } = puzzle;
        let (mut top, mut bottom, mut left, mut right) = (usize::MAX, 0, usize::MAX, 0);
        for cell in (0..start.len()).filter(|&cell| start[cell] != goal[cell] || start[cell] == 0) {
            let (row, column) = (cell / shape.column_count, cell % shape.column_count);
            (top, bottom) = (top.min(row), bottom.max(row));
            (left, right) = (left.min(column), right.max(column));
        }
        let rows = top.saturating_sub(margin)..shape.row_count.min(bottom + margin + 1);
        let columns = left.saturating_sub(margin)..shape.column_count.min(right + margin + 1);
        let crop_board = |board: &[Tile]| {
            let get_row = |row| &board[row * shape.column_count..][columns.clone()];
            let tiles: Vec<Tile> = rows.clone().flat_map(get_row).copied().collect();
            standardize_items(&tiles).expect("tiles are distinct")
        };
        CroppedPuzzle {
            boards: [start, goal].map(crop_board),
            shape: Shape {
                row_count: rows.len(),
                column_count: columns.len(),
            },
        }
    }

    pub fn as_puzzle(&self) -> Puzzle<'_> {
        let [start, goal] = &self.boards;
        Puzzle {
            shape: self.shape,
            start,
            goal,
        }
    }
}
