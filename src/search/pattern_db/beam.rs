//! Beam search for a solution within the IDA* threshold.
//!
//! The final IDA* iteration is larger than all earlier ones together, but stops at its first
//! solution. Beam search often finds one at a fraction of that cost. It is incomplete, so a failure
//! proves no bound.

use crate::search::pattern_db::database::PatternDatabase;
use crate::search::pattern_db::expander::Expander;
use crate::search::pattern_db::fsm_pruner::FsmPruner;
use crate::search::pattern_db::nodes::{NodeList, PATH_PREFIX};
use crate::search::pattern_db::root::Root;
use crate::search::pattern_db::scorer::NodeScorer;
use crate::search::selection::{DuplicateFilter, select_best_nodes};
use crate::system::memory::MemoryBudget;
use crate::system::monitor::Monitor;

/// The ratio of the previous iteration's node count to that of the widest beam, over all depths.
const NODES_PER_BEAM_NODE: u64 = 16;
/// The ratio between the widths of consecutive beams.
const WIDTH_GROWTH_FACTOR: usize = 4;
const MIN_WIDTH: usize = 100;
/// Two layers of children are held at once, and each parent has up to three children.
const CHILDREN_PER_WIDTH: usize = 6;
/// The number of parents expanded and scored at a time, so that they stay in the CPU cache.
const CHUNK_SIZE: usize = 512;

/// A child node, identified by its `index` in its layer.
#[derive(Clone, Copy)]
struct BeamCandidate {
    hash: u64,
    score: i32,
    index: u32,
}

pub struct BoundedBeamSearch<'a> {
    root: &'a Root,
    pruner: &'a FsmPruner,
    threshold: u32,
    monitor: &'a Monitor<'a>,
    expander: Expander<'a>,
    scorer: NodeScorer,
}

impl<'a> BoundedBeamSearch<'a> {
    pub fn new(
        database: &'a PatternDatabase,
        pruner: &'a FsmPruner,
        root: &'a Root,
        threshold: u32,
        monitor: &'a Monitor<'a>,
    ) -> Self {
        BoundedBeamSearch {
            root,
            pruner,
            threshold,
            monitor,
            expander: Expander::new(database, pruner, root),
            scorer: NodeScorer::new(database, root),
        }
    }

    /// Runs beams of increasing width, and returns the path prefix of the first solution found.
    /// Uses at most half of the available `memory`, and stops once `is_needed` returns `false`.
    pub fn find_solution(
        mut self,
        previous_node_count: u64,
        memory: &MemoryBudget,
        is_needed: impl Fn() -> bool,
    ) -> Option<u32> {
        let bytes_per_child =
            self.root.create_node_list().get_bytes_per_node() + size_of::<BeamCandidate>();
        let bytes_per_width =
            CHILDREN_PER_WIDTH * bytes_per_child + DuplicateFilter::BYTES_PER_WIDTH;
        let max_width = previous_node_count / NODES_PER_BEAM_NODE / u64::from(self.threshold);
        let mut widths =
            vec![(max_width as usize).min(memory.get_available_bytes() / 2 / bytes_per_width)];
        while widths[0] / WIDTH_GROWTH_FACTOR >= MIN_WIDTH {
            widths.insert(0, widths[0] / WIDTH_GROWTH_FACTOR);
        }
        let path_prefix = widths.into_iter().find_map(|width| {
            let _reservation = memory.reserve(width * bytes_per_width)?;
            self.search_with_width(width, &is_needed)
        });
        self.monitor.add_counts(self.expander.counts);
        path_prefix
    }

    fn search_with_width(&mut self, width: usize, is_needed: impl Fn() -> bool) -> Option<u32> {
        let (root, threshold) = (self.root, self.threshold);
        let mut seen = DuplicateFilter::new(width);
        let mut layer = root.create_root_node(threshold, self.pruner);
        let mut next_layer = root.create_node_list();
        let mut parents = root.create_node_list();
        let mut selected = vec![self.create_candidate(&layer, 0)];
        let mut candidates = Vec::new();
        for _depth in 0..threshold {
            if !is_needed() || self.monitor.check_limits(threshold).is_err() {
                return None;
            }
            next_layer.set_len(0);
            candidates.clear();
            for chunk in selected.chunks(CHUNK_SIZE) {
                let indexes: Vec<u32> = chunk.iter().map(|parent| parent.index).collect();
                parents.gather_from(&layer, &indexes);
                self.expander.expand(&parents, &mut next_layer);
                let children = candidates.len()..next_layer.len();
                candidates.extend(children.map(|child| self.create_candidate(&next_layer, child)));
            }
            seen.remove_duplicates(&mut candidates, |child| child.hash);
            select_best_nodes(&candidates, width, &mut selected, |child| child.score);
            std::mem::swap(&mut layer, &mut next_layer);
        }
        layer.get_last(PATH_PREFIX)
    }

    fn create_candidate(&self, nodes: &NodeList, node: usize) -> BeamCandidate {
        BeamCandidate {
            hash: nodes.hash_board(self.root.views[0].groups.len(), node),
            score: self.scorer.score_node(nodes, node),
            index: node as u32,
        }
    }
}
