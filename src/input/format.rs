//! A problem's input format, as plain data.

use std::borrow::Cow;

use crate::board::goal::Goal;
use crate::board::shape::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Inferred from the first board.
    Inferred,
    Fixed(Shape),
    /// Each case starts with a line `N` or `R C`.
    Header,
    /// Each case starts with `N`.
    Side,
    /// Each case starts with `R C`, and `0 0` ends the input.
    SidesUntilZeros,
}

/// Whether the input starts with the number of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Optional,
    Leading,
    Absent,
}

/// The inclusive, 1-based range of the fields that are read from each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    pub first: usize,
    pub last: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputFormat {
    pub size: Size,
    /// With `None`, each case includes its goal.
    pub goal: Option<Goal>,
    /// An additional token for the blank, or empty.
    pub blank: Cow<'static, str>,
    /// A character for each tile, or empty if tiles are numbers.
    pub tiles: Cow<'static, str>,
    pub count: Count,
    pub columns: Option<Columns>,
}

impl InputFormat {
    pub const DEFAULT: InputFormat = InputFormat {
        size: Size::Inferred,
        goal: None,
        blank: Cow::Borrowed(""),
        tiles: Cow::Borrowed(""),
        count: Count::Optional,
        columns: None,
    };

    /// The shape of every case, if the format fixes it.
    pub fn shape(&self) -> Option<Shape> {
        match self.size {
            Size::Fixed(shape) => Some(shape),
            _ => None,
        }
    }

    /// Whether each case gives its own size.
    pub fn has_sizes(&self) -> bool {
        !matches!(self.size, Size::Inferred | Size::Fixed(_))
    }

    pub fn with_shape(&self, shape: Shape) -> InputFormat {
        InputFormat {
            size: Size::Fixed(shape),
            ..self.clone()
        }
    }

    pub fn boards_per_case(&self) -> usize {
        if self.goal.is_some() { 1 } else { 2 }
    }
}
