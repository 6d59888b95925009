//! Solves a board one outer row or column at a time. A [`RowBeam`] can stall, so [`placer`], which
//! uses more moves but always succeeds, completes each row.

use crate::board::moves::Move;
use crate::board::puzzle::Puzzle;
use crate::board::state::MAX_INDEXED_CELLS;
use crate::search::SearchOptions;
use crate::search::quick::context::QuickContext;
use crate::search::quick::placer;
use crate::search::quick::region::Region;
use crate::search::quick::row_beam::{self, RowBeam};
use crate::system::monitor::SearchError;

/// Copying this many cells costs as much as all other work on one state.
const CELLS_PER_STATE: usize = 400;
/// A narrower beam gives longer paths than the placer alone.
const MIN_BEAM_WIDTH: usize = 12;

/// `state_budget` is the total number of states that the beams may retain.
pub fn solve_by_rows(
    puzzle: Puzzle,
    state_budget: usize,
    context: QuickContext,
) -> Result<Vec<Move>, SearchError> {
    let mut region = Region::new(puzzle);
    let shape = puzzle.shape;
    let cell_count = shape.cell_count();
    let max_depth = 2 * region.compute_manhattan_distance() + 6 * cell_count;
    let max_width = context.get_beam_bytes() / RowBeam::estimate_bytes(1, cell_count, max_depth);
    let width =
        max_width.min(state_budget / max_depth * CELLS_PER_STATE / (CELLS_PER_STATE + cell_count));
    let uses_beam = width >= MIN_BEAM_WIDTH
        && cell_count <= row_beam::MAX_CELLS
        && shape.row_count.max(shape.column_count) <= row_beam::MAX_SIDE;
    let beam = RowBeam {
        width,
        max_depth,
        lower_bound: context.lower_bound,
        monitor: context.monitor,
    };
    while region.shape.cell_count() > MAX_INDEXED_CELLS {
        context.check_limits()?;
        region.orient_for_next_row();
        if uses_beam {
            region.apply_path(&beam.find_path(&region)?);
        }
        placer::solve_top_row(&mut region);
        region.remove_top_row();
    }
    let [start, goal] = region.to_boards();
    let subpuzzle = Puzzle {
        shape: region.shape,
        start: &start,
        goal: &goal,
    };
    let options = SearchOptions::with_path(Move::ALL);
    let solution = context
        .exact
        .search(subpuzzle, options, context.resources, context.monitor)?;
    region.apply_path(&solution.expect("moves preserve solvability").path);
    Ok(region.path)
}
