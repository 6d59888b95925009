//! `--columns` for lines that have no field delimiter: selects words, as `cut` selects fields.

use crate::input::error::{ErrorKind, ParseResult};
use crate::input::format::Columns;
use crate::input::lines::Segment;
use crate::input::syntax::{Class, Syntax, count_digits};
use crate::input::tokenizer::Tokenizer;

#[derive(Clone, PartialEq, Eq)]
pub struct ColumnFilter {
    columns: Columns,
    /// The syntax in which `#` is part of a word.
    syntax: Syntax,
    /// The number of fields read on the current line.
    field_count: usize,
    /// The number of fields on the latest line whose selected text may contain cells.
    row_field_count: Option<usize>,
}

impl ColumnFilter {
    pub fn new(columns: Columns, syntax: &Syntax) -> ColumnFilter {
        ColumnFilter {
            columns,
            syntax: syntax.clone().without_comments(),
            field_count: 0,
            row_field_count: None,
        }
    }

    /// Returns the selected part of `segment`. A line with fewer than `columns.first` fields is
    /// returned whole, so that its count, title or board is still parsed.
    pub fn select_columns<'a>(&mut self, segment: Segment<'a>) -> ParseResult<Segment<'a>> {
        let text = segment.text;
        let mut selected_range: Option<(usize, usize)> = None;
        let mut words = Tokenizer::new(&self.syntax, text);
        while let Some(word) = words.find(|token| token.is_word()) {
            let is_case_number =
                word.text.get(1).is_some_and(u8::is_ascii_digit) && word.text.len() < 9;
            if word.text[0] == b'#' && word.class != Class::Blank && !is_case_number {
                break;
            }
            let is_quoted = text[..word.offset].ends_with(b"\"");
            if is_quoted && let Some(length) = memchr::memchr(b'"', &text[word.offset..]) {
                words.offset = word.offset + length + 1;
            }
            self.field_count += 1;
            if (self.columns.first..=self.columns.last).contains(&self.field_count) {
                selected_range.get_or_insert((word.offset, 0)).1 = words.offset;
            }
        }
        let field_count = self.field_count;
        if segment.ends_line {
            self.field_count = 0;
        }
        let (start_offset, end_offset) = match selected_range {
            None if segment.is_whole_line() => return Ok(segment),
            selected_range => selected_range.unwrap_or_default(),
        };
        let selected_segment = Segment {
            text: &text[start_offset..end_offset],
            position: segment.get_position(start_offset),
            ..segment
        };
        if count_digits(selected_segment.text) > 0 || !self.syntax.tiles.is_empty() {
            self.row_field_count = Some(field_count);
        } else if self.row_field_count == Some(field_count) && start_offset < end_offset {
            // The parser would skip these words as a title.
            return Err(ErrorKind::from_invalid_word(selected_segment.text)
                .into_error(selected_segment.position));
        }
        Ok(selected_segment)
    }
}
