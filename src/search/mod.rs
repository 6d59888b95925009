//! The search algorithms. [`solver::PuzzleSolver`] selects one for each puzzle.

pub mod all_paths;
pub mod bidirectional;
mod early_stop;
mod exact;
pub mod pattern_db;
pub mod quick;
mod selection;
pub mod solver;
pub mod textbook;

use crate::board::moves::Move;
use crate::board::path::MoveOrder;
use crate::system::monitor::SearchError;

#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    /// The search returns `Ok(None)` if the distance exceeds this.
    pub max_moves: u32,
    /// If set, the search also returns the lexicographically first shortest path in this order.
    pub order: Option<MoveOrder>,
}

impl SearchOptions {
    /// Requests the distance without a path.
    pub const DISTANCE_ONLY: SearchOptions = SearchOptions::with_max_moves(u32::MAX);

    /// Requests the distance without a path, if it is at most `max_moves`.
    pub const fn with_max_moves(max_moves: u32) -> SearchOptions {
        SearchOptions {
            max_moves,
            order: None,
        }
    }

    /// Requests the first shortest path in `order`.
    pub const fn with_path(order: MoveOrder) -> SearchOptions {
        SearchOptions {
            max_moves: u32::MAX,
            order: Some(order),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    pub move_count: u32,
    /// May be empty if [`SearchOptions::order`] is `None`.
    pub path: Vec<Move>,
}

impl Solution {
    pub fn from_path(path: Vec<Move>) -> Solution {
        Solution {
            move_count: path.len() as u32,
            path,
        }
    }

    pub fn without_path(move_count: u32) -> Solution {
        Solution {
            move_count,
            path: Vec::new(),
        }
    }
}

/// `Ok(None)` means that no solution has at most [`SearchOptions::max_moves`] moves.
pub type SearchResult = Result<Option<Solution>, SearchError>;
