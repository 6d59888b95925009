//! Builds C, C++, Rust and Go solutions.

use std::collections::BTreeSet;
use std::env;
use std::path::Path;
use std::process::Command;

use crate::tools::race::build::project::{
    BuildError, BuildResult, Project, SourceFile, compile_first_variant, list_files, run_compiler,
};
use crate::tools::race::language::Language;

/// The standards to try, in order: the default, then those for C23 and for legacy code.
const C_STANDARDS: [&str; 3] = ["gnu17", "gnu2x", "gnu89"];

/// Splits an environment variable into arguments with shell quoting rules, without running a shell.
fn read_env_arguments(variable: &str) -> Vec<String> {
    let value = env::var(variable).unwrap_or_default();
    shlex::split(&value).unwrap_or_else(|| vec![value])
}

fn format_cpp_standard(year: u32) -> String {
    match year {
        // Older compilers accept only the draft names.
        2023 => "gnu++2b".into(),
        2026 => "gnu++2c".into(),
        _ => format!("gnu++{:02}", year % 100),
    }
}

/// Whether the compiler's `messages` show a feature from after `max_year`. Current compilers
/// accept many with a warning, whereas the judge's older compiler rejects them.
fn has_newer_feature(messages: &str, max_year: u32) -> bool {
    let mut newer_years = [2011, 2014, 2017, 2020]
        .into_iter()
        .filter(|&year| year > max_year);
    newer_years.any(|year| messages.contains(&format!("[-Wc++{}-extensions]", year % 100)))
}

/// Returns the files to compile: those that no other file includes, with only one that has `main`.
fn list_translation_units<'a>(project: &'a Project) -> Vec<&'a Path> {
    let is_included = |source: &SourceFile| {
        let name = source
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let is_include = |line: &str| {
            line.trim_start().starts_with("#include")
                && line.split(['"', '/']).any(|part| part == name)
        };
        project
            .sources
            .iter()
            .any(|other| other.text.lines().any(is_include))
    };
    let has_main = |source: &SourceFile| {
        source
            .text
            .lines()
            .any(|line| line.replace(' ', "").starts_with("intmain("))
    };
    let mut units: Vec<&SourceFile> = project
        .sources
        .iter()
        .filter(|source| !is_included(source))
        .collect();
    let entry_points = units.iter().filter(|source| has_main(source));
    let entry_point = entry_points
        .min_by_key(|source| (source.stem() != "main", source.stem().contains("test")))
        .map(|source| &source.path);
    units.retain(|source| !has_main(source) || Some(&source.path) == entry_point);
    units.into_iter().map(|source| &*source.path).collect()
}

pub fn build_c_family(project: &Project, language: Language, needs_driver: bool) -> BuildResult {
    let is_c = language == Language::C;
    let years = project.platform.cpp_standards;
    let (mut compiler, flags, mut standards) = match language {
        Language::C => (
            read_env_arguments("CC"),
            read_env_arguments("CFLAGS"),
            C_STANDARDS.map(String::from).to_vec(),
        ),
        _ => (
            read_env_arguments("CXX"),
            read_env_arguments("CXXFLAGS"),
            years.iter().copied().map(format_cpp_standard).collect(),
        ),
    };
    if compiler.is_empty() {
        compiler.push(if is_c { "gcc" } else { "g++" }.into());
    }
    let mut max_year = years.iter().copied().max().filter(|_| !is_c);
    if flags
        .iter()
        .chain(&compiler)
        .any(|flag| flag.starts_with("-std="))
    {
        standards = vec![String::new()];
        max_year = None;
    }
    let executable = project.get_executable_path();
    let mut arguments = vec!["-o".into(), executable.clone().into_os_string()];
    let headers = list_files(project.root).into_iter().filter(|file| {
        file.extension()
            .is_some_and(|extension| extension == "h" || extension == "hpp")
    });
    let header_directories: BTreeSet<_> = headers
        .filter_map(|file| Some(file.parent()?.to_owned()))
        .collect();
    for directory in header_directories {
        arguments.extend(["-I".into(), directory.into()]);
    }
    let units = list_translation_units(project);
    if needs_driver {
        let prelude = project.write_file("prelude.h", include_str!("drivers/prelude.h"))?;
        for file in [&*prelude].into_iter().chain(units) {
            arguments.extend(["-include".into(), file.into()]);
        }
        let driver_name = if is_c { "driver.c" } else { "driver.cpp" };
        let driver = project.write_file(driver_name, include_str!("drivers/driver.c"))?;
        arguments.push(driver.into());
    } else {
        arguments.extend(units.into_iter().map(Into::into));
    }
    compile_first_variant(standards, |standard| {
        let mut command = Command::new(&compiler[0]);
        command
            .args(&compiler[1..])
            .args(["-O2", "-DONLINE_JUDGE", "-pthread"]);
        command.args((!standard.is_empty()).then(|| format!("-std={standard}")));
        let messages = run_compiler(command.args(&arguments).args(&flags).arg("-lm"))?;
        match max_year {
            Some(year) if has_newer_feature(&messages, year) => Err(BuildError::Compile(format!(
                "error: the judge offers nothing newer than C++{:02}\n{messages}",
                year % 100
            ))),
            _ => Ok(()),
        }
    })?;
    Ok(vec![executable.into()])
}

pub fn build_rust(project: &Project, needs_driver: bool) -> BuildResult {
    let mut roots = Vec::new();
    if needs_driver {
        let source = project
            .sources
            .iter()
            .find(|source| source.has_solution_method());
        let text = source.map_or("", |source| &source.text);
        // As a module, the solution may have its own `Solution`, `main` and inner attributes.
        project.write_file(
            "solution.rs",
            &format!("{text}\n{}", include_str!("drivers/solution_suffix.rs.txt")),
        )?;
        roots.push(project.write_file("driver.rs", include_str!("drivers/driver.rs.txt"))?);
    } else {
        let mut sources: Vec<&SourceFile> = project.sources.iter().collect();
        sources.retain(|source| source.text.contains("fn main") || project.sources.len() == 1);
        sources.sort_by_key(|source| source.stem() != "main");
        roots.extend(sources.iter().map(|source| source.path.clone()));
    }
    let executable = project.get_executable_path();
    let editions = project.platform.rust_editions;
    let variants = roots
        .iter()
        .flat_map(|root| editions.iter().map(move |edition| (root, edition)));
    compile_first_variant(variants, |(root, edition)| {
        let mut command = Command::new("rustc");
        command.args([
            "-O",
            "--crate-name=main",
            "--cfg=ONLINE_JUDGE",
            "-Awarnings",
        ]);
        command
            .arg(format!("--edition={edition}"))
            .arg("-o")
            .args([&executable, root]);
        run_compiler(&mut command).map(drop)
    })?;
    Ok(vec![executable.into()])
}

pub fn build_go(project: &Project) -> BuildResult {
    let executable = project.get_executable_path();
    let has_main = |source: &&SourceFile| source.text.contains("func main(");
    let entry_point = project
        .sources
        .iter()
        .find(has_main)
        .unwrap_or(&project.sources[0]);
    let package_directory = entry_point.path.parent().unwrap_or(project.root);
    let mut command = Command::new("go");
    command
        .current_dir(package_directory)
        .args(["build", "-o"])
        .arg(&executable);
    for source in &project.sources {
        if source.path.parent() == Some(package_directory) && !source.stem().ends_with("_test") {
            command.arg(Path::new(".").join(source.path.file_name().unwrap_or_default()));
        }
    }
    run_compiler(&mut command)?;
    Ok(vec![executable.into()])
}
