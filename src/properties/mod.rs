//! Invariants that hold for arbitrary input bytes and options, shared by the fuzz targets and by
//! seeded tests. Each `check_*` function panics on a violation. A `problem_id` is any number, which
//! [`decode_problem`] maps to a problem.

#[cfg(test)]
mod bulk_tests;
mod forms;
mod problems;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::LazyLock;

use crate::answer::AnswerSettings;
use crate::input::source::Source;
use crate::output::template::{Piece, Template};
use crate::pipeline::Pipeline;
use crate::problem::Problem;
use crate::problem::error::PipelineError;
use crate::search::solver::PuzzleSolver;
use crate::system::Resources;
use crate::system::threads::Threads;
use crate::tools::check::{Checker, ContestantOutput};

pub use forms::{check_generated_form, check_suggestions};
use problems::decode_problem;

/// The initial case count of each pipeline, which is high enough to enable the bulk path at once.
const CASE_OFFSET: u64 = 1_000_000;

static SERIAL_SOLVER: LazyLock<PuzzleSolver> = LazyLock::new(|| create_solver(1));
static PARALLEL_SOLVER: LazyLock<PuzzleSolver> = LazyLock::new(|| create_solver(3));

fn create_solver(thread_count: usize) -> PuzzleSolver {
    PuzzleSolver::new(Resources {
        threads: Threads::with_count(thread_count),
        ..Resources::default()
    })
}

#[derive(Clone, Copy, Debug)]
enum PipelineMode {
    /// The scalar parser, and one search per case.
    Scalar,
    Bulk,
    ParallelBulk,
}

const PIPELINE_MODES: [PipelineMode; 3] = [
    PipelineMode::Scalar,
    PipelineMode::Bulk,
    PipelineMode::ParallelBulk,
];

/// Returns at most `first_size` bytes from the first read, and `later_size` from each later one.
/// A size of 0 counts as 1.
#[derive(Clone, Copy)]
pub struct FragmentedReader<'a> {
    text: &'a [u8],
    first_size: usize,
    later_size: usize,
}

impl FragmentedReader<'_> {
    pub fn new(text: &[u8], first_size: usize, later_size: usize) -> FragmentedReader<'_> {
        FragmentedReader {
            text,
            first_size,
            later_size,
        }
    }
}

impl Read for FragmentedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.first_size.max(1).min(buffer.len());
        self.first_size = self.later_size;
        self.text.read(&mut buffer[..byte_count])
    }
}

#[derive(Debug, PartialEq)]
struct PipelineOutput {
    text: String,
    input_error: Option<String>,
}

fn create_pipeline(problem: &Problem, mode: PipelineMode) -> Pipeline<'static> {
    let mut settings = AnswerSettings::default();
    let solver = match mode {
        PipelineMode::Scalar => {
            settings.disables_bulk = true;
            &SERIAL_SOLVER
        }
        PipelineMode::Bulk => &SERIAL_SOLVER,
        PipelineMode::ParallelBulk => &PARALLEL_SOLVER,
    };
    Pipeline::new(problem, settings, solver)
}

fn run_pipeline(pipeline: &mut Pipeline, input: impl Read + Send) -> PipelineOutput {
    pipeline.answered_count = CASE_OFFSET;
    let mut text = Vec::new();
    let input_error = match pipeline.answer_input(Source::new(input), &mut text) {
        Ok(_) => None,
        Err(PipelineError::Input(error)) => Some(error.to_string()),
        Err(error) => panic!("expected success or an input error, got {error:?}"),
    };
    PipelineOutput {
        text: String::from_utf8(text).expect("the output is UTF-8"),
        input_error,
    }
}

/// Caches the pipelines of the latest `problem_id`, because their tables are slow to build.
fn run_cached_pipeline(
    problem_id: u32,
    mode: PipelineMode,
    input: impl Read + Send,
) -> PipelineOutput {
    type CacheEntry = (u32, [Pipeline<'static>; 3]);
    thread_local!(static CACHE: RefCell<Option<CacheEntry>> = RefCell::default());
    CACHE.with_borrow_mut(|cache| {
        cache.take_if(|(cached_id, _)| *cached_id != problem_id);
        let (_, pipelines) = cache.get_or_insert_with(|| {
            let problem = decode_problem(problem_id);
            let pipelines = PIPELINE_MODES.map(|mode| create_pipeline(&problem, mode));
            (problem_id, pipelines)
        });
        run_pipeline(&mut pipelines[mode as usize], input)
    })
}

/// Asserts that `mode` on `reader` matches the scalar parser on the unfragmented text.
fn assert_matches_scalar(problem_id: u32, mode: PipelineMode, reader: FragmentedReader) {
    let actual = run_cached_pipeline(problem_id, mode, reader);
    let expected = run_cached_pipeline(problem_id, PipelineMode::Scalar, reader.text);
    assert_eq!(
        actual,
        expected,
        "{mode:?} with read sizes {} and {} for {:?}: {}",
        reader.first_size,
        reader.later_size,
        decode_problem(problem_id).input,
        reader.text.escape_ascii(),
    );
}

/// Checks that the read boundaries of `reader` affect neither the answers nor the error.
pub fn check_scalar_parser(problem_id: u32, reader: FragmentedReader) {
    assert_matches_scalar(problem_id, PipelineMode::Scalar, reader);
}

/// Checks that the serial and parallel bulk paths match the scalar parser's answers and error.
pub fn check_bulk_path(problem_id: u32, reader: FragmentedReader) {
    assert_matches_scalar(problem_id, PipelineMode::Bulk, reader);
    assert_matches_scalar(problem_id, PipelineMode::ParallelBulk, reader);
}

/// Checks that a parse error quotes a substring of `source`, and that escaping round-trips.
pub fn check_template(source: &str) {
    if let Err(placeholder) = Template::parse(source) {
        assert!(source.contains(placeholder));
    }
    let escaped = source.replace('\\', r"\\");
    let escaped = escaped.replace('{', "{{").replace('}', "}}");
    let pieces = Template::parse(&escaped).map(|template| template.pieces);
    assert_eq!(pieces, Ok(vec![Piece::Text(format!("{source}\n"))]));
}

/// Checks that the checker accepts `input` exactly if the pipeline does, accepts the pipeline's
/// answers, and does not panic on an arbitrary `output`.
pub fn check_verdicts(problem_id: u32, input: &[u8], output: &[u8]) {
    let problem = decode_problem(problem_id);
    let mut answers = Vec::new();
    let mut pipeline = Pipeline::new(&problem, AnswerSettings::default(), &SERIAL_SOLVER);
    let is_valid = pipeline
        .answer_input(Source::new(input), &mut answers)
        .is_ok();

    let mut outputs = [&answers[..], output].map(ContestantOutput::new);
    let result =
        Checker::new(&problem, &SERIAL_SOLVER).check_outputs(Source::new(input), &mut outputs);
    assert_eq!(result.is_ok(), is_valid);
    if is_valid {
        let reason = outputs[0]
            .rejection
            .as_ref()
            .map(|rejection| &rejection.reason);
        assert_eq!(reason, None, "{}", answers.escape_ascii());
    }
}
