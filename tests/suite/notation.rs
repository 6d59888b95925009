//! Move notations, and the `play` command.

use std::fs;

use crate::command::{
    assert_same_text, capture_stdout, create_command, generate_input, run_ninegrid, run_with_stdin,
};

const BOARD: &str = "012453786";
const PATHS: [(&str, &str); 5] = [
    ("blank", "rrdd"),
    ("tile", "lluu"),
    ("numbers", "1 2 3 6"),
    ("words", "Right Right Down Down"),
    ("slidysim", "L2U2"),
];

#[test]
fn each_notation_is_formatted_and_parsed() {
    for (notation, path) in PATHS {
        let options = format!("--goal last --path --notation {notation}");
        assert_eq!(capture_stdout(&options, BOARD), format!("4 {path}\n"));
        let output = run_ninegrid(&format!("play --notation {notation} {BOARD} {path}"), "");
        assert_eq!(output.assert_exit(0, "goal"), "1 2 3 4 5 6 7 8 0\n");
    }
}

#[test]
fn batch_paths_match_single_search_and_pass_checker() {
    let input = tempfile::NamedTempFile::new().unwrap();
    let cases = generate_input("--cases 3000 --seed 1");
    fs::write(&input, &cases).unwrap();
    for (notation, _) in PATHS {
        let options = format!("--path --notation {notation}");
        let answers = capture_stdout(&options, &cases);
        let last_case = cases.lines().last().unwrap();
        let single_answer = capture_stdout(&options, last_case);
        assert_eq!(answers.lines().last().unwrap(), single_answer.trim_end());

        let reordered_answers = capture_stdout(&format!("{options} --order rldu"), &cases);
        let get_exit_code = |accept| {
            let mut checker = create_command(&format!("check {options} --accept {accept}"));
            run_with_stdin(checker.arg(input.path()).arg("-"), &reordered_answers).exit_code
        };
        assert_eq!(
            ["shortest", "first"].map(get_exit_code),
            [0, 1],
            "{notation}"
        );
    }
}

#[test]
fn boards_placeholder_lists_every_board_on_path() {
    let answer = capture_stdout("--goal last --format {boards}", "0 2\n1 3\n");
    assert_same_text(&answer, "0 2\n1 3\n\n1 2\n0 3\n\n1 2\n3 0\n", "boards");
}

#[test]
fn show_preserves_judge_output() {
    let judge_output = capture_stdout("--judge princeton", "2\n1 2\n0 3\n");
    let show_output = capture_stdout("--judge princeton --show", "2\n1 2\n0 3\n");
    assert!(
        show_output.starts_with(&judge_output) && show_output.contains('╭'),
        "{show_output}"
    );
}

#[test]
fn play_applies_moves_and_reports_illegal_move() {
    assert_eq!(
        run_ninegrid("play last ul", "").assert_exit(0, "not"),
        "1 2 3 4 0 5 7 8 6\n"
    );
    run_ninegrid("play last uuu", "").assert_exit(1, "move 3");
    run_ninegrid("play 123456708 lrr", "").assert_exit(0, "minimum");
}

#[test]
fn board_round_trips_through_rank_and_unrank() {
    let rank = capture_stdout("rank 283104765", "");
    assert_eq!(rank, capture_stdout("rank 2 8 3 1 0 4 7 6 5", ""));
    assert_eq!(
        capture_stdout(&format!("unrank --from 0 9 {rank}"), ""),
        "2 8 3 1 0 4 7 6 5\n"
    );
}

#[test]
fn play_accepts_solver_output_in_each_notation() {
    for (notation, _) in PATHS {
        // In `numbers`, the answer for the second board is `1 1`.
        for (board, goal) in [
            (BOARD, "last"),
            ("102345678", "first"),
            ("123456780", "last"),
        ] {
            let options = format!("--goal {goal} --notation {notation}");
            let answer = capture_stdout(&format!("{options} --path"), board);
            let output = run_ninegrid(&format!("play {options} {board} -"), answer);
            output.assert_exit(0, "which is optimal");
        }
    }
}

#[test]
fn play_rejects_answer_without_its_path() {
    for (answer, message) in [
        ("4\n", "solve with --path"),
        ("4 rrd\n", "count is 4, but the path's length is 3"),
        ("4 rrxd\n", "move 3"),
        ("Impossible\n", "no solution"),
    ] {
        let output = run_ninegrid(&format!("play {BOARD} -"), answer);
        assert_eq!(output.assert_exit(1, message), "");
    }
}
