//! Selection of a beam search's next layer: duplicate removal, then selection by score.

/// The minimum number of hash table slots per unit of beam width.
const SLOTS_PER_WIDTH: usize = 8;

/// Returns the Zobrist key for the tile with `goal_position` when it is in `cell`.
#[inline(always)]
pub fn hash_tile(goal_position: usize, cell: usize) -> u64 {
    let key = (goal_position as u64 + 1) << 32 | cell as u64;
    let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// A direct-mapped table of recent board hashes. On a collision, the newer hash evicts the older.
pub struct DuplicateFilter(Vec<u32>);

impl DuplicateFilter {
    /// An upper bound: rounding the slot count up to a power of two may double it.
    pub const BYTES_PER_WIDTH: usize = 2 * SLOTS_PER_WIDTH * size_of::<u32>();

    pub fn new(width: usize) -> Self {
        Self(vec![0; (SLOTS_PER_WIDTH * width).next_power_of_two()])
    }

    /// Removes the `nodes` whose hash is in the table, and inserts the hashes of the others.
    pub fn remove_duplicates<T: Copy>(&mut self, nodes: &mut Vec<T>, get_hash: impl Fn(&T) -> u64) {
        let mask = self.0.len() - 1;
        let mut retained_count = 0;
        for index in 0..nodes.len() {
            let node = nodes[index];
            let hash = get_hash(&node);
            let slot = &mut self.0[(hash >> 32) as usize & mask];
            nodes[retained_count] = node;
            retained_count += usize::from(*slot != hash as u32);
            *slot = hash as u32;
        }
        nodes.truncate(retained_count);
    }
}

/// Replaces `layer` with the `width` lowest-scoring `children`. Their order is preserved, so that
/// their parents are accessed sequentially.
pub fn select_best_nodes<T: Copy, Score: Copy + Ord>(
    children: &[T],
    width: usize,
    layer: &mut Vec<T>,
    get_score: impl Fn(&T) -> Score,
) {
    layer.clear();
    if children.len() <= width {
        return layer.extend(children);
    }
    let mut scores: Vec<Score> = children.iter().map(&get_score).collect();
    let (best_scores, &mut cutoff, _) = scores.select_nth_unstable(width);
    let mut remaining_ties = best_scores.iter().filter(|&&score| score == cutoff).count();
    // Branchless compaction, because a branch on the score would be unpredictable.
    layer.resize(width + 1, children[0]);
    let mut selected_count = 0;
    for child in children {
        let is_selected_tie = (get_score(child) == cutoff) & (remaining_ties > 0);
        remaining_ties -= usize::from(is_selected_tie);
        layer[selected_count] = *child;
        selected_count += usize::from((get_score(child) < cutoff) | is_selected_tie);
    }
    layer.truncate(selected_count);
}
