//! Parses text that has no fixed layout on several threads.
//!
//! The reader's state at a chunk is unknown until the previous chunk is parsed. So a thread guesses
//! it: it reads a few cases with a reader from an earlier chunk, and then parses the rest. The result
//! is used only if the true reader reaches the same state at the same offset.

use std::ops::Range;

use crate::input::cases::Cases;
use crate::input::chunks::StreamState;
use crate::input::reader::Reader;

/// The number of lines that are tried as the start of a case. An indented JSON record has about 25.
const MAX_START_ATTEMPTS: usize = 64;
/// These cases overwrite the state that the earlier chunk left in the reader.
const WARM_UP_CASE_COUNT: usize = 3;
/// The end of the last whole case is searched for in this fraction of the text.
const END_MARGIN_DIVISOR: usize = 64;

pub struct Speculation {
    /// The part of the text that was parsed, and the reader at each end of it.
    pub range: Range<usize>,
    pub start_reader: Reader,
    pub end_reader: Reader,
}

impl Speculation {
    /// Parses most of `text` into `cases`. `snapshot` must be between cases. Returns `None` if no
    /// start of a case is found, or on any input error.
    pub fn parse_text(text: &[u8], snapshot: &Reader, cases: &mut Cases) -> Option<Speculation> {
        let (start_offset, start_reader) = memchr::memchr_iter(b'\n', text)
            .take(MAX_START_ATTEMPTS)
            .find_map(|offset| warm_up_reader(snapshot.clone(), text, offset + 1))?;
        let margin_start = text.len() - text.len() / END_MARGIN_DIVISOR;
        let mut end_offset = memchr::memrchr(b'\n', &text[..margin_start])? + 1;
        let mut end_reader = start_reader.clone();
        cases.clear();
        let body = text.get(start_offset..end_offset)?;
        let result = end_reader.read_bytes(body, StreamState::Ready, cases);
        result.ok()?;
        if !end_reader.is_between_cases() {
            end_offset = end_reader.read_through_case(text, end_offset, cases).ok()?;
        }
        end_reader.is_between_cases().then_some(Speculation {
            range: start_offset..end_offset,
            start_reader,
            end_reader,
        })
    }
}

/// Reads [`WARM_UP_CASE_COUNT`] cases from `offset`. Returns the offset and the reader after them.
fn warm_up_reader(mut reader: Reader, text: &[u8], mut offset: usize) -> Option<(usize, Reader)> {
    let mut cases = Cases::default();
    for _ in 0..WARM_UP_CASE_COUNT {
        offset = reader.read_through_case(text, offset, &mut cases).ok()?;
    }
    Some((offset, reader))
}
