//! Parses bytes into cases: detects the file format from the first lines, then runs its parser.

use crate::input::cases::Cases;
use crate::input::chunks::StreamState;
use crate::input::error::{InputError, ParseResult};
use crate::input::format::{Count, InputFormat};
use crate::input::lines::{LineSplitter, Segment, SegmentBuffer};
use crate::input::records::csv::{CsvReader, Header};
use crate::input::records::json::{JsonReader, detect_json};
use crate::input::records::mask::FieldMask;
use crate::input::syntax::Syntax;
use crate::input::text::parser::TextParser;
use crate::input::text::reader::{TextKind, TextReader};
use crate::input::text::{Content, classify_text};

/// An input with more than this many bytes before its first board is parsed as free text.
const MAX_PREAMBLE_BYTES: usize = 1 << 16;

#[derive(Clone)]
enum Parser {
    Detecting(Box<Detector>),
    Text(Box<TextReader>),
    Csv(Box<CsvReader>),
    Json(Box<JsonReader>),
}

impl Parser {
    #[inline]
    fn read_segment(&mut self, segment: Segment, cases: &mut Cases) -> ParseResult {
        match self {
            Parser::Text(reader) => reader.read_segment(segment, cases),
            Parser::Csv(reader) => reader.read_segment(segment, cases),
            Parser::Json(reader) => reader.read_segment(segment, cases),
            Parser::Detecting(detector) => {
                let Some((parser, unread_segments)) = detector.read_segment(segment, cases)? else {
                    return Ok(());
                };
                self.switch_to(parser, &unread_segments, cases)
            }
        }
    }

    fn switch_to(
        &mut self,
        parser: Parser,
        unread_segments: &SegmentBuffer,
        cases: &mut Cases,
    ) -> ParseResult {
        *self = parser;
        unread_segments
            .iter()
            .try_for_each(|segment| self.read_segment(segment, cases))
    }

    fn finish(&mut self, cases: &mut Cases) -> ParseResult {
        match self {
            Parser::Text(reader) => reader.finish(cases),
            Parser::Csv(reader) => reader.finish(),
            Parser::Json(reader) => reader.finish(),
            Parser::Detecting(detector) => {
                if let Some((reader, _)) = &detector.table {
                    reader.finish()?;
                }
                let (parser, unread_segments) = detector.select_text_parser();
                self.switch_to(parser, &unread_segments, cases)?;
                self.finish(cases)
            }
        }
    }
}

/// The selected parser, and the buffered segments that it must still read.
type Detection = (Parser, SegmentBuffer);

/// Buffers the lines before the first board, until they determine the file format.
#[derive(Clone)]
struct Detector {
    format: InputFormat,
    syntax: Syntax,
    preamble: SegmentBuffer,
    /// The latest lines, if they contain only opening brackets and whitespace.
    bracket_lines: SegmentBuffer,
    /// A reader for the highest-scoring header so far, with that score.
    table: Option<(Box<CsvReader>, (bool, usize))>,
}

impl Detector {
    fn select_text_parser(&mut self) -> Detection {
        let reader = TextReader::new(&self.format, TextKind::Input);
        (
            Parser::Text(Box::new(reader)),
            std::mem::take(&mut self.preamble),
        )
    }

    fn read_segment(
        &mut self,
        segment: Segment,
        cases: &mut Cases,
    ) -> ParseResult<Option<Detection>> {
        self.preamble.push(segment);
        // A judge's format with sizes or a count has no records.
        if self.format.has_sizes() || self.format.count == Count::Leading {
            return Ok(Some(self.select_text_parser()));
        }
        let is_in_row = self
            .table
            .as_ref()
            .is_some_and(|(reader, _)| !reader.is_between_records());
        if !is_in_row {
            if self.preamble.byte_count > MAX_PREAMBLE_BYTES {
                return Ok(Some(self.select_text_parser()));
            }
            if let Some(detection) = self.detect_json(segment) {
                return Ok(Some(detection));
            }
            if self.detect_header(segment) {
                return Ok(None);
            }
        }
        if let Some((reader, _)) = &mut self.table {
            reader.read_segment(segment, cases)?;
            match reader.is_table {
                None => return Ok(None),
                Some(true) => {
                    return Ok(Some((
                        Parser::Csv(reader.clone()),
                        SegmentBuffer::default(),
                    )));
                }
                Some(false) => self.table = None,
            }
        }
        let has_board = match classify_text(&self.syntax, segment.text) {
            Content::Empty | Content::Labels => {
                segment.text.starts_with(b"#")
                    && segment.text.get(1).is_some_and(u8::is_ascii_digit)
            }
            Content::Cells => true,
            Content::Invalid => !is_export_metadata(segment.text),
        };
        Ok((has_board || is_in_row).then(|| self.select_text_parser()))
    }

    fn detect_json(&mut self, segment: Segment) -> Option<Detection> {
        self.bracket_lines.push(segment);
        let prefix: Vec<u8> = self
            .bracket_lines
            .iter()
            .flat_map(|segment| segment.text)
            .copied()
            .collect();
        let is_json = detect_json(&prefix);
        if is_json.is_none() && !prefix.is_empty() {
            return None;
        }
        let unread_segments = std::mem::take(&mut self.bracket_lines);
        is_json?.then(|| {
            (
                Parser::Json(Box::new(JsonReader::new(&self.format))),
                unread_segments,
            )
        })
    }

    /// Starts a table at `segment` if it is the highest-scoring header so far. Returns whether
    /// `segment` is consumed, as a comment or as column names.
    fn detect_header(&mut self, segment: Segment) -> bool {
        let is_comment = segment.text.starts_with(b"# ");
        if !segment.is_whole_line() || is_comment {
            return is_comment && segment.ends_line;
        }
        let Some(header) = Header::from_line(&self.format, &self.syntax, segment) else {
            return false;
        };
        let score = header.compute_score();
        if self
            .table
            .as_ref()
            .is_some_and(|(_, best_score)| score <= *best_score)
        {
            return false;
        }
        let is_consumed = header.has_names();
        self.table = Some((Box::new(CsvReader::new(&self.format, header)), score));
        is_consumed
    }
}

/// Whether `line` is words with a few short numbers, such as the export date above a CSV header.
fn is_export_metadata(line: &[u8]) -> bool {
    let numbers = line
        .split(|byte| !byte.is_ascii_digit())
        .filter(|number| !number.is_empty());
    let starts_with_word = line.trim_prefix(b"\"").get(..2).is_some_and(|prefix| {
        prefix
            .iter()
            .all(|&byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    });
    (starts_with_word || line.starts_with(b"//"))
        && numbers.clone().count() <= 6
        && numbers.clone().all(|number| number.len() <= 4)
}

#[derive(Clone)]
pub struct Reader {
    format: InputFormat,
    /// The number of cases in earlier inputs.
    case_offset: u64,
    /// The number of cases emitted from this input.
    case_count: u64,
    splitter: LineSplitter,
    parser: Parser,
}

impl Reader {
    /// Cases are numbered from `case_offset + 1`.
    pub fn new(format: &InputFormat, case_offset: u64) -> Reader {
        let detector = Detector {
            format: format.clone(),
            syntax: Syntax::new(format),
            preamble: SegmentBuffer::default(),
            bracket_lines: SegmentBuffer::default(),
            table: None,
        };
        Reader {
            format: format.clone(),
            case_offset,
            case_count: 0,
            splitter: LineSplitter::default(),
            parser: Parser::Detecting(Box::new(detector)),
        }
    }

    /// Appends to `cases` those that `bytes` completes, up to any error. `bytes` may end anywhere,
    /// and `state` matters only if it is [`StreamState::Ended`].
    pub fn read_bytes(
        &mut self,
        bytes: &[u8],
        state: StreamState,
        cases: &mut Cases,
    ) -> ParseResult {
        let previous_length = cases.len();
        cases.case_offset = self.get_last_case_number() - previous_length as u64;
        let parser = &mut self.parser;
        let mut result = self
            .splitter
            .split_chunk(bytes, |segment| parser.read_segment(segment, cases));
        if result.is_ok() && state == StreamState::Ended {
            result = self
                .splitter
                .finish(|segment| parser.read_segment(segment, cases));
            result = result.and_then(|()| parser.finish(cases));
        }
        self.case_count += (cases.len() - previous_length) as u64;
        result.map_err(|mut error: Box<InputError>| {
            error.case = self.case_offset + error.case.max(self.case_count + 1);
            error
        })
    }

    /// Reads whole lines from `offset` until one ends a case, or none remains. Returns the offset
    /// after the last line read.
    pub fn read_through_case(
        &mut self,
        text: &[u8],
        mut offset: usize,
        cases: &mut Cases,
    ) -> ParseResult<usize> {
        let case_count = cases.len();
        while let Some(length) = memchr::memchr(b'\n', &text[offset..]) {
            self.read_bytes(&text[offset..=offset + length], StreamState::Ready, cases)?;
            offset += length + 1;
            if cases.len() > case_count && self.is_between_cases() {
                break;
            }
        }
        Ok(offset)
    }

    pub fn get_last_case_number(&self) -> u64 {
        self.case_offset + self.case_count
    }

    fn get_text_parser(&self) -> Option<&TextParser> {
        match &self.parser {
            Parser::Text(reader) => reader.parser(),
            _ => None,
        }
    }

    /// Returns the format, with the size and the count that have been inferred so far.
    pub fn get_format(&self) -> InputFormat {
        let latest_shape = match &self.parser {
            Parser::Csv(reader) => reader.parser.latest_shape,
            Parser::Json(reader) => reader.parser.latest_shape,
            _ => {
                return self
                    .get_text_parser()
                    .map_or(&self.format, |parser| &parser.format)
                    .clone();
            }
        };
        latest_shape.map_or_else(
            || self.format.clone(),
            |shape| self.format.with_shape(shape),
        )
    }

    /// Returns the ignored fields of `text`, the latest case, if that is a record on one line.
    pub fn find_field_mask(&self, text: &[u8]) -> Option<FieldMask> {
        let line = text.strip_suffix(b"\n")?.trim_suffix(b"\r");
        match &self.parser {
            _ if memchr::memchr2(b'\r', b'\n', line).is_some() => None,
            Parser::Csv(reader) => reader.find_field_mask(text),
            Parser::Json(reader) => reader.find_field_mask(text),
            _ => None,
        }
    }

    /// Whether the reader is at the start of a line, and no case is partially read.
    pub fn is_between_cases(&self) -> bool {
        let is_parser_idle = match &self.parser {
            Parser::Csv(reader) => reader.is_between_records(),
            Parser::Json(reader) => reader.is_between_records(),
            _ => self
                .get_text_parser()
                .is_some_and(TextParser::is_between_cases),
        };
        is_parser_idle && self.splitter.is_at_line_start()
    }

    /// Returns the number of declared cases that remain, or `u64::MAX` without a declared count.
    pub fn count_remaining_cases(&self) -> u64 {
        self.get_text_parser()
            .map_or(u64::MAX, TextParser::count_remaining_cases)
    }

    /// Counts cases and lines as read, for a caller that has read them itself. The reader must be
    /// between cases, and reading them must not have changed its state in any other way.
    pub fn skip_cases(&mut self, case_count: u64, line_count: u64) {
        self.case_count += case_count;
        self.splitter.position.line += line_count;
        match &mut self.parser {
            Parser::Text(reader) => reader.skip_cases(case_count),
            Parser::Json(reader) => reader.skip_lines(line_count),
            _ => {}
        }
    }

    /// Whether both readers are between cases and would parse any text alike, apart from case and
    /// line numbers and from the remainder of a declared count.
    fn has_same_state(&self, other: &Reader) -> bool {
        let are_parsers_alike = match (&self.parser, &other.parser) {
            (Parser::Text(left), Parser::Text(right)) => left.has_same_state(right),
            (Parser::Csv(left), Parser::Csv(right)) => left.parser.has_same_state(&right.parser),
            (Parser::Json(left), Parser::Json(right)) => left.has_same_state(right),
            _ => false,
        };
        are_parsers_alike && self.is_between_cases() && other.is_between_cases()
    }

    /// Advances past a text that took an earlier clone of this reader from `start` to `end`, which
    /// is between cases. Returns `false` and does nothing if this reader might parse it differently.
    pub fn try_fast_forward(&mut self, start: &Reader, mut end: Reader) -> bool {
        let case_lag = self.case_count.checked_sub(start.case_count);
        let line = self.splitter.position.line;
        let line_lag = line.checked_sub(start.splitter.position.line);
        let (Some(case_lag), Some(line_lag)) = (case_lag, line_lag) else {
            return false;
        };
        let is_within_count = end.case_count - start.case_count < self.count_remaining_cases();
        if !is_within_count || !self.has_same_state(start) {
            return false;
        }
        end.skip_cases(case_lag, line_lag);
        *self = end;
        true
    }
}
