//! Builds a solution, which is a file or a directory, with a judge's compiler settings.

mod java;
mod native;
mod project;
mod python;

use std::fs;
use std::path::{Path, PathBuf};

use crate::problem::judges::platform::{Interface, Platform};
use crate::tools::race::error::RaceError;
use crate::tools::race::language::Language;
pub use project::BuildError;
use project::{BuildResult, Project, SourceFile, list_files};

/// Returns the language of a source file or of the sources in a directory, and `None` for any other
/// file.
pub fn detect_language(path: &Path) -> Option<Language> {
    list_files(path)
        .iter()
        .filter_map(|file| Language::from_extension(file))
        .min()
}

/// Builds the solution at `path` in `output_directory`. A file without a source extension is
/// treated as an executable.
pub fn build_solution(path: &Path, output_directory: &Path, platform: Platform) -> BuildResult {
    // The `./` prefix keeps a relative path from being looked up in `PATH` or parsed as an option.
    let root = &if path.exists() {
        Path::new(".").join(path)
    } else {
        path.into()
    };
    let Some(language) = detect_language(root) else {
        return match root.is_dir() {
            true => Err(BuildError::Compile(
                "the directory has no C, C++, Go, Java, Python or Rust source".into(),
            )),
            false => Ok(vec![root.into()]),
        };
    };
    let is_source = |file: &PathBuf| match Language::from_extension(file) {
        Some(Language::C) => matches!(language, Language::C | Language::Cpp),
        other => other == Some(language),
    };
    let sources = list_files(root)
        .into_iter()
        .filter(is_source)
        .map(SourceFile::read)
        .collect::<Result<_, _>>()?;
    fs::create_dir_all(output_directory).map_err(RaceError::TemporaryDirectory)?;
    let project = Project {
        root,
        sources,
        output_directory,
        platform,
    };
    let build = |needs_driver| match language {
        Language::C | Language::Cpp => native::build_c_family(&project, language, needs_driver),
        Language::Rust => native::build_rust(&project, needs_driver),
        Language::Go => native::build_go(&project),
        Language::Java => java::build_java(&project, needs_driver),
        Language::Python => python::build_python(&project, needs_driver),
    };
    if platform.interface != Interface::Method
        || !project.sources.iter().any(SourceFile::has_solution_method)
    {
        return build(false);
    }
    // A standalone program may define a function with the method's name.
    build(true).or_else(|driver_error| build(false).map_err(|_| driver_error))
}
