//! The errors of input generation.

use std::io;
use std::ops::RangeInclusive;

use crate::system::monitor::SearchError;

#[derive(Debug, thiserror::Error)]
pub enum GenerateError {
    /// No input satisfies both the request and the problem's constraints.
    #[error("{0}")]
    Unsatisfiable(String),
    #[error("cannot verify the depth of a board: the search exceeded its limit")]
    SearchLimit,
    #[error(transparent)]
    Write(#[from] io::Error),
}

impl GenerateError {
    /// Creates the error for a `depth_range` that contains no board.
    pub fn from_empty_depth_range(depth_range: &RangeInclusive<u32>) -> GenerateError {
        let depths = format_depth_range(depth_range);
        GenerateError::Unsatisfiable(format!(
            "no board of this size is {depths} moves from its goal"
        ))
    }
}

impl From<SearchError> for GenerateError {
    fn from(_: SearchError) -> GenerateError {
        GenerateError::SearchLimit
    }
}

pub fn format_depth_range(depth_range: &RangeInclusive<u32>) -> String {
    match (depth_range.start(), depth_range.end()) {
        (min, max) if min == max => min.to_string(),
        (min, max) => format!("{min} to {max}"),
    }
}
