//! Board dimensions. A board is a slice of tiles in row-major order, and a cell is an index in it.

use std::fmt::{self, Display, Formatter};

/// A tile number. The blank is 0.
pub type Tile = u32;

/// Returns the cell of the blank. `board` must contain exactly one.
pub fn find_blank(board: &[Tile]) -> usize {
    // A branchless `position`: only the blank contributes to the sum.
    (0..board.len())
        .map(|cell| cell * usize::from(board[cell] == 0))
        .sum()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub row_count: usize,
    pub column_count: usize,
}

impl Shape {
    pub const MAX_SIDE: usize = 1000;

    pub const fn square(side: usize) -> Shape {
        Shape {
            row_count: side,
            column_count: side,
        }
    }

    /// Returns `None` unless `row_count` and `column_count` are in `1..=MAX_SIDE`.
    pub fn try_new(row_count: usize, column_count: usize) -> Option<Shape> {
        let valid_sides = 1..=Shape::MAX_SIDE;
        let is_valid = valid_sides.contains(&row_count) && valid_sides.contains(&column_count);
        is_valid.then_some(Shape {
            row_count,
            column_count,
        })
    }

    /// Returns the shape of `cell_count` cells that is closest to a square, with
    /// `row_count <= column_count`, or `None` if a side would be out of range.
    pub fn from_cell_count(cell_count: usize) -> Option<Shape> {
        let row_count = (1..=cell_count.isqrt()).rfind(|&side| cell_count.is_multiple_of(side))?;
        Shape::try_new(row_count, cell_count / row_count)
    }

    pub fn cell_count(self) -> usize {
        self.row_count * self.column_count
    }

    /// Returns whether the board is a single row or a single column.
    pub fn is_line(self) -> bool {
        self.row_count == 1 || self.column_count == 1
    }

    pub fn is_square(self) -> bool {
        self.row_count == self.column_count
    }

    pub fn to_transposed(self) -> Shape {
        Shape {
            row_count: self.column_count,
            column_count: self.row_count,
        }
    }

    /// Returns the Manhattan distance between the cells `from` and `to`.
    pub fn compute_distance(self, from: usize, to: usize) -> usize {
        let column_count = self.column_count;
        (from / column_count).abs_diff(to / column_count)
            + (from % column_count).abs_diff(to % column_count)
    }

    /// Returns `[row, column]` for each cell, so that search loops need no division.
    pub fn list_coordinates(self) -> Vec<[u16; 2]> {
        let column_count = self.column_count;
        (0..self.cell_count())
            .map(|cell| [(cell / column_count) as u16, (cell % column_count) as u16])
            .collect()
    }
}

impl Display for Shape {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.row_count, self.column_count)
    }
}
