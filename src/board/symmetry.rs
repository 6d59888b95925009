//! Reduces every goal to one of a few canonical goals.
//!
//! Once tiles are relabeled so that the goal is in ascending order, goals differ only in the cell
//! of the blank. Reflecting that cell toward the top left leaves three goals on a 3x3 or 4x4
//! board: corner, edge and center.

use crate::board::goal::{list_tiles_by_label, relabel_by_goal};
use crate::board::moves::Move;
use crate::board::shape::{Shape, Tile};

/// A composition of board reflections, applied in field order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reflection {
    pub flips_vertically: bool,
    pub flips_horizontally: bool,
    pub transposes: bool,
}

impl Reflection {
    pub fn map_shape(self, shape: Shape) -> Shape {
        if self.transposes {
            shape.to_transposed()
        } else {
            shape
        }
    }

    /// Returns the image of `cell`. `shape` is that of the original board.
    pub fn map_cell(self, shape: Shape, cell: usize) -> usize {
        let mut row = cell / shape.column_count;
        let mut column = cell % shape.column_count;
        if self.flips_vertically {
            row = shape.row_count - 1 - row;
        }
        if self.flips_horizontally {
            column = shape.column_count - 1 - column;
        }
        if self.transposes {
            column * shape.row_count + row
        } else {
            row * shape.column_count + column
        }
    }

    /// Returns the move on the reflected board that corresponds to `direction`.
    pub fn map_move(self, mut direction: Move) -> Move {
        let is_reversed = match direction {
            Move::Up | Move::Down => self.flips_vertically,
            Move::Left | Move::Right => self.flips_horizontally,
        };
        if is_reversed {
            direction = direction.back();
        }
        if self.transposes {
            direction = [Move::Left, Move::Right, Move::Up, Move::Down][direction as usize];
        }
        direction
    }

    /// Converts a `path` on the reflected board to the corresponding path on the original board.
    pub fn unmap_path(self, path: &mut [Move]) {
        let mut original_moves = Move::ALL;
        for direction in Move::ALL {
            original_moves[self.map_move(direction) as usize] = direction;
        }
        for direction in path {
            *direction = original_moves[*direction as usize];
        }
    }
}

/// The reflection of a goal that minimizes its column count, then the cell of its blank.
#[derive(Clone, Debug)]
pub struct Symmetry {
    pub reflection: Reflection,
    /// The shape after reflection.
    pub shape: Shape,
    /// The cell of the goal's blank after reflection.
    pub goal_blank: usize,
    /// The image of each cell, indexed by original cell.
    pub cell_map: Vec<usize>,
}

impl Symmetry {
    pub fn canonical(shape: Shape, goal_blank: usize) -> Symmetry {
        let reflections = (0..8).map(|bits| Reflection {
            flips_vertically: bits & 1 != 0,
            flips_horizontally: bits & 2 != 0,
            transposes: bits & 4 != 0,
        });
        let reflection = reflections
            .min_by_key(|reflection| {
                let column_count = reflection.map_shape(shape).column_count;
                (column_count, reflection.map_cell(shape, goal_blank))
            })
            .expect("`reflections` is not empty");
        Symmetry {
            reflection,
            shape: reflection.map_shape(shape),
            goal_blank: reflection.map_cell(shape, goal_blank),
            cell_map: (0..shape.cell_count())
                .map(|cell| reflection.map_cell(shape, cell))
                .collect(),
        }
    }

    /// Writes the reflection of `board` to `out[..board.len()]`.
    #[inline]
    pub fn reflect_board(&self, board: &[Tile], out: &mut [Tile]) {
        for (&tile, &cell) in board.iter().zip(&self.cell_map) {
            out[cell] = tile;
        }
    }

    fn to_reflected_board(&self, board: &[Tile]) -> Vec<Tile> {
        let mut reflected = vec![0; board.len()];
        self.reflect_board(board, &mut reflected);
        reflected
    }

    /// Reflects `start`, and relabels it so that the reflected `goal` is in ascending order.
    pub fn normalize_board(&self, start: &[Tile], goal: &[Tile]) -> Vec<Tile> {
        let tiles = list_tiles_by_label(&self.to_reflected_board(goal));
        let labels = relabel_by_goal(&self.to_reflected_board(start), &tiles);
        labels.into_iter().map(|label| label as Tile).collect()
    }

    /// The inverse of [`Symmetry::normalize_board`] for the same `goal`.
    pub fn denormalize_board(&self, normalized: &[Tile], goal: &[Tile]) -> Vec<Tile> {
        let tiles = list_tiles_by_label(&self.to_reflected_board(goal));
        self.cell_map
            .iter()
            .map(|&cell| tiles[normalized[cell] as usize])
            .collect()
    }
}
