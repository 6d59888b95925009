//! A buffered writer with explicit flush points.

use std::io::{self, Write};

const DEFAULT_FLUSH_THRESHOLD: usize = 1 << 16;

/// Aligned writes of whole blocks of this size to a file are twice as fast as unaligned ones.
const BLOCK_SIZE: usize = 1 << 17;

pub struct Writer<'a> {
    pub buffer: Vec<u8>,
    /// The buffer length at which [`Writer::flush_if_full`] flushes. It is checked between cases,
    /// and between the boards of one answer.
    pub flush_threshold: usize,
    /// The number of bytes written so far, modulo [`BLOCK_SIZE`].
    block_offset: usize,
    output: &'a mut (dyn Write + Send),
}

impl<'a> Writer<'a> {
    pub fn new(output: &'a mut (dyn Write + Send)) -> Writer<'a> {
        Writer {
            buffer: Vec::new(),
            flush_threshold: DEFAULT_FLUSH_THRESHOLD,
            block_offset: 0,
            output,
        }
    }

    #[inline]
    pub fn push(&mut self, text: impl AsRef<[u8]>) {
        self.buffer.extend_from_slice(text.as_ref());
    }

    #[inline]
    pub fn flush_if_full(&mut self) -> io::Result<()> {
        if self.buffer.len() < self.flush_threshold {
            Ok(())
        } else {
            self.flush()
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.write_prefix(self.buffer.len())?;
        self.output.flush()
    }

    /// Writes the buffer up to its last block boundary, and retains the remainder.
    pub fn write_aligned_blocks(&mut self) -> io::Result<()> {
        let end = (self.block_offset + self.buffer.len()) / BLOCK_SIZE * BLOCK_SIZE;
        self.write_prefix(end.saturating_sub(self.block_offset))
    }

    fn write_prefix(&mut self, length: usize) -> io::Result<()> {
        self.output.write_all(&self.buffer[..length])?;
        self.buffer.drain(..length);
        self.block_offset = (self.block_offset + length) % BLOCK_SIZE;
        Ok(())
    }
}

/// Calls `write` with an in-memory writer, and returns its output.
pub fn capture_output(write: impl FnOnce(&mut Writer) -> io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    write(&mut writer)
        .and_then(|()| writer.flush())
        .expect("writing to a `Vec` cannot fail");
    bytes
}

#[inline]
pub fn push_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Appends `numbers`, separated by spaces and followed by a line feed.
pub fn push_number_line(out: &mut Vec<u8>, numbers: impl IntoIterator<Item = impl itoa::Integer>) {
    for (index, number) in numbers.into_iter().enumerate() {
        if index > 0 {
            out.push(b' ');
        }
        push_number(out, number);
    }
    out.push(b'\n');
}
