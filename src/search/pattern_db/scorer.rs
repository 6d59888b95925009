//! An inadmissible score that ranks nodes of equal depth by their likely distance to the goal.

use crate::board::shape::Shape;
use crate::search::pattern_db::database::PatternDatabase;
use crate::search::pattern_db::indexing::{MAX_GROUP_SIZE, iterate_cells};
use crate::search::pattern_db::nodes::{NodeList, OCCUPANCY, PERMUTATION, get_group_column};
use crate::search::pattern_db::root::Root;
use crate::search::pattern_db::row_layout::Occupancy;

/// The score is the heuristic of both views, derived from the slack, plus two corrections. At equal
/// heuristic values, a board is harder if a few tiles are far from their goal positions, or if
/// Manhattan distance accounts for less of the heuristic. The weights were fitted on Korf and
/// Felner's instances.
const SLACK_WEIGHT: i32 = -8;
const SQUARED_DISTANCE_WEIGHT: i32 = 2;
const MANHATTAN_WEIGHT: i32 = -3;

pub struct NodeScorer {
    /// Score terms, indexed by `[group][tile_number][cell]` over the groups of the first view.
    tile_scores: Vec<[[i32; 32]; MAX_GROUP_SIZE]>,
}

fn score_tile(shape: Shape, cell: usize, goal_position: usize) -> i32 {
    let row_distance =
        (cell / shape.column_count).abs_diff(goal_position / shape.column_count) as i32;
    let column_distance =
        (cell % shape.column_count).abs_diff(goal_position % shape.column_count) as i32;
    SQUARED_DISTANCE_WEIGHT * (row_distance * row_distance + column_distance * column_distance)
        + MANHATTAN_WEIGHT * (row_distance + column_distance)
}

impl NodeScorer {
    pub fn new(database: &PatternDatabase, root: &Root) -> NodeScorer {
        let shape = database.layout.shape;
        let mut tile_scores = Vec::new();
        for &pattern in &root.patterns[root.views[0].groups.clone()] {
            let mut scores = [[0; 32]; MAX_GROUP_SIZE];
            let goal_positions = iterate_cells(database.get_goal_cells(pattern));
            for (cell_scores, goal_position) in scores.iter_mut().zip(goal_positions) {
                for (cell, score) in cell_scores[..shape.cell_count()].iter_mut().enumerate() {
                    *score = score_tile(shape, cell, goal_position);
                }
            }
            tile_scores.push(scores);
        }
        NodeScorer { tile_scores }
    }

    /// Returns the score of `node`. Lower is better.
    #[inline(always)]
    pub fn score_node(&self, nodes: &NodeList, node: usize) -> i32 {
        let slack = nodes.get_slack(0, node) + nodes.get_slack(1, node);
        let mut score = SLACK_WEIGHT * slack as i32;
        for (group, scores) in self.tile_scores.iter().enumerate() {
            let mut permutation = nodes.get(get_group_column(group, PERMUTATION), node) as usize;
            let occupancy = Occupancy(nodes.get(get_group_column(group, OCCUPANCY), node));
            for cell in iterate_cells(occupancy.cells()) {
                score += scores[permutation % MAX_GROUP_SIZE][cell];
                permutation >>= 4;
            }
        }
        score
    }
}
