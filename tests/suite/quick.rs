//! The suboptimal solver, `--quick`.

use fastrand::Rng;

use crate::boards::{
    apply_path, compute_manhattan, format_pair, parse_tiles, sample_board, scramble_board,
};
use crate::command::{capture_stdout, generate_input, run_ninegrid};

/// Asserts that the path from `--quick` reaches `goal`, and returns its length. Returns `None` if
/// the answer is `Impossible`.
#[track_caller]
fn run_quick(options: &str, column_count: usize, start: &[u8], goal: &[u8]) -> Option<usize> {
    let row_count = start.len() / column_count;
    let options = format!("--quick --size {row_count}x{column_count} {options}");
    let answer = capture_stdout(&options, format_pair(start, goal));
    if answer == "Impossible\n" {
        return None;
    }
    let mut tokens = answer.split_whitespace();
    let move_count: usize = tokens.next().unwrap().parse().unwrap();
    let path = tokens.next().unwrap_or("");
    assert_eq!(path.len(), move_count);
    assert_eq!(apply_path(start, column_count, path).unwrap(), goal);
    Some(move_count)
}

#[test]
fn paths_reach_goal_for_every_shape() {
    let rng = &mut Rng::with_seed(1);
    let shapes = [
        (2, 2),
        (3, 4),
        (2, 9),
        (9, 2),
        (3, 7),
        (5, 5),
        (4, 11),
        (2, 120),
        (15, 16),
        (60, 3),
    ];
    for (row_count, column_count) in shapes {
        // A low memory limit narrows the beam, which then often stalls, or disables beam search.
        for megabytes in [1, 2, 4, 8] {
            let options = format!("--memory {megabytes}");
            let mut start = sample_board(row_count * column_count, rng);
            let goal = sample_board(row_count * column_count, rng);
            let was_solved = run_quick(&options, column_count, &start, &goal).is_some();
            // Swapping two tiles flips the parity, so exactly one of the two starts is solvable.
            let cells = [1, 2].map(|tile| start.iter().position(|&other| other == tile).unwrap());
            start.swap(cells[0], cells[1]);
            let is_solved = run_quick(&options, column_count, &start, &goal).is_some();
            assert_ne!(was_solved, is_solved);
        }
    }
}

#[test]
fn path_is_optimal_for_shallow_board() {
    let rng = &mut Rng::with_seed(2);
    for (row_count, column_count) in [(1, 40), (40, 1), (4, 4), (5, 5), (2, 30), (12, 12)] {
        let goal = sample_board(row_count * column_count, rng);
        let start = scramble_board(&goal, column_count, 25, rng);
        let options = format!("--size {row_count}x{column_count}");
        let answer = capture_stdout(&options, format_pair(&start, &goal));
        let distance = answer.trim().parse().unwrap();
        assert_eq!(run_quick("", column_count, &start, &goal), Some(distance));
    }
}

#[test]
fn path_length_is_bounded_and_independent_of_thread_count() {
    let board = generate_input("--size 6 --goal first --solvable --cases 1 --seed 1");
    let start = parse_tiles(&board);
    let goal: Vec<u8> = (0..36).collect();
    let manhattan = compute_manhattan(&start, &goal, 6);
    let move_count = run_quick("--memory 32", 6, &start, &goal).unwrap();
    assert!(
        move_count < manhattan * 17 / 10,
        "{move_count} moves for Manhattan distance {manhattan}"
    );
    assert!(run_quick("--memory 32 --effort 4", 6, &start, &goal).unwrap() <= move_count);
    let [sequential, parallel] = [1, 2].map(|thread_count| {
        let options = format!("--quick --goal first --memory 32 --threads {thread_count}");
        capture_stdout(&options, &board)
    });
    assert_eq!(sequential, parallel);
}

#[test]
fn errors_suggest_quick_and_oversized_board_is_rejected() {
    let [board_7x7, board_1000x1000] = [7, 1000].map(|side| {
        generate_input(&format!(
            "--size {side} --goal last --solvable --cases 1 --seed 1"
        ))
    });
    run_ninegrid("--goal last --time-limit 0.05", board_7x7).assert_exit(1, "--quick");
    let output = run_ninegrid("--goal last --quick", board_1000x1000);
    assert_eq!(output.assert_exit(1, "--memory"), "");
    run_ninegrid("--effort 2", "").assert_exit(2, "--quick");
}

/// Returns the Manhattan distance of `board` from the goal `first`.
fn compute_large_manhattan(board: &[usize], column_count: usize) -> usize {
    let mut distance = 0;
    for (cell, &tile) in board.iter().enumerate().filter(|entry| *entry.1 != 0) {
        distance += (cell / column_count).abs_diff(tile / column_count);
        distance += (cell % column_count).abs_diff(tile % column_count);
    }
    distance
}

/// Moves the blank of `board` from the cell `blank`, unless it would leave the board.
fn move_blank(board: &mut [usize], column_count: usize, blank: &mut usize, letter: char) -> bool {
    let cell = match letter {
        'u' if *blank >= column_count => *blank - column_count,
        'd' if *blank + column_count < board.len() => *blank + column_count,
        'l' if !blank.is_multiple_of(column_count) => *blank - 1,
        'r' if !(*blank + 1).is_multiple_of(column_count) => *blank + 1,
        _ => return false,
    };
    board.swap(*blank, cell);
    *blank = cell;
    true
}

/// Like [`run_quick`], for the goal `first` on a board of more than 256 cells.
#[track_caller]
fn run_quick_on_large_board(options: &str, column_count: usize, mut board: Vec<usize>) -> usize {
    let row_count = board.len() / column_count;
    let options = format!("--quick --goal first --size {row_count}x{column_count} {options}");
    let input: String = board.iter().map(|tile| format!("{tile} ")).collect();
    let answer = capture_stdout(&options, input);
    let (move_count, path) = answer.trim().split_once(' ').unwrap();
    let mut blank = board.iter().position(|&tile| tile == 0).unwrap();
    for letter in path.chars() {
        assert!(move_blank(&mut board, column_count, &mut blank, letter));
    }
    assert!(board.iter().copied().eq(0..board.len()));
    assert_eq!(move_count, path.len().to_string());
    path.len()
}

#[test]
fn random_large_board_takes_under_twice_its_manhattan_distance() {
    for (size, column_count) in [("20", 20), ("30x45", 45)] {
        let text = generate_input(&format!(
            "--size {size} --goal first --solvable --cases 1 --seed 1"
        ));
        let board: Vec<usize> = text
            .split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect();
        let manhattan = compute_large_manhattan(&board, column_count);
        let move_count = run_quick_on_large_board("", column_count, board);
        assert!(
            move_count < 2 * manhattan,
            "{size}: {move_count} moves for {manhattan}"
        );
    }
}

#[test]
fn scrambled_large_board_takes_a_path_near_the_scramble_length() {
    let rng = &mut Rng::with_seed(3);
    // The low memory limit narrows the beam, so that 3-cycles must solve the rest.
    for (options, scramble_length, max_move_count) in [("", 600, 600), ("--memory 4", 5000, 10_000)]
    {
        let mut board: Vec<usize> = (0..3600).collect();
        let mut blank = 0;
        for _ in 0..scramble_length {
            move_blank(
                &mut board,
                60,
                &mut blank,
                rng.choice("udlr".chars().collect::<Vec<_>>()).unwrap(),
            );
        }
        let move_count = run_quick_on_large_board(options, 60, board);
        assert!(
            move_count <= max_move_count,
            "{move_count} moves for a scramble of {scramble_length}"
        );
    }
}

#[test]
fn intractable_search_stops_early_and_reports_the_quick_length() {
    let options = "--size 7 --goal last --memory 16";
    let board = generate_input("--size 7 --goal last --solvable --cases 1 --seed 1");
    let answer = capture_stdout(&format!("--quick {options}"), &board);
    let (length, _) = answer.split_once(' ').unwrap();
    let suggestion =
        format!("a path of {length} moves, which may not be the shortest, from `ninegrid --quick");
    for (time_limit, reason) in [
        (3600.0, "time limit cannot be met"),
        (0.05, "time limit reached"),
    ] {
        let output = run_ninegrid(&format!("{options} --time-limit {time_limit}"), &board);
        assert!(output.stderr.contains(&suggestion), "{}", output.stderr);
        assert_eq!(
            output.assert_exit(1, &format!("{reason}; the case needs at least")),
            ""
        );
    }
}
