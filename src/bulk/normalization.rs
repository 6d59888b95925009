//! Rewrites a chunk line by line, so that cases of varying width share a layout.

use crate::board::shape::Shape;
use crate::bulk::compaction::CompactText;
use crate::bulk::solver::BulkSolver;
use crate::input::records::mask::FieldMask;

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Normalization {
    #[default]
    Identity,
    /// By the compactor for this shape.
    Compaction(Shape),
    Mask(FieldMask),
}

/// One chunk in its latest normalization. The buffers are reused across chunks.
#[derive(Default)]
pub struct NormalizedText {
    normalization: Normalization,
    compact_text: CompactText,
    masked_text: Vec<u8>,
}

impl NormalizedText {
    /// Must be called for each new chunk.
    pub fn reset(&mut self) {
        self.normalization = Normalization::Identity;
    }

    /// Returns the normalized `text`, which is computed unless the latest call has done so.
    pub fn normalize_text<'a>(
        &'a mut self,
        normalization: &Normalization,
        solver: &BulkSolver,
        text: &'a [u8],
    ) -> &'a [u8] {
        let is_stale = self.normalization != *normalization;
        if is_stale && *normalization != Normalization::Identity {
            self.normalization = normalization.clone();
        }
        match normalization {
            Normalization::Identity => text,
            Normalization::Compaction(shape) => {
                if is_stale && let Some(solver) = solver.get_shape_solver(*shape) {
                    let compactor = &solver.compactor;
                    compactor.compact_text(solver.level, text, &mut self.compact_text);
                }
                self.compact_text.as_bytes()
            }
            Normalization::Mask(mask) => {
                if is_stale {
                    mask.mask_text(text, &mut self.masked_text);
                }
                &self.masked_text
            }
        }
    }
}

/// Maps the line start at `offset` in `source` to `target`, by counting the lines before it.
pub fn map_offset_forward(source: &[u8], offset: usize, target: &[u8]) -> Option<usize> {
    let line_count = memchr::memchr_iter(b'\n', &source[..offset]).count();
    Some(memchr::memchr_iter(b'\n', target).nth(line_count.checked_sub(1)?)? + 1)
}

/// Maps the line start at `offset` in `source` to `target`, by counting the lines after it.
pub fn map_offset_backward(source: &[u8], offset: usize, target: &[u8]) -> usize {
    let line_count = memchr::memchr_iter(b'\n', &source[offset..]).count();
    let line_feed_offset = memchr::memrchr_iter(b'\n', target).nth(line_count);
    line_feed_offset.expect("normalization preserves line feeds") + 1
}
