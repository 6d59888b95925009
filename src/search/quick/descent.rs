//! Moves all tiles of a large board toward their goal positions at once, by reducing the sum of
//! their squared displacements.
//!
//! The start and the goal each move on a thread of their own, and are merged after every round.

use crate::search::quick::context::QuickContext;
use crate::search::quick::pair::{BoardPair, PairMove, WALL};
use crate::search::quick::window_search::{WINDOW_LENGTH, WindowCosts, WindowSearch};
use crate::system::monitor::SearchError;

/// A round has one move for this many cells. In a longer one, the other end's board gets stale.
const CELLS_PER_ROUND_MOVE: usize = 16;
const MIN_ROUND_LENGTH: usize = 24;
/// The cost of a squared displacement of 1.
const COST_UNIT: i32 = 16;
/// Scales the penalty on visited cells, per cell of the board's longer side. The penalty spreads the
/// blank's work over the board. If it is too low, the blank circles in a part of a large board.
const VISIT_WEIGHT_PER_SIDE: f64 = 0.13;
const MIN_VISIT_WEIGHT: f64 = 4.0;
/// Above the first ratio of moves to Manhattan distance gained, the visit weight is raised. Above
/// the second, the descent ends.
const SLOW_MOVES_PER_DISTANCE: usize = 3;
const MAX_MOVES_PER_DISTANCE: usize = 10;

/// Returns a potential, by the blank's cell, that cancels the mean change in cost across each
/// boundary between rows or columns. Without it, the blank would stay in one part of the board.
fn compute_biases(pair: &BoardPair, end: usize, tile_costs: &[i32]) -> Vec<i32> {
    let board = &pair.displacements[end];
    let line_counts = [pair.shape.row_count, pair.shape.column_count];
    let mut potentials = line_counts.map(|count| vec![0i64; count + 1]);
    for cell in pair.iter_cells() {
        for (axis, offset) in [pair.stride, 1].into_iter().enumerate() {
            let [near, far] = [cell, cell + offset].map(|cell| board[cell] as usize);
            if near.min(far) > WALL as usize {
                let forward_change = tile_costs[far + offset] - tile_costs[far];
                let backward_change = tile_costs[near - offset] - tile_costs[near];
                potentials[axis][pair.get_coordinates(cell)[axis] + 1] +=
                    i64::from(backward_change - forward_change);
            }
        }
    }
    for (axis, potential) in potentials.iter_mut().enumerate() {
        for line in 1..potential.len() {
            potential[line] =
                potential[line - 1] + potential[line] / (2 * line_counts[1 - axis] as i64);
        }
    }
    let mut biases = vec![0; board.len()];
    for cell in pair.iter_cells() {
        let [row, column] = pair.get_coordinates(cell);
        biases[cell] = (potentials[0][row] + potentials[1][column]) as i32;
    }
    biases
}

pub struct Descent {
    pub pair: BoardPair,
    pub moves: Vec<PairMove>,
    tile_costs: Vec<i32>,
    visit_weight: f64,
    /// Indexed by end, then cell: how often the blank has entered it.
    visit_counts: [Vec<u32>; 2],
}

impl Descent {
    pub fn new(pair: BoardPair) -> Descent {
        let square =
            |[rows, columns]: [isize; 2]| COST_UNIT * (rows * rows + columns * columns) as i32;
        let longer_side = pair.shape.row_count.max(pair.shape.column_count);
        Descent {
            moves: Vec::new(),
            visit_weight: MIN_VISIT_WEIGHT.max(VISIT_WEIGHT_PER_SIDE * longer_side as f64),
            tile_costs: pair.build_table([0, 0], square),
            visit_counts: pair
                .displacements
                .each_ref()
                .map(|board| vec![0; board.len()]),
            pair,
        }
    }

    /// Runs until the Manhattan distance is at most `target_distance`, or falls too slowly.
    pub fn descend_to(
        &mut self,
        target_distance: usize,
        context: QuickContext,
    ) -> Result<(), SearchError> {
        let mut distance = self.pair.compute_manhattan_distance();
        let (mut checkpoint_distance, mut checkpoint_move_count) = (distance, 0);
        while distance > target_distance {
            context.check_limits()?;
            let mut round_moves = Vec::new();
            let search = |end| self.search_round(end, distance, context);
            context
                .resources
                .threads
                .map_in_order(2, search, |_, moves| {
                    round_moves.extend(moves);
                    Ok(())
                })?;
            for &pair_move in &round_moves {
                self.pair.make_move(pair_move);
                let end = usize::from(pair_move / 4);
                self.visit_counts[end][self.pair.blanks[end]] += 1;
            }
            self.moves.extend(&round_moves);
            distance = self.pair.compute_manhattan_distance();
            let move_count = self.moves.len() - checkpoint_move_count;
            if move_count >= 4 * self.pair.shape.cell_count() {
                let gain = checkpoint_distance.saturating_sub(distance);
                if move_count > gain * MAX_MOVES_PER_DISTANCE {
                    break;
                }
                if move_count > gain * SLOW_MOVES_PER_DISTANCE {
                    self.visit_weight *= 1.1;
                }
                (checkpoint_distance, checkpoint_move_count) = (distance, self.moves.len());
            }
        }
        Ok(())
    }

    /// Returns one round's moves at `end`. `distance` is the current Manhattan distance.
    fn search_round(&self, end: usize, distance: usize, context: QuickContext) -> Vec<PairMove> {
        let cell_count = self.pair.shape.cell_count();
        let mean_displacement = distance as f64 / cell_count as f64;
        let mean_visit_count = self.moves.len() as f64 / (2 * cell_count) as f64;
        let visit_penalty =
            f64::from(COST_UNIT) * self.visit_weight * mean_displacement / (mean_visit_count + 5.0);
        let biases = compute_biases(&self.pair, end, &self.tile_costs);
        let add_penalty = |(bias, &count): (&i32, &u32)| {
            bias + (visit_penalty * (f64::from(count) - mean_visit_count)) as i32
        };
        let mut costs = WindowCosts {
            tile_costs: &self.tile_costs,
            entry_costs: biases
                .iter()
                .zip(&self.visit_counts[end])
                .map(add_penalty)
                .collect(),
            exit_rewards: biases,
        };
        let mut pair = self.pair.clone();
        let mut search = WindowSearch::default();
        let mut moves = Vec::new();
        while moves.len() < MIN_ROUND_LENGTH.max(cell_count / CELLS_PER_ROUND_MOVE) {
            let window = search.find_best_window(&pair, end, moves.last().copied(), &costs);
            // The second half of a window only looks ahead.
            for &pair_move in &window[..WINDOW_LENGTH / 2] {
                pair.make_move(pair_move);
                moves.push(pair_move);
                costs.entry_costs[pair.blanks[end]] += visit_penalty as i32;
            }
        }
        context.monitor.add_counts(search.counts);
        moves
    }
}
