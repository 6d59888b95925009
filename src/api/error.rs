//! The library's errors.

use std::io;

use crate::input::error::InputError;
use crate::problem::error::PipelineError;
use crate::system::monitor::{SearchError, StopReason};

/// The error type of the library's fallible functions.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A board, a move or an order is invalid. The message names the cause.
    #[error("{0}")]
    Invalid(String),
    /// An input text is invalid. The error includes its line and column.
    #[error("input:{0}")]
    Input(#[source] Box<InputError>),
    /// The search exceeded its time or memory limit.
    #[error("{0}")]
    Limit(#[source] Limit),
    /// Reading or writing failed.
    #[error("{0}")]
    Io(#[source] io::Error),
}

/// The limit that a search exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} limit reached; the case needs at least {} moves", self.name(), self.bound())]
pub enum Limit {
    /// The time limit.
    Time {
        /// A proven lower bound on the number of moves.
        bound: u32,
    },
    /// The memory limit.
    Memory {
        /// A proven lower bound on the number of moves.
        bound: u32,
    },
}

impl Limit {
    /// Returns `"time"` or `"memory"`.
    pub fn name(self) -> &'static str {
        match self {
            Limit::Time { .. } => "time",
            Limit::Memory { .. } => "memory",
        }
    }

    /// Returns a proven lower bound on the number of moves.
    pub fn bound(self) -> u32 {
        let (Limit::Time { bound } | Limit::Memory { bound }) = self;
        bound
    }
}

impl Error {
    pub(crate) fn from_search_error(error: SearchError) -> Error {
        let bound = error.bound;
        Error::Limit(match error.reason {
            StopReason::Memory => Limit::Memory { bound },
            // The other reasons are handled before a result reaches the caller.
            _ => Limit::Time { bound },
        })
    }

    pub(crate) fn from_pipeline_error(error: PipelineError) -> Error {
        match error {
            PipelineError::Read(error) | PipelineError::Write(error) => Error::Io(error),
            PipelineError::Search { error, .. } => Error::from_search_error(error),
            PipelineError::Input(error) => Error::Input(error),
        }
    }
}
