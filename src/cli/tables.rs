//! `ninegrid tables`: manages the pattern databases on disk.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use clap::{Args, Subcommand};

use crate::board::shape::Shape;
use crate::cli::exit::{CliResult, Exit, print_to_stdout};
use crate::cli::options::values::{ValueError, parse_size};
use crate::cli::progress;
use crate::input::format::Size;
use crate::search::pattern_db::stored::{STORED_DATABASES, StoredDatabase};
use crate::system::{Resources, table_file};

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    action: TableAction,
    /// 4 for the 15-puzzle's tables, or 5 for the 24-puzzle's [default: 4 for build, otherwise
    /// both]
    #[arg(long = "size", id = "side", global = true, value_name = "N")]
    #[arg(value_parser = parse_table_size)]
    database: Option<&'static StoredDatabase>,
}

#[derive(Clone, Copy, PartialEq, Subcommand)]
enum TableAction {
    /// Write the tables to $NINEGRID_CACHE or the platform's cache directory
    Build,
    /// Print the tables' paths, and verify their checksums
    Status,
    /// Remove the tables
    Clear,
}

fn parse_table_size(text: &str) -> Result<&'static StoredDatabase, ValueError> {
    let size = parse_size(text);
    STORED_DATABASES
        .iter()
        .find(|database| size == Ok(Size::Fixed(Shape::square(database.side_length))))
        .ok_or(ValueError::InvalidTableSize)
}

pub fn run_command(options: Options) -> CliResult {
    let cache_directory = table_file::find_cache_directory()
        .ok_or_else(|| Exit::failure("cannot find a cache directory; set NINEGRID_CACHE"))?;
    let databases = match options.database {
        Some(database) => std::slice::from_ref(database),
        None if options.action == TableAction::Build => &STORED_DATABASES[..1],
        None => &STORED_DATABASES,
    };
    for database in databases {
        let status = run_action(options.action, database, &cache_directory)?;
        let file = database.locate_file(&cache_directory);
        print_to_stdout(format!("{}: {status}\n", file.path.display()))?;
    }
    Ok(())
}

/// Applies `action` to the file of `database`, and returns the file's resulting status.
fn run_action(
    action: TableAction,
    database: &StoredDatabase,
    cache_directory: &Path,
) -> CliResult<String> {
    let file = database.locate_file(cache_directory);
    let build_command = database.format_build_command();
    match action {
        TableAction::Build => {
            let resources = Resources::default();
            resources.progress.is_searching.store(true, Relaxed);
            progress::run_with_search_progress(&resources.progress, true, |_| {
                database.build_file(cache_directory, &resources)
            })
            .map_err(|error| Exit::from_file_error("write", &file.path, error))?;
            Ok("ready".into())
        }
        TableAction::Status => Ok(match file.verify() {
            Ok(()) => {
                let megabytes = file.get_expected_length().div_ceil(1_000_000);
                format!("ready, {megabytes} MB, checksum verified")
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                format!("not built; `{build_command}` writes it")
            }
            Err(error) => format!("not used: {error}. `{build_command}` replaces it"),
        }),
        TableAction::Clear => {
            let existed = file.path.exists();
            file.remove()
                .map_err(|error| Exit::from_file_error("remove", &file.path, error))?;
            Ok(if existed { "removed" } else { "not found" }.into())
        }
    }
}
