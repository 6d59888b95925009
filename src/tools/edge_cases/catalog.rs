//! The edge cases: groups of cases that each expose a known bug of submitted solutions.

use crate::board::goal::Goal;
use crate::board::moves::Move;
use crate::board::path::Replay;
use crate::board::puzzle::flip_parity;
use crate::board::shape::{Shape, Tile};
use crate::input::format::Size;
use crate::input::queries::{Field, Query, QueryFormat};
use crate::problem::ProblemKind;
use crate::search::textbook::heuristic::Heuristic;
use crate::search::textbook::heuristic::Manhattan;
use crate::system::rng::Rng;
use crate::tools::edge_cases::deepest::{find_max_depth, get_depth_limit};
use crate::tools::edge_cases::faulty_search::find_counterexamples;
use crate::tools::edge_cases::state_graph::{Vertex, build_state_graph};
use crate::tools::generate::GenerateError;
use crate::tools::generate::depth::relocate_blank;
use crate::tools::generate::sampler::CaseSampler;
use crate::tools::test_case::{OwnedPuzzle, TestCase};

/// The limit on a group's boards for each goal after the first.
const MAX_BOARDS_PER_SECONDARY_GOAL: usize = 6;
const DEEPEST_BOARD_COUNT: usize = 8;
const HIGH_MANHATTAN_BOARD_COUNT: usize = 30;
/// Each board with a high Manhattan distance is the best of this many walks.
const GREEDY_WALK_COUNT: usize = 8;

type StartBoards = Vec<Vec<Tile>>;

pub struct EdgeCaseGroup {
    /// The test name that `race` reports.
    pub name: String,
    pub cases: Vec<TestCase>,
}

/// Returns the first and last two permutations, at the lengths where a rank overflows an integer
/// type.
pub fn create_query_groups(format: QueryFormat) -> Vec<EdgeCaseGroup> {
    let unrank_flags: &[bool] = if format.query_fields.contains(&Field::Kind) {
        &[false, true]
    } else {
        &[false]
    };
    let mut lengths = vec![1, 3, 13, 19, 21];
    lengths.retain(|&length| length < format.max_items);
    lengths.push(format.max_items);
    let mut groups = Vec::new();
    for length in lengths {
        let first: Vec<u32> = (0..length as u32).collect();
        let last: Vec<u32> = (0..length as u32).rev().collect();
        let mut permutations = vec![last.clone(), last, first.clone(), first];
        for adjacent in &mut permutations[1..3] {
            adjacent[length.saturating_sub(2)..].reverse();
        }
        permutations.dedup();
        let mut cases = Vec::new();
        for permutation in permutations {
            for &is_unrank in unrank_flags {
                cases.push(TestCase::Query(Query {
                    permutation: permutation.clone(),
                    is_unrank,
                }));
            }
        }
        let name = format!("the first and last permutations of {length}");
        groups.push(EdgeCaseGroup { name, cases });
    }
    groups
}

/// Returns the groups for a problem on boards. Each has the cases for all representative goals.
pub fn create_board_groups(
    sampler: &CaseSampler,
    rng: &mut Rng,
) -> Result<Vec<EdgeCaseGroup>, GenerateError> {
    let mut groups: Vec<EdgeCaseGroup> = Vec::new();
    for (goal_index, solved) in choose_goals(sampler, rng).iter().enumerate() {
        let is_first_goal = goal_index == 0;
        for (name, mut starts) in create_named_starts(sampler, solved, is_first_goal, rng)? {
            if !is_first_goal {
                starts.truncate(MAX_BOARDS_PER_SECONDARY_GOAL);
            }
            let mut cases = Vec::new();
            for start in starts {
                let puzzle = solved.with_start(start);
                if is_within_limits(sampler, &puzzle)? {
                    cases.push(TestCase::Puzzle(puzzle));
                }
            }
            match groups.iter_mut().find(|group| group.name == name) {
                Some(group) => group.cases.extend(cases),
                None => groups.push(EdgeCaseGroup {
                    name: name.into(),
                    cases,
                }),
            }
        }
    }
    Ok(groups)
}

/// Whether `puzzle` satisfies the depth limit for tests and the problem's constraints.
fn is_within_limits(sampler: &CaseSampler, puzzle: &OwnedPuzzle) -> Result<bool, GenerateError> {
    if let Some(depth_limit) = get_depth_limit(&sampler.problem, puzzle.shape)
        && puzzle.as_puzzle().is_solvable()
        && sampler
            .depth_sampler
            .find_distance(puzzle, depth_limit)?
            .is_none()
    {
        return Ok(false);
    }
    sampler.satisfies_constraints(puzzle)
}

/// Returns a solved puzzle for each representative shape and goal of the problem.
fn choose_goals(sampler: &CaseSampler, rng: &mut Rng) -> Vec<OwnedPuzzle> {
    let (input, constraints) = (&sampler.problem.input, &sampler.problem.constraints);
    let (min_side, max_side) = constraints.side_range;
    let dimensions = match input.size {
        Size::Fixed(shape) => vec![(shape.row_count, shape.column_count)],
        Size::Side => [3, min_side, 4 + usize::from(constraints.has_odd_sides)]
            .map(|side| (side, side))
            .into(),
        _ => {
            let largest = (4, max_side.min(5));
            vec![(3, 3), (2, 2), (2, 3), (3, 2), (3, 4), (4, 3), largest]
        }
    };
    let mut goals = Vec::new();
    for (row_count, column_count) in dimensions {
        goals.extend(sampler.create_solved_puzzle(Shape {
            row_count,
            column_count,
        }));
    }
    if goals.is_empty() {
        goals.push(sampler.draw_solved_puzzle(rng));
    }
    if input.goal.is_none() {
        // Goals with unsorted tiles and the blank outside the corners.
        let shape = goals[goals.len() - 1].shape;
        if let Some(goal) = Goal::Snail.to_tiles(shape) {
            goals.push(OwnedPuzzle::from_goal(shape, goal));
        }
        let mut shuffled = vec![0; shape.cell_count()];
        rng.fill_permutation(&mut shuffled);
        let goal = relocate_blank(&shuffled, 1 % shape.cell_count());
        goals.push(OwnedPuzzle::from_goal(shape, goal));
    }
    goals
}

/// Returns the name and the start boards of each group, for the goal of `solved`.
fn create_named_starts(
    sampler: &CaseSampler,
    solved: &OwnedPuzzle,
    is_first_goal: bool,
    rng: &mut Rng,
) -> Result<Vec<(&'static str, StartBoards)>, GenerateError> {
    let (solvable, unsolvable) = create_parity_starts(solved);
    let shallow = draw_distinct_starts(sampler, solved, &[1, 1, 1, 1, 2, 2, 2, 2], rng)?;
    let mut groups = vec![
        ("the solved board", vec![solved.goal.clone()]),
        ("boards one or two moves from the goal", shallow),
        ("boards with no solution", unsolvable),
        ("boards with the blank in each place", solvable),
    ];
    if sampler.problem.kind != ProblemKind::ShortestPath {
        return Ok(groups);
    }

    let deepest = draw_deepest_starts(sampler, solved, rng)?;
    groups.push(("the farthest boards", deepest));
    let cell_count = solved.shape.cell_count();
    if cell_count <= 64 && (is_first_goal || cell_count >= 9) {
        let graph = build_state_graph(solved);
        let get_boards = |vertices: Vec<usize>| {
            let boards = vertices.iter().map(|&vertex| graph[vertex].board.clone());
            boards.collect()
        };
        let branching = get_boards(find_branching_vertices(&graph));
        groups.push(("boards with several shortest paths", branching));
        let threads = &sampler.depth_sampler.solver.resources.threads;
        let adversarial = get_boards(find_counterexamples(solved, &graph, threads));
        groups.push(("boards on which a longer way looks as good", adversarial));
    }
    if let Some(depth_limit) = get_depth_limit(&sampler.problem, solved.shape) {
        let starts = (0..HIGH_MANHATTAN_BOARD_COUNT)
            .map(|_| draw_high_manhattan_start(solved, depth_limit, rng))
            .collect();
        groups.push(("far boards whose tiles can go almost straight home", starts));
    }
    Ok(groups)
}

/// Returns `(solvable, unsolvable)` start boards that expose an incorrect parity rule, or a blank
/// that wraps around the end of a row.
fn create_parity_starts(solved: &OwnedPuzzle) -> (StartBoards, StartBoards) {
    let shape = solved.shape;
    let (cell_count, width) = (shape.cell_count(), shape.column_count);
    let last_row_start = cell_count - width;
    let mut blank_cells = vec![0, cell_count - 1, last_row_start, width - 1];
    blank_cells.push(width % cell_count);
    blank_cells.extend(0..cell_count.min(16));
    blank_cells.extend(last_row_start.checked_sub(1));

    let mut starts = vec![solved.goal.clone()];
    for cell in blank_cells {
        starts.push(relocate_blank(&solved.goal, cell));
    }
    for goal in [Goal::Last, Goal::First, Goal::Snail] {
        starts.extend(goal.to_tiles(shape));
    }
    // Three tiles in pairwise linear conflict.
    let mut reversed = solved.goal.clone();
    reversed[..width.min(3)].reverse();
    starts.push(reversed);

    let mut solvable = Vec::new();
    let mut unsolvable = Vec::new();
    for start in starts {
        let mut puzzle = solved.with_start(start);
        for _ in 0..2 {
            let list = if puzzle.as_puzzle().is_solvable() {
                &mut solvable
            } else {
                &mut unsolvable
            };
            if puzzle.start != puzzle.goal && !list.contains(&puzzle.start) {
                list.push(puzzle.start.clone());
            }
            flip_parity(&mut puzzle.start);
        }
    }
    (solvable, unsolvable)
}

/// Returns vertices with several optimal first moves: the first 8, and up to 12 evenly spaced
/// among the rest.
fn find_branching_vertices(graph: &[Vertex]) -> Vec<usize> {
    let vertices: Vec<usize> = (0..graph.len())
        .filter(|&vertex| graph[vertex].find_parents(graph).count() > 1)
        .collect();
    let (first, rest) = vertices.split_at(vertices.len().min(8));
    let sample = rest.iter().step_by(rest.len().div_ceil(12).max(1));
    first.iter().chain(sample).copied().collect()
}

/// Draws one start board for each of `depths`, omitting duplicates and depths without boards.
fn draw_distinct_starts(
    sampler: &CaseSampler,
    solved: &OwnedPuzzle,
    depths: &[u32],
    rng: &mut Rng,
) -> Result<StartBoards, GenerateError> {
    let mut starts = Vec::new();
    for &depth in depths {
        if let Some(start) = sampler.depth_sampler.draw_start(solved, depth, rng)?
            && !starts.contains(&start)
        {
            starts.push(start);
        }
    }
    Ok(starts)
}

/// Draws boards on both sides of the problem's `max_moves`, then boards of the maximum depth.
fn draw_deepest_starts(
    sampler: &CaseSampler,
    solved: &OwnedPuzzle,
    rng: &mut Rng,
) -> Result<StartBoards, GenerateError> {
    let max_moves = sampler.problem.max_moves;
    let max_depth = find_max_depth(sampler, solved, rng)?;
    let mut depths = vec![max_depth * 2 / 3];
    if max_moves < max_depth {
        depths.extend([0, 1, 0, 1, 2].map(|excess| max_moves + excess));
    }
    depths.extend([max_depth, max_depth.saturating_sub(1)].repeat(DEEPEST_BOARD_COUNT / 2));
    draw_distinct_starts(sampler, solved, &depths, rng)
}

/// Returns the end of a walk of `move_count` moves that greedily maximizes the Manhattan distance.
/// An admissible search solves it quickly, whereas an inflated estimate makes the initial bound
/// far exceed the distance.
fn draw_high_manhattan_start(solved: &OwnedPuzzle, move_count: u32, rng: &mut Rng) -> Vec<Tile> {
    let manhattan = Manhattan::new(solved.shape, &solved.goal);
    let walks = (0..GREEDY_WALK_COUNT).map(|_| {
        let mut replay = Replay::new(solved.shape, &solved.goal);
        let mut estimate = 0;
        let mut reverse_direction = None;
        for _ in 0..move_count {
            let mut candidates = Vec::new();
            for direction in Move::ALL {
                let old_blank = replay.blank;
                if Some(direction) != reverse_direction && replay.try_move(direction).is_some() {
                    let new_estimate =
                        manhattan.update(estimate, &replay.board, replay.blank, old_blank);
                    candidates.push((new_estimate, rng.draw_index(1000), direction));
                    replay.make_move(direction.back());
                }
            }
            let (new_estimate, _, direction) = candidates
                .into_iter()
                .max()
                .expect("the board has at least two rows and two columns");
            replay.make_move(direction);
            estimate = new_estimate;
            reverse_direction = Some(direction.back());
        }
        (estimate, replay.board)
    });
    let (_, board) = walks.max().expect("`GREEDY_WALK_COUNT` is positive");
    board
}
