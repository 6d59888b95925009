//! `ninegrid play`: applies a sequence of moves to a board.

use std::io;
use std::time::Duration;

use clap::Args;

use crate::board::goal::Goal;
use crate::board::path::apply_path;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile};
use crate::cli::create_default_resources;
use crate::cli::exit::{CliResult, Exit, format_count, print_to_stderr};
use crate::cli::options::{ANSWER_OPTIONS, FormatOptions, hide_options, read_board};
use crate::cli::picture::PictureOptions;
use crate::cli::show::BoardRenderer;
use crate::input::format::InputFormat;
use crate::input::source::read_decoded;
use crate::output::OutputFormat;
use crate::output::boards::{BoardDelimiters, BoardWriter};
use crate::output::writer::Writer;
use crate::problem::ProblemKind;
use crate::search::SearchOptions;
use crate::search::solver::PuzzleSolver;
use crate::system::Resources;
use crate::system::memory::MemoryBudget;

/// Limits the search for the optimal distance, which is omitted on timeout.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(1);
const SEARCH_MEGABYTES: u64 = 32;

#[derive(Args)]
#[command(mut_args = hide_options(ANSWER_OPTIONS))]
#[command(mut_args = hide_options(&["count", "columns", "order"]))]
pub struct Options {
    /// A board, a file that contains one, or last, first or snail
    #[arg(allow_hyphen_values = true)]
    board: String,
    /// The moves, in --notation, optionally after their count; - is standard input [default: -]
    moves: Vec<String>,
    /// Draw the board after each move
    #[arg(long)]
    show: bool,
    #[command(flatten)]
    picture: PictureOptions,
    #[command(flatten)]
    format: FormatOptions,
}

pub fn run_command(options: Options) -> CliResult {
    let problem = options.format.build_problem()?;
    if matches!(problem.kind, ProblemKind::Cantor(_)) {
        return Err(Exit::usage(
            "play requires a --judge whose problem has boards",
        ));
    }
    let (shape, start) = read_start_board(&options.board, &problem.input)?;
    let goal = problem.input.goal.as_ref().unwrap_or(&Goal::Last);
    let Some(goal) = goal.to_tiles(shape) else {
        return Err(Exit::usage(format!(
            "the goal does not fit a {shape} board"
        )));
    };
    let puzzle = Puzzle {
        shape,
        start: &start,
        goal: &goal,
    };
    let picture = options.picture.validate_request()?;
    let text = read_move_text(&options.moves)?;
    let impossible_answer = OutputFormat::DEFAULT.impossible_template;
    if text.trim_ascii() == impossible_answer.as_bytes() {
        return Err(Exit::failure(format!(
            "expected moves, found {impossible_answer:?}: the case has no solution"
        )));
    }
    let notation = problem.output.notation;
    let move_text = notation.strip_move_count(shape, &start, &text);
    let parsed_path = notation.parse_path(shape, &start, move_text.map_err(Exit::failure)?);
    if let (Some(picture), Ok(path)) = (picture, &parsed_path) {
        picture.write_file(puzzle, path, &problem.input)?;
    }
    let legal_path = parsed_path
        .as_ref()
        .unwrap_or_else(|error| &error.valid_prefix);
    let final_board = apply_path(puzzle, legal_path);

    let mut stdout = io::stdout();
    let out = &mut Writer::new(&mut stdout);
    if parsed_path.is_ok() {
        let board_writer = BoardWriter::new(&problem.input);
        board_writer.write_board(shape, &final_board, BoardDelimiters::LINE, &mut out.buffer);
        out.push("\n");
    }
    if options.show {
        BoardRenderer::new(&problem.input)
            .draw_path(puzzle, legal_path, out)
            .map_err(Exit::from_output_error)?;
    }
    out.flush().map_err(Exit::from_output_error)?;
    let move_count = parsed_path.map_err(Exit::failure)?.len();
    print_to_stderr(summarize_result(puzzle, move_count, &final_board));
    Ok(())
}

fn read_start_board(argument: &str, format: &InputFormat) -> CliResult<(Shape, Vec<Tile>)> {
    let Some(named_board) = Goal::from_name(argument) else {
        return read_board(argument, format, "BOARD").map_err(Exit::failure);
    };
    let shape = format.shape().unwrap_or(Shape::square(3));
    let tiles = named_board.to_tiles(shape);
    Ok((shape, tiles.expect("a named board fits any shape")))
}

fn read_move_text(arguments: &[String]) -> CliResult<Vec<u8>> {
    if !arguments.is_empty() && arguments != ["-"] {
        return Ok(arguments.join(" ").into());
    }
    read_decoded(io::stdin()).map_err(|error| Exit::from_file_error("read", "<stdin>", error))
}

/// Compares `move_count` with the optimum if `final_board` is the goal. Otherwise states the
/// remaining distance.
fn summarize_result(puzzle: Puzzle, move_count: usize, final_board: &[Tile]) -> String {
    let solver = PuzzleSolver::new(Resources {
        memory: MemoryBudget::new(SEARCH_MEGABYTES),
        time_limit: Some(SEARCH_TIMEOUT),
        ..create_default_resources()
    });
    let format_moves = |count: u32| format_count(count.into(), "move");
    let length = format_count(move_count as u64, "move");
    if final_board == puzzle.goal {
        let comparison = match solver.solve(puzzle, SearchOptions::DISTANCE_ONLY) {
            Ok(Some(optimum)) if optimum.move_count as usize == move_count => {
                ", which is optimal".into()
            }
            Ok(Some(optimum)) => format!("; the minimum is {}", optimum.move_count),
            _ => String::new(),
        };
        return format!("reached the goal in {length}{comparison}");
    }
    let distance = match solver.solve(puzzle.with_start(final_board), SearchOptions::DISTANCE_ONLY)
    {
        Ok(Some(solution)) => format!("{} away", format_moves(solution.move_count)),
        Ok(None) => "unreachable".into(),
        Err(error) => format!("at least {} away", format_moves(error.bound)),
    };
    format!("not at the goal after {length}; the goal is {distance}")
}
