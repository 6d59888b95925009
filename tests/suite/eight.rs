//! Distances on 3x3 boards, tested exhaustively.

use fastrand::Rng;
use ninegrid::Solver;

use crate::boards::{
    GOAL_LAST, create_3x3_board, format_board, format_boards, sample_board, sample_goal,
};
use crate::command::{
    assert_same_text, capture_stdout, create_command, run_ninegrid, run_with_stdin,
};
use crate::oracle::{Oracle, list_permutations};
use crate::paths::OPTIMAL_METHODS;

#[test]
fn every_start_matches_oracle_for_each_goal_blank() {
    let rng = &mut Rng::with_seed(1);
    let starts = list_permutations(9);
    let start_lines = format_boards(&starts);
    for goal_blank in 0..9 {
        let goal = sample_goal(9, goal_blank, rng);
        let expected = Oracle::new(&goal, 3).format_answers(&starts, None);
        let goal_line = format_board(&goal);
        let pairs = start_lines.replace('\n', &format!("\n{goal_line}"));
        assert_same_text(&capture_stdout("--threads 3", &pairs), &expected, "pairs");

        let mut portable = create_command("--threads 1");
        let output = run_with_stdin(portable.env("NINEGRID_PORTABLE", "1"), &pairs);
        assert_same_text(&output.assert_success(), &expected, "portable");

        let output = run_with_stdin(create_command("--goal").arg(&goal_line), &start_lines);
        assert_same_text(&output.assert_success(), &expected, "fixed goal");
    }
}

#[test]
fn distance_histogram_matches_reinefeld() {
    let mut histogram = [0; 32];
    let answers = capture_stdout("--goal last", format_boards(&list_permutations(9)));
    for answer in answers.lines().filter(|&answer| answer != "Impossible") {
        histogram[answer.parse::<usize>().unwrap()] += 1;
    }
    let expected = [
        1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529,
        10878, 16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
    ];
    assert_eq!(histogram, expected);
}

#[test]
fn new_and_reused_solvers_match_oracle() {
    let rng = &mut Rng::with_seed(2);
    let goals = [
        GOAL_LAST,
        [8, 0, 6, 5, 4, 7, 2, 3, 1],
        [1, 2, 3, 8, 0, 4, 7, 6, 5],
    ];
    let oracles = goals.map(|goal| Oracle::new(&goal, 3));
    for case_count in [1, 2, 5, 30, 400].repeat(40) {
        let mut solver = Solver::new();
        for _ in 0..case_count {
            let start = sample_board(9, rng);
            let goal_index = rng.usize(..3);
            let goal = create_3x3_board(&goals[goal_index]);
            let actual = solver.moves(&create_3x3_board(&start), &goal).unwrap();
            let expected = oracles[goal_index].distances.get(&start).copied();
            assert_eq!(actual, expected, "{start:?}");
        }
    }
}

#[test]
fn solves_counterexamples_to_published_solvers() {
    let edge_cases = [
        ("--goal 123804765", "763508241", "24\n"),
        ("--goal first", "102345678", "1\n"),
        ("--goal last", "087654321", "28\n"),
        ("--goal last", "381654027", "26\n"),
        ("--goal last", "103245678", "Impossible\n"),
        ("--goal last", "123456780", "0\n"),
        ("--goal last", "123450678", "13\n"),
        ("--goal last", "283104765", "Impossible\n"),
        ("--goal last --path", "123456708", "1 r\n"),
    ];
    for method in OPTIMAL_METHODS.iter().chain(&["auto"]) {
        for (options, board, expected) in edge_cases {
            let actual = capture_stdout(&format!("{options} --algo {method}"), board);
            assert_eq!(actual, expected, "{method}");
        }
    }
    let answer = capture_stdout("--goal last --path --order dlru", "162053478");
    assert_eq!(answer, "9 druurdldr\n");
}

#[test]
fn parity_check_precedes_search() {
    let output = run_ninegrid("--stats", "213456780 123456780");
    assert_eq!(
        output.assert_exit(0, "cases: 1, states expanded: 0,"),
        "Impossible\n"
    );
}
