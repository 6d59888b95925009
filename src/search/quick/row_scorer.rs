//! The evaluation function of the row beam search. Its weights were tuned on random boards.

use crate::search::quick::region::Region;

pub type CellIndex = u16;

/// `[row, column]`, indexed by cell.
struct Coordinates(Vec<[u16; 2]>);

impl Coordinates {
    /// Returns the absolute row and column differences between the cells `from` and `to`.
    #[inline(always)]
    fn compute_offsets(&self, from: usize, to: usize) -> [u32; 2] {
        [0, 1].map(|axis| self.0[from][axis].abs_diff(self.0[to][axis]).into())
    }

    #[inline(always)]
    fn compute_distance(&self, from: usize, to: usize) -> u32 {
        self.compute_offsets(from, to).iter().sum()
    }
}

/// Scores progress on the top row, which is solved from left to right. A tile's cost increases with
/// its distance from its goal position, and is weighted higher for earlier goal rows. The blank's
/// distance from the next tile to solve is added.
pub struct TopRowScorer {
    coordinates: Coordinates,
    column_count: usize,
}

#[derive(Clone, Copy)]
pub struct TopRowState {
    tile_cost: u32,
    /// The length of the solved prefix of the row, which is the goal position of the next tile.
    solved_count: CellIndex,
    next_tile_cell: CellIndex,
}

impl TopRowScorer {
    /// Indexed by the tile's goal row. Later rows use the last weight.
    const ROW_WEIGHTS: [u32; 6] = [20, 8, 6, 5, 5, 4];
    const BLANK_DISTANCE_WEIGHT: u32 = 440;

    pub fn new(region: &Region) -> TopRowScorer {
        TopRowScorer {
            coordinates: Coordinates(region.shape.list_coordinates()),
            column_count: region.shape.column_count,
        }
    }

    #[inline(always)]
    fn compute_tile_cost(&self, goal_position: usize, cell: usize) -> u32 {
        let [row_offset, column_offset] = self.coordinates.compute_offsets(goal_position, cell);
        let goal_row = self.coordinates.0[goal_position][0] as usize;
        let weight = Self::ROW_WEIGHTS[goal_row.min(Self::ROW_WEIGHTS.len() - 1)];
        // Per unit of distance, moving a tile straight takes more moves than moving it diagonally.
        let linear_cost = 20 * row_offset.max(column_offset) + 12 * row_offset.min(column_offset);
        weight * (linear_cost + 6 * (row_offset * row_offset + column_offset * column_offset))
    }

    /// Builds the state of the board that `get_goal_position` describes. The first
    /// `min_solved_count` cells must be solved.
    fn build_state(
        &self,
        tile_cost: u32,
        min_solved_count: usize,
        get_goal_position: impl Fn(usize) -> usize,
    ) -> TopRowState {
        let solved_count = (min_solved_count..self.column_count)
            .find(|&cell| get_goal_position(cell) != cell)
            .unwrap_or(self.column_count);
        let next_tile_cell = (solved_count..)
            .find(|&cell| get_goal_position(cell) == solved_count)
            .expect("every goal position has a tile");
        TopRowState {
            tile_cost,
            solved_count: solved_count as CellIndex,
            next_tile_cell: next_tile_cell as CellIndex,
        }
    }

    /// `board` holds the goal position of the tile in each cell.
    pub fn evaluate_board(&self, board: &[CellIndex], blank: usize) -> TopRowState {
        let tile_cost = (0..board.len())
            .filter(|&cell| cell != blank)
            .map(|cell| self.compute_tile_cost(board[cell].into(), cell))
            .sum();
        self.build_state(tile_cost, 0, |cell| board[cell].into())
    }

    /// Returns the state after the tile in cell `from` moves to cell `blank`, or `None` if the
    /// move is pruned. `old` and `board` are from before the move.
    #[inline(always)]
    pub fn evaluate_move(
        &self,
        old: TopRowState,
        board: &[CellIndex],
        from: usize,
        blank: usize,
    ) -> Option<TopRowState> {
        let solved_count = old.solved_count as usize;
        // Of the solved tiles, only the last may move, because the next tile may need its cell.
        if from + 1 < solved_count {
            return None;
        }
        let goal_position = board[from] as usize;
        let tile_cost = old.tile_cost + self.compute_tile_cost(goal_position, blank)
            - self.compute_tile_cost(goal_position, from);
        let is_next_tile = goal_position == solved_count;
        if from < solved_count || is_next_tile && blank == goal_position {
            let get_goal_position = |cell: usize| {
                let is_swapped = cell == from || cell == blank;
                board[if is_swapped {
                    from + blank - cell
                } else {
                    cell
                }]
                .into()
            };
            return Some(self.build_state(tile_cost, from.min(solved_count), get_goal_position));
        }
        let next_tile_cell = match is_next_tile {
            true => blank as CellIndex,
            false => old.next_tile_cell,
        };
        Some(TopRowState {
            tile_cost,
            next_tile_cell,
            ..old
        })
    }

    /// A lower score is better.
    #[inline(always)]
    pub fn compute_score(&self, state: TopRowState, blank: usize) -> u32 {
        if self.is_goal(state) {
            return state.tile_cost;
        }
        let next_tile_cell = state.next_tile_cell.into();
        let compute_blank_cost = |cell| {
            Self::BLANK_DISTANCE_WEIGHT * self.coordinates.compute_distance(cell, next_tile_cell)
        };
        // `tile_cost` assumes that the blank starts at the next tile's goal position. Replace that
        // term with the cost from the blank's actual cell.
        let assumed_cost = compute_blank_cost(state.solved_count.into());
        (state.tile_cost + compute_blank_cost(blank)).saturating_sub(assumed_cost)
    }

    pub fn is_goal(&self, state: TopRowState) -> bool {
        state.solved_count as usize == self.column_count
    }
}
