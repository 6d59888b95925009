//! Runs a solution on one input, and determines its verdict.

use std::ffi::OsString;
use std::fmt::{self, Display, Formatter};
use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::input::source::Source;
use crate::problem::Problem;
use crate::tools::check::{self, Checker, ContestantOutput, Rejection, RejectionKind};
use crate::tools::generate::input_writer::InputWriter;
use crate::tools::process::{Job, ResourceLimits, RunResult, Runner, Termination};
use crate::tools::race::error::RaceError;
use crate::tools::race::limits::SolutionLimits;
use crate::tools::test_case;

/// The output limit is this plus 100 times the input size. No optimal output exceeds it.
const MAX_EXTRA_OUTPUT_BYTES: u64 = 64 << 20;
/// The length of the prefix of a rejected output that is kept for the report.
const MAX_KEPT_OUTPUT_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    RuntimeError,
    CompileError,
    /// The race was interrupted before the solution had failed a test or passed them all.
    Unfinished,
}

impl Display for Verdict {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Verdict::Accepted => "AC",
            Verdict::WrongAnswer => "WA",
            Verdict::TimeLimitExceeded => "TLE",
            Verdict::MemoryLimitExceeded => "MLE",
            Verdict::RuntimeError => "RE",
            Verdict::CompileError => "CE",
            Verdict::Unfinished => "unfinished",
        })
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Debug)]
pub struct GradeResult {
    pub verdict: Verdict,
    pub reason: String,
    /// The number of the case that failed, if the output shows it.
    pub case_number: Option<u64>,
    /// Whether the output ends after a correct answer to the first case.
    pub has_only_first_answer: bool,
    pub run: RunResult,
    /// The start of the output, unless it was accepted.
    pub output: Vec<u8>,
}

/// The number of cases that a program reads in one process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseMode {
    /// Not set by the options. It is detected on the first input with several cases.
    Unknown,
    Single,
    Multiple,
}

/// A built solution.
pub struct SolutionProgram {
    pub command: Vec<OsString>,
    pub limits: SolutionLimits,
    pub case_mode: CaseMode,
    /// In [`CaseMode::Single`], caches the result for each accepted single-case input.
    pub accepted_inputs: FxHashMap<Vec<u8>, GradeResult>,
}

#[derive(Clone, Copy)]
pub struct TestInput<'a> {
    pub text: &'a [u8],
    pub case_count: usize,
    /// An answer to compare outputs with, instead of the reference output.
    pub trusted_answer: Option<&'a [u8]>,
}

impl TestInput<'_> {
    pub fn new(text: &[u8], case_count: usize) -> TestInput<'_> {
        TestInput {
            text,
            case_count,
            trusted_answer: None,
        }
    }
}

pub struct Grader<'a> {
    pub problem: Problem,
    pub runner: Runner,
    pub checker: Checker<'a>,
}

impl Grader<'_> {
    /// Returns the path of the file that holds the input of each run.
    pub fn get_input_path(&self) -> PathBuf {
        self.runner.temporary_directory.join("input")
    }

    fn open_output(&self) -> Result<File, RaceError> {
        File::open(self.runner.temporary_directory.join("output"))
            .map_err(RaceError::TemporaryDirectory)
    }

    pub fn run_command(
        &mut self,
        command: &[OsString],
        input: &[u8],
        limits: ResourceLimits,
    ) -> Result<RunResult, RaceError> {
        fs::write(self.get_input_path(), input).map_err(RaceError::TemporaryDirectory)?;
        let job = Job {
            command: command.to_vec(),
            stdin_path: self.get_input_path().into(),
            stdout_path: self.runner.temporary_directory.join("output").into(),
            limits,
        };
        self.runner
            .run_job(&job)
            .map_err(|error| RaceError::Launch(command[0].clone().into(), error))
    }

    /// Grades `program` on `input`, with one process per case in [`CaseMode::Single`].
    pub fn grade_program(
        &mut self,
        program: &mut SolutionProgram,
        input: TestInput,
    ) -> Result<GradeResult, RaceError> {
        if program.case_mode != CaseMode::Single || input.case_count < 2 {
            let limits = program.limits.to_run_limits(input.case_count);
            let result = self.grade_run(program, input, limits)?;
            if program.case_mode != CaseMode::Unknown || input.case_count < 2 {
                return Ok(result);
            }
            if !self.is_single_case_result(&result) {
                program.case_mode = CaseMode::Multiple;
                return Ok(result);
            }
            program.case_mode = CaseMode::Single;
        }
        self.grade_each_case(program, input)
    }

    /// Whether `result`, for an input of several cases, indicates a single-case program: it printed
    /// at most one answer, or exited with an error code before printing any.
    fn is_single_case_result(&self, result: &GradeResult) -> bool {
        let formatter = self.problem.create_formatter();
        let answer_line_count = formatter.get_template(Some(1)).count_line_breaks();
        match &result.run.termination {
            Termination::Success if result.verdict == Verdict::WrongAnswer => {
                let lines = result.output.trim_ascii().split(|&byte| byte == b'\n');
                result.has_only_first_answer || lines.count() <= answer_line_count
            }
            Termination::Crash(_) => result.output.is_empty() && result.run.exit_code.is_some(),
            _ => false,
        }
    }

    /// Runs one process per case. Returns the first failing result, or else the last result.
    fn grade_each_case(
        &mut self,
        program: &mut SolutionProgram,
        input: TestInput,
    ) -> Result<GradeResult, RaceError> {
        let (problem, cases) = test_case::read_test_cases(self.problem.clone(), input.text)
            .map_err(RaceError::Input)?;
        let writer = InputWriter::new(&problem);
        let limits = program.limits.to_run_limits(1);
        let mut last_result = None;
        for (case, case_number) in cases.iter().zip(1..) {
            let text = writer.format_input(std::slice::from_ref(case));
            let mut result = match program.accepted_inputs.get(&text) {
                Some(cached_result) => cached_result.clone(),
                None => self.grade_run(program, TestInput::new(&text, 1), limits)?,
            };
            if result.verdict != Verdict::Accepted {
                result.case_number = Some(case_number);
                return Ok(result);
            }
            program.accepted_inputs.insert(text, result.clone());
            last_result = Some(result);
        }
        Ok(last_result.expect("`input.case_count` is at least 2"))
    }

    /// Runs one process of `program` under `limits`, and grades it.
    pub fn grade_run(
        &mut self,
        program: &SolutionProgram,
        input: TestInput,
        limits: ResourceLimits,
    ) -> Result<GradeResult, RaceError> {
        let output_bytes = Some(MAX_EXTRA_OUTPUT_BYTES + 100 * input.text.len() as u64);
        let limits = ResourceLimits {
            output_bytes,
            ..limits
        };
        let mut run = self.run_command(&program.command, input.text, limits)?;
        if program.limits.is_heap_limit
            && matches!(run.termination, Termination::Crash(_))
            && run.stderr_tail.contains("java.lang.OutOfMemoryError")
        {
            run.termination = Termination::MemoryLimitExceeded;
        }
        let (verdict, reason) = describe_termination(&run.termination, limits, program.limits);
        let mut result = GradeResult {
            verdict,
            reason,
            case_number: None,
            has_only_first_answer: false,
            run,
            output: Vec::new(),
        };
        let rejection = if verdict == Verdict::Accepted {
            self.check_output(input)?
        } else {
            None
        };
        if verdict != Verdict::Accepted || rejection.is_some() {
            self.open_output()?
                .take(MAX_KEPT_OUTPUT_BYTES)
                .read_to_end(&mut result.output)
                .map_err(RaceError::TemporaryDirectory)?;
        }
        if let Some(rejection) = rejection {
            result.verdict = Verdict::WrongAnswer;
            result.reason = explain_rejection(&rejection, input, &result.output);
            result.case_number = Some(rejection.case_number);
            result.has_only_first_answer = has_only_first_answer(&rejection);
        }
        Ok(result)
    }

    /// Checks the output of the latest run.
    fn check_output(&mut self, input: TestInput) -> Result<Option<Rejection>, RaceError> {
        let output = ContestantOutput::new(self.open_output()?);
        if let Some(answer) = input.trusted_answer {
            return Ok(check::compare_output(answer, output));
        }
        if self
            .checker
            .match_reference_output(Source::new(input.text), &mut [output])
            .is_some()
        {
            return Ok(None);
        }
        let mut outputs = [ContestantOutput::new(self.open_output()?)];
        self.checker
            .check_outputs(Source::new(input.text), &mut outputs)
            .map_err(RaceError::Input)?;
        Ok(outputs[0].rejection.take())
    }
}

fn has_only_first_answer(rejection: &Rejection) -> bool {
    rejection.kind == RejectionKind::Truncated && rejection.case_number == 2
}

fn explain_rejection(rejection: &Rejection, input: TestInput, output: &[u8]) -> String {
    if output.trim_ascii().is_empty() {
        return format!(
            "{rejection}: it printed no output at all. It must read standard input and write \
             standard output; for a file name, put {{file}} in a command after --"
        );
    }
    if has_only_first_answer(rejection) {
        return format!(
            "{rejection}: it answered only the first case of {}, and must read them all",
            input.case_count
        );
    }
    match input.trusted_answer {
        Some(_) => rejection.reason.clone(),
        None => rejection.to_string(),
    }
}

fn describe_termination(
    termination: &Termination,
    run_limits: ResourceLimits,
    limits: SolutionLimits,
) -> (Verdict, String) {
    let cpu_seconds = run_limits.cpu_time.unwrap_or_default().as_secs_f64();
    let wall_seconds = run_limits.wall_time.unwrap_or_default().as_secs_f64();
    let memory_kind = if limits.is_heap_limit { " of heap" } else { "" };
    match termination {
        Termination::Success => (Verdict::Accepted, String::new()),
        Termination::Crash(status) => (Verdict::RuntimeError, format!("it ended with {status}")),
        Termination::CpuTimeLimitExceeded => (
            Verdict::TimeLimitExceeded,
            format!("it took more than {cpu_seconds} s of CPU time (see --time-limit)"),
        ),
        Termination::WallTimeLimitExceeded => (
            Verdict::TimeLimitExceeded,
            format!("it was still running after {wall_seconds} s of wall time"),
        ),
        Termination::MemoryLimitExceeded => (
            Verdict::MemoryLimitExceeded,
            format!(
                "it took more than {} MB{memory_kind} (see --memory)",
                limits.megabytes
            ),
        ),
        Termination::OutputLimitExceeded => {
            (Verdict::WrongAnswer, "it exceeded the output limit".into())
        }
    }
}
