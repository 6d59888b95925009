//! The statistics of the textbook methods, compared with those of naive implementations.

use std::collections::{HashSet, VecDeque};

use serde_json::Value;

use crate::boards::{GOAL_LAST, apply_path, compute_manhattan, format_board, parse_tiles};
use crate::command::{capture_stdout, generate_input, run_ninegrid};
use crate::oracle::{Oracle, Tiles, apply_move};

#[derive(Debug, Default, PartialEq)]
struct NodeCounts {
    expanded: u64,
    generated: u64,
    max_frontier: u64,
}

impl NodeCounts {
    fn from_json(record: &Value) -> NodeCounts {
        NodeCounts {
            expanded: record["expanded"].as_u64().unwrap(),
            generated: record["generated"].as_u64().unwrap(),
            max_frontier: record["frontier"].as_u64().unwrap(),
        }
    }

    /// Records the expansion of `board`, and returns its successors other than `parent`.
    fn expand_node(&mut self, board: &[u8], parent: &[u8], frontier_size: usize) -> Vec<Tiles> {
        let successors: Vec<_> = "udlr"
            .chars()
            .filter_map(|direction| apply_move(board, 3, direction))
            .filter(|successor| successor != parent)
            .collect();
        self.expanded += 1;
        self.generated += successors.len() as u64;
        self.max_frontier = self.max_frontier.max(frontier_size as u64);
        successors
    }
}

fn generate_boards(depth_range: &str) -> Vec<Tiles> {
    let input = generate_input(&format!(
        "--goal last --cases 12 --seed 1 --depth {depth_range}"
    ));
    assert_eq!(input.lines().count(), 12);
    input.lines().map(parse_tiles).collect()
}

fn solve_to_json(method: &str, board: &[u8]) -> Value {
    let options = format!("--goal last --json --path --algo {method}");
    capture_stdout(&options, format_board(board))
        .parse()
        .unwrap()
}

/// Runs BFS or DFS, with the goal test at generation time.
fn run_uninformed_search(start: &[u8], is_breadth_first: bool) -> NodeCounts {
    let mut counts = NodeCounts::default();
    let mut visited = HashSet::from([start.to_vec()]);
    let mut frontier = VecDeque::from([(start.to_vec(), Vec::new())]);
    loop {
        let frontier_size = frontier.len();
        let node = if is_breadth_first {
            frontier.pop_front()
        } else {
            frontier.pop_back()
        };
        let (board, parent) = node.unwrap();
        let mut successors = counts.expand_node(&board, &parent, frontier_size);
        if successors.contains(&GOAL_LAST.to_vec()) {
            return counts;
        }
        if !is_breadth_first {
            successors.reverse();
        }
        for successor in successors {
            if visited.insert(successor.clone()) {
                frontier.push_back((successor, board.clone()));
            }
        }
    }
}

/// Runs best-first search on `compute_f(g, h)`, breaking ties in LIFO order.
fn run_best_first(start: &[u8], compute_f: fn(usize, usize) -> usize) -> NodeCounts {
    let mut counts = NodeCounts::default();
    let mut closed = HashSet::new();
    let mut frontier = vec![(start.to_vec(), Vec::new(), 0)];
    loop {
        let frontier_size = frontier.len();
        let best_index = (0..frontier_size).rev().min_by_key(|&index| {
            let (board, _, g) = &frontier[index];
            compute_f(*g, compute_manhattan(board, &GOAL_LAST, 3))
        });
        let (board, parent, g) = frontier.remove(best_index.unwrap());
        if board == GOAL_LAST {
            return counts;
        }
        if closed.insert(board.clone()) {
            for successor in counts.expand_node(&board, &parent, frontier_size) {
                frontier.push((successor, board.clone(), g + 1));
            }
        }
    }
}

/// Runs one IDA* iteration, and returns whether it reaches the goal. The frontier is the path.
fn search_to_bound(
    board: &[u8],
    parent: &[u8],
    g: usize,
    bound: usize,
    counts: &mut NodeCounts,
) -> bool {
    if g + compute_manhattan(board, &GOAL_LAST, 3) > bound {
        return false;
    }
    if board == GOAL_LAST {
        return true;
    }
    let successors = counts.expand_node(board, parent, g + 1);
    successors
        .iter()
        .any(|successor| search_to_bound(successor, board, g + 1, bound, counts))
}

#[test]
fn node_counts_match_naive_searches() {
    for board in generate_boards("1-16") {
        let mut idastar_counts = NodeCounts::default();
        let mut bound = compute_manhattan(&board, &GOAL_LAST, 3);
        while !search_to_bound(&board, &[], 0, bound, &mut idastar_counts) {
            bound += 2;
        }
        let expected_counts = [
            ("bfs", run_uninformed_search(&board, true)),
            ("dfs", run_uninformed_search(&board, false)),
            (
                "astar --heuristic manhattan",
                run_best_first(&board, |g, h| g + h),
            ),
            (
                "astar --heuristic manhattan --weight 2",
                run_best_first(&board, |g, h| g + 2 * h),
            ),
            (
                "greedy --heuristic manhattan",
                run_best_first(&board, |_, h| h),
            ),
            ("idastar --heuristic manhattan", idastar_counts),
        ];
        for (method, expected) in expected_counts {
            let actual = NodeCounts::from_json(&solve_to_json(method, &board));
            assert_eq!(actual, expected, "{method} on {board:?}");
        }
    }
}

#[test]
fn paths_reach_goal_and_are_shortest_when_reported_optimal() {
    let oracle = Oracle::new(&GOAL_LAST, 3);
    let methods = [
        ("dfs", false),
        ("greedy", false),
        ("astar --weight 1.5", false),
        ("idastar --weight 3", false),
        ("astar --heuristic none", true),
        ("idastar --heuristic none", true),
        ("astar --heuristic patterns", true),
        ("idastar --heuristic patterns", true),
    ];
    for board in generate_boards("10-22") {
        let distance = u64::from(oracle.distances[&board]);
        for (method, is_optimal) in methods {
            let record = solve_to_json(method, &board);
            let path = record["path"].as_str().unwrap();
            assert_eq!(apply_path(&board, 3, path).unwrap(), GOAL_LAST, "{method}");
            assert_eq!(record["moves"], path.len(), "{method}");
            assert!(record["bound"].as_u64().unwrap() <= distance, "{method}");
            assert_eq!(record["optimal"], is_optimal, "{method}");
            assert!(!is_optimal || record["moves"] == distance, "{method}");
        }
    }
}

#[test]
fn trace_has_one_line_per_expansion() {
    let output = run_ninegrid("--goal last --algo astar --trace --json", "162053478");
    assert_eq!(output.exit_code, 0);
    let record: Value = output.stdout.parse().unwrap();
    assert_eq!(record["expanded"], output.stderr.lines().count());
    assert!(output.stderr.starts_with("1 6 2/0 5 3/4 7 8  g=0 h="));
}
