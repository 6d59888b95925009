//! Collects the cells of one board. Each is validated on insertion, so an error has its position.

use crate::board::shape::{Shape, Tile};
use crate::input::error::{ErrorKind, InputError};
use crate::input::lines::Position;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BreakKind {
    /// A row delimiter, such as a slash or a closing bracket.
    Row,
    Line,
}

/// The end of a group of cells inside the board.
#[derive(Clone, Copy)]
struct Break {
    kind: BreakKind,
    /// The number of the board's cells before the break.
    offset: usize,
    /// The number of cells in the group, including any of earlier boards on the same line.
    cell_count: usize,
    position: Position,
}

#[derive(Clone)]
pub struct BoardBuilder {
    pub shape: Shape,
    /// Whether `shape` is inferred. If so, row delimiters must match it exactly.
    is_shape_inferred: bool,
    pub tiles: Vec<Tile>,
    is_seen: Vec<bool>,
    /// An alternative value for the blank: the cell count, or 0 if tiles are named.
    numeric_blank: u64,
    breaks: Vec<Break>,
}

impl BoardBuilder {
    pub fn new(shape: Shape, is_shape_inferred: bool, has_named_tiles: bool) -> BoardBuilder {
        BoardBuilder {
            shape,
            is_shape_inferred,
            tiles: Vec::new(),
            is_seen: vec![false; shape.cell_count()],
            numeric_blank: if has_named_tiles {
                0
            } else {
                shape.cell_count() as u64
            },
            breaks: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.tiles.clear();
        self.is_seen.fill(false);
        self.breaks.clear();
    }

    /// Returns whether the board is now complete.
    #[inline(always)]
    pub fn push_cell(&mut self, value: u64) -> Result<bool, ErrorKind> {
        let tile = if value == self.numeric_blank {
            0
        } else {
            value
        };
        let is_seen = usize::try_from(tile)
            .ok()
            .and_then(|index| self.is_seen.get_mut(index));
        match is_seen {
            Some(is_seen) if !*is_seen => *is_seen = true,
            None => return Err(ErrorKind::TileOutOfRange(value, self.shape)),
            Some(_) if value == 0 => return Err(ErrorKind::RepeatedBlank),
            Some(_) if tile == 0 => return Err(ErrorKind::RepeatedNumericBlank(self.shape)),
            Some(_) => return Err(ErrorKind::RepeatedTile(value)),
        }
        self.tiles.push(tile as Tile);
        Ok(self.tiles.len() == self.is_seen.len())
    }

    /// Records that a line of `cell_count` cells ends at `position`.
    #[inline]
    pub fn push_line_break(&mut self, cell_count: usize, position: Position) {
        if cell_count > 0 && !self.is_empty() {
            self.breaks.push(Break {
                kind: BreakKind::Line,
                offset: self.tiles.len(),
                cell_count,
                position,
            });
        }
    }

    #[inline]
    pub fn push_row_break(&mut self, position: Position) {
        let offset = self.tiles.len();
        let cell_count = offset - self.breaks.last().map_or(0, |previous| previous.offset);
        if cell_count > 0 {
            self.breaks.push(Break {
                kind: BreakKind::Row,
                offset,
                cell_count,
                position,
            });
        }
    }

    /// Replaces the leading blank with tile 1 and the blank, to reinterpret the word `10` as a row.
    pub fn split_leading_ten(&mut self) {
        self.tiles.insert(0, 1);
        self.is_seen[1] = true;
        self.breaks.clear();
    }

    /// Returns the shape that the complete board's breaks imply, if it contradicts `self.shape`.
    #[inline]
    pub fn find_conflicting_shape(&self) -> Option<Shape> {
        if self.breaks.is_empty() {
            return None;
        }
        let Shape {
            row_count,
            column_count,
        } = self.shape;
        for kind in [Some(BreakKind::Line), Some(BreakKind::Row), None] {
            let Some(width) = self.find_row_width(kind) else {
                continue;
            };
            // Breaks that only join or only split rows are compatible with `self.shape`, unless
            // they imply its transpose or `is_strict` is set.
            let is_strict = self.is_shape_inferred && kind == Some(BreakKind::Row);
            let is_compatible = (width.is_multiple_of(column_count)
                || column_count.is_multiple_of(width))
                && width != row_count
                && !is_strict;
            if width > 1 && width != column_count && !is_compatible {
                return Some(Shape {
                    row_count: self.shape.cell_count() / width,
                    column_count: width,
                });
            }
        }
        None
    }

    /// Returns the row width, if the breaks of `kind` (or all breaks) divide the board evenly.
    fn find_row_width(&self, kind: Option<BreakKind>) -> Option<usize> {
        let mut width = None;
        let mut previous_offset = 0;
        for row_break in &self.breaks {
            if kind.is_none_or(|kind| kind == row_break.kind) && row_break.offset > previous_offset
            {
                let length = row_break.offset - previous_offset;
                if *width.get_or_insert(length) != length {
                    return None;
                }
                previous_offset = row_break.offset;
            }
        }
        width.filter(|width| previous_offset + width == self.shape.cell_count())
    }

    /// Returns the error for `kind` at `position`. A missing or extra cell is detected late, as a
    /// duplicate tile or an incomplete board. So if exactly one line or row has an invalid length,
    /// reports that instead, unless `kind` is [`ErrorKind::TileOutOfRange`].
    #[cold]
    pub fn locate_error(&self, kind: ErrorKind, position: Position) -> Box<InputError> {
        if matches!(kind, ErrorKind::TileOutOfRange(..)) {
            return kind.into_error(position);
        }
        for (break_kind, group) in [(BreakKind::Line, "line"), (BreakKind::Row, "row")] {
            let has_invalid_length = |group: &&Break| {
                group.kind == break_kind
                    && !group.cell_count.is_multiple_of(self.shape.column_count)
            };
            let invalid_groups: Vec<&Break> =
                self.breaks.iter().filter(has_invalid_length).collect();
            if let [
                &Break {
                    cell_count,
                    position,
                    ..
                },
            ] = invalid_groups[..]
            {
                return ErrorKind::WrongCellCount {
                    group,
                    cell_count,
                    shape: self.shape,
                }
                .into_error(position);
            }
        }
        kind.into_error(position)
    }

    /// Returns the error for a board that ends at `position` with cells missing.
    pub fn create_incomplete_error(&self, position: Position) -> Box<InputError> {
        let kind = ErrorKind::WrongCellCount {
            group: "board",
            cell_count: self.tiles.len(),
            shape: self.shape,
        };
        self.locate_error(kind, position)
    }
}
