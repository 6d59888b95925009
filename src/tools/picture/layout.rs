//! The geometry of a board, and the labels and colors of its tiles. Lengths are in pixels.

use console::measure_text_width;
use serde::Serialize;

use crate::board::permutation::invert_permutation;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile};
use crate::input::format::InputFormat;
use crate::output::boards::BoardWriter;

/// The space around a picture's contents.
pub const MARGIN: usize = 12;
/// The cell size is chosen so that the board's longer side is near this.
const PREFERRED_BOARD_SIZE: usize = 360;
/// The smallest cell in which three digits are legible.
const MIN_CELL_SIZE: usize = 34;
const MAX_CELL_SIZE: usize = 80;
/// Light colors in order of hue, spread over the goal's rows. Dark text is legible on each.
const ROW_COLORS: [&str; 10] = [
    "#ffc9c9", "#ffd8a8", "#ffec99", "#d8f5a2", "#b2f2bb", "#96f2d7", "#a5d8ff", "#bac8ff",
    "#d0bfff", "#eebefa",
];

/// `[x, y]`.
pub type Point = [usize; 2];

#[derive(Serialize)]
pub struct TileStyle {
    number: Tile,
    label: String,
    color: &'static str,
}

#[derive(Serialize)]
pub struct BoardLayout {
    #[serde(skip)]
    pub shape: Shape,
    shape_name: String,
    /// The distance between the origins of adjacent cells.
    cell_size: usize,
    /// The space between adjacent tiles, and around them.
    gap: usize,
    pub width: usize,
    pub height: usize,
    font_size: usize,
    /// Every tile but the blank, in ascending order.
    tiles: Vec<TileStyle>,
}

impl BoardLayout {
    pub fn new(puzzle: Puzzle, format: &InputFormat) -> BoardLayout {
        let shape = puzzle.shape;
        let longer_side = shape.row_count.max(shape.column_count);
        let cell_size = (PREFERRED_BOARD_SIZE / longer_side).clamp(MIN_CELL_SIZE, MAX_CELL_SIZE);
        let gap = cell_size / 12;
        let tiles = list_tile_styles(puzzle, format);
        let label_widths = tiles.iter().map(|tile| measure_text_width(&tile.label));
        let label_width = label_widths.fold(1, usize::max);
        BoardLayout {
            shape,
            shape_name: shape.to_string(),
            cell_size,
            gap,
            width: shape.column_count * cell_size + gap,
            height: shape.row_count * cell_size + gap,
            // A digit is at most 0.7 em wide, so a label takes at most 84% of the cell.
            font_size: (cell_size / 2).min(cell_size * 6 / 5 / label_width),
            tiles,
        }
    }

    /// Returns the top left corner of a tile in `cell`, relative to the board.
    pub fn locate_cell(&self, cell: usize) -> Point {
        let column_count = self.shape.column_count;
        [cell % column_count, cell / column_count].map(|index| index * self.cell_size + self.gap)
    }

    /// Returns the corner of each tile of `board`, in the order of `self.tiles`.
    pub fn locate_tiles(&self, board: &[Tile]) -> Vec<Point> {
        let cells = &invert_permutation(board)[1..];
        cells.iter().map(|&cell| self.locate_cell(cell)).collect()
    }
}

fn list_tile_styles(puzzle: Puzzle, format: &InputFormat) -> Vec<TileStyle> {
    let Puzzle { shape, goal, .. } = puzzle;
    let board_writer = BoardWriter::new(format);
    let goal_positions = invert_permutation(goal);
    let mut styles = Vec::new();
    for number in 1..shape.cell_count() as Tile {
        let mut label = Vec::new();
        board_writer.write_cell(number, &mut label);
        let goal_row = goal_positions[number as usize] / shape.column_count;
        styles.push(TileStyle {
            number,
            // `--tiles` allows two characters that XML cannot represent, even escaped.
            label: String::from_utf8_lossy(&label).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"),
            color: ROW_COLORS[goal_row * ROW_COLORS.len() / shape.row_count],
        });
    }
    styles
}
