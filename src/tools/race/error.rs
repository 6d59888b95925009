//! The errors that abort a race. A solution's own failure is a verdict instead.

use std::io;
use std::path::PathBuf;

use crate::problem::error::PipelineError;
use crate::tools::generate::GenerateError;
use crate::tools::process::RunResult;

#[derive(Debug, thiserror::Error)]
pub enum RaceError {
    #[error("cannot run {}: {}", .0.display(), .1)]
    Launch(PathBuf, io::Error),
    #[error("cannot use the temporary directory: {0}")]
    TemporaryDirectory(io::Error),
    #[error("the race was interrupted")]
    Interrupted,
    #[error("cannot solve a test input: {0}")]
    Input(PipelineError),
    #[error(transparent)]
    Generate(#[from] GenerateError),
    #[error("ninegrid's baseline run failed ({:?})\n{}", .0.termination, .0.stderr_tail.trim_end())]
    BaselineRun(Box<RunResult>),
}
