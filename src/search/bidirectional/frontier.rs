//! Layer-by-layer breadth-first search from one root state.

use crate::board::moves::{Move, find_neighbor};
use crate::board::state::{IndexedState, MAX_INDEXED_CELLS, StateSpace};

#[derive(Default)]
pub struct Frontier {
    pub depth: u8,
    /// The states at distance `depth` from the root, grouped by the cell of the blank.
    pub layer: [Vec<IndexedState>; MAX_INDEXED_CELLS],
    /// Retained only to reuse its allocations.
    previous_layer: [Vec<IndexedState>; MAX_INDEXED_CELLS],
    /// Indexed by state index: the distance from the root plus 1, or 0 if unvisited.
    pub distances: Vec<u8>,
    pub expanded_count: usize,
    pub generated_count: usize,
}

impl Frontier {
    /// Starts a new search from `root`. The expanded and generated counts are not reset.
    pub fn reset_to_root(&mut self, space: &StateSpace, root: IndexedState) {
        self.depth = 0;
        self.layer.iter_mut().for_each(Vec::clear);
        self.distances.clear();
        self.distances.resize(space.state_count, 0);
        // The blank's cell is the least significant digit of an index.
        let blank = root.index() % space.shape.cell_count();
        self.insert_unvisited_states(blank, std::iter::once(root));
    }

    /// Replaces `layer` with its unvisited successors.
    pub fn expand_layer(&mut self, space: &StateSpace) {
        self.depth += 1;
        let parents = std::mem::replace(&mut self.layer, std::mem::take(&mut self.previous_layer));
        self.layer.iter_mut().for_each(Vec::clear);
        for (from, states) in parents.iter().enumerate() {
            if states.is_empty() {
                continue;
            }
            self.expanded_count += states.len();
            for direction in Move::ALL {
                if let Some(to) = find_neighbor(space.shape, from, direction) {
                    self.generated_count += states.len();
                    let move_blank = |&state: &IndexedState| space.move_blank(state, from, to);
                    self.insert_unvisited_states(to, states.iter().map(move_blank));
                }
            }
        }
        self.previous_layer = parents;
    }

    /// All `states` must have their blank in cell `blank`.
    fn insert_unvisited_states(
        &mut self,
        blank: usize,
        states: impl Iterator<Item = IndexedState>,
    ) {
        let distances = &mut self.distances[..];
        let layer = &mut self.layer[blank];
        let previous_length = layer.len();
        let mut retained_count = previous_length;
        layer.extend(states);
        // Branchless compaction, because a branch on `is_unvisited` would be unpredictable.
        for index in previous_length..layer.len() {
            let state = layer[index];
            let is_unvisited = u8::from(distances[state.index()] == 0);
            distances[state.index()] += is_unvisited * (self.depth + 1);
            layer[retained_count] = state;
            retained_count += is_unvisited as usize;
        }
        layer.truncate(retained_count);
    }
}
