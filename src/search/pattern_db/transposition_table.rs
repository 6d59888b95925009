//! A transposition table for one IDA* iteration, shared between threads.
//!
//! The FSM pruner detects only short duplicate paths. This table detects long ones, for the nodes
//! with the largest subtrees. A node is pruned only if its board was reached by a shorter path, or
//! by a lexicographically earlier one of equal length, so the first shortest path is never pruned.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::search::pattern_db::expander::MAX_BATCH_SIZE;
use crate::search::pattern_db::fsm_pruner;
use crate::search::pattern_db::nodes::{DEPTH, FSM_STATE, NodeList, PATH_PREFIX};
use crate::system::memory::{MemoryBudget, Reservation};
use crate::system::pages::{HugePageSlice, prefetch};

/// A node with less slack has too small a subtree to amortize a lookup.
const MIN_SLACK: u32 = 2;
/// A larger table prunes few additional nodes.
const MAX_SLOT_COUNT: usize = 1 << 22;

/// A sentinel in the first word of a slot that another thread has locked.
const LOCKED: u64 = u64::MAX;

pub struct TranspositionTable {
    /// Each slot holds `depth << 32 | path_prefix` of a board's best visit, followed by the key of
    /// each group of the first view. On a collision, the newer board replaces the older.
    words: HugePageSlice<AtomicU64>,
    slot_count: usize,
    group_count: usize,
    _reservation: Reservation,
}

impl TranspositionTable {
    /// Allocates at most `slot_count` slots for nodes with `group_count` groups in the first view.
    /// Uses at most a quarter of the available `memory`, and returns `None` if no slot fits.
    pub fn new(
        slot_count: usize,
        group_count: usize,
        memory: &MemoryBudget,
    ) -> Option<TranspositionTable> {
        let slot_capacity =
            memory.get_available_bytes() / 4 / ((1 + group_count) * size_of::<u64>());
        let max_slot_count = slot_count.min(MAX_SLOT_COUNT).min(slot_capacity);
        let slot_count = 1 << max_slot_count.checked_ilog2()?;
        let word_count = slot_count * (1 + group_count);
        Some(TranspositionTable {
            _reservation: memory.reserve(word_count * size_of::<u64>())?,
            words: HugePageSlice::try_zeroed(word_count)?,
            slot_count,
            group_count,
        })
    }

    /// Sets the FSM state of each duplicate in `batch` to [`fsm_pruner::DEAD_STATE`]. Nodes with
    /// equal depth and path prefix must arrive in lexicographic order; `batch` is read from last to
    /// first.
    pub fn prune_duplicates(&self, batch: &mut NodeList) {
        let mut candidates = [0; MAX_BATCH_SIZE];
        let mut count = 0;
        for node in (0..batch.len()).rev() {
            candidates[count] = node;
            let min_slack = batch.get_slack(0, node).min(batch.get_slack(1, node));
            count += usize::from(min_slack >= MIN_SLACK);
        }
        for &node in &candidates[..count] {
            prefetch(self.get_slot(batch, node), 0);
        }
        for &node in &candidates[..count] {
            if self.probe_and_record(batch, node) {
                batch.set(FSM_STATE, node, fsm_pruner::DEAD_STATE);
            }
        }
    }

    fn get_slot(&self, nodes: &NodeList, node: usize) -> &[AtomicU64] {
        let slot = nodes.hash_board(self.group_count, node) as usize & (self.slot_count - 1);
        &self.words[slot * (1 + self.group_count)..][..1 + self.group_count]
    }

    /// Whether the table holds a visit to the board of `node` that is at least as good. Otherwise,
    /// records this visit. Returns `false` without recording if the slot is locked.
    fn probe_and_record(&self, nodes: &NodeList, node: usize) -> bool {
        let slot = self.get_slot(nodes, node);
        let stored_visit = slot[0].swap(LOCKED, Acquire);
        if stored_visit == LOCKED {
            return false;
        }
        let visit =
            u64::from(nodes.get(DEPTH, node)) << 32 | u64::from(nodes.get(PATH_PREFIX, node));
        let mut is_duplicate = stored_visit <= visit;
        for (group, stored_key) in slot[1..].iter().enumerate() {
            let key = nodes.get_group_key(group, node);
            is_duplicate &= stored_key.load(Relaxed) == key;
            stored_key.store(key, Relaxed);
        }
        slot[0].store(if is_duplicate { stored_visit } else { visit }, Release);
        is_duplicate
    }
}
