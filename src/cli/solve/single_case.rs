//! Solves and draws the only case of the input, for `--svg`.

use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;

use crate::cli::exit::{CliResult, Exit};
use crate::cli::picture::PictureRequest;
use crate::cli::solve::inputs::InputOrigin;
use crate::input::cases::Cases;
use crate::input::format::InputFormat;
use crate::output::writer::Writer;
use crate::pipeline::Pipeline;
use crate::problem::error::PipelineError;
use crate::search::solver::Strategy;
use crate::search::textbook::compute_lower_bound;

pub struct SingleCase<'a> {
    /// Has exactly one element.
    cases: Cases,
    input_name: String,
    format: &'a InputFormat,
}

impl<'a> SingleCase<'a> {
    /// Fails unless `inputs` have exactly one case in total.
    pub fn read(
        inputs: &[InputOrigin],
        format: &'a InputFormat,
        suggests_options: bool,
    ) -> CliResult<SingleCase<'a>> {
        let mut cases = Cases::default();
        let mut input_name = None;
        for input in inputs {
            input.append_cases(format, suggests_options, 1, &mut cases)?;
            match cases.len() {
                0 => {}
                1 => _ = input_name.get_or_insert_with(|| input.format_name()),
                _ => return Err(Exit::failure("--svg: expected one case, found several")),
            }
        }
        let Some(input_name) = input_name else {
            return Err(Exit::failure("--svg: expected one case, found none"));
        };
        Ok(SingleCase {
            cases,
            input_name,
            format,
        })
    }

    /// Writes the answer to `output`, and the path to `picture`. `to_exit` converts an error, given
    /// the input's name.
    pub fn answer_and_draw(
        &self,
        pipeline: &mut Pipeline,
        picture: PictureRequest,
        output: &mut (dyn Write + Send),
        to_exit: impl Fn(PipelineError, &str) -> Exit,
    ) -> CliResult {
        let to_exit = |error| to_exit(error, &self.input_name);
        let case = self.cases.get(0);
        let puzzle = case.puzzle;
        let case_solver = &pipeline.solver.case_solver;

        // A case that must exceed a limit of the picture is rejected before the search.
        picture.kind.validate_size(puzzle.shape, 0)?;
        if puzzle.is_solvable() && case_solver.settings.strategy != Strategy::Farthest {
            let min_move_count = compute_lower_bound(puzzle) as usize;
            picture.kind.validate_size(puzzle.shape, min_move_count)?;
        }

        let is_searching = &case_solver.solver.resources.progress.is_searching;
        is_searching.store(true, Relaxed);
        let answer = case_solver.find_answer(puzzle, 0);
        is_searching.store(false, Relaxed);

        // The picture is written first, so that a closed output pipe does not prevent it.
        let picture_result = match &answer.result {
            Ok(Some(solution)) => picture.write_file(puzzle, &solution.path, self.format),
            Ok(None) => Err(Exit::failure(
                "--svg: the case has no solution, so no picture is written",
            )),
            &Err(error) => Err(to_exit(PipelineError::Search {
                case_number: case.number,
                error,
            })),
        };
        let out = &mut Writer::new(output);
        case_solver
            .write_answer(case, &answer, out)
            .map_err(to_exit)?;
        out.flush().map_err(Exit::from_output_error)?;
        pipeline.answered_count += 1;
        picture_result
    }
}
