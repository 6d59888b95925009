//! Reads and compares output as judges do: whitespace at the end of a line or of the file is
//! ignored.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use crate::input::source::decode_stream;

/// Bounds memory use. Some judges accept a path of any length, but none needs a longer line.
const MAX_LINE_BYTES: u64 = 1 << 24;
const MAX_QUOTED_BYTES: usize = 100;

pub struct OutputReader<'a> {
    /// Text that has been pushed back. It is read before `reader`.
    pending: VecDeque<u8>,
    reader: BufReader<Box<dyn Read + Send + 'a>>,
}

impl<'a> OutputReader<'a> {
    pub fn new(output: impl Read + Send + 'a) -> Self {
        OutputReader {
            pending: VecDeque::new(),
            reader: BufReader::with_capacity(1 << 16, decode_stream(output)),
        }
    }

    fn as_stream(&mut self) -> impl BufRead {
        (&mut self.pending).chain(&mut self.reader)
    }

    /// Pushes `text` back, so that it is read next.
    pub fn unread_text(&mut self, mut text: &[u8]) {
        // `read_lines` pads with empty lines at EOF. Pushing those back would hide the EOF.
        if self.as_stream().fill_buf().is_ok_and(<[u8]>::is_empty) {
            text = text.trim_ascii_end();
        }
        for &byte in text.iter().rev() {
            self.pending.push_front(byte);
        }
    }

    /// Replaces `out` with the next `line_count` lines, without trailing whitespace. Lines past EOF
    /// are empty. Returns `true` if all lines were past EOF.
    pub fn read_lines(&mut self, line_count: usize, out: &mut Vec<u8>) -> io::Result<bool> {
        let mut is_eof = true;
        let mut stream = self.as_stream();
        out.clear();
        for _ in 0..line_count {
            let line_start = out.len();
            let length = (&mut stream).take(MAX_LINE_BYTES).read_until(b'\n', out)?;
            if length as u64 == MAX_LINE_BYTES {
                let message = format!("a line is longer than {} MB", MAX_LINE_BYTES >> 20);
                return Err(io::Error::new(ErrorKind::InvalidData, message));
            }
            is_eof &= length == 0;
            out.truncate(line_start + out[line_start..].trim_ascii_end().len());
            out.push(b'\n');
        }
        Ok(is_eof)
    }

    /// Replaces `out` with as many tokens as `expected` has, separated as in `expected`. Returns
    /// `true` if there was no token before EOF.
    pub fn read_tokens(&mut self, expected: &[u8], out: &mut Vec<u8>) -> io::Result<bool> {
        let mut is_eof = true;
        out.clear();
        for line in split_lines(expected) {
            for segment in line.split_inclusive(|&byte| byte == b' ') {
                if segment != b" " {
                    is_eof &= !self.read_token(out)?;
                }
                out.extend(segment.ends_with(b" ").then_some(b' '));
            }
            out.push(b'\n');
        }
        Ok(is_eof)
    }

    /// Appends the next token to `out`. Returns `false` if there is none.
    fn read_token(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let token_start = out.len();
        for byte in self.as_stream().take(MAX_LINE_BYTES).bytes() {
            match byte? {
                byte if !byte.is_ascii_whitespace() => out.push(byte),
                _ if out.len() > token_start => break,
                _ => {}
            }
        }
        Ok(out.len() > token_start)
    }

    pub fn read_nonempty_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while !self.read_lines(1, &mut line)? {
            if line != b"\n" {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Consumes `expected`, skipping extra whitespace at line ends. Returns `false` on a mismatch.
    pub fn consume_expected(&mut self, mut expected: &[u8]) -> bool {
        let mut stream = self.as_stream();
        while !expected.is_empty() {
            let Ok(actual @ [_, ..]) = stream.fill_buf() else {
                return false;
            };
            let length = actual.len().min(expected.len());
            if actual[..length] == expected[..length] {
                expected = &expected[length..];
            } else {
                for &byte in &actual[..length] {
                    let is_match = byte == expected[0];
                    if !is_match && !(expected[0] == b'\n' && byte.is_ascii_whitespace()) {
                        return false;
                    }
                    expected = &expected[usize::from(is_match)..];
                }
            }
            stream.consume(length);
        }
        true
    }
}

/// Splits `text` into lines without trailing whitespace.
fn split_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
}

pub fn split_tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

pub fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Returns the first pair of lines that differ. The shorter text is padded with empty lines.
pub fn find_mismatch<'a>(expected: &'a [u8], actual: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    if expected == actual {
        return None;
    }
    let pad_lines = |text| split_lines(text).chain(std::iter::repeat(&[][..]));
    let line_count = 1 + count_lines(expected).max(count_lines(actual));
    pad_lines(expected)
        .zip(pad_lines(actual))
        .take(line_count)
        .find(|(expected, actual)| expected != actual)
}

/// Formats `line` for an error message.
pub fn quote_line(line: &[u8]) -> String {
    let line = line.trim_ascii_end();
    match line.len() {
        0 => "an empty line".into(),
        1..=MAX_QUOTED_BYTES => format!("{:?}", String::from_utf8_lossy(line)),
        _ => format!(
            "{:?}...",
            String::from_utf8_lossy(&line[..MAX_QUOTED_BYTES])
        ),
    }
}
