//! The additive pattern heuristic (Korf and Felner 2002), for boards of up to 16 cells.
//!
//! The tiles are partitioned into groups. For each placement of a group, a table stores the minimum
//! number of moves of that group's tiles that solves them, when moves of other tiles cost nothing.
//! Each move affects one group, so the sum over the groups is admissible. A square board is also
//! looked up transposed, which partitions the tiles differently, and the greater sum is used.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::board::cell_set::Grid;
use crate::board::permutation::invert_permutation;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::board::symmetry::Reflection;
use crate::search::textbook::heuristic::Heuristic;
use crate::system::memory::{MemoryBudget, Reservation};

pub const MAX_CELLS: usize = 16;

/// The tables for every goal of one shape that has its blank in one cell.
pub struct PatternTables {
    /// The goal position of each tile. Each chunk of `group_size` positions is a group.
    goal_positions: Vec<usize>,
    group_size: usize,
    /// The groups' tables, concatenated. A table index has four bits for the cell of each tile.
    distances: Vec<u8>,
}

impl PatternTables {
    pub fn new(shape: Shape, goal_blank: usize, group_size: usize) -> PatternTables {
        // Adjacent tiles interact most, so groups are consecutive in a serpentine row order that
        // ends in the half of the board that contains `goal_blank`.
        let mut goal_positions: Vec<usize> = (0..shape.cell_count()).collect();
        let rows = goal_positions.chunks_mut(shape.column_count);
        for row in rows.skip(1).step_by(2) {
            row.reverse();
        }
        if goal_blank < shape.cell_count() / 2 {
            goal_positions.reverse();
        }
        goal_positions.retain(|&cell| cell != goal_blank);

        let mut distances = Vec::new();
        for group in goal_positions.chunks(group_size) {
            distances.extend(build_table(shape, group, goal_blank));
        }
        PatternTables {
            goal_positions,
            group_size,
            distances,
        }
    }
}

/// Builds one group's table by breadth-first search from the goal. A state is a placement of the
/// group, and the connected region of other cells that contains the blank.
fn build_table(shape: Shape, goal_positions: &[usize], goal_blank: usize) -> Vec<u8> {
    let grid = Grid::new(shape);
    let mut distances = vec![u8::MAX; 1 << (4 * goal_positions.len())];
    // Indexed by placement: the union of its visited regions.
    let mut visited_cells = vec![0u16; distances.len()];

    let mut placement = 0;
    let mut occupied_cells = 0;
    for (slot, goal_position) in goal_positions.iter().enumerate() {
        placement |= goal_position << (4 * slot);
        occupied_cells |= 1 << goal_position;
    }
    let region = grid.find_reachable_cells(goal_blank, occupied_cells);
    distances[placement] = 0;
    visited_cells[placement] = region as u16;
    let mut queue = VecDeque::from([(placement, occupied_cells, region, 0)]);

    while let Some((placement, occupied_cells, region, depth)) = queue.pop_front() {
        for slot in 0..goal_positions.len() {
            let from = (placement >> (4 * slot)) % 16;
            let mut targets = grid.find_adjacent_cells(1 << from) & region;
            while targets != 0 {
                let to = targets.trailing_zeros() as usize;
                targets ^= 1 << to;
                let successor = placement ^ ((from ^ to) << (4 * slot));
                if visited_cells[successor] & (1 << from) == 0 {
                    let occupied_cells = occupied_cells ^ (1 << from) ^ (1 << to);
                    let region = grid.find_reachable_cells(from, occupied_cells);
                    visited_cells[successor] |= region as u16;
                    distances[successor] = distances[successor].min(depth + 1);
                    queue.push_back((successor, occupied_cells, region, depth + 1));
                }
            }
        }
    }
    distances
}

pub struct CachedTables {
    key: (Shape, usize),
    pub tables: PatternTables,
    _reservation: Reservation,
}

/// Retains tables across cases, keyed by `(shape, goal_blank)`.
#[derive(Default)]
pub struct PatternTableCache(Mutex<Vec<Arc<CachedTables>>>);

impl PatternTableCache {
    /// Returns `None` if building the tables would exceed the limit of `memory`.
    pub fn get_or_build(
        &self,
        shape: Shape,
        goal_blank: usize,
        memory: &MemoryBudget,
    ) -> Option<Arc<CachedTables>> {
        let key = (shape, goal_blank);
        let mut entries = self.0.lock().unwrap();
        if let Some(entry) = entries.iter().find(|entry| entry.key == key) {
            return Some(entry.clone());
        }
        let group_size = if shape.cell_count() <= 10 { 4 } else { 5 };
        // During the build, the queue needs several times the size of one table.
        let mut reservation = memory.reserve(12 << (4 * group_size))?;
        let tables = PatternTables::new(shape, goal_blank, group_size);
        reservation.resize(tables.distances.capacity());
        entries.push(Arc::new(CachedTables {
            key,
            tables,
            _reservation: reservation,
        }));
        entries.last().cloned()
    }

    pub fn clear(&self) {
        self.0.lock().unwrap().clear();
    }
}

/// Returns the identity, then the transposition if `shape` is square or else the identity again.
fn list_reflections(shape: Shape) -> [Reflection; 2] {
    [false, shape.is_square()].map(|transposes| Reflection {
        transposes,
        ..Reflection::default()
    })
}

/// Returns the cell of the blank of `goal` in the original view and in the transposed view.
pub fn find_goal_blanks(shape: Shape, goal: &[Tile]) -> [usize; 2] {
    list_reflections(shape).map(|reflection| reflection.map_cell(shape, find_blank(goal)))
}

/// Looks up boards under one reflection.
struct PatternView<'a> {
    tables: &'a PatternTables,
    /// The image of each cell under the reflection.
    cell_map: [u64; 16],
    /// Indexed by tile: its index in `tables.goal_positions`, and its group.
    slots: [(usize, usize); 16],
}

#[derive(Clone, Copy)]
struct ViewEstimate {
    /// Four bits for the cell of each tile, in the order of `PatternTables::goal_positions`.
    placement: u64,
    distance: u32,
}

impl<'a> PatternView<'a> {
    fn new(tables: &'a PatternTables, shape: Shape, goal: &[Tile], reflection: Reflection) -> Self {
        let mut cell_map = [0; 16];
        let mut slots = [(0, 0); 16];
        for (tile, goal_position) in invert_permutation(goal).into_iter().enumerate() {
            let image = reflection.map_cell(shape, goal_position);
            cell_map[goal_position] = image as u64;
            if let Some(slot) = tables.goal_positions.iter().position(|&cell| cell == image) {
                slots[tile] = (slot, slot / tables.group_size);
            }
        }
        PatternView {
            tables,
            cell_map,
            slots,
        }
    }

    fn get_group_distance(&self, placement: u64, group: usize) -> u32 {
        let index_bits = 4 * self.tables.group_size;
        let index = (placement >> (index_bits * group)) % (1 << index_bits);
        self.tables.distances[(group << index_bits) + index as usize] as u32
    }

    fn estimate_board(&self, board: &[Tile]) -> ViewEstimate {
        let mut placement = 0;
        for (cell, &tile) in board.iter().enumerate() {
            if tile != 0 {
                let (slot, _) = self.slots[tile as usize];
                placement |= self.cell_map[cell] << (4 * slot);
            }
        }
        let tile_count = self.tables.goal_positions.len();
        let distance = (0..tile_count.div_ceil(self.tables.group_size))
            .map(|group| self.get_group_distance(placement, group))
            .sum();
        ViewEstimate {
            placement,
            distance,
        }
    }

    #[inline(always)]
    fn move_tile(&self, old: ViewEstimate, tile: Tile, from: usize, to: usize) -> ViewEstimate {
        let (slot, group) = self.slots[tile as usize];
        let placement = old.placement ^ ((self.cell_map[from] ^ self.cell_map[to]) << (4 * slot));
        let distance = old.distance + self.get_group_distance(placement, group)
            - self.get_group_distance(old.placement, group);
        ViewEstimate {
            placement,
            distance,
        }
    }
}

pub struct PatternHeuristic<'a> {
    original: PatternView<'a>,
    transposed: PatternView<'a>,
}

impl<'a> PatternHeuristic<'a> {
    /// `tables` must be built for the cells that [`find_goal_blanks`] returns.
    pub fn new(shape: Shape, goal: &[Tile], tables: [&'a PatternTables; 2]) -> Self {
        let [identity, transposition] = list_reflections(shape);
        PatternHeuristic {
            original: PatternView::new(tables[0], shape, goal, identity),
            transposed: PatternView::new(tables[1], shape, goal, transposition),
        }
    }
}

/// The estimates of the original view and of the transposed view.
#[derive(Clone, Copy)]
pub struct PatternEstimate(ViewEstimate, ViewEstimate);

impl From<PatternEstimate> for u32 {
    fn from(estimate: PatternEstimate) -> u32 {
        estimate.0.distance.max(estimate.1.distance)
    }
}

impl Heuristic for PatternHeuristic<'_> {
    type Estimate = PatternEstimate;

    fn estimate(&self, board: &[Tile]) -> PatternEstimate {
        let original = self.original.estimate_board(board);
        PatternEstimate(original, self.transposed.estimate_board(board))
    }

    #[inline(always)]
    fn update(
        &self,
        old: PatternEstimate,
        board: &[Tile],
        from: usize,
        to: usize,
    ) -> PatternEstimate {
        let original = self.original.move_tile(old.0, board[to], from, to);
        let transposed = self.transposed.move_tile(old.1, board[to], from, to);
        PatternEstimate(original, transposed)
    }
}
