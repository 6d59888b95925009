//! Search nodes in struct-of-arrays layout, so that one SIMD vector holds a field of many nodes.
//!
//! A node stores no board: for each view, it has the blank's cell and each group's placement, which
//! is all that a table lookup needs.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;

use crate::search::pattern_db::database::VIEW_COUNT;

/// Column: the number of moves from the root.
pub const DEPTH: usize = 0;
/// Column: the first moves from the root, 2 bits each from the most significant. Each is a *move
/// index*: the index of its direction in the search's move order.
pub const PATH_PREFIX: usize = 1;
/// Column: the state of the FSM pruner.
pub const FSM_STATE: usize = 2;
/// Column for each view: `slack << SLACK_SHIFT | blank`. The slack is
/// `(threshold - depth - heuristic) / 2`: the number of moves that may still increase the heuristic.
pub const SLACK_AND_BLANK: [usize; VIEW_COUNT] = [3, 4];
pub const SLACK_SHIFT: u32 = 8;
const FIRST_GROUP_COLUMN: usize = 5;

/// The fields of a [`PatternState`](super::database::PatternState). Each group has one column
/// per field.
pub const OCCUPANCY: usize = 0;
pub const PERMUTATION: usize = 1;
pub const RANK_AND_DISTANCE: usize = 2;
pub const GROUP_FIELD_COUNT: usize = 3;
/// In `RANK_AND_DISTANCE`, the rank is in the upper 16 bits.
pub const RANK_SHIFT: u32 = 16;

#[inline(always)]
pub fn get_group_column(group: usize, field: usize) -> usize {
    FIRST_GROUP_COLUMN + GROUP_FIELD_COUNT * group + field
}

/// The number of moves that fit in `PATH_PREFIX`.
pub const MAX_PREFIX_LENGTH: usize = 16;

/// Returns the move index at the zero-based `depth` of `path_prefix`.
pub fn get_move_index(path_prefix: u32, depth: usize) -> usize {
    (path_prefix << (2 * depth) >> 30) as usize
}

/// The lane count of the widest SIMD vector. Each column has this much padding, for loads and
/// stores past its end.
pub const MAX_LANE_COUNT: usize = 16;

pub struct NodeList {
    /// The concatenated columns, each of `capacity` words.
    words: Vec<u32>,
    column_count: usize,
    capacity: usize,
    len: usize,
}

impl NodeList {
    /// `group_count` is the total over both views.
    pub fn new(group_count: usize) -> NodeList {
        NodeList {
            words: Vec::new(),
            column_count: get_group_column(group_count, 0),
            capacity: 0,
            len: 0,
        }
    }

    pub fn get_bytes_per_node(&self) -> usize {
        self.column_count * size_of::<u32>()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Truncates the list, or extends it over nodes already written to reserved capacity.
    #[inline(always)]
    pub fn set_len(&mut self, len: usize) {
        self.len = len;
    }

    /// Returns the words from `first_node` in `column` to the end of the buffer.
    #[inline(always)]
    pub fn column(&self, column: usize, first_node: usize) -> &[u32] {
        &self.words[column * self.capacity + first_node..]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, column: usize, first_node: usize) -> &mut [u32] {
        &mut self.words[column * self.capacity + first_node..]
    }

    #[inline(always)]
    pub fn get(&self, column: usize, node: usize) -> u32 {
        self.words[column * self.capacity + node]
    }

    #[inline(always)]
    pub fn set(&mut self, column: usize, node: usize, value: u32) {
        self.words[column * self.capacity + node] = value;
    }

    #[inline(always)]
    pub fn get_slack(&self, view: usize, node: usize) -> u32 {
        self.get(SLACK_AND_BLANK[view], node) >> SLACK_SHIFT
    }

    /// Returns all columns, concatenated, and the length of each.
    #[inline(always)]
    pub fn columns(&self) -> (&[u32], usize) {
        (&self.words, self.capacity)
    }

    #[inline(always)]
    pub fn columns_mut(&mut self) -> (&mut [u32], usize) {
        (&mut self.words, self.capacity)
    }

    /// Returns the last node's value in `column`, or `None` if the list is empty.
    pub fn get_last(&self, column: usize) -> Option<u32> {
        Some(self.get(column, self.len.checked_sub(1)?))
    }

    /// Reserves capacity for `additional` more nodes.
    pub fn reserve(&mut self, additional: usize) {
        let required_capacity = self.len + additional + MAX_LANE_COUNT;
        if required_capacity <= self.capacity {
            return;
        }
        // A stride of an odd number of cache lines maps the columns to different cache sets.
        let cache_line_count = required_capacity.max(2 * self.capacity).div_ceil(16) | 1;
        let mut grown = NodeList {
            words: vec![0; self.column_count * 16 * cache_line_count],
            capacity: 16 * cache_line_count,
            len: 0,
            column_count: self.column_count,
        };
        grown.extend(self, 0..self.len);
        *self = grown;
    }

    /// Appends the nodes of `other` in `range`.
    pub fn extend(&mut self, other: &NodeList, range: Range<usize>) {
        self.reserve(range.len());
        for column in 0..self.column_count {
            let values = &other.column(column, range.start)[..range.len()];
            self.column_mut(column, self.len)[..range.len()].copy_from_slice(values);
        }
        self.len += range.len();
    }

    /// Replaces the contents by the nodes of `other` at `indexes`.
    pub fn gather_from(&mut self, other: &NodeList, indexes: &[u32]) {
        self.len = 0;
        self.reserve(indexes.len());
        for column in 0..self.column_count {
            let values = other.column(column, 0);
            for (value, &index) in self.column_mut(column, 0).iter_mut().zip(indexes) {
                *value = values[index as usize];
            }
        }
        self.len = indexes.len();
    }

    /// Returns a key for the placement of `group`. The keys of one view's groups identify the
    /// board.
    #[inline(always)]
    pub fn get_group_key(&self, group: usize, node: usize) -> u64 {
        let occupancy = self.get(get_group_column(group, OCCUPANCY), node);
        let permutation = self.get(get_group_column(group, PERMUTATION), node);
        u64::from(occupancy) << 32 | u64::from(permutation)
    }

    /// Hashes the board of `node`. `group_count` is the number of groups in the first view.
    #[inline(always)]
    pub fn hash_board(&self, group_count: usize, node: usize) -> u64 {
        let mut hasher = FxHasher::default();
        for group in 0..group_count {
            let key = self.get_group_key(group, node);
            hasher.write_u64(key ^ key >> 29);
        }
        hasher.finish()
    }
}
