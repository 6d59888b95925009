//! The top-level loop: parses cases, solves them on the scalar or bulk path, and writes answers.

use std::io::Write;

use crate::answer::{AnswerSettings, CaseSolver};
use crate::bulk::CASE_COUNT_THRESHOLD;
use crate::bulk::parallel_chunks::answer_stream;
use crate::bulk::solver::BulkSolver;
use crate::input::cases::Cases;
use crate::input::queries::{QueryFormat, QueryStream};
use crate::input::source::Source;
use crate::input::stream::CaseStream;
use crate::output::ranks;
use crate::output::writer::Writer;
use crate::problem::error::PipelineError;
use crate::problem::{Problem, ProblemKind};
use crate::search::solver::PuzzleSolver;

/// Answers the inputs of one problem. Tables are reused across inputs.
pub struct Pipeline<'a> {
    problem: Problem,
    pub solver: BulkSolver<'a>,
    /// The number of cases answered, over all inputs.
    pub answered_count: u64,
}

impl<'a> Pipeline<'a> {
    pub fn new(problem: &Problem, settings: AnswerSettings<'a>, solver: &'a PuzzleSolver) -> Self {
        Pipeline {
            solver: BulkSolver::new(problem, CaseSolver::new(problem, settings, solver)),
            problem: problem.clone(),
            answered_count: 0,
        }
    }

    /// Answers one input. On an error, all answers that precede it have been written.
    pub fn answer_input(
        &mut self,
        source: Source,
        output: &mut (dyn Write + Send),
    ) -> Result<(), PipelineError> {
        let out = &mut Writer::new(output);
        if let ProblemKind::Cantor(format) = self.problem.kind {
            return self.answer_queries(QueryStream::new(source, format), format, out);
        }
        let mut stream = CaseStream::new(
            source,
            &self.problem.input,
            self.answered_count,
            self.solver.case_solver.settings.suggests_options,
        );
        while stream.read_cases()? {
            if self.should_use_bulk(&stream.cases) {
                let answered_count = &mut self.answered_count;
                answer_stream(&self.solver, &mut stream, out, answered_count)?;
            } else {
                let case_solver = &self.solver.case_solver;
                case_solver.answer_cases(&stream.cases, out, &mut self.answered_count)?;
            }
        }
        Ok(())
    }

    /// Whether enough cases have been read to amortize a table, and the last of `cases` has one.
    fn should_use_bulk(&self, cases: &Cases) -> bool {
        let settings = &self.solver.case_solver.settings;
        // A lookup has no search statistics, so the first cases that report them are searched.
        let case_count = match settings.is_timed {
            true => cases.case_offset,
            false => cases.case_offset + cases.len() as u64,
        };
        let has_solver = |shape| self.solver.get_shape_solver(shape).is_some();
        !settings.disables_bulk
            && case_count > CASE_COUNT_THRESHOLD
            && cases.iter_shapes().next_back().is_some_and(has_solver)
    }

    fn answer_queries(
        &mut self,
        mut stream: QueryStream,
        format: QueryFormat,
        out: &mut Writer,
    ) -> Result<(), PipelineError> {
        while let Some(queries) = stream.read_queries()? {
            for query in &queries {
                ranks::write_answer(query, format.modulus, &mut out.buffer);
            }
            out.flush().map_err(PipelineError::Write)?;
            self.answered_count += queries.len() as u64;
        }
        Ok(())
    }
}
