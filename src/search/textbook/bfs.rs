//! Breadth-first search: visits states in order of increasing depth, so the first path to the goal
//! is a shortest one.

use crate::board::path::MoveOrder;
use crate::search::textbook::graph::{Graph, StateEncoding};
use crate::search::textbook::statistics::{Expansion, SearchStatistics};
use crate::search::textbook::visited::VisitedSet;
use crate::search::{SearchResult, Solution};

/// `graph.start` must differ from `graph.goal`.
pub fn search_breadth_first(
    graph: &Graph<impl StateEncoding>,
    order: MoveOrder,
    max_moves: u32,
    statistics: &mut SearchStatistics,
) -> SearchResult {
    let mut visited = VisitedSet::new(graph, &graph.start);
    let mut layer = vec![graph.start.clone()];
    for depth in 0..max_moves {
        let mut next_layer = Vec::new();
        for (index, node) in layer.iter().enumerate() {
            let expansion = Expansion {
                frontier_size: layer.len() - index + next_layer.len(),
                stored_state_count: visited.state_count,
                lower_bound: depth + 1,
                ..Expansion::from_depth(depth)
            };
            statistics.record_node(graph, node, expansion)?;
            for direction in order {
                if let Some(successor) = graph.apply_move(node, direction)
                    && visited.insert(&successor.state, direction)
                {
                    if successor.state == graph.goal.state {
                        return Ok(Some(Solution::from_path(
                            visited.reconstruct_path(successor),
                        )));
                    }
                    next_layer.push(successor);
                }
            }
        }
        layer = next_layer;
    }
    Ok(None)
}
