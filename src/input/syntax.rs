//! The class of each character, and the cells of a word.

use std::borrow::Cow;

use crate::board::shape::Shape;
use crate::input::format::InputFormat;
use crate::input::lines::Segment;

/// A longer word is neither a number nor a name.
pub const MAX_WORD_LENGTH: usize = 128;

const BLANK_SYMBOLS: &[u8] = b"xX_.*";

/// Words consist of the classes before `Separator`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Digit,
    Blank,
    Other,
    Separator,
    /// Ends a row, as in `123/456`.
    RowEnd,
    OpeningBracket,
    ClosingBracket,
    /// Ends a label, as in `start:`.
    LabelEnd,
    Hash,
}

/// Returns the value of a word of digits, unless it overflows.
#[inline]
pub fn parse_number(word: &[u8]) -> Option<u64> {
    let mut value = 0u64;
    for byte in word {
        let digit = byte.wrapping_sub(b'0');
        if digit > 9 {
            return None;
        }
        value = value.checked_mul(10)?.checked_add(digit.into())?;
    }
    (!word.is_empty() && word.len() <= MAX_WORD_LENGTH).then_some(value)
}

pub fn count_digits(text: &[u8]) -> usize {
    text.iter().filter(|byte| byte.is_ascii_digit()).count()
}

/// Returns the ASCII character that `character` is read as, or `character` itself.
pub fn to_ascii_form(character: char) -> char {
    match character {
        // The full-width forms are in ASCII order.
        '！'..='～' => char::from((character as u32 - '！' as u32) as u8 + b'!'),
        '【' | '「' => '[',
        '】' | '」' => ']',
        '。' => '.',
        '×' => 'x',
        '–' | '—' | '−' => '-',
        '“' | '”' | '‘' | '’' => '"',
        '、' | '→' | '⇒' | '\u{feff}' | '\u{2500}'..='\u{257f}' => ' ',
        _ if !character.is_ascii() && character.is_whitespace() => ' ',
        _ => character,
    }
}

/// A tile or the blank, with its byte offset in its word.
#[derive(Clone, Copy)]
pub struct Cell {
    pub value: u64,
    pub offset: usize,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Syntax {
    classes: [Class; 256],
    /// The value of `--blank`, or empty.
    pub blank: Cow<'static, str>,
    /// The value of `--tiles`, or empty.
    pub tiles: Cow<'static, str>,
}

impl Default for Syntax {
    fn default() -> Syntax {
        Syntax::new(&InputFormat::DEFAULT)
    }
}

impl Syntax {
    pub fn new(format: &InputFormat) -> Syntax {
        let InputFormat { blank, tiles, .. } = format;
        let blank_class = if blank.len() == 1 {
            Class::Blank
        } else {
            Class::Other
        };
        // A later entry overrides an earlier one.
        let assignments: [(&[u8], Class); 10] = [
            (b" \t\r\n\x0b\x0c\x1a,\"'`+>", Class::Separator),
            (b";|/", Class::RowEnd),
            (b"([{", Class::OpeningBracket),
            (b")]}", Class::ClosingBracket),
            (b":=", Class::LabelEnd),
            (b"#", Class::Hash),
            (blank.as_bytes(), blank_class),
            (BLANK_SYMBOLS, Class::Blank),
            (tiles.as_bytes(), Class::Other),
            (b"0123456789", Class::Digit),
        ];
        let mut classes = [Class::Other; 256];
        for (bytes, class) in assignments {
            for &byte in bytes {
                classes[byte as usize] = class;
            }
        }
        Syntax {
            classes,
            blank: blank.clone(),
            tiles: tiles.clone(),
        }
    }

    /// Makes `#` an ordinary character, as it is inside a record's field.
    pub fn without_comments(mut self) -> Syntax {
        if self.get_class(b'#') == Class::Hash {
            self.classes[b'#' as usize] = Class::Other;
        }
        self
    }

    #[inline]
    pub fn get_class(&self, byte: u8) -> Class {
        self.classes[byte as usize]
    }

    /// Whether `byte` separates words. A `#` does not count.
    pub fn is_separator(&self, byte: u8) -> bool {
        (Class::Separator..Class::Hash).contains(&self.get_class(byte))
    }

    /// Returns the byte length of the separator at the start of `text`, or 0.
    pub fn measure_separator(&self, text: &[u8]) -> usize {
        let first_chunk = text[..text.len().min(4)].utf8_chunks().next();
        let character = first_chunk.and_then(|chunk| chunk.valid().chars().next());
        let is_separator = |&character: &char| {
            u8::try_from(to_ascii_form(character)).is_ok_and(|byte| self.is_separator(byte))
        };
        character.filter(is_separator).map_or(0, char::len_utf8)
    }

    /// Returns `text` with [`to_ascii_form`] applied to each character that is not a tile or the
    /// blank. The number of characters is unchanged, so columns stay valid.
    pub fn normalize_text(&self, text: &[u8]) -> Vec<u8> {
        let mut normalized = Vec::with_capacity(text.len());
        for chunk in text.utf8_chunks() {
            for mut character in chunk.valid().chars() {
                if !character.is_ascii()
                    && !self.blank.contains(character)
                    && !self.tiles.contains(character)
                {
                    character = to_ascii_form(character);
                }
                normalized.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
            normalized.extend_from_slice(chunk.invalid());
        }
        normalized
    }

    /// Returns the normalized `segment`. Its text is in `buffer` unless it was ASCII.
    #[inline]
    pub fn normalize_segment<'a>(
        &self,
        segment: Segment<'a>,
        buffer: &'a mut Vec<u8>,
    ) -> Segment<'a> {
        if segment.is_ascii {
            return segment;
        }
        *buffer = self.normalize_text(segment.text);
        Segment {
            text: buffer,
            is_ascii: buffer.is_ascii(),
            ..segment
        }
    }

    /// Whether all of `word` is one blank: `--blank`, or one blank symbol repeated.
    pub fn is_blank(&self, word: &[u8]) -> bool {
        let is_repeated_symbol = self.get_class(word[0]) == Class::Blank
            && word.iter().all(|&byte| byte == word[0])
            && word.len() <= MAX_WORD_LENGTH;
        is_repeated_symbol || word == self.blank.as_bytes()
    }

    /// Returns the byte length of the blank at the start of `text`, or 0. A numeric `--blank` only
    /// matches a whole word.
    fn measure_blank(&self, text: &[u8]) -> usize {
        let custom_blank = self.blank.as_bytes();
        if !custom_blank.is_empty()
            && text.starts_with(custom_blank)
            && parse_number(custom_blank).is_none()
        {
            return custom_blank.len();
        }
        usize::from(self.get_class(text[0]) == Class::Blank)
    }

    /// Returns the maximum length of a word of digits that is always a single tile with that value.
    #[inline]
    pub fn get_max_tile_digits(&self, shape: Shape) -> usize {
        match shape.cell_count() {
            _ if !self.tiles.is_empty()
                || self
                    .blank
                    .starts_with(|character: char| character.is_ascii_digit()) =>
            {
                0
            }
            ..=10 => 1,
            11..=16 => 3,
            _ => 18,
        }
    }

    /// Appends the cells of `word` to `cells`. Fails with the offset of the first invalid byte.
    pub fn split_word(
        &self,
        word: &[u8],
        shape: Shape,
        cells: &mut Vec<Cell>,
    ) -> Result<(), usize> {
        let has_only_digits = word.iter().all(u8::is_ascii_digit);
        if has_only_digits
            && self.get_max_tile_digits(shape) == 1
            && word.len() >= shape.column_count
        {
            let create_cell = |(offset, digit): (usize, &u8)| Cell {
                value: (digit - b'0').into(),
                offset,
            };
            cells.extend(word.iter().enumerate().map(create_cell));
            return Ok(());
        }
        // Dashes join parts, each of which is read as a word.
        let mut start_offset = 0;
        while start_offset < word.len() {
            let end_offset = start_offset + self.measure_part(&word[start_offset..]);
            if end_offset > start_offset {
                self.split_part(&word[start_offset..end_offset], start_offset, shape, cells)?;
            } else if start_offset == 0 && word.get(1).is_some_and(u8::is_ascii_digit) {
                // This dash is a minus sign.
                return Err(0);
            }
            start_offset = end_offset + 1;
        }
        Ok(())
    }

    /// Returns the offset of the first dash that is not part of a blank or a tile, or the length.
    fn measure_part(&self, text: &[u8]) -> usize {
        if !text.contains(&b'-') || self.tiles.contains('-') {
            return text.len();
        }
        let mut length = 0;
        while length < text.len() {
            let blank_length = self.measure_blank(&text[length..]);
            if blank_length == 0 && text[length] == b'-' {
                break;
            }
            length += blank_length.max(1);
        }
        length
    }

    fn split_part(
        &self,
        part: &[u8],
        part_offset: usize,
        shape: Shape,
        cells: &mut Vec<Cell>,
    ) -> Result<(), usize> {
        if self.is_blank(part) {
            cells.push(Cell {
                value: 0,
                offset: part_offset,
            });
            return Ok(());
        }
        let is_undelimited = self.is_undelimited(part, shape);
        let mut rest = part;
        while !rest.is_empty() {
            let offset = part_offset + part.len() - rest.len();
            let (value, length) = self
                .parse_first_cell(rest, shape, is_undelimited)
                .ok_or(offset)?;
            cells.push(Cell { value, offset });
            rest = &rest[length..];
        }
        Ok(())
    }

    /// Whether each character of `word` is a cell, rather than each run of digits.
    fn is_undelimited(&self, word: &[u8], shape: Shape) -> bool {
        if !self.tiles.is_empty() {
            return true;
        }
        if shape == Shape::square(4) {
            let is_padded_number = parse_number(word).is_some_and(|value| value <= 16);
            let is_whole_rows = self.count_symbols(word).is_multiple_of(4) || word.len() > 12;
            return word.len() == 1 || is_whole_rows && !is_padded_number;
        }
        shape.cell_count() <= 10 && self.count_symbols(word) >= shape.column_count
    }

    /// Counts the bytes of `word`, with a blank as one.
    fn count_symbols(&self, mut word: &[u8]) -> usize {
        if self.blank.len() < 2 {
            return word.len();
        }
        let mut symbol_count = 0;
        while !word.is_empty() {
            word = &word[self.measure_blank(word).max(1)..];
            symbol_count += 1;
        }
        symbol_count
    }

    /// Returns the value and the byte length of the cell at the start of `text`.
    #[inline]
    fn parse_first_cell(
        &self,
        text: &[u8],
        shape: Shape,
        is_undelimited: bool,
    ) -> Option<(u64, usize)> {
        if let Some(tile) = self.parse_named_tile(text) {
            return Some(tile);
        }
        let blank_length = self.measure_blank(text);
        if blank_length > 0 {
            // `-12` is not the blank `-1` followed by tile 2.
            let may_be_longer_number = !is_undelimited && text[blank_length - 1].is_ascii_digit();
            return (!may_be_longer_number).then_some((0, blank_length));
        }
        if !self.tiles.is_empty() {
            return (text[0] == b'0').then_some((0, 1));
        }
        if is_undelimited {
            let base = if shape == Shape::square(4) { 16 } else { 10 };
            return Some((char::from(text[0]).to_digit(base)?.into(), 1));
        }
        let digit_count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        Some((parse_number(&text[..digit_count])?, digit_count))
    }

    /// Returns the value and the byte length of the `--tiles` character at the start of `text`.
    #[inline]
    fn parse_named_tile(&self, text: &[u8]) -> Option<(u64, usize)> {
        for (tile, character) in (1..).zip(self.tiles.chars()) {
            let buffer = &mut [0; 4];
            let bytes = character.encode_utf8(buffer).as_bytes();
            // Comparing the first byte avoids most calls to `memcmp`.
            if text.first() == bytes.first() && text.starts_with(bytes) {
                return Some((tile, bytes.len()));
            }
        }
        None
    }

    /// Whether `word`, which is not valid cells, may be a mistyped row or board.
    pub fn resembles_cells(&self, word: &[u8], shape: Shape) -> bool {
        let digit_count = count_digits(word);
        let blank_count = word
            .iter()
            .filter(|&&byte| self.get_class(byte) == Class::Blank)
            .count();
        let is_distinct = || (1..word.len()).all(|index| !word[..index].contains(&word[index]));
        let is_letter_board =
            word.len() == shape.cell_count() && word.len() > 4 && blank_count == 1 && is_distinct();
        if is_letter_board || digit_count >= 8 || digit_count >= 3 && word.len() < digit_count + 3 {
            return true;
        }
        let tile_count = (0..word.len())
            .filter(|&offset| self.parse_named_tile(&word[offset..]).is_some())
            .count();
        let character_count = String::from_utf8_lossy(word).chars().count();
        tile_count > 0 && (2 * (tile_count + blank_count) > character_count || character_count == 2)
    }
}
