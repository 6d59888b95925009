//! Parses a path in any notation, ignoring letter case. This is the inverse of
//! [`Notation::write_path`].

use crate::board::moves::{Move, find_neighbor};
use crate::board::path::Replay;
use crate::board::shape::{Shape, Tile};
use crate::input::syntax::{Syntax, parse_number};
use crate::output::notation::Notation;

/// The first invalid move of a path.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {} ({token:?}) {kind}", valid_prefix.len() + 1)]
pub struct PathParseError {
    /// The moves before the invalid one.
    pub valid_prefix: Vec<Move>,
    token: String,
    pub kind: MoveErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveErrorKind {
    #[error("is invalid; expected {}", .0.describe_valid_tokens())]
    InvalidToken(Notation),
    #[error("is out of bounds; the blank cannot move {}", .0.name())]
    OutOfBounds(Move),
    #[error("is not a tile adjacent to the blank")]
    NotAdjacent,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveCountError {
    #[error("found the move count {0} but no moves; solve with --path")]
    MissingPath(u64),
    #[error("the leading move count is {expected}, but the path's length is {actual}")]
    Mismatch { expected: u64, actual: usize },
}

impl Notation {
    /// Returns `text` without the move count that precedes the path in an answer, if it has one.
    /// In [`Notation::Numbers`], the first number is a tile unless a legal path of that length
    /// follows it.
    pub fn strip_move_count<'a>(
        self,
        shape: Shape,
        start: &[Tile],
        text: &'a [u8],
    ) -> Result<&'a [u8], MoveCountError> {
        let text = text.trim_ascii_start();
        let word_length = text.iter().position(u8::is_ascii_whitespace);
        let (first_word, remainder) = text.split_at(word_length.unwrap_or(text.len()));
        let Some(expected) = parse_number(first_word) else {
            return Ok(text);
        };
        let path = self.parse_path(shape, start, remainder);
        match path.map(|path| path.len()) {
            Ok(actual) if actual as u64 == expected => Ok(remainder),
            _ if self == Notation::Numbers => Ok(text),
            Ok(0) => Err(MoveCountError::MissingPath(expected)),
            Ok(actual) => Err(MoveCountError::Mismatch { expected, actual }),
            // The caller reports the invalid move when it parses `remainder`.
            Err(_) => Ok(remainder),
        }
    }

    /// Parses `text` as a legal path from `start`. Separators between moves are ignored.
    pub fn parse_path(
        self,
        shape: Shape,
        start: &[Tile],
        mut text: &[u8],
    ) -> Result<Vec<Move>, PathParseError> {
        let syntax = Syntax::default();
        let mut replay = Replay::new(shape, start);
        let mut path = Vec::new();
        while !text.is_empty() {
            let separator_length = syntax.measure_separator(text);
            if separator_length > 0 {
                text = &text[separator_length..];
                continue;
            }
            let (token, remainder) = text.split_at(self.measure_token(text));
            if let Err(kind) = self.apply_token(token, &mut replay, &mut path) {
                return Err(PathParseError {
                    valid_prefix: path,
                    token: String::from_utf8_lossy(token).into(),
                    kind,
                });
            }
            text = remainder;
        }
        Ok(path)
    }

    fn describe_valid_tokens(self) -> String {
        match self {
            Notation::Numbers => "a tile number".into(),
            _ => format!("one of {}", self.get_move_names().join(", ")),
        }
    }

    /// Returns the length in bytes of the token at the start of `text`, which must not be empty.
    fn measure_token(self, text: &[u8]) -> usize {
        let extends_token: fn(&u8) -> bool = match self {
            Notation::Numbers | Notation::Words => u8::is_ascii_alphanumeric,
            Notation::Slidysim => u8::is_ascii_digit,
            Notation::Blank | Notation::Tile => |_| false,
        };
        let is_utf8_continuation = |byte: &u8| byte & 0xc0 == 0x80;
        let suffix = text[1..]
            .iter()
            .take_while(|byte| extends_token(byte) || is_utf8_continuation(byte));
        1 + suffix.count()
    }

    /// Applies the move or run of moves in `token` to `replay`, and appends it to `path`.
    fn apply_token(
        self,
        token: &[u8],
        replay: &mut Replay,
        path: &mut Vec<Move>,
    ) -> Result<(), MoveErrorKind> {
        let invalid_token = MoveErrorKind::InvalidToken(self);
        let (name, repeat_count) = match self {
            Notation::Slidysim if token.len() > 1 => {
                let repeat_count = parse_number(&token[1..]).filter(|&count| count > 0);
                (&token[..1], repeat_count.ok_or(invalid_token)?)
            }
            _ => (token, 1),
        };
        let mut directions = Move::ALL.into_iter();
        let direction = if self == Notation::Numbers {
            let tile = parse_number(token).ok_or(invalid_token)?;
            let moves_tile = |&direction: &Move| {
                let cell = find_neighbor(replay.shape, replay.blank, direction);
                cell.is_some_and(|cell| replay.board[cell] as u64 == tile)
            };
            directions
                .find(moves_tile)
                .ok_or(MoveErrorKind::NotAdjacent)?
        } else {
            let names = self.get_move_names().map(str::as_bytes);
            let has_name = |&direction: &Move| names[direction as usize].eq_ignore_ascii_case(name);
            directions.find(has_name).ok_or(invalid_token)?
        };
        for _ in 0..repeat_count {
            let tile = replay.try_move(direction);
            tile.ok_or(MoveErrorKind::OutOfBounds(direction))?;
            path.push(direction);
        }
        Ok(())
    }
}
