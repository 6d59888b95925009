//! Encodes each cell as one byte, so that cases of varying width share a [`super::layout`].
//!
//! A run of spaces becomes one space. A multi-byte blank, and on 4x4 boards each number, becomes a
//! code byte that [`Compactor::expand_text`] decodes. Line breaks are preserved.

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};
use memchr::memmem::Finder;

use crate::board::shape::Shape;

const BLOCK_SIZE: usize = 64;
const BLANK_CODE: u8 = 1;
/// A number in `0..=19` is encoded as `NUMBER_BASE + number`.
const NUMBER_BASE: u8 = 0x80;

pub struct Compactor {
    /// Set if the blank's token is longer than one byte.
    blank_finder: Option<Finder<'static>>,
    encodes_numbers: bool,
}

/// The output of [`Compactor::compact_text`]. Its buffers are reused across chunks.
#[derive(Default)]
pub struct CompactText {
    blank_encoded_text: Vec<u8>,
    buffer: Vec<u8>,
    length: usize,
}

impl CompactText {
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

impl Compactor {
    pub fn new(shape: Shape, blank: &str) -> Compactor {
        Compactor {
            blank_finder: (blank.len() > 1).then(|| Finder::new(blank).into_owned()),
            encodes_numbers: shape.cell_count() > 10,
        }
    }

    /// Returns the code of the number 0, or `None` if numbers are not encoded.
    pub fn get_number_base(&self) -> Option<u8> {
        self.encodes_numbers.then_some(NUMBER_BASE)
    }

    /// Writes the compact form of `text` to `output`, or empties it if `text` contains a code byte.
    pub fn compact_text(&self, level: Level, text: &[u8], output: &mut CompactText) {
        let CompactText {
            blank_encoded_text,
            buffer,
            length,
        } = output;
        *length = 0;
        let mut text = text;
        if let Some(finder) = &self.blank_finder {
            if memchr::memchr(BLANK_CODE, text).is_some() {
                return;
            }
            replace_blanks(finder, text, blank_encoded_text);
            text = blank_encoded_text;
        }
        buffer.resize(buffer.len().max(text.len() + BLOCK_SIZE), 0);
        if !self.encodes_numbers {
            *length = dispatch!(level, simd => compact_blocks::<_, false>(simd, text, buffer));
        } else if text.is_ascii() {
            *length = dispatch!(level, simd => compact_blocks::<_, true>(simd, text, buffer));
        }
    }

    pub fn expand_text(&self, text: &[u8]) -> Vec<u8> {
        let mut expanded = Vec::new();
        for &byte in text {
            match (byte, &self.blank_finder) {
                (BLANK_CODE, Some(finder)) => expanded.extend_from_slice(finder.needle()),
                (NUMBER_BASE.., _) if self.encodes_numbers => {
                    expanded.extend((byte - NUMBER_BASE).to_string().bytes())
                }
                _ => expanded.push(byte),
            }
        }
        expanded
    }
}

fn replace_blanks(finder: &Finder, text: &[u8], output: &mut Vec<u8>) {
    output.clear();
    let mut start = 0;
    for offset in finder.find_iter(text) {
        output.extend_from_slice(&text[start..offset]);
        output.push(BLANK_CODE);
        start = offset + finder.needle().len();
    }
    output.extend_from_slice(&text[start..]);
}

/// Returns the number of bytes written. `output` must exceed `text` by [`BLOCK_SIZE`] bytes.
#[inline(always)]
fn compact_blocks<S: Simd, const ENCODES_NUMBERS: bool>(
    simd: S,
    text: &[u8],
    output: &mut [u8],
) -> usize {
    let (blocks, remainder) = text.as_chunks::<BLOCK_SIZE>();
    let mut last_block = [0; BLOCK_SIZE];
    last_block[..remainder.len()].copy_from_slice(remainder);
    let mut length = 0;
    // Bit 0 of each carry describes the last byte of the previous block.
    let (mut space_carry, mut digit_carry, mut ten_carry) = (0, 0, 0);
    for (index, block) in blocks.iter().chain([&last_block]).enumerate() {
        let mut bytes = u8x64::from_slice(simd, block);
        let space_mask = bytes.simd_eq(b' ').to_bitmask();
        let mut drop_mask = space_mask & (space_mask << 1 | space_carry);
        space_carry = space_mask >> 63;
        if ENCODES_NUMBERS {
            let values = bytes - b'0';
            let is_digit = values.simd_lt(10);
            let digit_mask = is_digit.to_bitmask();
            let is_next_digit = text
                .get((index + 1) * BLOCK_SIZE)
                .is_some_and(u8::is_ascii_digit);
            let before_digit_mask = digit_mask >> 1 | u64::from(is_next_digit) << 63;
            // A `1` that starts a number and precedes a digit is merged into that digit.
            let ten_mask = bytes.simd_eq(b'1').to_bitmask()
                & before_digit_mask
                & !(digit_mask << 1 | digit_carry);
            let follows_ten = mask8x64::from_bitmask(simd, ten_mask << 1 | ten_carry);
            let codes = follows_ten.select(values + (NUMBER_BASE + 10), values + NUMBER_BASE);
            bytes = is_digit.select(codes, bytes);
            drop_mask |= ten_mask;
            (digit_carry, ten_carry) = (digit_mask >> 63, ten_mask >> 63);
        }
        let is_kept = mask8x64::from_bitmask(simd, !drop_mask);
        bytes
            .compress(is_kept)
            .store_slice(&mut output[length..length + BLOCK_SIZE]);
        length += drop_mask.count_zeros() as usize;
    }
    length - (BLOCK_SIZE - remainder.len())
}

#[test]
fn round_trips_text_except_for_repeated_spaces() {
    let mut rng = fastrand::Rng::with_seed(1);
    let tokens = [" ", " ", "1", "1", "0", "7", "\n", "gap", "ga", ","];
    for iteration in 0..2000 {
        let compactor = Compactor::new(
            Shape::square(3 + iteration % 2),
            ["", "gap"][iteration / 2 % 2],
        );
        let text: String = (0..rng.usize(..200))
            .map(|_| tokens[rng.usize(..tokens.len())])
            .collect();
        let mut expected = text.clone().into_bytes();
        expected.dedup_by(|right, left| (*left, *right) == (b' ', b' '));
        for level in crate::system::simd::list_simd_levels() {
            let mut compact = CompactText::default();
            compactor.compact_text(level, text.as_bytes(), &mut compact);
            assert_eq!(
                compactor.expand_text(compact.as_bytes()),
                expected,
                "{level:?}: {text:?}"
            );
        }
    }
}
