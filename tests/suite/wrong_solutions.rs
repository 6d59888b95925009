//! Solutions with common bugs injected. Each is shown to be wrong independently of `ninegrid`, and
//! must get the expected verdict from `race`.

use std::path::Path;
use std::process::Command;

use crate::boards::{GOAL_LAST, apply_path, create_goal_last, parse_tiles};
use crate::command::{create_command, run_with_stdin};
use crate::oracle::Oracle;
use crate::race::{EIGHT_BINARY, FIFTEEN_BINARY, PARITY_BINARY, assert_verdict};

const SOLVED_BOARD: &str = "1 2 3 4 5 6 7 8 0";

/// `(injected_bug, verdict, failing_input)` for `eight.rs` when it prints distances.
const DISTANCE_BUGS: [(&str, &str, &str); 19] = [
    ("heuristic-includes-blank", "WA", "3 4 5 1 2 6 7 8 0"),
    ("pairwise-linear-conflict", "WA", "6 1 2 5 0 4 7 8 3"),
    ("linear-index-distance", "WA", "1 5 2 8 0 3 4 7 6"),
    ("doubled-heuristic", "WA", "1 5 2 4 6 8 7 0 3"),
    ("inversions-include-blank", "WA", "1 2 3 4 5 0 7 8 6"),
    ("inversions-omit-last-tile", "WA", "1 2 3 4 6 8 7 5 0"),
    ("ignores-hash-collisions", "WA", "8 1 3 4 5 0 7 2 6"),
    ("never-updates-g", "WA", "1 3 5 4 0 8 7 6 2"),
    ("wraps-around-rows", "WA", "1 2 3 7 4 0 5 8 6"),
    ("omits-g", "WA", "4 1 3 2 5 0 7 8 6"),
    ("skips-start-goal-test", "WA", SOLVED_BOARD),
    (
        "answers-one-case",
        "WA",
        "1 2 3 4 5 6 7 8 0  1 2 3 4 5 6 7 8 0",
    ),
    ("reads-past-eof", "WA", SOLVED_BOARD),
    (
        "never-clears-visited",
        "WA",
        "1 2 3 4 5 0 7 8 6  1 2 3 4 5 0 7 8 6",
    ),
    ("stops-at-30-moves", "WA", "6 4 7 8 5 0 3 2 1"),
    ("treats-0-as-unsolvable", "WA", SOLVED_BOARD),
    ("counts-boards", "WA", SOLVED_BOARD),
    ("crashes", "RE", "3 4 5 1 2 6 7 8 0"),
    ("exits-with-1", "RE", SOLVED_BOARD),
];

/// `(injected_bug, failing_input)` for `eight.rs` on HDU 1043, which accepts any valid path. The
/// verdict is always WA.
const PATH_BUGS: [(&str, &str); 6] = [
    ("prints-tile-directions", "1 2 3 4 5 0 7 8 6"),
    ("reverses-path", "1 2 3 4 0 6 7 5 8"),
    (
        "unterminated-string",
        "1 2 3 4 0 5 6 7 8  1 2 3 4 5 6 7 8 0",
    ),
    (
        "prints-nothing-when-solved",
        "1 2 3 4 5 6 7 8 0  1 2 3 4 5 6 7 0 8",
    ),
    (
        "returns-when-unsolvable",
        "1 2 3 4 5 6 8 7 0  1 2 3 4 5 6 8 7 0",
    ),
    ("misspells-unsolvable", "1 2 3 4 5 6 8 7 0"),
];

/// `(injected_bug, failing_input)` for `parity.rs`. Each board is at most one move from the goal.
const PARITY_BUGS: [(&str, &str); 3] = [
    ("swaps-rows-and-columns", "2 3  1 2 0 4 5 3"),
    ("ignores-blank-row", "2 2  1 0 3 2"),
    ("counts-rows-from-top", "3 2  1 2 3 4 5 0"),
];

#[track_caller]
fn run_solution(program: &Path, arguments: &[&str], input: &str) -> String {
    run_with_stdin(Command::new(program).args(arguments), input).assert_success()
}

#[test]
fn each_8_puzzle_bug_disagrees_with_oracle() {
    let oracle = Oracle::new(&GOAL_LAST, 3);
    for (injected_bug, _, input) in DISTANCE_BUGS {
        let boards: Vec<_> = parse_tiles(input).chunks(9).map(Vec::from).collect();
        let expected = oracle.format_answers(&boards, None);
        assert_eq!(run_solution(&EIGHT_BINARY, &[], input), expected);
        let output = run_with_stdin(Command::new(&*EIGHT_BINARY).arg(injected_bug), input);
        let is_correct = output.exit_code == 0 && output.stdout == expected;
        assert!(!is_correct, "{injected_bug}");
    }
    let is_valid_answer = |(board, path): (&[u8], &str)| match oracle.distances.get(board) {
        Some(_) => apply_path(board, 3, path) == Some(GOAL_LAST.to_vec()),
        None => path == "unsolvable",
    };
    for (injected_bug, input) in PATH_BUGS {
        let tiles = parse_tiles(input);
        let is_correct = |arguments: &[&str]| {
            let paths = run_solution(&EIGHT_BINARY, arguments, input);
            paths.lines().count() == tiles.len() / 9
                && tiles.chunks(9).zip(paths.lines()).all(is_valid_answer)
        };
        assert!(is_correct(&["paths"]), "{input}");
        assert!(!is_correct(&["paths", injected_bug]), "{injected_bug}");
    }
}

#[test]
fn each_parity_and_15_puzzle_bug_produces_wrong_answer() {
    for (injected_bug, input) in PARITY_BUGS {
        assert_eq!(run_solution(&PARITY_BINARY, &[], input), "YES\n");
        assert_eq!(run_solution(&PARITY_BINARY, &[injected_bug], input), "NO\n");
    }
    let board = "6 7 12 10 0 3 4 15 2 5 14 1 9 13 8 11";
    let short_path = "drrruuldddruuulddrullurdllurdlddrurdr";
    let end_board = apply_path(&parse_tiles(board), 4, short_path).unwrap();
    assert_eq!(end_board, create_goal_last(16));
    let path = run_solution(&FIFTEEN_BINARY, &[], &format!("1 {board}"));
    assert!(short_path.len() <= 45 && path.trim().len() > 50);
}

fn assert_bug_verdicts(seed: u64, includes_slow_races: bool) {
    let directory = tempfile::tempdir().unwrap();
    let assert_race = |options: &str, program: &Path, arguments: &str, verdict: &str| {
        let options = format!("race --json --seed {seed} --rounds 2 {options} --");
        let mut race = create_command(&options);
        race.arg(program).args(arguments.split_whitespace());
        assert_verdict(race.current_dir(&directory), verdict);
    };
    for (injected_bug, _) in PATH_BUGS {
        let arguments = format!("paths {injected_bug}");
        assert_race("--judge hdu1043", &EIGHT_BINARY, &arguments, "WA");
    }
    for (injected_bug, _) in PARITY_BUGS {
        assert_race("--judge poj2893", &PARITY_BINARY, injected_bug, "WA");
    }
    assert_race("--judge poj2893", &PARITY_BINARY, "undersized-array", "RE");
    assert_race("--goal last", &EIGHT_BINARY, "uses-stale-file", "WA");
    if !includes_slow_races {
        return;
    }
    for (injected_bug, verdict, _) in DISTANCE_BUGS {
        // Without `--cases`, a solution may answer one case per process.
        let options = match injected_bug {
            "answers-one-case" => "--goal last --cases 10",
            _ => "--goal last",
        };
        assert_race(options, &EIGHT_BINARY, injected_bug, verdict);
    }
    assert_race("--judge uva10181 --time-limit 0", &FIFTEEN_BINARY, "", "WA");
    let options = "--judge poj2893 --time-limit 2";
    assert_race(options, &PARITY_BINARY, "is-quadratic", "TLE");
}

#[test]
fn injected_bugs_get_expected_verdicts() {
    assert_bug_verdicts(1, false);
}

#[test]
#[ignore = "runs about a hundred races"]
fn every_injected_bug_gets_expected_verdict_on_multiple_seeds() {
    for seed in 2..=4 {
        assert_bug_verdicts(seed, true);
    }
}
