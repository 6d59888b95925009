//! The `check` command.

use std::fs;

use crate::command::{
    CommandOutput, capture_stdout, create_command, generate_input, run_with_stdin,
};

/// A board with more than one shortest path.
const MULTI_PATH_BOARD: &str = "162X53478";

pub fn run_checker(options: &str, input: &str, output: &str) -> CommandOutput {
    check_files(options, &[input, output])
}

/// Writes `texts` to the files `input`, `output` and `answer`, in that order, and checks them.
fn check_files(options: &str, texts: &[&str]) -> CommandOutput {
    let directory = tempfile::tempdir().unwrap();
    let mut checker = create_command(&format!("check {options}"));
    for (name, text) in ["input", "output", "answer"].iter().zip(texts) {
        fs::write(directory.path().join(name), text).unwrap();
        checker.arg(name);
    }
    run_with_stdin(checker.current_dir(&directory), "")
}

#[test]
fn exit_codes_follow_testlib() {
    let input = "123456708\n213456780\n";
    let outputs = [
        ("1\nImpossible\n", 0, "ok: 2 cases"),
        ("1  \r\nImpossible\n\n\n", 0, "ok"),
        ("1\n3\n", 1, "case 2: expected \"Impossible\", found \"3\""),
        ("1\n", 2, "the output has ended"),
        ("1\nImpossible\n4\n", 2, "expected the end of the output"),
        ("one\nImpossible\n", 2, "unreadable"),
    ];
    for (output, exit_code, message) in outputs {
        run_checker("--goal last", input, output).assert_exit(exit_code, message);
    }
    run_checker("--goal last", "123456708\n1234", "2\n").assert_exit(3, "input:2:4");
    check_files(
        "--goal last",
        &[input, "1\nImpossible\n", "2\nImpossible\n"],
    )
    .assert_exit(3, "bad ANSWER");
}

#[test]
fn each_judge_applies_its_path_acceptance_rule() {
    let all_paths = capture_stdout("--goal last --all --order dlru", MULTI_PATH_BOARD);
    let [first_path, second_path] =
        [1, 2].map(|index| all_paths.split_whitespace().nth(index).unwrap().to_owned());
    let suboptimal_path = format!("ud{first_path}");
    // The exit codes are for `--accept any`, `shortest` and `first`.
    for (path, expected) in [
        (&first_path, [0, 0, 0]),
        (&second_path, [0, 0, 1]),
        (&suboptimal_path, [0, 1, 1]),
    ] {
        let option_sets = [
            "--judge poj1077",
            "--judge acwing179",
            "--goal last --order dlru --format {path}",
        ];
        let outputs = option_sets.map(|options| run_checker(options, MULTI_PATH_BOARD, path));
        assert_eq!(outputs.map(|output| output.exit_code), expected, "{path}");

        let input = format!("1\n{MULTI_PATH_BOARD}\n12345678X\n");
        let answer = format!("Case 1: {}\n{path}\n", path.len());
        let output = run_checker("--judge hdu3567", &input, &answer);
        assert_eq!(output.exit_code, expected[2], "{path}");
    }
}

#[test]
fn invalid_path_error_reports_move_number() {
    run_checker("--judge poj1077", "123456x78", "rrr")
        .assert_exit(1, r#"move 3 ("r") is out of bounds"#);
    run_checker("--judge poj1077", "123456x78", "r").assert_exit(1, "after move 1");
    run_checker("--judge poj1077", "213456x78", "rr").assert_exit(1, "no solution");
    run_checker("--judge poj1077", "123456x78", "rR").assert_exit(2, "move 2");
    run_checker("--judge acwing179", "123456x78", "rudr")
        .assert_exit(1, "move 2 (up) leaves every shortest path");
    let input = "1\n1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15\n";
    run_checker("--judge uva10181", input, &("UD".repeat(24) + "RR")).assert_exit(0, "ok");
    run_checker("--judge uva10181", input, &("UD".repeat(25) + "RR"))
        .assert_exit(1, "at most 50 are allowed");
}

#[test]
fn printed_boards_must_form_valid_path() {
    for (boards, exit_code, message) in [
        ("0321 3021 3120 3102 0132 1032 1230", 0, "ok"),
        ("0321 2301 2310 2013 0213 1203 1230", 0, "ok"),
        ("0321 2301 2310 2031 0213 1203 1230", 1, "case 1"),
    ] {
        let mut output = String::from("Minimum number of moves = 6\n\n");
        for board in boards.split(' ') {
            let tiles: Vec<_> = board.chars().collect();
            output += &format!(
                "2\n {}  {}\n {}  {}\n\n",
                tiles[0], tiles[1], tiles[2], tiles[3]
            );
        }
        run_checker("--judge princeton", "2\n0 3\n2 1\n", &output).assert_exit(exit_code, message);
    }

    let check_farthest = |path: &str, board: &str| {
        run_checker(
            "--judge uva10085",
            "1\n123456780",
            &format!("Puzzle #1\n{board}\n{path}\n"),
        )
    };
    for (end_board, rows) in [
        ("867254301", "8 6 7\n2 5 4\n3 0 1"),
        ("647850321", "6 4 7\n8 5 0\n3 2 1"),
    ] {
        let path = capture_stdout("--format {PATH}", format!("123456780 {end_board}"));
        check_farthest(path.trim(), rows).assert_exit(0, "ok");
        check_farthest(path.trim(), "1 2 3\n4 5 6\n7 8 0").assert_exit(1, "case 1");
    }
    check_farthest("L", "1 2 3\n4 5 6\n7 0 8").assert_exit(1, "31 moves away");
}

#[test]
fn accept_any_does_not_require_optimal_search() {
    let board = generate_input("--size 6 --goal last --solvable --cases 1 --seed 1");
    let answer = capture_stdout("--goal last --quick --order rlud", &board);
    let (move_count, path) = answer.trim_end().split_once(' ').unwrap();
    let move_count: usize = move_count.parse().unwrap();
    let options = "--goal last --path --accept any";
    run_checker(options, &board, &format!("{} {path}ud\n", move_count + 2)).assert_exit(0, "ok");
    run_checker(options, &board, &format!("{} {path}u\n", move_count + 1))
        .assert_exit(1, "not at the goal");
}

/// Like [`run_checker`] with `--goal last`, for `options` whose values may contain spaces.
fn check_with_options(options: &[&str], input: &str, output: &str) -> CommandOutput {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    run_with_stdin(
        create_command("check --goal last")
            .args(options)
            .arg(file.path())
            .arg("-"),
        output,
    )
}

#[test]
fn move_count_may_follow_path_with_spaces() {
    for (notation, path) in [("words", "Left Right Right"), ("numbers", "7 7 8")] {
        let options = [
            "--accept",
            "any",
            "--format",
            "{path} {moves}",
            "--notation",
            notation,
        ];
        check_with_options(&options, "123456708\n123456780", &format!("{path} 3\n 0\n"))
            .assert_exit(0, "ok: 2 cases");
        check_with_options(&options, "123456708", &format!("{path} 1\n")).assert_exit(1, "case 1");
    }
}

#[test]
fn board_sequence_may_pass_through_goal() {
    let start = "1 2 3\n4 5 6\n7 0 8";
    let goal = "1 2 3\n4 5 6\n7 8 0";
    let suboptimal = [start, goal, start, goal].join("\n\n");
    let optimal = [start, goal].join("\n\n");
    for (format, output) in [
        ("{boards}", format!("{suboptimal}\n{optimal}\n")),
        (
            "{moves}\\n{boards}\\n",
            format!("3\n{suboptimal}\n\n1\n{optimal}\n\n"),
        ),
        (
            "{boards}\\n{moves} moves",
            format!("{suboptimal}\n3 moves\n{optimal}\n1 moves\n"),
        ),
        ("{boards}\\n", format!("{optimal}\n\n{suboptimal}\n\n")),
    ] {
        let options = ["--accept", "any", "--format", format];
        check_with_options(&options, "123456708\n123456708", &output).assert_exit(0, "ok: 2 cases");
    }
    let options = ["--accept", "any", "--format", "{boards}"];
    check_with_options(&options, "123456708", &[start, goal, start].join("\n\n"))
        .assert_exit(1, "not at the goal");
}

#[test]
fn ignore_placeholder_matches_any_text_except_answer() {
    let outputs = [
        ("{moves} {ignore}", "1 (57 nodes)\n0\n", "12 nodes\n0\n"),
        ("{ignore} {moves}", "nodes: 12 1\n3 0\n", "1 21\n3 0\n"),
        ("{moves}{ignore}", "1, 9\n0 nodes\n", "19\n0\n"),
        (
            "{path} {ignore}\\n{ignore}",
            "r up 3\ntime\n left 0\ntime\n",
            "l 3\ntime\n 0\ntime\n",
        ),
    ];
    for (format, correct, incorrect) in outputs {
        check_with_options(&["--format", format], "123456708\n123456780", correct)
            .assert_exit(0, "ok: 2 cases");
        check_with_options(&["--format", format], "123456708\n123456780", incorrect)
            .assert_exit(1, "case 1");
    }
    assert_eq!(
        capture_stdout("--goal last --format {moves}:{ignore}", "123456708"),
        "1:\n"
    );
    check_with_options(&[], "123456708", "1 57\n").assert_exit(2, "{ignore}");
}

#[test]
fn token_checker_allows_leading_whitespace() {
    run_checker("--judge acwing179", "1234567x8", "\n  r\n").assert_exit(0, "ok");
}

#[test]
fn kattis_protocol_exits_with_42_or_43() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("in"), "123456708\n").unwrap();
    for (answer, output, exit_code, message) in [
        ("1", "1\n", 42, "ok"),
        ("", "1\n", 42, "ok"),
        ("1", "3\n", 43, "expected \"1\""),
        ("1", "", 43, "ended"),
        ("5", "1\n", 3, "bad ANSWER"),
    ] {
        fs::write(directory.path().join("ans"), answer).unwrap();
        let mut validator = create_command("check --goal last --protocol kattis in ans ./");
        assert_eq!(
            run_with_stdin(validator.current_dir(&directory), output).exit_code,
            exit_code,
            "{output:?}"
        );
        let feedback = fs::read_to_string(directory.path().join("judgemessage.txt")).unwrap();
        assert!(feedback.contains(message), "{feedback}");
    }
}
