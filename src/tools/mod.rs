//! Tools built on the solver: submission bundler, input generator, output checker, race runner,
//! method comparison and pictures.

pub mod bundle;
pub mod check;
pub mod compare;
pub mod edge_cases;
pub mod generate;
pub mod picture;
pub mod process;
pub mod race;
pub mod test_case;

use crate::answer::AnswerSettings;
use crate::input::source::Source;
use crate::pipeline::Pipeline;
use crate::problem::Problem;
use crate::problem::error::PipelineError;
use crate::search::solver::PuzzleSolver;

/// Returns ninegrid's output for `input` under the default settings.
pub fn solve_input(
    problem: &Problem,
    solver: &PuzzleSolver,
    input: &[u8],
) -> Result<Vec<u8>, PipelineError> {
    let mut output = Vec::new();
    Pipeline::new(problem, AnswerSettings::default(), solver)
        .answer_input(Source::new(input), &mut output)?;
    Ok(output)
}
