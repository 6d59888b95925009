//! A contestant's output, read one answer at a time, and its rejection.

use std::io::Read;

use crate::tools::check::lines::{OutputReader, count_lines, find_mismatch, quote_line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RejectionKind {
    WrongAnswer,
    /// The output does not match the problem's format, or has text after the last answer.
    Malformed,
    /// The output ends before this case's answer.
    Truncated,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("case {case_number}: {reason}")]
pub struct Rejection {
    pub case_number: u64,
    pub kind: RejectionKind,
    pub reason: String,
}

pub struct ContestantOutput<'a> {
    pub reader: OutputReader<'a>,
    /// The most recently read answer.
    pub answer: Vec<u8>,
    pub rejection: Option<Rejection>,
}

impl<'a> ContestantOutput<'a> {
    pub fn new(output: impl Read + Send + 'a) -> Self {
        ContestantOutput {
            reader: OutputReader::new(output),
            answer: Vec::new(),
            rejection: None,
        }
    }

    pub fn reject_case(&mut self, case_number: u64, kind: RejectionKind, reason: String) {
        self.rejection = Some(Rejection {
            case_number,
            kind,
            reason,
        });
    }

    /// Reads as many lines as `expected` has, or as many tokens if `by_tokens`. Returns `false` if
    /// the output is rejected, by this call or an earlier one.
    pub fn read_answer(&mut self, case_number: u64, expected: &[u8], by_tokens: bool) -> bool {
        if self.rejection.is_some() {
            return false;
        }
        let is_eof = if by_tokens {
            self.reader.read_tokens(expected, &mut self.answer)
        } else {
            self.reader
                .read_lines(count_lines(expected), &mut self.answer)
        };
        match is_eof {
            Ok(true) if let Some((line, _)) = find_mismatch(expected, &self.answer) => {
                let reason = format!("expected {}, but the output has ended", quote_line(line));
                self.reject_case(case_number, RejectionKind::Truncated, reason);
            }
            Ok(_) => {}
            Err(error) => {
                self.reject_case(case_number, RejectionKind::Malformed, error.to_string())
            }
        }
        self.rejection.is_none()
    }

    /// Returns `None` if `self.answer` matches `expected`.
    pub fn describe_mismatch(&self, expected: &[u8]) -> Option<String> {
        let (expected, actual) = find_mismatch(expected, &self.answer)?;
        let (expected, actual) = (quote_line(expected), quote_line(actual));
        Some(format!("expected {expected}, found {actual}"))
    }

    /// Rejects the output if it has text after the answer to `get_last_case_number`.
    pub fn check_eof(&mut self, get_last_case_number: u64) {
        if self.rejection.is_some() {
            return;
        }
        let reason = match self.reader.read_nonempty_line() {
            Ok(None) => return,
            Ok(Some(line)) => format!(
                "expected the end of the output, found {}",
                quote_line(&line)
            ),
            Err(error) => error.to_string(),
        };
        self.reject_case(get_last_case_number, RejectionKind::Malformed, reason);
    }
}
