//! Checks each heuristic against the oracle on every solvable board of a few small puzzles.

use super::heuristic::{Heuristic, Manhattan, Misplaced};
use super::linear_conflict::LinearConflict;
use super::patterns::{PatternHeuristic, PatternTables, find_goal_blanks};
use crate::board::shape::{Shape, Tile};
use crate::oracle::{Oracle, apply_move, find_blank};

fn to_tiles(board: &[u8]) -> Vec<Tile> {
    board.iter().map(|&tile| tile.into()).collect()
}

/// Asserts that `heuristic` is admissible, is 0 only at the goal, and gives the same result from
/// `update` as from `estimate`. Returns the maximum change of the estimate in one move.
fn check_heuristic(heuristic: &impl Heuristic, oracle: &Oracle, shape: Shape) -> u32 {
    let mut max_change = 0;
    for (board, &distance) in &oracle.distances {
        let estimate = heuristic.estimate(&to_tiles(board));
        let h_cost: u32 = estimate.into();
        assert!(
            h_cost <= distance && (h_cost == 0) == (distance == 0),
            "board {board:?} has estimate {h_cost} and distance {distance}"
        );
        for letter in "udlr".chars() {
            let Some(successor) = apply_move(board, shape.column_count, letter) else {
                continue;
            };
            let tiles = to_tiles(&successor);
            let updated =
                heuristic.update(estimate, &tiles, find_blank(&successor), find_blank(board));
            let updated: u32 = updated.into();
            assert_eq!(updated, heuristic.estimate(&tiles).into());
            max_change = max_change.max(updated.abs_diff(h_cost));
        }
    }
    max_change
}

#[test]
fn heuristics_are_admissible_and_update_incrementally() {
    let goals: [(&[u8], usize); 3] = [
        (&[1, 2, 3, 4, 5, 6, 7, 8, 0], 3),
        (&[1, 0, 3, 8, 2, 4, 7, 6, 5], 3),
        (&[3, 0, 1, 7, 2, 6, 5, 4], 4),
    ];
    for (goal, column_count) in goals {
        let oracle = Oracle::new(goal, column_count);
        let shape = Shape {
            row_count: goal.len() / column_count,
            column_count,
        };
        let goal = &to_tiles(goal);
        let manhattan = Manhattan::new(shape, goal);
        let linear_conflict = LinearConflict::new(shape, goal);
        assert_eq!(check_heuristic(&Misplaced { goal }, &oracle, shape), 1);
        assert_eq!(check_heuristic(&manhattan, &oracle, shape), 1);
        assert_eq!(check_heuristic(&linear_conflict, &oracle, shape), 1);

        // The pattern heuristic is inconsistent, so its maximum change may exceed 1.
        let tables = find_goal_blanks(shape, goal).map(|cell| PatternTables::new(shape, cell, 4));
        let patterns = PatternHeuristic::new(shape, goal, tables.each_ref());
        check_heuristic(&patterns, &oracle, shape);
    }
}

#[test]
fn linear_conflict_supports_rows_longer_than_64_tiles() {
    let shape = Shape {
        row_count: 2,
        column_count: 150,
    };
    let goal: Vec<Tile> = (1..300).chain([0]).collect();
    let mut board = goal.clone();
    board[..150].reverse();
    let expected = Manhattan::new(shape, &goal).estimate(&board) + 2 * 149;
    assert_eq!(LinearConflict::new(shape, &goal).estimate(&board), expected);
}
