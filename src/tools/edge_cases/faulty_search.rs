//! Finds boards on which a subtly incorrect A* returns a suboptimal path.
//!
//! Published solutions count the blank in a heuristic, add two for every pair in a linear conflict,
//! or never decrease the cost of a queued board. Whether such a search fails on a board depends
//! mostly on its tie-breaking. So each bug is simulated with several tie-breaking rules, and
//! counterexamples are collected for every combination.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::convert::Infallible;

use crate::board::permutation::invert_permutation;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::search::textbook::heuristic::Heuristic;
use crate::search::textbook::heuristic::Manhattan;
use crate::search::textbook::heuristic::Misplaced;
use crate::system::threads::Threads;
use crate::tools::edge_cases::state_graph::Vertex;
use crate::tools::test_case::OwnedPuzzle;

const MAX_EXPANSIONS_PER_SEARCH: usize = 150_000;
const MAX_BOARDS_PER_SEARCH: usize = 2;
/// The length limit of each list that [`find_overestimated_boards`] returns.
const MAX_BOARDS_PER_LIST: usize = 6;

/// When a search adds a vertex to its closed set.
#[derive(Clone, Copy, PartialEq)]
enum ClosePolicy {
    /// A vertex is never re-expanded, which is correct only with a consistent heuristic.
    OnExpansion,
    /// A vertex is never re-queued, even with a lower cost.
    OnEnqueue,
}

#[derive(Clone, Copy)]
enum TieBreak {
    Deepest,
    Shallowest,
    Oldest,
    Newest,
    /// Lexicographic board order, as in a heap of tuples that contain the board.
    Lexicographic,
    Pseudorandom,
}

const TIE_BREAKS: [TieBreak; 6] = [
    TieBreak::Deepest,
    TieBreak::Shallowest,
    TieBreak::Oldest,
    TieBreak::Newest,
    TieBreak::Lexicographic,
    TieBreak::Pseudorandom,
];

/// Returns indexes into `graph`, interleaved so that a short prefix covers many bugs.
pub fn find_counterexamples(
    solved: &OwnedPuzzle,
    graph: &[Vertex],
    threads: &Threads,
) -> Vec<usize> {
    let heuristics = evaluate_heuristics(solved, graph);
    let mut lists = Vec::new();
    let mut variants = Vec::new();
    for (estimates, is_admissible) in &heuristics {
        let close_policy = if *is_admissible {
            ClosePolicy::OnEnqueue
        } else {
            lists.extend(find_overestimated_boards(graph, estimates));
            ClosePolicy::OnExpansion
        };
        variants.extend(TIE_BREAKS.map(|tie_break| (estimates, close_policy, tie_break)));
    }
    let simulate_variant = |index: usize| {
        let (estimates, close_policy, tie_break) = variants[index];
        let search = FaultySearch {
            graph,
            estimates,
            close_policy,
            tie_break,
            closed_marks: vec![0; graph.len()],
            expansion_count: 0,
        };
        search.find_failing_starts()
    };
    let Ok(()) = threads.map_in_order(variants.len(), simulate_variant, |_, starts| {
        lists.push(starts);
        Ok::<_, Infallible>(())
    });

    let mut counterexamples = Vec::new();
    for index in 0..MAX_BOARDS_PER_LIST {
        for &vertex in lists.iter().filter_map(|list| list.get(index)) {
            if !counterexamples.contains(&vertex) {
                counterexamples.push(vertex);
            }
        }
    }
    counterexamples
}

/// Returns `(estimates, is_admissible)` for each heuristic. `estimates` is indexed by vertex.
fn evaluate_heuristics(solved: &OwnedPuzzle, graph: &[Vertex]) -> [(Vec<u32>, bool); 5] {
    let (shape, goal) = (solved.shape, &solved.goal);
    let manhattan = Manhattan::new(shape, goal);
    let misplaced = Misplaced { goal };
    let goal_positions = invert_permutation(goal);
    let admissibility = [false, false, false, true, true];
    let mut heuristics = admissibility.map(|is_admissible| (Vec::new(), is_admissible));
    for Vertex { board, .. } in graph {
        let manhattan_distance = manhattan.estimate(board);
        let misplaced_count = misplaced.estimate(board);
        let blank_distance = shape.compute_distance(find_blank(board), goal_positions[0]) as u32;
        let values = [
            manhattan_distance + blank_distance,
            misplaced_count + blank_distance.min(1),
            manhattan_distance + 2 * count_conflicting_pairs(shape, &goal_positions, board),
            manhattan_distance,
            misplaced_count,
        ];
        for ((estimates, _), value) in heuristics.iter_mut().zip(values) {
            estimates.push(value);
        }
    }
    heuristics
}

/// Counts the pairs of tiles that are in their goal row or column, but in reversed order.
fn count_conflicting_pairs(shape: Shape, goal_positions: &[usize], board: &[Tile]) -> u32 {
    let width = shape.column_count;
    let mut pair_count = 0;
    for (cell, &tile) in board.iter().enumerate().filter(|&(_, &tile)| tile != 0) {
        let goal_position = goal_positions[tile as usize];
        let has_conflict = |other_cell: usize, get_line: &dyn Fn(usize) -> usize| {
            let other_goal_position = goal_positions[board[other_cell] as usize];
            board[other_cell] != 0
                && other_goal_position < goal_position
                && [goal_position, other_goal_position].map(get_line) == [get_line(cell); 2]
        };
        let row_end = (cell / width + 1) * width;
        pair_count += (cell + 1..row_end)
            .filter(|&other_cell| has_conflict(other_cell, &|cell| cell / width))
            .count();
        pair_count += (cell + width..board.len())
            .step_by(width)
            .filter(|&other_cell| has_conflict(other_cell, &|cell| cell % width))
            .count();
    }
    pair_count as u32
}

/// Samples three lists of vertices. The *bottleneck* of a path is its maximum `g + h`.
///
/// 1. A path two moves longer has a lower bottleneck than every shortest path. Every search fails.
/// 2. Such a path has an equal bottleneck. Some searches fail.
/// 3. The estimate exceeds the distance. Some searches fail.
fn find_overestimated_boards(graph: &[Vertex], estimates: &[u32]) -> [Vec<usize>; 3] {
    // The minimum bottleneck over each vertex's shortest paths. Parents precede their children.
    let mut optimal_bottlenecks = vec![0; graph.len()];
    for (index, vertex) in graph.iter().enumerate() {
        let bottlenecks = vertex
            .find_parents(graph)
            .map(|parent| optimal_bottlenecks[parent] + 1);
        optimal_bottlenecks[index] = bottlenecks.min().unwrap_or(0).max(estimates[index]);
    }
    // The minimum bottleneck over the paths that are two moves longer.
    let mut suboptimal_bottlenecks = vec![u32::MAX / 2; graph.len()];
    for (index, vertex) in graph.iter().enumerate().skip(1) {
        let bottlenecks = vertex.neighbors().map(|neighbor| {
            if graph[neighbor].depth < vertex.depth {
                suboptimal_bottlenecks[neighbor] + 1
            } else {
                optimal_bottlenecks[neighbor] + 1
            }
        });
        suboptimal_bottlenecks[index] = bottlenecks.min().unwrap_or(0).max(estimates[index]);
    }
    let sample_matches = |is_match: &dyn Fn(usize) -> bool| {
        let matches: Vec<usize> = (1..graph.len()).filter(|&index| is_match(index)).collect();
        let stride = matches.len().div_ceil(MAX_BOARDS_PER_LIST).max(1);
        matches.into_iter().step_by(stride).collect()
    };
    [
        sample_matches(&|index| suboptimal_bottlenecks[index] < optimal_bottlenecks[index]),
        sample_matches(&|index| suboptimal_bottlenecks[index] == optimal_bottlenecks[index]),
        sample_matches(&|index| estimates[index] > graph[index].depth),
    ]
}

/// An A* on `graph` that never reopens a closed vertex.
struct FaultySearch<'a> {
    graph: &'a [Vertex],
    estimates: &'a [u32],
    close_policy: ClosePolicy,
    tie_break: TieBreak,
    /// Indexed by vertex: the start vertex of the last search that closed it.
    closed_marks: Vec<u32>,
    expansion_count: usize,
}

impl FaultySearch<'_> {
    /// Returns start vertices from which the search finds a suboptimal path. The stride grows with
    /// the index, so that the expansion limit also covers deep boards.
    fn find_failing_starts(mut self) -> Vec<usize> {
        let mut failing_starts = Vec::new();
        let mut start = 1;
        while start < self.graph.len()
            && self.expansion_count < MAX_EXPANSIONS_PER_SEARCH
            && failing_starts.len() < MAX_BOARDS_PER_SEARCH
        {
            if self.find_path_length(start) > self.graph[start].depth {
                failing_starts.push(start);
            }
            start += 1 + start / 500;
        }
        failing_starts
    }

    /// Returns the length of the path found from `start` to the goal, or 0 if none is found.
    fn find_path_length(&mut self, start: usize) -> u32 {
        let mark = start as u32;
        let mut open = BinaryHeap::from([Reverse((0, 0, 0, start))]);
        let mut push_count = 0;
        while let Some(Reverse((_, _, cost, vertex))) = open.pop() {
            if vertex == 0 {
                return cost;
            }
            let was_closed = std::mem::replace(&mut self.closed_marks[vertex], mark) == mark;
            if was_closed && self.close_policy == ClosePolicy::OnExpansion {
                continue;
            }
            self.expansion_count += 1;
            for neighbor in self.graph[vertex].neighbors() {
                if self.closed_marks[neighbor] == mark {
                    continue;
                }
                if self.close_policy == ClosePolicy::OnEnqueue {
                    self.closed_marks[neighbor] = mark;
                }
                push_count += 1;
                let priority = cost + 1 + self.estimates[neighbor];
                let tie_key = self.compute_tie_key(neighbor, cost + 1, push_count);
                open.push(Reverse((priority, tie_key, cost + 1, neighbor)));
            }
        }
        0
    }

    /// Among vertices of equal priority, the one with the lowest key is expanded first.
    fn compute_tie_key(&self, vertex: usize, cost: u32, push_count: u64) -> u64 {
        match self.tie_break {
            TieBreak::Deepest => u64::from(u32::MAX - cost) << 32 | push_count,
            TieBreak::Shallowest => u64::from(cost) << 32 | push_count,
            TieBreak::Oldest => push_count,
            TieBreak::Newest => u64::MAX - push_count,
            TieBreak::Lexicographic => {
                let tiles = self.graph[vertex].board.iter().take(10);
                tiles.fold(0, |key, &tile| key << 6 | u64::from(tile))
            }
            TieBreak::Pseudorandom => push_count.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        }
    }
}
