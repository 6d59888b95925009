//! A narrow beam search over the next few moves at one end of a [`BoardPair`].
//!
//! A node holds only the blank's path, and traces it backward to find the tile in a cell. For so
//! few moves, that is several times as fast as a [`Beam`](super::beam::Beam).

use crate::search::quick::pair::{BoardPair, PairMove, WALL, invert_move};
use crate::system::monitor::NodeCounts;

pub const WINDOW_LENGTH: usize = 16;
const BEAM_WIDTH: usize = 16;

pub struct WindowCosts<'a> {
    /// Indexed by displacement.
    pub tile_costs: &'a [i32],
    /// Indexed by the cell that the blank enters, and by the cell that it leaves.
    pub entry_costs: Vec<i32>,
    pub exit_rewards: Vec<i32>,
}

#[derive(Clone, Copy)]
struct WindowNode {
    score: i32,
    /// The blank's cell after each number of moves.
    blanks: [u32; WINDOW_LENGTH + 1],
}

/// Holds the buffers that searches reuse.
#[derive(Default)]
pub struct WindowSearch {
    layer: Vec<WindowNode>,
    next_layer: Vec<WindowNode>,
    /// Each is `(score << 16) + 4 * parent_index + direction`, so no two are equal.
    children: Vec<i64>,
    keys: Vec<i64>,
    pub counts: NodeCounts,
}

impl WindowSearch {
    /// Returns the cheapest moves that it finds at `end`. The first does not undo `last_move`.
    pub fn find_best_window(
        &mut self,
        pair: &BoardPair,
        end: usize,
        last_move: Option<PairMove>,
        costs: &WindowCosts,
    ) -> [PairMove; WINDOW_LENGTH] {
        let undo_slide = last_move.and_then(|pair_move| pair.plan_slide(invert_move(pair_move)));
        let previous_blank = undo_slide.map_or(0, |slide| slide.from as u32);
        self.layer.clear();
        self.layer.push(WindowNode {
            score: 0,
            blanks: [pair.blanks[end] as u32; WINDOW_LENGTH + 1],
        });
        for depth in 0..WINDOW_LENGTH {
            self.generate_children(pair, end, depth, previous_blank, costs);
            self.select_children(pair, depth);
        }
        let best = self
            .layer
            .iter()
            .min_by_key(|node| node.score)
            .expect("the blank always has a move");
        std::array::from_fn(|depth| {
            let offset =
                (best.blanks[depth + 1] as usize).wrapping_sub(best.blanks[depth] as usize);
            let direction = pair.offsets.iter().position(|&entry| entry == offset);
            (4 * end + direction.expect("the cells are adjacent")) as PairMove
        })
    }

    #[inline(always)]
    fn generate_children(
        &mut self,
        pair: &BoardPair,
        end: usize,
        depth: usize,
        previous_blank: u32,
        costs: &WindowCosts,
    ) {
        self.children.clear();
        for (parent_index, node) in self.layer.iter().enumerate() {
            let blank = node.blanks[depth] as usize;
            let undo_cell = depth
                .checked_sub(1)
                .map_or(previous_blank, |index| node.blanks[index]);
            let neighbors = pair.offsets.map(|offset| blank.wrapping_add(offset) as u32);
            // The cells that the neighboring tiles were in before the window.
            let mut sources = neighbors;
            for &[before, after] in node.blanks[..=depth].array_windows().rev() {
                sources = sources.map(|cell| if cell == before { after } else { cell });
            }
            for direction in 0..4 {
                let displacement = pair.displacements[end][sources[direction] as usize];
                if neighbors[direction] == undo_cell || displacement == WALL {
                    continue;
                }
                let from = neighbors[direction] as usize;
                let shifted_target = (sources[direction] + displacement) as usize;
                let tile_change = costs.tile_costs[shifted_target - blank]
                    - costs.tile_costs[shifted_target - from];
                let score =
                    node.score + tile_change + costs.entry_costs[from] - costs.exit_rewards[blank];
                self.children
                    .push((i64::from(score) << 16) + (4 * parent_index + direction) as i64);
            }
        }
        self.counts.expanded_count += self.layer.len() as u64;
        self.counts.generated_count += self.children.len() as u64;
    }

    #[inline(always)]
    fn select_children(&mut self, pair: &BoardPair, depth: usize) {
        // Filtering by a cutoff keeps the children's order, which the partition leaves unspecified.
        self.keys.clone_from(&self.children);
        let last_index = BEAM_WIDTH.min(self.keys.len()) - 1;
        let cutoff = *self.keys.select_nth_unstable(last_index).1;
        let mut selected_count = 0;
        for &child in &self.children {
            self.keys[selected_count] = child;
            selected_count += usize::from(child <= cutoff);
        }
        self.next_layer.clear();
        for &child in &self.keys[..selected_count] {
            let link = child as u16 as usize;
            let node = self.next_layer.push_mut(self.layer[link / 4]);
            node.score = (child >> 16) as i32;
            node.blanks[depth + 1] = node.blanks[depth].wrapping_add(pair.offsets[link % 4] as u32);
        }
        std::mem::swap(&mut self.layer, &mut self.next_layer);
    }
}
