//! The row layout of a zero-aware pattern database.
//!
//! A group's tiles occupy some cells and split the others into connected regions. Moving the blank
//! within its region has cost 0, so a row is identified by the occupied cells and the blank's
//! region. Tracking the region strengthens the heuristic, and makes every move of a group's tile
//! change it by exactly 1.

use crate::board::cell_set::{CellSet, Grid};
use crate::board::shape::Shape;
use crate::search::pattern_db::indexing::{MAX_CELLS, MAX_GROUP_SIZE, iterate_cells};
use crate::system::pages::{HugePageSlice, prefetch};

/// An [`Occupancy`] is split at this bit, and each part indexes its own offset table.
const LOW_BITS: usize = 12;
const LOW_OFFSET_COUNT: usize = 1 << LOW_BITS;
/// A lookup entry holds the index of its occupancy's first row from this bit up. Below are 3 bits
/// per pair of adjacent cells: the index of the region that contains the pair's free cells.
const FIRST_ROW_SHIFT: u32 = 39;

#[derive(Clone, Copy)]
pub struct TableRow {
    pub occupied_cells: CellSet,
    /// The connected region of free cells that contains the blank.
    pub blank_region: CellSet,
}

/// The rows for groups of one size.
#[derive(Default)]
pub struct RowSet {
    pub rows: Vec<TableRow>,
    /// The number of leading rows that have an even number of tiles on the dark cells of a
    /// checkerboard coloring. Every move flips that parity.
    pub even_row_count: usize,
}

pub struct RowLayout {
    pub shape: Shape,
    grid: Grid,
    /// Indexed by cell: the bit offset of its region index within a lookup entry.
    region_shifts: [u8; 32],
    pub by_group_size: [RowSet; MAX_GROUP_SIZE + 1],
    /// One lookup entry per [`Occupancy`].
    entries: HugePageSlice<u64>,
    /// An occupancy's index in `entries` is `low_offsets[low_bits] + high_offsets[high_bits]`.
    low_offsets: Box<[u16; LOW_OFFSET_COUNT]>,
    high_offsets: Vec<u32>,
}

/// The cells that a group occupies: `group_size << MAX_CELLS | cells`.
#[derive(Clone, Copy)]
pub struct Occupancy(pub u32);

impl Occupancy {
    pub fn new(group_size: usize, cells: CellSet) -> Occupancy {
        Occupancy((group_size as u32) << MAX_CELLS | cells)
    }

    #[inline(always)]
    pub fn cells(self) -> CellSet {
        self.0 % (1 << MAX_CELLS)
    }

    #[inline(always)]
    fn low_bits(self) -> usize {
        self.0 as usize % LOW_OFFSET_COUNT
    }

    #[inline(always)]
    fn high_bits(self) -> usize {
        self.0 as usize / LOW_OFFSET_COUNT
    }
}

/// Maps an occupancy and a blank position to a row. It is a `Copy` view of a [`RowLayout`], so that
/// hot loops can keep it in registers.
#[derive(Clone, Copy)]
pub struct RowLookup<'a> {
    entries: &'a [u64],
    low_offsets: &'a [u16; LOW_OFFSET_COUNT],
    high_offsets: &'a [u32],
    region_shifts: &'a [u8; 32],
}

impl RowLookup<'_> {
    #[inline(always)]
    pub fn get_entry_index(self, occupancy: Occupancy) -> u32 {
        u32::from(self.low_offsets[occupancy.low_bits()]) + self.high_offsets[occupancy.high_bits()]
    }

    /// Prefetches the entry at `index` for [`Self::get_row`].
    #[inline(always)]
    pub fn prefetch(self, index: u32) {
        prefetch(self.entries, index as usize);
    }

    /// Returns the row for the entry at `index`, with the blank in the cell `blank`.
    #[inline(always)]
    pub fn get_row(self, index: u32, blank: usize) -> usize {
        let region_shift = self.region_shifts[blank % 32];
        let entry = self.entries[index as usize];
        ((entry >> FIRST_ROW_SHIFT) + (entry >> region_shift) % 8) as usize
    }
}

/// Iterates over the subsets of `all_cells` that have `group_size` cells, in ascending order.
fn iterate_subsets(group_size: usize, all_cells: CellSet) -> impl Iterator<Item = CellSet> {
    // Gosper's hack: the next larger integer with the same population count.
    let get_next_set = |&set: &CellSet| {
        let carried = set + set.isolate_lowest_one();
        Some(carried | (set ^ carried) >> (2 + set.trailing_zeros()))
    };
    std::iter::successors(Some((1 << group_size) - 1), get_next_set)
        .take_while(move |&set| set <= all_cells)
}

/// Two adjacent free cells are in the same region, so they share a 3-bit field. Cells are paired
/// along a row-by-row serpentine path.
fn compute_region_shifts(shape: Shape) -> [u8; 32] {
    let mut path_indexes: [u8; 32] = std::array::from_fn(|cell| cell as u8);
    for row in path_indexes
        .chunks_mut(shape.column_count)
        .skip(1)
        .step_by(2)
    {
        row.reverse();
    }
    path_indexes.map(|path_index| path_index / 2 * 3)
}

impl RowLayout {
    /// Computes the rows for each of `group_sizes`.
    pub fn new(shape: Shape, group_sizes: &[usize]) -> RowLayout {
        let mut counts_by_size = [0; LOW_BITS + 1];
        let mut low_offsets = Box::new([0; LOW_OFFSET_COUNT]);
        for (low_bits, offset) in low_offsets.iter_mut().enumerate() {
            *offset = counts_by_size[low_bits.count_ones() as usize];
            counts_by_size[low_bits.count_ones() as usize] += 1;
        }
        let mut layout = RowLayout {
            shape,
            grid: Grid::new(shape),
            region_shifts: compute_region_shifts(shape),
            by_group_size: Default::default(),
            entries: HugePageSlice::default(),
            low_offsets,
            high_offsets: vec![0; Occupancy::new(MAX_GROUP_SIZE + 1, 0).high_bits()],
        };
        let group_sizes = (1..=MAX_GROUP_SIZE).filter(|size| group_sizes.contains(size));
        let mut entry_count = 0;
        for group_size in group_sizes.clone() {
            for cells in iterate_subsets(group_size, layout.grid.all_cells) {
                let occupancy = Occupancy::new(group_size, cells);
                if layout.low_offsets[occupancy.low_bits()] == 0 {
                    layout.high_offsets[occupancy.high_bits()] = entry_count;
                }
                entry_count += 1;
            }
        }
        layout.entries = HugePageSlice::try_zeroed(entry_count as usize)
            .expect("failed to allocate the row lookup entries");
        for group_size in group_sizes {
            layout.add_group_size(group_size);
        }
        layout
    }

    fn add_group_size(&mut self, group_size: usize) {
        let dark_cells = (0..self.shape.cell_count())
            .filter(|&cell| self.shape.compute_distance(0, cell) % 2 == 1);
        let dark_mask: CellSet = dark_cells.map(|cell| 1 << cell).sum();
        for parity in [0, 1] {
            self.by_group_size[group_size].even_row_count =
                self.by_group_size[group_size].rows.len();
            for occupied_cells in iterate_subsets(group_size, self.grid.all_cells) {
                if (occupied_cells & dark_mask).count_ones() % 2 == parity {
                    self.add_rows(group_size, occupied_cells);
                }
            }
        }
    }

    /// Adds a row for each connected region outside `occupied_cells`, and their lookup entry.
    fn add_rows(&mut self, group_size: usize, occupied_cells: CellSet) {
        let mut entry = (self.by_group_size[group_size].rows.len() as u64) << FIRST_ROW_SHIFT;
        let mut unassigned_cells = self.grid.all_cells & !occupied_cells;
        let mut region_index = 0;
        while unassigned_cells != 0 {
            assert!(
                region_index < 8,
                "`region_index` must fit in 3 bits; got {region_index}"
            );
            let first_cell = unassigned_cells.trailing_zeros() as usize;
            let blank_region = self.grid.find_reachable_cells(first_cell, occupied_cells);
            if region_index > 0 {
                for cell in iterate_cells(blank_region) {
                    entry |= region_index << self.region_shifts[cell];
                }
            }
            self.by_group_size[group_size].rows.push(TableRow {
                occupied_cells,
                blank_region,
            });
            unassigned_cells ^= blank_region;
            region_index += 1;
        }
        let occupancy = Occupancy::new(group_size, occupied_cells);
        let index = self.get_lookup().get_entry_index(occupancy);
        self.entries[index as usize] = entry;
    }

    #[inline(always)]
    pub fn get_lookup(&self) -> RowLookup<'_> {
        RowLookup {
            entries: &self.entries,
            low_offsets: &self.low_offsets,
            high_offsets: &self.high_offsets,
            region_shifts: &self.region_shifts,
        }
    }

    /// Returns the row for `group_size` tiles in `occupied_cells`, with the blank in the cell
    /// `blank`.
    #[inline(always)]
    pub fn find_row(&self, group_size: usize, occupied_cells: CellSet, blank: usize) -> usize {
        let occupancy = Occupancy::new(group_size, occupied_cells);
        let index = self.get_lookup().get_entry_index(occupancy);
        self.get_lookup().get_row(index, blank)
    }

    /// Iterates over the legal tile moves in `row`, as `(from, to)` cells.
    pub fn iterate_moves(&self, row: TableRow) -> impl Iterator<Item = (usize, usize)> + '_ {
        let movable_cells =
            iterate_cells(self.grid.find_adjacent_cells(row.blank_region) & row.occupied_cells);
        movable_cells.flat_map(move |from| {
            let targets =
                iterate_cells(self.grid.find_adjacent_cells(1 << from) & row.blank_region);
            targets.map(move |to| (from, to))
        })
    }

    pub fn get_size_bytes(&self) -> usize {
        let row_bytes = self
            .by_group_size
            .iter()
            .map(|row_set| size_of_val(&row_set.rows[..]));
        row_bytes.sum::<usize>() + size_of_val(&self.entries[..])
    }
}
