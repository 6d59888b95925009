//! Compares complete tables with a reference 0-1 BFS.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use super::*;
use crate::oracle::{Tiles, apply_move, find_blank};
use crate::search::pattern_db::indexing::MAX_CELLS;
use crate::search::pattern_db::partition::get_group_sizes;

/// Replaces every tile outside the group. Moving it has cost 0.
const OTHER_TILE: u8 = 99;

fn compute_reference_distances(goal: Tiles, column_count: usize) -> HashMap<Tiles, u32> {
    let mut table = HashMap::new();
    let mut queue = VecDeque::from([(goal, 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        let Entry::Vacant(entry) = table.entry(board.clone()) else {
            continue;
        };
        entry.insert(distance);
        let apply_move = |letter| apply_move(&board, column_count, letter);
        for next in "udlr".chars().filter_map(apply_move) {
            if next[find_blank(&board)] == OTHER_TILE {
                queue.push_front((next, distance));
            } else {
                queue.push_back((next, distance + 1));
            }
        }
    }
    table
}

#[test]
fn table_distances_match_the_reference_search() {
    for (row_count, column_count, goal_blank, group_size) in [
        (4, 4, 1, 4),
        (4, 3, 4, 4),
        (6, 2, 0, 4),
        (5, 5, 1, 3),
        (7, 3, 0, 3),
        (3, 3, 0, 6),
        (4, 2, 1, 7),
    ] {
        let shape = Shape {
            row_count,
            column_count,
        };
        let mut database = PatternDatabase::without_tables(shape, goal_blank, group_size);
        database.build_tables(&Resources::default()).unwrap();
        let goal = build_ordered_board(shape, goal_blank);
        for view in 0..VIEW_COUNT {
            let groups = &database.views[view].partitions[0];
            for group in [groups[0], groups[groups.len() - 1]] {
                let tiles = database.list_tiles(view, group);
                let is_other_tile = |tile: Tile| tile != 0 && !tiles.contains(&(tile as usize));
                let pattern = goal.iter().map(|&tile| {
                    if is_other_tile(tile) {
                        OTHER_TILE
                    } else {
                        tile as u8
                    }
                });
                let distances = compute_reference_distances(pattern.collect(), column_count);
                for (board, expected) in distances {
                    let mut other_tiles = goal.iter().copied().filter(|&tile| is_other_tile(tile));
                    let restore_tile = |&tile: &u8| {
                        if tile == OTHER_TILE {
                            other_tiles.next().unwrap()
                        } else {
                            tile.into()
                        }
                    };
                    let board: Vec<Tile> = board.iter().map(restore_tile).collect();
                    let actual = database.look_up_pattern(view, group, &board).distance;
                    assert_eq!(actual, expected, "{board:?}");
                }
            }
        }
    }
}

#[test]
fn every_shape_has_a_row_layout_and_complete_partitions() {
    for column_count in 2..=5 {
        let row_counts = column_count..=MAX_CELLS / column_count;
        for row_count in row_counts.filter(|row_count| row_count * column_count > 10) {
            let shape = Shape {
                row_count,
                column_count,
            };
            for &group_size in get_group_sizes(shape) {
                let database = PatternDatabase::without_tables(shape, 0, group_size);
                for view in 0..VIEW_COUNT {
                    for partition in &database.views[view].partitions {
                        let list_tiles = |&pattern: &usize| database.list_tiles(view, pattern);
                        let mut tiles: Vec<usize> = partition.iter().flat_map(list_tiles).collect();
                        tiles.sort_unstable();
                        assert!(
                            tiles.into_iter().eq(1..shape.cell_count()),
                            "{shape}, {group_size}"
                        );
                    }
                }
            }
        }
    }
}
