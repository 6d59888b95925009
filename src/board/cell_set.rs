//! Bit sets of cells, for boards of fewer than 32 cells.

use crate::board::shape::Shape;

/// Bit `i` is set if cell `i` is in the set.
pub type CellSet = u32;

/// The masks for adjacency operations on the [`CellSet`]s of one shape.
pub struct Grid {
    column_count: usize,
    pub all_cells: CellSet,
    left_column: CellSet,
}

impl Grid {
    pub fn new(shape: Shape) -> Grid {
        Grid {
            column_count: shape.column_count,
            all_cells: (1 << shape.cell_count()) - 1,
            left_column: (0..shape.row_count)
                .map(|row| 1 << (row * shape.column_count))
                .sum(),
        }
    }

    /// Returns the cells adjacent to at least one of `cells`.
    pub fn find_adjacent_cells(&self, cells: CellSet) -> CellSet {
        let right = (cells << 1) & !self.left_column;
        let left = (cells & !self.left_column) >> 1;
        (left | right | (cells << self.column_count) | (cells >> self.column_count))
            & self.all_cells
    }

    /// Flood fill: returns the cells reachable from `blank` without entering `occupied_cells`.
    pub fn find_reachable_cells(&self, blank: usize, occupied_cells: CellSet) -> CellSet {
        let mut region = 0;
        let mut next_region = 1 << blank;
        while next_region != region {
            region = next_region;
            next_region |= self.find_adjacent_cells(region) & !occupied_cells;
        }
        region
    }
}
