//! The command line: argument parsing, one module per subcommand, and terminal output.

mod bundle;
mod check;
mod compare;
mod exit;
mod generate;
mod judges;
mod options;
mod picture;
mod play;
mod progress;
mod race;
mod rank;
mod show;
mod solve;
mod suggestions;
mod tables;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser, Subcommand};

use crate::search::solver::PuzzleSolver;
use crate::system::memory::{DEFAULT_LIMIT_MEGABYTES, MemoryBudget};
use crate::system::threads::Threads;
use crate::system::{Resources, table_file};
use crate::tools::process::launcher;
use exit::{CliResult, Exit};

const EXAMPLES: &str = "Examples:
  ninegrid 283104765 123804765                     the minimum move count: 4
  ninegrid --goal last --path FILE                 one board per case, with the path
  ninegrid bundle --judge luogu-p1379 > main.rs    a source file to submit
  ninegrid race --judge luogu-p1379 a.cpp b.py     test and time your own solutions
  ninegrid --goal last --svg out.svg 867254301     an animation of the solution
  ninegrid compare                                 iterative deepening against A*";

/// An optimal solver for the 8-puzzle, the 15-puzzle and other sliding puzzles. A case is a start
/// board, then a goal board, with 0 or x for the blank. Prints one line per case: the minimum
/// number of moves, or Impossible.
#[derive(Parser)]
#[command(name = "ninegrid", version, after_help = EXAMPLES, max_term_width = 110)]
#[command(args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: solve::Options,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print one Rust or C++ source file that solves a format, ready to submit
    Bundle(bundle::Options),
    /// Test and time your own solutions against ninegrid
    Race(race::Options),
    /// Generate valid input, or write a test set
    Gen(generate::Options),
    /// Check an output, with testlib's arguments and exit codes
    Check(check::Options),
    /// Apply moves to a board, and print the resulting board
    Play(play::Options),
    /// Compare search methods on the same cases, by depth
    Compare(compare::Options),
    /// List the problems that --judge supports, or describe one
    Judges(judges::Options),
    /// Print the 1-based Cantor rank of a sequence of distinct integers
    Rank(rank::RankOptions),
    /// Print the permutation of N items with a given Cantor rank
    Unrank(rank::UnrankOptions),
    /// Build, verify or remove the pattern databases of the 15-puzzle and the 24-puzzle
    Tables(tables::Options),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Spawn the child processes of a race
    #[command(hide = true)]
    Launch,
}

/// Returns resources that use all cores, and any tables in the cache directory.
fn create_default_resources() -> Resources {
    Resources {
        find_cache_directory: Some(table_file::find_cache_directory),
        print_warning: Some(|text| {
            exit::print_to_stderr(format_args!("ninegrid: warning: {text}"))
        }),
        print_trace: Some(|line| exit::print_to_stderr(line)),
        ..Resources::default()
    }
}

/// Applies the values of `--memory`, `--threads` and `--time-limit` to the default resources.
fn create_limited_resources(
    megabytes: Option<NonZeroU64>,
    max_threads: Option<NonZeroUsize>,
    time_limit: Option<Duration>,
) -> Resources {
    Resources {
        memory: MemoryBudget::new(megabytes.map_or(DEFAULT_LIMIT_MEGABYTES, NonZeroU64::get)),
        threads: Threads::with_max_count(max_threads.map_or(usize::MAX, NonZeroUsize::get)),
        time_limit,
        ..create_default_resources()
    }
}

fn create_default_solver() -> PuzzleSolver {
    PuzzleSolver::new(create_default_resources())
}

/// Rejects a subcommand that follows an option, which clap parses as one of `files`.
fn reject_misplaced_subcommand(files: &[PathBuf]) -> CliResult {
    let is_subcommand =
        |file: &&PathBuf| file.to_str().is_some_and(Command::has_subcommand) && !file.exists();
    match files.iter().find(is_subcommand) {
        Some(name) => Err(Exit::usage(format!(
            "put the command first: ninegrid {} OPTIONS",
            name.display()
        ))),
        None => Ok(()),
    }
}

fn dispatch_command(cli: Cli) -> CliResult {
    let Some(command) = cli.command else {
        reject_misplaced_subcommand(&cli.solve.files)?;
        return solve::run_command(cli.solve);
    };
    match command {
        Command::Bundle(options) => bundle::run_command(options),
        Command::Race(options) => race::run_command(options),
        Command::Gen(options) => generate::run_command(options),
        Command::Check(options) => check::run_command(options),
        Command::Play(options) => play::run_command(options),
        Command::Compare(options) => compare::run_command(options),
        Command::Judges(options) => judges::run_command(options),
        Command::Rank(options) => rank::run_rank(options),
        Command::Unrank(options) => rank::run_unrank(options),
        Command::Tables(options) => tables::run_command(options),
        Command::Launch => launcher::serve_jobs().map_err(Exit::from_output_error),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "ninegrid", &mut script);
            exit::print_to_stdout(script)
        }
    }
}

/// Runs the `ninegrid` command.
pub fn main() -> ExitCode {
    let is_check = || {
        std::env::args_os()
            .nth(1)
            .is_some_and(|argument| argument == "check")
    };
    let result = match Cli::try_parse() {
        Ok(cli) => dispatch_command(cli),
        Err(error) if error.use_stderr() && is_check() => check::reject_arguments(&error),
        Err(error) => error.exit(),
    };
    let Err(Exit { code, message }) = result else {
        return ExitCode::SUCCESS;
    };
    if let Some(message) = message {
        exit::print_to_stderr(format_args!("ninegrid: {message}"));
    }
    ExitCode::from(code)
}
