//! The `race` command, on correct solutions and on solutions with injected bugs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::command::{
    capture_stdout, create_command, generate_input, run_ninegrid, run_with_stdin,
};

pub static EIGHT_BINARY: LazyLock<PathBuf> = LazyLock::new(|| compile_solution("eight"));
pub static FIFTEEN_BINARY: LazyLock<PathBuf> = LazyLock::new(|| compile_solution("fifteen"));
pub static PARITY_BINARY: LazyLock<PathBuf> = LazyLock::new(|| compile_solution("parity"));

fn compile_solution(name: &str) -> PathBuf {
    let file_name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file_name);
    let mut rustc = Command::new("rustc");
    rustc.args([
        "-O",
        "--edition=2021",
        &format!("tests/solutions/{name}.rs"),
        "-o",
    ]);
    run_with_stdin(rustc.arg(&binary), "").assert_success();
    binary
}

/// Returns a `race` command for `eight.rs`, with the whitespace-separated `injected_bugs`.
fn create_eight_race(options: &str, injected_bugs: &str) -> Command {
    let mut race = create_command(&format!("race --seed 1 --rounds 2 {options} --"));
    race.arg(&*EIGHT_BINARY)
        .args(injected_bugs.split_whitespace());
    race
}

/// Runs `race`, and asserts that it exits with `exit_code` and writes only progress lines to
/// `stderr`. Returns its `stdout`.
#[track_caller]
pub fn run_race(race: &mut Command, exit_code: i32) -> String {
    let output = run_with_stdin(race, "");
    assert!(
        output.exit_code == exit_code && output.stderr.lines().all(is_progress_line),
        "{race:?}: expected exit code {exit_code} and only progress in stderr; got {output:?}"
    );
    output.stdout
}

/// Matches `ninegrid: SECONDS s: STEP`, which a long race logs periodically.
fn is_progress_line(line: &str) -> bool {
    line.strip_prefix("ninegrid: ")
        .and_then(|message| message.split_once(" s: "))
        .is_some_and(|(seconds, _)| seconds.parse::<u64>().is_ok())
}

/// Runs `race`, which must have `--json`, asserts its `verdict`, and returns its report.
#[track_caller]
pub fn assert_verdict(race: &mut Command, verdict: &str) -> Value {
    let report: Value = run_race(race, i32::from(verdict != "AC")).parse().unwrap();
    assert_eq!(report["verdict"], verdict, "{race:?}: {report}");
    report
}

#[test]
fn each_solution_gets_expected_verdict() {
    let verdicts = [
        ("--goal last", "", "AC"),
        ("--judge acwing179 --time-limit 60", "paths", "AC"),
        (
            "--judge poj1077 --time-limit 60",
            "paths suboptimal-path",
            "AC",
        ),
        (
            "--judge acwing179 --time-limit 60",
            "paths suboptimal-path",
            "WA",
        ),
        (
            "--goal last --format {path} --impossible unsolvable",
            "paths",
            "WA",
        ),
        ("--goal last --count", "reads-case-count", "AC"),
        (
            "--goal last --format {path} --impossible unsolvable --accept shortest",
            "paths",
            "AC",
        ),
        #[cfg(target_os = "linux")]
        ("--goal last --memory 128", "recurses-deeply", "AC"),
        ("--goal last", "never-reads", "WA"),
        ("--goal last --size 100", "never-reads", "WA"),
        ("--goal last", "unbounded-output", "WA"),
        ("--goal last --time-limit 0.1", "hangs", "TLE"),
        #[cfg(target_os = "linux")]
        ("--goal last --memory 32", "leaks-memory", "MLE"),
    ];
    for (options, injected_bugs, verdict) in verdicts {
        let mut race = create_eight_race(&format!("--json {options}"), injected_bugs);
        assert_verdict(&mut race, verdict);
    }
}

#[test]
fn failures_shrink_to_minimum_case_count_and_depth() {
    let get_shrunk_failure = |injected_bug, verdict| {
        let mut race = create_eight_race("--json --goal last", injected_bug);
        assert_verdict(&mut race, verdict)["failure"].take()
    };
    let crash = get_shrunk_failure("crashes", "RE");
    assert_eq!(crash["expected"], "6\n");
    assert!(crash["stderr"].as_str().unwrap().contains("does not fit"));
    assert_eq!(
        get_shrunk_failure("never-clears-visited", "WA")["expected"],
        "1\n1\n"
    );

    let overestimate = get_shrunk_failure("heuristic-includes-blank", "WA");
    let expected = overestimate["expected"].as_str().unwrap();
    let min_depth: usize = expected.trim().parse().unwrap();
    let shallower_boards: String = (0..min_depth)
        .map(|depth| generate_input(&format!("--all --goal last --depth {depth}")))
        .collect();
    let mut solution = Command::new(&*EIGHT_BINARY);
    let output = run_with_stdin(solution.arg("heuristic-includes-blank"), &shallower_boards);
    let expected = capture_stdout("--goal last", &shallower_boards);
    assert_eq!(output.assert_success(), expected);
}

#[test]
fn saved_failure_is_reproducible() {
    let directory = tempfile::tempdir().unwrap();
    let mut race = create_eight_race("--goal last --save saved", "wraps-around-rows");
    let text = run_race(race.current_dir(&directory), 1);
    assert!(
        text.starts_with("WA on") && text.contains('╭') && text.contains("Expected"),
        "{text}"
    );
    let [input, answer] = ["in", "out"].map(|extension| {
        fs::read_to_string(directory.path().join(format!("saved/failed-1.{extension}"))).unwrap()
    });
    assert_eq!(capture_stdout("--goal last", input), answer);
    let options = "--json --goal last --dir saved";
    let mut race = create_eight_race(options, "wraps-around-rows");
    assert_verdict(race.current_dir(&directory), "WA");

    let report = assert_verdict(create_eight_race(options, "").current_dir(&directory), "AC");
    let timing = &report["timing"];
    assert!(timing["ratio"].as_f64().unwrap() > 0.0);
    assert_eq!(
        timing["solution"]["runs"].as_u64().unwrap(),
        timing["ninegrid"]["runs"].as_u64().unwrap()
    );
}

#[test]
#[cfg(unix)]
fn descendants_are_killed_when_race_exits_or_is_killed() {
    use std::{thread, time::Duration};

    use crate::command::ChildGuard;

    let directory = tempfile::tempdir().unwrap();
    let started_marker = directory.path().join("started");
    let mut command = create_eight_race("--goal last", "leaks-child hangs");
    let mut killed_race = ChildGuard::spawn(command.current_dir(&directory));
    killed_race.wait_for_file(&started_marker);
    drop(killed_race);
    fs::remove_file(&started_marker).unwrap();

    let mut command = create_eight_race("--json --goal last", "leaks-child never-reads");
    assert_verdict(command.current_dir(&directory), "WA");
    assert!(started_marker.exists());
    // A surviving child creates the file `survived` 2 s after it starts.
    thread::sleep(Duration::from_millis(2500));
    assert!(!directory.path().join("survived").exists());
}

#[test]
fn multiple_solutions_are_compiled_and_ranked() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("broken.rs"), "fn main() { oops }").unwrap();
    fs::write(
        directory.path().join("zero.rs"),
        r#"fn main() { println!("0") }"#,
    )
    .unwrap();
    let rank_solutions = |options: &str| {
        let mut race = create_command(&format!(
            "race --goal last --seed 1 --rounds 2 {options} broken.rs zero.rs"
        ));
        run_race(race.arg(&*EIGHT_BINARY).current_dir(&directory), 1)
    };
    let reports: Vec<Value> = rank_solutions("--json")
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let get_verdict = |name: &str| {
        let has_name = |report: &&Value| report["solution"].as_str().unwrap().contains(name);
        reports.iter().find(has_name).unwrap()["verdict"].clone()
    };
    assert_eq!(
        ["broken", "zero", "eight"].map(get_verdict),
        ["CE", "WA", "AC"]
    );
    let text = rank_solutions("");
    let (_, ranking) = text.split_once("median").unwrap();
    assert!(
        ranking.find("eight").unwrap() < ranking.find("zero.rs").unwrap() && text.contains("oops"),
        "{text}"
    );
}

#[test]
fn uses_directory_answers_and_excludes_sleep_from_cpu_time() {
    let directory = tempfile::tempdir().unwrap();
    let options = "gen --goal last --seed 1 --tests 3 --out tests";
    run_with_stdin(create_command(options).current_dir(&directory), "")
        .assert_exit(0, "wrote 3 tests");
    let options = "--json --goal last --dir tests --time-limit 0.2";
    let accepted_report = assert_verdict(
        create_eight_race(options, "sleeps").current_dir(&directory),
        "AC",
    );
    assert_eq!(accepted_report["tests"].as_array().unwrap().len(), 3);

    fs::write(directory.path().join("tests/02.out"), "77\n").unwrap();
    let rejected_report =
        assert_verdict(create_eight_race(options, "").current_dir(&directory), "WA");
    let verdicts = [0, 1, 2].map(|index| rejected_report["tests"][index]["verdict"].clone());
    assert_eq!(verdicts, ["AC", "WA", "AC"]);
    let dispute = rejected_report["disputes"][0].as_str().unwrap();
    assert!(dispute.contains("02"), "{dispute}");
}

#[test]
fn reports_missing_command() {
    run_ninegrid("race -- no-such-solution", "").assert_exit(1, "cannot run no-such-solution");
    run_ninegrid("race", "").assert_exit(2, "SOLUTION");
}

#[test]
fn format_mismatch_reports_cause_and_suggests_option() {
    let path_format = "--json --goal last --format {path} --impossible unsolvable";
    let cases = [
        (path_format, "paths", "use --accept shortest"),
        (
            path_format,
            "paths prints-tile-directions",
            "use --notation tile",
        ),
        ("--json --goal last", "never-reads", "no output at all"),
        (
            "--json --goal last --cases 2",
            "answers-one-case",
            "only the first case",
        ),
    ];
    for (options, injected_bugs, cause) in cases {
        let report = assert_verdict(&mut create_eight_race(options, injected_bugs), "WA");
        let reason = report["failure"]["reason"].as_str().unwrap();
        assert!(reason.contains(cause), "{report}");
    }
    let text = run_race(&mut create_eight_race("--goal last", "answers-one-case"), 0);
    assert!(text.contains("Run once per case"), "{text}");
}

#[test]
fn inputs_respect_requested_case_count() {
    let report = assert_verdict(
        &mut create_eight_race("--json --goal last --cases 1", "answers-one-case"),
        "AC",
    );
    assert_eq!(
        report["cases_passed"].as_u64().unwrap(),
        report["inputs_passed"].as_u64().unwrap()
    );
    for (format, max_case_count) in [
        ("--goal last", 1),
        ("--judge uva652", 2),
        ("--judge poj2893", 1),
        ("--judge luogu-p3014", 3),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let mut generator = create_command(&format!(
            "gen {format} --seed 1 --cases {max_case_count} --out"
        ));
        run_with_stdin(generator.arg(directory.path()), "").assert_exit(0, "wrote");
        let input_paths: Vec<_> = fs::read_dir(&directory)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().unwrap() == "in")
            .collect();
        assert!(!input_paths.is_empty(), "{format}");
        for path in input_paths {
            let output = run_with_stdin(create_command(&format!("{format} --stats")).arg(path), "");
            let has_case_count = |count| output.stderr.starts_with(&format!("cases: {count},"));
            assert!(
                (1..=max_case_count).any(has_case_count),
                "{format}: {output:?}"
            );
        }
    }
}

#[test]
fn timed_input_has_maximum_depth_boards() {
    for (format, min_depth) in [
        ("--judge uva10181", 45),
        ("--judge hdu1043", 30),
        ("--judge lightoj1121 --cases 5", 35),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let mut generator = create_command(&format!("gen {format} --seed 1 --tests 4 --out"));
        run_with_stdin(generator.arg(directory.path()), "").assert_exit(0, "wrote");
        let answers = fs::read_to_string(directory.path().join("04.out")).unwrap();
        assert!(!answers.is_empty(), "{format}");
        for answer in answers.lines() {
            let path = answer.rsplit(' ').next().unwrap();
            assert!(path.len() >= min_depth, "{format}: {answer}");
        }
    }
}

#[test]
fn many_solutions_get_compact_report_and_csv() {
    let directory = tempfile::tempdir().unwrap();
    run_with_stdin(
        create_command("gen --goal last --seed 1 --tests 12 --out tests").current_dir(&directory),
        "",
    )
    .assert_exit(0, "wrote");
    let mut names = vec!["=broken.rs".to_owned()];
    fs::write(directory.path().join(&names[0]), "fn main() { oops }").unwrap();
    for index in 1..30 {
        names.push(format!("student{index}{}", std::env::consts::EXE_SUFFIX));
        let program = if index % 2 == 0 {
            &*EIGHT_BINARY
        } else {
            &*PARITY_BINARY
        };
        let path = directory.path().join(&names[index]);
        if fs::hard_link(program, &path).is_err() {
            fs::copy(program, &path).unwrap();
        }
    }
    let rank_solutions = |option: &str| {
        let mut race = create_command(&format!("race --goal last --rounds 1 --dir tests {option}"));
        run_race(race.args(&names).current_dir(&directory), 1)
    };
    let text = rank_solutions("");
    assert!(
        text.lines().count() < 80 && text.contains("12/12  .......... .."),
        "{text}"
    );
    let csv = rank_solutions("--csv");
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(lines.len(), 1 + 30 * 12);
    assert_eq!(lines[0], "solution,test,verdict,seconds,megabytes,failure");
    assert!(lines[1].starts_with("'=broken.rs,01,CE,,,"), "{}", lines[1]);
    assert!(
        lines[25].starts_with(&format!("{},01,AC,0.", names[2])),
        "{}",
        lines[25]
    );
}

#[test]
#[cfg(unix)]
fn interrupted_race_prints_partial_report() {
    use std::process::Stdio;
    use std::time::Instant;

    use crate::command::{ChildGuard, REPLY_TIMEOUT, spawn_line_reader};

    let mut command = create_eight_race("--json --goal last --time-limit 100", "hangs");
    let mut race = ChildGuard::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
    let progress = spawn_line_reader(race.child.stderr.take().unwrap());
    let deadline = Instant::now() + REPLY_TIMEOUT;
    loop {
        let timeout = deadline.saturating_duration_since(Instant::now());
        let line = progress.recv_timeout(timeout).unwrap();
        if line.contains("hangs: test ") {
            break;
        }
    }
    let script = format!("kill -INT {}", race.child.id());
    run_with_stdin(Command::new("sh").args(["-c", &script]), "").assert_success();
    let output = race.wait_for_output();
    assert_eq!(output.exit_code, 130);
    let report: Value = output.stdout.parse().unwrap();
    assert_eq!(report["verdict"], "unfinished");
}

#[test]
#[cfg(target_os = "linux")]
fn reported_stack_size_respects_hard_limit() {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -s 16384; exec \"$@\"",
        "sh",
        crate::command::NINEGRID,
    ]);
    shell.args("race --json --goal last --seed 1 --rounds 1 --cases 1 --".split(' '));
    assert_eq!(
        assert_verdict(shell.arg(&*EIGHT_BINARY), "AC")["limits"]["stack_megabytes"],
        16
    );
}
