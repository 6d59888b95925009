//! The output checker. An answer is correct if it equals ninegrid's *reference* answer, or the
//! formatted answer for another path that the problem accepts.

mod answer_parser;
mod board_list;
mod contestant;
mod lines;
mod path;

use std::io::{self, Write};

use crate::answer::AnswerSettings;
use crate::board::path::apply_path;
use crate::board::shape::Tile;
use crate::input::cases::{Case, Cases};
use crate::input::queries::{QueryFormat, QueryStream};
use crate::input::source::Source;
use crate::input::stream::CaseStream;
use crate::output::formatter::AnswerFormatter;
use crate::output::notation::Notation;
use crate::output::{ranks, writer};
use crate::pipeline::Pipeline;
use crate::problem::error::PipelineError;
use crate::problem::{AcceptedPaths, Problem, ProblemKind};
use crate::search::Solution;
use crate::search::solver::{PuzzleSolver, Strategy};
use crate::system::monitor::SearchError;
use answer_parser::{AnswerParser, ParsedAnswer};
pub use contestant::{ContestantOutput, Rejection, RejectionKind};
use lines::{find_mismatch, split_tokens};
use path::{PathError, find_path_error};

pub struct Checker<'a> {
    problem: Problem,
    solver: &'a PuzzleSolver,
    pipeline: Pipeline<'a>,
    parser: AnswerParser,
    /// Whether errors and rejections name the options that would avoid them.
    pub suggests_options: bool,
}

impl<'a> Checker<'a> {
    pub fn new(problem: &Problem, solver: &'a PuzzleSolver) -> Self {
        let mut settings = AnswerSettings::default();
        // If any path is accepted, a suboptimal reference suffices, so large boards can be checked.
        let accepts_any_path = matches!(problem.accepted_paths, AcceptedPaths::UpToLength(_))
            && problem.create_formatter().needs_path();
        if accepts_any_path && problem.max_moves == u32::MAX {
            settings.strategy = Strategy::Quick { effort: 0 };
        }
        let pipeline = Pipeline::new(problem, settings, solver);
        Checker {
            problem: problem.clone(),
            solver,
            parser: AnswerParser::new(&pipeline.solver.case_solver.formatter),
            pipeline,
            suggests_options: false,
        }
    }

    fn formatter(&self) -> &AnswerFormatter {
        &self.pipeline.solver.case_solver.formatter
    }

    /// The fast path, which runs at the speed of solving. Returns the case count if all `outputs`
    /// equal the reference output, ignoring trailing whitespace.
    pub fn match_reference_output(
        &mut self,
        input: Source,
        outputs: &mut [ContestantOutput],
    ) -> Option<u64> {
        self.pipeline.answered_count = 0;
        let comparator = &mut OutputComparator(outputs);
        self.pipeline.answer_input(input, comparator).ok()?;
        outputs
            .iter_mut()
            .all(|output| matches!(output.reader.read_nonempty_line(), Ok(None)))
            .then_some(self.pipeline.answered_count)
    }

    /// Sets the `rejection` of each incorrect output, and returns the case count. All of `input` is
    /// validated, even after every output has been rejected.
    pub fn check_outputs(
        &self,
        input: Source,
        outputs: &mut [ContestantOutput],
    ) -> Result<u64, PipelineError> {
        let case_count = match self.problem.kind {
            ProblemKind::Cantor(format) => check_queries(input, format, outputs)?,
            _ => self.check_boards(input, outputs)?,
        };
        for output in outputs {
            output.check_eof(case_count);
        }
        Ok(case_count)
    }

    fn check_boards(
        &self,
        input: Source,
        outputs: &mut [ContestantOutput],
    ) -> Result<u64, PipelineError> {
        let mut stream = CaseStream::new(input, &self.problem.input, 0, self.suggests_options);
        // One case of lookahead is needed to find the end of an answer that lists its boards.
        let mut pending = Cases::default();
        loop {
            let has_more = stream.read_cases()?;
            pending.append(&mut stream.cases);
            let ready_count = pending.len().saturating_sub(has_more.into());
            for index in 0..ready_count {
                let case = pending.get(index);
                let next_start =
                    (index + 1 < pending.len()).then(|| pending.get(index + 1).puzzle.start);
                if outputs.iter().any(|output| output.rejection.is_none()) {
                    let result = self.check_case(case, next_start, outputs);
                    result.map_err(|error| PipelineError::Search {
                        case_number: case.number,
                        error,
                    })?;
                }
            }
            if !has_more {
                return Ok(stream.reader.get_last_case_number());
            }
            pending = pending.copy_from_index(ready_count);
        }
    }

    fn check_case(
        &self,
        case: Case,
        next_start: Option<&[Tile]>,
        outputs: &mut [ContestantOutput],
    ) -> Result<(), SearchError> {
        let case_solver = &self.pipeline.solver.case_solver;
        let reference = case_solver.find_answer(case.puzzle, 0).result?;
        let reference = reference.as_ref();
        let expected = self.format_answer(case, reference);
        let has_any_length = matches!(self.problem.accepted_paths, AcceptedPaths::UpToLength(_))
            && reference.is_some();
        for output in outputs {
            if !output.read_answer(case.number, &expected, self.problem.compares_tokens) {
                continue;
            }
            if has_any_length
                && let Err(error) =
                    board_list::reread_answer(self.formatter(), case.puzzle, next_start, output)
            {
                output.reject_case(case.number, RejectionKind::Malformed, error.to_string());
                continue;
            }
            self.parser.delete_ignored_text(&mut output.answer);
            if let Some(mut reason) = output.describe_mismatch(&expected)
                && let Some((kind, cause)) = self.find_error(case, reference, &output.answer)?
            {
                let cause = self
                    .diagnose_notation(case, &output.answer)
                    .or_else(|| self.diagnose_extra_text(&expected, &output.answer))
                    .or(cause);
                if let Some(cause) = cause {
                    reason += &format!(": {cause}");
                }
                output.reject_case(case.number, kind, reason);
            }
        }
        Ok(())
    }

    /// Checks an `answer` that differs from the reference answer. Returns `None` if it is correct,
    /// and otherwise the kind of rejection and the cause, if known.
    fn find_error(
        &self,
        case: Case,
        reference: Option<&Solution>,
        answer: &[u8],
    ) -> Result<Option<(RejectionKind, Option<String>)>, SearchError> {
        let (formatter, puzzle) = (self.formatter(), case.puzzle);
        let notation = formatter.format.notation;
        let path = match self
            .parser
            .parse_answer(formatter, notation, puzzle, answer)
        {
            ParsedAnswer::Malformed(cause) => return Ok(Some((RejectionKind::Malformed, cause))),
            ParsedAnswer::Wrong(cause) => return Ok(Some((RejectionKind::WrongAnswer, cause))),
            ParsedAnswer::Path(path) => path,
        };
        let cause = match find_path_error(&self.problem, puzzle, &path, reference, self.solver)? {
            Some(error @ PathError::NotFirstInOrder { .. }) => Some(self.append_suggestion(
                &error.to_string(),
                "To accept any shortest path, use --accept shortest",
            )),
            Some(error) => Some(error.to_string()),
            None => {
                let reformatted = self.format_answer(case, Some(&Solution::from_path(path)));
                if find_mismatch(&reformatted, answer).is_none() {
                    return Ok(None);
                }
                None
            }
        };
        Ok(Some((RejectionKind::WrongAnswer, cause)))
    }

    /// Returns a cause if `answer` reaches the goal in the opposite notation.
    fn diagnose_notation(&self, case: Case, answer: &[u8]) -> Option<String> {
        let (formatter, puzzle) = (self.formatter(), case.puzzle);
        let (opposite, cause, suggestion) = match formatter.format.notation {
            _ if !formatter.get_template(Some(1)).has_path() => return None,
            Notation::Blank => (
                Notation::Tile,
                "these are the tiles' moves, not the blank's",
                "To accept them, use --notation tile",
            ),
            Notation::Tile => (
                Notation::Blank,
                "these are the blank's moves, not the tiles'",
                "To accept them, use --notation blank",
            ),
            _ => return None,
        };
        let parsed = self
            .parser
            .parse_answer(formatter, opposite, puzzle, answer);
        let ParsedAnswer::Path(path) = parsed else {
            return None;
        };
        let reaches_goal = !path.is_empty() && apply_path(puzzle, &path) == puzzle.goal;
        reaches_goal.then(|| self.append_suggestion(cause, suggestion))
    }

    /// Returns a cause if the first mismatched line of `answer` has the expected tokens as a
    /// prefix or a suffix.
    fn diagnose_extra_text(&self, expected: &[u8], answer: &[u8]) -> Option<String> {
        let (expected_line, actual_line) = find_mismatch(expected, answer)?;
        let expected: Vec<_> = split_tokens(expected_line).collect();
        let actual: Vec<_> = split_tokens(actual_line).collect();
        let has_extra_tokens = !expected.is_empty()
            && actual.len() > expected.len()
            && (actual.starts_with(&expected) || actual.ends_with(&expected));
        let formatter = self.formatter();
        let may_be_longer_path =
            formatter.format.notation.has_spaces() || formatter.get_template(Some(1)).has_boards();
        (has_extra_tokens && !may_be_longer_path).then(|| {
            self.append_suggestion(
                "the line has other text beside the answer",
                "To allow it, put {ignore} in --format and --impossible",
            )
        })
    }

    fn append_suggestion(&self, cause: &str, suggestion: &str) -> String {
        if self.suggests_options {
            format!("{cause}. {suggestion}")
        } else {
            cause.to_owned()
        }
    }

    fn format_answer(&self, case: Case, solution: Option<&Solution>) -> Vec<u8> {
        writer::capture_output(|out| self.formatter().write_solution(case, solution, out))
    }
}

fn check_queries(
    input: Source,
    format: QueryFormat,
    outputs: &mut [ContestantOutput],
) -> Result<u64, PipelineError> {
    let mut stream = QueryStream::new(input, format);
    let mut case_number = 0;
    while let Some(queries) = stream.read_queries()? {
        for query in queries {
            case_number += 1;
            let mut expected = Vec::new();
            ranks::write_answer(&query, format.modulus, &mut expected);
            for output in outputs.iter_mut() {
                if output.read_answer(case_number, &expected, false)
                    && let Some(reason) = output.describe_mismatch(&expected)
                {
                    let is_numeric = |byte| b"0123456789- \n".contains(byte);
                    let kind = if output.answer.iter().all(is_numeric) {
                        RejectionKind::WrongAnswer
                    } else {
                        RejectionKind::Malformed
                    };
                    output.reject_case(case_number, kind, reason);
                }
            }
        }
    }
    Ok(case_number)
}

/// Compares `output` with `trusted_answer` line by line, without solving anything.
pub fn compare_output(trusted_answer: &[u8], mut output: ContestantOutput) -> Option<Rejection> {
    let mut expected = Vec::new();
    io::copy(&mut Source::new(trusted_answer).reader, &mut expected).ok()?;
    expected.push(b'\n');
    if output.read_answer(1, &expected, false)
        && let Some(reason) = output.describe_mismatch(&expected)
    {
        output.reject_case(1, RejectionKind::WrongAnswer, reason);
    }
    output.check_eof(1);
    output.rejection
}

/// A writer that fails unless the written bytes are next in every output.
struct OutputComparator<'a, 'b>(&'a mut [ContestantOutput<'b>]);

impl Write for OutputComparator<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for output in self.0.iter_mut() {
            if !output.reader.consume_expected(bytes) {
                return Err(io::ErrorKind::InvalidData.into());
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
