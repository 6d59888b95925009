//! Bidirectional breadth-first search: searches from both the start and the goal, expanding the
//! smaller layer each time, until the visited sets intersect. Two searches of half the depth visit
//! far fewer states than one of the full depth.

use crate::board::path::MoveOrder;
use crate::search::textbook::graph::{Graph, StateEncoding};
use crate::search::textbook::statistics::{Expansion, SearchStatistics};
use crate::search::textbook::visited::VisitedSet;
use crate::search::{SearchResult, Solution};

/// `graph.start` must differ from `graph.goal`.
pub fn search_bidirectionally(
    graph: &Graph<impl StateEncoding>,
    order: MoveOrder,
    max_moves: u32,
    statistics: &mut SearchStatistics,
) -> SearchResult {
    // Side 0 searches forward from the start, and side 1 backward from the goal.
    let mut visited = [
        VisitedSet::new(graph, &graph.start),
        VisitedSet::new(graph, &graph.goal),
    ];
    let mut layers = [vec![graph.start.clone()], vec![graph.goal.clone()]];
    let mut depths = [0, 0];
    while depths[0] + depths[1] < max_moves {
        let side = usize::from(layers[1].len() < layers[0].len());
        let layer = std::mem::take(&mut layers[side]);
        for (index, node) in layer.iter().enumerate() {
            let expansion = Expansion {
                frontier_size: layer.len() - index + layers[0].len() + layers[1].len(),
                stored_state_count: visited[0].state_count + visited[1].state_count,
                // The sides are disjoint, so the distance exceeds the sum of their depths.
                lower_bound: depths[0] + depths[1] + 1,
                ..Expansion::from_depth(depths[side])
            };
            statistics.record_node(graph, node, expansion)?;
            for direction in order {
                if let Some(successor) = graph.apply_move(node, direction)
                    && visited[side].insert(&successor.state, direction)
                {
                    if visited[1 - side].get_last_move(&successor.state).is_some() {
                        let mut path = visited[0].reconstruct_path(successor.clone());
                        let backward_path = visited[1].reconstruct_path(successor);
                        path.extend(backward_path.iter().rev().map(|direction| direction.back()));
                        return Ok(Some(Solution::from_path(path)));
                    }
                    layers[side].push(successor);
                }
            }
        }
        depths[side] += 1;
    }
    Ok(None)
}
