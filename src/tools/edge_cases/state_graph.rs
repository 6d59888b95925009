//! The graph of the boards nearest to a goal. On 3x3 it contains every solvable board.

use rustc_hash::FxHashMap;

use crate::board::moves::Move;
use crate::board::path::Replay;
use crate::board::shape::Tile;
use crate::tools::test_case::OwnedPuzzle;

/// The search stops once all stored boards together have this many cells.
const MAX_TOTAL_CELLS: usize = 2_000_000;

pub struct Vertex {
    pub board: Vec<Tile>,
    /// The distance from the goal.
    pub depth: u32,
    /// Vertex indexes, indexed by move. Incomplete in the last layers of a truncated graph.
    neighbors: [Option<u32>; 4],
}

impl Vertex {
    fn new(board: Vec<Tile>, depth: u32) -> Vertex {
        Vertex {
            board,
            depth,
            neighbors: [None; 4],
        }
    }

    pub fn neighbors(&self) -> impl Iterator<Item = usize> {
        let indexes = self.neighbors.into_iter().flatten();
        indexes.map(|index| index as usize)
    }

    /// Returns the indexes of the neighbors that are closer to the goal.
    pub fn find_parents(&self, graph: &[Vertex]) -> impl Iterator<Item = usize> {
        self.neighbors()
            .filter(|&neighbor| graph[neighbor].depth < self.depth)
    }
}

/// Returns the vertices in breadth-first order from `puzzle.goal`, which has index 0.
pub fn build_state_graph(puzzle: &OwnedPuzzle) -> Vec<Vertex> {
    let mut graph = vec![Vertex::new(puzzle.goal.clone(), 0)];
    let mut indexes = FxHashMap::from_iter([(puzzle.goal.clone(), 0)]);
    let mut index = 0;
    while index < graph.len() && graph.len() * puzzle.shape.cell_count() < MAX_TOTAL_CELLS {
        let mut replay = Replay::new(puzzle.shape, &graph[index].board);
        for direction in Move::ALL {
            let has_edge = graph[index].neighbors[direction as usize].is_some();
            if has_edge || replay.try_move(direction).is_none() {
                continue;
            }
            let neighbor = indexes.get(&replay.board).copied().unwrap_or_else(|| {
                indexes.insert(replay.board.clone(), graph.len());
                graph.push(Vertex::new(replay.board.clone(), graph[index].depth + 1));
                graph.len() - 1
            });
            graph[index].neighbors[direction as usize] = Some(neighbor as u32);
            graph[neighbor].neighbors[direction.back() as usize] = Some(index as u32);
            replay.make_move(direction.back());
        }
        index += 1;
    }
    graph
}
