//! Infers a [`CaseLayout`] from one case by probing the scalar reader.
//!
//! Cells are located by their values. The reader then parses variants of the case, with every tile
//! in every cell and with each other digit changed, and the layout admits only the variants that
//! parse as expected. The SIMD path thus supports free text, CSV and JSON without a grammar.

use fearless_simd::Level;

use crate::board::puzzle::Puzzle;
use crate::board::shape::Tile;
use crate::bulk::compaction::Compactor;
use crate::bulk::layout::{Alphabet, ByteRange, CaseLayout, CellOffsets};
use crate::input::cases::Cases;
use crate::input::chunks::StreamState;
use crate::input::reader::Reader;

/// The maximum length of a case in bytes. The scalar reader parses longer cases.
const MAX_PERIOD: usize = 1024;

/// The latest case that the scalar reader has parsed.
pub struct Sample<'a> {
    /// Complete lines, compacted if `compactor` is set.
    pub text: &'a [u8],
    pub compactor: Option<&'a Compactor>,
    pub puzzle: Puzzle<'a>,
    /// The reader's state after the case.
    pub reader: &'a Reader,
}

impl Sample<'_> {
    /// Whether `layout` decodes `self.text` to `self.puzzle`, and matches all of `following_text`.
    pub fn matches_layout(&self, level: Level, layout: &CaseLayout, following_text: &[u8]) -> bool {
        if self.text.len() != layout.period() || self.puzzle.shape != layout.shape {
            return false;
        }
        let mut rewritten = self.text.to_vec();
        layout.cells.write_cells(self.puzzle, &mut rewritten);
        rewritten == self.text
            && layout.matches_text(level, self.text)
            && layout.matches_text(level, following_text)
    }

    /// Returns the layout of this case, or `None` unless it also matches all of `following_text`.
    pub fn infer_layout(&self, level: Level, following_text: &[u8]) -> Option<CaseLayout> {
        if self.text.len() > MAX_PERIOD {
            return None;
        }
        let cells = self.find_cells()?;
        let create_range = |&byte: &u8| match byte {
            b'0'..=b'9' => ByteRange {
                min: b'0',
                span: 9,
                extra: byte,
            },
            _ => ByteRange {
                min: byte,
                span: 0,
                extra: byte,
            },
        };
        let mut ranges: Vec<ByteRange> = self.text.iter().map(create_range).collect();
        let Alphabet { base, blank } = cells.alphabet;
        let min = base + u8::from(!cells.alphabet.is_contiguous());
        let max = base + cells.start.len() as u8 - 1;
        let cell_offsets = [&cells.start[..], &cells.goal].concat();
        for &offset in &cell_offsets {
            ranges[offset] = ByteRange {
                min,
                span: max - min,
                extra: blank,
            };
        }
        let line_count = memchr::memchr_iter(b'\n', self.text).count();
        let create_layout = |ranges: &[ByteRange]| {
            let layout = CaseLayout::new(ranges, line_count, cells.clone(), self.puzzle);
            layout.matches_text(level, following_text).then_some(layout)
        };
        // Probing is slow, so text that fails even with every digit allowed is rejected first.
        create_layout(&ranges)?;
        if !self.probe_cells(&cells) {
            return None;
        }
        for (offset, range) in ranges.iter_mut().enumerate() {
            if range.span > 0 && !cell_offsets.contains(&offset) {
                *range = self.probe_digit(offset);
            }
        }
        create_layout(&ranges)
    }

    fn find_cells(&self) -> Option<CellOffsets> {
        let format = self.reader.get_format();
        let base = match (
            self.compactor.and_then(Compactor::get_number_base),
            format.tiles.as_bytes(),
        ) {
            (Some(base), _) => base,
            (None, []) => b'0',
            (None, [first_tile, ..]) => first_tile - 1,
        };
        let is_tile =
            |byte: u8| (1..self.puzzle.start.len()).contains(&usize::from(byte.wrapping_sub(base)));
        let mut blanks: Vec<u8> = self
            .text
            .iter()
            .copied()
            .filter(|&byte| !is_tile(byte))
            .collect();
        blanks.sort_unstable_by_key(|&byte| (byte != base, byte));
        blanks.dedup();
        blanks.into_iter().find_map(|blank| {
            let alphabet = Alphabet { base, blank };
            let is_cell =
                |&offset: &usize| self.text[offset] == blank || is_tile(self.text[offset]);
            let mut candidates: Vec<usize> = (0..self.text.len()).filter(is_cell).collect();
            let start = self.take_board_offsets(&mut candidates, alphabet, self.puzzle.start)?;
            let goal = match format.goal {
                Some(_) => Vec::new(),
                None => self.take_board_offsets(&mut candidates, alphabet, self.puzzle.goal)?,
            };
            Some(CellOffsets {
                alphabet,
                start,
                goal,
            })
        })
    }

    /// Removes and returns the first run of `offsets` whose bytes encode `board`.
    fn take_board_offsets(
        &self,
        offsets: &mut Vec<usize>,
        alphabet: Alphabet,
        board: &[Tile],
    ) -> Option<Vec<usize>> {
        let has_board = |run: &[usize]| {
            run.iter()
                .zip(board)
                .all(|(&offset, &tile)| self.text[offset] == alphabet.encode_tile(tile))
        };
        let index = offsets.windows(board.len()).position(has_board)?;
        Some(offsets.drain(index..index + board.len()).collect())
    }

    /// Returns whether the reader parses every tile correctly in every cell.
    fn probe_cells(&self, cells: &CellOffsets) -> bool {
        let mut reader = self.reader.clone();
        let mut text = self.text.to_vec();
        let mut start = self.puzzle.start.to_vec();
        let mut goal = self.puzzle.goal.to_vec();
        (0..start.len()).all(|_| {
            start.rotate_left(1);
            if !cells.goal.is_empty() {
                goal.rotate_right(1);
            }
            let puzzle = Puzzle {
                start: &start,
                goal: &goal,
                ..self.puzzle
            };
            cells.write_cells(puzzle, &mut text);
            self.is_parsed_as(&mut reader, &text, puzzle)
        })
    }

    /// Returns the digits that can replace the one at `offset` without changing the parsed case.
    fn probe_digit(&self, offset: usize) -> ByteRange {
        let is_ignored = |&digit: &u8| {
            let mut text = self.text.to_vec();
            text[offset] = digit;
            self.is_parsed_as(&mut self.reader.clone(), &text, self.puzzle)
        };
        let digit = self.text[offset];
        let min = (b'0'..digit)
            .rev()
            .take_while(is_ignored)
            .last()
            .unwrap_or(digit);
        let max = (digit + 1..=b'9')
            .take_while(is_ignored)
            .last()
            .unwrap_or(digit);
        ByteRange {
            min,
            span: max - min,
            extra: digit,
        }
    }

    fn is_parsed_as(&self, reader: &mut Reader, text: &[u8], expected: Puzzle) -> bool {
        let expanded = self.compactor.map(|compactor| compactor.expand_text(text));
        let mut cases = Cases::default();
        let result = reader.read_bytes(
            expanded.as_deref().unwrap_or(text),
            StreamState::Ready,
            &mut cases,
        );
        result.is_ok()
            && reader.is_between_cases()
            && cases.len() == 1
            && cases.get(0).puzzle == expected
    }
}
