//! The state graph of a solvable puzzle, and the state encodings for each board size.

use std::hash::Hash;

use crate::board::goal::list_tiles_by_label;
use crate::board::moves::{Move, NeighborTable};
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::board::state::{IndexedState, StateSpace};

pub trait StateEncoding {
    type State: Clone + Eq + Hash;

    fn encode_board(&self, board: &[Tile]) -> Self::State;

    fn decode_state(&self, state: &Self::State, out: &mut [Tile]);

    /// Returns `state` after the blank moves from cell `from` to the adjacent cell `to`.
    fn move_blank(&self, state: &Self::State, from: usize, to: usize) -> Self::State;

    /// The number of state indexes, or 0 if the encoding has none.
    fn index_count(&self) -> usize {
        0
    }

    /// Returns the index of `state` in `0..index_count()`, if the encoding has indexes.
    fn get_index(_state: &Self::State) -> Option<usize> {
        None
    }

    /// An upper bound on the memory per stored state, in a queue and in a growing hash table.
    /// It excludes arrays with one entry per index.
    fn bytes_per_state(&self) -> usize;
}

/// A state and the cell of its blank.
#[derive(Clone)]
pub struct Node<S> {
    pub state: S,
    pub blank: u32,
}

pub struct Graph<E: StateEncoding> {
    pub encoding: E,
    pub start: Node<E::State>,
    pub goal: Node<E::State>,
    pub neighbors: NeighborTable,
}

impl<E: StateEncoding> Graph<E> {
    pub fn new(encoding: E, puzzle: Puzzle) -> Graph<E> {
        let create_node = |board| Node {
            state: encoding.encode_board(board),
            blank: find_blank(board) as u32,
        };
        Graph {
            start: create_node(puzzle.start),
            goal: create_node(puzzle.goal),
            neighbors: NeighborTable::new(puzzle.shape),
            encoding,
        }
    }

    /// Returns the successor of `node`, or `None` if the blank would leave the board.
    #[inline(always)]
    pub fn apply_move(&self, node: &Node<E::State>, direction: Move) -> Option<Node<E::State>> {
        let from = node.blank as usize;
        let to = self.neighbors.get_neighbor(from, direction)?;
        Some(Node {
            state: self.encoding.move_blank(&node.state, from, to),
            blank: to as u32,
        })
    }
}

/// For up to 10 cells: a packed state that includes its Cantor index.
pub struct IndexedEncoding<'a> {
    space: StateSpace,
    goal: &'a [Tile],
    tiles_by_label: Vec<Tile>,
}

impl<'a> IndexedEncoding<'a> {
    pub fn new(puzzle: Puzzle<'a>) -> Self {
        IndexedEncoding {
            space: StateSpace::new(puzzle.shape),
            goal: puzzle.goal,
            tiles_by_label: list_tiles_by_label(puzzle.goal),
        }
    }
}

impl StateEncoding for IndexedEncoding<'_> {
    type State = IndexedState;

    fn encode_board(&self, board: &[Tile]) -> IndexedState {
        self.space.encode_board(board, self.goal)
    }

    fn decode_state(&self, state: &IndexedState, out: &mut [Tile]) {
        for (cell, tile) in out.iter_mut().enumerate() {
            *tile = self.tiles_by_label[state.get_tile(cell)];
        }
    }

    #[inline(always)]
    fn move_blank(&self, state: &IndexedState, from: usize, to: usize) -> IndexedState {
        self.space.move_blank(*state, from, to)
    }

    fn index_count(&self) -> usize {
        self.space.state_count
    }

    fn get_index(state: &IndexedState) -> Option<usize> {
        Some(state.index())
    }

    fn bytes_per_state(&self) -> usize {
        1
    }
}

/// For up to 16 cells: four bits per cell, with cell 0 in the least significant bits.
pub struct PackedEncoding;

impl StateEncoding for PackedEncoding {
    type State = u64;

    fn encode_board(&self, board: &[Tile]) -> u64 {
        let mut state = 0;
        for (cell, &tile) in board.iter().enumerate() {
            state |= (tile as u64) << (4 * cell);
        }
        state
    }

    fn decode_state(&self, state: &u64, out: &mut [Tile]) {
        for (cell, tile) in out.iter_mut().enumerate() {
            *tile = (state >> (4 * cell)) as Tile % 16;
        }
    }

    fn move_blank(&self, state: &u64, from: usize, to: usize) -> u64 {
        let tile = (state >> (4 * to)) % 16;
        state - (tile << (4 * to)) + (tile << (4 * from))
    }

    fn bytes_per_state(&self) -> usize {
        80
    }
}

/// For any shape: a heap-allocated array of tiles.
pub struct ArrayEncoding(pub Shape);

impl StateEncoding for ArrayEncoding {
    type State = Box<[Tile]>;

    fn encode_board(&self, board: &[Tile]) -> Box<[Tile]> {
        board.into()
    }

    fn decode_state(&self, state: &Box<[Tile]>, out: &mut [Tile]) {
        out.copy_from_slice(state);
    }

    fn move_blank(&self, state: &Box<[Tile]>, from: usize, to: usize) -> Box<[Tile]> {
        let mut successor = state.clone();
        successor.swap(from, to);
        successor
    }

    fn bytes_per_state(&self) -> usize {
        2 * self.0.cell_count() * size_of::<Tile>() + 160
    }
}
