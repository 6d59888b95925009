//! The `gen` command.

use std::collections::HashMap;

use crate::boards::{GOAL_LAST, format_boards, parse_tiles};
use crate::check::run_checker;
use crate::command::{capture_stdout, generate_input, list_judge_ids, run_ninegrid};
use crate::oracle::{Oracle, list_permutations};

fn generate_seeded(options: &str) -> String {
    generate_input(&format!("--seed 1 {options}"))
}

#[test]
fn seed_determines_output_on_every_platform() {
    assert_eq!(
        generate_seeded("--cases 2"),
        "4 6 8 1 5 2 7 0 3 2 0 4 3 5 7 1 6 8\n0 8 7 1 4 5 3 2 6 5 3 6 8 0 7 2 4 1\n"
    );
    let unseeded = run_ninegrid("gen", "");
    assert_eq!(unseeded.exit_code, 0);
    let seed = unseeded.stderr.strip_prefix("ninegrid: seed ").unwrap();
    assert_eq!(generate_input(&format!("--seed {seed}")), unseeded.stdout);
}

#[test]
fn boards_are_uniformly_distributed() {
    let oracle = Oracle::new(&[1, 2, 3, 4, 5, 0], 3);
    let depth_10_count = oracle
        .distances
        .values()
        .filter(|&&distance| distance == 10)
        .count();
    for (options, board_count) in [
        ("", 720),
        ("--solvable", 360),
        ("--depth 10", depth_10_count),
    ] {
        let input = generate_seeded(&format!("--size 2x3 --goal last --cases 200000 {options}"));
        let mut frequencies = HashMap::new();
        for board in input.lines() {
            *frequencies.entry(board).or_insert(0.0) += 1.0;
        }
        assert_eq!(frequencies.len(), board_count);
        let mean = 200_000.0 / board_count as f64;
        let chi_squared: f64 = frequencies
            .values()
            .map(|frequency: &f64| (frequency - mean).powi(2) / mean)
            .sum();
        // Four standard deviations above the mean of the chi-squared distribution.
        let threshold = board_count as f64 + 4.0 * (2.0 * board_count as f64).sqrt();
        assert!(chi_squared < threshold, "{options}: {chi_squared}");
    }
}

#[test]
fn depth_is_exact_distance() {
    let oracle = Oracle::new(&GOAL_LAST, 3);
    for depth in [0, 1, 17, 31] {
        let boards = generate_seeded(&format!("--goal last --depth {depth}"));
        let distances: Vec<_> = boards
            .lines()
            .map(|board| oracle.distances[&parse_tiles(board)])
            .collect();
        assert_eq!(distances, [depth; 10]);
    }
    for size in ["3", "4", "5", "1x30"] {
        let boards = generate_seeded(&format!("--size {size} --depth 21"));
        let answers = capture_stdout(&format!("--size {size} --algo idastar"), boards);
        assert_eq!(answers, "21\n".repeat(10));
    }
    for options in [
        "--depth 32",
        "--goal snail --depth 31",
        "--size 4 --goal last --depth 81",
    ] {
        let output = run_ninegrid(&format!("gen --seed 1 {options}"), "");
        assert_eq!(output.assert_exit(2, "no board"), "");
    }
}

#[test]
fn all_option_lists_every_start() {
    let expected = format_boards(&list_permutations(6));
    assert_eq!(generate_seeded("--all --size 2x3 --goal last"), expected);
    let solvable_boards = generate_seeded("--all --size 2x3 --goal last --solvable");
    assert_eq!(solvable_boards.lines().count(), 360);
    run_ninegrid("gen --all --size 4", "").assert_exit(2, "10 cells");
}

#[test]
fn input_satisfies_judge_constraints() {
    let solve_generated = |judge: &str, case_count: usize, lines_per_answer: usize| {
        let input = generate_seeded(&format!("--judge {judge} --cases {case_count}"));
        let answers = capture_stdout(&format!("--judge {judge}"), input);
        assert_eq!(
            answers.lines().count(),
            case_count * lines_per_answer,
            "{judge}"
        );
        answers
    };
    assert!(!solve_generated("aoj0121", 1000, 1).contains('-'));
    assert!(!solve_generated("hdu3567", 200, 2).contains('-'));
    let paths = solve_generated("uva10181", 10, 1);
    assert!(paths.lines().all(|path| path.len() <= 45));

    let input = generate_seeded("--judge hdu3567 --cases 10");
    let is_board = |line: &str| line.len() == 9 && line.contains('X');
    assert_eq!(
        input.lines().skip(1).map(is_board).collect::<Vec<_>>(),
        [true; 20]
    );
    assert!(generate_seeded("--judge poj2893").ends_with("\n0 0\n"));
    run_ninegrid("gen --judge hihocoder1312 --cases 9", "").assert_exit(2, "at most 8");
    run_ninegrid("gen --judge alds1_13_c --depth 46", "").assert_exit(2, "45 moves");
}

#[test]
fn checker_accepts_answers_to_generated_input() {
    for judge in list_judge_ids()
        .iter()
        .filter(|judge| *judge != "princeton")
    {
        let options = format!("--judge {judge}");
        let input = generate_seeded(&options);
        let answers = capture_stdout(&options, &input).replace('\n', " \r\n");
        run_checker(&options, &input, &answers).assert_exit(0, "ok");
    }
}
