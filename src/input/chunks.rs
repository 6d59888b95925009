//! Reads a source in chunks. A chunk is the result of one read, and may end anywhere.
//!
//! Chunks start small, because the page faults of a large buffer cost more than solving one case.

use std::fs::File;
use std::io::{self, ErrorKind, Seek, SeekFrom};
use std::ops::Range;

use crate::input::source::Source;

pub const MAX_CHUNK_SIZE: usize = 1 << 18;
const MIN_CHUNK_SIZE: usize = 1 << 12;
const CACHE_LINE_SIZE: usize = 64;

/// The state of the source after a chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StreamState {
    #[default]
    Ready,
    /// The next read may block, because the writer may be waiting for the answers so far.
    Paused,
    Ended,
}

#[derive(Default)]
pub struct Chunk {
    buffer: Vec<u8>,
    range: Range<usize>,
    pub state: StreamState,
}

impl Chunk {
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }

    /// Replaces the text with one `read` of up to `size` bytes, and returns its length.
    fn fill_buffer(
        &mut self,
        size: usize,
        mut read: impl FnMut(&mut [u8]) -> io::Result<usize>,
    ) -> io::Result<usize> {
        self.range = 0..0;
        self.buffer.resize(CACHE_LINE_SIZE + size, 0);
        // The kernel copies fastest to the start of a cache line.
        let start_offset = CACHE_LINE_SIZE - self.buffer.as_ptr().addr() % CACHE_LINE_SIZE;
        let length = loop {
            match read(&mut self.buffer[start_offset..start_offset + size]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.range = start_offset..start_offset + length;
        Ok(length)
    }
}

pub struct Chunks<'a> {
    source: Source<'a>,
    size: usize,
    pub max_size: usize,
}

impl<'a> Chunks<'a> {
    pub fn new(source: Source<'a>) -> Chunks<'a> {
        Chunks {
            source,
            size: MIN_CHUNK_SIZE,
            max_size: MAX_CHUNK_SIZE,
        }
    }

    /// Whether the next read will return without blocking.
    pub fn is_ready(&self) -> bool {
        (self.source.is_ready)()
    }

    pub fn read_chunk(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        let length = chunk.fill_buffer(self.size, |buffer| self.source.reader.read(buffer))?;
        chunk.state = match length {
            0 => StreamState::Ended,
            _ if self.is_ready() => StreamState::Ready,
            _ => StreamState::Paused,
        };
        if length > self.size / 2 {
            self.size = self.max_size.min(4 * self.size);
        }
        Ok(())
    }

    /// Takes the rest of the input for random access. Returns `None` unless the platform is Unix,
    /// the source is a regular file that is not UTF-16, and its offset is at least
    /// [`MIN_CHUNK_SIZE`]. Also returns `None` on an I/O error and on every call after the first.
    pub fn take_file(&mut self) -> Option<FileChunks> {
        // Positional reads move the shared file position on Windows.
        let mut file = self.source.file.take().filter(|_| cfg!(unix))?;
        let offset = file.stream_position().ok()?;
        let mut byte_order_mark = [0; 2];
        read_fully_at(&file, &mut byte_order_mark, 0).ok()?;
        let is_utf16 = matches!(byte_order_mark, [0xff, 0xfe] | [0xfe, 0xff]);
        if is_utf16 || offset < MIN_CHUNK_SIZE as u64 {
            return None;
        }
        // Seek to the end, so that a process that shares the file position does not reread the
        // input.
        let length = file.seek(SeekFrom::End(0)).ok()?.saturating_sub(offset);
        // A short file is read faster through a buffer that is reused several times.
        let size = (length / 8).clamp(MIN_CHUNK_SIZE as u64, self.max_size as u64) as usize;
        Some(FileChunks {
            file,
            offset,
            size: size.next_power_of_two(),
            length,
        })
    }
}

/// The chunks of a file, which several threads can read at once.
pub struct FileChunks {
    file: File,
    /// The file offset of chunk 0.
    offset: u64,
    size: usize,
    /// The number of bytes after `offset` when the file was taken.
    pub length: u64,
}

impl FileChunks {
    pub fn read_chunk(&self, index: u64, chunk: &mut Chunk) -> io::Result<()> {
        let offset = self.offset + index * self.size as u64;
        let length = chunk.fill_buffer(self.size, |buffer| {
            read_fully_at(&self.file, buffer, offset)
        })?;
        chunk.state = if length < self.size {
            StreamState::Ended
        } else {
            StreamState::Ready
        };
        Ok(())
    }
}

/// Reads from `offset` until `buffer` is full or the file ends, and returns the byte count.
fn read_fully_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let read_at = cfg_select! {
        unix => std::os::unix::fs::FileExt::read_at,
        windows => std::os::windows::fs::FileExt::seek_read,
    };
    let mut length = 0;
    while length < buffer.len() {
        match read_at(file, &mut buffer[length..], offset + length as u64)? {
            0 => break,
            read_count => length += read_count,
        }
    }
    Ok(length)
}
