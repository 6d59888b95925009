//! Parsers for option values.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use crate::board::moves::Move;
use crate::board::path::{MoveOrder, validate_move_order};
use crate::board::shape::Shape;
use crate::input::format::{Columns, Size};
use crate::input::syntax::{Syntax, to_ascii_form};
use crate::output::template::{Piece, Template};
use crate::problem::judges::{JUDGES, Judge};

const MAX_BLANK_BYTES: usize = 64;
/// Bounds the size of a chunk's answers, which are buffered in memory.
const MAX_TEMPLATE_BYTES: usize = 1000;
const MAX_DEPTH: u32 = 1000;
const MAX_WEIGHT: f64 = 1000.0;
/// A judge ID is suggested only if its similarity to the unknown ID exceeds this.
const SIMILARITY_THRESHOLD: f64 = 0.7;

/// Why a value is invalid. Clap prefixes the message with the option's name and the value.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ValueError {
    #[error("no such judge; `ninegrid judges` lists them")]
    UnknownJudge,
    #[error("no such judge. Did you mean {0}?")]
    MisspelledJudge(&'static str),
    #[error("expected RxC, N or header, with sides from 1 to {}", Shape::MAX_SIDE)]
    InvalidSize,
    #[error("expected 4 or 5")]
    InvalidTableSize,
    #[error("expected one token of at most {MAX_BLANK_BYTES} bytes, such as # or -1")]
    InvalidBlank,
    #[error("expected a distinct character for each tile, such as ABC, with no separator and no 0")]
    InvalidTiles,
    #[error("expected u, d, l and r, once each")]
    InvalidOrder,
    #[error("expected at most {MAX_TEMPLATE_BYTES} bytes, found {0}")]
    TemplateTooLong(usize),
    #[error(
        "unknown placeholder {0}; expected {{case}}, {{moves}}, {{path}}, {{PATH}}, {{boards}}, \
         {{end}} or {{ignore}}. Double a brace to escape it"
    )]
    UnknownPlaceholder(String),
    #[error("an impossible case has no moves and no path")]
    PlaceholderNeedsSolution,
    #[error("expected a 1-based range A-B, such as 2-17")]
    InvalidColumns,
    #[error("expected D or A-B, up to {MAX_DEPTH}")]
    InvalidDepths,
    #[error("expected a positive integer")]
    NotPositive,
    #[error("expected a non-negative number of seconds")]
    InvalidSeconds,
    #[error("expected a number from 0 to {MAX_WEIGHT}")]
    InvalidWeight,
}

/// Finds the judge with this `id`, ignoring case.
pub fn parse_judge(id: &str) -> Result<&'static Judge, ValueError> {
    let id = id.to_lowercase();
    let compute_similarity = |judge: &Judge| {
        let is_substring = id.len() > 2 && judge.id.contains(&id);
        strsim::jaro(judge.id, &id) + f64::from(is_substring)
    };
    let closest = JUDGES
        .iter()
        .max_by(|left, right| compute_similarity(left).total_cmp(&compute_similarity(right)));
    match closest {
        Some(judge) if judge.id == id => Ok(judge),
        Some(judge) if compute_similarity(judge) > SIMILARITY_THRESHOLD => {
            Err(ValueError::MisspelledJudge(judge.id))
        }
        _ => Err(ValueError::UnknownJudge),
    }
}

pub fn parse_size(text: &str) -> Result<Size, ValueError> {
    if text == "header" {
        return Ok(Size::Header);
    }
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let (Ok(row_count), Ok(column_count)) = (rows.parse(), columns.parse()) else {
        return Err(ValueError::InvalidSize);
    };
    let shape = Shape::try_new(row_count, column_count);
    shape.map(Size::Fixed).ok_or(ValueError::InvalidSize)
}

fn is_token_boundary(character: char) -> bool {
    character.is_whitespace() || character.is_control() || "，\u{feff}".contains(character)
}

pub fn parse_blank(text: &str) -> Result<String, ValueError> {
    if text.is_empty() || text.len() > MAX_BLANK_BYTES || text.contains(is_token_boundary) {
        return Err(ValueError::InvalidBlank);
    }
    Ok(text.into())
}

pub fn parse_tiles(text: &str) -> Result<String, ValueError> {
    let syntax = Syntax::default();
    let is_invalid = |(offset, character): (usize, char)| {
        let byte = u8::try_from(to_ascii_form(character));
        character == '0'
            || byte.is_ok_and(|byte| syntax.is_separator(byte))
            || is_token_boundary(character)
            || text[..offset].contains(character)
    };
    if text.is_empty() || text.char_indices().any(is_invalid) {
        return Err(ValueError::InvalidTiles);
    }
    Ok(text.into())
}

pub fn parse_order(text: &str) -> Result<MoveOrder, ValueError> {
    let moves: Option<Vec<Move>> = text.to_lowercase().chars().map(Move::from_letter).collect();
    moves
        .and_then(|moves| validate_move_order(&moves))
        .ok_or(ValueError::InvalidOrder)
}

pub fn parse_template(text: &str) -> Result<String, ValueError> {
    if text.len() > MAX_TEMPLATE_BYTES {
        return Err(ValueError::TemplateTooLong(text.len()));
    }
    Template::parse(text)
        .map_err(|placeholder| ValueError::UnknownPlaceholder(placeholder.into()))?;
    Ok(text.into())
}

pub fn parse_impossible_template(text: &str) -> Result<String, ValueError> {
    let needs_solution =
        |template: Template| template.needs_path() || template.pieces.contains(&Piece::Distance);
    if Template::parse(text).is_ok_and(needs_solution) {
        return Err(ValueError::PlaceholderNeedsSolution);
    }
    parse_template(text)
}

/// Parses a non-empty range `A-B`, or `A` as `A-A`.
fn parse_range<T: FromStr + PartialOrd>(text: &str) -> Option<RangeInclusive<T>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse().ok()?..=last.parse().ok()?;
    (!range.is_empty()).then_some(range)
}

/// Also accepts the open ranges `A-` and `-B`.
pub fn parse_columns(text: &str) -> Result<Columns, ValueError> {
    let closed_range = match (text.strip_suffix('-'), text.strip_prefix('-')) {
        (Some(first), _) => format!("{first}-{}", usize::MAX),
        (_, Some(last)) => format!("1-{last}"),
        _ => text.into(),
    };
    match parse_range::<usize>(&closed_range).map(RangeInclusive::into_inner) {
        Some((first @ 1.., last)) => Ok(Columns { first, last }),
        _ => Err(ValueError::InvalidColumns),
    }
}

pub fn parse_depths(text: &str) -> Result<RangeInclusive<u32>, ValueError> {
    let depths = parse_range(text).filter(|depths| *depths.end() <= MAX_DEPTH);
    depths.ok_or(ValueError::InvalidDepths)
}

/// `T` must be a `NonZero` unsigned integer.
pub fn parse_positive<T: FromStr>(text: &str) -> Result<T, ValueError> {
    text.parse().or(Err(ValueError::NotPositive))
}

pub fn parse_seconds(text: &str) -> Result<Duration, ValueError> {
    let seconds = text.parse().or(Err(ValueError::InvalidSeconds))?;
    Duration::try_from_secs_f64(seconds).or(Err(ValueError::InvalidSeconds))
}

pub fn parse_weight(text: &str) -> Result<f64, ValueError> {
    match text.parse::<f64>() {
        // `abs` normalizes -0.
        Ok(weight @ 0.0..=MAX_WEIGHT) => Ok(weight.abs()),
        _ => Err(ValueError::InvalidWeight),
    }
}
