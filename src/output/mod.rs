//! Formats answers and buffers the output.

pub mod boards;
pub mod formatter;
pub mod notation;
pub mod ranks;
pub mod template;
pub mod writer;

use std::borrow::Cow;

use crate::board::moves::Move;
use crate::board::path::MoveOrder;
use boards::BoardStyle;
use notation::Notation;

/// The output format of a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputFormat {
    /// The [`template`] source for a solvable case, without the trailing line feed.
    pub solved_template: Cow<'static, str>,
    /// The template source for an unsolvable case.
    pub impossible_template: Cow<'static, str>,
    /// The text between two consecutive answers.
    pub separator: &'static str,
    /// The lexicographically first shortest path in this move order is printed.
    pub order: MoveOrder,
    pub notation: Notation,
    pub board_style: BoardStyle,
}

impl OutputFormat {
    pub const DEFAULT: OutputFormat = OutputFormat {
        solved_template: Cow::Borrowed("{moves}"),
        impossible_template: Cow::Borrowed("Impossible"),
        separator: "",
        order: Move::ALL,
        notation: Notation::Blank,
        board_style: BoardStyle::Rows,
    };
}
