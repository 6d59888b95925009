//! Finite-state machine (FSM) pruning of duplicate nodes (Taylor and Korf 1993).
//!
//! IDA* keeps no closed set, so it reaches a board once per path. A move sequence is *redundant* if
//! a shorter or lexicographically earlier one has the same effect. A breadth-first search from each
//! blank position finds the redundant sequences up to a maximum length, and the FSM rejects them.
//! No substring of the first shortest path is redundant, so that path is never pruned.

use rustc_hash::FxHashSet;

use crate::board::moves::find_neighbor;
use crate::board::path::MoveOrder;
use crate::board::shape::Shape;
use crate::system::pages::prefetch;

/// The index that stands for a sequence that is redundant or leaves the board.
const PRUNED: u32 = u32::MAX;

/// `state_index << 4 | allowed_moves`, where `allowed_moves` has one bit per move index.
pub type FsmState = u32;
pub const ALL_MOVES: FsmState = 0b1111;
/// A state that allows no move.
pub const DEAD_STATE: FsmState = 0;

#[inline(always)]
pub fn get_allowed_moves(state: FsmState) -> usize {
    (state & ALL_MOVES) as usize
}

#[inline(always)]
fn get_state_index(state: FsmState) -> usize {
    state as usize >> 4
}

pub struct FsmPruner {
    /// Indexed by the blank's cell.
    start_states: Vec<FsmState>,
    /// Indexed by state index and move index.
    transitions: Vec<[FsmState; 4]>,
}

/// A sequence of moves that is not redundant.
#[derive(Clone, Copy)]
struct MoveSequence {
    /// For each cell, 5 bits that hold the initial cell of its tile.
    board: u128,
    initial_blank: u8,
    blank: u8,
    /// The index of this sequence without its last move.
    prefix: u32,
    /// The index of this sequence without its first move.
    suffix: u32,
    /// Indexed by move index: the extended sequence, or its suffix at the maximum length.
    next: [u32; 4],
    /// Whether it is empty or a prefix of a redundant sequence, and so needs its own FSM state.
    needs_state: bool,
}

impl MoveSequence {
    fn new(shape: Shape, blank: usize) -> MoveSequence {
        let board = (0..shape.cell_count())
            .map(|cell| (cell as u128) << (5 * cell))
            .sum();
        MoveSequence {
            board,
            initial_blank: blank as u8,
            blank: blank as u8,
            prefix: PRUNED,
            suffix: PRUNED,
            next: [PRUNED; 4],
            needs_state: true,
        }
    }

    /// Returns `board` after the blank moves to the cell `to`.
    fn compute_next_board(&self, to: usize) -> u128 {
        let difference = ((self.board >> (5 * to)) % 32) ^ self.initial_blank as u128;
        self.board ^ (difference << (5 * to)) ^ (difference << (5 * self.blank))
    }
}

impl FsmPruner {
    /// Estimates the peak memory usage of [`Self::new`], in bytes.
    pub fn estimate_build_bytes(shape: Shape, max_length: usize) -> usize {
        // The branching factor of non-redundant sequences, indexed by column count.
        let branching_factor: f64 = [0.0, 0.0, 1.7, 2.0, 2.15, 2.37][shape.column_count];
        (200.0 * branching_factor.powi(max_length as i32)) as usize * shape.cell_count()
    }

    /// Builds the FSM that rejects redundant sequences of up to `max_length` moves.
    pub fn new(shape: Shape, order: MoveOrder, max_length: usize) -> FsmPruner {
        let mut sequences: Vec<MoveSequence> = (0..shape.cell_count())
            .map(|cell| MoveSequence::new(shape, cell))
            .collect();
        // The boards reached, indexed by the blank's initial cell.
        let mut visited = vec![FxHashSet::from_iter([sequences[0].board]); shape.cell_count()];
        let mut layer = 0..sequences.len();
        for length in 1..=max_length {
            for index in layer.clone() {
                let sequence = sequences[index];
                for (move_index, &direction) in order.iter().enumerate() {
                    let Some(to) = find_neighbor(shape, sequence.blank as usize, direction) else {
                        continue;
                    };
                    let suffix = match sequences.get(sequence.suffix as usize) {
                        Some(suffix_sequence) => suffix_sequence.next[move_index],
                        None => to as u32,
                    };
                    if suffix == PRUNED {
                        continue;
                    }
                    let board = sequence.compute_next_board(to);
                    if !visited[sequence.initial_blank as usize].insert(board) {
                        mark_prefixes(&mut sequences, index);
                    } else if length == max_length {
                        sequences[index].next[move_index] = suffix;
                    } else {
                        sequences[index].next[move_index] = sequences.len() as u32;
                        sequences.push(MoveSequence {
                            board,
                            initial_blank: sequence.initial_blank,
                            blank: to as u8,
                            prefix: index as u32,
                            suffix,
                            next: [PRUNED; 4],
                            needs_state: false,
                        });
                    }
                }
            }
            layer = layer.end..sequences.len();
        }
        FsmPruner::from_sequences(&sequences, shape.cell_count())
    }

    /// A sequence without `needs_state` shares the state of its longest suffix that has one.
    fn from_sequences(sequences: &[MoveSequence], cell_count: usize) -> FsmPruner {
        let mut states: Vec<FsmState> = Vec::new();
        let mut state_count = 0;
        for sequence in sequences {
            if sequence.needs_state {
                let allowed = (0..4).filter(|&move_index| sequence.next[move_index] != PRUNED);
                let move_mask: u32 = allowed.map(|move_index| 1 << move_index).sum();
                states.push(state_count << 4 | move_mask);
                state_count += 1;
            } else {
                states.push(states[sequence.suffix as usize]);
            }
        }
        let get_state =
            |sequence: u32| states.get(sequence as usize).copied().unwrap_or(DEAD_STATE);
        let state_sequences = sequences.iter().filter(|sequence| sequence.needs_state);
        FsmPruner {
            start_states: states[..cell_count].to_vec(),
            transitions: state_sequences
                .map(|sequence| sequence.next.map(get_state))
                .collect(),
        }
    }

    pub fn get_size_bytes(&self) -> usize {
        size_of_val(&self.transitions[..])
    }

    /// Returns the state before any move, with the blank in the cell `blank`.
    pub fn get_start_state(&self, blank: usize) -> FsmState {
        self.start_states[blank]
    }

    /// Prefetches the transitions of `state` for [`Self::get_next_state`].
    #[inline(always)]
    pub fn prefetch(&self, state: FsmState) {
        prefetch(&self.transitions, get_state_index(state));
    }

    /// Returns the successor state. `state_and_move` is a state whose low 4 bits have been replaced
    /// by a move index.
    #[inline(always)]
    pub fn get_next_state(&self, state_and_move: FsmState) -> FsmState {
        self.transitions[get_state_index(state_and_move)][state_and_move as usize % 4]
    }
}

/// Sets `needs_state` on the sequence at `index` and on all its prefixes.
fn mark_prefixes(sequences: &mut [MoveSequence], mut index: usize) {
    while !sequences[index].needs_state {
        sequences[index].needs_state = true;
        index = sequences[index].prefix as usize;
    }
}
