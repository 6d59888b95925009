//! Moves of the blank, and cell adjacency.

use crate::board::shape::Shape;

/// The direction in which the blank moves by one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the variant names are self-explanatory")]
pub enum Move {
    Up,
    Down,
    Left,
    Right,
}

impl Move {
    /// Every move, in the order `udlr`.
    pub const ALL: [Move; 4] = [Move::Up, Move::Down, Move::Left, Move::Right];

    /// Returns the inverse move.
    pub fn back(self) -> Move {
        [Move::Down, Move::Up, Move::Right, Move::Left][self as usize]
    }

    /// Returns `u`, `d`, `l` or `r`.
    pub fn letter(self) -> char {
        self.name().as_bytes()[0].into()
    }

    /// Returns `up`, `down`, `left` or `right`.
    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }

    /// Returns `None` unless `letter` is `u`, `d`, `l` or `r`.
    pub fn from_letter(letter: char) -> Option<Move> {
        Move::ALL
            .into_iter()
            .find(|direction| direction.letter() == letter)
    }
}

/// Returns the cell adjacent to `cell` in `direction`, or `None` at the edge of the board.
pub fn find_neighbor(shape: Shape, cell: usize, direction: Move) -> Option<usize> {
    let column_count = shape.column_count;
    match direction {
        Move::Up if cell >= column_count => Some(cell - column_count),
        Move::Down if cell + column_count < shape.cell_count() => Some(cell + column_count),
        Move::Left if !cell.is_multiple_of(column_count) => Some(cell - 1),
        Move::Right if !(cell + 1).is_multiple_of(column_count) => Some(cell + 1),
        _ => None,
    }
}

/// The precomputed results of [`find_neighbor`], so that search loops need no division.
pub struct NeighborTable {
    /// Indexed by cell, then by move. A sentinel takes half the memory of an `Option<u32>`.
    neighbors: Vec<[u32; 4]>,
    degrees: Vec<u8>,
}

impl NeighborTable {
    const NO_NEIGHBOR: u32 = u32::MAX;

    pub fn new(shape: Shape) -> NeighborTable {
        let mut neighbors = vec![[Self::NO_NEIGHBOR; 4]; shape.cell_count()];
        let mut degrees = vec![0; shape.cell_count()];
        for cell in 0..shape.cell_count() {
            for direction in Move::ALL {
                if let Some(neighbor) = find_neighbor(shape, cell, direction) {
                    neighbors[cell][direction as usize] = neighbor as u32;
                    degrees[cell] += 1;
                }
            }
        }
        NeighborTable { neighbors, degrees }
    }

    #[inline(always)]
    pub fn cell_count(&self) -> usize {
        self.neighbors.len()
    }

    #[inline(always)]
    pub fn get_neighbor(&self, cell: usize, direction: Move) -> Option<usize> {
        let neighbor = self.neighbors[cell][direction as usize];
        (neighbor != Self::NO_NEIGHBOR).then_some(neighbor as usize)
    }

    /// Returns the number of neighbors of `cell`.
    #[inline(always)]
    pub fn get_degree(&self, cell: usize) -> u8 {
        self.degrees[cell]
    }
}
