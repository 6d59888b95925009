//! Builds a Java solution, and finds its main class among the compiled classes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::tools::race::build::project::{
    BuildError, BuildResult, Project, list_files, run_compiler,
};
use crate::tools::race::error::RaceError;

/// LeetCode's implicit imports. They are prepended to the first line, to preserve line numbers.
const IMPLICIT_IMPORTS: &str = "import java.io.*; import java.math.*; import java.util.*; \
    import java.util.function.*; import java.util.stream.*; import javafx.util.*; ";
/// Among several classes with a `main`, these are preferred, in order.
const ENTRY_CLASS_NAMES: [&str; 4] = ["NinegridDriver", "Main", "Solver", "Solution"];
/// The number of ancestor directories that are searched for a package root.
const MAX_PACKAGE_DEPTH: usize = 6;

/// A source as it is compiled: in UTF-8, and under the name of its public class.
struct SourceCopy<'a> {
    original: &'a Path,
    path: PathBuf,
}

pub fn build_java(project: &Project, needs_driver: bool) -> BuildResult {
    let mut copies = Vec::new();
    for (index, source) in project.sources.iter().enumerate() {
        let text = if needs_driver {
            &adapt_for_driver(&source.text)
        } else {
            &source.text
        };
        let path = project.write_file(format!("source-{index}/{}.java", source.stem()), text)?;
        copies.push(SourceCopy {
            original: &source.path,
            path,
        });
    }
    let mut driver_files = Vec::new();
    if needs_driver {
        driver_files.push(project.write_file(
            "NinegridDriver.java",
            include_str!("drivers/NinegridDriver.java"),
        )?);
        driver_files.push(project.write_file("Pair.java", include_str!("drivers/Pair.java"))?);
    }
    let class_directory = project.output_directory.join("classes");
    let class_path = create_class_path(&class_directory);
    let mut source_path = OsString::new();
    loop {
        let mut command = Command::new("javac");
        command
            .args([
                "-J-Duser.language=en",
                "-encoding",
                "UTF-8",
                "-nowarn",
                "-proc:none",
                "-d",
            ])
            .arg(&class_directory);
        command
            .arg("-cp")
            .arg(&class_path)
            .arg("-sourcepath")
            .arg(&source_path);
        command
            .args(copies.iter().map(|copy| &copy.path))
            .args(&driver_files);
        let messages = match run_compiler(&mut command) {
            Ok(_) => break,
            Err(BuildError::Compile(messages)) => messages,
            Err(error) => return Err(error),
        };
        if rename_for_public_class(&mut copies, &messages)? {
            continue;
        }
        // Sibling files are used only as a fallback, since they may be unrelated solutions.
        if source_path.is_empty() && project.root.is_file() {
            source_path = list_source_roots(project.root);
            if !source_path.is_empty() {
                continue;
            }
        }
        let restore_path = |text: String, copy: &SourceCopy| {
            text.replace(
                &*copy.path.to_string_lossy(),
                &copy.original.to_string_lossy(),
            )
        };
        return Err(BuildError::Compile(
            copies.iter().fold(messages, restore_path),
        ));
    }
    let main_class = find_main_class(&class_directory, &copies)?;
    Ok(vec![
        "java".into(),
        "-XX:+UseSerialGC".into(),
        "-cp".into(),
        class_path,
        main_class.into(),
    ])
}

/// Adds the implicit imports to `text`, and moves it to the driver's unnamed package.
fn adapt_for_driver(text: &str) -> String {
    let lines = text.lines().map(|line| {
        if line.starts_with("package ") {
            ""
        } else {
            line
        }
    });
    format!("{IMPLICIT_IMPORTS}{}", lines.collect::<Vec<_>>().join("\n"))
}

/// Puts `class_directory` before `CLASSPATH`, which may name a course's library.
fn create_class_path(class_directory: &Path) -> OsString {
    let inherited = env::var_os("CLASSPATH").unwrap_or_default();
    let libraries = env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
    env::join_paths([class_directory.into()].into_iter().chain(libraries))
        .unwrap_or_else(|_| class_directory.into())
}

fn list_source_roots(file: &Path) -> OsString {
    let file = std::path::absolute(file).unwrap_or_default();
    env::join_paths(file.ancestors().skip(1).take(MAX_PACKAGE_DEPTH)).unwrap_or_default()
}

/// If `messages` say that a public class is in a file of another name, renames that copy. Returns
/// whether it did. No copy is renamed twice.
fn rename_for_public_class(copies: &mut [SourceCopy], messages: &str) -> Result<bool, RaceError> {
    for line in messages.lines() {
        if let Some((location, name)) = line.split_once("should be declared in a file named ")
            && let Some(copy) = copies
                .iter_mut()
                .find(|copy| location.starts_with(&*copy.path.to_string_lossy()))
            && copy.path.file_stem() == copy.original.file_stem()
        {
            let new_path = copy.path.with_file_name(name.trim());
            fs::rename(&copy.path, &new_path).map_err(RaceError::TemporaryDirectory)?;
            copy.path = new_path;
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the binary name of the most likely entry point among the classes that have `main`.
fn find_main_class(class_directory: &Path, copies: &[SourceCopy]) -> Result<String, BuildError> {
    let mut class_files = list_files(class_directory);
    class_files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "class")
    });
    if class_files.is_empty() {
        return Err(BuildError::NoEntryPoint);
    }
    let listing = run_compiler(Command::new("javap").args(&class_files))?;
    let class_contents: Vec<Vec<u8>> = class_files
        .iter()
        .map(|file| fs::read(file).unwrap_or_default())
        .collect();
    let mut candidates = Vec::new();
    // `javap` prints one block per file, in order.
    for (index, block) in listing.split("\n}").take(class_files.len()).enumerate() {
        let is_main = |line: &str| {
            line.contains("void main(java.lang.String") || line.contains("void main()")
        };
        if !block.lines().any(is_main) {
            continue;
        }
        let relative_path = class_files[index]
            .strip_prefix(class_directory)
            .expect("`list_files` returns paths below `class_directory`")
            .with_extension("");
        let parts: Vec<_> = relative_path
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        let simple_name = &parts[parts.len() - 1];
        let is_from_solution = copies.iter().any(|copy| {
            block.contains(&format!(
                "\"{}\"",
                copy.path.file_name().unwrap_or_default().display()
            ))
        });
        let is_driver = simple_name == ENTRY_CLASS_NAMES[0];
        let name_rank = ENTRY_CLASS_NAMES
            .iter()
            .position(|name| name == simple_name)
            .unwrap_or(usize::MAX);
        let is_test = simple_name.contains("Test");
        let is_referenced = class_contents.iter().enumerate().any(|(other, bytes)| {
            let is_nested = class_files[other]
                .file_stem()
                .is_some_and(|stem| stem.to_string_lossy().contains('$'));
            other != index
                && !is_nested
                && !class_files[other].to_string_lossy().contains("Test")
                && has_class_constant(bytes, &parts.join("/"))
        });
        if is_from_solution || is_driver {
            let has_no_arguments = !block.contains("void main(java.lang.String");
            let is_nonpublic = !block.contains("\npublic ");
            let rank = (
                has_no_arguments,
                name_rank,
                is_test,
                is_referenced,
                is_nonpublic,
            );
            candidates.push((rank, parts.join(".")));
        }
    }
    candidates
        .into_iter()
        .min()
        .map(|(_, name)| name)
        .ok_or(BuildError::NoEntryPoint)
}

/// Whether the constant pool in `class_bytes` has the string `name`: tag 1, its length, its bytes.
fn has_class_constant(class_bytes: &[u8], name: &str) -> bool {
    let constant = [
        &[1][..],
        &(name.len() as u16).to_be_bytes(),
        name.as_bytes(),
    ]
    .concat();
    memchr::memmem::find(class_bytes, &constant).is_some()
}
