//! Batched node expansion: the hot loop of the search.
//!
//! Many table lookups miss the CPU cache, and whether a child is within the threshold is
//! unpredictable. So nodes are expanded in batches, in short branchless passes whose cache misses
//! overlap:
//!
//! 1. List the moves that the FSM pruner allows.
//! 2. Apply each move to its tile's group, in both views.
//! 3. Look the group up in one view and, if the child is still within the threshold, in the other.
//! 4. Append the remaining children.
//!
//! Passes 2 and 4 use SIMD, with one child per lane.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use crate::search::pattern_db::database::{PatternDatabase, VIEW_COUNT};
use crate::search::pattern_db::fsm_pruner::{self, FsmPruner};
use crate::search::pattern_db::nodes::{
    FSM_STATE, GROUP_FIELD_COUNT, MAX_LANE_COUNT, MAX_PREFIX_LENGTH, NodeList, OCCUPANCY,
    PERMUTATION, RANK_AND_DISTANCE, RANK_SHIFT, SLACK_AND_BLANK, SLACK_SHIFT,
};
use crate::search::pattern_db::root::{Root, RootView};
use crate::search::pattern_db::row_layout::Occupancy;
use crate::search::pattern_db::simd::{
    ChildWriter, LaneShuffle, ParentReader, load, look_up_lanes, move_packed_element, store,
};
use crate::system::monitor::NodeCounts;
use crate::system::pages::prefetch;

/// The maximum number of parents per batch. Their children leave one vector of padding.
pub const MAX_BATCH_SIZE: usize = (CHILD_CAPACITY - MAX_LANE_COUNT) / 4;
const CHILD_CAPACITY: usize = 512;
/// An *update* is the effect of a child's move on one view. Its index is
/// `view * CHILD_CAPACITY + child`.
const UPDATE_CAPACITY: usize = VIEW_COUNT * CHILD_CAPACITY;

/// The move index of a padding lane.
const NO_MOVE: u32 = 4;

/// Indexed by a bit mask of allowed moves: their move indexes in descending order, and their lane
/// count. A parent without moves takes one padding lane, as [`ParentReader`] requires.
const MOVE_LISTS: [([u32; 4], usize); 16] = {
    let mut table = [([NO_MOVE; 4], 1); 16];
    let mut move_mask = 1;
    while move_mask < 16 {
        let last = u32::ilog2(move_mask as u32);
        let ([second, third, fourth, _], _) = table[move_mask - (1 << last)];
        let lane_count = move_mask.count_ones() as usize;
        table[move_mask] = ([last, second, third, fourth], lane_count);
        move_mask += 1;
    }
    table
};

/// Struct of arrays, indexed by update.
#[repr(align(64))]
struct UpdateBuffer {
    /// The parent's slack, or -1 in a padding lane, and the child's blank.
    slack_and_blank: [u32; UPDATE_CAPACITY],
    /// The moved tile's group, and that group's fields. The distance is still the parent's.
    group: [u32; UPDATE_CAPACITY],
    fields: [[u32; UPDATE_CAPACITY]; GROUP_FIELD_COUNT],
    /// The index of the word that holds the group's entry, minus `row * row_words`.
    first_word: [u32; UPDATE_CAPACITY],
    row_words: [u32; UPDATE_CAPACITY],
    /// 1 if the lookup has shown that the heuristic increases; otherwise 0.
    increase: [u32; UPDATE_CAPACITY],
}

/// The group of the moved tile in one view, for a vector of children.
#[derive(Clone, Copy)]
struct MovedGroup<S: Simd> {
    fields: [S::u32s; GROUP_FIELD_COUNT],
    /// The sets of the tile's old cell and of its new cell.
    from: S::u32s,
    to: S::u32s,
    table_start: S::u32s,
}

impl<S: Simd> MovedGroup<S> {
    /// Takes each lane from `self` where `mask` is set, and otherwise from `other`.
    #[inline(always)]
    fn select_lanes(mut self, mask: S::mask32s, other: Self) -> Self {
        for (value, other_value) in self.fields.iter_mut().zip(other.fields) {
            *value = mask.select(*value, other_value);
        }
        self.from = mask.select(self.from, other.from);
        self.to = mask.select(self.to, other.to);
        self
    }

    /// Updates the permutation and the rank. The occupancy is still the parent's.
    #[inline(always)]
    fn reorder_tiles(&mut self, simd: S, column_count: usize) {
        let fields = &mut self.fields;
        let old_index = (fields[OCCUPANCY] & (self.from - 1)).count_ones();
        let new_index = ((fields[OCCUPANCY] ^ self.from) & (self.to - 1)).count_ones();
        let max_shift = column_count as u32 - 1;
        let (permutation, rank_change) =
            move_packed_element(simd, fields[PERMUTATION], old_index, new_index, max_shift);
        fields[PERMUTATION] = permutation;
        fields[RANK_AND_DISTANCE] += rank_change << RANK_SHIFT;
    }
}

pub struct Expander<'a> {
    database: &'a PatternDatabase,
    pruner: &'a FsmPruner,
    root: &'a Root,
    /// Indexed by child: its parent, its move index, and the update to look up first.
    parents: [u32; CHILD_CAPACITY],
    move_indexes: [u32; CHILD_CAPACITY],
    first_updates: [u32; CHILD_CAPACITY],
    updates: UpdateBuffer,
    /// The updates to look up next.
    pending_updates: [u32; CHILD_CAPACITY],
    /// For each pending update, the index of its `RowLookup` entry, and later of its table word.
    indexes: [u32; CHILD_CAPACITY],
    pub counts: NodeCounts,
}

impl<'a> Expander<'a> {
    pub fn new(database: &'a PatternDatabase, pruner: &'a FsmPruner, root: &'a Root) -> Self {
        Expander {
            database,
            pruner,
            root,
            parents: [0; CHILD_CAPACITY],
            move_indexes: [0; CHILD_CAPACITY],
            first_updates: [0; CHILD_CAPACITY],
            updates: UpdateBuffer {
                group: [0; UPDATE_CAPACITY],
                fields: [[0; UPDATE_CAPACITY]; GROUP_FIELD_COUNT],
                first_word: [0; UPDATE_CAPACITY],
                row_words: [0; UPDATE_CAPACITY],
                slack_and_blank: [0; UPDATE_CAPACITY],
                increase: [0; UPDATE_CAPACITY],
            },
            pending_updates: [0; CHILD_CAPACITY],
            indexes: [0; CHILD_CAPACITY],
            counts: NodeCounts::default(),
        }
    }

    /// Appends to `children` each child of `parents` that is within the threshold, ordered by
    /// parent and then by descending move index.
    pub fn expand(&mut self, parents: &NodeList, children: &mut NodeList) {
        for first_parent in (0..parents.len()).step_by(MAX_BATCH_SIZE) {
            let batch = first_parent..parents.len().min(first_parent + MAX_BATCH_SIZE);
            let level = self.database.simd_level;
            dispatch!(level, simd => self.expand_batch(simd, parents, batch, children));
        }
        self.counts.expanded_count += parents.len() as u64;
        self.counts.max_frontier_size = self.counts.max_frontier_size.max(children.len() as u64);
    }

    #[inline(always)]
    fn expand_batch<S: Simd>(
        &mut self,
        simd: S,
        parents: &NodeList,
        batch: Range<usize>,
        children: &mut NodeList,
    ) {
        let lane_count = self.list_moves(parents, batch);
        let vector_offsets = (0..lane_count).step_by(S::u32s::LEN);
        for first_child in vector_offsets.clone() {
            self.compute_updates(simd, parents, first_child);
        }
        // Only children within the threshold in one view are looked up in the other.
        let generated_count = self.list_pending_updates(simd, lane_count, 0);
        self.look_up_updates(generated_count);
        let remaining_count = self.list_pending_updates(simd, lane_count, CHILD_CAPACITY as u32);
        self.look_up_updates(remaining_count);
        self.counts.generated_count += generated_count as u64;

        let old_length = children.len();
        children.reserve(remaining_count);
        for first_child in vector_offsets {
            self.push_children(simd, parents, first_child, children);
        }
        let appended_count = children.len() - old_length;
        for state in &mut children.column_mut(FSM_STATE, old_length)[..appended_count] {
            *state = self.pruner.get_next_state(*state);
        }
    }

    /// Lists the allowed moves of the parents in `batch`, and returns their lane count.
    #[inline(always)]
    fn list_moves(&mut self, parents: &NodeList, batch: Range<usize>) -> usize {
        let mut count = 0;
        for (parent, &state) in batch.clone().zip(parents.column(FSM_STATE, batch.start)) {
            self.pruner.prefetch(state);
            let (move_indexes, lane_count) = MOVE_LISTS[fsm_pruner::get_allowed_moves(state)];
            self.parents[count..count + 4].fill(parent as u32);
            self.move_indexes[count..count + 4].copy_from_slice(&move_indexes);
            count += lane_count;
        }
        self.parents[count..count + MAX_LANE_COUNT].fill(batch.end as u32 - 1);
        self.move_indexes[count..count + MAX_LANE_COUNT].fill(NO_MOVE);
        count
    }

    /// Computes the updates for the vector of children that starts at `first_child`.
    #[inline(always)]
    fn compute_updates<S: Simd>(&mut self, simd: S, nodes: &NodeList, first_child: usize) {
        assert!(first_child <= CHILD_CAPACITY - S::u32s::LEN);
        let parent_indexes = load(simd, &self.parents[first_child..]);
        let parents =
            &mut ParentReader::new(simd, nodes, self.parents[first_child], parent_indexes);
        parents.skip_columns(SLACK_AND_BLANK[0]);
        let states = [parents.read_column(), parents.read_column()];
        // The view with less slack is more likely to prune the child, so it is looked up first.
        let child = S::u32s::from_fn(simd, |lane| lane as u32) + first_child as u32;
        let has_less_slack_in_second_view =
            (states[1] >> SLACK_SHIFT).simd_lt(states[0] >> SLACK_SHIFT);
        let update = has_less_slack_in_second_view.select(child + CHILD_CAPACITY as u32, child);
        store::<S>(update, &mut self.first_updates[first_child..]);

        let mut first = self.find_moved_group(simd, parents, 0, states[0], first_child);
        let mut second = self.find_moved_group(simd, parents, 1, states[1], first_child);
        let shape = self.database.layout.shape;
        if shape.is_square() {
            // Only a vertical move reorders tiles, and each move is vertical in exactly one view.
            let is_horizontal = (first.from.max(first.to) >> 1).simd_eq(first.from.min(first.to));
            let mut vertical = second.select_lanes(is_horizontal, first);
            vertical.reorder_tiles(simd, shape.column_count);
            for field in [PERMUTATION, RANK_AND_DISTANCE] {
                first.fields[field] =
                    is_horizontal.select(first.fields[field], vertical.fields[field]);
                second.fields[field] =
                    is_horizontal.select(vertical.fields[field], second.fields[field]);
            }
        } else {
            first.reorder_tiles(simd, shape.column_count);
            second.reorder_tiles(simd, shape.column_count);
        }
        self.store_group(first, first_child);
        self.store_group(second, CHILD_CAPACITY + first_child);
    }

    /// Reads the groups of `view` from `parents`, and returns the one that contains the moved tile.
    /// Stores the parts of the update that do not depend on the group's fields.
    #[inline(always)]
    fn find_moved_group<S: Simd>(
        &mut self,
        simd: S,
        parents: &mut ParentReader<S>,
        view: usize,
        slack_and_blank: S::u32s,
        first_child: usize,
    ) -> MovedGroup<S> {
        let zero = S::u32s::splat(simd, 0);
        let RootView {
            groups,
            blank_offsets,
            ..
        } = &self.root.views[view];
        let move_index = load(simd, &self.move_indexes[first_child..]);
        // Padding lanes hold arbitrary values, which the masks keep in range.
        let blank = slack_and_blank & 31;
        let tile_cell = (blank + look_up_lanes(simd, *blank_offsets, move_index & 3)) & 31;
        let from = (zero + 1) << tile_cell;

        // Exactly one group contains the tile. It is the first unless another matches.
        let (first_table, other_tables) = self.root.tables[groups.clone()]
            .split_first()
            .expect("a view has a group");
        let mut fields = parents.read_group();
        let mut table_start = zero + first_table.first_word;
        let mut row_words = zero + first_table.row_words;
        let mut moved_group = zero;
        let mut group = zero;
        for table in other_tables {
            group += 1;
            let other_fields = parents.read_group();
            let has_tile = (other_fields[OCCUPANCY] & from).simd_eq(from);
            moved_group = has_tile.select(group, moved_group);
            table_start = has_tile.select(zero + table.first_word, table_start);
            row_words = has_tile.select(zero + table.row_words, row_words);
            for (value, other_value) in fields.iter_mut().zip(other_fields) {
                *value = has_tile.select(other_value, *value);
            }
        }

        let update = view * CHILD_CAPACITY + first_child;
        let is_padding = move_index.simd_eq(NO_MOVE);
        let state = is_padding.select(!zero, slack_and_blank ^ blank ^ tile_cell);
        store::<S>(state, &mut self.updates.slack_and_blank[update..]);
        store::<S>(moved_group, &mut self.updates.group[update..]);
        store::<S>(row_words, &mut self.updates.row_words[update..]);
        store::<S>(zero, &mut self.updates.increase[update..]);
        MovedGroup {
            fields,
            from,
            to: (zero + 1) << blank,
            table_start,
        }
    }

    #[inline(always)]
    fn store_group<S: Simd>(&mut self, mut group: MovedGroup<S>, update: usize) {
        group.fields[OCCUPANCY] ^= group.from | group.to;
        let word_in_row = group.fields[RANK_AND_DISTANCE] >> (RANK_SHIFT + u64::BITS.ilog2());
        store::<S>(
            group.table_start + word_in_row,
            &mut self.updates.first_word[update..],
        );
        for (value, column) in group.fields.into_iter().zip(&mut self.updates.fields) {
            store::<S>(value, &mut column[update..]);
        }
    }

    /// Returns the slack and the blank of the vector of updates at `update`, given the lookups done
    /// so far.
    #[inline(always)]
    fn get_slack<S: Simd>(&self, simd: S, update: usize) -> S::u32s {
        let increase = load(simd, &self.updates.increase[update..]);
        load(simd, &self.updates.slack_and_blank[update..]) - (increase << SLACK_SHIFT)
    }

    /// Returns the mask of the children at `first_child` whose slack is non-negative in both views.
    #[inline(always)]
    fn is_within_threshold<S: Simd>(&self, simd: S, first_child: usize) -> S::mask32s {
        let combined_slack =
            self.get_slack(simd, first_child) | self.get_slack(simd, CHILD_CAPACITY + first_child);
        combined_slack.bitcast::<S::i32s>().simd_ge(0)
    }

    /// Lists one update for each child within the threshold, and returns their count. `view_toggle`
    /// is 0 for the view that is looked up first, and [`CHILD_CAPACITY`] for the other.
    #[inline(always)]
    fn list_pending_updates<S: Simd>(
        &mut self,
        simd: S,
        lane_count: usize,
        view_toggle: u32,
    ) -> usize {
        let mut count = 0;
        for first_child in (0..lane_count).step_by(S::u32s::LEN) {
            let is_pending = self.is_within_threshold(simd, first_child);
            let updates = load(simd, &self.first_updates[first_child..]) ^ view_toggle;
            let compressed = updates.compress(is_pending);
            store::<S>(compressed, &mut self.pending_updates[count..]);
            count += is_pending.to_bitmask().count_ones() as usize;
        }
        count
    }

    /// Sets `increase` for the first `count` pending updates. Each loop prefetches for the next.
    #[inline(always)]
    fn look_up_updates(&mut self, count: usize) {
        let lookup = self.database.layout.get_lookup();
        let words = &self.database.words[..];
        let updates = &mut self.updates;
        // The modulo is a no-op that eliminates the bounds checks.
        let pending_updates = self.pending_updates[..count]
            .iter()
            .map(|&update| update as usize % UPDATE_CAPACITY);
        for (update, index) in pending_updates.clone().zip(&mut self.indexes) {
            *index = lookup.get_entry_index(Occupancy(updates.fields[OCCUPANCY][update]));
            lookup.prefetch(*index);
        }
        for (update, index) in pending_updates.clone().zip(&mut self.indexes) {
            let row = lookup.get_row(*index, updates.slack_and_blank[update] as usize);
            *index = updates.first_word[update] + row as u32 * updates.row_words[update];
            prefetch(words, *index as usize);
        }
        for (update, &index) in pending_updates.zip(&self.indexes) {
            let rank_and_distance = updates.fields[RANK_AND_DISTANCE][update];
            let bit = (words[index as usize] >> ((rank_and_distance >> RANK_SHIFT) % 64)) as u32;
            // The new distance is the parent's plus or minus 1. The two values differ in bit 1,
            // which is the bit that the table stores.
            let bit_if_increased = (rank_and_distance + 1) >> 1;
            updates.increase[update] = !(bit ^ bit_if_increased) & 1;
        }
    }

    /// Appends to `children` those of the vector at `first_child` that are within the threshold.
    /// Their `FSM_STATE` is left as the argument for [`FsmPruner::get_next_state`].
    #[inline(always)]
    fn push_children<S: Simd>(
        &self,
        simd: S,
        nodes: &NodeList,
        first_child: usize,
        children: &mut NodeList,
    ) {
        let updates = &self.updates;
        let is_kept = self.is_within_threshold(simd, first_child);
        let lanes = S::u32s::from_fn(simd, |lane| lane as u32);
        let kept = LaneShuffle::new(simd, lanes.compress(is_kept));
        let parent_indexes = kept.load(&self.parents[first_child..]);
        let mut parents = ParentReader::new(simd, nodes, self.parents[first_child], parent_indexes);
        let mut writer = ChildWriter::new(children, is_kept.to_bitmask().count_ones() as usize);

        // The columns are read and written in the order of their indexes.
        let move_index = kept.load(&self.move_indexes[first_child..]);
        let depth = parents.read_column();
        writer.write_column::<S>(depth + 1);
        let path_prefix = parents.read_column();
        let extended_prefix = path_prefix | ((move_index << 30) >> ((depth << 1) & 31));
        let has_capacity = depth.simd_lt(MAX_PREFIX_LENGTH as u32);
        writer.write_column::<S>(has_capacity.select(extended_prefix, path_prefix));
        writer.write_column::<S>((parents.read_column() & !fsm_pruner::ALL_MOVES) | move_index);
        parents.skip_columns(VIEW_COUNT);
        for update in [first_child, CHILD_CAPACITY + first_child] {
            writer.write_column::<S>(kept.load(self.get_slack(simd, update).as_slice()));
        }
        for (view, update) in self
            .root
            .views
            .iter()
            .zip([first_child, CHILD_CAPACITY + first_child])
        {
            let moved_group = kept.load(&updates.group[update..]);
            let increase = load(simd, &updates.increase[update..]);
            // Adds 1 or -1 to the distance.
            let rank_and_distance =
                load(simd, &updates.fields[RANK_AND_DISTANCE][update..]) + (increase << 1) - 1;
            let fields = [
                kept.load(&updates.fields[OCCUPANCY][update..]),
                kept.load(&updates.fields[PERMUTATION][update..]),
                kept.load(rank_and_distance.as_slice()),
            ];
            let mut group = S::u32s::splat(simd, 0);
            for _ in view.groups.clone() {
                let has_moved = moved_group.simd_eq(group);
                for new_value in fields {
                    writer.write_column::<S>(has_moved.select(new_value, parents.read_column()));
                }
                group += 1;
            }
        }
    }
}
