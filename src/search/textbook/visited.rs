//! The visited set of a search, which maps each state to the move that reached it. It is an array
//! if the encoding has state indexes, and a hash table otherwise.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::board::moves::Move;
use crate::search::textbook::graph::{Graph, Node, StateEncoding};

pub struct VisitedSet<'a, E: StateEncoding> {
    graph: &'a Graph<E>,
    root: E::State,
    moves_by_index: Vec<Option<Move>>,
    moves_by_state: FxHashMap<E::State, Move>,
    pub state_count: usize,
}

impl<'a, E: StateEncoding> VisitedSet<'a, E> {
    pub fn new(graph: &'a Graph<E>, root: &Node<E::State>) -> Self {
        let mut visited = VisitedSet {
            graph,
            root: root.state.clone(),
            moves_by_index: vec![None; graph.encoding.index_count()],
            moves_by_state: FxHashMap::default(),
            state_count: 0,
        };
        // The root's move is a placeholder that `reconstruct_path` never reads.
        visited.insert(&root.state, Move::Up);
        visited
    }

    /// Returns the move that reached `state`, or `None` if it is unvisited.
    #[inline]
    pub fn get_last_move(&self, state: &E::State) -> Option<Move> {
        match E::get_index(state) {
            Some(index) => self.moves_by_index[index],
            None => self.moves_by_state.get(state).copied(),
        }
    }

    /// Returns `false`, and leaves the set unchanged, if `state` is already visited.
    #[inline(always)]
    pub fn insert(&mut self, state: &E::State, direction: Move) -> bool {
        match E::get_index(state) {
            Some(index) if self.moves_by_index[index].is_some() => return false,
            Some(index) => self.moves_by_index[index] = Some(direction),
            None => match self.moves_by_state.entry(state.clone()) {
                Entry::Occupied(_) => return false,
                Entry::Vacant(entry) => _ = entry.insert(direction),
            },
        }
        self.state_count += 1;
        true
    }

    /// Removes `state`, so that it can be reinserted with a shorter path.
    pub fn remove(&mut self, state: &E::State) {
        let last_move = match E::get_index(state) {
            Some(index) => self.moves_by_index[index].take(),
            None => self.moves_by_state.remove(state),
        };
        self.state_count -= usize::from(last_move.is_some());
    }

    /// Returns the path from the root to `node`, which must be visited.
    pub fn reconstruct_path(&self, mut node: Node<E::State>) -> Vec<Move> {
        let mut path = Vec::new();
        while node.state != self.root {
            let last_move = self.get_last_move(&node.state);
            let direction = last_move.expect("`node` and its ancestors are visited");
            let parent = self.graph.apply_move(&node, direction.back());
            node = parent.expect("the inverse of a recorded move is legal");
            path.push(direction);
        }
        path.reverse();
        path
    }
}
