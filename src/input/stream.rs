//! An input as a stream of cases.

use std::io;

use crate::input::cases::Cases;
use crate::input::chunks::{Chunk, Chunks, StreamState};
use crate::input::error::{InputError, ParseResult};
use crate::input::format::InputFormat;
use crate::input::reader::Reader;
use crate::input::source::Source;
use crate::input::suggestions::RejectedInput;

/// The number of bytes at the start of the input on which suggestions are tested.
const MAX_PREFIX_LENGTH: usize = 1 << 16;

#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    Input(Box<InputError>),
}

pub struct CaseStream<'a> {
    format: InputFormat,
    case_offset: u64,
    pub chunks: Chunks<'a>,
    pub reader: Reader,
    /// The result of the latest [`CaseStream::read_cases`].
    pub cases: Cases,
    chunk: Chunk,
    /// Reported after the cases that precede it.
    pending_error: Option<Box<InputError>>,
    /// The start of the input, or `None` if suggestions are disabled.
    prefix: Option<Vec<u8>>,
    /// Whether the caller has read from `chunks` directly, so that `prefix` cannot be extended.
    is_detached: bool,
}

impl<'a> CaseStream<'a> {
    /// Cases are numbered from `case_offset + 1`.
    pub fn new(
        source: Source<'a>,
        format: &InputFormat,
        case_offset: u64,
        suggests_options: bool,
    ) -> CaseStream<'a> {
        CaseStream {
            format: format.clone(),
            case_offset,
            chunks: Chunks::new(source),
            reader: Reader::new(format, case_offset),
            cases: Cases::default(),
            chunk: Chunk::default(),
            pending_error: None,
            prefix: suggests_options.then(Vec::new),
            is_detached: false,
        }
    }

    /// Whether the stream has not ended or been closed, and has no pending error.
    pub fn is_readable(&self) -> bool {
        self.pending_error.is_none() && self.chunk.state != StreamState::Ended && !self.is_detached
    }

    /// Records that the caller has read the rest of `chunks` itself, up to any `error`.
    pub fn close(&mut self, error: Option<Box<InputError>>) {
        self.is_detached = true;
        self.pending_error = error;
    }

    /// Reads one chunk into `self.cases`, which may stay empty. Returns `false` at the end.
    pub fn read_cases(&mut self) -> Result<bool, ReadError> {
        if let Some(mut error) = self.pending_error.take() {
            self.add_suggestions(&mut error);
            return Err(ReadError::Input(error));
        }
        if !self.is_readable() {
            return Ok(false);
        }
        self.read_chunk().map_err(ReadError::Io)?;
        self.cases.clear();
        self.pending_error = self
            .reader
            .read_bytes(self.chunk.text(), self.chunk.state, &mut self.cases)
            .err();
        Ok(true)
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        self.chunks.read_chunk(&mut self.chunk)?;
        if let Some(prefix) = &mut self.prefix {
            let text = self.chunk.text();
            prefix.extend_from_slice(&text[..text.len().min(MAX_PREFIX_LENGTH - prefix.len())]);
        }
        Ok(())
    }

    fn add_suggestions(&mut self, error: &mut InputError) {
        let has_capacity = |stream: &Self| {
            stream
                .prefix
                .as_ref()
                .is_some_and(|prefix| prefix.len() < MAX_PREFIX_LENGTH)
        };
        // Also test suggestions on the text after the error, if it can be read without blocking.
        while has_capacity(self)
            && self.is_readable()
            && self.chunks.is_ready()
            && self.read_chunk().is_ok()
        {}
        let Some(text) = &self.prefix else {
            return;
        };
        let relative_error = InputError {
            case: error.case - self.case_offset,
            ..error.clone()
        };
        let input = RejectedInput {
            format: self.format.clone(),
            text,
            is_complete: self.chunk.state == StreamState::Ended && has_capacity(self),
            has_valid_case: self.reader.get_last_case_number() > self.case_offset,
            error: &relative_error,
        };
        error.suggestions = input.find_suggestions();
    }
}

/// Returns every case of `text`, and the format as inferred from it.
pub fn read_all_cases(text: &[u8], format: &InputFormat) -> ParseResult<(Cases, InputFormat)> {
    let mut stream = CaseStream::new(Source::new(text), format, 0, false);
    let mut cases = Cases::default();
    loop {
        match stream.read_cases() {
            Ok(true) => cases.append(&mut stream.cases),
            Ok(false) => return Ok((cases, stream.reader.get_format())),
            Err(ReadError::Input(error)) => return Err(error),
            Err(ReadError::Io(error)) => unreachable!("reading from memory failed: {error}"),
        }
    }
}
