//! Extracts the path from an answer that differs from the reference answer.
//!
//! Parsing may be lenient, because a path is accepted only if formatting it reproduces the answer.

use regex_lite::{Regex, RegexBuilder};

use crate::board::moves::Move;
use crate::board::path::find_move_between;
use crate::board::puzzle::Puzzle;
use crate::board::shape::find_blank;
use crate::output::boards::BoardStyle;
use crate::output::formatter::AnswerFormatter;
use crate::output::notation::Notation;
use crate::output::notation::read::MoveErrorKind;
use crate::output::template::{Piece, Template};
use crate::tools::check::lines::split_tokens;

pub enum ParsedAnswer {
    /// A path of legal moves.
    Path(Vec<Move>),
    /// A well-formed but incorrect answer, with the cause if it is known.
    Wrong(Option<String>),
    /// Text that does not match the problem's output format, with the cause if it is known.
    Malformed(Option<String>),
}

/// A template as a regular expression, with a capture group for each placeholder.
struct AnswerRegex {
    regex: Regex,
    placeholders: Vec<Piece>,
}

impl AnswerRegex {
    fn new(template: &Template, notation: Notation) -> AnswerRegex {
        let mut source = String::from(r"\A\s*?");
        let mut placeholders = Vec::new();
        for piece in &template.pieces {
            let group = match piece {
                Piece::Text(text) => {
                    source.extend(text.chars().map(translate_character));
                    continue;
                }
                Piece::CaseNumber | Piece::Distance => r"-?\d+",
                Piece::Path | Piece::UppercasePath => get_path_pattern(notation),
                Piece::Boards => "(?s:.*)",
                Piece::LastBoard => "(?s:.*?)",
                Piece::Ignore => ".*?",
            };
            source += &format!("({group})");
            placeholders.push(piece.clone());
        }
        source += r"\s*\z";
        let regex = RegexBuilder::new(&source).multi_line(true).build();
        AnswerRegex {
            regex: regex.expect("literal text is escaped"),
            placeholders,
        }
    }

    /// Returns each placeholder with its text, if all of `answer` matches.
    fn match_fields<'a>(&self, answer: &'a str) -> Option<Vec<(&Piece, &'a str)>> {
        let captures = self.regex.captures(answer)?;
        let texts = captures
            .iter()
            .skip(1)
            .flatten()
            .map(|group| group.as_str());
        Some(self.placeholders.iter().zip(texts).collect())
    }
}

/// Returns the regular expression for `character`. Whitespace is optional at either end of a line.
fn translate_character(character: char) -> String {
    let literal = regex_lite::escape(character.encode_utf8(&mut [0; 4]));
    if character.is_ascii_whitespace() {
        format!("(?:{literal}|^|$)")
    } else {
        literal
    }
}

/// The first alternative matches valid moves. The second lets an invalid move be reported.
fn get_path_pattern(notation: Notation) -> &'static str {
    match notation {
        Notation::Blank | Notation::Tile => "[udlrUDLR]*|[a-zA-Z]*",
        Notation::Slidysim => "(?:[udlrUDLR][0-9]*)*|[a-zA-Z0-9]*",
        Notation::Numbers => r"(?:\d+\b(?: \d+\b)*)?|.*?",
        Notation::Words => "(?i:(?:up|down|left|right)(?: (?:up|down|left|right))*)?|.*?",
    }
}

pub struct AnswerParser {
    impossible: AnswerRegex,
    solved: AnswerRegex,
}

impl AnswerParser {
    pub fn new(formatter: &AnswerFormatter) -> AnswerParser {
        let create_regex =
            |moves| AnswerRegex::new(formatter.get_template(moves), formatter.format.notation);
        AnswerParser {
            impossible: create_regex(None),
            solved: create_regex(Some(1)),
        }
    }

    /// Deletes from `answer` the text that matches an `{ignore}` placeholder.
    pub fn delete_ignored_text(&self, answer: &mut Vec<u8>) {
        let regexes = [&self.impossible, &self.solved];
        if !regexes
            .iter()
            .any(|regex| regex.placeholders.contains(&Piece::Ignore))
        {
            return;
        }
        let text = String::from_utf8_lossy(answer).into_owned();
        let Some(fields) = regexes.iter().find_map(|regex| regex.match_fields(&text)) else {
            return;
        };
        *answer = text.clone().into_bytes();
        for (_, ignored) in fields
            .iter()
            .rev()
            .filter(|(piece, _)| **piece == Piece::Ignore)
        {
            let range = text.substr_range(ignored);
            answer.drain(range.expect("a capture is a substring of `text`"));
        }
    }

    /// Parses `answer`, interpreting its moves in `notation`.
    pub fn parse_answer(
        &self,
        formatter: &AnswerFormatter,
        notation: Notation,
        puzzle: Puzzle,
        answer: &[u8],
    ) -> ParsedAnswer {
        let answer = String::from_utf8_lossy(answer);
        if self.impossible.regex.is_match(&answer) {
            return ParsedAnswer::Wrong(None);
        }
        let Some(fields) = self.solved.match_fields(&answer) else {
            return ParsedAnswer::Malformed(None);
        };
        let find_field = |placeholder: Piece| {
            let (_, text) = fields.iter().find(|(piece, _)| **piece == placeholder)?;
            Some(text.as_bytes())
        };
        match (
            find_field(Piece::Path),
            find_field(Piece::UppercasePath),
            find_field(Piece::Boards),
        ) {
            (Some(text), ..) => parse_moves(notation, puzzle, text, false),
            (_, Some(text), _) => parse_moves(notation, puzzle, text, true),
            (.., Some(text)) => parse_boards(formatter, puzzle, text),
            _ => ParsedAnswer::Wrong(None),
        }
    }
}

fn parse_moves(
    notation: Notation,
    puzzle: Puzzle,
    text: &[u8],
    is_uppercase: bool,
) -> ParsedAnswer {
    let path = match notation.parse_path(puzzle.shape, puzzle.start, text) {
        Ok(path) => path,
        // A token with few move letters is more likely a misspelled message than a path.
        Err(_) if !notation.has_spaces() && !is_mostly_moves(text) => {
            return ParsedAnswer::Malformed(None);
        }
        Err(error) if matches!(error.kind, MoveErrorKind::InvalidToken(_)) => {
            return ParsedAnswer::Malformed(Some(error.to_string()));
        }
        Err(error) => return ParsedAnswer::Wrong(Some(error.to_string())),
    };
    let mut canonical_text = Vec::new();
    notation.write_path(
        puzzle.shape,
        puzzle.start,
        &path,
        is_uppercase,
        &mut canonical_text,
    );
    let mut byte_pairs = text.iter().zip(&canonical_text);
    match byte_pairs.position(|(actual, expected)| actual != expected) {
        Some(index) if matches!(notation, Notation::Blank | Notation::Tile) => {
            let expected = char::from(canonical_text[index]);
            let cause = format!(
                "move {} has the wrong letter case; expected {expected:?}",
                index + 1
            );
            ParsedAnswer::Malformed(Some(cause))
        }
        _ => ParsedAnswer::Path(path),
    }
}

fn is_mostly_moves(text: &[u8]) -> bool {
    let is_move_byte = |byte: &&u8| b"udlrUDLR0123456789".contains(byte);
    3 * text.iter().filter(is_move_byte).count() >= 2 * text.len()
}

/// Derives a path from the blank's position in each board that `text` lists.
fn parse_boards(formatter: &AnswerFormatter, puzzle: Puzzle, text: &[u8]) -> ParsedAnswer {
    let header_length = usize::from(formatter.format.board_style == BoardStyle::SizeAndPaddedRows);
    let mut blank_token = Vec::new();
    formatter.board_writer.write_cell(0, &mut blank_token);
    let tokens: Vec<_> = split_tokens(text).collect();
    let mut blank_cells = Vec::new();
    for board in tokens.chunks(header_length + puzzle.shape.cell_count()) {
        let mut cells = board[header_length..].iter();
        blank_cells.push(cells.position(|&token| token == blank_token));
    }
    if blank_cells.first() != Some(&Some(find_blank(puzzle.start))) {
        return ParsedAnswer::Wrong(None);
    }
    let path: Option<_> = blank_cells
        .array_windows()
        .map(|&[from, to]| find_move_between(puzzle.shape, from?, to?))
        .collect();
    path.map_or(ParsedAnswer::Wrong(None), ParsedAnswer::Path)
}
