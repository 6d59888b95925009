//! One IDA* iteration: a depth-first search for a solution within the threshold.
//!
//! The search pops a batch of nodes from its stack at a time. The stack stays sorted by path, with
//! the lexicographically first on top, and an earlier node is never shallower than a later one. So
//! the nodes of each depth are visited in lexicographic order, and the first goal reached has the
//! lexicographically first path.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::search::pattern_db::beam::BoundedBeamSearch;
use crate::search::pattern_db::database::PatternDatabase;
use crate::search::pattern_db::expander::{Expander, MAX_BATCH_SIZE};
use crate::search::pattern_db::fsm_pruner::FsmPruner;
use crate::search::pattern_db::nodes::{DEPTH, MAX_PREFIX_LENGTH, NodeList, PATH_PREFIX};
use crate::search::pattern_db::root::Root;
use crate::search::pattern_db::scorer::NodeScorer;
use crate::search::pattern_db::transposition_table::TranspositionTable;
use crate::system::Resources;
use crate::system::monitor::{Monitor, NodeCounts, SearchError};

/// Each technique is enabled once the previous iteration has expanded this many nodes.
const MIN_NODES_FOR_SORTING: u64 = 200;
const MIN_NODES_FOR_PARALLELISM: u64 = 8000;
const MIN_NODES_FOR_BEAM_SEARCH: u64 = 100_000;
const MIN_NODES_FOR_TRANSPOSITION_TABLE: u64 = 2_000_000;
/// The target number of subtrees is capped at this value.
const MAX_SUBTREE_COUNT: u64 = 8192;
const SUBTREES_PER_TASK: usize = 32;
/// The ratio of the previous iteration's node count to the number of subtrees.
const NODES_PER_SUBTREE: u64 = 30;
/// The number of expansions between checks for timeout and cancellation.
const NODES_PER_CHECK: u64 = 1 << 14;

pub struct Iteration<'a> {
    pub database: &'a PatternDatabase,
    pub pruner: &'a FsmPruner,
    pub root: &'a Root,
    /// The maximum solution length. It must also be a lower bound on the distance.
    pub threshold: u32,
    /// Whether the solution must be the lexicographically first in the move order.
    pub requires_first_path: bool,
    /// The number of nodes that the previous iteration expanded.
    pub previous_node_count: u64,
    pub resources: &'a Resources,
    pub monitor: &'a Monitor<'a>,
    pub expanded_count: AtomicU64,
}

/// The path prefix of a solution, or `None` if there is none within the threshold.
type IterationResult = Result<Option<u32>, SearchError>;

/// A unit of parallel work.
enum IterationTask<'a> {
    BeamSearch,
    /// Indexes into the list of subtree roots.
    Subtrees(&'a [u32]),
}

impl Iteration<'_> {
    /// Searches the tree, splitting it into subtrees at a fixed depth unless it is small.
    pub fn run(&self) -> IterationResult {
        if self.previous_node_count < MIN_NODES_FOR_SORTING {
            let stack = self.root.create_root_node(self.threshold, self.pruner);
            return self.search_depth_first(stack, None, || true);
        }
        let subtree_roots = self.generate_subtree_roots();
        let mut subtrees: Vec<u32> = (0..subtree_roots.len() as u32).collect();
        // If any solution is acceptable, the subtrees with the best scores are searched first.
        if !self.requires_first_path {
            let scorer = NodeScorer::new(self.database, self.root);
            subtrees.sort_by_cached_key(|&node| {
                Reverse(scorer.score_node(&subtree_roots, node as usize))
            });
        }
        if self.previous_node_count < MIN_NODES_FOR_PARALLELISM {
            let stack = self.select_nodes(&subtree_roots, &subtrees);
            return self.search_depth_first(stack, None, || true);
        }
        self.search_in_parallel(&subtree_roots, &subtrees)
    }

    fn run_beam_search(&self, is_needed: impl Fn() -> bool) -> Option<u32> {
        let (database, pruner, root) = (self.database, self.pruner, self.root);
        let beam = BoundedBeamSearch::new(database, pruner, root, self.threshold, self.monitor);
        beam.find_solution(self.previous_node_count, &self.resources.memory, is_needed)
    }

    fn create_expander(&self) -> Expander<'_> {
        Expander::new(self.database, self.pruner, self.root)
    }

    fn select_nodes(&self, nodes: &NodeList, indexes: &[u32]) -> NodeList {
        let mut selected = self.root.create_node_list();
        selected.gather_from(nodes, indexes);
        selected
    }

    /// Expands breadth-first until there are enough subtree roots to distribute. The depth is at
    /// most [`MAX_PREFIX_LENGTH`], so each subtree has a distinct path prefix.
    fn generate_subtree_roots(&self) -> NodeList {
        let target_count =
            (self.previous_node_count / NODES_PER_SUBTREE).min(MAX_SUBTREE_COUNT) as usize;
        let mut expander = self.create_expander();
        let mut layer = self.root.create_root_node(self.threshold, self.pruner);
        let mut next_layer = self.root.create_node_list();
        for _depth in 0..MAX_PREFIX_LENGTH.min(self.threshold as usize) {
            if layer.len() >= target_count {
                break;
            }
            next_layer.set_len(0);
            expander.expand(&layer, &mut next_layer);
            std::mem::swap(&mut layer, &mut next_layer);
        }
        self.report_counts(expander.counts);
        layer
    }

    /// Searches `subtrees` in parallel, from last to first as on a stack, and concurrently with a
    /// beam search if one is enabled.
    fn search_in_parallel(&self, subtree_roots: &NodeList, subtrees: &[u32]) -> IterationResult {
        let mut transposition_table = None;
        if self.previous_node_count >= MIN_NODES_FOR_TRANSPOSITION_TABLE {
            let slot_count = (self.previous_node_count / 16)
                .try_into()
                .unwrap_or(usize::MAX);
            let group_count = self.root.views[0].groups.len();
            transposition_table =
                TranspositionTable::new(slot_count, group_count, &self.resources.memory);
        }
        let has_beam =
            !self.requires_first_path && self.previous_node_count >= MIN_NODES_FOR_BEAM_SEARCH;
        let beam_task = has_beam.then_some(IterationTask::BeamSearch).into_iter();
        let subtree_chunks = subtrees.rchunks(SUBTREES_PER_TASK);
        let tasks = beam_task.chain(subtree_chunks.map(IterationTask::Subtrees));

        // Tasks with an index of at least `task_limit` are cancelled. A result lowers it to its
        // task's index, or to 0 if any solution is acceptable.
        let task_limit = AtomicUsize::new(usize::MAX);
        let result = Mutex::new(Ok(None));
        let tasks = tasks
            .enumerate()
            .take_while(|&(index, _)| index < task_limit.load(Relaxed));
        self.resources.threads.for_each(tasks, |(index, task)| {
            let is_needed = || index < task_limit.load(Relaxed);
            let task_result = match task {
                IterationTask::BeamSearch => Ok(self.run_beam_search(is_needed)),
                IterationTask::Subtrees(indexes) => {
                    let stack = self.select_nodes(subtree_roots, indexes);
                    self.search_depth_first(stack, transposition_table.as_ref(), is_needed)
                }
            };
            let mut result = result.lock().unwrap();
            if is_needed() && task_result != Ok(None) {
                task_limit.store(if self.requires_first_path { index } else { 0 }, Relaxed);
                *result = task_result;
            }
        });
        result.into_inner().unwrap()
    }

    /// Returns the first solution below the nodes of `stack`. Stops early once `is_needed` returns
    /// `false`.
    fn search_depth_first(
        &self,
        mut stack: NodeList,
        transposition_table: Option<&TranspositionTable>,
        is_needed: impl Fn() -> bool,
    ) -> IterationResult {
        // In a small tree, a large batch would consist mostly of nodes ordered after the solution.
        let max_batch_size = if self.previous_node_count < MIN_NODES_FOR_PARALLELISM {
            MAX_BATCH_SIZE / 4
        } else {
            MAX_BATCH_SIZE
        };
        let mut expander = self.create_expander();
        let mut batch = self.root.create_node_list();
        while let Some(depth) = stack.get_last(DEPTH)
            && depth < self.threshold
            && is_needed()
        {
            let batch_start = stack.len().saturating_sub(max_batch_size);
            batch.set_len(0);
            batch.extend(&stack, batch_start..stack.len());
            stack.set_len(batch_start);
            if let Some(transposition_table) = transposition_table {
                transposition_table.prune_duplicates(&mut batch);
            }
            expander.expand(&batch, &mut stack);
            if expander.counts.expanded_count > NODES_PER_CHECK {
                self.report_counts(std::mem::take(&mut expander.counts));
                self.monitor.check_limits(self.threshold)?;
            }
        }
        self.report_counts(expander.counts);
        if stack.get_last(DEPTH) == Some(self.threshold) {
            return Ok(stack.get_last(PATH_PREFIX));
        }
        self.monitor.check_limits(self.threshold).map(|()| None)
    }

    fn report_counts(&self, counts: NodeCounts) {
        self.expanded_count
            .fetch_add(counts.expanded_count, Relaxed);
        self.monitor.add_counts(counts);
    }
}

#[cfg(test)]
mod tests;
