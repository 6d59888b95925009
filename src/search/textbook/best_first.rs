//! Best-first search: always expands the state with the minimum f. A* has f = g + h, weighted A*
//! has f = g + W·h, and greedy search has f = h, where g is the depth and h is the estimate.
//!
//! f takes few distinct values, so the priority queue is one stack per value instead of a heap.
//! Ties go to the most recently generated state, which tends to be closest to the goal.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::board::moves::Move;
use crate::board::path::MoveOrder;
use crate::search::textbook::graph::{Graph, Node, StateEncoding};
use crate::search::textbook::heuristic::Heuristic;
use crate::search::textbook::statistics::{Expansion, SearchStatistics};
use crate::search::textbook::visited::VisitedSet;
use crate::search::{SearchResult, Solution};

pub struct BestFirst<'a, H> {
    pub heuristic: &'a H,
    /// The coefficients of g and h in f.
    pub weights: [f64; 2],
    /// Whether to expand a closed state again when a shorter path to it is found. Optimality
    /// requires this if `heuristic` is inconsistent: one move can change it by more than 1.
    pub reopens_states: bool,
    pub order: MoveOrder,
    pub max_moves: u32,
}

struct OpenEntry<S, Estimate> {
    node: Node<S>,
    g_cost: u32,
    estimate: Estimate,
    last_move: Option<Move>,
}

impl<H: Heuristic> BestFirst<'_, H> {
    fn compute_f_cost<S>(&self, entry: &OpenEntry<S, H::Estimate>) -> f64 {
        let h_cost: u32 = entry.estimate.into();
        self.weights[0] * entry.g_cost as f64 + self.weights[1] * h_cost as f64
    }

    /// `graph.start` must differ from `graph.goal`.
    pub fn search_graph(
        &self,
        graph: &Graph<impl StateEncoding>,
        statistics: &mut SearchStatistics,
    ) -> SearchResult {
        let mut board = vec![0; graph.neighbors.cell_count()];
        graph.encoding.decode_state(&graph.start.state, &mut board);
        let root = OpenEntry {
            node: graph.start.clone(),
            g_cost: 0,
            estimate: self.heuristic.estimate(&board),
            last_move: None,
        };
        let mut lower_bound: u32 = root.estimate.into();
        // The bit patterns of non-negative floats sort in numeric order.
        let mut open = BTreeMap::from([(self.compute_f_cost(&root).to_bits(), vec![root])]);
        let mut open_count = 1;
        let mut closed = VisitedSet::new(graph, &graph.start);
        let mut min_g_costs = FxHashMap::default();

        while let Some(mut min_stack) = open.first_entry() {
            let Some(entry) = min_stack.get_mut().pop() else {
                min_stack.remove();
                continue;
            };
            open_count -= 1;
            let state = &entry.node.state;
            if self.reopens_states {
                let min_g_cost = min_g_costs.entry(state.clone()).or_insert(entry.g_cost);
                if entry.g_cost < *min_g_cost {
                    *min_g_cost = entry.g_cost;
                    closed.remove(state);
                }
            }
            if let Some(direction) = entry.last_move
                && !closed.insert(state, direction)
            {
                continue;
            }
            let h_cost: u32 = entry.estimate.into();
            if self.weights == [1.0, 1.0] {
                lower_bound = lower_bound.max(entry.g_cost + h_cost);
            }
            if lower_bound > self.max_moves {
                break;
            }
            if *state == graph.goal.state {
                return Ok(Some(Solution::from_path(
                    closed.reconstruct_path(entry.node),
                )));
            }

            let expansion = Expansion {
                g_cost: entry.g_cost,
                h_cost,
                f_cost: self.compute_f_cost(&entry),
                frontier_size: open_count + 1,
                stored_state_count: closed.state_count + min_g_costs.len() + open_count,
                lower_bound,
            };
            statistics.record_node(graph, &entry.node, expansion)?;
            graph.encoding.decode_state(state, &mut board);
            for direction in self.order {
                if entry.last_move != Some(direction.back())
                    && let Some(node) = graph.apply_move(&entry.node, direction)
                {
                    // The tile moves from the blank's new cell to its previous one.
                    let from = node.blank as usize;
                    let to = entry.node.blank as usize;
                    board.swap(from, to);
                    let successor = OpenEntry {
                        node,
                        g_cost: entry.g_cost + 1,
                        estimate: self.heuristic.update(entry.estimate, &board, from, to),
                        last_move: Some(direction),
                    };
                    board.swap(from, to);
                    let priority = self.compute_f_cost(&successor).to_bits();
                    open.entry(priority).or_default().push(successor);
                    open_count += 1;
                }
            }
        }
        Ok(None)
    }
}
