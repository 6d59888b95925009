//! The byte layout of a case, and the kernels that read many cases of one layout.
//!
//! A generated file repeats the same bytes for each case, except for the cells and possibly a few
//! other digits. This module is independent of the input grammar.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x64};

use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile};

/// For each cell, the goal's tile in the high nibble and the start's in the low nibble.
pub type PackedCase = [u8; 16];

/// [`CaseLayout::gather_cases`] reads this many cases at once, in windows of [`WINDOW_SIZE`] bytes.
pub const GROUP_SIZE: usize = 4;
pub const WINDOW_SIZE: usize = 16;
const BLOCK_SIZE: usize = 64;
/// One pass matches this many repetitions of [`CaseLayout::blocks`], to fit in the L1 cache.
const STRIDES_PER_PASS: usize = 16;

pub fn pack_case(puzzle: Puzzle) -> PackedCase {
    let mut packed = [0; 16];
    for (byte, (start, goal)) in packed.iter_mut().zip(puzzle.start.iter().zip(puzzle.goal)) {
        *byte = (goal << 4 | start) as u8;
    }
    packed
}

/// Returns the start and the goal, padded to 16 cells.
#[inline]
pub fn unpack_case(case: &PackedCase) -> [[Tile; 16]; 2] {
    [0, 4].map(|shift| case.map(|byte| Tile::from(byte >> shift & 15)))
}

/// Tile `t` is the byte `base + t`, and the blank is the byte `blank`.
#[derive(Clone, Copy)]
pub struct Alphabet {
    pub base: u8,
    pub blank: u8,
}

impl Alphabet {
    /// Whether the blank is encoded as tile 0, so that cell bytes form one contiguous range.
    #[inline(always)]
    pub fn is_contiguous(self) -> bool {
        self.blank == self.base
    }

    #[inline(always)]
    fn decode_tiles<S: Simd>(self, simd: S, bytes: u8x64<S>) -> u8x64<S> {
        if self.is_contiguous() {
            return bytes - self.base;
        }
        bytes
            .simd_eq(self.blank)
            .select(u8x64::splat(simd, 0), bytes - self.base)
    }

    pub fn encode_tile(self, tile: Tile) -> u8 {
        if tile == 0 {
            self.blank
        } else {
            self.base.wrapping_add(tile as u8)
        }
    }
}

/// The bytes that are valid at one offset: `min..=min + span`, and `extra`.
#[derive(Clone, Copy)]
pub struct ByteRange {
    pub min: u8,
    pub span: u8,
    pub extra: u8,
}

/// The [`ByteRange`]s of one block of text.
#[repr(align(64))]
struct RangeBlock {
    mins: [u8; BLOCK_SIZE],
    spans: [u8; BLOCK_SIZE],
    extras: [u8; BLOCK_SIZE],
}

/// The cells of a board that lie within [`WINDOW_SIZE`] bytes of `offset`.
#[derive(Clone, Copy)]
struct Window {
    offset: u16,
    /// Indexed by cell: the cell's offset in the window.
    shuffle: [u8; 16],
    /// Indexed by cell: 255 if the cell is in the window, otherwise 0.
    mask: [u8; 16],
}

/// The byte offsets of the cells within one case.
#[derive(Clone)]
pub struct CellOffsets {
    pub alphabet: Alphabet,
    pub start: Vec<usize>,
    /// Empty if the input format has a fixed goal.
    pub goal: Vec<usize>,
}

impl CellOffsets {
    /// Overwrites the cells in `text` with those of `puzzle`.
    pub fn write_cells(&self, puzzle: Puzzle, text: &mut [u8]) {
        let cells = self
            .start
            .iter()
            .zip(puzzle.start)
            .chain(self.goal.iter().zip(puzzle.goal));
        for (&offset, &tile) in cells {
            text[offset] = self.alphabet.encode_tile(tile);
        }
    }
}

pub struct CaseLayout {
    pub shape: Shape,
    /// The number of bytes in one case. The narrow type lets the compiler drop bounds checks.
    period: u16,
    pub line_count: usize,
    pub cells: CellOffsets,
    /// The [`ByteRange`] of each offset, repeated to fill whole blocks.
    blocks: Vec<RangeBlock>,
    start_windows: Vec<Window>,
    goal_windows: Vec<Window>,
    /// The goal's high nibbles, used if `goal_windows` is empty.
    packed_goal: PackedCase,
}

/// Groups ascending cell `offsets` into windows.
fn list_windows(offsets: &[usize]) -> Vec<Window> {
    let mut windows: Vec<Window> = Vec::new();
    for (cell, &offset) in offsets.iter().enumerate() {
        let window = match windows.last_mut() {
            Some(window) if offset < usize::from(window.offset) + WINDOW_SIZE => window,
            _ => windows.push_mut(Window {
                offset: offset as u16,
                shuffle: [0; 16],
                mask: [0; 16],
            }),
        };
        window.shuffle[cell] = (offset - usize::from(window.offset)) as u8;
        window.mask[cell] = 255;
    }
    windows
}

impl CaseLayout {
    /// `ranges` has one entry per byte of a case. `sample` provides the goal if that is fixed.
    pub fn new(
        ranges: &[ByteRange],
        line_count: usize,
        cells: CellOffsets,
        sample: Puzzle,
    ) -> CaseLayout {
        let period = ranges.len();
        let block_count = period >> period.trailing_zeros().min(BLOCK_SIZE.ilog2());
        let create_block = |index: usize| {
            let block: [ByteRange; BLOCK_SIZE] =
                std::array::from_fn(|lane| ranges[(index * BLOCK_SIZE + lane) % period]);
            RangeBlock {
                mins: block.map(|range| range.min),
                spans: block.map(|range| range.span),
                extras: block.map(|range| range.extra),
            }
        };
        CaseLayout {
            shape: sample.shape,
            period: period.try_into().expect("`period` fits in u16"),
            line_count,
            blocks: (0..block_count).map(create_block).collect(),
            start_windows: list_windows(&cells.start),
            goal_windows: list_windows(&cells.goal),
            packed_goal: pack_case(sample).map(|byte| byte & 0xf0),
            cells,
        }
    }

    #[inline(always)]
    pub fn period(&self) -> usize {
        self.period.into()
    }

    /// Whether every byte of `text`, which starts with a case, is in the range for its offset.
    pub fn matches_text(&self, level: Level, text: &[u8]) -> bool {
        match self.cells.alphabet.is_contiguous() {
            true => dispatch!(level, simd => self.matches_blocks::<_, true>(simd, text)),
            false => dispatch!(level, simd => self.matches_blocks::<_, false>(simd, text)),
        }
    }

    #[inline(always)]
    fn matches_blocks<S: Simd, const IS_CONTIGUOUS: bool>(&self, simd: S, text: &[u8]) -> bool {
        let (text_blocks, remainder) = text.as_chunks::<BLOCK_SIZE>();
        let stride = self.blocks.len();
        // Blocks with the same ranges are checked together, so that the ranges stay in registers.
        for pass_blocks in text_blocks.chunks(stride * STRIDES_PER_PASS) {
            let mut excess = u8x64::splat(simd, 0);
            for (column, ranges) in self.blocks.iter().enumerate() {
                let mins = u8x64::from_slice(simd, &ranges.mins);
                let extras = u8x64::from_slice(simd, &ranges.extras);
                let mut max_offsets = u8x64::splat(simd, 0);
                let mut index = column;
                while let Some(block) = pass_blocks.get(index) {
                    let bytes = u8x64::from_slice(simd, block);
                    let offsets = if IS_CONTIGUOUS {
                        bytes - mins
                    } else {
                        bytes.simd_eq(extras).select(mins, bytes) - mins
                    };
                    max_offsets = max_offsets.max(offsets);
                    index += stride;
                }
                excess |= max_offsets.saturating_sub(u8x64::from_slice(simd, &ranges.spans));
            }
            if excess.reduce_max() != 0 {
                return false;
            }
        }
        let RangeBlock {
            mins,
            spans,
            extras,
        } = &self.blocks[text_blocks.len() % self.blocks.len()];
        let is_in_range = |(lane, &byte): (usize, &u8)| {
            byte.wrapping_sub(mins[lane]) <= spans[lane] || byte == extras[lane]
        };
        remainder.iter().enumerate().all(is_in_range)
    }

    /// Fills `cases`, whose length is a multiple of [`GROUP_SIZE`], from the start of `text`.
    /// `text` must match the layout, and extend [`WINDOW_SIZE`] bytes past those cases.
    pub fn gather_cases(&self, level: Level, text: &[u8], cases: &mut [PackedCase]) {
        let groups = cases.as_flattened_mut().as_chunks_mut::<64>().0;
        // Copies of a known length let the compiler keep the windows in registers.
        match (&self.start_windows[..], &self.goal_windows[..]) {
            (&[start], []) => {
                dispatch!(level, simd => self.gather_groups(simd, text, groups, &[start], &[]))
            }
            (&[first, second], []) => dispatch!(level, simd => {
                self.gather_groups(simd, text, groups, &[first, second], &[])
            }),
            (&[start], &[goal]) => {
                dispatch!(level, simd => self.gather_groups(simd, text, groups, &[start], &[goal]))
            }
            (&[first, second], &[third, fourth]) => dispatch!(level, simd => {
                self.gather_groups(simd, text, groups, &[first, second], &[third, fourth])
            }),
            (start, goal) => {
                dispatch!(level, simd => self.gather_groups(simd, text, groups, start, goal))
            }
        }
    }

    #[inline(always)]
    fn gather_groups<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        groups: &mut [[u8; 64]],
        start_windows: &[Window],
        goal_windows: &[Window],
    ) {
        let packed_goals = splat_table(simd, &self.packed_goal);
        let (period, alphabet) = (self.period(), self.cells.alphabet);
        // This assertion lets the compiler eliminate the bounds checks on the loads.
        assert!(
            start_windows
                .iter()
                .chain(goal_windows)
                .all(|window| usize::from(window.offset) < period)
        );
        let group_texts = text
            .windows(GROUP_SIZE * period + WINDOW_SIZE)
            .step_by(GROUP_SIZE * period);
        for (group, text) in groups.iter_mut().zip(group_texts) {
            let goals = match goal_windows {
                [] => packed_goals,
                _ => {
                    alphabet.decode_tiles(simd, gather_boards(simd, text, period, goal_windows))
                        << 4
                }
            };
            let starts =
                alphabet.decode_tiles(simd, gather_boards(simd, text, period, start_windows));
            (starts | goals).store_slice(group);
        }
    }
}

/// Returns the bytes of one board of each of the first [`GROUP_SIZE`] cases.
#[inline(always)]
fn gather_boards<S: Simd>(simd: S, text: &[u8], period: usize, windows: &[Window]) -> u8x64<S> {
    let mut boards = u8x64::splat(simd, 0);
    for (index, window) in windows.iter().enumerate() {
        let text = &text[window.offset.into()..][..3 * period + WINDOW_SIZE];
        let first = u8x16::from_slice(simd, &text[..WINDOW_SIZE]);
        let second = u8x16::from_slice(simd, &text[period..][..WINDOW_SIZE]);
        let third = u8x16::from_slice(simd, &text[2 * period..][..WINDOW_SIZE]);
        let fourth = u8x16::from_slice(simd, &text[3 * period..]);
        let bytes = first.combine(second).combine(third.combine(fourth));
        let cells = bytes.swizzle_dyn_within_blocks(splat_table(simd, &window.shuffle));
        boards = match index {
            0 => cells,
            _ => splat_table(simd, &window.mask)
                .simd_eq(0)
                .select(boards, cells),
        };
    }
    boards
}

#[inline(always)]
fn splat_table<S: Simd>(simd: S, table: &[u8; 16]) -> u8x64<S> {
    u8x64::block_splat(u8x16::from_slice(simd, table))
}
