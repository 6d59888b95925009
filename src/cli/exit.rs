//! Exit codes, error messages, and writes to the standard streams.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::cli::suggestions::format_suggestions;
use crate::problem::error::PipelineError;

/// An early exit from a command.
pub struct Exit {
    pub code: u8,
    /// Printed to standard error.
    pub message: Option<String>,
}

pub type CliResult<T = ()> = Result<T, Exit>;

impl Exit {
    pub fn new(code: u8, message: impl Display) -> Exit {
        Exit {
            code,
            message: Some(message.to_string()),
        }
    }

    /// Exit code 1: invalid input, an I/O error, or an exceeded limit.
    pub fn failure(message: impl Display) -> Exit {
        Exit::new(1, message)
    }

    /// Exit code 2: invalid options.
    pub fn usage(message: impl Display) -> Exit {
        Exit::new(2, message)
    }

    pub fn from_code(code: u8) -> Exit {
        Exit {
            code,
            message: None,
        }
    }

    /// `operation` is a verb, such as "read".
    pub fn from_file_error(operation: &str, path: impl AsRef<Path>, error: io::Error) -> Exit {
        let path = path.as_ref().display();
        Exit::failure(format!("cannot {operation} {path}: {error}"))
    }

    pub fn from_pipeline_error(error: PipelineError, input_name: &str) -> Exit {
        match error {
            PipelineError::Read(error) => Exit::from_file_error("read", input_name, error),
            PipelineError::Write(error) => Exit::from_output_error(error),
            PipelineError::Input(error) => {
                let suggestions = format_suggestions(&error.suggestions);
                Exit::failure(format!("{input_name}:{error}{suggestions}"))
            }
            PipelineError::Search {
                case_number: case,
                error: limit,
            } => Exit::failure(format!("{input_name}: case {case}: {limit}")),
        }
    }

    /// A broken pipe, as in `ninegrid | head`, exits with 0.
    pub fn from_output_error(error: io::Error) -> Exit {
        match error.kind() {
            ErrorKind::BrokenPipe => Exit::from_code(0),
            _ => Exit::failure(format!("cannot write the output: {error}")),
        }
    }

    pub fn with_code(self, code: u8) -> Exit {
        Exit { code, ..self }
    }
}

/// Unlike `print!`, does not panic if standard output is closed or full.
pub fn print_to_stdout(text: impl AsRef<[u8]>) -> CliResult {
    let mut stdout = io::stdout();
    stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush())
        .map_err(Exit::from_output_error)
}

/// Prints `line` and a newline in one write. An I/O error is ignored, since it cannot be reported.
pub fn print_to_stderr(line: impl Display) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}

/// Formats `count` and pluralizes `noun`, as in "1,000 cases".
pub fn format_count(count: u64, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{} {noun}{suffix}", indicatif::HumanCount(count))
}
