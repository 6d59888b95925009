//! Input errors and their suggested fixes.

use std::fmt::{self, Display, Formatter};

use crate::board::shape::Shape;
use crate::input::format::Columns;
use crate::input::lines::Position;

pub type ParseResult<T = ()> = Result<T, Box<InputError>>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ErrorKind {
    #[error("{0:?} is not a tile")]
    InvalidToken(String),
    #[error("{0:?} is not text; the input must be UTF-8, or UTF-16 with a byte-order mark")]
    InvalidEncoding(String),
    #[error("{0:?} has a decimal point, and tiles are whole numbers")]
    DecimalNumber(String),
    #[error("a {1} board has no tile {0}")]
    TileOutOfRange(u64, Shape),
    #[error("the board has tile {0} twice")]
    RepeatedTile(u64),
    #[error("the board has two blanks")]
    RepeatedBlank,
    #[error("the board has two blanks, since {cell_count} is a blank on a {0} board", cell_count = .0.cell_count())]
    RepeatedNumericBlank(Shape),
    #[error("the {group} has {cell_count} cell{}, but a {shape} board has {} in a row and {} in all", if *cell_count == 1 { "" } else { "s" }, shape.column_count, shape.cell_count())]
    WrongCellCount {
        group: &'static str,
        cell_count: usize,
        shape: Shape,
    },
    #[error("the board is typed as {} rows of {}, but its size is {expected}, not {actual}", actual.row_count, actual.column_count)]
    WrongRows { actual: Shape, expected: Shape },
    #[error("the board is typed as {row_count} rows of {column_count}. Rows come first, so its header is \"{row_count} {column_count}\"", row_count = .0.row_count, column_count = .0.column_count)]
    WrongSizeHeader(Shape),
    #[error("the start is {start} and the goal is {goal}")]
    ShapeMismatch { start: Shape, goal: Shape },
    #[error("the goal does not fill a {0} board")]
    GoalDoesNotFit(Shape),
    #[error("a {0} board has more tiles than the {1} that are named")]
    TooFewTileNames(Shape, usize),
    #[error("the start has no goal")]
    MissingGoal,
    #[error(
        "the goal has no start; put every goal before its starts, or every goal after its start"
    )]
    UnusedGoal,
    #[error("the goal differs from the one that --goal or --judge sets")]
    ContradictoryGoal,
    #[error("the board has no label, and a labeled goal serves only labeled starts")]
    UnlabeledBoard,
    #[error("the label has no board")]
    UnusedLabel,
    #[error("a row has one board and an empty field; boards are never paired across rows")]
    IncompleteRow,
    #[error("{0:?} names the goal before the start; label each board, or use a CSV header")]
    GoalFirstTitle(String),
    #[error(
        "{0:?} is ambiguous: a list of positions may give each cell's tile or each tile's cell. Give the tiles in reading order, under a name such as \"start\""
    )]
    PositionLabel(String),
    #[error("the fields {0:?} and {1:?} have the same role; rename one")]
    DuplicateRole(String, String),
    #[error("expected {expected} per record, found {actual} boards")]
    WrongBoardCount {
        expected: &'static str,
        actual: usize,
    },
    #[error("expected {expected} fields, found {actual}")]
    TooManyFields { expected: usize, actual: usize },
    #[error("invalid JSON: {0}")]
    InvalidJson(String),
    #[error("the input exceeds the limit of {0} {1}")]
    LimitExceeded(usize, &'static str),
    #[error("the input goes on after its last case")]
    TooManyCases,
    #[error("expected {expected} cases, found {actual}")]
    WrongCaseCount { expected: u64, actual: u64 },
    #[error("the input has no case; {0:?} is not a tile")]
    NoCase(String),
    #[error("expected {0}, found {1:?}")]
    UnexpectedToken(&'static str, String),
    #[error("expected {0}, found nothing")]
    MissingToken(&'static str),
}

impl ErrorKind {
    /// Returns the error for a `word` that is neither cells nor a label.
    pub fn from_invalid_word(word: &[u8]) -> ErrorKind {
        let excerpt = to_excerpt(word);
        match excerpt.contains(['\0', char::REPLACEMENT_CHARACTER]) {
            true => ErrorKind::InvalidEncoding(excerpt),
            false => ErrorKind::InvalidToken(excerpt),
        }
    }

    #[cold]
    pub fn into_error(self, position: Position) -> Box<InputError> {
        Box::new(InputError {
            position,
            case: 1,
            kind: self,
            field: None,
            declared_count: None,
            suggestions: Vec::new(),
        })
    }
}

/// A change to the options or to the text that makes a rejected input valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suggestion {
    GoalLast,
    Blank(String),
    Tiles(String),
    Size(Shape),
    SizeHeader,
    Columns(Columns),
    WriteBlank,
    MoveGoalBelowStart,
}

/// An error in a text, with its position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    pub(crate) position: Position,
    pub(crate) case: u64,
    pub(crate) kind: ErrorKind,
    /// The name of the record's field that has the error.
    pub(crate) field: Option<String>,
    /// The case count at the start of the input.
    pub(crate) declared_count: Option<u64>,
    /// Changes to apply together.
    pub(crate) suggestions: Vec<Suggestion>,
}

impl InputError {
    /// Returns the 1-based line number.
    pub fn line(&self) -> u64 {
        self.position.line
    }

    /// Returns the 1-based column, in characters.
    pub fn column(&self) -> u64 {
        self.position.column
    }

    /// Returns the 1-based case number.
    pub fn case(&self) -> u64 {
        self.case
    }
}

impl Display for InputError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "{}:{}: case {}: ",
            self.line(),
            self.column(),
            self.case
        )?;
        if let Some(field) = &self.field {
            write!(out, "field {field:?}: ")?;
        }
        write!(out, "{}", self.kind)?;
        if let Some(count) = self.declared_count {
            write!(
                out,
                " (the first number, {count}, was read as the case count)"
            )?;
        }
        Ok(())
    }
}

impl std::error::Error for InputError {}

/// Returns the first 40 characters of `text`, for a message.
pub fn to_excerpt(text: &[u8]) -> String {
    let prefix = &text[..text.len().min(160)];
    String::from_utf8_lossy(prefix).chars().take(40).collect()
}
