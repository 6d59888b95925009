//! Solves a region's top row one tile at a time. It always succeeds on a region of at least three
//! rows and two columns.

use crate::board::moves::{Move, find_neighbor};
use crate::board::path::find_move_between;
use crate::search::quick::region::Region;

pub fn solve_top_row(region: &mut Region) {
    let corner = region.shape.column_count - 1;
    for goal_position in 0..corner {
        move_tile_to(region, goal_position, goal_position);
    }
    if region.goal_positions[corner] != corner {
        solve_corner(region);
    }
}

/// The last tile of the row cannot reach its goal position without displacing its left neighbor,
/// so the two are solved together by a search in the 3x2 window at the top right.
fn solve_corner(region: &mut Region) {
    let shape = region.shape;
    let column_count = shape.column_count;
    let corner = column_count - 1;
    let is_in_window = |cell: usize| cell / column_count < 3 && cell % column_count + 1 >= corner;
    if !is_in_window(region.find_tile(corner)) {
        move_tile_to(region, corner, corner + 2 * column_count);
    }
    // A state is the cells of the blank, of the left neighbor and of the corner tile.
    let apply_move = |[blank, left_tile_cell, corner_tile_cell]: [usize; 3], direction| {
        let to = find_neighbor(shape, blank, direction)
            .filter(|&to| to >= column_count || to + 1 >= corner)?;
        let update_cell = |cell| if cell == to { blank } else { cell };
        let (left_tile_cell, corner_tile_cell) =
            (update_cell(left_tile_cell), update_cell(corner_tile_cell));
        let leaves_window = !is_in_window(to) && is_in_window(blank);
        let is_allowed =
            !leaves_window && is_in_window(left_tile_cell) && is_in_window(corner_tile_cell);
        is_allowed.then_some([to, left_tile_cell, corner_tile_cell])
    };
    let corner_tile_cell = region.find_tile(corner);
    move_blank_near(region, corner, corner_tile_cell);
    let start = [region.blank, corner - 1, corner_tile_cell];
    let is_goal = |state: [usize; 3]| state[1..] == [corner - 1, corner];
    region.apply_path(&find_shortest_path(start, apply_move, is_goal));
}

/// Moves the tile that belongs in `goal_position` to `target`, without changing the cells before
/// `goal_position`.
fn move_tile_to(region: &mut Region, goal_position: usize, target: usize) {
    let shape = region.shape;
    let mut tile_cell = region.find_tile(goal_position);
    while tile_cell != target {
        move_blank_near(region, goal_position, tile_cell);
        // Route the blank to a neighbor of the tile that is closer to `target`, then swap them.
        let apply_move = |blank, direction| {
            find_neighbor(shape, blank, direction)
                .filter(|&to| to >= goal_position && to != tile_cell)
        };
        let find_swap = |blank| find_move_between(shape, blank, tile_cell);
        let distance = shape.compute_distance(tile_cell, target);
        let is_goal =
            |blank| shape.compute_distance(blank, target) < distance && find_swap(blank).is_some();
        region.apply_path(&find_shortest_path(region.blank, apply_move, is_goal));
        let next_cell = region.blank;
        region.make_move(find_swap(next_cell).expect("the blank is adjacent to the tile"));
        tile_cell = next_cell;
    }
}

/// Moves the blank to within distance 2 of `target`, avoiding the cells before `first_free_cell`.
/// Prefers moves that take the displaced tile closer to its goal position.
fn move_blank_near(region: &mut Region, first_free_cell: usize, target: usize) {
    let shape = region.shape;
    for distance in (2..shape.compute_distance(region.blank, target)).rev() {
        let rank_move = |direction: Move| {
            let to = find_neighbor(shape, region.blank, direction)?;
            let goal_position = region.goal_positions[to];
            let increases_distance = shape.compute_distance(region.blank, goal_position)
                > shape.compute_distance(to, goal_position);
            (to >= first_free_cell && shape.compute_distance(to, target) == distance)
                .then_some((increases_distance, direction))
        };
        let best_move = Move::ALL.into_iter().filter_map(rank_move).min();
        let (_, direction) = best_move.expect("a free neighbor is closer to `target`");
        region.make_move(direction);
    }
}

/// Breadth-first search. The visited check is a linear scan of the queue, so a goal must be
/// reachable within a few moves.
fn find_shortest_path<S: Copy + PartialEq>(
    start: S,
    apply_move: impl Fn(S, Move) -> Option<S>,
    is_goal: impl Fn(S) -> bool,
) -> Vec<Move> {
    // Entries are (state, parent index, move from the parent).
    let mut queue = Vec::with_capacity(32);
    queue.push((start, 0, Move::Up));
    let mut index = 0;
    while !is_goal(queue[index].0) {
        for direction in Move::ALL {
            if let Some(successor) = apply_move(queue[index].0, direction)
                && queue.iter().all(|entry| entry.0 != successor)
            {
                queue.push((successor, index, direction));
            }
        }
        index += 1;
    }
    let mut path = Vec::new();
    while index > 0 {
        let (_, parent_index, direction) = queue[index];
        path.push(direction);
        index = parent_index;
    }
    path.reverse();
    path
}
