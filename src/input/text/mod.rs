//! Parses free text: boards as lists, grids or printed data structures, with optional labels.
//!
//! [`reader`] infers the format with [`size_inference`], then runs [`parser`], which reads items
//! from [`lexer`] and [`labels`], collects cells with [`board_builder`], and forms cases with
//! [`pairing`].

mod board_builder;
mod columns;
mod labels;
mod lexer;
mod pairing;
pub(super) mod parser;
pub(super) mod reader;
mod size_inference;

use crate::board::goal::Goal;
use crate::board::shape::{Shape, Tile};
use crate::input::cases::Cases;
use crate::input::error::{ErrorKind, ParseResult};
use crate::input::format::{Count, InputFormat, Size};
use crate::input::lines::{Position, Segment, split_text};
use crate::input::syntax::Syntax;
use lexer::{Item, Lexer};
use reader::{TextKind, TextReader};

/// Parses self-contained texts, such as the fields of records.
#[derive(Clone)]
pub(super) struct FragmentParser {
    initial_reader: TextReader,
    /// The reader of the previous text. Reusing it skips the inference of the size.
    previous_reader: Option<TextReader>,
    /// The cases of the latest text. Without roles, each board is the start of one.
    pub cases: Cases,
}

impl FragmentParser {
    pub fn new(format: &InputFormat, kind: TextKind) -> FragmentParser {
        let format = InputFormat {
            size: format.shape().map_or(Size::Inferred, Size::Fixed),
            goal: if kind == TextKind::CaseField {
                format.goal.clone()
            } else {
                Some(Goal::Last)
            },
            count: Count::Absent,
            columns: None,
            ..format.clone()
        };
        FragmentParser {
            initial_reader: TextReader::new(&format, kind),
            previous_reader: None,
            cases: Cases::default(),
        }
    }

    pub fn has_same_state(&self, other: &FragmentParser) -> bool {
        match (&self.previous_reader, &other.previous_reader) {
            (Some(left), Some(right)) => left.has_same_state(right),
            (left, right) => left.is_none() && right.is_none(),
        }
    }

    /// Replaces `self.cases` with those of `text`.
    pub fn parse_fragment(&mut self, text: &[u8]) -> ParseResult {
        // Several cases of the previous size could be one case of another.
        if let Some(reader) = &mut self.previous_reader
            && read_fragment(reader, text, &mut self.cases).is_ok()
            && self.cases.len() == 1
        {
            return Ok(());
        }
        self.previous_reader = None;
        let mut reader = self.initial_reader.clone();
        read_fragment(&mut reader, text, &mut self.cases)?;
        self.previous_reader = Some(reader);
        Ok(())
    }
}

fn read_fragment(reader: &mut TextReader, text: &[u8], cases: &mut Cases) -> ParseResult {
    cases.clear();
    split_text(text, |segment| reader.read_segment(segment, cases))?;
    reader.finish(cases)
}

/// Parses a `text` that contains exactly one board, such as the value of `--goal`. If `format` has
/// no shape, it is inferred from `text`.
pub fn parse_board(text: &[u8], format: &InputFormat) -> ParseResult<(Shape, Vec<Tile>)> {
    let mut parser = FragmentParser::new(format, TextKind::SingleBoard);
    parser.parse_fragment(text)?;
    let kind = match parser.cases.len() {
        1 => {
            let puzzle = parser.cases.get(0).puzzle;
            return Ok((puzzle.shape, puzzle.start.to_vec()));
        }
        0 => ErrorKind::MissingToken("one board"),
        board_count => ErrorKind::UnexpectedToken("one board", format!("{board_count} boards")),
    };
    Err(kind.into_error(Position::default()))
}

/// The kind of content in a text, independent of the board size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Only separators and comments.
    Empty,
    Labels,
    /// Cells, with or without labels.
    Cells,
    Invalid,
}

pub fn classify_text(syntax: &Syntax, text: &[u8]) -> Content {
    let mut content = Content::Empty;
    let result = split_text(
        &syntax.normalize_text(text),
        |segment: Segment| -> ParseResult {
            let mut scratch = Vec::new();
            let mut lexer = Lexer::new(syntax, segment, &mut scratch);
            while let Some(item) = lexer.read_item(size_inference::INFERENCE_CONTEXT)? {
                match item {
                    Item::Word => content = Content::Cells,
                    Item::Label(_) if content == Content::Empty => content = Content::Labels,
                    Item::Comment => break,
                    _ => {}
                }
            }
            Ok(())
        },
    );
    if result.is_ok() {
        content
    } else {
        Content::Invalid
    }
}
