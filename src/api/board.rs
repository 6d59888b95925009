//! The library's validated board type.

use std::collections::HashSet;
use std::fmt::{self, Debug, Display, Formatter};
use std::str::FromStr;

use crate::api::Error;
use crate::board::goal::build_ordered_board;
use crate::board::moves::Move;
use crate::board::path::Replay;
use crate::board::permutation::is_permutation;
use crate::board::puzzle::{Puzzle, make_solvable};
use crate::board::shape::{Shape, find_blank};
use crate::bulk::scalar_ranker::BoardView;
use crate::input::format::InputFormat;
use crate::input::text::parse_board;
use crate::output::boards::{BoardDelimiters, BoardWriter};
use crate::system::rng::Rng;

/// Boards up to this size are stored inline, since an allocation can cost more than a lookup.
const MAX_INLINE_CELLS: usize = 16;

/// A valid board.
///
/// [`FromStr`] accepts the command's board syntax, and any shape if the board is written in rows.
/// [`Display`] writes rows, which parse back to the same board.
///
/// ```
/// use ninegrid::{Board, Move};
///
/// let board: Board = "1 2 3 / 4 x 5".parse()?;
/// assert_eq!((board.rows(), board.cols()), (2, 3));
/// assert_eq!(board.apply(Move::Right).unwrap().to_string(), "1 2 3\n4 5 0");
/// assert_eq!(board.apply(Move::Down), None);
/// # Ok::<(), ninegrid::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    blank: usize,
    /// The first [`MAX_INLINE_CELLS`] tiles, padded with zeros.
    inline_tiles: [u32; MAX_INLINE_CELLS],
    /// All tiles if they do not fit inline; otherwise empty.
    heap_tiles: Vec<u32>,
}

impl Board {
    /// Creates a board from `tiles` in row-major order, with 0 for the blank.
    ///
    /// Fails unless `rows` and `cols` are in `1..=1000` and `tiles` is a permutation of
    /// `0..rows * cols`.
    ///
    /// ```
    /// assert!(ninegrid::Board::new(2, 2, [1, 2, 3, 0]).is_ok());
    /// assert!(ninegrid::Board::new(2, 2, [1, 2, 2, 0]).is_err());
    /// ```
    #[inline(always)]
    pub fn new(rows: usize, cols: usize, tiles: impl AsRef<[u32]>) -> Result<Board, Error> {
        let shape = validate_shape(rows, cols)?;
        let tiles = tiles.as_ref();
        if tiles.len() != shape.cell_count() || !is_permutation(tiles) {
            return Err(create_tiles_error(shape, tiles));
        }
        Ok(Board::from_valid_tiles(shape, tiles))
    }

    /// Creates the solved board: the tiles in ascending order, then the blank.
    ///
    /// Fails unless `rows` and `cols` are in `1..=1000`.
    ///
    /// ```
    /// assert_eq!(ninegrid::Board::solved(2, 3)?.tiles(), [1, 2, 3, 4, 5, 0]);
    /// # Ok::<(), ninegrid::Error>(())
    /// ```
    pub fn solved(rows: usize, cols: usize) -> Result<Board, Error> {
        let shape = validate_shape(rows, cols)?;
        let tiles = build_ordered_board(shape, shape.cell_count() - 1);
        Ok(Board::from_valid_tiles(shape, &tiles))
    }

    /// Creates a board that is uniformly random among those that can reach `goal`. Equal arguments
    /// produce the same board on every platform.
    ///
    /// ```
    /// # use ninegrid::Board;
    /// let goal = Board::solved(4, 4)?;
    /// let start = Board::random_solvable(&goal, 7);
    /// assert!(start.can_reach(&goal));
    /// assert_eq!(start, Board::random_solvable(&goal, 7));
    /// # Ok::<(), ninegrid::Error>(())
    /// ```
    pub fn random_solvable(goal: &Board, seed: u64) -> Board {
        let mut tiles = vec![0; goal.shape.cell_count()];
        Rng::new(seed, 0).fill_permutation(&mut tiles);
        make_solvable(goal.shape, &mut tiles, goal.tiles());
        Board::from_valid_tiles(goal.shape, &tiles)
    }

    #[inline(always)]
    fn from_valid_tiles(shape: Shape, tiles: &[u32]) -> Board {
        let fits_inline = tiles.len() <= MAX_INLINE_CELLS;
        Board {
            shape,
            blank: find_blank(tiles),
            inline_tiles: std::array::from_fn(|cell| tiles.get(cell).copied().unwrap_or(0)),
            heap_tiles: if fits_inline {
                Vec::new()
            } else {
                tiles.to_vec()
            },
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.shape.row_count
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.shape.column_count
    }

    /// The tiles in row-major order.
    #[inline]
    pub fn tiles(&self) -> &[u32] {
        self.inline_tiles
            .get(..self.shape.cell_count())
            .unwrap_or(&self.heap_tiles)
    }

    /// Returns the board after the blank moves in `direction`, or `None` if that is out of bounds.
    #[must_use]
    pub fn apply(&self, direction: Move) -> Option<Board> {
        let mut replay = Replay::new(self.shape, self.tiles());
        replay.try_move(direction)?;
        Some(Board::from_valid_tiles(self.shape, &replay.board))
    }

    /// Returns whether `goal` is reachable from this board, in time linear in the cell count.
    ///
    /// ```
    /// # use ninegrid::Board;
    /// assert!(!Board::new(2, 2, [2, 1, 3, 0])?.can_reach(&Board::new(2, 2, [1, 2, 3, 0])?));
    /// # Ok::<(), ninegrid::Error>(())
    /// ```
    pub fn can_reach(&self, goal: &Board) -> bool {
        self.to_puzzle(goal).is_ok_and(Puzzle::is_solvable)
    }

    #[inline(always)]
    pub(super) fn as_3x3(&self) -> Option<BoardView<'_, 9>> {
        let view = BoardView {
            tiles: self.inline_tiles.first_chunk()?,
            blank: self.blank,
        };
        (self.shape == Shape::square(3)).then_some(view)
    }

    #[inline]
    pub(super) fn to_puzzle<'a>(&'a self, goal: &'a Board) -> Result<Puzzle<'a>, Error> {
        if self.shape != goal.shape {
            return Err(Error::Invalid(format!(
                "`start` and `goal` must have the same shape; got {} and {}",
                self.shape, goal.shape
            )));
        }
        Ok(Puzzle {
            shape: self.shape,
            start: self.tiles(),
            goal: goal.tiles(),
        })
    }
}

#[inline(always)]
fn validate_shape(rows: usize, cols: usize) -> Result<Shape, Error> {
    Shape::try_new(rows, cols).ok_or_else(|| {
        Error::Invalid(format!(
            "`rows` and `cols` must be in 1..={}; got rows={rows}, cols={cols}",
            Shape::MAX_SIDE
        ))
    })
}

/// Describes the first defect of `tiles`, which must not be a valid board of `shape`.
#[cold]
fn create_tiles_error(shape: Shape, tiles: &[u32]) -> Error {
    let cell_count = shape.cell_count();
    let mut seen_tiles = HashSet::new();
    let is_invalid = |&tile: &u32| tile as usize >= cell_count || !seen_tiles.insert(tile);
    let actual = match tiles.iter().position(is_invalid) {
        Some(index) if tiles.len() == cell_count => format!("tiles[{index}]={}", tiles[index]),
        _ => format!("{} tiles", tiles.len()),
    };
    Error::Invalid(format!(
        "`tiles` of a {shape} board must be a permutation of 0..={}; got {actual}",
        cell_count - 1
    ))
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board, Error> {
        match parse_board(text.as_bytes(), &InputFormat::DEFAULT) {
            Ok((shape, tiles)) => Ok(Board::from_valid_tiles(shape, &tiles)),
            Err(error) => Err(Error::Input(error)),
        }
    }
}

impl Debug for Board {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter
            .debug_struct("Board")
            .field("shape", &self.shape)
            .field("tiles", &self.tiles())
            .finish()
    }
}

impl Display for Board {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let mut text = Vec::new();
        let writer = BoardWriter::new(&InputFormat::DEFAULT);
        writer.write_board(self.shape, self.tiles(), BoardDelimiters::ROWS, &mut text);
        // The slash prevents a single row of four or nine cells from parsing as a square.
        if self.shape.row_count == 1 && self.shape.column_count > 1 {
            text.extend(b" /");
        }
        formatter.write_str(&String::from_utf8_lossy(&text))
    }
}
