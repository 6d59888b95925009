//! Serializes cases in a problem's input format.

use crate::board::puzzle::Puzzle;
use crate::input::format::{Count, Size};
use crate::input::queries::{Field, Query, QueryFormat};
use crate::output::boards::{BoardDelimiters, BoardWriter};
use crate::output::ranks::write_answer;
use crate::output::writer::{push_number, push_number_line};
use crate::problem::{Problem, ProblemKind};
use crate::tools::test_case::TestCase;

pub struct InputWriter {
    problem: Problem,
    board_writer: BoardWriter,
    template: Option<CaseTemplate>,
}

/// The preformatted text of a case. If every cell is one byte, cases differ only in those bytes.
struct CaseTemplate {
    text: Vec<u8>,
    /// The offset in `text` of each cell of the start, then of the goal.
    offsets: Vec<usize>,
    /// Indexed by tile.
    symbols: [u8; 16],
}

impl InputWriter {
    pub fn new(problem: &Problem) -> InputWriter {
        let mut writer = InputWriter {
            problem: problem.clone(),
            board_writer: BoardWriter::new(&problem.input),
            template: None,
        };
        writer.template = writer.create_template();
        writer
    }

    /// Returns `None` unless the shape is fixed and has 2 to 16 cells of one byte each.
    fn create_template(&self) -> Option<CaseTemplate> {
        let shape = self.problem.input.shape()?;
        let mut symbols = Vec::new();
        for tile in 0..shape.cell_count().min(17) {
            self.board_writer.write_cell(tile as u32, &mut symbols);
        }
        if symbols.len() != shape.cell_count() || !(2..=16).contains(&shape.cell_count()) {
            return None;
        }
        let ones = vec![1; shape.cell_count()];
        let placeholder = Puzzle {
            shape,
            start: &ones,
            goal: &ones,
        };
        let mut text = Vec::new();
        self.write_without_template(placeholder, &mut text);
        let offsets = memchr::memchr_iter(symbols[1], &text).collect();
        symbols.resize(16, 0);
        Some(CaseTemplate {
            text,
            offsets,
            symbols: symbols.try_into().ok()?,
        })
    }

    /// Returns a complete input. If the header states the permutation length, all queries in
    /// `cases` must have the same length.
    pub fn format_input(&self, cases: &[TestCase]) -> Vec<u8> {
        let item_count = match cases.first() {
            Some(TestCase::Query(query)) => query.permutation.len(),
            _ => 1,
        };
        let mut out = Vec::new();
        self.write_header(cases.len() as u64, item_count, &mut out);
        for case in cases {
            match (case, self.problem.kind) {
                (TestCase::Puzzle(puzzle), _) => self.write_puzzle(puzzle.as_puzzle(), &mut out),
                (TestCase::Query(query), ProblemKind::Cantor(format)) => {
                    self.write_query(query, format, &mut out)
                }
                (TestCase::Query(_), _) => unreachable!("only Cantor problems have queries"),
            }
        }
        self.write_terminator(&mut out);
        out
    }

    /// Writes the line before the first case, if the format has one.
    pub fn write_header(&self, case_count: u64, item_count: usize, out: &mut Vec<u8>) {
        let fields = match self.problem.kind {
            ProblemKind::Cantor(format) => format.prefix_fields,
            _ if self.problem.input.count == Count::Leading => &[Field::Count],
            _ => return,
        };
        let values = fields.iter().map(|field| match field {
            Field::Count => case_count,
            _ => item_count as u64,
        });
        push_number_line(out, values);
    }

    /// Writes the line after the last case, if the format has one.
    pub fn write_terminator(&self, out: &mut Vec<u8>) {
        if self.problem.input.size == Size::SidesUntilZeros {
            push_number_line(out, [0, 0]);
        }
    }

    #[inline]
    pub fn write_puzzle(&self, puzzle: Puzzle, out: &mut Vec<u8>) {
        let Some(template) = &self.template else {
            return self.write_without_template(puzzle, out);
        };
        let case_offset = out.len();
        out.extend_from_slice(&template.text);
        let case_text = &mut out[case_offset..];
        let (start_offsets, goal_offsets) = template.offsets.split_at(puzzle.start.len());
        for (board, offsets) in [(puzzle.start, start_offsets), (puzzle.goal, goal_offsets)] {
            for (&tile, &offset) in board.iter().zip(offsets) {
                case_text[offset] = template.symbols[tile as usize % 16];
            }
        }
    }

    fn write_without_template(&self, Puzzle { shape, start, goal }: Puzzle, out: &mut Vec<u8>) {
        let layout = self.problem.delimiters;
        if self.problem.has_leading_empty_line {
            out.push(b'\n');
        }
        match self.problem.input.size {
            Size::Side => push_number_line(out, [shape.row_count]),
            Size::Header | Size::SidesUntilZeros => {
                push_number_line(out, [shape.row_count, shape.column_count])
            }
            Size::Fixed(_) | Size::Inferred => {}
        }
        self.board_writer.write_board(shape, start, layout, out);
        if self.problem.input.goal.is_none() {
            let is_single_line = layout == BoardDelimiters::LINE;
            out.push(if is_single_line { b' ' } else { b'\n' });
            self.board_writer.write_board(shape, goal, layout, out);
        }
        out.push(b'\n');
    }

    pub fn write_query(&self, query: &Query, format: QueryFormat, out: &mut Vec<u8>) {
        let is_multiline = self.problem.delimiters == BoardDelimiters::ROWS;
        for field in format.query_fields {
            match field {
                Field::Kind => {
                    out.extend(format.kind_tokens[usize::from(!query.is_unrank)].bytes())
                }
                Field::Items | Field::Count => push_number(out, query.permutation.len()),
                Field::Argument => {
                    // The argument of a query is the answer to its inverse.
                    let inverse_query = Query {
                        is_unrank: !query.is_unrank,
                        ..query.clone()
                    };
                    return write_answer(&inverse_query, None, out);
                }
            }
            out.push(if is_multiline { b'\n' } else { b' ' });
        }
    }
}
