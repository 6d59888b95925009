//! Tests any number of solutions on the same inputs, and times those that pass against ninegrid,
//! the *baseline*.

pub mod build;
mod error;
pub mod grader;
pub mod language;
pub mod limits;
pub mod shrink;

use std::ffi::OsString;
use std::time::Duration;

use crate::search::solver::PuzzleSolver;
use crate::tools::edge_cases::{Test, TestGenerator};
use crate::tools::process::{ResourceLimits, RunResult, Termination, timing};
pub use error::RaceError;
use grader::{CaseMode, GradeResult, Grader, SolutionProgram, TestInput, Verdict};
use shrink::{Counterexample, ShrinkLimits};

const TIMING_TIMEOUT: Duration = Duration::from_secs(3);
/// The time limit for the stress test, whose length the problem does not specify.
const STRESS_TIME_LIMIT: Duration = Duration::from_secs(1);
/// The timeout for shrinking one failure.
const SHRINK_TIMEOUT: Duration = Duration::from_secs(10);
/// The timeout for shrinking all failures.
const TOTAL_SHRINK_TIMEOUT: Duration = Duration::from_secs(30);

/// A solution, with its results so far.
pub struct Submission {
    pub name: String,
    /// Whether ninegrid generated it. If so, its verdict does not affect the exit code.
    pub is_reference: bool,
    /// `Err` holds the messages of a failed compilation.
    pub program: Result<SolutionProgram, String>,
    pub passed_input_count: u64,
    pub passed_case_count: u64,
    pub first_failure: Option<TestFailure>,
    /// The result of each test, if the tests come from a directory.
    pub results: Vec<GradeResult>,
    pub timed_runs: Vec<RunResult>,
}

pub struct TestFailure {
    pub test_name: String,
    pub counterexample: Counterexample,
    /// The contents of the test's answer file, if it was used instead of the reference output.
    pub trusted_answer: Option<Vec<u8>>,
}

impl Submission {
    pub fn new(name: String, program: Result<SolutionProgram, String>) -> Submission {
        Submission {
            name,
            is_reference: false,
            program,
            passed_input_count: 0,
            passed_case_count: 0,
            first_failure: None,
            results: Vec::new(),
            timed_runs: Vec::new(),
        }
    }

    /// Returns `None` unless compilation or a test has failed.
    pub fn get_failing_verdict(&self) -> Option<Verdict> {
        match (&self.program, &self.first_failure) {
            (Err(_), _) => Some(Verdict::CompileError),
            (_, failure) => failure
                .as_ref()
                .map(|failure| failure.counterexample.result.verdict),
        }
    }

    /// Returns `None` if compilation or a test has failed.
    fn get_active_program(&mut self) -> Option<&mut SolutionProgram> {
        self.program
            .as_mut()
            .ok()
            .filter(|_| self.first_failure.is_none())
    }

    fn record_failure(&mut self, test_name: &str, input: TestInput, result: GradeResult) {
        self.first_failure.get_or_insert_with(|| TestFailure {
            test_name: test_name.into(),
            counterexample: Counterexample {
                input: input.text.to_vec(),
                cases: Vec::new(),
                result,
            },
            trusted_answer: input.trusted_answer.map(<[u8]>::to_vec),
        });
    }

    fn record_result(&mut self, test_name: &str, input: TestInput, result: GradeResult) {
        if result.verdict == Verdict::Accepted {
            self.passed_input_count += 1;
            self.passed_case_count += input.case_count as u64;
        } else {
            self.record_failure(test_name, input, result);
        }
    }
}

pub struct Race<'a> {
    pub grader: Grader<'a>,
    pub submissions: Vec<Submission>,
    /// Called with a description of each step as it starts.
    pub report_progress: &'a dyn Fn(String),
    pub timed_case_count: usize,
    /// The runs of ninegrid on the timed test.
    pub baseline_runs: Vec<RunResult>,
}

impl Race<'_> {
    /// Whether a solution that has not failed has a case mode that `is_match` accepts.
    fn has_active_program(&mut self, is_match: impl Fn(CaseMode) -> bool) -> bool {
        let mut programs = self
            .submissions
            .iter_mut()
            .filter_map(Submission::get_active_program);
        programs.any(|program| is_match(program.case_mode))
    }

    /// Runs the edge cases, `round_count` random tests, the timed test and the stress test. Returns
    /// the timed test, or `None` if every solution fails before it.
    pub fn run_generated_tests(
        &mut self,
        generator: &TestGenerator,
        round_count: u64,
    ) -> Result<Option<Test>, RaceError> {
        (self.report_progress)("generating the tests".into());
        let mut timed_test = generator.create_timed_test(generator.max_cases)?;
        let edge_tests = generator.create_edge_case_tests()?;
        let test_count = edge_tests.len() as u64 + round_count + 1;
        let create_random_test = |round| {
            let name = format!("random input {round} of {round_count}");
            generator.create_random_test(&name, round, generator.get_cases_per_test())
        };
        let tests = edge_tests
            .into_iter()
            .map(Ok)
            .chain((1..=round_count).map(create_random_test));
        for (test, number) in tests.zip(1..) {
            if !self.has_active_program(|_| true) {
                return Ok(None);
            }
            self.run_test(&test?, (number, test_count), |_| true)?;
        }
        let is_multi_case = |mode| mode != CaseMode::Single;
        self.run_test(&timed_test, (test_count, test_count), is_multi_case)?;
        if self.has_active_program(is_multi_case)
            && let Some(test) = generator.create_stress_test()?
        {
            self.run_stress_test(&test)?;
        }
        // All solutions are timed on the same input, in one process each.
        if self.has_active_program(|mode| mode == CaseMode::Single) {
            timed_test = generator.create_timed_test(Some(1))?;
            self.run_test(&timed_test, (test_count, test_count), |_| true)?;
        }
        Ok(Some(timed_test))
    }

    /// Runs `test` on each active solution whose case mode `is_match` accepts.
    fn run_test(
        &mut self,
        test: &Test,
        (number, test_count): (u64, u64),
        is_match: impl Fn(CaseMode) -> bool,
    ) -> Result<(), RaceError> {
        let input = TestInput::new(&test.input, test.case_count);
        for submission in &mut self.submissions {
            let description = format!(
                "{}: test {number} of {test_count}, {}",
                submission.name, test.name
            );
            if let Some(program) = submission
                .get_active_program()
                .filter(|program| is_match(program.case_mode))
            {
                (self.report_progress)(description);
                let result = self.grader.grade_program(program, input)?;
                submission.record_result(&test.name, input, result);
            }
        }
        Ok(())
    }

    /// The judge may have no input as long as `test`, so only a wrong answer or a crash is a
    /// failure.
    fn run_stress_test(&mut self, test: &Test) -> Result<(), RaceError> {
        (self.report_progress)(format!("testing {}", test.name));
        let input = TestInput::new(&test.input, test.case_count);
        for submission in &mut self.submissions {
            if let Some(program) = submission
                .get_active_program()
                .filter(|program| program.case_mode != CaseMode::Single)
            {
                let time_limit = Some(STRESS_TIME_LIMIT);
                let limits = ResourceLimits {
                    cpu_time: time_limit,
                    wall_time: time_limit,
                    ..program.limits.to_run_limits(1)
                };
                let result = self.grader.grade_run(program, input, limits)?;
                if matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
                    && result.run.termination != Termination::OutputLimitExceeded
                {
                    submission.record_failure(&test.name, input, result);
                }
            }
        }
        Ok(())
    }

    /// Runs a test from a directory on every solution, including those that have failed.
    pub fn run_stored_test(&mut self, test_name: &str, input: TestInput) -> Result<(), RaceError> {
        for submission in &mut self.submissions {
            if let Ok(program) = &mut submission.program {
                (self.report_progress)(format!("{}: {test_name}", submission.name));
                let result = self.grader.grade_program(program, input)?;
                submission.results.push(GradeResult {
                    output: Vec::new(),
                    ..result.clone()
                });
                submission.record_result(test_name, input, result);
            }
        }
        Ok(())
    }

    /// Times the active solutions and `baseline_command` in alternating runs. Every run is graded.
    pub fn time_solutions(
        &mut self,
        test: &Test,
        baseline_command: &[OsString],
        max_round_count: usize,
    ) -> Result<(), RaceError> {
        let input = TestInput::new(&test.input, test.case_count);
        self.timed_case_count = test.case_count;
        for round in timing::iterate_rounds(max_round_count, TIMING_TIMEOUT) {
            for submission in &mut self.submissions {
                (self.report_progress)(format!("{}: timing run {}", submission.name, round + 1));
                let Some(program) = submission.get_active_program() else {
                    continue;
                };
                match self.grader.grade_program(program, input)? {
                    result if result.verdict == Verdict::Accepted => {
                        submission.timed_runs.push(result.run)
                    }
                    result => {
                        let test_name = "an input that it had passed before";
                        submission.record_failure(test_name, input, result);
                    }
                }
            }
            if !self.has_active_program(|_| true) {
                break;
            }
            match self.grader.run_command(
                baseline_command,
                &test.input,
                ResourceLimits::default(),
            )? {
                run if run.termination == Termination::Success => self.baseline_runs.push(run),
                run => return Err(RaceError::BaselineRun(Box::new(run))),
            }
        }
        Ok(())
    }

    /// Minimizes each failing input. No candidate input has more than `max_cases` cases.
    pub fn shrink_failures(
        &mut self,
        solver: &PuzzleSolver,
        max_cases: Option<usize>,
    ) -> Result<(), RaceError> {
        let failure_count = self
            .submissions
            .iter()
            .filter(|submission| submission.first_failure.is_some())
            .count();
        let timeout = SHRINK_TIMEOUT.min(TOTAL_SHRINK_TIMEOUT / failure_count.max(1) as u32);
        for submission in &mut self.submissions {
            if let (Ok(program), Some(failure)) =
                (&mut submission.program, &mut submission.first_failure)
                && failure.trusted_answer.is_none()
                && !submission.is_reference
            {
                (self.report_progress)(format!("{}: shrinking the failing input", submission.name));
                let limits = ShrinkLimits { timeout, max_cases };
                failure.counterexample = shrink::shrink_counterexample(
                    failure.counterexample.clone(),
                    program,
                    &mut self.grader,
                    solver,
                    limits,
                )?;
            }
        }
        Ok(())
    }
}
