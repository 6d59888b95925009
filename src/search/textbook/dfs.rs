//! Depth-first search with a visited set: always expands the most recently generated state.
//! Its path is often thousands of moves longer than a shortest one.

use crate::board::path::MoveOrder;
use crate::search::textbook::graph::{Graph, StateEncoding};
use crate::search::textbook::statistics::{Expansion, SearchStatistics};
use crate::search::textbook::visited::VisitedSet;
use crate::search::{SearchResult, Solution};

/// `graph.start` must differ from `graph.goal`.
pub fn search_depth_first(
    graph: &Graph<impl StateEncoding>,
    order: MoveOrder,
    statistics: &mut SearchStatistics,
) -> SearchResult {
    let mut visited = VisitedSet::new(graph, &graph.start);
    let mut stack = vec![(graph.start.clone(), 0)];
    while let Some((node, depth)) = stack.pop() {
        let expansion = Expansion {
            frontier_size: stack.len() + 1,
            stored_state_count: visited.state_count,
            ..Expansion::from_depth(depth)
        };
        statistics.record_node(graph, &node, expansion)?;
        // Push in reverse, so that the first move in `order` is popped first.
        for direction in order.into_iter().rev() {
            if let Some(successor) = graph.apply_move(&node, direction)
                && visited.insert(&successor.state, direction)
            {
                if successor.state == graph.goal.state {
                    return Ok(Some(Solution::from_path(
                        visited.reconstruct_path(successor),
                    )));
                }
                stack.push((successor, depth + 1));
            }
        }
    }
    Ok(None)
}
