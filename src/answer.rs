//! Solves cases by a search each, and writes their answers.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::board::puzzle::Puzzle;
use crate::input::cases::{Case, Cases};
use crate::output::formatter::AnswerFormatter;
use crate::output::writer::Writer;
use crate::problem::error::PipelineError;
use crate::problem::{Problem, ProblemKind};
use crate::search::all_paths::{AllPaths, find_all_paths};
use crate::search::solver::{PuzzleSolver, Strategy};
use crate::search::{SearchOptions, SearchResult};
use crate::system::monitor::{NodeCounts, StopReason};

#[derive(Clone, Copy, Default)]
pub struct AnswerSettings<'a> {
    pub strategy: Strategy,
    /// Whether to find a path even if the answer template has none.
    pub needs_path: bool,
    /// Whether to list every shortest path. Requires `needs_path`.
    pub lists_all_paths: bool,
    pub is_timed: bool,
    /// Overrides the problem's [`AnswerFormatter`].
    pub presenter: Option<&'a dyn Presenter>,
    /// Whether an input error suggests options under which the input would parse.
    pub suggests_options: bool,
    /// Whether an exceeded limit is reported with the length of the quick path.
    pub measures_quick_path_on_error: bool,
    /// Whether every case gets a search, even in a long input. Tests compare the two paths.
    pub disables_bulk: bool,
}

pub struct Answer {
    pub result: SearchResult,
    pub all_paths: Option<AllPaths>,
    pub counts: NodeCounts,
    /// Zero unless `settings.is_timed` is set.
    pub elapsed_time: Duration,
}

/// A [`PuzzleSolver`], with one problem's settings and output format.
pub struct CaseSolver<'a> {
    pub solver: &'a PuzzleSolver,
    pub settings: AnswerSettings<'a>,
    pub formatter: AnswerFormatter,
    pub options: SearchOptions,
}

impl<'a> CaseSolver<'a> {
    pub fn new(
        problem: &Problem,
        mut settings: AnswerSettings<'a>,
        solver: &'a PuzzleSolver,
    ) -> Self {
        match problem.kind {
            ProblemKind::Solvability => settings.strategy = Strategy::ParityOnly,
            ProblemKind::Farthest => settings.strategy = Strategy::Farthest,
            _ => {}
        }
        let formatter = problem.create_formatter();
        let needs_path = formatter.needs_path() || settings.needs_path;
        let options = SearchOptions {
            max_moves: problem.max_moves,
            order: needs_path.then_some(problem.output.order),
        };
        CaseSolver {
            solver,
            settings,
            formatter,
            options,
        }
    }

    /// `remaining_case_count` is the number of cases known to follow, which amortize any tables.
    #[inline]
    pub fn find_answer(&self, puzzle: Puzzle, remaining_case_count: usize) -> Answer {
        let CaseSolver {
            solver,
            settings,
            options,
            ..
        } = self;
        let mut monitor = solver.start_monitor(settings.strategy, puzzle.shape);
        monitor.remaining_case_count = remaining_case_count as u64;
        let start_time = settings.is_timed.then(Instant::now);
        let strategy = settings.strategy;
        let mut result = solver.solve_with(strategy, puzzle, *options, &monitor);
        let mut paths = None;
        if let (true, Ok(Some(solution)), Some(order)) =
            (settings.lists_all_paths, &result, options.order)
        {
            match find_all_paths(
                puzzle,
                solution.move_count,
                order,
                solver,
                strategy,
                &monitor,
            ) {
                Ok(shortest_paths) => paths = Some(shortest_paths),
                Err(error) => result = Err(error),
            }
        }
        if let Err(error) = &mut result
            && settings.measures_quick_path_on_error
            && error.reason != StopReason::Cancelled
        {
            error.quick_length = error
                .quick_length
                .or_else(|| solver.measure_quick_path(puzzle));
        }
        Answer {
            result,
            all_paths: paths,
            counts: monitor.into_counts(),
            elapsed_time: start_time.map_or(Duration::ZERO, |start_time| start_time.elapsed()),
        }
    }

    pub fn write_answer(
        &self,
        case: Case,
        answer: &Answer,
        out: &mut Writer,
    ) -> Result<(), PipelineError> {
        let presenter: &dyn Presenter = self.settings.presenter.unwrap_or(&self.formatter);
        presenter.present_answer(case, answer, out)?;
        out.flush_if_full().map_err(PipelineError::Write)
    }

    /// Solves `cases`, writes their answers in order, and adds their number to `answered_count`. Runs
    /// in parallel, unless the strategy is instant on every shape or sequential on any.
    pub fn answer_cases(
        &self,
        cases: &Cases,
        out: &mut Writer,
        answered_count: &mut u64,
    ) -> Result<(), PipelineError> {
        let resources = &self.solver.resources;
        let strategy = self.settings.strategy;
        let are_instant = cases
            .iter_shapes()
            .all(|shape| strategy.is_instant_on(shape));
        let is_sequential = are_instant
            || cases
                .iter_shapes()
                .any(|shape| strategy.is_sequential_on(shape));
        let solve_case =
            |index: usize| self.find_answer(cases.get(index).puzzle, cases.len() - index - 1);
        let mut write_answer = |index: usize, answer: Answer| {
            let mut result = self.write_answer(cases.get(index), &answer, out);
            if !are_instant || result.is_err() {
                result = out.flush().map_err(PipelineError::Write).and(result);
            }
            *answered_count += u64::from(result.is_ok());
            // An error cancels the searches that are still running.
            resources.cancellation.set_cancelled(result.is_err());
            result
        };

        resources.progress.is_searching.store(true, Relaxed);
        let result = if is_sequential {
            (0..cases.len()).try_for_each(|index| write_answer(index, solve_case(index)))
        } else {
            let threads = &resources.threads;
            threads.map_in_order(cases.len(), solve_case, write_answer)
        };
        resources.progress.is_searching.store(false, Relaxed);
        resources.cancellation.set_cancelled(false);
        result.and_then(|()| out.flush().map_err(PipelineError::Write))
    }
}

/// Writes answers in one output format.
pub trait Presenter: Sync {
    /// An error aborts the run.
    fn present_answer(
        &self,
        case: Case,
        answer: &Answer,
        out: &mut Writer,
    ) -> Result<(), PipelineError>;
}

impl Presenter for AnswerFormatter {
    fn present_answer(
        &self,
        case: Case,
        answer: &Answer,
        out: &mut Writer,
    ) -> Result<(), PipelineError> {
        let write_result = match (&answer.result, &answer.all_paths) {
            (&Err(error), _) => {
                return Err(PipelineError::Search {
                    case_number: case.number,
                    error,
                });
            }
            (Ok(Some(solution)), Some(paths)) => {
                self.write_all_paths(case.puzzle, solution.move_count, &paths.moves, out)
            }
            (Ok(solution), _) => self.write_solution(case, solution.as_ref(), out),
        };
        write_result.map_err(PipelineError::Write)
    }
}
