//! Board shapes other than 3x3.

use fastrand::Rng;

use crate::boards::{
    create_goal_last, format_board, format_pair, format_pairs, sample_board, sample_goal,
    scramble_board,
};
use crate::command::{assert_same_text, capture_stdout, generate_input, run_ninegrid};
use crate::oracle::{Oracle, list_permutations};

#[test]
fn every_board_of_up_to_8_cells_matches_oracle() {
    let rng = &mut Rng::with_seed(6);
    for row_count in 1..=8 {
        for column_count in 1..=8 / row_count {
            let cell_count = row_count * column_count;
            let starts = list_permutations(cell_count);
            let mut input = String::new();
            let mut expected_distances = String::new();
            let mut expected_paths = String::new();
            for goal_blank in 0..cell_count {
                let goal = sample_goal(cell_count, goal_blank, rng);
                let oracle = Oracle::new(&goal, column_count);
                input += &format_pairs(&starts, &goal);
                expected_distances += &oracle.format_answers(&starts, None);
                expected_paths += &oracle.format_answers(&starts, Some("lurd"));
            }
            let options = format!("--size {row_count}x{column_count}");
            let distances = capture_stdout(&options, &input);
            assert_same_text(&distances, &expected_distances, &options);
            let paths = capture_stdout(&format!("{options} --path --order lurd"), &input);
            assert_same_text(&paths, &expected_paths, &options);
        }
    }
}

#[test]
fn batch_of_2x5_boards_matches_oracle() {
    let rng = &mut Rng::with_seed(7);
    let goal = sample_board(10, rng);
    let starts: Vec<_> = (0..250_000).map(|_| sample_board(10, rng)).collect();
    let expected = Oracle::new(&goal, 5).format_answers(&starts, Some("udlr"));
    let actual = capture_stdout("--size 2x5 --path", format_pairs(&starts, &goal));
    assert_same_text(&actual, &expected, "2x5");
}

#[test]
fn solves_2x5_when_rank_indexed_arrays_exceed_memory_limit() {
    let boards = generate_input("--size 2x5 --seed 1 --cases 20");
    assert_eq!(
        capture_stdout("--size 2x5 --path --memory 1", &boards),
        capture_stdout("--size 2x5 --path", &boards)
    );
}

#[test]
fn parity_check_is_correct_on_large_boards() {
    let rng = &mut Rng::with_seed(8);
    for (row_count, column_count) in [(2, 9), (9, 2), (4, 4), (6, 6), (7, 10), (15, 15)] {
        let goal = create_goal_last(row_count * column_count);
        let header = format!("{row_count} {column_count}\n");
        for _ in 0..10 {
            let mut board = scramble_board(&goal, column_count, 5000, rng);
            let solvable = format_board(&board);
            let cells = [1, 2].map(|tile| board.iter().position(|&other| other == tile).unwrap());
            board.swap(cells[0], cells[1]);
            let unsolvable = format_board(&board);
            let input = format!("{header}{solvable}{header}{unsolvable}0 0\n");
            assert_eq!(capture_stdout("--judge poj2893", input), "YES\nNO\n");
        }
    }
}

#[test]
fn solves_1000x1000_boards() {
    let middle_tiles: String = (3..999_999).map(|tile| format!("{tile} ")).collect();
    let input = format!("2 1 {middle_tiles} 999999 0\n1 2 {middle_tiles} 0 999999\n");
    assert_eq!(
        capture_stdout("--size 1000 --goal last --path", input),
        "Impossible\n1 r\n"
    );
}

#[test]
fn default_method_matches_bidirectional_bfs_above_16_cells() {
    let rng = &mut Rng::with_seed(9);
    for (size, column_count, cell_count) in [("5", 5, 25), ("2x9", 9, 18), ("7x3", 3, 21)] {
        let goals: Vec<_> = (0..20).map(|_| sample_board(cell_count, rng)).collect();
        let input: String = goals
            .iter()
            .map(|goal| format_pair(&scramble_board(goal, column_count, 40, rng), goal))
            .collect();
        let [actual, expected] = ["auto", "bibfs"]
            .map(|method| capture_stdout(&format!("--size {size} --algo {method}"), &input));
        assert_eq!(actual, expected);
    }
}

#[test]
fn time_limit_error_reports_lower_bound() {
    let goal: Vec<u8> = (0..36).collect();
    let hard_board = scramble_board(&goal, 6, 10_000, &mut Rng::with_seed(10));
    let input = format_board(&goal) + &format_board(&hard_board);
    let output = run_ninegrid("--size 6 --goal first --time-limit 0.5", input);
    let message = "case 2: time limit reached; the case needs at least";
    assert_eq!(output.assert_exit(1, message), "0\n");
}
