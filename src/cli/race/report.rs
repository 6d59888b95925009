//! The report of a race, and its JSON form. [`table`](super::table) and [`csv`](super::csv)
//! implement the other output formats.

use serde::Serialize;

use crate::cli::exit::{CliResult, Exit};
use crate::cli::show::BoardRenderer;
use crate::problem::Problem;
use crate::search::solver::PuzzleSolver;
use crate::tools;
use crate::tools::process::RunResult;
use crate::tools::process::timing::Timing;
use crate::tools::race::grader::{CaseMode, GradeResult, Verdict};
use crate::tools::race::limits::SolutionLimits;
use crate::tools::race::{Submission, TestFailure};
use crate::tools::test_case::TestCase;

/// A failing input with more cases, or more cells per board, is not drawn.
const MAX_DRAWN_CASES: usize = 4;
const MAX_DRAWN_CELLS: usize = 100;

/// The raw results of a race, from which a [`RaceReport`] is built.
pub struct RaceRecord {
    pub seed: u64,
    /// The limits of a compiled program.
    pub limits: SolutionLimits,
    pub submissions: Vec<Submission>,
    pub has_run_all_tests: bool,
    pub is_interrupted: bool,
    pub timed_case_count: usize,
    /// ninegrid's runs on the timed input.
    pub ninegrid_runs: Vec<RunResult>,
    /// Empty without `--dir`.
    pub test_names: Vec<String>,
    /// A message for each answer file that fails the checker.
    pub answer_mismatches: Vec<String>,
}

impl RaceRecord {
    pub fn new(seed: u64, limits: SolutionLimits) -> RaceRecord {
        RaceRecord {
            seed,
            limits,
            submissions: Vec::new(),
            has_run_all_tests: false,
            is_interrupted: false,
            timed_case_count: 0,
            ninegrid_runs: Vec::new(),
            test_names: Vec::new(),
            answer_mismatches: Vec::new(),
        }
    }
}

pub struct RaceReport {
    pub rows: Vec<SolutionRow>,
    pub test_names: Vec<String>,
}

/// One solution's result.
#[derive(Serialize)]
pub struct SolutionRow {
    pub solution: String,
    #[serde(rename = "reference", skip_serializing_if = "std::ops::Not::not")]
    pub is_reference: bool,
    pub verdict: Verdict,
    pub seed: u64,
    pub limits: SolutionLimits,
    /// Whether the solution answers only one case per process, and so was run once per case.
    pub one_case_per_run: bool,
    #[serde(rename = "inputs_passed")]
    pub passed_input_count: u64,
    #[serde(rename = "cases_passed")]
    pub passed_case_count: u64,
    pub timing: Option<TimingComparison>,
    pub failure: Option<FailedTest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler_errors: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<TestResult>,
    #[serde(rename = "disputes", skip_serializing_if = "Vec::is_empty")]
    pub answer_mismatches: Vec<String>,
}

#[derive(Serialize)]
pub struct TimingComparison {
    #[serde(rename = "cases")]
    pub case_count: usize,
    pub solution: Timing,
    pub ninegrid: Timing,
    /// The solution's time divided by ninegrid's.
    pub ratio: f64,
}

#[derive(Serialize)]
pub struct TestResult {
    pub test: String,
    pub verdict: Verdict,
    pub seconds: f64,
    pub peak_bytes: Option<u64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

#[derive(Serialize)]
pub struct FailedTest {
    pub test: String,
    pub reason: String,
    pub input: String,
    pub expected: String,
    #[serde(rename = "found")]
    pub actual: String,
    pub stderr: String,
    #[serde(rename = "saved")]
    pub saved_path: Option<String>,
    #[serde(skip)]
    pub input_bytes: Vec<u8>,
    #[serde(skip)]
    pub drawing: String,
}

impl SolutionRow {
    fn new(
        submission: Submission,
        record: &RaceRecord,
        problem: &Problem,
        solver: &PuzzleSolver,
    ) -> CliResult<SolutionRow> {
        let passing_verdict = if record.has_run_all_tests {
            Verdict::Accepted
        } else {
            Verdict::Unfinished
        };
        let verdict = submission.get_failing_verdict().unwrap_or(passing_verdict);
        let is_timed = verdict == Verdict::Accepted
            && !submission.timed_runs.is_empty()
            && !record.ninegrid_runs.is_empty();
        let timing = is_timed.then(|| {
            let solution = Timing::from_runs(submission.timed_runs);
            let ninegrid = Timing::from_runs(record.ninegrid_runs.clone());
            TimingComparison {
                case_count: record.timed_case_count,
                ratio: solution.compute_ratio(&ninegrid),
                solution,
                ninegrid,
            }
        });
        let create_result = |(name, result): (&String, GradeResult)| TestResult {
            test: name.clone(),
            verdict: result.verdict,
            seconds: result.run.wall_time.as_secs_f64(),
            peak_bytes: result.run.peak_bytes,
            reason: result.reason,
        };
        let program = submission.program.as_ref();
        let is_single_case = program.is_ok_and(|program| program.case_mode == CaseMode::Single);
        Ok(SolutionRow {
            solution: submission.name,
            is_reference: submission.is_reference,
            verdict,
            seed: record.seed,
            limits: program.map_or(record.limits, |program| program.limits),
            one_case_per_run: is_single_case && submission.passed_case_count > 0,
            passed_input_count: submission.passed_input_count,
            passed_case_count: submission.passed_case_count,
            timing,
            failure: submission
                .first_failure
                .map(|failure| FailedTest::new(failure, problem, solver))
                .transpose()?,
            compiler_errors: submission.program.err(),
            tests: record
                .test_names
                .iter()
                .zip(submission.results)
                .map(create_result)
                .collect(),
            answer_mismatches: record.answer_mismatches.clone(),
        })
    }

    /// Returns the cause of the failure in one line, or an empty string if there is no failure.
    pub fn summarize_failure(&self) -> String {
        match (&self.failure, &self.compiler_errors) {
            (Some(failure), _) => failure.reason.clone(),
            (_, Some(messages)) => {
                let first_error = messages
                    .lines()
                    .find(|line| line.to_lowercase().contains("error"));
                first_error
                    .or(messages.lines().next())
                    .unwrap_or_default()
                    .into()
            }
            _ => String::new(),
        }
    }
}

impl RaceReport {
    pub fn new(
        mut record: RaceRecord,
        problem: &Problem,
        solver: &PuzzleSolver,
    ) -> CliResult<RaceReport> {
        let submissions = std::mem::take(&mut record.submissions).into_iter();
        let rows = submissions
            .map(|submission| SolutionRow::new(submission, &record, problem, solver))
            .collect::<Result<_, _>>()?;
        Ok(RaceReport {
            rows,
            test_names: record.test_names,
        })
    }

    /// Returns a pretty-printed object for one solution, or JSON Lines for several.
    pub fn to_json(&self) -> String {
        let serialize_row = if self.rows.len() == 1 {
            serde_json::to_string_pretty
        } else {
            serde_json::to_string
        };
        self.rows
            .iter()
            .map(|row| serialize_row(row).expect("serializing to memory") + "\n")
            .collect()
    }
}

impl FailedTest {
    fn new(
        failure: TestFailure,
        problem: &Problem,
        solver: &PuzzleSolver,
    ) -> CliResult<FailedTest> {
        let TestFailure {
            test_name: test,
            counterexample,
            trusted_answer,
        } = failure;
        let expected = match trusted_answer {
            Some(answer) => answer,
            None => tools::solve_input(problem, solver, &counterexample.input)
                .map_err(|error| Exit::from_pipeline_error(error, &test))?,
        };
        let renderer = BoardRenderer::new(&problem.input);
        let draw_case = |case: &TestCase| match case {
            TestCase::Puzzle(boards)
                if counterexample.cases.len() <= MAX_DRAWN_CASES
                    && boards.shape.cell_count() <= MAX_DRAWN_CELLS =>
            {
                renderer.draw_puzzle(boards.as_puzzle())
            }
            _ => String::new(),
        };
        let to_text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ok(FailedTest {
            test,
            drawing: counterexample.cases.iter().map(draw_case).collect(),
            reason: counterexample.result.reason,
            input: to_text(&counterexample.input),
            expected: to_text(&expected),
            actual: to_text(&counterexample.result.output),
            stderr: counterexample.result.run.stderr_tail,
            saved_path: None,
            input_bytes: counterexample.input,
        })
    }
}
