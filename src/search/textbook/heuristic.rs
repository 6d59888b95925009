//! The [`Heuristic`] trait and the heuristics that score each tile independently.
//! None of them counts the blank, which would make the estimate inadmissible.

use crate::board::permutation::invert_permutation;
use crate::board::shape::{Shape, Tile};

/// An admissible estimate of the distance to the goal: it never overestimates.
pub trait Heuristic {
    /// The estimate, together with any data needed to update it incrementally.
    type Estimate: Copy + Send + Into<u32>;

    fn estimate(&self, board: &[Tile]) -> Self::Estimate;

    /// Returns the estimate for `board`, in which a tile has just moved from cell `from` to cell
    /// `to`. `old` is the estimate before that move.
    fn update(&self, old: Self::Estimate, board: &[Tile], from: usize, to: usize)
    -> Self::Estimate;
}

pub struct ZeroHeuristic;

impl Heuristic for ZeroHeuristic {
    type Estimate = u32;

    fn estimate(&self, _board: &[Tile]) -> u32 {
        0
    }

    fn update(&self, _old: u32, _board: &[Tile], _from: usize, _to: usize) -> u32 {
        0
    }
}

/// The number of tiles that are not in their goal positions.
pub struct Misplaced<'a> {
    pub goal: &'a [Tile],
}

impl Heuristic for Misplaced<'_> {
    type Estimate = u32;

    fn estimate(&self, board: &[Tile]) -> u32 {
        let is_misplaced = |&(&tile, &expected): &(&Tile, &Tile)| tile != 0 && tile != expected;
        board.iter().zip(self.goal).filter(is_misplaced).count() as u32
    }

    fn update(&self, old: u32, board: &[Tile], from: usize, to: usize) -> u32 {
        let tile = board[to];
        old + u32::from(self.goal[from] == tile) - u32::from(self.goal[to] == tile)
    }
}

/// The sum of the tiles' Manhattan distances from their goal positions.
pub struct Manhattan {
    /// `[row, column]`, indexed by cell.
    pub coordinates: Vec<[u16; 2]>,
    /// `[row, column]` of the goal position, indexed by tile.
    pub goal_coordinates: Vec<[u16; 2]>,
}

impl Manhattan {
    pub fn new(shape: Shape, goal: &[Tile]) -> Manhattan {
        let coordinates = shape.list_coordinates();
        Manhattan {
            goal_coordinates: invert_permutation(goal)
                .iter()
                .map(|&cell| coordinates[cell])
                .collect(),
            coordinates,
        }
    }

    fn compute_tile_distance(&self, tile: Tile, cell: usize) -> u32 {
        let [goal_row, goal_column] = self.goal_coordinates[tile as usize];
        let [row, column] = self.coordinates[cell];
        (goal_row.abs_diff(row) + goal_column.abs_diff(column)) as u32
    }
}

impl Heuristic for Manhattan {
    type Estimate = u32;

    fn estimate(&self, board: &[Tile]) -> u32 {
        (0..board.len())
            .filter(|&cell| board[cell] != 0)
            .map(|cell| self.compute_tile_distance(board[cell], cell))
            .sum()
    }

    #[inline]
    fn update(&self, old: u32, board: &[Tile], from: usize, to: usize) -> u32 {
        let tile = board[to];
        old + self.compute_tile_distance(tile, to) - self.compute_tile_distance(tile, from)
    }
}
