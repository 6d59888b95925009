//! `ninegrid [FILE]...`: answers the cases in files, in the arguments or on standard input.

pub mod inputs;
pub mod method;
mod presenters;
mod single_case;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clap::Args;

use crate::answer::{AnswerSettings, Presenter};
use crate::cli::create_limited_resources;
use crate::cli::exit::{CliResult, Exit, print_to_stderr};
use crate::cli::options::{FormatOptions, hide_options, values};
use crate::cli::picture::PictureOptions;
use crate::cli::progress::run_with_search_progress;
use crate::pipeline::Pipeline;
use crate::problem::error::PipelineError;
use crate::problem::{Problem, ProblemKind};
use crate::search::solver::{PuzzleSolver, Strategy};
use crate::system::monitor::StopReason;
pub use inputs::open_path;
use method::MethodOptions;
use presenters::{DrawingPresenter, JsonPresenter};
use single_case::SingleCase;

#[derive(Args)]
#[command(mut_args = hide_options(&["accept"]))]
pub struct Options {
    /// Input files, read in order, or inline boards; - is standard input [default: -]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// After the move count, list every shortest path
    #[arg(long, conflicts_with_all = ["judge", "format"])]
    all: bool,
    /// Draw the board after each move
    #[arg(long)]
    show: bool,
    /// Print a JSON object for each case, with search statistics
    #[arg(long, conflicts_with_all = ["all", "show", "format", "impossible"])]
    json: bool,
    /// On exit, print the case count, expanded states and elapsed time to standard error
    #[arg(long)]
    stats: bool,
    /// The maximum thread count, which does not affect the output [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::parse_positive::<NonZeroUsize>)]
    threads: Option<NonZeroUsize>,
    /// The memory limit for all tables and visited sets combined [default: 2048]
    #[arg(long, value_name = "MB", value_parser = values::parse_positive::<NonZeroU64>)]
    memory: Option<NonZeroU64>,
    /// The time limit per case; 0 disables it [default: 60 above 16 cells without --quick, otherwise none]
    #[arg(long, value_name = "SECONDS", value_parser = values::parse_seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    picture: PictureOptions,
    #[command(flatten)]
    method: MethodOptions,
    #[command(flatten)]
    format: FormatOptions,
}

impl Options {
    /// Returns the command that solves the same input with `--quick`.
    fn format_quick_command(&self) -> String {
        let mut words = vec!["ninegrid".into(), "--quick".into()];
        if let Some(megabytes) = self.memory {
            words.extend(["--memory".into(), megabytes.to_string()]);
        }
        words.extend(self.format.to_arguments());
        // A quick path cannot prove that a case exceeds `--max-moves`.
        if let Some(index) = words.iter().position(|word| word == "--max-moves") {
            words.drain(index..index + 2);
        }
        words.extend(self.files.iter().map(|file| file.display().to_string()));
        shlex::try_join(words.iter().map(String::as_str)).expect("an argument has no NUL")
    }

    /// Rejects options that would have no effect, or that could produce an incorrect answer.
    fn validate_options(&self, problem: &Problem, strategy: Strategy) -> CliResult {
        let is_optimal = strategy.is_optimal();
        let has_moves = matches!(
            problem.kind,
            ProblemKind::ShortestPath | ProblemKind::Farthest
        );
        let has_search_options = self.json || strategy != Strategy::Fastest;
        let message = if problem.kind != ProblemKind::ShortestPath && has_search_options {
            "--quick, --algo and --json have no effect: this problem needs no search for a distance"
        } else if !has_moves && self.show {
            "--show has no effect: this problem's answers have no moves"
        } else if !has_moves && self.picture.is_requested() {
            "--svg has no effect: this problem's answers have no moves"
        } else if !is_optimal && self.all {
            "--all requires an optimal method, since it lists the shortest paths"
        } else if !is_optimal && problem.max_moves < u32::MAX {
            "a move limit (--max-moves, or the judge's) requires an optimal method"
        } else if self.format.notation.is_some()
            && !self.all
            && !problem.create_formatter().get_template(Some(1)).has_path()
        {
            "--notation has no effect: no path is printed; add --path"
        } else {
            return Ok(());
        };
        Err(Exit::usage(message))
    }
}

pub fn run_command(mut options: Options) -> CliResult {
    let start_time = Instant::now();
    let strategy = options.method.select_strategy()?;
    // `--quick` implies `--path`, unless a judge fixes the output format.
    options.format.path |= options.method.quick && options.format.judge.is_none();
    let problem = options.format.build_problem()?;
    options.validate_options(&problem, strategy)?;
    let picture = options.picture.validate_request()?;

    let json = options.json.then(|| JsonPresenter::new(&problem, strategy));
    let drawing = options.show.then(|| DrawingPresenter::new(&problem));
    let presenter = json.as_ref().map(|json| json as &dyn Presenter);
    let settings = AnswerSettings {
        strategy,
        needs_path: options.all
            || options.show
            || picture.is_some()
            || options.method.uses_move_order(),
        lists_all_paths: options.all,
        is_timed: options.json,
        presenter: presenter.or(drawing.as_ref().map(|drawing| drawing as &dyn Presenter)),
        suggests_options: options.format.judge.is_none(),
        measures_quick_path_on_error: !options.json && !options.method.quick,
        disables_bulk: false,
    };
    let resources = create_limited_resources(options.memory, options.threads, options.time_limit);
    let solver = PuzzleSolver::new(resources);
    let mut pipeline = Pipeline::new(&problem, settings, &solver);

    let shape = problem.input.shape();
    let is_instant = shape.is_some_and(|shape| strategy.is_instant_on(shape));
    let shows_progress = !is_instant && !options.method.trace;
    let progress = &solver.resources.progress;
    // With `--json`, an exceeded limit does not end the run. The first one is reported at the end.
    let mut deferred_exit = None;
    let result: CliResult = run_with_search_progress(progress, shows_progress, |output| {
        let inputs = inputs::list_inputs(&options.files, &problem.input);
        let to_named_exit = |error, input_name: &str| {
            create_exit(error, input_name, strategy, &options.format_quick_command())
        };
        if let Some(picture) = picture {
            let case = SingleCase::read(&inputs, &problem.input, settings.suggests_options)?;
            return case.answer_and_draw(&mut pipeline, picture, output, to_named_exit);
        }
        for input in inputs {
            let to_exit = |error| to_named_exit(error, &input.format_name());
            let source = input.open_source().map_err(to_exit)?;
            pipeline.answer_input(source, output).map_err(to_exit)?;
            if let Some(error) = json.as_ref().and_then(JsonPresenter::get_first_error) {
                deferred_exit.get_or_insert_with(|| to_exit(error));
            }
        }
        Ok(())
    });

    if options.stats {
        let case_count = pipeline.answered_count;
        let expanded_count = progress.expanded_count.load(Relaxed);
        let seconds = start_time.elapsed().as_secs_f64();
        print_to_stderr(format_args!(
            "cases: {case_count}, states expanded: {expanded_count}, time: {seconds:.6} s"
        ));
    }
    // Process exit frees the tables faster than their destructors do.
    std::mem::forget(pipeline);
    std::mem::forget(solver);
    result?;
    deferred_exit.map_or(Ok(()), Err)
}

/// Like [`Exit::from_pipeline_error`], but names the options that avoid an exceeded limit.
fn create_exit(
    error: PipelineError,
    input_name: &str,
    strategy: Strategy,
    quick_command: &str,
) -> Exit {
    let PipelineError::Search {
        case_number: case,
        error: limit,
    } = error
    else {
        return Exit::from_pipeline_error(error, input_name);
    };
    let option = match limit.reason {
        StopReason::Memory => "--memory",
        _ => "--time-limit (0 disables it)",
    };
    let mut message = format!("{input_name}: case {case}: {limit}. Raise {option}");
    if !matches!(strategy, Strategy::Quick { .. }) {
        let path = limit.quick_length.map_or("a short path".into(), |length| {
            format!("a path of {length} moves")
        });
        message +=
            &format!(", or get {path}, which may not be the shortest, from `{quick_command}`");
    }
    Exit::failure(message)
}
