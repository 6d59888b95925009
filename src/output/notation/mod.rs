//! Formats a path in each notation. [`read`] is the parser.

pub mod read;

use crate::board::moves::Move;
use crate::board::path::iter_blank_cells;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::output::writer::push_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Notation {
    /// The blank's moves: rrd
    Blank,
    /// The tiles' moves: llu
    Tile,
    /// The numbers of the moved tiles: 1 2 3
    Numbers,
    /// The blank's moves: Right Right Down
    Words,
    /// The tiles' moves, run-length encoded: L2U
    Slidysim,
}

impl Notation {
    /// Appends `path`, which must be legal from `start`, to `out`.
    #[inline]
    pub fn write_path(
        self,
        shape: Shape,
        start: &[Tile],
        path: &[Move],
        is_uppercase: bool,
        out: &mut Vec<u8>,
    ) {
        let path_offset = out.len();
        match self {
            Notation::Blank | Notation::Tile => {
                let letters = self.get_letters();
                out.extend(path.iter().map(|&direction| letters[direction as usize]));
            }
            Notation::Numbers => write_numbers(shape, start, path, out),
            Notation::Words => write_words(path, out),
            Notation::Slidysim => write_runs(path, out),
        }
        if is_uppercase {
            out[path_offset..].make_ascii_uppercase();
        }
    }

    /// Returns the name of each of [`Move::ALL`]. They are empty for `Numbers`, which names tiles.
    pub const fn get_move_names(self) -> [&'static str; 4] {
        match self {
            Notation::Blank => ["u", "d", "l", "r"],
            Notation::Tile => ["d", "u", "r", "l"],
            Notation::Numbers => [""; 4],
            Notation::Words => ["Up", "Down", "Left", "Right"],
            Notation::Slidysim => ["D", "U", "R", "L"],
        }
    }

    #[inline]
    fn get_letters(self) -> [u8; 4] {
        self.get_move_names().map(|name| name.as_bytes()[0])
    }

    pub fn has_spaces(self) -> bool {
        matches!(self, Notation::Numbers | Notation::Words)
    }
}

fn write_numbers(shape: Shape, start: &[Tile], path: &[Move], out: &mut Vec<u8>) {
    let mut board = start.to_vec();
    let mut blank = find_blank(start);
    for cell in iter_blank_cells(shape, blank, path) {
        match board[cell] {
            tile @ 0..=9 => out.push(b'0' + tile as u8),
            tile => push_number(out, tile),
        }
        out.push(b' ');
        board.swap(blank, cell);
        blank = cell;
    }
    if !path.is_empty() {
        out.pop();
    }
}

fn write_words(path: &[Move], out: &mut Vec<u8>) {
    // A fixed-size copy and a truncation are faster than a copy of variable length.
    const PADDED_WORDS: [&[u8; 8]; 4] = [b"Up      ", b"Down    ", b"Left    ", b"Right   "];
    const PADDING_LENGTHS: [usize; 4] = [5, 3, 3, 2];
    for &direction in path {
        out.extend_from_slice(PADDED_WORDS[direction as usize]);
        out.truncate(out.len() - PADDING_LENGTHS[direction as usize]);
    }
    if !path.is_empty() {
        out.pop();
    }
}

fn write_runs(path: &[Move], out: &mut Vec<u8>) {
    let letters = Notation::Slidysim.get_letters();
    for run in path.chunk_by(Move::eq) {
        out.push(letters[run[0] as usize]);
        match run.len() {
            1 => {}
            length @ 2..=9 => out.push(b'0' + length as u8),
            length => push_number(out, length),
        }
    }
}
