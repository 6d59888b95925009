//! An additive pattern database for one goal.
//!
//! Each table counts only the moves of its own group of tiles, so the sum over a partition is an
//! admissible heuristic. A board is evaluated in two *views*, and the heuristic is the maximum of
//! their sums. On a square board the second view is the reflection about the main diagonal, which
//! shares the first view's tables if the goal's blank is on that diagonal. A view may have several
//! partitions, of which a search uses one.
//!
//! Boards are normalized: the goal has its tiles in ascending order, with the blank at
//! `goal_blank`.

use std::ops::Range;

use fearless_simd::Level;

use crate::board::cell_set::CellSet;
use crate::board::goal::build_ordered_board;
use crate::board::shape::{Shape, Tile};
use crate::board::symmetry::Reflection;
use crate::search::pattern_db::builder::TableBuilder;
use crate::search::pattern_db::indexing::{
    MAX_GROUP_SIZE, count_cells_before, count_row_words, iterate_cells, move_element,
    rank_permutation,
};
use crate::search::pattern_db::partition::{Partition, list_partitions};
use crate::search::pattern_db::row_layout::{Occupancy, RowLayout};
use crate::search::pattern_db::row_permuter::{BitBlock, count_row_blocks};
use crate::system::pages::HugePageSlice;
use crate::system::{Resources, simd};

pub const VIEW_COUNT: usize = 2;

/// The offset and row length of a table in [`PatternDatabase::words`].
#[derive(Clone, Copy)]
pub struct TableLocation {
    pub first_word: u32,
    pub row_words: u32,
}

/// One group of tiles, and its table.
#[derive(Clone)]
struct Pattern {
    /// The cells that the group occupies in the goal.
    goal_cells: CellSet,
    goal_blank: usize,
    tile_count: usize,
    /// The table's range in [`PatternDatabase::words`].
    words: Range<usize>,
}

pub struct View {
    /// Maps a board cell to its cell in this view. A reflection, so it is its own inverse.
    pub cell_map: Vec<usize>,
    /// Each partition is a list of pattern indexes. Partitions and views may share a pattern.
    pub partitions: Vec<Vec<usize>>,
}

/// The placement of one group's tiles, and its distance.
pub struct PatternState {
    pub occupancy: Occupancy,
    /// The tile numbers within the group, in cell order, 4 bits each from the least significant.
    pub permutation: u32,
    pub rank: u32,
    /// The minimum number of moves of these tiles to reach their goal positions.
    pub distance: u32,
}

pub struct PatternDatabase {
    pub simd_level: Level,
    pub layout: RowLayout,
    goal_blank: usize,
    pub views: [View; VIEW_COUNT],
    patterns: Vec<Pattern>,
    /// All tables, concatenated.
    pub words: HugePageSlice<u64>,
}

impl PatternDatabase {
    /// Computes the partitions and the row layout. The tables must then be built or loaded.
    pub fn without_tables(shape: Shape, goal_blank: usize, group_size: usize) -> PatternDatabase {
        let mirrors = [false, shape.is_square()].map(|transposed| Reflection {
            transposes: transposed,
            ..Reflection::default()
        });
        let goal_blanks = mirrors.map(|mirrors| mirrors.map_cell(shape, goal_blank));
        let partitions = [
            list_partitions(shape, goal_blanks[0], group_size, false),
            list_partitions(shape, goal_blanks[1], group_size, !shape.is_square()),
        ];
        let groups = partitions.iter().flatten().flatten();
        let group_sizes: Vec<_> = groups.map(|group| group.count_ones() as usize).collect();
        let layout = RowLayout::new(shape, &group_sizes);

        let mut patterns = Vec::new();
        let views = [0, 1].map(|view| {
            let mut add_group = |&goal_cells: &CellSet| {
                add_pattern(&mut patterns, &layout, goal_cells, goal_blanks[view])
            };
            let add_partition = |groups: &Partition| groups.iter().map(&mut add_group).collect();
            View {
                cell_map: (0..shape.cell_count())
                    .map(|cell| mirrors[view].map_cell(shape, cell))
                    .collect(),
                partitions: partitions[view].iter().map(add_partition).collect(),
            }
        });
        PatternDatabase {
            simd_level: simd::detect_simd_level(),
            layout,
            goal_blank,
            views,
            patterns,
            words: HugePageSlice::default(),
        }
    }

    /// Iterates over the length of each table, in words.
    pub fn get_table_lengths(&self) -> impl Iterator<Item = usize> {
        self.patterns.iter().map(|pattern| pattern.words.len())
    }

    /// Returns the memory usage once the tables are allocated.
    pub fn get_size_bytes(&self) -> usize {
        8 * self.get_table_lengths().sum::<usize>() + self.layout.get_size_bytes()
    }

    /// Returns the additional memory usage during [`Self::build_tables`].
    pub fn estimate_build_bytes(&self) -> usize {
        let get_scratch_bytes = |pattern: &Pattern| {
            let row_count = pattern.words.len() / count_row_words(pattern.tile_count);
            let layer_bytes = size_of::<BitBlock>() * count_row_blocks(pattern.tile_count);
            row_count * (layer_bytes + TableBuilder::BYTES_PER_ROW)
        };
        let scratch_bytes = self.patterns.iter().map(get_scratch_bytes);
        scratch_bytes.max().unwrap_or(0)
    }

    /// Allocates zeroed tables. Returns `None` if the allocation fails.
    pub fn allocate_tables(&mut self) -> Option<()> {
        self.words = HugePageSlice::try_zeroed(self.get_table_lengths().sum())?;
        Some(())
    }

    /// Allocates and computes the tables. Returns `None` if an allocation fails.
    pub fn build_tables(&mut self, resources: &Resources) -> Option<()> {
        self.allocate_tables()?;
        // The largest groups need the most scratch memory, so they are built first, while the other
        // tables' pages are still untouched.
        for tile_count in (1..=MAX_GROUP_SIZE).rev() {
            let mut builder = None;
            let has_tile_count = |pattern: &&Pattern| pattern.tile_count == tile_count;
            for pattern in self.patterns.iter().filter(has_tile_count) {
                let builder =
                    builder.get_or_insert_with(|| TableBuilder::new(&self.layout, tile_count));
                let row_count = self.layout.by_group_size[tile_count].rows.len();
                let mut layers =
                    HugePageSlice::try_zeroed(row_count * count_row_blocks(tile_count))?;
                let table = &mut self.words[pattern.words.clone()];
                let (goal_cells, goal_blank) = (pattern.goal_cells, pattern.goal_blank);
                builder.build(goal_cells, goal_blank, table, &mut layers, resources);
            }
        }
        Some(())
    }

    pub fn locate_table(&self, pattern: usize) -> TableLocation {
        let pattern = &self.patterns[pattern];
        TableLocation {
            first_word: pattern.words.start as u32,
            row_words: count_row_words(pattern.tile_count) as u32,
        }
    }

    pub fn get_goal_cells(&self, pattern: usize) -> CellSet {
        self.patterns[pattern].goal_cells
    }

    /// Returns the tiles of `pattern` in `view`, indexed by their number within the group.
    fn list_tiles(&self, view: usize, pattern: usize) -> Vec<usize> {
        let goal_board = build_ordered_board(self.layout.shape, self.goal_blank);
        let get_goal_tile = |cell: usize| goal_board[self.views[view].cell_map[cell]] as usize;
        iterate_cells(self.patterns[pattern].goal_cells)
            .map(get_goal_tile)
            .collect()
    }

    /// Computes the state of `pattern` on `board` in `view`, non-incrementally.
    pub fn look_up_pattern(&self, view: usize, pattern: usize, board: &[Tile]) -> PatternState {
        let group_tiles = self.list_tiles(view, pattern);
        let mut placement = GroupPlacement::default();
        for (view_cell, &cell) in self.views[view].cell_map.iter().enumerate() {
            let tile = board[cell] as usize;
            if tile == 0 {
                placement.blank = view_cell;
            } else if let Some(tile_number) = group_tiles.iter().position(|&other| other == tile) {
                let index = placement.occupied_cells.count_ones() as usize;
                placement.permutation[index] = tile_number as u8;
                placement.occupied_cells |= 1 << view_cell;
            }
        }
        placement.rank = rank_permutation(&placement.permutation[..group_tiles.len()]);
        let mut permutation = 0;
        for (index, &tile_number) in placement.permutation.iter().enumerate() {
            permutation |= u32::from(tile_number) << (4 * index);
        }
        PatternState {
            occupancy: Occupancy::new(group_tiles.len(), placement.occupied_cells),
            permutation,
            rank: placement.rank as u32,
            distance: self.compute_distance(&self.patterns[pattern], placement),
        }
    }

    /// Returns the distance of `placement`. An entry's bit only identifies the neighbors that are
    /// closer to the goal, so this follows them to the goal and counts the moves.
    fn compute_distance(&self, pattern: &Pattern, mut placement: GroupPlacement) -> u32 {
        let (layout, tile_count) = (&self.layout, pattern.tile_count);
        let row_set = &layout.by_group_size[tile_count];
        let get_row = |placement: &GroupPlacement| {
            layout.find_row(tile_count, placement.occupied_cells, placement.blank)
        };
        let get_bit = |placement: &GroupPlacement| {
            let row_start = pattern.words.start + get_row(placement) * count_row_words(tile_count);
            self.words[row_start + placement.rank / 64] >> (placement.rank % 64) & 1 == 1
        };
        let goal_row = layout.find_row(tile_count, pattern.goal_cells, pattern.goal_blank);
        let is_even_row = |row: usize| row < row_set.even_row_count;
        let is_odd = is_even_row(get_row(&placement)) != is_even_row(goal_row);
        let mut distance_modulo_4 = 2 * u8::from(get_bit(&placement)) + u8::from(is_odd);
        let mut distance = 0;
        while get_row(&placement) != goal_row || placement.rank != 0 {
            distance_modulo_4 = (distance_modulo_4 + 3) % 4;
            let tile_moves = layout.iterate_moves(row_set.rows[get_row(&placement)]);
            let mut neighbors =
                tile_moves.map(|(from, to)| placement.apply_move(tile_count, from, to));
            let closer_neighbor = neighbors.find(|next| get_bit(next) == (distance_modulo_4 >= 2));
            drop(neighbors);
            placement = closer_neighbor
                .expect("in a valid table, every non-goal entry has a closer neighbor");
            distance += 1;
        }
        distance
    }
}

/// Returns the index in `patterns` of the pattern for `goal_cells` and `goal_blank`, appending it
/// if it is new.
fn add_pattern(
    patterns: &mut Vec<Pattern>,
    layout: &RowLayout,
    goal_cells: CellSet,
    goal_blank: usize,
) -> usize {
    let is_match =
        |existing: &Pattern| (existing.goal_cells, existing.goal_blank) == (goal_cells, goal_blank);
    if let Some(existing) = patterns.iter().position(is_match) {
        return existing;
    }
    let tile_count = goal_cells.count_ones() as usize;
    let first_word = patterns.last().map_or(0, |last| last.words.end);
    let word_count = layout.by_group_size[tile_count].rows.len() * count_row_words(tile_count);
    patterns.push(Pattern {
        goal_cells,
        goal_blank,
        tile_count,
        words: first_word..first_word + word_count,
    });
    patterns.len() - 1
}

/// The positions of a group's tiles and of the blank.
#[derive(Clone, Copy, Default)]
struct GroupPlacement {
    occupied_cells: CellSet,
    permutation: [u8; MAX_GROUP_SIZE],
    rank: usize,
    blank: usize,
}

impl GroupPlacement {
    /// Returns the placement after the tile in cell `from` moves to cell `to`.
    fn apply_move(mut self, tile_count: usize, from: usize, to: usize) -> GroupPlacement {
        let old_index = count_cells_before(self.occupied_cells, from);
        self.occupied_cells ^= (1 << from) ^ (1 << to);
        self.blank = from;
        let new_index = count_cells_before(self.occupied_cells, to);
        if new_index != old_index {
            move_element(&mut self.permutation, old_index, new_index);
            self.rank = rank_permutation(&self.permutation[..tile_count]);
        }
        self
    }
}

#[cfg(test)]
mod tests;
