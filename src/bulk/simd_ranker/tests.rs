//! Differential tests of both rankers against a naive reference implementation.

use super::*;
use crate::board::cantor;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Tile, find_blank};
use crate::bulk::layout::pack_case;
use crate::bulk::scalar_ranker::{BoardView, ScalarRanker};
use crate::system::simd;
use crate::system::threads::Threads;

/// Returns `None` if a board is not a permutation, and `Some(0)` if `puzzle` is unsolvable.
fn compute_reference_index(table: &DistanceTable, puzzle: Puzzle) -> Option<u32> {
    let Puzzle { start, goal, .. } = puzzle;
    let is_permutation =
        |board: &[Tile]| (0..board.len() as Tile).all(|tile| board.contains(&tile));
    if !is_permutation(start) || !is_permutation(goal) {
        return None;
    }
    if !puzzle.is_solvable() {
        return Some(0);
    }
    let normalized = table.symmetries[find_blank(goal)].normalize_board(start, goal);
    let permutation: Vec<u32> = normalized
        .iter()
        .filter_map(|tile| tile.checked_sub(1))
        .collect();
    let row = table.find_first_row(find_blank(goal)).unwrap() + find_blank(&normalized);
    Some((row * table.rank_count) as u32 + cantor::rank_permutation(&permutation) as u32 - 1)
}

#[test]
fn simd_ranker_matches_reference_at_every_level() {
    let mut rng = fastrand::Rng::with_seed(1);
    let row_counts = [2, 2, 3, 2, 4, 3, 2, 5];
    let column_counts = [2, 3, 2, 4, 2, 3, 5, 2];
    for (row_count, column_count) in row_counts.into_iter().zip(column_counts) {
        let shape = Shape {
            row_count,
            column_count,
        };
        let cell_count = shape.cell_count();
        let table = DistanceTable::new(shape, None, &Threads::default());
        let ranker = SimdRanker::new(&table);
        let mut board: Vec<Tile> = (0..cell_count as Tile).collect();
        for iteration in 0..1000 {
            rng.shuffle(&mut board);
            let fixed_goal = (iteration % 2 == 0).then(|| board.clone());
            let stride = cell_count * if fixed_goal.is_some() { 1 } else { 2 };
            let case_count = rng.usize(1..100);
            let mut tiles = Vec::new();
            while tiles.len() < case_count * stride {
                rng.shuffle(&mut board);
                tiles.extend(&board);
            }
            // Overwrite up to two cells of one case, and rotate that case to a random index.
            for _ in 0..rng.usize(..3) {
                tiles[rng.usize(..stride)] = rng.u32(..cell_count as u32);
            }
            tiles.rotate_right(stride * rng.usize(..case_count));
            let puzzles = tiles.chunks(stride).map(|case_tiles| {
                let (start, case_goal) = case_tiles.split_at(cell_count);
                let goal = fixed_goal.as_deref().unwrap_or(case_goal);
                Puzzle { shape, start, goal }
            });
            let expected: Option<Vec<u32>> = puzzles
                .clone()
                .map(|puzzle| compute_reference_index(&table, puzzle))
                .collect();

            for level in simd::list_simd_levels() {
                let mut batch = CaseBatch::default();
                for (packed, puzzle) in batch.cases.iter_mut().zip(puzzles.clone()) {
                    *packed = pack_case(puzzle);
                }
                let are_valid = ranker.rank_batch(level, case_count, &mut batch);
                let actual = are_valid.then(|| batch.table_indexes[..case_count].to_vec());
                assert_eq!(actual, expected, "{level:?}, {shape}");
            }
        }
    }
}

#[test]
fn scalar_ranker_matches_reference() {
    let mut rng = fastrand::Rng::with_seed(2);
    let shape = Shape::square(3);
    let table = DistanceTable::new(shape, None, &Threads::default());
    let ranker = ScalarRanker::new(&table);
    let mut boards = [[0, 1, 2, 3, 4, 5, 6, 7, 8]; 2];
    for _ in 0..100_000 {
        boards.iter_mut().for_each(|board| rng.shuffle(board));
        let [start, goal] = &boards;
        let expected = compute_reference_index(&table, Puzzle { shape, start, goal });
        let [start, goal] = [start, goal].map(|tiles| BoardView {
            tiles,
            blank: find_blank(tiles),
        });
        let actual = ranker.compute_table_index(start, goal).unwrap_or(0) as u32;
        assert_eq!(Some(actual), expected, "{boards:?}");
    }
}
