//! Formats boards with the input format's tokens for the tiles and the blank.

use crate::board::shape::{Shape, Tile};
use crate::input::format::InputFormat;
use crate::output::writer::push_number;

/// The delimiters of a board: `[prefix, cell_separator, row_separator, suffix]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardDelimiters(pub [&'static str; 4]);

impl BoardDelimiters {
    pub const LINE: BoardDelimiters = BoardDelimiters(["", " ", " ", ""]);
    pub const ROWS: BoardDelimiters = BoardDelimiters(["", " ", "\n", ""]);
    pub const UNDELIMITED: BoardDelimiters = BoardDelimiters(["", "", "", ""]);
    pub const UNDELIMITED_ROWS: BoardDelimiters = BoardDelimiters(["", "", "\n", ""]);
    pub const NESTED_LISTS: BoardDelimiters = BoardDelimiters(["[[", ",", "],[", "]]"]);
}

/// The format of a board in an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardStyle {
    Rows,
    /// The side length on one line, then rows in which each tile is formatted as `"{tile:2} "`.
    SizeAndPaddedRows,
}

#[derive(Clone)]
pub struct BoardWriter {
    blank_token: String,
    /// Empty if tiles are numbers.
    tile_characters: Vec<char>,
    /// Indexed by tile: its token, up to the first one that is not a single byte.
    byte_tokens: Vec<u8>,
}

/// Appends `bytes` one at a time, which is faster than `memcpy` for one or two bytes.
#[inline(always)]
fn push_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    for &byte in bytes {
        out.push(byte);
    }
}

impl BoardWriter {
    pub fn new(format: &InputFormat) -> BoardWriter {
        let blank = if format.blank.is_empty() {
            "0"
        } else {
            &format.blank
        };
        let tiles = if format.tiles.is_empty() {
            "123456789"
        } else {
            &format.tiles
        };
        let tokens = blank.bytes().chain(tiles.bytes());
        let is_byte_token = |byte: &u8| blank.len() == 1 && byte.is_ascii();
        BoardWriter {
            blank_token: blank.into(),
            tile_characters: format.tiles.chars().collect(),
            byte_tokens: tokens.take_while(is_byte_token).collect(),
        }
    }

    /// Whether a board of `shape` in `style` has each cell at the byte offset `2 * cell`.
    pub fn has_fixed_offsets(&self, shape: Shape, style: BoardStyle) -> bool {
        style == BoardStyle::Rows && shape.cell_count() <= self.byte_tokens.len()
    }

    #[inline]
    pub fn write_cell(&self, tile: Tile, out: &mut Vec<u8>) {
        if tile == 0 {
            push_bytes(out, self.blank_token.as_bytes());
        } else if let Some(character) = self.tile_characters.get(tile as usize - 1) {
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        } else if tile < 10 {
            out.push(b'0' + tile as u8);
        } else {
            push_number(out, tile);
        }
    }

    /// Appends `board` to `out`, without a trailing line feed.
    pub fn write_board(
        &self,
        shape: Shape,
        board: &[Tile],
        delimiters: BoardDelimiters,
        out: &mut Vec<u8>,
    ) {
        let [prefix, cell_separator, row_separator, suffix] = delimiters.0.map(str::as_bytes);
        for (row, tiles) in board.chunks(shape.column_count).enumerate() {
            push_bytes(out, if row == 0 { prefix } else { row_separator });
            for (column, &tile) in tiles.iter().enumerate() {
                if column > 0 {
                    push_bytes(out, cell_separator);
                }
                self.write_cell(tile, out);
            }
        }
        push_bytes(out, suffix);
    }

    pub fn write_styled_board(
        &self,
        shape: Shape,
        board: &[Tile],
        style: BoardStyle,
        out: &mut Vec<u8>,
    ) {
        if self.has_fixed_offsets(shape, style) {
            let start_offset = out.len();
            out.resize(start_offset + 2 * board.len(), b' ');
            let (cells, _) = out[start_offset..].as_chunks_mut::<2>();
            for ([token, _], &tile) in cells.iter_mut().zip(board) {
                *token = self.byte_tokens[tile as usize];
            }
            for row in 1..shape.row_count {
                cells[row * shape.column_count - 1][1] = b'\n';
            }
            return out.truncate(start_offset + 2 * board.len() - 1);
        }
        if style == BoardStyle::Rows {
            return self.write_board(shape, board, BoardDelimiters::ROWS, out);
        }
        push_number(out, shape.row_count);
        for row in board.chunks(shape.column_count) {
            out.push(b'\n');
            for tile in row {
                out.extend_from_slice(format!("{tile:2} ").as_bytes());
            }
        }
    }
}
