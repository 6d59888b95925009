//! Beam search on a [`BoardPair`]. The beam is stored as the Euler tour of its tree, and one pair
//! visits every leaf by making and undoing moves. So a node's cost does not grow with the board.

use crate::search::quick::pair::{BoardPair, PairMove, Slide, invert_move};
use crate::search::selection::{DuplicateFilter, hash_tile, select_best_nodes};
use crate::system::monitor::NodeCounts;

/// In the tour, an edge down is its move, and an edge up is that move plus `UP`.
const UP: u8 = 8;
const LEAF: u8 = 16;
const NO_MOVE: PairMove = u8::MAX;
/// The score of a solved pair, which is below any other.
const SOLVED_SCORE: i32 = i32::MIN / 2;

pub trait Scorer {
    /// Returns the change in the score that `slide` would make. A lower score is better.
    fn evaluate_slide(&self, pair: &BoardPair, slide: Slide) -> i32;
}

#[derive(Clone, Copy)]
pub struct BeamNode {
    hash: u64,
    /// Relative to the best node of the layer.
    score: i32,
    pub misplaced_count: u32,
    pub manhattan_distance: u32,
    parent_index: u32,
    last_move: PairMove,
    /// Indexed by end: the move that would undo the last one there.
    undo_moves: [PairMove; 2],
}

impl BeamNode {
    #[inline(always)]
    fn create_child(&self, pair: &BoardPair, slide: Slide, score_change: i32) -> BeamNode {
        let last_move = (4 * slide.end + slide.direction) as PairMove;
        let mut undo_moves = self.undo_moves;
        undo_moves[slide.end] = invert_move(last_move);
        let hash_at = |cell| match slide.end {
            0 => hash_tile(slide.target, cell),
            _ => hash_tile(cell, slide.target),
        };
        let [old_length, new_length] = [slide.old_displacement, slide.new_displacement]
            .map(|index| u32::from(pair.lengths[index]));
        let manhattan_distance = self.manhattan_distance + new_length - old_length;
        BeamNode {
            hash: self.hash ^ hash_at(slide.from) ^ hash_at(slide.to),
            score: if manhattan_distance == 0 {
                SOLVED_SCORE
            } else {
                self.score + score_change
            },
            misplaced_count: self.misplaced_count + u32::from(old_length == 0)
                - u32::from(new_length == 0),
            manhattan_distance,
            parent_index: self.parent_index,
            last_move,
            undo_moves,
        }
    }
}

pub struct Beam {
    /// The pair at the root of the tree, after `root_moves`.
    pub root: BoardPair,
    /// The moves that all leaves have in common.
    pub root_moves: Vec<PairMove>,
    /// The leaves, in the order of the tour.
    pub layer: Vec<BeamNode>,
    pub best_index: usize,
    pub counts: NodeCounts,
    width: usize,
    children: Vec<BeamNode>,
    tour: Vec<u8>,
    next_tour: Vec<u8>,
    filter: DuplicateFilter,
}

/// Returns the move that follows the edge `entry` of a tour.
#[inline(always)]
fn decode_edge(entry: u8) -> PairMove {
    (entry % UP) ^ (entry / UP)
}

impl Beam {
    /// An estimate, for a node, its children and its part of the tour.
    pub const BYTES_PER_WIDTH: usize =
        12 * size_of::<BeamNode>() + DuplicateFilter::BYTES_PER_WIDTH;

    pub fn new(root: BoardPair, width: usize) -> Beam {
        let node = BeamNode {
            hash: 0,
            score: 0,
            misplaced_count: root.iter_misplaced_cells().count() as u32,
            manhattan_distance: root.compute_manhattan_distance() as u32,
            parent_index: 0,
            last_move: NO_MOVE,
            undo_moves: [NO_MOVE; 2],
        };
        Beam {
            root,
            root_moves: Vec::new(),
            layer: vec![node],
            best_index: 0,
            counts: NodeCounts::default(),
            width,
            children: Vec::new(),
            tour: vec![LEAF],
            next_tour: Vec::new(),
            filter: DuplicateFilter::new(width),
        }
    }

    /// Extends every leaf by each move at either end, and keeps the best children. Returns false, with the
    /// leaves unchanged, if every child is a duplicate.
    pub fn expand_layer(&mut self, scorer: &impl Scorer) -> bool {
        self.generate_children(scorer);
        self.counts.expanded_count += self.layer.len() as u64;
        self.counts.generated_count += self.children.len() as u64;
        self.counts.max_frontier_size = self.counts.max_frontier_size.max(self.layer.len() as u64);
        self.filter
            .remove_duplicates(&mut self.children, |child| child.hash);
        let Some(best_score) = self.children.iter().map(|child| child.score).min() else {
            return false;
        };
        select_best_nodes(&self.children, self.width, &mut self.layer, |child| {
            child.score
        });
        for node in &mut self.layer {
            node.score -= best_score;
        }
        self.best_index = self
            .layer
            .iter()
            .position(|node| node.score == 0)
            .unwrap_or(0);
        self.rebuild_tour();
        self.advance_root();
        true
    }

    fn generate_children(&mut self, scorer: &impl Scorer) {
        self.children.clear();
        let pair = &mut self.root;
        let mut parent_index = 0;
        for &entry in &self.tour {
            if entry != LEAF {
                pair.make_move(decode_edge(entry));
                continue;
            }
            let parent = BeamNode {
                parent_index,
                ..self.layer[parent_index as usize]
            };
            for pair_move in 0..8 {
                if pair_move != parent.undo_moves[usize::from(pair_move / 4 % 2)]
                    && let Some(slide) = pair.plan_slide(pair_move)
                {
                    let score_change = scorer.evaluate_slide(pair, slide);
                    self.children
                        .push(parent.create_child(pair, slide, score_change));
                }
            }
            parent_index += 1;
        }
    }

    /// Writes to `next_tour` the tour with each leaf replaced by its selected children.
    fn rebuild_tour(&mut self) {
        let tour = &mut self.next_tour;
        tour.clear();
        let mut children = self.layer.iter().peekable();
        let mut parent_index = 0;
        for &entry in &self.tour {
            if entry == LEAF {
                while let Some(child) = children.next_if(|child| child.parent_index == parent_index)
                {
                    tour.extend([child.last_move, LEAF, child.last_move + UP]);
                }
                parent_index += 1;
            } else if entry >= UP && tour.last().is_some_and(|&last| last < UP) {
                // This branch has no leaf left.
                tour.pop();
            } else {
                tour.push(entry);
            }
        }
    }

    /// Moves the root down to the lowest common ancestor of the leaves of `next_tour`.
    fn advance_root(&mut self) {
        let tour = &self.next_tour;
        let is_leaf = |&entry: &u8| entry == LEAF;
        let first_leaf = tour.iter().position(is_leaf).unwrap_or(0);
        let last_leaf = tour.iter().rposition(is_leaf).unwrap_or(0);
        let (mut depth, mut common_depth) = (first_leaf, first_leaf);
        for &entry in &tour[first_leaf..last_leaf] {
            depth = depth + usize::from(entry < UP) - usize::from(entry / UP == 1);
            common_depth = common_depth.min(depth);
        }
        self.root.apply_moves(&tour[..common_depth]);
        self.root_moves.extend(&tour[..common_depth]);
        self.tour.clear();
        self.tour
            .extend(&tour[common_depth..tour.len() - common_depth]);
    }

    /// Recomputes the score of each leaf, relative to the root.
    pub fn rescore_leaves(&mut self, scorer: &impl Scorer) {
        let mut score = 0;
        let mut leaves = self.layer.iter_mut();
        for &entry in &self.tour {
            if entry == LEAF {
                leaves.next().expect("each leaf has a node").score = score;
            } else if let Some(slide) = self.root.plan_slide(decode_edge(entry)) {
                score += scorer.evaluate_slide(&self.root, slide);
                self.root.make_move(decode_edge(entry));
            }
        }
    }

    /// Returns the moves from the root to the leaf with `index`.
    pub fn trace_branch(&self, index: usize) -> Vec<PairMove> {
        let mut branch = Vec::new();
        let mut leaf_count = 0;
        for &entry in &self.tour {
            match entry {
                LEAF if leaf_count == index => break,
                LEAF => leaf_count += 1,
                ..UP => branch.push(entry),
                _ => _ = branch.pop(),
            }
        }
        branch
    }

    /// Returns the moves from the initial pair to the best leaf.
    pub fn into_best_moves(self) -> Vec<PairMove> {
        let branch = self.trace_branch(self.best_index);
        [self.root_moves, branch].concat()
    }
}
