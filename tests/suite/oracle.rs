//! The reference implementation: a naive BFS over whole boards. It shares no code with the solver.

use std::collections::{HashMap, VecDeque};

/// A board in row-major order, with 0 for the blank.
pub type Tiles = Vec<u8>;

pub fn find_blank(board: &[u8]) -> usize {
    board.iter().position(|&tile| tile == 0).unwrap()
}

/// Moves the blank in `direction` (`u`, `d`, `l` or `r`). Returns `None` if the move is illegal.
pub fn apply_move(board: &[u8], column_count: usize, direction: char) -> Option<Tiles> {
    let blank_index = find_blank(board);
    let target_index = match direction {
        'u' if blank_index >= column_count => blank_index - column_count,
        'd' if blank_index + column_count < board.len() => blank_index + column_count,
        'l' if !blank_index.is_multiple_of(column_count) => blank_index - 1,
        'r' if blank_index % column_count != column_count - 1 => blank_index + 1,
        _ => return None,
    };
    let mut board = board.to_vec();
    board.swap(blank_index, target_index);
    Some(board)
}

/// Returns every permutation of `0..item_count`, in lexicographic order.
pub fn list_permutations(item_count: usize) -> Vec<Tiles> {
    let mut prefixes = vec![Tiles::new()];
    for _ in 0..item_count {
        for prefix in std::mem::take(&mut prefixes) {
            for item in (0..item_count as u8).filter(|item| !prefix.contains(item)) {
                prefixes.push([&prefix[..], &[item]].concat());
            }
        }
    }
    prefixes
}

pub struct Oracle {
    column_count: usize,
    /// The distance to the goal of every solvable board.
    pub distances: HashMap<Tiles, u32>,
}

impl Oracle {
    pub fn new(goal: &[u8], column_count: usize) -> Oracle {
        let mut oracle = Oracle {
            column_count,
            distances: HashMap::from([(goal.to_vec(), 0)]),
        };
        let mut queue = VecDeque::from([goal.to_vec()]);
        while let Some(board) = queue.pop_front() {
            let distance = oracle.distances[&board];
            for direction in "udlr".chars() {
                if let Some(successor) = apply_move(&board, column_count, direction)
                    && !oracle.distances.contains_key(&successor)
                {
                    oracle.distances.insert(successor.clone(), distance + 1);
                    queue.push_back(successor);
                }
            }
        }
        oracle
    }

    /// Returns each direction in `order` that reduces the distance of `board`, with its successor.
    fn list_optimal_moves(&self, board: &[u8], order: &str) -> Vec<(char, Tiles)> {
        order
            .chars()
            .filter_map(|direction| {
                Some((direction, apply_move(board, self.column_count, direction)?))
            })
            .filter(|(_, successor)| self.distances[successor] < self.distances[board])
            .collect()
    }

    /// Returns the lexicographically first shortest path, with directions compared by `order`.
    pub fn find_first_path(&self, board: &[u8], order: &str) -> String {
        let mut path = String::new();
        let mut board = board.to_vec();
        while self.distances[&board] > 0 {
            let (direction, successor) = self.list_optimal_moves(&board, order).remove(0);
            path.push(direction);
            board = successor;
        }
        path
    }

    /// Returns every shortest path, sorted lexicographically by `order`.
    pub fn list_shortest_paths(&self, board: &[u8], order: &str) -> Vec<String> {
        if self.distances[board] == 0 {
            return vec![String::new()];
        }
        let mut paths = Vec::new();
        for (direction, successor) in self.list_optimal_moves(board, order) {
            for suffix in self.list_shortest_paths(&successor, order) {
                paths.push(format!("{direction}{suffix}"));
            }
        }
        paths
    }

    /// Returns the expected output for `starts`, with the first shortest paths if `order` is set.
    pub fn format_answers(&self, starts: &[Tiles], order: Option<&str>) -> String {
        let format_answer = |start: &Tiles| match (self.distances.get(start), order) {
            (None, _) => "Impossible\n".into(),
            (Some(&distance), Some(order)) if distance > 0 => {
                format!("{distance} {}\n", self.find_first_path(start, order))
            }
            (Some(distance), _) => format!("{distance}\n"),
        };
        starts.iter().map(format_answer).collect()
    }
}
