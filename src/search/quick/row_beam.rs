//! A beam search that solves a region's top row. Each node has a copy of the board.

use crate::board::moves::{Move, NeighborTable};
use crate::search::quick::region::Region;
use crate::search::quick::row_scorer::{CellIndex, TopRowScorer, TopRowState};
use crate::search::selection::{DuplicateFilter, hash_tile, select_best_nodes};
use crate::system::monitor::{Monitor, NodeCounts, SearchError};

/// On a larger board, scores could overflow, and the beam would be too narrow to be effective.
pub const MAX_CELLS: usize = 4096;
pub const MAX_SIDE: usize = 255;

/// The search stops after this many layers without an improvement of the best score.
const MAX_STALLED_LAYERS: usize = 50;

#[derive(Clone, Copy)]
struct BeamNode {
    hash: u64,
    score: u32,
    link: ParentLink,
    score_state: TopRowState,
    blank: CellIndex,
    previous_blank: CellIndex,
}

/// The parent's index in the previous layer, with the move from the parent in the low two bits.
#[derive(Clone, Copy)]
struct ParentLink(u32);

impl ParentLink {
    fn parent_index(self) -> usize {
        self.0 as usize / 4
    }

    fn direction(self) -> Move {
        Move::ALL[self.0 as usize % 4]
    }
}

#[derive(Clone, Copy)]
pub struct RowBeam<'a> {
    pub width: usize,
    pub max_depth: usize,
    /// A lower bound on the distance of the whole puzzle, reported if the search is stopped.
    pub lower_bound: u32,
    pub monitor: &'a Monitor<'a>,
}

impl RowBeam<'_> {
    /// Returns the memory usage of a search of `depth` layers.
    pub fn estimate_bytes(width: usize, cell_count: usize, depth: usize) -> usize {
        let board_bytes = 2 * cell_count * size_of::<CellIndex>();
        let node_bytes = 6 * size_of::<BeamNode>();
        let link_bytes = depth * size_of::<ParentLink>();
        width * (board_bytes + node_bytes + DuplicateFilter::BYTES_PER_WIDTH + link_bytes)
    }

    /// Returns the path that solves the top row or, if the search stalls or reaches `max_depth`, to
    /// the lowest-scoring board that it visited.
    pub fn find_path(&self, region: &Region) -> Result<Vec<Move>, SearchError> {
        let scorer = &TopRowScorer::new(region);
        let cell_count = region.shape.cell_count();
        let goal_positions = region.goal_positions.iter();
        // The boards of the nodes in `layer`, concatenated.
        let mut boards: Vec<_> = goal_positions.map(|&cell| cell as CellIndex).collect();
        let score_state = scorer.evaluate_board(&boards, region.blank);
        let mut layer = vec![BeamNode {
            hash: 0,
            score: scorer.compute_score(score_state, region.blank),
            link: ParentLink(0),
            score_state,
            blank: region.blank as CellIndex,
            previous_blank: region.blank as CellIndex,
        }];
        let neighbors = NeighborTable::new(region.shape);
        let mut duplicate_filter = DuplicateFilter::new(self.width);

        let mut links: Vec<Vec<ParentLink>> = Vec::new();
        let mut children = Vec::new();
        let mut next_boards = Vec::new();
        let (mut best_score, mut best_depth, mut best_index) = (u32::MAX, 0, 0);
        loop {
            let depth = links.len();
            let Some((index, node)) = layer
                .iter()
                .enumerate()
                .min_by_key(|(_, node)| (!scorer.is_goal(node.score_state), node.score))
            else {
                break;
            };
            if scorer.is_goal(node.score_state) {
                return Ok(reconstruct_path(&links, index));
            }
            if node.score < best_score {
                (best_score, best_depth, best_index) = (node.score, depth, index);
            }
            if depth > best_depth + MAX_STALLED_LAYERS || depth == self.max_depth {
                break;
            }
            self.monitor.check_limits(self.lower_bound)?;

            expand_layer(&layer, &boards, &neighbors, scorer, &mut children);
            self.monitor.add_counts(NodeCounts {
                expanded_count: layer.len() as u64,
                generated_count: children.len() as u64,
                max_frontier_size: layer.len() as u64,
            });
            duplicate_filter.remove_duplicates(&mut children, |child| child.hash);
            select_best_nodes(&children, self.width, &mut layer, |child| child.score);

            next_boards.clear();
            for node in &layer {
                let offset = next_boards.len();
                let parent_offset = node.link.parent_index() * cell_count;
                next_boards.extend_from_slice(&boards[parent_offset..][..cell_count]);
                next_boards[offset..].swap(node.blank.into(), node.previous_blank.into());
            }
            std::mem::swap(&mut boards, &mut next_boards);
            links.push(layer.iter().map(|node| node.link).collect());
        }
        Ok(reconstruct_path(&links[..best_depth], best_index))
    }
}

/// Replaces `children` with the successors of `layer`.
fn expand_layer(
    layer: &[BeamNode],
    boards: &[CellIndex],
    neighbors: &NeighborTable,
    scorer: &TopRowScorer,
    children: &mut Vec<BeamNode>,
) {
    children.clear();
    let boards = boards.chunks_exact(neighbors.cell_count());
    for ((node, board), parent_index) in layer.iter().zip(boards).zip(0..) {
        let blank = node.blank as usize;
        for direction in Move::ALL {
            if let Some(from) = neighbors.get_neighbor(blank, direction)
                && from != node.previous_blank as usize
                && let Some(score_state) =
                    scorer.evaluate_move(node.score_state, board, from, blank)
            {
                children.push(BeamNode {
                    hash: node.hash
                        ^ hash_tile(board[from].into(), from)
                        ^ hash_tile(board[from].into(), blank),
                    score: scorer.compute_score(score_state, from),
                    link: ParentLink(4 * parent_index + direction as u32),
                    score_state,
                    blank: from as CellIndex,
                    previous_blank: node.blank,
                });
            }
        }
    }
}

/// Returns the path from the root to the node at `index` in the last layer of `links`.
fn reconstruct_path(links: &[Vec<ParentLink>], mut index: usize) -> Vec<Move> {
    let mut path = Vec::new();
    for layer in links.iter().rev() {
        path.push(layer[index].direction());
        index = layer[index].parent_index();
    }
    path.reverse();
    path
}
