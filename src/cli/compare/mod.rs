//! `ninegrid compare`: runs search methods on the same cases, and tabulates their costs by depth.

mod methods;
mod table;

use std::collections::BTreeSet;
use std::io::{ErrorKind, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use clap::Args;

use crate::board::goal::Goal;
use crate::board::path::MoveOrder;
use crate::board::shape::Shape;
use crate::cli::create_limited_resources;
use crate::cli::exit::{CliResult, Exit, format_count, print_to_stderr};
use crate::cli::options::{ANSWER_OPTIONS, FormatOptions, hide_options, values};
use crate::cli::picture::SvgFile;
use crate::cli::progress::run_with_search_progress;
use crate::cli::solve::inputs::list_inputs;
use crate::input::cases::Cases;
use crate::problem::{Problem, ProblemKind};
use crate::search::solver::PuzzleSolver;
use crate::tools::compare::Method;
use crate::tools::compare::groups::{DepthGroup, generate_group, group_by_depth};
use crate::tools::compare::plot::{Series, render_plot};
use crate::tools::generate::GenerateError;
use table::TableFormat;

const DEFAULT_METHODS: &str = "idastar:none,astar:misplaced,astar:manhattan";
const DEFAULT_DEPTHS: &str = "2,4,6,8,10,12,14,16,18,20,22,24";
/// The maximum product of depths, cases per depth and cells. Each cell takes 8 bytes.
const MAX_GENERATED_CELLS: u64 = 20_000_000;

#[derive(Args)]
#[command(mut_args = hide_options(ANSWER_OPTIONS))]
#[command(mut_args = hide_options(&["notation"]))]
pub struct Options {
    /// Input files or inline boards; - is standard input [default: cases generated at each depth]
    #[arg(value_name = "FILE", conflicts_with_all = ["depth", "cases", "seed"])]
    files: Vec<PathBuf>,
    /// Comma-separated methods, each ALGO[:HEURISTIC[:WEIGHT]]. ALGO is auto, bfs, bibfs, dfs,
    /// greedy, astar or idastar. HEURISTIC is none, misplaced, manhattan, conflict or patterns
    #[arg(long, value_name = "LIST", default_value = DEFAULT_METHODS)]
    #[arg(value_delimiter = ',', value_parser = methods::parse_method)]
    methods: Vec<Method>,
    /// Comma-separated depths of the generated cases, each D or A-B
    #[arg(long = "depth", id = "depth", value_name = "LIST", default_value = DEFAULT_DEPTHS)]
    #[arg(value_delimiter = ',', value_parser = values::parse_depths)]
    depth_ranges: Vec<RangeInclusive<u32>>,
    /// The number of generated cases per depth
    #[arg(long = "cases", id = "cases", value_name = "N", default_value = "100")]
    #[arg(value_parser = values::parse_positive::<NonZeroU64>)]
    case_count: NonZeroU64,
    /// The random seed; equal seeds produce identical cases
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// Print the table as CSV
    #[arg(long)]
    csv: bool,
    /// Also write a plot of the states generated to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The time limit per case and method; 0 disables it
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = values::parse_seconds)]
    time_limit: Duration,
    /// The memory limit for all tables and visited sets combined [default: 2048]
    #[arg(long, value_name = "MB", value_parser = values::parse_positive::<NonZeroU64>)]
    memory: Option<NonZeroU64>,
    /// The maximum number of cases solved in parallel [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::parse_positive::<NonZeroUsize>)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    format: FormatOptions,
}

impl Options {
    fn create_solver(&self, time_limit: Option<Duration>) -> PuzzleSolver {
        let resources = create_limited_resources(self.memory, self.threads, time_limit);
        resources.progress.is_searching.store(true, Relaxed);
        PuzzleSolver::new(resources)
    }

    /// Returns at least one group. Its own solver finds the depths, so that no measured method
    /// inherits cached work.
    fn collect_groups(&self, problem: &Problem) -> CliResult<Vec<DepthGroup>> {
        // Finding a depth has the default time limit of solving, unless limits are disabled.
        let solver = &self.create_solver(self.time_limit.is_zero().then_some(Duration::ZERO));
        if self.files.is_empty() {
            let generate = |_: &mut (dyn Write + Send)| self.generate_groups(problem, solver);
            return run_with_search_progress(&solver.resources.progress, true, generate);
        }
        self.read_groups(problem, solver)
    }

    fn generate_groups(
        &self,
        problem: &Problem,
        solver: &PuzzleSolver,
    ) -> CliResult<Vec<DepthGroup>> {
        let mut problem = problem.clone();
        problem.input.goal.get_or_insert(Goal::Last);
        let depths: BTreeSet<u32> = self.depth_ranges.iter().cloned().flatten().collect();
        let case_count = self.case_count.get();
        validate_generated_size(&problem, case_count.saturating_mul(depths.len() as u64))?;
        let mut groups = Vec::new();
        for depth in depths {
            match generate_group(&problem, depth, case_count, self.seed, solver)? {
                Some(group) => groups.push(group),
                None if groups.is_empty() => {
                    return Err(GenerateError::from_empty_depth_range(&(depth..=depth)).into());
                }
                None => {
                    print_to_stderr(format_args!(
                        "ninegrid: omitted depths from {depth}: no board is that far from its goal"
                    ));
                    break;
                }
            }
        }
        Ok(groups)
    }

    fn read_groups(&self, problem: &Problem, solver: &PuzzleSolver) -> CliResult<Vec<DepthGroup>> {
        let mut cases = Cases::default();
        let suggests_options = self.format.judge.is_none();
        for input in list_inputs(&self.files, &problem.input) {
            input.append_cases(&problem.input, suggests_options, usize::MAX, &mut cases)?;
        }
        let progress = &solver.resources.progress;
        let groups = run_with_search_progress(progress, true, |_| group_by_depth(&cases, solver))
            .map_err(|error| Exit::failure(format!("cannot find the depth of {error}")))?;
        if groups.is_empty() {
            return Err(Exit::failure("expected a solvable case, found none"));
        }
        let solvable_count: usize = groups.iter().map(|group| group.cases.len()).sum();
        if solvable_count < cases.len() {
            let omitted = format_count((cases.len() - solvable_count) as u64, "unsolvable case");
            print_to_stderr(format_args!("ninegrid: omitted {omitted}"));
        }
        Ok(groups)
    }

    /// Measures every method on every group, and writes each row to `output` when it is complete.
    fn measure_methods(
        &self,
        groups: &[DepthGroup],
        order: MoveOrder,
        solver: &PuzzleSolver,
        output: &mut dyn Write,
    ) -> CliResult<Vec<Series<'_>>> {
        let mut write_text = |text: Vec<u8>| match output.write_all(&text) {
            // The plot is still needed after `| head` has closed the pipe.
            Err(error) if error.kind() == ErrorKind::BrokenPipe && self.svg.is_some() => Ok(()),
            result => result.map_err(Exit::from_output_error),
        };
        let table_format = TableFormat::new(self.csv, &self.methods);
        write_text(table_format.format_header())?;
        let mut all_series: Vec<Series> = self.methods.iter().map(Series::new).collect();
        for group in groups {
            for series in &mut all_series {
                let measurement = series.method.measure_group(group, order, solver);
                write_text(table_format.format_row(series.method, &measurement))?;
                series.measurements.push(measurement);
            }
        }
        Ok(all_series)
    }
}

fn validate_generated_size(problem: &Problem, case_count: u64) -> CliResult {
    let shape = problem.input.shape().unwrap_or(Shape::square(3));
    if case_count.saturating_mul(shape.cell_count() as u64) <= MAX_GENERATED_CELLS {
        return Ok(());
    }
    Err(Exit::usage(format!(
        "the generated boards may have at most {} in total; got {} of {shape}. Lower --cases",
        format_count(MAX_GENERATED_CELLS, "cell"),
        format_count(case_count, "board"),
    )))
}

pub fn run_command(options: Options) -> CliResult {
    let problem = options.format.build_problem()?;
    if problem.kind != ProblemKind::ShortestPath {
        return Err(Exit::usage(
            "compare requires a --judge whose problem needs a search for a distance",
        ));
    }
    let plot_file = options.svg.as_deref().map(SvgFile::new).transpose()?;
    let groups = options.collect_groups(&problem)?;
    let solver = &options.create_solver(Some(options.time_limit));
    let all_series = run_with_search_progress(&solver.resources.progress, true, |output| {
        options.measure_methods(&groups, problem.output.order, solver, output)
    })?;
    if all_series.iter().any(Series::has_reached_limit) {
        print_to_stderr(format_args!(
            "ninegrid: a row has no means if one of its cases reached --time-limit ({} s) or --memory",
            options.time_limit.as_secs_f64()
        ));
    }
    match plot_file {
        Some(file) => file.replace_contents(&render_plot(&all_series)),
        None => Ok(()),
    }
}
