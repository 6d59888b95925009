//! Selects what a submission's scanner reads. `docs/judges.md` specifies the result.

use serde::Serialize;

use crate::input::format::{Columns, Count, InputFormat};
use crate::input::syntax::{Class, Syntax, parse_number};
use crate::problem::{Problem, ProblemKind};

/// On a larger board, the number of cells, which spells the blank, has two digits.
const MAX_DIGIT_CELLS: usize = 9;
/// The largest number that the C++ scanner parses.
const MAX_NUMBER: u64 = 999_999_999;
const PUNCTUATION: &[u8] = b",;|/()[]{}\"'";
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseCount {
    /// The input has exactly one case.
    Single,
    Leading,
    /// The total number of cells shows whether a count precedes them.
    Optional,
    None,
}

#[derive(Serialize)]
struct SelectedColumns {
    first: usize,
    /// `None` selects up to the end of the line.
    last: Option<usize>,
}

#[derive(Serialize)]
pub struct Scanner {
    pub count: CaseCount,
    /// Each cell is one character, rather than one word.
    has_character_cells: bool,
    /// Each cell is one character, and tiles are digits.
    has_digit_cells: bool,
    /// The blank and then each tile, or empty if tiles are numbers.
    tile_names: Vec<String>,
    /// The other spellings of the blank that are not numbers.
    blank_names: Vec<String>,
    /// The value of `--blank`, if it is a number.
    blank_number: Option<u64>,
    /// The bytes that separate cells, in addition to white space.
    separators: Vec<u8>,
    skips_bom: bool,
    has_comments: bool,
    selected_columns: Option<SelectedColumns>,
}

impl Scanner {
    /// A judge's scanner reads only that judge's syntax. A custom format's reads the common ones.
    pub fn new(problem: &Problem, is_custom: bool) -> Scanner {
        let format = &problem.input;
        let syntax = Syntax::new(format);
        let has_tile_names = !format.tiles.is_empty();
        let has_ascii_names = format.tiles.is_ascii() && format.blank.is_ascii();
        let is_small = format
            .shape()
            .is_some_and(|shape| shape.cell_count() <= MAX_DIGIT_CELLS);
        let has_character_cells =
            has_ascii_names && format.blank.len() <= 1 && (has_tile_names || is_small);
        let blank_number = parse_number(format.blank.as_bytes())
            .filter(|&number| !has_tile_names && number <= MAX_NUMBER);
        let tile_names = list_tile_names(format);
        let mut blank_names = list_blank_names(format, is_custom);
        blank_names.retain(|name| {
            !tile_names.contains(name) && !(blank_number.is_some() && *name == format.blank)
        });

        let has_punctuation = is_custom && format.columns.is_none();
        let skips_bom = has_punctuation && has_ascii_names;
        let is_separator = |byte: &u8| has_punctuation && syntax.is_separator(*byte);
        let mut separators: Vec<u8> = PUNCTUATION.iter().copied().filter(is_separator).collect();
        if skips_bom {
            separators.extend(BYTE_ORDER_MARK.bytes());
        }
        Scanner {
            count: classify_count(problem),
            has_character_cells,
            has_digit_cells: has_character_cells && !has_tile_names,
            tile_names,
            blank_names,
            blank_number,
            separators,
            skips_bom,
            has_comments: is_custom && syntax.get_class(b'#') == Class::Hash,
            selected_columns: format
                .columns
                .map(|Columns { first, last }| SelectedColumns {
                    first: first.min(MAX_NUMBER as usize),
                    last: (last < MAX_NUMBER as usize).then_some(last),
                }),
        }
    }
}

fn classify_count(problem: &Problem) -> CaseCount {
    let format = &problem.input;
    match format.count {
        _ if problem.constraints.max_case_count == Some(1) => CaseCount::Single,
        _ if matches!(problem.kind, ProblemKind::Cantor(_)) => CaseCount::Leading,
        Count::Leading => CaseCount::Leading,
        Count::Optional if format.shape().is_some() && format.tiles.is_empty() => {
            CaseCount::Optional
        }
        Count::Optional | Count::Absent => CaseCount::None,
    }
}

fn list_tile_names(format: &InputFormat) -> Vec<String> {
    if format.tiles.is_empty() {
        return Vec::new();
    }
    let blank = if format.blank.is_empty() {
        "0"
    } else {
        &format.blank
    };
    let mut names = vec![blank.to_owned()];
    names.extend(format.tiles.chars().map(String::from));
    names
}

fn list_blank_names(format: &InputFormat, is_custom: bool) -> Vec<String> {
    let mut names = Vec::new();
    if is_custom {
        names.extend(["x", "X", "_", ".", "*"].map(String::from));
        if !format.tiles.is_empty() {
            names.push("0".into());
        }
    }
    if !format.blank.is_empty() && !names.iter().any(|name| *name == format.blank) {
        names.push(format.blank.to_string());
    }
    names
}
