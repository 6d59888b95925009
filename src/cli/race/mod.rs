//! `ninegrid race`: tests users' solutions, and times them against ninegrid.

mod csv;
mod directory;
mod report;
mod submissions;
mod table;

use std::ffi::OsString;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io, process};

use clap::Args;

use crate::cli::exit::{CliResult, Exit, print_to_stdout};
use crate::cli::generate::generate_seed;
use crate::cli::options::{FormatOptions, values};
use crate::cli::{create_default_solver, progress};
use crate::input::format::Count;
use crate::problem::Problem;
use crate::problem::judges::platform::Platform;
use crate::search::solver::PuzzleSolver;
use crate::tools::bundle::Algorithm;
use crate::tools::check::Checker;
use crate::tools::edge_cases::TestGenerator;
use crate::tools::generate::Generator;
use crate::tools::process::{JobPipe, Runner};
use crate::tools::race::grader::{CaseMode, Grader, Verdict};
use crate::tools::race::limits::LimitPolicy;
use crate::tools::race::{Race, RaceError, Submission};
use report::{RaceRecord, RaceReport};
use submissions::SubmissionBuilder;

/// The conventional exit code after Ctrl-C: 128 + SIGINT.
const INTERRUPTED_EXIT_CODE: u8 = 130;

#[derive(Args)]
pub struct Options {
    /// Executables, source files (.c .cpp .rs .py .java .go), or source directories
    #[arg(value_name = "SOLUTION", required_unless_present_any = ["command", "references"])]
    solutions: Vec<PathBuf>,
    /// An additional solution with its arguments, after --, run without a shell. {file} is replaced
    /// by the input's path
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    /// Also rank ninegrid's submissions for these algorithms, such as bfs,astar. Requires rustc
    #[arg(long = "reference", value_name = "NAMES", value_delimiter = ',')]
    references: Vec<Algorithm>,
    /// The random seed; equal seeds produce identical inputs [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The number of random inputs, and the maximum number of timed runs
    #[arg(long = "rounds", value_name = "N", default_value = "20")]
    #[arg(value_parser = values::parse_positive::<NonZeroU64>)]
    round_count: NonZeroU64,
    /// The case count of the timed input, and the maximum for any input [default: the judge's
    /// maximum, or else 100 small boards or 10 larger ones]
    #[arg(long = "cases", value_name = "N", conflicts_with = "dir")]
    #[arg(value_parser = values::parse_positive::<NonZeroUsize>)]
    case_count: Option<NonZeroUsize>,
    /// The CPU time limit per input; 0 disables it [default: the judge's, or 10 per 10 cases]
    #[arg(long, value_name = "SECONDS", value_parser = values::parse_seconds)]
    time_limit: Option<Duration>,
    /// The memory limit; for Java, the heap limit [default: the judge's, or 2048]
    #[arg(long, value_name = "MB", value_parser = values::parse_positive::<NonZeroU64>)]
    memory: Option<NonZeroU64>,
    /// Run every .in file in this directory, with its .out or .ans, instead of generated tests
    #[arg(long = "dir", id = "dir", value_name = "DIR")]
    test_directory: Option<PathBuf>,
    /// Save each failing input and its expected output in this directory, as .in and .out
    #[arg(long = "save", value_name = "DIR")]
    save_directory: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Print the result as CSV: a row per solution or, with --dir, per solution and test
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    format: FormatOptions,
}

impl Options {
    fn create_submission_builder<'a>(&self, problem: &'a Problem) -> SubmissionBuilder<'a> {
        let has_multiple_cases = self.format.judge.is_some()
            || problem.input.count == Count::Leading
            || self.test_directory.is_some()
            || self.case_count.is_some_and(|count| count.get() > 1);
        SubmissionBuilder {
            policy: LimitPolicy {
                problem,
                platform: self
                    .format
                    .judge
                    .map_or(Platform::UNRESTRICTED, |judge| judge.platform),
                time_limit: self.time_limit,
                megabytes: self.memory.map(NonZeroU64::get),
                generates_inputs: self.test_directory.is_none(),
            },
            case_mode: if has_multiple_cases {
                CaseMode::Multiple
            } else {
                CaseMode::Unknown
            },
        }
    }
}

pub fn run_command(options: Options) -> CliResult {
    let problem = options.format.build_problem()?;
    if problem.input.columns.is_some() && options.test_directory.is_none() {
        return Err(Exit::usage("--columns has an effect only with --dir"));
    }
    let solver = create_default_solver();
    let record = progress::run_with_race_progress(|report_progress| {
        run_race(&options, &problem, &solver, report_progress)
    })?;
    let is_interrupted = record.is_interrupted;
    let mut report = RaceReport::new(record, &problem, &solver)?;
    // The report is printed even if saving fails.
    let save_result = match &options.save_directory {
        Some(directory) => save_failures(directory, &mut report),
        None => Ok(()),
    };
    match (options.json, options.csv) {
        (true, _) => print_to_stdout(report.to_json())?,
        (_, true) => print_to_stdout(report.to_csv())?,
        _ => print_to_stdout(report.to_text())?,
    }
    save_result?;
    if is_interrupted {
        return Err(Exit::new(INTERRUPTED_EXIT_CODE, "the race was interrupted"));
    }
    let mut user_rows = report.rows.iter().filter(|row| !row.is_reference);
    if user_rows.any(|row| row.verdict != Verdict::Accepted) {
        return Err(Exit::from_code(1));
    }
    Ok(())
}

/// Installs a Ctrl-C handler. The first signal aborts the current run, so that partial results can
/// be printed; the second exits the process.
fn handle_interrupts(jobs: JobPipe) {
    let mut was_interrupted = false;
    let handler = move || {
        if std::mem::replace(&mut was_interrupted, true) {
            process::exit(INTERRUPTED_EXIT_CODE.into());
        }
        jobs.close();
    };
    // Without a handler, Ctrl-C still terminates the race.
    ctrlc::set_handler(handler).ok();
}

fn run_race(
    options: &Options,
    problem: &Problem,
    solver: &PuzzleSolver,
    report_progress: &dyn Fn(String),
) -> CliResult<RaceRecord> {
    let create_start_error = |error| Exit::failure(format!("cannot start the race: {error}"));
    let ninegrid_path = env::current_exe().map_err(create_start_error)?;
    let runner = Runner::start(&ninegrid_path).map_err(create_start_error)?;
    handle_interrupts(runner.job_pipe.clone());
    let mut checker = Checker::new(problem, solver);
    checker.suggests_options = options.format.judge.is_none();
    let mut race = Race {
        grader: Grader {
            problem: problem.clone(),
            runner,
            checker,
        },
        submissions: Vec::new(),
        report_progress,
        timed_case_count: 0,
        baseline_runs: Vec::new(),
    };
    let builder = options.create_submission_builder(problem);
    let mut record = RaceRecord::new(
        options.seed.unwrap_or_else(generate_seed),
        builder.policy.compute_limits(None),
    );
    let mut ninegrid_command = vec![ninegrid_path.into()];
    let format_arguments = options.format.to_arguments();
    ninegrid_command.extend(format_arguments.into_iter().map(OsString::from));

    let result = run_stages(
        options,
        &builder,
        &ninegrid_command,
        solver,
        &mut race,
        &mut record,
    );
    record.is_interrupted = race.grader.runner.check_open().is_err();
    if !record.is_interrupted {
        result?;
    }
    record.submissions = race.submissions;
    record.timed_case_count = race.timed_case_count;
    record.ninegrid_runs = race.baseline_runs;
    Ok(record)
}

/// Builds, tests and times the solutions, and shrinks their failures.
fn run_stages(
    options: &Options,
    builder: &SubmissionBuilder,
    ninegrid_command: &[OsString],
    solver: &PuzzleSolver,
    race: &mut Race,
    record: &mut RaceRecord,
) -> CliResult {
    let input_files = options
        .test_directory
        .as_deref()
        .map(directory::list_input_files)
        .transpose()?;
    builder.add_solutions(&options.solutions, race)?;
    if !options.command.is_empty() {
        builder.add_command(&options.command, race);
    }
    if race.submissions.is_empty() && !options.solutions.is_empty() {
        return Err(Exit::failure("none of the Java files has a main method"));
    }
    builder.add_references(&options.references, options.format.judge, race)?;
    let max_cases = options.case_count.map(usize::from);
    let timed_test = match input_files {
        Some(files) => directory::run_tests(race, &files, record)?,
        None => {
            let generator = Generator::new(&race.grader.problem, None, solver)?;
            let maker = TestGenerator {
                generator: &generator,
                seed: record.seed,
                max_cases,
            };
            race.run_generated_tests(&maker, options.round_count.get())?
        }
    };
    record.has_run_all_tests = true;
    if let Some(test) = timed_test {
        race.time_solutions(&test, ninegrid_command, options.round_count.get() as usize)?;
    }
    let failure_count = race
        .submissions
        .iter()
        .filter_map(Submission::get_failing_verdict)
        .count();
    let has_details = !options.csv && failure_count <= table::MAX_DETAILED_FAILURES;
    if has_details || options.json || options.save_directory.is_some() {
        race.shrink_failures(solver, max_cases)?;
    }
    Ok(())
}

/// Saves each failure of a user's solution under an unused file name in `directory`.
fn save_failures(directory: &Path, report: &mut RaceReport) -> CliResult {
    let is_unused = |path: &PathBuf| !path.exists() && !path.with_extension("out").exists();
    let user_rows = report.rows.iter_mut().filter(|row| !row.is_reference);
    for failure in user_rows.filter_map(|row| row.failure.as_mut()) {
        let mut paths = (1..).map(|number| directory.join(format!("failed-{number}.in")));
        let path = paths.find(is_unused).expect("the range is unbounded");
        fs::create_dir_all(directory)
            .and_then(|()| fs::write(&path, &failure.input_bytes))
            .and_then(|()| fs::write(path.with_extension("out"), &failure.expected))
            .map_err(|error| Exit::from_file_error("write", &path, error))?;
        failure.saved_path = Some(path.display().to_string());
    }
    Ok(())
}

impl From<RaceError> for Exit {
    fn from(error: RaceError) -> Exit {
        match error {
            RaceError::Launch(program, error) => {
                let name = program.display();
                let hint = match program.components().count() {
                    1 if program.is_file() => format!(". Did you mean ./{name}?"),
                    _ if program.to_string_lossy().contains(' ') => {
                        ". No shell is used, so do not quote the whole command".into()
                    }
                    _ if error.kind() == io::ErrorKind::PermissionDenied => {
                        ". For another language, give the whole command after --".into()
                    }
                    _ => String::new(),
                };
                Exit::failure(format!("cannot run {name}: {error}{hint}"))
            }
            RaceError::Input(error) => Exit::from_pipeline_error(error, "input"),
            RaceError::Generate(error) => error.into(),
            _ => Exit::failure(error),
        }
    }
}
