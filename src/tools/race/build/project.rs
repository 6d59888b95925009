//! A solution's source files, and the compiler invocation that all languages share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

use crate::input::source::read_decoded;
use crate::problem::judges::platform::Platform;
use crate::tools::race::error::RaceError;

/// Directories of build products and dependencies, which hold no sources of the solution.
const SKIPPED_DIRECTORIES: [&str; 6] = [
    "target",
    "build",
    "CMakeFiles",
    "node_modules",
    "venv",
    "__pycache__",
];

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The compiler's messages. The verdict is CE.
    #[error("{0}")]
    Compile(String),
    /// Java sources that compile, but have no `main`.
    #[error("no class has a main method")]
    NoEntryPoint,
    #[error(transparent)]
    Race(#[from] RaceError),
}

/// The command that runs the solution.
pub type BuildResult = Result<Vec<OsString>, BuildError>;

pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
}

impl SourceFile {
    pub fn read(path: PathBuf) -> Result<SourceFile, RaceError> {
        match fs::File::open(&path).and_then(read_decoded) {
            Ok(bytes) => Ok(SourceFile {
                path,
                text: String::from_utf8_lossy(&bytes).into(),
            }),
            Err(error) => Err(RaceError::Launch(path, error)),
        }
    }

    pub fn stem(&self) -> &str {
        self.path
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default()
    }

    /// Whether it may define the function that a judge's driver calls.
    pub fn has_solution_method(&self) -> bool {
        self.text.contains("slidingPuzzle") || self.text.contains("sliding_puzzle")
    }
}

/// One solution's sources and build settings.
pub struct Project<'a> {
    /// The file or the directory that the user named.
    pub root: &'a Path,
    pub sources: Vec<SourceFile>,
    pub output_directory: &'a Path,
    pub platform: Platform,
}

impl Project<'_> {
    pub fn get_executable_path(&self) -> PathBuf {
        self.output_directory
            .join(format!("solution{}", env::consts::EXE_SUFFIX))
    }

    /// Writes `text` to `name` in the output directory, and returns its path.
    pub fn write_file(&self, name: impl AsRef<Path>, text: &str) -> Result<PathBuf, RaceError> {
        let path = self.output_directory.join(name);
        let parent = path.parent().expect("`path` is inside `output_directory`");
        fs::create_dir_all(parent)
            .and_then(|()| fs::write(&path, text))
            .map_err(RaceError::TemporaryDirectory)?;
        Ok(path)
    }
}

/// Lists `path` if it is a file, and otherwise the files below it in name order.
pub fn list_files(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }
    let is_relevant = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && !SKIPPED_DIRECTORIES.contains(&&*name)
    };
    let entries = WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_relevant);
    entries
        .flatten()
        .map(DirEntry::into_path)
        .filter(|path| path.is_file())
        .collect()
}

/// Runs a compiler. Returns its messages, in [`BuildError::Compile`] if it fails.
pub fn run_compiler(command: &mut Command) -> Result<String, BuildError> {
    let output = command
        .env("ONLINE_JUDGE", "1")
        .stdin(Stdio::null())
        .output();
    let output = output.map_err(|error| RaceError::Launch(command.get_program().into(), error))?;
    let messages = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into();
    if output.status.success() {
        Ok(messages)
    } else {
        Err(BuildError::Compile(messages))
    }
}

/// Calls `compile` on each of `variants` until one compiles. If none does, the variant with the
/// fewest errors is most likely the intended one, and its messages are returned.
pub fn compile_first_variant<T>(
    variants: impl IntoIterator<Item = T>,
    mut compile: impl FnMut(T) -> Result<(), BuildError>,
) -> Result<(), BuildError> {
    let mut failures = Vec::new();
    for variant in variants {
        match compile(variant) {
            Err(BuildError::Compile(messages)) => failures.push(messages),
            result => return result,
        }
    }
    // An error about an unsupported `-std` flag carries no information about the source.
    let is_unsupported = |messages: &String| {
        messages
            .lines()
            .next()
            .is_some_and(|line| line.contains("error") && line.contains("-std="))
    };
    let best = failures
        .into_iter()
        .min_by_key(|messages| (is_unsupported(messages), messages.matches("error").count()));
    Err(BuildError::Compile(best.unwrap_or_else(|| {
        "no source file has a main function".into()
    })))
}
