//! Sources of text, decoded to UTF-8.

use std::fs::File;
use std::io::{self, Read};

use crate::system::stdin;

pub struct Source<'a> {
    pub reader: Box<dyn Read + Send + 'a>,
    /// Whether the next read will return without blocking.
    pub is_ready: fn() -> bool,
    /// The file that `reader` reads, if it is a regular file.
    pub file: Option<File>,
}

/// Decodes `input` to UTF-8 according to its byte-order mark, if it has one.
pub fn decode_stream<'a>(input: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
    let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Box::new(builder.utf8_passthru(true).strip_bom(true).build(input))
}

/// Reads all of `input`, decoded by [`decode_stream`].
pub fn read_decoded(input: impl Read + Send) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    decode_stream(input).read_to_end(&mut text)?;
    Ok(text)
}

impl<'a> Source<'a> {
    /// Creates a source whose reads never block on the program's output, such as text in memory.
    pub fn new(input: impl Read + Send + 'a) -> Source<'a> {
        Source {
            reader: decode_stream(input),
            is_ready: || true,
            file: None,
        }
    }

    /// Creates a source whose reads may block until the previous answers are written.
    pub fn from_interactive(input: impl Read + Send + 'a) -> Source<'a> {
        Source {
            is_ready: || false,
            ..Source::new(input)
        }
    }

    pub fn from_file(file: File) -> io::Result<Source<'a>> {
        if !stdin::is_regular_file(&file) {
            return Ok(Source::from_interactive(file));
        }
        Ok(Source {
            file: Some(file.try_clone()?),
            ..Source::new(file)
        })
    }

    pub fn from_stdin() -> io::Result<Source<'a>> {
        if let Some(file) = stdin::try_clone_as_file() {
            return Source::from_file(file);
        }
        stdin::grow_pipe_buffer();
        Ok(Source {
            is_ready: stdin::is_ready,
            ..Source::new(io::stdin())
        })
    }
}
