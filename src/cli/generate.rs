//! `ninegrid gen`: prints valid input, or writes a test set.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, io};

use clap::Args;

use crate::cli::exit::{CliResult, Exit, format_count, print_to_stderr};
use crate::cli::options::{FormatOptions, hide_options, values};
use crate::cli::{create_default_solver, progress};
use crate::tools;
use crate::tools::edge_cases::{Test, TestGenerator};
use crate::tools::generate::{GenerateError, Generator};

const DEFAULT_CASE_COUNT: u64 = 10;
/// The number of random tests after the edge cases, if `--tests` is not given.
const DEFAULT_RANDOM_TEST_COUNT: usize = 5;

#[derive(Args)]
#[command(mut_args = hide_options(&["columns", "accept"]))]
pub struct Options {
    /// The case count; with --out, the maximum per test [default: 10, or the judge's maximum if
    /// that is lower]
    #[arg(long = "cases", id = "cases", value_name = "N")]
    case_count: Option<u64>,
    /// The random seed; equal seeds produce identical output [default: random, printed to standard
    /// error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Generate only cases whose distance is D, or from A to B
    #[arg(long, value_name = "D|A-B", value_parser = values::parse_depths)]
    depth: Option<RangeInclusive<u32>>,
    /// Generate only solvable cases
    #[arg(long)]
    solvable: bool,
    /// Generate only unsolvable cases
    #[arg(long, conflicts_with_all = ["solvable", "depth"])]
    unsolvable: bool,
    /// Generate every start board, in lexicographic order; up to 10 cells
    #[arg(long, conflicts_with_all = ["cases", "out"])]
    all: bool,
    /// Write a test set to this directory: 01.in, 01.out and so on, with the edge cases first
    #[arg(long = "out", id = "out", value_name = "DIR")]
    output_directory: Option<PathBuf>,
    /// The number of tests to write [default: every edge case, 5 random tests and the largest test]
    #[arg(long = "tests", value_name = "N", requires = "out")]
    #[arg(value_parser = values::parse_positive::<NonZeroUsize>)]
    test_count: Option<NonZeroUsize>,
    #[command(flatten)]
    format: FormatOptions,
}

pub fn run_command(options: Options) -> CliResult {
    let mut problem = options.format.build_problem()?;
    if problem.input.columns.is_some() {
        return Err(Exit::usage(
            "--columns has no effect: gen writes only boards",
        ));
    }
    if options.unsolvable && problem.constraints.required_solvability == Some(true) {
        return Err(Exit::usage(
            "--unsolvable conflicts with --judge: this problem has only solvable cases",
        ));
    }
    if options.solvable || options.unsolvable {
        problem.constraints.required_solvability = Some(options.solvable);
    }
    let solver = create_default_solver();
    let generator = Generator::new(&problem, options.depth.clone(), &solver)?;
    if options.all {
        return Ok(generator.write_exhaustive_input(&mut io::stdout())?);
    }
    let default_case_count = problem.get_max_case_count().min(DEFAULT_CASE_COUNT);
    let case_count = options.case_count.unwrap_or(default_case_count);
    let seed = options.seed.unwrap_or_else(|| {
        let seed = generate_seed();
        print_to_stderr(format_args!("ninegrid: seed {seed}"));
        seed
    });

    let progress = &solver.resources.progress;
    progress.is_searching.store(true, Relaxed);
    let shows_progress = options.depth.is_some() || problem.constraints.max_distance.is_some();
    progress::run_with_search_progress(progress, shows_progress, |output| {
        let Some(output_directory) = &options.output_directory else {
            return Ok(generator.write_random_input(case_count, seed, output)?);
        };
        generator.validate_case_count(case_count)?;
        if case_count == 0 {
            return Err(Exit::usage("--out needs --cases of 1 or more; got 0"));
        }
        let maker = TestGenerator {
            generator: &generator,
            seed,
            max_cases: options.case_count.map(|count| count as usize),
        };
        let tests = generate_tests(&maker, &options, case_count as usize)?;
        write_tests(&tests, &generator, output_directory)
    })
}

/// Returns a random seed of at most 9 digits, so that it is easy to retype.
pub fn generate_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

/// Returns the edge cases, then random tests, of which the last is the largest. With `--tests`, a
/// quarter of the tests are reserved for random ones.
fn generate_tests(
    maker: &TestGenerator,
    options: &Options,
    case_count: usize,
) -> CliResult<Vec<Test>> {
    let mut tests = maker.create_edge_case_tests()?;
    let mut test_count = tests.len() + DEFAULT_RANDOM_TEST_COUNT + 1;
    if let Some(requested_count) = options.test_count {
        test_count = requested_count.get();
        tests.truncate(test_count - test_count / 4);
    }
    for number in tests.len() + 1..=test_count {
        tests.push(if number == test_count {
            maker.create_timed_test(options.case_count.map(|_| case_count))?
        } else {
            maker.create_random_test("random", number as u64, case_count)?
        });
    }
    Ok(tests)
}

/// Writes `tests` and their answers. Writes nothing if an existing file would change.
fn write_tests(tests: &[Test], generator: &Generator, output_directory: &Path) -> CliResult {
    let digit_count = tests.len().to_string().len().max(2);
    let sampler = &generator.sampler;
    let mut files = Vec::new();
    for (test, number) in tests.iter().zip(1..) {
        let answers =
            tools::solve_input(&sampler.problem, sampler.depth_sampler.solver, &test.input)
                .map_err(|error| Exit::from_pipeline_error(error, &test.name))?;
        let stem = output_directory.join(format!("{number:0digit_count$}"));
        files.push((stem.with_extension("in"), test.input.clone()));
        files.push((stem.with_extension("out"), answers));
    }
    for (path, contents) in &files {
        if fs::read(path).is_ok_and(|existing| existing != *contents) {
            return Err(Exit::failure(format!(
                "{} already exists with different contents; pass an empty directory to --out",
                path.display()
            )));
        }
    }
    fs::create_dir_all(output_directory)
        .map_err(|error| Exit::from_file_error("write", output_directory, error))?;
    for (path, contents) in &files {
        fs::write(path, contents).map_err(|error| Exit::from_file_error("write", path, error))?;
    }
    print_to_stderr(format_args!(
        "ninegrid: wrote {} to {}",
        format_count(tests.len() as u64, "test"),
        output_directory.display()
    ));
    Ok(())
}

impl From<GenerateError> for Exit {
    fn from(error: GenerateError) -> Exit {
        match error {
            GenerateError::Unsatisfiable(reason) => Exit::usage(reason),
            GenerateError::SearchLimit => Exit::failure(error),
            GenerateError::Write(error) => Exit::from_output_error(error),
        }
    }
}
