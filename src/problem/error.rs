//! The errors that abort the processing of an input.

use std::io;

use crate::input::error::InputError;
use crate::input::stream::ReadError;
use crate::system::monitor::SearchError;

#[derive(Debug, thiserror::Error)]
pub enum PipelineError {
    #[error("cannot read the input: {0}")]
    Read(io::Error),
    #[error("cannot write the output: {0}")]
    Write(io::Error),
    #[error(transparent)]
    Input(#[from] Box<InputError>),
    #[error("case {case_number}: {error}")]
    Search {
        case_number: u64,
        error: SearchError,
    },
}

impl From<ReadError> for PipelineError {
    fn from(error: ReadError) -> PipelineError {
        match error {
            ReadError::Io(error) => PipelineError::Read(error),
            ReadError::Input(error) => PipelineError::Input(error),
        }
    }
}
