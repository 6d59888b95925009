//! Runs a race on a directory of tests (`--dir`).

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::exit::{CliResult, Exit};
use crate::cli::race::report::RaceRecord;
use crate::input::source::Source;
use crate::tools::check::ContestantOutput;
use crate::tools::edge_cases::Test;
use crate::tools::race::Race;
use crate::tools::race::grader::TestInput;

fn read_file(path: &Path) -> CliResult<Vec<u8>> {
    fs::read(path).map_err(|error| Exit::from_file_error("read", path, error))
}

/// Returns the `.in` files in `directory` in natural order: `2.in` precedes `10.in`.
pub fn list_input_files(directory: &Path) -> CliResult<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = fs::read_dir(directory)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| Exit::from_file_error("read", directory, error))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "in"));
    files.sort_by_cached_key(|file| {
        let name = get_file_stem(file);
        let prefix = name
            .trim_end_matches(|character: char| character.is_ascii_digit())
            .to_owned();
        (prefix, name.len(), name)
    });
    if files.is_empty() {
        return Err(Exit::failure(format!(
            "{} has no .in files",
            directory.display()
        )));
    }
    Ok(files)
}

fn get_file_stem(file: &Path) -> String {
    file.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// Runs the test in each of `files`. Returns the test with the most cases, excluding those whose
/// answer file fails the checker.
pub fn run_tests(
    race: &mut Race,
    files: &[PathBuf],
    record: &mut RaceRecord,
) -> CliResult<Option<Test>> {
    let mut largest_test: Option<Test> = None;
    for file in files {
        let name = file.display().to_string();
        let input = read_file(file)?;
        let answer_file = ["out", "ans"]
            .map(|extension| file.with_extension(extension))
            .into_iter()
            .find(|file| file.exists());
        let answer = answer_file.as_deref().map(read_file).transpose()?;

        let mut outputs = Vec::from_iter(answer.as_deref().map(ContestantOutput::new));
        let source = Source::new(&input[..]);
        let (case_count, mismatch) = match race.grader.checker.check_outputs(source, &mut outputs) {
            Ok(case_count) => {
                let rejection = outputs.pop().and_then(|output| output.rejection);
                (
                    case_count as usize,
                    rejection.as_ref().map(ToString::to_string),
                )
            }
            Err(error) if answer.is_some() => (0, Exit::from_pipeline_error(error, &name).message),
            Err(error) => return Err(Exit::from_pipeline_error(error, &name)),
        };
        drop(outputs);
        if let (Some(file), Some(mismatch)) = (&answer_file, &mismatch) {
            let message = format!("ninegrid disagrees with {}: {mismatch}", file.display());
            record.answer_mismatches.push(message);
        }

        record.test_names.push(get_file_stem(file));
        let test_input = TestInput {
            text: &input,
            case_count,
            trusted_answer: answer.as_deref().filter(|_| mismatch.is_some()),
        };
        race.run_stored_test(&name, test_input)?;
        let is_largest = largest_test
            .as_ref()
            .is_none_or(|test| case_count >= test.case_count);
        if mismatch.is_none() && is_largest {
            largest_test = Some(Test {
                name,
                input,
                case_count,
            });
        }
    }
    Ok(largest_test)
}
