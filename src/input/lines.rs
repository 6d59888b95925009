//! Splits chunks into lines, and long lines into segments.
//!
//! The segments depend only on the bytes, never on chunk boundaries. Every parser consumes
//! segments, so no result depends on the timing of a pipe.

use memchr::{memchr2, memmem};

/// A longer line is split, so that memory use is bounded.
const MAX_SEGMENT_LENGTH: usize = 1 << 14;
/// A long line is split within this many bytes before [`MAX_SEGMENT_LENGTH`].
const SPLIT_WINDOW_LENGTH: usize = 512;
/// The separators after which a long line may be split, in order of precedence.
const SPLIT_SEPARATORS: [&str; 9] = [" ", "\t", ",", "，", "、", "\u{3000}", "/", ";", "|"];

/// A 1-based position in a text. `column` counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

impl Default for Position {
    fn default() -> Position {
        Position { line: 1, column: 1 }
    }
}

impl Position {
    /// Returns the position after `text`, which has no line break.
    pub fn advance_past(self, text: &[u8]) -> Position {
        let character_count = text
            .iter()
            .filter(|&&byte| is_character_start(byte))
            .count();
        Position {
            column: self.column + character_count as u64,
            ..self
        }
    }
}

fn is_character_start(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

/// A line, or a part of a long line, without the line break.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub text: &'a [u8],
    pub position: Position,
    pub ends_line: bool,
    pub is_ascii: bool,
}

impl Segment<'_> {
    pub fn is_whole_line(&self) -> bool {
        self.position.column == 1 && self.ends_line
    }

    /// Returns the position of the byte at `offset`.
    #[inline]
    pub fn get_position(&self, offset: usize) -> Position {
        if !self.is_ascii {
            return self.position.advance_past(&self.text[..offset]);
        }
        Position {
            column: self.position.column + offset as u64,
            ..self.position
        }
    }
}

/// Segments that are buffered until their format is known.
#[derive(Clone, Default)]
pub struct SegmentBuffer {
    segments: Vec<(Vec<u8>, Segment<'static>)>,
    /// An estimate of the memory in use.
    pub byte_count: usize,
}

impl SegmentBuffer {
    pub fn push(&mut self, segment: Segment) {
        self.byte_count += segment.text.len() + size_of::<(Vec<u8>, Segment)>();
        self.segments.push((
            segment.text.to_vec(),
            Segment {
                text: &[],
                ..segment
            },
        ));
    }

    pub fn iter(&self) -> impl Iterator<Item = Segment<'_>> {
        self.segments
            .iter()
            .map(|(text, segment)| Segment { text, ..*segment })
    }
}

#[derive(Clone, Default)]
pub struct LineSplitter {
    /// The buffered bytes of the incomplete segment.
    pending: Vec<u8>,
    /// The start position of the next segment.
    pub position: Position,
    is_after_carriage_return: bool,
}

impl LineSplitter {
    pub fn is_at_line_start(&self) -> bool {
        self.pending.is_empty() && self.position.column == 1 && !self.is_after_carriage_return
    }

    /// Calls `consume` with each segment that `bytes` completes. LF, CRLF and CR each end a line.
    #[inline]
    pub fn split_chunk<E>(
        &mut self,
        mut bytes: &[u8],
        mut consume: impl FnMut(Segment) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Some(&first_byte) = bytes.first() {
            if std::mem::take(&mut self.is_after_carriage_return) && first_byte == b'\n' {
                bytes = &bytes[1..];
                continue;
            }
            let line_break_offset = memchr2(b'\n', b'\r', bytes);
            let mut text = &bytes[..line_break_offset.unwrap_or(bytes.len())];
            let mut pending = std::mem::take(&mut self.pending);
            if !pending.is_empty() {
                pending.extend_from_slice(text);
                text = &pending;
            }
            while text.len() > MAX_SEGMENT_LENGTH {
                let (head, rest) = text.split_at(find_split_offset(text));
                consume(self.create_segment(head, false))?;
                text = rest;
            }
            let Some(line_break_offset) = line_break_offset else {
                self.pending = text.to_vec();
                break;
            };
            consume(self.create_segment(text, true))?;
            self.is_after_carriage_return = bytes[line_break_offset] == b'\r';
            bytes = &bytes[line_break_offset + 1..];
        }
        Ok(())
    }

    /// Calls `consume` with the last line, if it has no line break.
    pub fn finish<E>(&mut self, consume: impl FnMut(Segment) -> Result<(), E>) -> Result<(), E> {
        if self.pending.is_empty() {
            return Ok(());
        }
        self.split_chunk(b"\n", consume)
    }

    #[inline]
    fn create_segment<'a>(&mut self, text: &'a [u8], ends_line: bool) -> Segment<'a> {
        let position = self.position;
        self.position = match ends_line {
            true => Position {
                line: position.line + 1,
                column: 1,
            },
            false => position.advance_past(text),
        };
        Segment {
            text,
            position,
            ends_line,
            is_ascii: text.is_ascii(),
        }
    }
}

/// Calls `consume` with each segment of a complete `text`.
pub fn split_text<E>(
    text: &[u8],
    mut consume: impl FnMut(Segment) -> Result<(), E>,
) -> Result<(), E> {
    let mut splitter = LineSplitter::default();
    splitter.split_chunk(text, &mut consume)?;
    splitter.finish(consume)
}

/// Returns the offset at which to split `text`, which is longer than [`MAX_SEGMENT_LENGTH`].
fn find_split_offset(text: &[u8]) -> usize {
    let window_start = MAX_SEGMENT_LENGTH - SPLIT_WINDOW_LENGTH;
    let window = &text[window_start..MAX_SEGMENT_LENGTH];
    // A split between two numbers cannot be inside a label.
    let is_between_numbers = |&[before, middle, after]: &[u8; 3]| {
        before.is_ascii_digit() && matches!(middle, b' ' | b',') && after.is_ascii_digit()
    };
    if let Some(offset) = window.array_windows().rposition(is_between_numbers) {
        return window_start + offset + 2;
    }
    for separator in SPLIT_SEPARATORS {
        if let Some(offset) = memmem::rfind(window, separator.as_bytes()) {
            return window_start + offset + separator.len();
        }
    }
    // The window is inside one word. Both parts stay long enough to be read as undelimited cells.
    let first_half = &window[..SPLIT_WINDOW_LENGTH / 2];
    let is_digit_run = |run: &[u8; 5]| run.iter().all(u8::is_ascii_digit);
    let offset = match first_half.array_windows().position(is_digit_run) {
        Some(offset) => Some(offset + 2),
        None if let Some(offset) = memchr::memchr(b'-', first_half) => Some(offset + 1),
        None => first_half.iter().position(|&byte| is_character_start(byte)),
    };
    window_start + offset.unwrap_or(0)
}
