//! Traces the lexicographically first shortest path of each case in a batch, or all paths of a case.
//!
//! Tracing one path is a chain of dependent cache misses. All cases of a batch therefore advance in
//! lockstep, one move at a time, so that their misses overlap.

use crate::board::moves::Move;
use crate::board::path::MoveOrder;
use crate::bulk::distance_table::DistanceTable;
use crate::bulk::simd_ranker::CaseBatch;
use crate::system::threads::Threads;

/// Holds any shortest path on a supported board; the longest has 55 moves.
pub type PathBuffer = [Move; 64];

pub struct NextMoveTable {
    /// Parallel to [`DistanceTable::codes`]: a bit mask of the moves that reduce the distance.
    optimal_moves: Vec<u8>,
    /// Indexed by `[goal_blank][move_mask]`: the first move of the mask in the move order, as
    /// `(mirrored, original)`.
    first_moves: [[(Move, Move); 16]; 16],
    /// Indexed by `goal_blank`: the table row of a start with its blank in cell 0.
    first_rows: [usize; 16],
}

/// The current state of one case while its path is traced.
#[derive(Clone, Copy, Default)]
struct PathCursor {
    rank: u32,
    /// The table index of rank 0 with the blank in cell 0.
    base_index: u32,
    case_index: u16,
    blank: u8,
    goal_blank: u8,
}

impl PathCursor {
    /// `mirrored` is a move in the table's orientation.
    #[inline(always)]
    fn make_move(&mut self, table: &DistanceTable, mirrored: Move) {
        let transition = &table.transitions.by_cell[self.blank as usize][mirrored as usize];
        self.rank = table.transitions.get_next_rank(transition, self.rank);
        self.blank = transition.target_cell as u8;
    }
}

impl NextMoveTable {
    pub fn new(table: &DistanceTable, order: MoveOrder, threads: &Threads) -> NextMoveTable {
        let is_odd = compute_rank_parities(table.cell_count() - 1);
        let mut optimal_moves = vec![0; table.codes.len()];
        let rows = optimal_moves
            .chunks_mut(table.rank_count / 2)
            .enumerate()
            .skip(1);
        threads.for_each(rows, |(row, optimal_moves)| {
            find_optimal_moves(table, row, &is_odd, optimal_moves)
        });

        let mut first_moves = [[(Move::Up, Move::Up); 16]; 16];
        for (symmetry, first_moves) in table.symmetries.iter().zip(&mut first_moves) {
            for (move_mask, first_move) in first_moves.iter_mut().enumerate() {
                let is_optimal =
                    |&(mirrored, _): &(Move, Move)| move_mask & (1 << mirrored as usize) != 0;
                let pairs =
                    order.map(|direction| (symmetry.reflection.map_move(direction), direction));
                *first_move = pairs.into_iter().find(is_optimal).unwrap_or(*first_move);
            }
        }
        let mut first_rows = [0; 16];
        for (cell, first_row) in first_rows[..table.cell_count()].iter_mut().enumerate() {
            *first_row = table.find_first_row(cell).unwrap_or(0);
        }
        NextMoveTable {
            optimal_moves,
            first_moves,
            first_rows,
        }
    }

    #[inline(always)]
    fn create_cursor(
        &self,
        table: &DistanceTable,
        batch: &CaseBatch,
        case_index: usize,
    ) -> PathCursor {
        let row = batch.rows[case_index] as usize;
        let first_row = self.first_rows[batch.goal_blanks[case_index] as usize];
        PathCursor {
            rank: batch.table_indexes[case_index] - (row * table.rank_count) as u32,
            base_index: (first_row * table.rank_count) as u32,
            case_index: case_index as u16,
            blank: row.wrapping_sub(first_row) as u8,
            goal_blank: batch.goal_blanks[case_index],
        }
    }

    #[inline(always)]
    fn get_move_mask(&self, table: &DistanceTable, cursor: &PathCursor) -> u8 {
        let row_offset = cursor.blank as u32 * table.rank_count as u32;
        self.optimal_moves[(cursor.base_index + row_offset + cursor.rank) as usize / 2]
    }

    /// Returns the first move of `move_mask` in the move order, as `(mirrored, original)`.
    #[inline(always)]
    fn get_first_move(&self, cursor: &PathCursor, move_mask: u8) -> (Move, Move) {
        self.first_moves[cursor.goal_blank as usize % 16][move_mask as usize % 16]
    }

    /// Returns every shortest path of the case at `case_index`, concatenated in the move order.
    pub fn list_all_paths(
        &self,
        table: &DistanceTable,
        batch: &CaseBatch,
        case_index: usize,
        distance: u32,
    ) -> Vec<Move> {
        let mut all_moves = Vec::with_capacity(8 * distance as usize);
        let path = &mut [Move::Up; 64][..distance as usize];
        let start = self.create_cursor(table, batch, case_index);
        // Each branch is a depth, the state at that depth, and its unexplored optimal moves.
        let mut branches = vec![(0, start, self.get_move_mask(table, &start))];
        while let Some((first_depth, mut cursor, mut move_mask)) = branches.pop() {
            for (depth, direction) in path.iter_mut().enumerate().skip(first_depth) {
                let (mirrored, original) = self.get_first_move(&cursor, move_mask);
                let other_moves = move_mask & !(1 << mirrored as usize);
                if other_moves != 0 {
                    branches.push((depth, cursor, other_moves));
                }
                *direction = original;
                cursor.make_move(table, mirrored);
                move_mask = self.get_move_mask(table, &cursor);
            }
            all_moves.extend_from_slice(path);
        }
        all_moves
    }

    /// Stores in `paths` the path of each case of `batch` that has an entry in `distance_codes`.
    pub fn trace_paths(
        &self,
        table: &DistanceTable,
        batch: &CaseBatch,
        distance_codes: &[u8],
        paths: &mut Vec<PathBuffer>,
    ) {
        paths.resize(paths.len().max(distance_codes.len()), [Move::Up; 64]);
        // A counting sort by descending distance keeps the active cursors a prefix.
        // `suffix_counts[code]` is the number of cases whose code is at least `code`.
        let mut suffix_counts = [0; 65];
        for &code in distance_codes {
            suffix_counts[code as usize] += 1;
        }
        for code in (0..64).rev() {
            suffix_counts[code] += suffix_counts[code + 1];
        }
        let mut cursors = vec![PathCursor::default(); distance_codes.len()];
        let mut bucket_ends = suffix_counts;
        for (case_index, &code) in distance_codes.iter().enumerate() {
            bucket_ends[code as usize] -= 1;
            cursors[bucket_ends[code as usize]] = self.create_cursor(table, batch, case_index);
        }

        for (move_index, &active_count) in suffix_counts[2..].iter().enumerate() {
            for cursor in &mut cursors[..active_count] {
                let move_mask = self.get_move_mask(table, cursor);
                let (mirrored, direction) = self.get_first_move(cursor, move_mask);
                cursor.make_move(table, mirrored);
                paths[cursor.case_index as usize][move_index % 64] = direction;
            }
        }
    }
}

/// Returns, for each even rank, whether its permutation of `tile_count` tiles is odd.
fn compute_rank_parities(tile_count: usize) -> Vec<bool> {
    // A permutation's inversion count is the sum of its Lehmer digits.
    let mut is_odd = vec![false];
    for radix in 3..=tile_count {
        let suffix_parities = std::mem::take(&mut is_odd);
        for digit in 0..radix {
            let is_digit_odd = digit % 2 == 1;
            is_odd.extend(suffix_parities.iter().map(|&parity| parity != is_digit_odd));
        }
    }
    is_odd
}

/// Fills `optimal_moves` for one `row` of `table`. `is_odd` is from [`compute_rank_parities`].
fn find_optimal_moves(
    table: &DistanceTable,
    row: usize,
    is_odd: &[bool],
    optimal_moves: &mut [u8],
) {
    let cell = (row - 1) % table.cell_count();
    let goal_blank = table.goal_blanks[(row - 1) / table.cell_count()];
    // Each vertical move carries a tile past `column_count - 1` others.
    let column_count = table.symmetries[0].shape.column_count;
    let needs_odd = (cell / column_count + goal_blank / column_count) * (column_count - 1) % 2 == 1;
    for (index, transition) in table.transitions.by_cell[cell].iter().enumerate() {
        let next_row = row - cell + transition.target_cell;
        for (pair_index, (move_mask, &is_odd)) in optimal_moves.iter_mut().zip(is_odd).enumerate() {
            let rank = 2 * pair_index + usize::from(is_odd != needs_odd);
            let next_rank = table.transitions.get_next_rank(transition, rank as u32) as usize;
            let is_optimal = table.get_code(next_row * table.rank_count + next_rank)
                < table.get_code(row * table.rank_count + rank);
            *move_mask |= u8::from(is_optimal) << index;
        }
    }
}
