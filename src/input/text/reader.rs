//! Reads free text, and infers its board size and whether it starts with a case count.
//!
//! After [`SizeInference`], one parser per candidate format reads the same lines. The
//! highest-priority parser that has not failed is selected as soon as a line ends one of its cases.
//! No case is emitted before then.

use crate::input::cases::Cases;
use crate::input::error::{InputError, ParseResult};
use crate::input::format::{Count, InputFormat, Size};
use crate::input::lines::{Segment, SegmentBuffer};
use crate::input::syntax::Syntax;
use crate::input::text::columns::ColumnFilter;
use crate::input::text::parser::{MAX_BUFFERED_CASES, ParserOptions, TextParser};
use crate::input::text::size_inference::SizeInference;

/// Size inference stops after this many bytes, which exceeds the length of any pair of boards.
const MAX_INFERENCE_BYTES: usize = 64 << 20;

/// The context in which a text occurs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextKind {
    /// A whole input.
    Input,
    /// A record's field that contains whole cases.
    CaseField,
    /// A record's field that contains boards of one role.
    BoardField,
    /// One board, which may be a single row or column.
    SingleBoard,
}

#[derive(Clone)]
struct ParseAttempt {
    parser: TextParser,
    cases: Cases,
    error: Option<Box<InputError>>,
}

#[derive(Clone)]
enum ReaderState {
    InferringSize(Box<SizeInference>, SegmentBuffer),
    ComparingFormats(Vec<ParseAttempt>),
    Parsing(Box<TextParser>),
}

#[derive(Clone)]
pub struct TextReader {
    format: InputFormat,
    kind: TextKind,
    syntax: Syntax,
    column_filter: Option<Box<ColumnFilter>>,
    state: ReaderState,
}

impl TextReader {
    pub fn new(format: &InputFormat, kind: TextKind) -> TextReader {
        let syntax = match kind {
            TextKind::Input | TextKind::SingleBoard => Syntax::new(format),
            TextKind::CaseField | TextKind::BoardField => Syntax::new(format).without_comments(),
        };
        let inference = SizeInference::new(format, kind != TextKind::Input);
        TextReader {
            format: format.clone(),
            kind,
            column_filter: format
                .columns
                .map(|columns| Box::new(ColumnFilter::new(columns, &syntax))),
            syntax,
            state: ReaderState::InferringSize(Box::new(inference), SegmentBuffer::default()),
        }
    }

    /// The parser, once the format has been inferred.
    pub fn parser(&self) -> Option<&TextParser> {
        match &self.state {
            ReaderState::Parsing(parser) => Some(parser),
            _ => None,
        }
    }

    /// Both readers must be between cases. Returns `false` until the format has been inferred.
    pub fn has_same_state(&self, other: &TextReader) -> bool {
        let parsers = self.parser().zip(other.parser());
        parsers.is_some_and(|(left, right)| left.has_same_state(right))
            && self.column_filter == other.column_filter
    }

    /// Counts `case_count` cases as read. The format must have been inferred.
    pub fn skip_cases(&mut self, case_count: u64) {
        if let ReaderState::Parsing(parser) = &mut self.state {
            parser.skip_cases(case_count);
        }
    }

    /// Parses `segment`, and appends the cases that are no longer buffered to `cases`.
    #[inline]
    pub fn read_segment(&mut self, segment: Segment, cases: &mut Cases) -> ParseResult {
        let mut buffer = Vec::new();
        let mut segment = self.syntax.normalize_segment(segment, &mut buffer);
        if let Some(filter) = &mut self.column_filter {
            segment = filter.select_columns(segment)?;
        }
        match &mut self.state {
            ReaderState::Parsing(parser) => parser.parse_segment(&self.syntax, segment, cases),
            _ => self.read_prefix_segment(segment, cases),
        }
    }

    /// Handles the end of the text.
    pub fn finish(&mut self, cases: &mut Cases) -> ParseResult {
        self.finish_size_inference(cases)?;
        match &mut self.state {
            ReaderState::Parsing(parser) => return parser.finish(cases),
            ReaderState::ComparingFormats(attempts) => {
                for attempt in attempts
                    .iter_mut()
                    .filter(|attempt| attempt.error.is_none())
                {
                    attempt.error = attempt.parser.finish(&mut attempt.cases).err();
                }
                // With the wrong size, a line such as `#1 1 2 0 3` parses as a comment. An attempt
                // that read no data must not mask the error of another.
                if attempts.iter().any(|attempt| attempt.error.is_some()) {
                    attempts.retain(|attempt| {
                        attempt.error.is_some()
                            || attempt.parser.data_line_count > 0
                            || attempt.parser.format.count == Count::Leading
                    });
                }
            }
            ReaderState::InferringSize(..) => unreachable!("size inference has ended"),
        }
        self.select_attempt(|_| true, cases)
    }

    /// Reads a segment that has been normalized and filtered.
    fn read_prefix_segment(&mut self, segment: Segment, cases: &mut Cases) -> ParseResult {
        match &mut self.state {
            ReaderState::InferringSize(inference, prefix) => {
                prefix.push(segment);
                if inference.measure_segment(&self.format, &self.syntax, segment)
                    || prefix.byte_count > MAX_INFERENCE_BYTES
                {
                    self.finish_size_inference(cases)?;
                }
                Ok(())
            }
            ReaderState::ComparingFormats(attempts) => {
                for attempt in attempts
                    .iter_mut()
                    .filter(|attempt| attempt.error.is_none())
                {
                    attempt.error = attempt
                        .parser
                        .parse_segment(&self.syntax, segment, &mut attempt.cases)
                        .err();
                }
                // A field or an argument is complete in memory, so no writer blocks on its answers.
                let is_interactive = self.kind == TextKind::Input;
                let is_confirmed = |attempt: &ParseAttempt| {
                    let ends_case = !attempt.cases.is_empty() && attempt.parser.is_between_cases();
                    is_interactive && ends_case || attempt.cases.len() >= MAX_BUFFERED_CASES
                };
                self.select_attempt(is_confirmed, cases)
            }
            ReaderState::Parsing(parser) => parser.parse_segment(&self.syntax, segment, cases),
        }
    }

    /// Ends size inference, if it is in progress, and replays the buffered segments to one attempt
    /// per candidate format.
    fn finish_size_inference(&mut self, cases: &mut Cases) -> ParseResult {
        let ReaderState::InferringSize(inference, prefix) = &mut self.state else {
            return Ok(());
        };
        let prefix = std::mem::take(prefix);
        let options = ParserOptions {
            is_shape_inferred: self.format.size == Size::Inferred,
            ignores_roles: matches!(self.kind, TextKind::BoardField | TextKind::SingleBoard),
        };
        let start_attempt = |format| ParseAttempt {
            parser: TextParser::new(format, options),
            cases: Cases::default(),
            error: None,
        };
        let formats = inference.list_formats(&self.format, self.kind == TextKind::SingleBoard);
        self.state = ReaderState::ComparingFormats(formats.iter().map(start_attempt).collect());
        for segment in prefix.iter() {
            self.read_prefix_segment(segment, cases)?;
        }
        Ok(())
    }

    /// Selects the first attempt that has not failed, if `is_confirmed` accepts it. If all have
    /// failed, returns the error of the one that parsed the most data lines.
    fn select_attempt(
        &mut self,
        is_confirmed: impl Fn(&ParseAttempt) -> bool,
        cases: &mut Cases,
    ) -> ParseResult {
        let ReaderState::ComparingFormats(attempts) = &mut self.state else {
            return Ok(());
        };
        let Some(index) = attempts.iter().position(|attempt| attempt.error.is_none()) else {
            // One parsed line ranks the same as none, since a 3x3 board is also a valid row of a
            // 9x9 board. `max_by_key` returns the last maximum, so the order is reversed.
            let best_attempt = attempts
                .iter()
                .rev()
                .max_by_key(|attempt| attempt.parser.data_line_count.max(1));
            return Err(best_attempt
                .and_then(|attempt| attempt.error.clone())
                .expect("a failed attempt"));
        };
        if is_confirmed(&attempts[index]) {
            let mut attempt = attempts.swap_remove(index);
            cases.append(&mut attempt.cases);
            self.state = ReaderState::Parsing(Box::new(attempt.parser));
        }
        Ok(())
    }
}
