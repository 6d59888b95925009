//! Solves a few scattered tiles by 3-cycles, without disturbing the others.
//!
//! A move that is made on both boards changes no tile from solved to unsolved. Such moves gather
//! three tiles and the blank in a 2x2 block, and one board then rotates the block.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::search::quick::pair::{BoardPair, PairMove, WALL, invert_move};

/// The estimated moves to take a tile one cell further. It overestimates, to keep the search small.
const MOVES_PER_TILE_STEP: usize = 7;
const MAX_SETUP_STATES: usize = 100_000;

/// The cells of the blank and of three tiles.
type SetupState = [usize; 4];

/// Returns the moves that solve `pair`, or `None` if a setup search exceeds its limit.
pub fn solve_by_three_cycles(mut pair: BoardPair) -> Option<Vec<PairMove>> {
    let mut moves = Vec::new();
    while pair.blanks[0] != pair.blanks[1] {
        let get_gap = |pair_move| {
            Some(pair.compute_distance(pair.plan_slide(pair_move)?.from, pair.blanks[1]))
        };
        let pair_move = (0..4).min_by_key(|&pair_move| get_gap(pair_move).unwrap_or(usize::MAX))?;
        pair.make_move(pair_move);
        moves.push(pair_move);
    }
    while let Some(state) = select_cycle(&pair) {
        let (directions, state) = find_setup(&pair, state)?;
        let mut cycle_moves: Vec<_> = directions
            .iter()
            .flat_map(|&direction| [direction, direction + 4])
            .collect();
        cycle_moves.extend(find_rotation(&pair, state)?);
        pair.apply_moves(&cycle_moves);
        moves.extend(cycle_moves);
    }
    Some(moves)
}

/// Returns the blank, the misplaced tile nearest to it, the tile in that one's goal position, and a
/// third misplaced tile. Returns `None` if `pair` is solved. The two blanks must coincide.
fn select_cycle(pair: &BoardPair) -> Option<SetupState> {
    let blank = pair.blanks[0];
    let first = pair
        .iter_misplaced_cells()
        .min_by_key(|&cell| pair.compute_distance(blank, cell))?;
    let second = pair.get_target(0, first)?;
    let mut third = pair.get_target(0, second)?;
    if third == first {
        // The permutation is even, so a transposition is never the only cycle.
        let others = pair
            .iter_misplaced_cells()
            .filter(|&cell| cell != first && cell != second);
        third = others.min_by_key(|&cell| pair.compute_distance(first, cell))?;
    }
    Some([blank, first, second, third])
}

fn apply_direction(pair: &BoardPair, state: SetupState, direction: PairMove) -> Option<SetupState> {
    let blank = state[0];
    let next_blank = blank.wrapping_add(pair.offsets[usize::from(direction)]);
    let mut next = state.map(|cell| if cell == next_blank { blank } else { cell });
    next[0] = next_blank;
    (pair.displacements[0][next_blank] != WALL).then_some(next)
}

/// If `state` fills a 2x2 block, returns the four moves around it that take the first tile to the
/// second one's cell.
fn find_rotation(pair: &BoardPair, state: SetupState) -> Option<[PairMove; 4]> {
    let turns = [0, 1].into_iter().flat_map(|vertical| {
        [2, 3].map(|horizontal| [[vertical, horizontal], [horizontal, vertical]])
    });
    let mut rotations = turns
        .flatten()
        .map(|[first, second]| [first, second, invert_move(first), invert_move(second)]);
    rotations.find(|rotation| {
        let rotated = rotation.iter().try_fold(state, |state, &direction| {
            apply_direction(pair, state, direction)
        });
        rotated == Some([state[0], state[2], state[3], state[1]])
    })
}

/// Weighted A*. Returns the directions that gather `start` in a 2x2 block, and the resulting state.
fn find_setup(pair: &BoardPair, start: SetupState) -> Option<(Vec<PairMove>, SetupState)> {
    let estimate_moves = |[blank, first, second, third]: SetupState| {
        let sides = [(first, second), (second, third), (third, first)]
            .map(|(from, to)| pair.compute_distance(from, to));
        // In a block, the sides add up to 4.
        let spread = (sides.iter().sum::<usize>() - 4) / 2;
        // The blank should go to the tile that is farthest from the other two.
        let shortest_side = (0..3).min_by_key(|&index| sides[index]).unwrap_or(0);
        let outlier = [third, first, second][shortest_side];
        spread * MOVES_PER_TILE_STEP + 2 * pair.compute_distance(blank, outlier)
    };
    // Entries are (state, parent index, direction from the parent, depth).
    let mut nodes = vec![(start, 0, 0, 0)];
    let mut visited = FxHashSet::from_iter([start]);
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((_, mut index))) = queue.pop().filter(|_| nodes.len() < MAX_SETUP_STATES)
    {
        let (state, _, _, depth) = nodes[index];
        if find_rotation(pair, state).is_some() {
            let mut directions = Vec::new();
            while index > 0 {
                directions.push(nodes[index].2);
                index = nodes[index].1;
            }
            directions.reverse();
            return Some((directions, state));
        }
        for direction in 0..4 {
            if let Some(next) = apply_direction(pair, state, direction)
                && visited.insert(next)
            {
                queue.push(Reverse((depth + 1 + estimate_moves(next), nodes.len())));
                nodes.push((next, index, direction, depth + 1));
            }
        }
    }
    None
}
