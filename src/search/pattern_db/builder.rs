//! Builds the table of one pattern: a bit for each row of the [`RowLayout`] and each permutation of
//! the group's tiles.
//!
//! The distances of adjacent entries differ by exactly 1, so bit 1 of the distance determines
//! whether a move increases or decreases it. The breadth-first search operates on whole rows of
//! bits. A move that passes none of the group's tiles preserves their permutation, and is a bitwise
//! OR of two rows. Any other move is applied by the [`RowPermuter`].

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::dispatch;

use crate::board::cell_set::CellSet;
use crate::search::pattern_db::indexing::{count_cells_before, count_row_words};
use crate::search::pattern_db::row_layout::RowLayout;
use crate::search::pattern_db::row_permuter::{
    BitBlock, RowPermuter, count_row_blocks, pack_blocks_into_words,
};
use crate::system::pages::prefetch;
use crate::system::threads::Threads;
use crate::system::{Resources, simd};

/// The approximate number of table words in one parallel task.
const TASK_WORDS: usize = 4096;
/// A table of at most this many words is built faster on one thread.
const PARALLEL_THRESHOLD_WORDS: usize = 1 << 15;

/// An incoming move of a row: `source_row << 8 | move_id`, with the ID from
/// [`RowPermuter::encode_move`].
#[derive(Clone, Copy)]
struct RowEdge(u32);

/// The move graph over rows, shared by all groups of `tile_count` tiles.
pub struct TableBuilder<'a> {
    layout: &'a RowLayout,
    tile_count: usize,
    edges: Vec<RowEdge>,
    /// Indexed by row: the offset of its first edge in `edges`.
    edge_offsets: Vec<u32>,
    permuter: RowPermuter,
}

/// The entries at the current `depth` of the breadth-first search.
struct RowFrontier<'a> {
    first_row: usize,
    blocks: &'a [BitBlock],
    /// Indexed by row: whether it has an entry at `depth` or `depth - 1`.
    is_active: &'a [AtomicBool],
    depth: u32,
}

impl<'a> TableBuilder<'a> {
    /// An upper bound on the builder's memory usage per row.
    pub const BYTES_PER_ROW: usize = 128;

    pub fn new(layout: &'a RowLayout, tile_count: usize) -> TableBuilder<'a> {
        let mut edges = Vec::new();
        let mut edge_offsets = vec![0];
        for &row in &layout.by_group_size[tile_count].rows {
            // Moves are reversible, so the outgoing moves of a row give its incoming ones.
            for (from, to) in layout.iterate_moves(row) {
                let source_cells = row.occupied_cells ^ (1 << from) ^ (1 << to);
                let move_id = RowPermuter::encode_move(
                    count_cells_before(source_cells, to),
                    count_cells_before(row.occupied_cells, from),
                );
                let source_row = layout.find_row(tile_count, source_cells, from);
                edges.push(RowEdge((source_row << 8 | move_id) as u32));
            }
            edge_offsets.push(edges.len() as u32);
        }
        let permuter = RowPermuter::new(tile_count, layout.shape.column_count);
        TableBuilder {
            layout,
            tile_count,
            edges,
            edge_offsets,
            permuter,
        }
    }

    /// Fills `table` for the group that occupies `goal_cells` in the goal. `layers` is scratch
    /// space. Both slices must be zeroed.
    pub fn build(
        &self,
        goal_cells: CellSet,
        goal_blank: usize,
        table: &mut [u64],
        layers: &mut [BitBlock],
        resources: &Resources,
    ) {
        let (layout, tile_count) = (self.layout, self.tile_count);
        let row_words = count_row_words(tile_count);
        let row_blocks = count_row_blocks(tile_count);
        let even_row_count = layout.by_group_size[tile_count].even_row_count;
        let single_thread = Threads::with_count(1);
        let threads = if table.len() > PARALLEL_THRESHOLD_WORDS {
            &resources.threads
        } else {
            &single_thread
        };

        // There is no explicit SIMD here; `dispatch!` lets the compiler vectorize the row loops.
        let level = simd::detect_simd_level();
        let goal_row = layout.find_row(tile_count, goal_cells, goal_blank);
        let is_active: Vec<_> = (0..table.len() / row_words)
            .map(|row| (row == goal_row).into())
            .collect();
        layers[goal_row * row_blocks] = 1;
        for depth in 0.. {
            resources.progress.table_depth.store(depth + 1, Relaxed);
            // The rows of one parity hold the frontier. The others hold the previous layer, which
            // the next layer overwrites.
            let (even, odd) = layers.split_at_mut(even_row_count * row_blocks);
            let is_frontier_even = (goal_row < even_row_count) == (depth % 2 == 0);
            let (frontier_blocks, first_row, targets, first_target) = if is_frontier_even {
                (&*even, 0, odd, even_row_count)
            } else {
                (&*odd, even_row_count, even, 0)
            };
            let frontier = RowFrontier {
                first_row,
                blocks: frontier_blocks,
                is_active: &is_active,
                depth,
            };

            let task_row_count = 1 + TASK_WORDS / row_words;
            let entries = table[first_target * row_words..].chunks_mut(task_row_count * row_words);
            let targets = targets.chunks_mut(task_row_count * row_blocks);
            let tasks = targets.zip(entries).enumerate();
            let has_new_entries = AtomicBool::new(false);
            threads.for_each(tasks, |(task_index, (rows, words))| {
                let first_row = first_target + task_index * task_row_count;
                let has_entries =
                    dispatch!(level, _simd => self.advance_rows(&frontier, first_row, rows, words));
                if has_entries {
                    has_new_entries.store(true, Relaxed);
                }
            });
            if !has_new_entries.into_inner() {
                break;
            }
        }
        resources.progress.table_depth.store(0, Relaxed);
    }

    /// Replaces the previous layer by the next one in `rows`, which start at `first_row`, and sets
    /// their bits in `table`. Returns whether the next layer has an entry in these rows.
    #[inline(always)]
    fn advance_rows(
        &self,
        frontier: &RowFrontier,
        first_row: usize,
        rows: &mut [BitBlock],
        table: &mut [u64],
    ) -> bool {
        let row_words = count_row_words(self.tile_count);
        let row_blocks = count_row_blocks(self.tile_count);
        let mut reached = vec![0; row_blocks];
        let mut has_new_entries = false;
        let rows = rows.chunks_mut(row_blocks).zip(table.chunks_mut(row_words));
        for (row, (row_layer, entries)) in (first_row..).zip(rows) {
            if !self.gather_neighbors(frontier, row, &mut reached)
                && !frontier.is_active[row].load(Relaxed)
            {
                continue;
            }
            // A neighbor of the frontier is new unless it is in the previous layer.
            let mut new_bits = 0;
            for (block, reached) in row_layer.iter_mut().zip(&mut reached) {
                *block = std::mem::take(reached) & !*block;
                new_bits |= *block;
            }
            frontier.is_active[row].store(new_bits != 0, Relaxed);
            has_new_entries |= new_bits != 0;
            if new_bits != 0 && (frontier.depth + 1) & 2 != 0 {
                pack_blocks_into_words(row_layer, entries);
            }
        }
        has_new_entries
    }

    /// Iterates over the active rows of `frontier` that are adjacent to `row`, with their move IDs.
    fn iterate_source_rows<'b>(
        &'b self,
        frontier: &'b RowFrontier,
        row: usize,
    ) -> impl Iterator<Item = (&'b [BitBlock], usize)> {
        let row_blocks = count_row_blocks(self.tile_count);
        let edges = self.edge_offsets[row] as usize..self.edge_offsets[row + 1] as usize;
        self.edges[edges].iter().filter_map(move |&RowEdge(edge)| {
            let source_row = edge as usize >> 8;
            let source =
                &frontier.blocks[(source_row - frontier.first_row) * row_blocks..][..row_blocks];
            frontier.is_active[source_row]
                .load(Relaxed)
                .then_some((source, edge as usize % 256))
        })
    }

    /// ORs into `reached` the entries of `row` that are adjacent to `frontier`. Returns `false` if
    /// `row` has no active neighbor.
    #[inline(always)]
    fn gather_neighbors(
        &self,
        frontier: &RowFrontier,
        row: usize,
        reached: &mut [BitBlock],
    ) -> bool {
        let mut is_reached = false;
        for (source, _) in self.iterate_source_rows(frontier, row) {
            // Permuting accesses a row out of order, which defeats the hardware prefetcher.
            for offset in (0..source.len()).step_by(16) {
                prefetch(source, offset);
            }
        }
        for (source, move_id) in self.iterate_source_rows(frontier, row) {
            self.permuter.union_permuted(move_id, source, reached);
            is_reached = true;
        }
        is_reached
    }
}
