//! Classifies positional arguments as files, standard input or inline boards.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use crate::cli::exit::{CliResult, Exit, print_to_stderr};
use crate::input::cases::Cases;
use crate::input::format::InputFormat;
use crate::input::source::Source;
use crate::input::stream::CaseStream;
use crate::input::syntax::{Syntax, count_digits};
use crate::input::text::{Content, classify_text};
use crate::problem::error::PipelineError;

pub enum InputOrigin {
    File(PathBuf),
    /// The joined text of consecutive arguments that contain cells.
    Arguments(String),
}

impl InputOrigin {
    pub fn format_name(&self) -> String {
        match self {
            InputOrigin::File(path) if path == Path::new("-") => "<stdin>".into(),
            InputOrigin::File(path) => path.to_string_lossy().into(),
            InputOrigin::Arguments(_) => "<arguments>".into(),
        }
    }

    pub fn open_source(&self) -> Result<Source<'_>, PipelineError> {
        match self {
            InputOrigin::File(path) => open_path(path),
            InputOrigin::Arguments(text) => Ok(Source::new(text.as_bytes())),
        }
    }

    /// Appends this input's cases to `cases`. Stops early once `cases` has more than `max_count`.
    pub fn append_cases(
        &self,
        format: &InputFormat,
        suggests_options: bool,
        max_count: usize,
        cases: &mut Cases,
    ) -> CliResult {
        let to_exit = |error| Exit::from_pipeline_error(error, &self.format_name());
        let source = self.open_source().map_err(to_exit)?;
        let mut stream = CaseStream::new(source, format, cases.len() as u64, suggests_options);
        while cases.len() <= max_count
            && stream.read_cases().map_err(|error| to_exit(error.into()))?
        {
            cases.append(&mut stream.cases);
        }
        Ok(())
    }
}

/// Opens the file at `path`, or standard input if `path` is `-`.
pub fn open_path(path: &Path) -> Result<Source<'static>, PipelineError> {
    let source = if path == Path::new("-") {
        Source::from_stdin()
    } else {
        File::open(path).and_then(Source::from_file)
    };
    source.map_err(PipelineError::Read)
}

/// Returns the inputs in order. Consecutive `arguments` that contain cells form one input.
pub fn list_inputs(arguments: &[PathBuf], format: &InputFormat) -> Vec<InputOrigin> {
    if arguments.is_empty() {
        if io::stdin().is_terminal() {
            let expected = if format.goal.is_some() {
                "a board, such as 283104765"
            } else {
                "a start and a goal, such as 283104765 123804765"
            };
            let eof_key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
            print_to_stderr(format_args!(
                "ninegrid: waiting for {expected}. {eof_key} ends the input; see --help"
            ));
        }
        return vec![InputOrigin::File("-".into())];
    }
    let mut inputs = Vec::new();
    for (index, argument) in arguments.iter().enumerate() {
        let follows_cells = matches!(inputs.last(), Some(InputOrigin::Arguments(_)));
        let has_adjacent_argument = follows_cells || index + 1 < arguments.len();
        let cells = argument
            .to_str()
            .filter(|text| is_inline_input(text, format, has_adjacent_argument));
        match (cells.filter(|_| !argument.exists()), inputs.last_mut()) {
            (Some(cells), Some(InputOrigin::Arguments(text))) => append_argument(text, cells),
            (Some(cells), _) => inputs.push(InputOrigin::Arguments(cells.into())),
            (None, _) => inputs.push(InputOrigin::File(argument.clone())),
        }
    }
    inputs
}

/// Appends `argument` as a new line, which preserves rows. Consecutive single cells share a line.
fn append_argument(text: &mut String, argument: &str) {
    let previous = text.rsplit([' ', '\n']).next().unwrap_or_default();
    let are_single_cells = previous.len() <= 2 && argument.len() <= 2;
    text.push(if are_single_cells { ' ' } else { '\n' });
    text.push_str(argument);
}

/// Whether the argument `text` contains cells. An isolated word of letters, such as `a` or `face`,
/// is treated as a file name rather than as hexadecimal tiles.
fn is_inline_input(text: &str, format: &InputFormat, has_adjacent_argument: bool) -> bool {
    let syntax = Syntax::new(format);
    let normalized = syntax.normalize_text(text.as_bytes());
    let is_bracketed =
        normalized.starts_with(b"[") && normalized.ends_with(b"]") || normalized.starts_with(b"{");
    let has_cells = is_bracketed || classify_text(&syntax, &normalized) == Content::Cells;
    let is_single_cell = text.len() == 1 || !text.is_empty() && syntax.is_blank(text.as_bytes());
    let is_unambiguous = count_digits(&normalized) > 0
        || !format.tiles.is_empty()
        || has_adjacent_argument && is_single_cell;
    has_cells && is_unambiguous && text != "-"
}
