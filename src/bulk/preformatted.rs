//! Formats the answers of a batch. A small board has few distinct distances, so the answer for each
//! is formatted in advance, except for the case number and the path.

use crate::board::shape::Shape;
use crate::bulk::layout::{PackedCase, unpack_case};
use crate::bulk::next_move_table::PathBuffer;
use crate::bulk::simd_ranker::BATCH_SIZE;
use crate::input::chunks::MAX_CHUNK_SIZE;
use crate::output::formatter::AnswerFormatter;
use crate::output::notation::Notation;
use crate::output::template::{Piece, Template};
use crate::output::writer::push_number;

/// Up to 15 bytes of text, with the length in the last byte. It is copied as one 16-byte block.
#[derive(Clone, Copy)]
struct InlineText([u8; 16]);

impl InlineText {
    fn new(text: &[u8]) -> InlineText {
        let mut bytes = [text.len() as u8; 16];
        bytes[..text.len()].copy_from_slice(text);
        InlineText(bytes)
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.0[15] as usize % 16
    }
}

/// Holds one [`InlineText`] per case of a batch.
pub struct JoinBuffer([u8; JOIN_CAPACITY + 16]);
const JOIN_CAPACITY: usize = 16 * BATCH_SIZE;

impl Default for JoinBuffer {
    fn default() -> JoinBuffer {
        JoinBuffer([0; JOIN_CAPACITY + 16])
    }
}

enum AnswerPart {
    Text(InlineText),
    CaseNumber,
    Path { is_uppercase: bool },
}

pub struct PreformattedAnswers {
    formatter: AnswerFormatter,
    shape: Shape,
    /// Indexed by distance code.
    parts_by_code: Vec<Vec<AnswerPart>>,
    /// Set if every answer is a single [`InlineText`]. Any `u8` indexes it without a bounds check.
    constant_answers: Option<Box<[InlineText; 256]>>,
}

/// Splits `template` into parts, with `distance` substituted for `{moves}`.
fn split_template(template: &Template, distance: u32) -> Vec<AnswerPart> {
    let mut substituted = Template::default();
    for piece in &template.pieces {
        match piece {
            Piece::Text(text) => substituted.push_text(text),
            Piece::Distance => substituted.push_text(itoa::Buffer::new().format(distance)),
            Piece::Ignore => {}
            other => substituted.pieces.push(other.clone()),
        }
    }
    let mut parts = Vec::new();
    for piece in substituted.pieces {
        match piece {
            Piece::Text(text) => {
                let inline_texts = text.as_bytes().chunks(15).map(InlineText::new);
                parts.extend(inline_texts.map(AnswerPart::Text));
            }
            Piece::CaseNumber => parts.push(AnswerPart::CaseNumber),
            path => parts.push(AnswerPart::Path {
                is_uppercase: path == Piece::UppercasePath,
            }),
        }
    }
    parts
}

impl PreformattedAnswers {
    /// The templates of `formatter` must contain neither `{boards}` nor `{end}`.
    pub fn new(formatter: AnswerFormatter, shape: Shape, max_moves: u32) -> PreformattedAnswers {
        let mut parts_by_code = Vec::new();
        let mut constant_answers = Vec::new();
        for code in 0..64u32 {
            let distance = code
                .checked_sub(1)
                .filter(|&distance| distance <= max_moves);
            let parts = split_template(formatter.get_template(distance), distance.unwrap_or(0));
            if let ([AnswerPart::Text(text)], "") = (&parts[..], formatter.format.separator) {
                constant_answers.push(*text);
            }
            parts_by_code.push(parts);
        }
        let are_constant = constant_answers.len() == parts_by_code.len();
        let get_answer = |code: usize| constant_answers[code % constant_answers.len()];
        PreformattedAnswers {
            formatter,
            shape,
            parts_by_code,
            constant_answers: are_constant.then(|| Box::new(std::array::from_fn(get_answer))),
        }
    }

    /// Returns a chunk size that shrinks as answers grow, since a chunk's answers are buffered.
    pub fn compute_max_chunk_size(&self) -> usize {
        let estimate_part_size = |part: &AnswerPart| match part {
            AnswerPart::Path { .. } => 64,
            _ => 16,
        };
        let estimate_size = |parts: &Vec<AnswerPart>| parts.iter().map(estimate_part_size).sum();
        let answer_sizes = self.parts_by_code.iter().map(estimate_size);
        let max_answer_size: usize = answer_sizes.max().unwrap_or(1);
        let scale = (16 * self.shape.cell_count()) as f64 / max_answer_size as f64;
        ((MAX_CHUNK_SIZE as f64 * scale) as usize)
            .next_power_of_two()
            .clamp(1 << 12, MAX_CHUNK_SIZE)
    }

    /// Concatenates the answers for up to [`BATCH_SIZE`] `distance_codes`. Returns `None` unless
    /// every answer is a short constant.
    pub fn join_constant_answers<'a>(
        &self,
        distance_codes: &[u8],
        JoinBuffer(buffer): &'a mut JoinBuffer,
    ) -> Option<&'a [u8]> {
        let answers = self.constant_answers.as_deref()?;
        let mut length = 0;
        for &code in distance_codes {
            let InlineText(answer) = &answers[code as usize];
            let offset = length % JOIN_CAPACITY;
            length += answer[15] as usize;
            buffer[offset..offset + 16].copy_from_slice(answer);
        }
        Some(&buffer[..length])
    }

    /// Appends one answer per distance code. `paths` is read only if a template contains a path.
    pub fn write_answers(
        &self,
        first_case_number: u64,
        distance_codes: &[u8],
        cases: &[PackedCase],
        paths: &[PathBuffer],
        out: &mut Vec<u8>,
    ) {
        let notation = self.formatter.format.notation;
        let mut start = [0; 16];
        for (index, (&code, cells)) in distance_codes.iter().zip(cases).enumerate() {
            let case_number = first_case_number + index as u64;
            if !self.formatter.format.separator.is_empty() {
                out.extend_from_slice(self.formatter.get_separator(case_number).as_bytes());
            }
            for part in &self.parts_by_code[code as usize] {
                match *part {
                    AnswerPart::Text(text) => {
                        out.extend_from_slice(&text.0);
                        out.truncate(out.len() - 16 + text.len());
                    }
                    AnswerPart::CaseNumber => push_number(out, case_number),
                    AnswerPart::Path { is_uppercase } => {
                        if notation == Notation::Numbers {
                            [start, _] = unpack_case(cells);
                        }
                        let start = &start[..self.shape.cell_count()];
                        let path = &paths[index][..code as usize - 1];
                        notation.write_path(self.shape, start, path, is_uppercase, out);
                    }
                }
            }
        }
    }
}
