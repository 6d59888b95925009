//! Parses and answers one chunk of the input.
//!
//! The scalar reader parses the chunk's first and last cases. It skips those in between only if
//! every byte matches the [`CaseLayout`] of the preceding case, or if a [`Speculation`] has parsed
//! them from the same state; otherwise it parses them too.

use std::ops::Range;
use std::sync::Arc;

use crate::bulk::layout::{CaseLayout, GROUP_SIZE, WINDOW_SIZE};
use crate::bulk::layout_inference::Sample;
use crate::bulk::normalization::{
    Normalization, NormalizedText, map_offset_backward, map_offset_forward,
};
use crate::bulk::shape_solver::ShapeSolver;
use crate::bulk::solver::{AnswerWriter, BatchBuffers, BulkSolver};
use crate::bulk::speculation::Speculation;
use crate::input::cases::Cases;
use crate::input::chunks::{Chunk, StreamState};
use crate::input::error::ParseResult;
use crate::input::reader::Reader;
use crate::problem::error::PipelineError;

/// The state that passes from each chunk to the next.
pub struct SerialState<'a> {
    pub reader: &'a mut Reader,
    /// The latest layout, and the normalization of the text that it describes.
    pub layout: Option<(Arc<CaseLayout>, Normalization)>,
}

/// The cases that the scalar reader has skipped.
struct SkippedCases {
    layout: Arc<CaseLayout>,
    case_count: usize,
    /// The offset of the first case in the text that `layout` describes.
    offset: usize,
    normalization: Normalization,
    /// The offset in the chunk and the reader before the first case, to locate an invalid board.
    chunk_offset: usize,
    reader: Reader,
}

/// One thread's current chunk and its buffers, reused across chunks.
#[derive(Default)]
pub struct ChunkProcessor {
    pub chunk: Chunk,
    /// Whether other threads process chunks too.
    pub is_parallel: bool,
    normalized_text: NormalizedText,
    /// The normalization that gave the previous chunk a layout, if any did.
    expected_normalization: Normalization,
    /// The number of consecutive chunks without a layout, and a reader from the latest of them.
    irregular_chunk_count: usize,
    snapshot: Option<Reader>,
    speculation: Option<Speculation>,
    is_speculation_valid: bool,
    /// The chunk's cases, in order. At most one of `skipped` and `speculated_cases` is used.
    head_cases: Cases,
    skipped: Option<SkippedCases>,
    speculated_cases: Cases,
    tail_cases: Cases,
    /// The error after the last case.
    error: Option<PipelineError>,
    buffers: BatchBuffers,
}

impl ChunkProcessor {
    /// Performs the work on a new `chunk` that is independent of earlier chunks.
    pub fn prepare_chunk(&mut self, solver: &BulkSolver) {
        let text = self.chunk.text();
        self.normalized_text.reset();
        self.normalized_text
            .normalize_text(&self.expected_normalization, solver, text);
        self.speculation = self.snapshot.take().and_then(|snapshot| {
            Speculation::parse_text(text, &snapshot, &mut self.speculated_cases)
        });
    }

    /// Advances `state` past the chunk, and returns `false` on an input error. Chunks must be
    /// parsed in input order.
    pub fn parse_chunk(&mut self, solver: &BulkSolver, state: &mut SerialState) -> bool {
        self.head_cases.clear();
        self.tail_cases.clear();
        self.skipped = None;
        self.is_speculation_valid = false;
        let result = self.read_or_skip_cases(solver, state);
        self.error = result.err().map(PipelineError::Input);
        (self.expected_normalization, self.irregular_chunk_count) = match &self.skipped {
            Some(skipped) => (skipped.normalization.clone(), 0),
            None => (Normalization::Identity, self.irregular_chunk_count + 1),
        };
        self.error.is_none()
    }

    fn read_or_skip_cases(&mut self, solver: &BulkSolver, state: &mut SerialState) -> ParseResult {
        let (text, cases) = (self.chunk.text(), &mut self.head_cases);
        // The first case may have begun in the previous chunk, so the second is the sample.
        let sample_start = state.reader.read_through_case(text, 0, cases)?;
        let case_count = cases.len();
        let sample_end = state.reader.read_through_case(text, sample_start, cases)?;
        let mut skipped_end = None;
        if cases.len() == case_count + 1 && state.reader.is_between_cases() {
            let sample_range = sample_start..sample_end;
            let shape = cases.get(case_count).puzzle.shape;
            let mut normalizations = vec![Normalization::Identity];
            let mask = state.reader.find_field_mask(&text[sample_range.clone()]);
            normalizations.extend(mask.map(Normalization::Mask));
            // Compaction is nearly free, so once it has succeeded it is tried first.
            let compaction = Normalization::Compaction(shape);
            match self.expected_normalization == compaction {
                true => normalizations.insert(0, compaction),
                false => normalizations.push(compaction),
            }
            skipped_end = normalizations.into_iter().find_map(|normalization| {
                self.skip_cases(solver, state, sample_range.clone(), normalization)
            });
        }
        let tail_start = match skipped_end {
            Some(offset) => offset,
            None => self.verify_speculation(sample_end, state.reader)?,
        };
        state.reader.read_bytes(
            &self.chunk.text()[tail_start..],
            self.chunk.state,
            &mut self.tail_cases,
        )
    }

    /// Reads from `offset` to the start of the speculation and, if that is valid, skips its cases.
    /// Returns the offset that `reader` has reached.
    fn verify_speculation(&mut self, offset: usize, reader: &mut Reader) -> ParseResult<usize> {
        // One chunk without a layout may be an exception, as where a counter gains a digit.
        if self.is_parallel && self.irregular_chunk_count > 0 && reader.is_between_cases() {
            self.snapshot = Some(reader.clone());
        }
        let speculation = self.speculation.take();
        let Some(Speculation {
            range,
            start_reader,
            end_reader,
        }) = speculation.filter(|speculation| speculation.range.start >= offset)
        else {
            return Ok(offset);
        };
        let text = &self.chunk.text()[offset..range.start];
        reader.read_bytes(text, StreamState::Ready, &mut self.head_cases)?;
        self.speculated_cases.case_offset = reader.get_last_case_number();
        self.is_speculation_valid = reader.try_fast_forward(&start_reader, end_reader);
        Ok(match self.is_speculation_valid {
            true => range.end,
            false => range.start,
        })
    }

    /// Skips the cases after `sample_range` if they share its layout. Returns their end offset.
    fn skip_cases(
        &mut self,
        solver: &BulkSolver,
        state: &mut SerialState,
        sample_range: Range<usize>,
        normalization: Normalization,
    ) -> Option<usize> {
        let puzzle = self.head_cases.get(self.head_cases.len() - 1).puzzle;
        let ShapeSolver {
            level, compactor, ..
        } = solver.get_shape_solver(puzzle.shape)?;
        let chunk_text = self.chunk.text();
        let text = self
            .normalized_text
            .normalize_text(&normalization, solver, chunk_text);
        let map_offset = |offset| map_offset_forward(chunk_text, offset, text);
        let range = map_offset(sample_range.start)?..map_offset(sample_range.end)?;
        let (offset, period) = (range.end, range.len());
        // One matching case is left to the scalar reader, to refresh its state.
        let available_count = (text.len() - offset).saturating_sub(WINDOW_SIZE) / period;
        let allowed_count = state
            .reader
            .count_remaining_cases()
            .min(available_count as u64) as usize;
        let case_count =
            allowed_count.checked_sub(1 + GROUP_SIZE)? / GROUP_SIZE * GROUP_SIZE + GROUP_SIZE;
        let following_text = &text[offset..][..(case_count + 1) * period];
        let sample = Sample {
            text: &text[range],
            compactor: matches!(normalization, Normalization::Compaction(_)).then_some(compactor),
            puzzle,
            reader: state.reader,
        };
        // Lines are counted by line feeds, so a bare carriage return would corrupt line numbers.
        let is_bare_carriage_return =
            |pair: &[u8; 2]| matches!(*pair, [b'\r', next] if next != b'\n');
        if sample.text.array_windows().any(is_bare_carriage_return) {
            return None;
        }
        let layout = match &state.layout {
            Some((layout, previous_normalization))
                if *previous_normalization == normalization
                    && sample.matches_layout(*level, layout, following_text) =>
            {
                layout.clone()
            }
            _ => Arc::new(sample.infer_layout(*level, following_text)?),
        };
        state.layout = Some((layout.clone(), normalization.clone()));
        let reader = state.reader.clone();
        state
            .reader
            .skip_cases(case_count as u64, (case_count * layout.line_count) as u64);
        self.skipped = Some(SkippedCases {
            layout,
            case_count,
            offset,
            normalization,
            chunk_offset: sample_range.end,
            reader,
        });
        let end = offset + case_count * period;
        Some(map_offset_backward(text, end, chunk_text))
    }

    /// Writes the chunk's answers to `out`, up to the first error.
    pub fn answer_cases(
        &mut self,
        solver: &BulkSolver,
        out: &mut AnswerWriter,
    ) -> Result<(), PipelineError> {
        solver.answer_cases(&self.head_cases, &mut self.buffers, out)?;
        if let Some(skipped) = self.skipped.take() {
            self.answer_skipped_cases(solver, skipped, out)?;
        } else if self.is_speculation_valid {
            solver.answer_cases(&self.speculated_cases, &mut self.buffers, out)?;
        }
        solver.answer_cases(&self.tail_cases, &mut self.buffers, out)?;
        self.error.take().map_or(Ok(()), Err)
    }

    fn answer_skipped_cases(
        &mut self,
        solver: &BulkSolver,
        mut skipped: SkippedCases,
        out: &mut AnswerWriter,
    ) -> Result<(), PipelineError> {
        let text =
            self.normalized_text
                .normalize_text(&skipped.normalization, solver, self.chunk.text());
        let answered_count = solver.answer_text(
            &skipped.layout,
            &text[skipped.offset..],
            skipped.case_count,
            skipped.reader.get_last_case_number() + 1,
            &mut self.buffers,
            out,
        )?;
        if answered_count < skipped.case_count {
            // A board is not a permutation. The scalar reader locates the error.
            let mut cases = Cases::default();
            let text = &self.chunk.text()[skipped.chunk_offset..];
            let reader = &mut skipped.reader;
            let result = reader.read_bytes(text, StreamState::Ended, &mut cases);
            let error = result.expect_err("the scalar reader must reject a duplicate tile");
            self.tail_cases = cases.copy_from_index(answered_count);
            self.error = Some(error.into());
        }
        Ok(())
    }
}
