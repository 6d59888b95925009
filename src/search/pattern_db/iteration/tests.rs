//! Checks iterations on small boards against the oracle, with every large-tree technique enabled.

use std::time::Duration;

use super::*;
use crate::board::goal::build_ordered_board;
use crate::board::moves::Move;
use crate::board::shape::{Shape, Tile};
use crate::oracle::Oracle;
use crate::search::pattern_db::nodes::get_move_index;
use crate::search::pattern_db::root::PartitionChoice;
use crate::system::simd;
use crate::system::threads::Threads;

/// Small groups and a shallow FSM leave enough slack and duplicates to exercise the transposition
/// table.
#[test]
fn finds_the_first_shortest_path_at_every_simd_level() {
    let resources = Resources {
        threads: Threads::with_count(3),
        ..Resources::default()
    };
    let monitor = Monitor::new(&resources.progress, &resources.cancellation, Duration::ZERO);
    let mut rng = fastrand::Rng::with_seed(1);
    for (row_count, column_count, goal_blank, group_size) in
        [(3, 3, 0, 2), (3, 3, 1, 5), (4, 2, 2, 2), (3, 3, 4, 8)]
    {
        let shape = Shape {
            row_count,
            column_count,
        };
        let goal: Vec<u8> = build_ordered_board(shape, goal_blank)
            .iter()
            .map(|&tile| tile as u8)
            .collect();
        let oracle = Oracle::new(&goal, column_count);
        let mut boards: Vec<_> = oracle.distances.iter().collect();
        boards.sort();
        let pruner = FsmPruner::new(shape, Move::ALL, 2);
        let mut database = PatternDatabase::without_tables(shape, goal_blank, group_size);
        database.build_tables(&resources).unwrap();

        for level in simd::list_simd_levels() {
            database.simd_level = level;
            for _ in 0..25 {
                let (board, &distance) = boards[rng.usize(..boards.len())];
                let tiles: Vec<Tile> = board.iter().map(|&tile| tile.into()).collect();
                let root = Root::new(&database, PartitionChoice::default(), &tiles, Move::ALL);
                let run_iteration = |threshold, requires_first_path| {
                    let iteration = Iteration {
                        database: &database,
                        pruner: &pruner,
                        root: &root,
                        threshold,
                        requires_first_path,
                        previous_node_count: MIN_NODES_FOR_TRANSPOSITION_TABLE,
                        resources: &resources,
                        monitor: &monitor,
                        expanded_count: AtomicU64::new(0),
                    };
                    iteration.run().unwrap()
                };
                let path_prefix = run_iteration(distance, true)
                    .expect("a solution must exist when `threshold` is the distance");
                let letters = (0..MAX_PREFIX_LENGTH.min(distance as usize))
                    .map(|index| Move::ALL[get_move_index(path_prefix, index)].letter());
                let letters: String = letters.collect();
                let expected = oracle.find_first_path(board, "udlr");
                let context = format!("{level:?}: {board:?}");
                assert!(expected.starts_with(&letters), "{context}");
                assert!(run_iteration(distance, false).is_some(), "{context}");
                if distance >= root.get_heuristic() + 2 {
                    assert_eq!(run_iteration(distance - 2, false), None, "{context}");
                }
            }
        }
    }
}
