//! The presenters for `--show` and `--json`.

use std::sync::OnceLock;

use serde::Serialize;

use crate::answer::{Answer, Presenter};
use crate::board::puzzle::Puzzle;
use crate::cli::show::BoardRenderer;
use crate::input::cases::Case;
use crate::output::formatter::AnswerFormatter;
use crate::output::notation::Notation;
use crate::output::writer::Writer;
use crate::problem::Problem;
use crate::problem::error::PipelineError;
use crate::search::solver::Strategy;
use crate::search::textbook::compute_lower_bound;
use crate::system::monitor::SearchError;

/// Writes the problem's answer, then draws each board along the path.
pub struct DrawingPresenter {
    formatter: AnswerFormatter,
    renderer: BoardRenderer,
}

impl DrawingPresenter {
    pub fn new(problem: &Problem) -> DrawingPresenter {
        DrawingPresenter {
            formatter: problem.create_formatter(),
            renderer: BoardRenderer::new(&problem.input),
        }
    }
}

impl Presenter for DrawingPresenter {
    fn present_answer(
        &self,
        case: Case,
        answer: &Answer,
        out: &mut Writer,
    ) -> Result<(), PipelineError> {
        self.formatter.present_answer(case, answer, out)?;
        if let Ok(Some(solution)) = &answer.result {
            self.renderer
                .draw_path(case.puzzle, &solution.path, out)
                .map_err(PipelineError::Write)?;
        }
        Ok(())
    }
}

/// Writes JSON Lines, one object per case. An exceeded limit does not end the run.
pub struct JsonPresenter {
    /// `None` if the path is omitted.
    notation: Option<Notation>,
    max_moves: u32,
    strategy: Strategy,
    /// The case number and error of the first search that exceeded a limit.
    first_error: OnceLock<(u64, SearchError)>,
}

#[derive(Serialize)]
struct JsonAnswer {
    case: u64,
    moves: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Option<String>>,
    optimal: bool,
    bound: Option<u32>,
    expanded: u64,
    generated: u64,
    frontier: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
}

impl JsonPresenter {
    pub fn new(problem: &Problem, strategy: Strategy) -> JsonPresenter {
        JsonPresenter {
            notation: problem
                .create_formatter()
                .needs_path()
                .then_some(problem.output.notation),
            max_moves: problem.max_moves,
            strategy,
            first_error: OnceLock::new(),
        }
    }

    pub fn get_first_error(&self) -> Option<PipelineError> {
        let &(case_number, error) = self.first_error.get()?;
        Some(PipelineError::Search { case_number, error })
    }

    /// Returns whether `answer` is proven optimal, and the proven lower bound on the distance.
    fn compute_optimality(&self, puzzle: Puzzle, answer: &Answer) -> (bool, Option<u32>) {
        let is_exact = self.strategy.is_optimal() || self.strategy.is_fastest_on(puzzle.shape);
        match &answer.result {
            Ok(Some(solution)) if is_exact => (true, Some(solution.move_count)),
            Ok(Some(_)) => (false, Some(compute_lower_bound(puzzle))),
            Ok(None) => (true, puzzle.is_solvable().then(|| self.max_moves + 1)),
            Err(error) => (false, Some(error.bound)),
        }
    }
}

impl Presenter for JsonPresenter {
    fn present_answer(
        &self,
        case: Case,
        answer: &Answer,
        out: &mut Writer,
    ) -> Result<(), PipelineError> {
        let Puzzle { shape, start, .. } = case.puzzle;
        let solution = answer.result.as_ref().ok().and_then(Option::as_ref);
        let error = answer.result.as_ref().err();
        if let Some(&error) = error {
            self.first_error.get_or_init(|| (case.number, error));
        }
        let format_path = |notation: Notation| {
            let mut text = Vec::new();
            notation.write_path(shape, start, &solution?.path, false, &mut text);
            String::from_utf8(text).ok()
        };
        let (optimal, bound) = self.compute_optimality(case.puzzle, answer);
        let record = JsonAnswer {
            case: case.number,
            moves: solution.map(|solution| solution.move_count),
            path: self.notation.map(format_path),
            optimal,
            bound,
            expanded: answer.counts.expanded_count,
            generated: answer.counts.generated_count,
            frontier: answer.counts.max_frontier_size,
            seconds: answer.elapsed_time.as_secs_f64(),
            limit: error.map(|error| error.reason.as_str()),
        };
        serde_json::to_writer(&mut out.buffer, &record).expect("serializing to memory");
        out.push("\n");
        Ok(())
    }
}
