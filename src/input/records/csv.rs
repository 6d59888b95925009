//! CSV, TSV and Markdown tables.

use csv_core::{ReadRecordResult, ReaderBuilder};

use crate::input::cases::Cases;
use crate::input::error::{ErrorKind, ParseResult};
use crate::input::format::{Columns, InputFormat};
use crate::input::lines::{Position, Segment};
use crate::input::names::{interpret_name, starts_with_missing_value};
use crate::input::records::check_record_size;
use crate::input::records::mask::{FieldMask, ValueSyntax};
use crate::input::records::parser::{FieldError, RecordParser};
use crate::input::records::selection::{Selection, select_fallback_fields, select_fields};
use crate::input::syntax::{Syntax, count_digits};
use crate::input::text::{Content, classify_text};

/// In order of precedence: a field that contains a board may itself contain the later delimiters.
const DELIMITERS: &[u8] = b"\t;,|";

/// Collects segments into rows.
struct RowBuffer {
    delimiter: u8,
    reader: Box<csv_core::Reader>,
    /// The unquoted fields, concatenated. Only the first `byte_count` bytes are valid.
    bytes: Vec<u8>,
    /// The end offset of each field in `bytes`. Only the first `field_count` are valid.
    end_offsets: Vec<usize>,
    byte_count: usize,
    field_count: usize,
    /// The start position of the incomplete row, or `None` between rows.
    row_position: Option<Position>,
}

/// Valid only between rows. The `Clone` of `csv_core::Reader` loses part of its state machine.
impl Clone for RowBuffer {
    fn clone(&self) -> RowBuffer {
        RowBuffer::new(self.delimiter)
    }
}

impl RowBuffer {
    fn new(delimiter: u8) -> RowBuffer {
        RowBuffer {
            delimiter,
            reader: Box::new(ReaderBuilder::new().delimiter(delimiter).build()),
            bytes: vec![0; 64],
            end_offsets: vec![0; 16],
            byte_count: 0,
            field_count: 0,
            row_position: None,
        }
    }

    /// Returns the row's position if `segment` completes it.
    fn push_segment(&mut self, segment: Segment) -> ParseResult<Option<Position>> {
        if self.row_position.is_none() {
            if segment.text.is_empty() {
                return Ok(None);
            }
            (self.byte_count, self.field_count) = (0, 0);
        }
        let position = *self.row_position.get_or_insert(segment.position);
        // `csv_core` treats a quote after a space as a literal, so remove a space between a
        // delimiter and a quote. Inside a quoted field, that space is insignificant.
        let mut start_offset = 0;
        for offset in memchr::memchr_iter(b'"', segment.text) {
            if segment.text[..offset].ends_with(&[self.delimiter, b' ']) {
                self.push_bytes(&segment.text[start_offset..offset - 1]);
                start_offset = offset;
            }
        }
        self.push_bytes(&segment.text[start_offset..]);
        let is_complete = segment.ends_line && self.push_bytes(b"\n");
        check_record_size(self.byte_count + self.field_count, position)?;
        Ok(self.row_position.take_if(|_| is_complete))
    }

    /// Returns whether `input` completes the row.
    fn push_bytes(&mut self, mut input: &[u8]) -> bool {
        while !input.is_empty() {
            let (bytes, end_offsets) = (
                &mut self.bytes[self.byte_count..],
                &mut self.end_offsets[self.field_count..],
            );
            let (result, read_count, byte_count, field_count) =
                self.reader.read_record(input, bytes, end_offsets);
            input = &input[read_count..];
            self.byte_count += byte_count;
            self.field_count += field_count;
            match result {
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => {
                    self.end_offsets.resize(2 * self.end_offsets.len(), 0)
                }
                ReadRecordResult::Record => return true,
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
            }
        }
        false
    }

    fn list_fields(&self) -> Vec<&[u8]> {
        let mut start_offset = 0;
        let end_offsets = self.end_offsets[..self.field_count].iter();
        end_offsets
            .map(|&end_offset| {
                self.bytes[std::mem::replace(&mut start_offset, end_offset)..end_offset]
                    .trim_ascii()
            })
            .collect()
    }
}

/// The first line of a possible table.
#[derive(Clone)]
pub struct Header {
    delimiter: u8,
    /// Whether the delimiter is a full-width character, so that every row must be normalized.
    is_full_width: bool,
    /// The column names, or empty if the line is a data row.
    names: Vec<Vec<u8>>,
}

impl Header {
    /// Parses `line` as a header. With `--columns`, also accepts a data row, but rejects a line
    /// that lacks the selected columns or is delimited by `|`.
    pub fn from_line(format: &InputFormat, syntax: &Syntax, line: Segment) -> Option<Header> {
        let normalized = syntax.normalize_text(line.text);
        let delimiter = find_delimiter(line.text).or_else(|| find_delimiter(&normalized))?;
        let is_full_width = !line.text.contains(&delimiter);
        let mut row = RowBuffer::new(delimiter);
        let text = if is_full_width {
            &normalized
        } else {
            line.text
        };
        row.push_segment(Segment { text, ..line }).ok()??;
        let mut names: Vec<Vec<u8>> = row
            .list_fields()
            .into_iter()
            .map(|name| syntax.normalize_text(name))
            .collect();
        let is_header = names.iter().all(|name| is_column_name(syntax, name))
            && names.iter().any(|name| !is_decoration(name));
        if let Some(Columns { first, last }) = format.columns {
            let min_field_count = if last == usize::MAX { first } else { last };
            if delimiter == b'|' || names.len() < min_field_count {
                return None;
            }
        } else if !is_header {
            return None;
        }
        if !is_header {
            names.clear();
        }
        Some(Header {
            delimiter,
            is_full_width,
            names,
        })
    }

    pub fn has_names(&self) -> bool {
        !self.names.is_empty()
    }

    /// Returns the sort key of a candidate header. The candidate with the greatest key is used.
    pub fn compute_score(&self) -> (bool, usize) {
        let name_count = self.names.iter().filter(|name| !name.is_empty()).count();
        (name_count > 1 && self.has_exact_name(), name_count)
    }

    fn has_exact_name(&self) -> bool {
        self.names.iter().any(|name| interpret_name(name).is_exact)
    }
}

/// Returns the delimiter of highest precedence among those outside quotes and brackets.
fn find_delimiter(line: &[u8]) -> Option<u8> {
    let mut candidates = Vec::new();
    let mut is_in_quotes = false;
    let mut bracket_depth = 0usize;
    for &byte in line.trim_ascii() {
        match byte {
            b'"' => is_in_quotes = !is_in_quotes,
            _ if is_in_quotes => {}
            b'(' | b'[' | b'{' => bracket_depth += 1,
            b')' | b']' | b'}' => bracket_depth = bracket_depth.saturating_sub(1),
            _ if bracket_depth == 0 && DELIMITERS.contains(&byte) => candidates.push(byte),
            _ => {}
        }
    }
    // Trimming removes a leading tab, which may be the only delimiter.
    candidates.extend(
        line.first()
            .filter(|&&byte| byte == b'\t' && candidates.is_empty()),
    );
    DELIMITERS
        .iter()
        .copied()
        .find(|delimiter| candidates.contains(delimiter))
}

/// Whether `field` has no content: it is empty, or is a rule or a code fence.
fn is_decoration(field: &[u8]) -> bool {
    let consists_of = |bytes: &[u8]| field.iter().all(|byte| bytes.contains(byte));
    consists_of(b"`\x1a") || field.len() >= 3 && consists_of(b"-+=:")
}

fn is_column_name(syntax: &Syntax, field: &[u8]) -> bool {
    let has_letter = field
        .iter()
        .any(|&byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    // A single letter is a column name, although it may also be a hexadecimal cell.
    let is_cells = (field.len() > 1 || !syntax.tiles.is_empty())
        && count_digits(field) == 0
        && classify_text(syntax, field) == Content::Cells;
    let starts_with_digit = field.first().is_some_and(u8::is_ascii_digit) && field.len() < 5;
    let is_name = has_letter
        && count_digits(field) <= 4
        && !is_cells
        && !starts_with_digit
        && !starts_with_missing_value(field);
    is_name && !field.starts_with(b"# ") || field.is_empty() || field == b"#"
}

#[derive(Clone)]
pub struct CsvReader {
    header: Header,
    syntax: Syntax,
    row: RowBuffer,
    pub parser: RecordParser,
    /// Whether `header` starts a table and is not only a title. `None` until the first data row.
    pub is_table: Option<bool>,
}

impl CsvReader {
    pub fn new(format: &InputFormat, header: Header) -> CsvReader {
        let mut parser = RecordParser::new(format, false);
        parser.names = header.names.clone();
        CsvReader {
            row: RowBuffer::new(header.delimiter),
            header,
            syntax: Syntax::new(format),
            parser,
            is_table: None,
        }
    }

    pub fn is_between_records(&self) -> bool {
        self.row.row_position.is_none()
    }

    pub fn read_segment(&mut self, segment: Segment, cases: &mut Cases) -> ParseResult {
        let mut buffer = Vec::new();
        let segment = match self.header.is_full_width {
            true => self.syntax.normalize_segment(segment, &mut buffer),
            false => segment,
        };
        let Some(position) = self.row.push_segment(segment)? else {
            return Ok(());
        };
        let values = self.row.list_fields();
        let is_comment = matches!(values[..], [text] if text.starts_with(b"# "));
        if is_comment
            || values.iter().all(|value| is_decoration(value))
            || values.iter().eq(&self.header.names)
        {
            return Ok(());
        }
        let mut result = Ok(());
        if self.is_table.is_none() {
            let selection = select_columns(&self.parser.format, &self.header, &values);
            self.is_table = Some(!matches!(selection, Ok(None)));
            match selection {
                Ok(Some(selection)) => self.parser.selection = selection,
                Ok(None) => return Ok(()),
                Err(kind) => result = Err(kind.into()),
            }
        }
        result = result.and_then(|()| parse_row(&mut self.parser, &values, cases));
        result.map_err(|error| {
            let value = error
                .field_index
                .and_then(|index| values.get(index))
                .filter(|_| position.line == segment.position.line);
            let offset = value.and_then(|value| memchr::memmem::find(segment.text, value));
            self.parser.locate_error(
                error,
                offset.map_or(position, |offset| segment.get_position(offset)),
            )
        })
    }

    /// `line` must be the latest record, with its line break.
    pub fn find_field_mask(&self, line: &[u8]) -> Option<FieldMask> {
        let delimiter = self.header.delimiter;
        let syntax = ValueSyntax::Csv { delimiter };
        let has_open_range = self
            .parser
            .format
            .columns
            .is_some_and(|columns| columns.last == usize::MAX);
        if self.header.is_full_width || has_open_range {
            return None;
        }
        let mut ignored_values = Vec::new();
        let mut rest = line;
        for index in 0.. {
            let value = rest.split_off(..syntax.measure_value(rest)?)?;
            // A value past the header's columns may be an error.
            let is_in_table = index < self.header.names.len() || !self.header.has_names();
            if is_in_table && !self.parser.selection.has_field(index) {
                ignored_values.push(value);
            }
            if rest.split_off_first() != Some(&delimiter) {
                break;
            }
        }
        FieldMask::new(syntax, line, &ignored_values)
    }

    pub fn finish(&self) -> ParseResult {
        match self.row.row_position {
            Some(position) => Err(self
                .parser
                .locate_error(ErrorKind::MissingToken("a closing quote").into(), position)),
            None => Ok(()),
        }
    }
}

fn count_fields_without_trailing_empty(values: &[&[u8]]) -> usize {
    values
        .iter()
        .rposition(|value| !value.is_empty())
        .map_or(0, |index| index + 1)
}

fn parse_row(
    parser: &mut RecordParser,
    values: &[&[u8]],
    cases: &mut Cases,
) -> Result<(), FieldError> {
    let actual = count_fields_without_trailing_empty(values);
    if let (
        Some(Columns {
            first,
            last: usize::MAX,
        }),
        Selection::Case(fields),
    ) = (parser.format.columns, &mut parser.selection)
    {
        *fields = (first - 1..actual.max(first)).collect();
    }
    // An unquoted delimiter would shift other boards into the selected columns.
    let expected = parser.names.len();
    if actual > expected && parser.format.columns.is_none() {
        return Err(ErrorKind::TooManyFields { expected, actual }.into());
    }
    parser.parse_record(values, cases)
}

/// Selects the columns from the first row's `values`. Returns `None` if they are not a table row.
fn select_columns(
    format: &InputFormat,
    header: &Header,
    values: &[&[u8]],
) -> Result<Option<Selection>, ErrorKind> {
    let mut names = header.names.clone();
    if let Some(Columns { first, last }) = format.columns {
        let fields = first - 1..last.min(values.len().max(names.len()));
        for (index, name) in names.iter_mut().enumerate() {
            if !fields.contains(&index) {
                // A metadata name excludes the column.
                *name = b"id".into();
            }
        }
        return Ok(Some(match select_fields(format, &names, values)? {
            roles @ Selection::Roles { .. } => roles,
            _ => Selection::Case(fields.collect()),
        }));
    }
    if values.len() < 2 || count_fields_without_trailing_empty(values) > names.len() {
        return Ok(None);
    }
    let has_role_name = names.iter().any(|name| interpret_name(name).role.is_some());
    match select_fields(format, &names, values)? {
        // Under `c1,c2,c3,c4`, each line is one row of a board, which is free text.
        Selection::Case(fields) if fields.len() == 4 && !header.has_exact_name() => Ok(None),
        Selection::Empty => {
            let fields = select_fallback_fields(&names);
            let texts: Vec<&[u8]> = fields
                .iter()
                .filter_map(|&index| values.get(index).copied())
                .collect();
            let is_board_row =
                texts.iter().all(|text| text.len() <= 3) && ![1, 9, 16, 18].contains(&fields.len());
            let is_second_title = !has_role_name
                && texts
                    .iter()
                    .all(|text| count_digits(text) == 0 && !starts_with_missing_value(text));
            let is_table = header.has_exact_name() || !is_board_row && !is_second_title;
            Ok(is_table.then_some(Selection::Case(fields)))
        }
        selection => Ok(Some(selection)),
    }
}
