//! `ninegrid judges`: lists the judges' problems, or describes one.

use clap::Args;

use crate::board::goal::Goal;
use crate::board::path::format_path;
use crate::board::shape::Shape;
use crate::cli::create_default_solver;
use crate::cli::exit::{CliResult, Exit, format_count, print_to_stderr, print_to_stdout};
use crate::cli::options::values;
use crate::input::format::{Count, Size};
use crate::input::queries::Field;
use crate::output::boards::{BoardDelimiters, BoardWriter};
use crate::problem::judges::platform::Interface;
use crate::problem::judges::{JUDGES, Judge, Languages};
use crate::problem::{AcceptedPaths, Problem, ProblemKind};
use crate::tools;
use crate::tools::generate::Generator;

const EXAMPLE_SEED: u64 = 2;

#[derive(Args)]
pub struct Options {
    /// Describe this problem: its format, its limits, an example, and the commands for it
    #[arg(value_name = "ID", value_parser = values::parse_judge)]
    judge: Option<&'static Judge>,
}

pub fn run_command(options: Options) -> CliResult {
    if let Some(judge) = options.judge {
        return print_to_stdout(describe_judge(judge)?);
    }
    let format_line = |judge: &Judge| {
        format!(
            "{:<17}{:<43}{}\n",
            judge.id,
            judge.title,
            describe_languages(judge)
        )
    };
    print_to_stdout(JUDGES.iter().map(format_line).collect::<String>())?;
    let count_judges = |is_excluded: fn(Languages) -> bool| {
        JUDGES
            .iter()
            .filter(|judge| !is_excluded(judge.languages))
            .count()
    };
    // The summary goes to standard error, so that each line of standard output starts with an ID.
    print_to_stderr(format_args!(
        "{} of {} problems can be submitted to in C++, and {} of those in Rust too",
        count_judges(|languages| matches!(languages, Languages::Java | Languages::Closed)),
        JUDGES.len(),
        count_judges(|languages| languages != Languages::CppAndRust),
    ));
    Ok(())
}

fn describe_languages(judge: &Judge) -> &'static str {
    match judge.languages {
        Languages::CppAndRust => "C++, Rust",
        Languages::Cpp => "C++",
        Languages::CppAndUnconfirmedRust => "C++; Rust unconfirmed",
        Languages::CppAndOldRust => "C++; Rust perhaps too old",
        Languages::Java => "Java only",
        Languages::Closed => "closed",
    }
}

fn describe_judge(judge: &Judge) -> CliResult<String> {
    let Judge {
        id, title, problem, ..
    } = judge;
    let (input, output) = generate_example(problem)?;
    let bundle_header = match judge.languages {
        Languages::Java => "Bundle (the judge accepts only Java)",
        Languages::Closed => "Bundle (the judge has closed)",
        _ => "Submit",
    };
    let mut bundle_commands = format!("  ninegrid bundle --judge {id} --language cpp > main.cpp\n");
    if judge.languages == Languages::CppAndRust {
        bundle_commands += &format!("  ninegrid bundle --judge {id} > main.rs\n");
    }
    let race_header = match judge.platform.interface {
        Interface::Method => {
            "Race (a Solution class, or a whole program that reads and writes as above)"
        }
        _ => "Race",
    };
    Ok(format!(
        "{id}: {title} ({})\n\n\
         Input:  {}\nOutput: {}\nLimits: {}\n\n\
         Example input:\n{input}\nExample output:\n{output}\n\
         {bundle_header}:\n{bundle_commands}\
         {race_header}:\n  ninegrid race --judge {id} solution.cpp\n",
        describe_languages(judge),
        describe_input(problem).join("; "),
        describe_output(problem).join("; "),
        describe_limits(problem),
    ))
}

fn describe_input(problem: &Problem) -> Vec<String> {
    let Problem {
        input, constraints, ..
    } = problem;
    let mut clauses = vec![match constraints.max_case_count {
        Some(1) => "one case".into(),
        Some(max_cases) => format!("up to {}", format_count(max_cases, "case")),
        None => "any number of cases".into(),
    }];
    if let ProblemKind::Cantor(queries) = problem.kind {
        clauses.push(format!(
            "a permutation of up to {}",
            format_count(queries.max_items as u64, "item")
        ));
        if queries.query_fields.contains(&Field::Kind) {
            let [unrank_token, rank_token] = queries.kind_tokens;
            clauses.push(format!(
                "{unrank_token} precedes a rank, and {rank_token} a permutation"
            ));
        }
        return clauses;
    }
    clauses.extend((input.count == Count::Leading).then(|| "the case count comes first".into()));
    let (min_side, max_side) = constraints.side_range;
    clauses.push(match input.size {
        Size::Fixed(shape) => format!("{shape} boards"),
        Size::SidesUntilZeros => {
            format!(
                "the row and column counts, {min_side} to {max_side}, precede each board; \
                 0 0 terminates the input"
            )
        }
        _ => "the side length precedes each case".into(),
    });
    clauses.push(match (&input.goal, input.shape()) {
        (None, _) => "a start, then a goal".into(),
        (Some(goal), Some(shape)) => format!("the goal is {}", format_goal(problem, goal, shape)),
        (Some(_), None) => "the goal has its tiles in ascending order, then the blank".into(),
    });
    clauses.extend((!input.blank.is_empty()).then(|| format!("the blank is {}", input.blank)));
    clauses.extend(
        (constraints.required_solvability == Some(true)).then(|| "every case is solvable".into()),
    );
    if let Some(max_distance) = constraints.max_distance {
        clauses.push(format!("no case needs more than {max_distance} moves"));
    }
    clauses
}

fn format_goal(problem: &Problem, goal: &Goal, shape: Shape) -> String {
    let mut text = Vec::new();
    let tiles = goal.to_tiles(shape).expect("a judge's goal fits its shape");
    BoardWriter::new(&problem.input).write_board(shape, &tiles, BoardDelimiters::LINE, &mut text);
    String::from_utf8_lossy(&text).into()
}

fn describe_output(problem: &Problem) -> Vec<String> {
    let output = &problem.output;
    let mut clauses = match problem.kind {
        ProblemKind::Cantor(queries) => {
            return vec![match queries.modulus {
                Some(modulus) => format!("its 1-based rank modulo {modulus}"),
                None => "the permutation or its 1-based rank".into(),
            }];
        }
        ProblemKind::Farthest => {
            return vec![
                "a board at the maximum distance from the start, and a shortest path to it".into(),
            ];
        }
        ProblemKind::Solvability | ProblemKind::ShortestPath => {
            vec![format!("{:?}", output.solved_template)]
        }
    };
    if problem.constraints.required_solvability != Some(true) {
        clauses.push(format!(
            "{:?} if the case is unsolvable",
            output.impossible_template
        ));
    }
    if problem.max_moves < u32::MAX {
        clauses.push(format!(
            "the same if it needs more than {} moves",
            problem.max_moves
        ));
    }
    if problem.create_formatter().needs_path() {
        clauses.push(match problem.accepted_paths {
            AcceptedPaths::FirstShortest => format!(
                "only the first shortest path in the order {} is accepted",
                format_path(&output.order)
            ),
            AcceptedPaths::Shortest => "any shortest path is accepted".into(),
            AcceptedPaths::UpToLength(u32::MAX) => "any path is accepted".into(),
            AcceptedPaths::UpToLength(max_moves) => {
                format!("any path of up to {max_moves} moves is accepted")
            }
        });
    }
    clauses
}

fn describe_limits(problem: &Problem) -> String {
    let time = problem
        .time_limit_seconds
        .map(|seconds| format!("{seconds} s"));
    let memory = problem
        .memory_limit_megabytes
        .map(|megabytes| format!("{megabytes} MB"));
    let time = time.as_deref().unwrap_or("time unknown");
    let memory = memory.as_deref().unwrap_or("memory unknown");
    format!("{time}, {memory}")
}

/// Returns a short input for `problem`, and its expected output.
fn generate_example(problem: &Problem) -> CliResult<(String, String)> {
    let mut problem = problem.clone();
    problem.constraints.side_range = (3, 3);
    let mut depths = Some(3..=6);
    if let ProblemKind::Cantor(queries) = &mut problem.kind {
        queries.max_items = 5;
        depths = None;
    }
    let solver = create_default_solver();
    let mut input = Vec::new();
    let case_count = problem.get_max_case_count().min(2);
    Generator::new(&problem, depths, &solver)?.write_random_input(
        case_count,
        EXAMPLE_SEED,
        &mut input,
    )?;
    let output = tools::solve_input(&problem, &solver, &input)
        .map_err(|error| Exit::from_pipeline_error(error, "the example"))?;
    Ok((
        String::from_utf8_lossy(&input).into(),
        String::from_utf8_lossy(&output).into(),
    ))
}
