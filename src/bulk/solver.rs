//! Answers cases in batches of [`BATCH_SIZE`], with one [`ShapeSolver`] per shape.

use std::ops::Range;
use std::sync::OnceLock;

use crate::answer::CaseSolver;
use crate::board::puzzle::Puzzle;
use crate::board::shape::Shape;
use crate::bulk::layout::{CaseLayout, pack_case, unpack_case};
use crate::bulk::preformatted::JoinBuffer;
use crate::bulk::shape_solver::{Batch, ShapeSolver};
use crate::bulk::simd_ranker::BATCH_SIZE;
use crate::input::cases::{Case, Cases};
use crate::output::writer::Writer;
use crate::problem::Problem;
use crate::problem::error::PipelineError;

/// No shape with a longer side has a [`ShapeSolver`].
const MAX_SIDE: usize = 5;
const SHAPE_COUNT: usize = MAX_SIDE * MAX_SIDE;

/// The state of the bulk path for one problem, shared by all threads.
pub struct BulkSolver<'a> {
    problem: Problem,
    pub case_solver: CaseSolver<'a>,
    /// Indexed by [`find_shape_index`]. Each is built for the first case of its shape.
    shape_solvers: [OnceLock<Option<Box<ShapeSolver>>>; SHAPE_COUNT],
}

/// A destination of answers, and their count.
pub struct AnswerWriter<'a, 'b> {
    pub writer: &'a mut Writer<'b>,
    pub answered_count: &'a mut u64,
}

/// One thread's buffers, reused across batches.
#[derive(Default)]
pub struct BatchBuffers {
    /// Indexed by [`find_shape_index`].
    batches: [Option<Box<Batch>>; SHAPE_COUNT],
    join_buffer: JoinBuffer,
}

fn find_shape_index(shape: Shape) -> Option<usize> {
    let is_in_range = shape.row_count.max(shape.column_count) <= MAX_SIDE;
    is_in_range.then(|| (shape.row_count - 1) * MAX_SIDE + shape.column_count - 1)
}

fn get_shape_index(shape: Shape) -> usize {
    find_shape_index(shape).expect("`shape` has a `ShapeSolver`")
}

impl<'a> BulkSolver<'a> {
    pub fn new(problem: &Problem, case_solver: CaseSolver<'a>) -> BulkSolver<'a> {
        BulkSolver {
            problem: problem.clone(),
            case_solver,
            shape_solvers: Default::default(),
        }
    }

    /// Returns `None` if the bulk path does not support `shape`, or if its tables would exceed the
    /// memory limit.
    #[inline]
    pub fn get_shape_solver(&self, shape: Shape) -> Option<&ShapeSolver> {
        let build = || ShapeSolver::try_new(&self.problem, shape, &self.case_solver).map(Box::new);
        let solver = self.shape_solvers[find_shape_index(shape)?].get_or_init(build);
        solver.as_deref()
    }

    /// Answers `cases` from the scalar reader. If any of them needs a search, all are searched.
    pub fn answer_cases(
        &self,
        cases: &Cases,
        buffers: &mut BatchBuffers,
        out: &mut AnswerWriter,
    ) -> Result<(), PipelineError> {
        let has_solver = |shape| self.get_shape_solver(shape).is_some();
        if !cases.iter_shapes().all(has_solver) {
            // A search may be slow, so the earlier answers are written first.
            out.writer.flush().map_err(PipelineError::Write)?;
            let case_solver = &self.case_solver;
            return case_solver.answer_cases(cases, out.writer, out.answered_count);
        }
        for first_index in (0..cases.len()).step_by(BATCH_SIZE) {
            let indexes = first_index..cases.len().min(first_index + BATCH_SIZE);
            self.answer_case_range(cases, indexes, buffers, out)?;
        }
        Ok(())
    }

    /// Solves the cases at `indexes` in one batch per shape, and answers them in order.
    fn answer_case_range(
        &self,
        cases: &Cases,
        indexes: Range<usize>,
        buffers: &mut BatchBuffers,
        out: &mut AnswerWriter,
    ) -> Result<(), PipelineError> {
        let iter_cases = || indexes.clone().map(|index| cases.get(index));
        let get_solver = |shape| self.get_shape_solver(shape).expect("`shape` has a solver");
        let first_case_number = cases.get(indexes.start).number;
        let mut shapes = Vec::new();
        for Case { puzzle, .. } in iter_cases() {
            let batch = buffers.batches[get_shape_index(puzzle.shape)].get_or_insert_default();
            if !shapes.contains(&puzzle.shape) {
                shapes.push(puzzle.shape);
                batch.case_count = 0;
            }
            batch.ranks.cases[batch.case_count] = pack_case(puzzle);
            batch.case_count += 1;
        }
        for &shape in &shapes {
            let batch = buffers.batches[get_shape_index(shape)].get_or_insert_default();
            assert!(
                get_solver(shape).solve_batch(batch),
                "the bulk path rejected a valid board in the batch from case {first_case_number}",
            );
        }
        if let [shape] = shapes[..] {
            return self.write_batch(get_solver(shape), first_case_number, buffers, out);
        }
        let mut written_counts = [0; SHAPE_COUNT];
        for case in iter_cases() {
            let shape_index = get_shape_index(case.puzzle.shape);
            let batch = buffers.batches[shape_index].get_or_insert_default();
            let solver = get_solver(case.puzzle.shape);
            let answer = solver.create_answer(batch, written_counts[shape_index]);
            self.case_solver.write_answer(case, &answer, out.writer)?;
            written_counts[shape_index] += 1;
            *out.answered_count += 1;
        }
        Ok(())
    }

    /// Answers the first `case_count` cases of `text`, which must match `layout`. Stops before the
    /// first batch in which a board is not a permutation. Returns the number of cases answered.
    pub fn answer_text(
        &self,
        layout: &CaseLayout,
        text: &[u8],
        case_count: usize,
        first_case_number: u64,
        buffers: &mut BatchBuffers,
        out: &mut AnswerWriter,
    ) -> Result<usize, PipelineError> {
        let solver = self.get_shape_solver(layout.shape);
        let solver = solver.expect("a layout is inferred only for a shape that has a solver");
        for index in (0..case_count).step_by(BATCH_SIZE) {
            let batch = buffers.batches[get_shape_index(layout.shape)].get_or_insert_default();
            batch.case_count = BATCH_SIZE.min(case_count - index);
            let cases = &mut batch.ranks.cases[..batch.case_count];
            layout.gather_cases(solver.level, &text[index * layout.period()..], cases);
            if !solver.solve_batch(batch) {
                return Ok(index);
            }
            self.write_batch(solver, first_case_number + index as u64, buffers, out)?;
        }
        Ok(case_count)
    }

    /// Writes the answers of the batch that `solver` has solved.
    fn write_batch(
        &self,
        solver: &ShapeSolver,
        first_case_number: u64,
        buffers: &mut BatchBuffers,
        out: &mut AnswerWriter,
    ) -> Result<(), PipelineError> {
        let shape = solver.shape;
        let batch = buffers.batches[get_shape_index(shape)].get_or_insert_default();
        if let Some(preformatted) = &solver.preformatted {
            let (join_buffer, text) = (&mut buffers.join_buffer, &mut out.writer.buffer);
            let (codes, cases) = (batch.get_codes(), &batch.ranks.cases);
            match preformatted.join_constant_answers(codes, join_buffer) {
                Some(joined) => text.extend_from_slice(joined),
                None => {
                    preformatted.write_answers(first_case_number, codes, cases, &batch.paths, text)
                }
            }
            *out.answered_count += batch.case_count as u64;
            return Ok(());
        }
        for index in 0..batch.case_count {
            let [start, goal] = unpack_case(&batch.ranks.cases[index]);
            let case = Case {
                number: first_case_number + index as u64,
                puzzle: Puzzle {
                    shape,
                    start: &start[..shape.cell_count()],
                    goal: &goal[..shape.cell_count()],
                },
            };
            let answer = solver.create_answer(batch, index);
            self.case_solver.write_answer(case, &answer, out.writer)?;
            *out.answered_count += 1;
        }
        Ok(())
    }
}
