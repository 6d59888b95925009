//! The library's public API.

use std::assert_matches;
use std::collections::HashSet;
use std::error::Error as _;
use std::io;
use std::time::Duration;

use ninegrid::{Board, Error, Move, Solver};

use crate::boards::create_3x3_board;
use crate::command::{capture_stdout, generate_input};
use crate::oracle::{Oracle, Tiles, list_permutations};

#[test]
fn board_of_any_shape_round_trips_through_text() {
    let shapes = [
        (1, 1),
        (1, 4),
        (4, 1),
        (2, 3),
        (3, 2),
        (3, 3),
        (2, 8),
        (5, 5),
    ];
    for (row_count, column_count) in shapes {
        let tiles: Vec<u32> = (0..(row_count * column_count) as u32).rev().collect();
        let board = Board::new(row_count, column_count, tiles).unwrap();
        assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
    }
}

#[test]
fn rejects_out_of_range_tiles() {
    for invalid_tile in [4, 63, 64 + 3, 1 << 31 | 3, u32::MAX] {
        assert_matches!(Board::new(2, 2, [0, 1, 2, invalid_tile]), Err(_));
    }
}

#[test]
fn reused_solver_matches_oracle_on_every_3x3_board() {
    let starts = list_permutations(9);
    let mut solver = Solver::new();
    for goal_blank in 0..9 {
        let mut goal = [0, 5, 2, 8, 1, 7, 3, 6, 4];
        goal.swap(0, goal_blank);
        let oracle = Oracle::new(&goal, 3);
        let goal = create_3x3_board(&goal);
        for start in &starts {
            let distance = solver.moves(&create_3x3_board(start), &goal).unwrap();
            assert_eq!(distance, oracle.distances.get(start).copied(), "{start:?}");
        }
    }
}

#[test]
fn applying_path_reaches_goal() {
    let mut board: Board = "867254301".parse().unwrap();
    let goal: Board = "123456780".parse().unwrap();
    let path = Solver::new()
        .path(&board, &goal, Move::ALL)
        .unwrap()
        .unwrap();
    assert_eq!(path.len(), 31);
    for direction in path {
        board = board.apply(direction).unwrap();
    }
    assert_eq!(board, goal);
}

#[test]
fn errors_have_position_and_source_and_omit_cli_options() {
    let text = b"123456708 123456780\n1 2 3 4 5 6 7 0 8";
    let error = ninegrid::solve_text(&text[..], io::sink()).unwrap_err();
    assert!(error.source().is_some() && !error.to_string().contains("--"));
    assert_matches!(error, Error::Input(error) if error.line() == 2 && error.case() == 2);

    let start = Board::new(6, 6, (0..36).rev().collect::<Vec<_>>()).unwrap();
    let goal = Board::new(6, 6, (0..36).collect::<Vec<_>>()).unwrap();
    let mut solver = Solver::new().time_limit(Duration::from_millis(20));
    let error = solver.moves(&start, &goal).unwrap_err();
    assert!(matches!(error, Error::Limit(_)) && !error.to_string().contains("--"));
}

#[test]
fn random_boards_cover_exactly_the_solvable_ones() {
    let to_bytes = |board: &Board| board.tiles().iter().map(|&tile| tile as u8).collect();
    let goals = [
        Board::solved(1, 1).unwrap(),
        Board::solved(4, 1).unwrap(),
        Board::solved(2, 2).unwrap(),
        Board::new(2, 3, [2, 0, 1, 3, 5, 4]).unwrap(),
    ];
    for goal in goals {
        let draw_board = |seed| to_bytes(&Board::random_solvable(&goal, seed));
        let actual: HashSet<Tiles> = (0..10_000).map(draw_board).collect();
        let oracle = Oracle::new(&to_bytes(&goal), goal.cols());
        assert_eq!(actual, oracle.distances.into_keys().collect());
    }
    assert_matches!(Board::solved(0, 3), Err(Error::Invalid(_)));
}

#[test]
fn random_board_and_formatted_path_match_command() {
    let goal = Board::solved(3, 3).unwrap();
    let start = Board::random_solvable(&goal, 7);
    let input = generate_input("--goal last --solvable --cases 1 --seed 7");
    assert_eq!(start, input.parse().unwrap());
    let path = Solver::new()
        .path(&start, &goal, Move::ALL)
        .unwrap()
        .unwrap();
    let expected = format!("{} {}\n", path.len(), ninegrid::format_path(&path));
    assert_eq!(capture_stdout("--goal last --path", input), expected);
}
