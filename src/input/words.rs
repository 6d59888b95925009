//! An input as a stream of words, for the formats that contain no boards.

use std::io;

use crate::input::chunks::{Chunk, Chunks, StreamState};
use crate::input::error::ParseResult;
use crate::input::lines::{LineSplitter, Position, Segment};
use crate::input::source::Source;
use crate::input::syntax::{Class, Syntax};
use crate::input::tokenizer::Tokenizer;

pub trait WordConsumer {
    fn push_word(&mut self, word: &[u8], position: Position) -> ParseResult;

    fn end_line(&mut self) -> ParseResult {
        Ok(())
    }
}

pub struct WordStream<'a> {
    chunks: Chunks<'a>,
    chunk: Chunk,
    splitter: LineSplitter,
    syntax: Syntax,
    is_in_comment: bool,
}

impl<'a> WordStream<'a> {
    pub fn new(source: Source<'a>) -> WordStream<'a> {
        WordStream {
            chunks: Chunks::new(source),
            chunk: Chunk::default(),
            splitter: LineSplitter::default(),
            syntax: Syntax::default(),
            is_in_comment: false,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.chunk.state == StreamState::Ended
    }

    /// Reads one chunk, and passes the words of the lines that it completes to `consumer`.
    pub fn read_words(&mut self, consumer: &mut impl WordConsumer) -> io::Result<ParseResult> {
        self.chunks.read_chunk(&mut self.chunk)?;
        let consume = |segment: Segment| {
            read_segment(&self.syntax, segment, &mut self.is_in_comment, consumer)
        };
        Ok(match self.chunk.state {
            StreamState::Ended => self.splitter.finish(consume),
            _ => self.splitter.split_chunk(self.chunk.text(), consume),
        })
    }
}

#[inline]
fn read_segment(
    syntax: &Syntax,
    segment: Segment,
    is_in_comment: &mut bool,
    consumer: &mut impl WordConsumer,
) -> ParseResult {
    let mut buffer = Vec::new();
    let segment = syntax.normalize_segment(segment, &mut buffer);
    for token in Tokenizer::new(syntax, segment.text) {
        *is_in_comment |= token.class == Class::Hash;
        if *is_in_comment {
            break;
        }
        if token.is_word() {
            consumer.push_word(token.text, segment.get_position(token.offset))?;
        }
    }
    if segment.ends_line {
        *is_in_comment = false;
        consumer.end_line()?;
    }
    Ok(())
}
