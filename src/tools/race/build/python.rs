//! Checks the syntax of a Python solution, and selects its entry point.

use std::path::Path;
use std::process::Command;

use crate::tools::race::build::project::{BuildResult, Project, SourceFile, run_compiler};

const INTERPRETER: &str = if cfg!(windows) { "python" } else { "python3" };
/// Compiles its argument only to find syntax errors, and prints the interpreter's path.
const SYNTAX_CHECK: &str = "import sys, warnings; warnings.simplefilter('ignore'); \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(sys.executable)";

/// Whether `source` imports the module `name`.
fn imports_module(source: &SourceFile, name: &str) -> bool {
    let is_import = |line: &&str| line.starts_with("import ") || line.starts_with("from ");
    let mut imports = source.text.lines().map(str::trim_start).filter(is_import);
    imports.any(|line| line.split([' ', ',', '.']).any(|word| word == name))
}

/// Returns the file named `main`, or else one that no other imports, preferably with a main block.
fn find_entry_point<'a>(project: &'a Project, needs_driver: bool) -> &'a SourceFile {
    let compute_rank = |source: &&SourceFile| {
        let stem = source.stem();
        let is_test = stem.starts_with("test")
            || stem.ends_with("test")
            || matches!(stem, "setup" | "__init__");
        let is_importer = |other: &SourceFile| {
            other.path != source.path
                && !other.stem().contains("test")
                && imports_module(other, stem)
        };
        let is_imported = project.sources.iter().any(is_importer);
        let lacks_method = needs_driver && !source.has_solution_method();
        (
            lacks_method,
            !matches!(stem, "main" | "__main__"),
            is_test,
            is_imported,
            !source.text.contains("__main__"),
        )
    };
    project
        .sources
        .iter()
        .min_by_key(compute_rank)
        .expect("a project has a source")
}

pub fn build_python(project: &Project, needs_driver: bool) -> BuildResult {
    let entry_point = find_entry_point(project, needs_driver);
    let output = run_compiler(
        Command::new(INTERPRETER)
            .args(["-c", SYNTAX_CHECK])
            .arg(&entry_point.path),
    )?;
    // A version manager's wrapper script would add its own time to every run.
    let resolved_path = output
        .lines()
        .last()
        .filter(|path| Path::new(path).is_file());
    // `-B` keeps `__pycache__` out of the user's directory.
    let mut command = vec![resolved_path.unwrap_or(INTERPRETER).into(), "-B".into()];
    if needs_driver && entry_point.text.contains("class Solution") {
        let driver = project.write_file("driver.py", include_str!("drivers/driver.py"))?;
        command.push(driver.into());
    }
    command.push(entry_point.path.clone().into());
    Ok(command)
}
