//! `race` on programs in each supported language and project layout. Each program must be
//! accepted, and a copy with an injected bug must be rejected.
//!
//! The tests that are ignored by default need gcc, g++, Python and a JDK.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::command::{capture_stdout, create_command, run_with_stdin};
use crate::race::assert_verdict;

/// Two copies of a solution: `correct/NAME`, and `buggy/NAME`, which counts each move twice.
struct SolutionVariants {
    directory: TempDir,
    name: PathBuf,
}

/// Copies `source` to `target` recursively, replacing `depth + 1` with `replacement`.
fn copy_with_replacement(source: &Path, target: &Path, replacement: &str) {
    if source.is_dir() {
        for entry in fs::read_dir(source).unwrap() {
            let name = entry.unwrap().file_name();
            copy_with_replacement(&source.join(&name), &target.join(&name), replacement);
        }
        return;
    }
    fs::create_dir_all(target.parent().unwrap()).unwrap();
    let text = fs::read_to_string(source).unwrap();
    fs::write(target, text.replace("depth + 1", replacement)).unwrap();
}

impl SolutionVariants {
    fn new(solution: &str) -> SolutionVariants {
        let source = Path::new("tests/solutions").join(solution);
        let variants = SolutionVariants {
            directory: tempfile::tempdir().unwrap(),
            name: source.file_name().unwrap().into(),
        };
        copy_with_replacement(&source, &variants.get_path("correct"), "depth + 1");
        copy_with_replacement(&source, &variants.get_path("buggy"), "depth + 2");
        variants
    }

    fn get_path(&self, variant: &str) -> PathBuf {
        self.directory.path().join(variant).join(&self.name)
    }
}

/// Sets a high time limit, so that machine load cannot turn a verdict into TLE.
fn create_race(options: &str) -> Command {
    create_command(&format!(
        "race --json --seed 1 --rounds 1 --time-limit 30 {options}"
    ))
}

/// Asserts AC for `solution` and WA for its buggy copy. Returns the report of the accepted one.
#[track_caller]
fn assert_variant_verdicts(options: &str, solution: &str) -> Value {
    let variants = SolutionVariants::new(solution);
    assert_verdict(create_race(options).arg(variants.get_path("buggy")), "WA");
    assert_verdict(create_race(options).arg(variants.get_path("correct")), "AC")
}

fn write_source(directory: &TempDir, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = directory.path().join(name);
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn rust_programs_get_expected_verdicts() {
    assert_eq!(
        assert_variant_verdicts("--size 2x3", "textbook/bfs.rs")["one_case_per_run"],
        true
    );
    assert_variant_verdicts("--judge luogu-p1379", "projects/rust");
    assert_variant_verdicts("--judge leetcode773", "leetcode/solution.rs");
}

#[test]
fn leetcode_bundle_is_accepted() {
    let directory = tempfile::tempdir().unwrap();
    let bundle = write_source(
        &directory,
        "main.rs",
        capture_stdout("bundle --judge leetcode773", ""),
    );
    assert_verdict(create_race("--judge leetcode773").arg(bundle), "AC");
}

#[test]
#[ignore = "needs other compilers"]
fn single_case_programs_run_once_per_case() {
    assert_eq!(
        assert_variant_verdicts("", "textbook/bfs.cpp")["one_case_per_run"],
        true
    );
    for name in ["bfs.c", "bfs.py", "homework3.java"] {
        assert_eq!(
            assert_variant_verdicts("--size 2x3", &format!("textbook/{name}"))["one_case_per_run"],
            true
        );
    }
    let report = assert_verdict(
        create_race("--size 2x3 --cases 5").arg("tests/solutions/textbook/bfs.c"),
        "WA",
    );
    let reason = report["failure"]["reason"].as_str().unwrap();
    assert!(reason.contains("only the first case"), "{report}");
}

#[test]
#[ignore = "needs other compilers"]
fn directories_build_with_online_judge_defined() {
    for language in ["c", "cpp", "python", "java"] {
        assert_variant_verdicts("--judge luogu-p1379", &format!("projects/{language}"));
    }
    let files =
        ["App", "Search"].map(|class| format!("tests/solutions/projects/java/puzzle/{class}.java"));
    assert_verdict(create_race("--judge luogu-p1379").args(files), "AC");
    let empty_directory = tempfile::tempdir().unwrap();
    assert_verdict(create_race("").arg(empty_directory.path()), "CE");
}

#[test]
#[ignore = "needs other compilers"]
fn solution_classes_are_linked_with_driver() {
    for name in [
        "solution.c",
        "solution.cpp",
        "solution.py",
        "773-sliding-puzzle.java",
    ] {
        assert_variant_verdicts("--judge leetcode773", &format!("leetcode/{name}"));
    }
}

#[test]
#[ignore = "needs other compilers"]
fn judge_determines_language_standard() {
    assert_variant_verdicts("--judge luogu-p1379", "standards/cpp98.cpp");
    assert_variant_verdicts("--judge luogu-p1379", "standards/cpp20.cpp");
    // g++ accepts a structured binding under every standard, with only a warning.
    let directory = tempfile::tempdir().unwrap();
    let cpp17_source = write_source(
        &directory,
        "a.cpp",
        "int main() { int pair[2] = {}; auto [a, b] = pair; return a + b; }",
    );
    for judge in ["poj1077", "uva652"] {
        assert_verdict(
            create_race(&format!("--judge {judge}")).arg(&cpp17_source),
            "CE",
        );
    }
    assert_verdict(create_race("--judge zoj1217").arg(&cpp17_source), "WA");
    assert_verdict(
        create_race("--judge poj1077")
            .arg(&cpp17_source)
            .env("CXXFLAGS", "-std=c++17"),
        "WA",
    );
    assert_verdict(
        create_race("--judge zoj1217")
            .arg(&cpp17_source)
            .env("CXX", "g++ -Dmain=0"),
        "CE",
    );
}

#[test]
#[ignore = "needs other compilers"]
fn java_memory_limit_applies_to_heap() {
    let report = assert_variant_verdicts("--judge boj1525", "java/boj1525.java");
    assert_eq!(report["limits"]["megabytes"], 64);
    assert_eq!(report["limits"]["is_allowance_assumed"], true);
    let directory = tempfile::tempdir().unwrap();
    // The source has a BOM and a Latin-1 comment, and its second thread exhausts the heap.
    let source = b"\xef\xbb\xbf// caf\xe9\nclass Main { public static void main(String[] a) { \
        new Thread(() -> System.out.println(new long[1 << 24].length)).start(); } }";
    assert_verdict(
        create_race("--judge boj1525").arg(write_source(&directory, "Main.java", source)),
        "MLE",
    );
}

#[test]
#[ignore = "needs other compilers"]
fn princeton_solutions_receive_input_path() {
    let test_directory = tempfile::tempdir().unwrap();
    for (name, board) in [
        ("1.in", "3\n0 1 3\n4 2 5\n7 8 6\n"),
        ("2.in", "2\n2 1\n3 0\n"),
    ] {
        write_source(&test_directory, name, board);
    }
    assert_variant_verdicts(
        &format!(
            "--judge princeton --dir {}",
            test_directory.path().display()
        ),
        "princeton",
    );
}

#[test]
#[ignore = "needs other compilers"]
fn commands_accept_input_path_and_may_print_node_count() {
    let programs = [
        ("iddfs.c", "gcc -O2 -o program", "./program"),
        ("table.cpp", "g++ -O2 -o program", "./program"),
        ("search.py", "python3 -m py_compile", "python3 search.py"),
        ("Search.java", "javac", "java Search"),
        (
            "search.rs",
            "rustc -O --edition=2021 -o program",
            "./program",
        ),
    ];
    for (name, compiler, program) in programs {
        let variants = SolutionVariants::new(&format!("coursework/{name}"));
        for (variant, verdict) in [("correct", "AC"), ("buggy", "WA")] {
            let directory = variants.directory.path().join(variant);
            let arguments: Vec<&str> = compiler.split(' ').collect();
            let mut compile = Command::new(arguments[0]);
            compile
                .args(&arguments[1..])
                .arg(name)
                .current_dir(&directory);
            run_with_stdin(&mut compile, "").assert_success();
            let mut race = create_race("--size 2x3 --goal last");
            race.args([
                "--format",
                "{moves} ({ignore} nodes)",
                "--impossible",
                "-1 {ignore}",
                "--",
            ]);
            assert_verdict(
                race.args(program.split(' '))
                    .arg("{file}")
                    .current_dir(&directory),
                verdict,
            );
        }
    }
}

#[test]
#[ignore = "needs other compilers"]
#[cfg(target_os = "linux")]
fn threads_start_under_very_large_memory_limit() {
    let directory = tempfile::tempdir().unwrap();
    let source = "#include <cstdio>\n#include <thread>\n\
        int main() { std::thread([] { puts(\"0\"); }).join(); }";
    let program = write_source(&directory, "threads.cpp", source);
    let report = assert_verdict(
        create_race("--size 1 --goal last --memory 100000000").arg(program),
        "AC",
    );
    assert_eq!(report["limits"]["stack_megabytes"], 1024);
}
