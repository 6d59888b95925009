//! Shortest paths from every method, output templates, and `--show`.

use fastrand::Rng;

use crate::boards::{
    GOAL_LAST, apply_path, format_boards, format_pair, format_pairs, sample_board, scramble_board,
};
use crate::command::{
    assert_same_text, capture_stdout, create_command, run_ninegrid, run_with_stdin,
};
use crate::oracle::{Oracle, list_permutations};

/// Values of `--algo`, with their options, that guarantee a shortest path.
pub const OPTIMAL_METHODS: [&str; 7] = [
    "bfs",
    "bibfs",
    "astar",
    "astar --heuristic manhattan",
    "astar --heuristic misplaced",
    "idastar",
    "idastar --heuristic manhattan",
];

#[test]
fn batch_returns_first_shortest_path_for_every_board() {
    let starts = list_permutations(9);
    for (goal, order) in [
        (GOAL_LAST, "udlr"),
        ([3, 1, 2, 6, 4, 0, 7, 8, 5], "dlru"),
        ([1, 2, 3, 8, 0, 4, 7, 6, 5], "rlud"),
    ] {
        let expected = Oracle::new(&goal, 3).format_answers(&starts, Some(order));
        let input = format_pairs(&starts, &goal);
        let actual = capture_stdout(&format!("--path --order {order}"), input);
        assert_same_text(&actual, &expected, order);
    }
}

#[test]
fn single_case_returns_first_shortest_path() {
    let rng = &mut Rng::with_seed(3);
    for order in ["udlr", "dlru", "rdlu", "lurd"] {
        let options = format!("--path --order {order}");
        let goal = sample_board(9, rng);
        let oracle = Oracle::new(&goal, 3);
        for _ in 0..30 {
            let start = scramble_board(&goal, 3, 500, rng);
            let actual = capture_stdout(&options, format_pair(&start, &goal));
            assert_eq!(actual, oracle.format_answers(&[start], Some(order)));
        }
    }
}

#[test]
fn all_option_lists_every_shortest_path_in_order() {
    let oracle = Oracle::new(&GOAL_LAST, 3);
    let starts = list_permutations(9);
    let answers = capture_stdout("--goal last --all --order ldur", format_boards(&starts));
    assert_eq!(answers.lines().count(), starts.len());
    assert_eq!(answers.matches(' ').count(), 500_880);
    for (start, actual) in starts.iter().zip(answers.lines()).step_by(37) {
        let Some(distance) = oracle.distances.get(start) else {
            assert_eq!(actual, "Impossible");
            continue;
        };
        let paths = oracle.list_shortest_paths(start, "ldur").join(" ");
        assert_eq!(actual, format!("{distance} {paths}").trim_end());
    }
}

#[test]
fn every_optimal_method_finds_shortest_path() {
    let rng = &mut Rng::with_seed(4);
    for (row_count, column_count) in [(3, 3), (2, 4), (3, 2), (1, 4)] {
        let goal = sample_board(row_count * column_count, rng);
        let oracle = Oracle::new(&goal, column_count);
        let mut starts: Vec<_> = (0..60).map(|_| sample_board(goal.len(), rng)).collect();
        starts.push(goal.clone());
        let input = format_pairs(&starts, &goal);
        let options = format!("--size {row_count}x{column_count} --format {{path}}");
        for method in OPTIMAL_METHODS {
            let answers = capture_stdout(&format!("{options} --algo {method}"), &input);
            assert_eq!(answers.lines().count(), starts.len());
            for (start, path) in starts.iter().zip(answers.lines()) {
                let Some(&distance) = oracle.distances.get(start) else {
                    assert_eq!(path, "Impossible");
                    continue;
                };
                assert_eq!(path.len(), distance as usize);
                assert_eq!(apply_path(start, column_count, path).unwrap(), goal);
            }
        }
    }
}

#[test]
fn dominant_heuristics_expand_fewer_states() {
    let expanded_counts = ["misplaced", "manhattan", "conflict"].map(|heuristic| {
        let options = format!("--goal last --stats --algo astar --heuristic {heuristic}");
        let output = run_ninegrid(&options, "867254301");
        assert_eq!((output.exit_code, &*output.stdout), (0, "31\n"));
        let expanded_count = output.stderr.split([' ', ',']).nth(5).unwrap();
        expanded_count.parse::<u64>().unwrap()
    });
    assert!(
        expanded_counts.is_sorted_by(|left, right| left > right),
        "{expanded_counts:?}"
    );
}

#[test]
fn templates_format_short_and_long_inputs_identically() {
    let mut command = create_command("--goal last");
    command.args(["--format", r"#{case}: {{{moves}}}\n{path}|{PATH}"]);
    command.args(["--impossible", "no {case} é"]);
    for repeat_count in [1, 20_000] {
        let mut expected = String::new();
        for index in 0..repeat_count {
            let [first, second, third] = [1, 2, 3].map(|offset| 3 * index + offset);
            expected += &format!("#{first}: {{2}}\nrr|RR\nno {second} é\n#{third}: {{0}}\n|\n");
        }
        let input = "123456078 213456780 123456780\n".repeat(repeat_count);
        let actual = run_with_stdin(&mut command, input).assert_success();
        assert_same_text(&actual, &expected, &format!("{repeat_count} repeats"));
    }
}

#[test]
fn show_wraps_to_terminal_width_and_marks_moved_tile() {
    let [wide, narrow] = ["80", "12"].map(|width| {
        let mut command = create_command("--goal last --show");
        run_with_stdin(command.env("COLUMNS", width), "123456078").assert_success()
    });
    assert!(
        wide.contains("│    7  8 │  │[7]    8 │  │ 7 [8]   │\n"),
        "{wide}"
    );
    assert!(!wide.contains('\x1b'));
    assert!(narrow.lines().all(|line| line.chars().count() <= 12));
    assert_eq!(narrow.matches('╭').count(), 3);
}
