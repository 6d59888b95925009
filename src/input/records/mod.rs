//! CSV and JSON records. Boards are never paired across records.
//!
//! [`csv`] and [`json`] split the text into records, [`selection`] finds the fields that contain
//! boards, and [`parser`] parses those fields as free text. [`mask`] empties the other fields.

pub mod csv;
pub mod json;
pub mod mask;
mod parser;
mod selection;

use crate::input::error::{ErrorKind, ParseResult};
use crate::input::lines::Position;

/// Sufficient for a pair of 1000x1000 boards, even with one indented value per line.
const MAX_RECORD_MEGABYTES: usize = 64;

fn check_record_size(byte_count: usize, position: Position) -> ParseResult {
    if byte_count > MAX_RECORD_MEGABYTES << 20 {
        return Err(
            ErrorKind::LimitExceeded(MAX_RECORD_MEGABYTES, "MB per record").into_error(position),
        );
    }
    Ok(())
}
