//! Finds the path to a board at the maximum distance from the start.
//!
//! Breadth-first search enqueues boards in the order of their first shortest paths. The last board
//! enqueued is therefore a farthest one, and among those its path is lexicographically last.

use crate::board::goal::build_ordered_board;
use crate::board::moves::{Move, NeighborTable};
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, find_blank};
use crate::board::state::{IndexedState, MAX_INDEXED_CELLS, StateSpace};
use crate::search::Solution;

#[derive(Clone, Copy)]
struct QueueNode {
    state: IndexedState,
    parent_index: u32,
    blank: u8,
    /// The move from the parent.
    direction: Move,
}

/// Caches the paths for one shape.
#[derive(Default)]
pub struct FarthestPathCache {
    /// Indexed by the cell of the start's blank, which alone determines the path.
    paths: [Option<Vec<Move>>; MAX_INDEXED_CELLS],
}

impl FarthestPathCache {
    /// Ignores `puzzle.goal`.
    pub fn find_path(&mut self, puzzle: Puzzle) -> Solution {
        let blank = find_blank(puzzle.start);
        let path = self.paths[blank].get_or_insert_with(|| find_farthest_path(puzzle.shape, blank));
        Solution::from_path(path.clone())
    }
}

/// `start_blank` is the cell of the start's blank. `shape` must have a state index.
pub fn find_farthest_path(shape: Shape, start_blank: usize) -> Vec<Move> {
    let space = StateSpace::new(shape);
    let start = &build_ordered_board(shape, start_blank);
    let root = space.encode_board(start, start);
    let neighbors = NeighborTable::new(shape);
    let mut is_queued = vec![false; space.state_count];
    is_queued[root.index()] = true;
    let root_node = QueueNode {
        state: root,
        parent_index: 0,
        blank: start_blank as u8,
        direction: Move::Up,
    };
    // Every reachable state is enqueued once. The extra node receives the last rejected successor.
    let mut queue = vec![root_node; space.state_count + 1];
    let mut queue_length = 1;
    for parent_index in 0..space.state_count {
        let QueueNode { state, blank, .. } = queue[parent_index];
        for direction in Move::ALL {
            if let Some(to) = neighbors.get_neighbor(blank.into(), direction) {
                let successor = space.move_blank(state, blank.into(), to);
                // Branchless, because a branch on `is_queued` would be unpredictable.
                queue[queue_length] = QueueNode {
                    state: successor,
                    parent_index: parent_index as u32,
                    blank: to as u8,
                    direction,
                };
                let was_queued = std::mem::replace(&mut is_queued[successor.index()], true);
                queue_length += usize::from(!was_queued);
            }
        }
    }

    let mut path = Vec::new();
    let mut index = queue_length - 1;
    while index > 0 {
        path.push(queue[index].direction);
        index = queue[index].parent_index as usize;
    }
    path.reverse();
    path
}
