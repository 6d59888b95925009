//! Paths: move order, formatting, and replay on a board.

use crate::board::moves::{Move, find_neighbor};
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile, find_blank};

/// A permutation of the four moves. It defines the lexicographic order of paths.
pub type MoveOrder = [Move; 4];

/// Returns `None` unless `moves` contains each of the four moves exactly once.
pub fn validate_move_order(moves: &[Move]) -> Option<MoveOrder> {
    let order = MoveOrder::try_from(moves).ok()?;
    let has_every_move = Move::ALL.iter().all(|direction| order.contains(direction));
    has_every_move.then_some(order)
}

/// Formats `path` with one letter of `udlr` per move, as `ninegrid --path` does.
///
/// ```
/// use ninegrid::{Move, format_path};
///
/// assert_eq!(format_path(&[Move::Up, Move::Left]), "ul");
/// ```
pub fn format_path(path: &[Move]) -> String {
    path.iter().map(|direction| direction.letter()).collect()
}

/// Returns the move from cell `from` to cell `to`, or `None` if they are not adjacent.
pub fn find_move_between(shape: Shape, from: usize, to: usize) -> Option<Move> {
    Move::ALL
        .into_iter()
        .find(|&direction| find_neighbor(shape, from, direction) == Some(to))
}

/// Returns the board that results from applying `path` to `puzzle.start`.
/// `path` must be legal.
pub fn apply_path(puzzle: Puzzle, path: &[Move]) -> Vec<Tile> {
    let mut board = puzzle.start.to_vec();
    let mut blank = find_blank(&board);
    for cell in iter_blank_cells(puzzle.shape, blank, path) {
        board[blank] = board[cell];
        blank = cell;
    }
    board[blank] = 0;
    board
}

/// Iterates over the blank's cell after each move of `path`, which must be legal from `blank`. It
/// is faster than [`Replay`], which checks each move.
#[inline]
pub fn iter_blank_cells(
    shape: Shape,
    mut blank: usize,
    path: &[Move],
) -> impl Iterator<Item = usize> {
    let column_count = shape.column_count as isize;
    let offsets = [-column_count, column_count, -1, 1];
    path.iter().map(move |&direction| {
        blank = blank.wrapping_add_signed(offsets[direction as usize]);
        blank
    })
}

/// A mutable board that tracks the position of its blank.
#[derive(Clone)]
pub struct Replay {
    pub shape: Shape,
    pub board: Vec<Tile>,
    pub blank: usize,
}

impl Replay {
    pub fn new(shape: Shape, start: &[Tile]) -> Replay {
        Replay {
            shape,
            board: start.to_vec(),
            blank: find_blank(start),
        }
    }

    pub fn from_puzzle(puzzle: Puzzle) -> Replay {
        Replay::new(puzzle.shape, puzzle.start)
    }

    /// Applies a move and returns the moved tile, or `None` if the blank would leave the board.
    #[inline]
    pub fn try_move(&mut self, direction: Move) -> Option<Tile> {
        let to = find_neighbor(self.shape, self.blank, direction)?;
        let tile = self.board[to];
        self.board.swap(self.blank, to);
        self.blank = to;
        Some(tile)
    }

    /// Applies a move and returns the moved tile. Panics if the move is illegal.
    #[inline]
    pub fn make_move(&mut self, direction: Move) -> Tile {
        self.try_move(direction)
            .expect("`direction` must keep the blank on the board")
    }
}
