//! An LRU cache of pattern databases and FSM pruners, which upgrades them as searches grow.
//!
//! The initial database takes milliseconds to build. A stronger one is built or loaded once the
//! search cost amortizes it, so easy cases stay cheap and hard ones get a better heuristic. Costs
//! are measured in expanded nodes.

use std::sync::Arc;

use crate::board::path::MoveOrder;
use crate::board::shape::Shape;
use crate::search::pattern_db::database::PatternDatabase;
use crate::search::pattern_db::fsm_pruner::FsmPruner;
use crate::search::pattern_db::partition::get_group_sizes;
use crate::search::pattern_db::stored::StoredDatabase;
use crate::system::Resources;
use crate::system::memory::{MemoryBudget, Reservation};
use crate::system::table_file::TableFile;

/// The approximate ratio between the node counts of consecutive IDA* iterations.
const NODE_GROWTH_FACTOR: u64 = 5;

/// A value that holds its memory reservation until it is dropped.
pub struct Reserved<T> {
    pub value: T,
    _reservation: Reservation,
}

impl<T> Reserved<T> {
    fn new_shared(value: T, reservation: Reservation) -> Arc<Self> {
        Arc::new(Reserved {
            value,
            _reservation: reservation,
        })
    }
}

/// The database for one `shape` and `goal_blank`.
struct DatabaseEntry {
    shape: Shape,
    goal_blank: usize,
    database: Arc<Reserved<PatternDatabase>>,
    group_size: usize,
    /// The number of nodes expanded with `database`.
    node_count: u64,
    /// The number of searches started with `database`.
    case_count: u64,
    /// Whether the next larger group size has failed to fit in memory.
    is_at_memory_limit: bool,
    /// A table file for this goal that has a valid header and has not been loaded yet.
    file: Option<TableFile>,
}

struct PrunerEntry {
    shape: Shape,
    order: MoveOrder,
    depth: usize,
    pruner: Arc<Reserved<FsmPruner>>,
}

#[derive(Default)]
pub struct DatabaseCache {
    /// Ordered from least to most recently used.
    entries: Vec<DatabaseEntry>,
    pruners: Vec<PrunerEntry>,
    /// The side lengths of the stored databases whose files are missing or invalid.
    unusable_side_lengths: Vec<usize>,
    /// The number of nodes expanded by all searches.
    node_count: u64,
}

/// Returns the number of ways to place `group_size` distinct tiles on a board of `shape`.
fn count_placements(shape: Shape, group_size: usize) -> u64 {
    (1..=shape.cell_count() as u64)
        .rev()
        .take(group_size)
        .product()
}

/// Returns the node count that amortizes building a database with groups of `group_size`.
fn estimate_build_cost(shape: Shape, group_size: usize) -> u64 {
    let nodes_per_hundred_placements = match group_size {
        ..=5 => 150,
        6 => 40,
        // Size 7 improves least on the next smaller size, so its cost is weighted higher.
        7 => 60,
        _ => 9,
    };
    count_placements(shape, group_size) * nodes_per_hundred_placements / 100
}

impl DatabaseCache {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.pruners.clear();
    }

    pub fn has_tables(&self, shape: Shape, goal_blank: usize) -> bool {
        self.find_entry(shape, goal_blank).is_some()
    }

    fn find_entry(&self, shape: Shape, goal_blank: usize) -> Option<usize> {
        let is_match =
            |entry: &DatabaseEntry| (entry.shape, entry.goal_blank) == (shape, goal_blank);
        self.entries.iter().position(is_match)
    }

    /// Returns the strongest database whose cost is amortized, or `None` if none fits in memory.
    /// `node_count` is that of the previous iteration, or 0 at the start of a case.
    pub fn get_database(
        &mut self,
        shape: Shape,
        goal_blank: usize,
        node_count: u64,
        remaining_case_count: u64,
        resources: &Resources,
    ) -> Option<Arc<Reserved<PatternDatabase>>> {
        let mut entry = match self.find_entry(shape, goal_blank) {
            Some(index) => self.entries.remove(index),
            None => self.create_entry(shape, goal_blank, resources)?,
        };
        self.node_count += node_count;
        entry.node_count += node_count;
        entry.case_count += u64::from(node_count == 0);
        // The mean of few cases is unreliable, so 4 extra cases bias it toward zero.
        let nodes_per_case = entry.node_count / (entry.case_count + 4);
        let predicted_node_count =
            NODE_GROWTH_FACTOR * node_count + nodes_per_case * remaining_case_count / 2;
        let node_budget = entry.node_count + predicted_node_count;
        self.upgrade_entry(&mut entry, node_budget, resources);
        let database = entry.database.clone();
        self.entries.push(entry);
        Some(database)
    }

    fn create_entry(
        &mut self,
        shape: Shape,
        goal_blank: usize,
        resources: &Resources,
    ) -> Option<DatabaseEntry> {
        let group_size = get_group_sizes(shape)[0];
        Some(DatabaseEntry {
            shape,
            goal_blank,
            database: self.build_database(shape, goal_blank, group_size, resources)?,
            group_size,
            node_count: 0,
            case_count: 0,
            is_at_memory_limit: false,
            file: self.find_table_file(shape, goal_blank, resources),
        })
    }

    fn find_table_file(
        &mut self,
        shape: Shape,
        goal_blank: usize,
        resources: &Resources,
    ) -> Option<TableFile> {
        let stored = StoredDatabase::find_for_goal(shape, goal_blank)?;
        if self.unusable_side_lengths.contains(&stored.side_length) {
            return None;
        }
        let file = stored.locate_file(&resources.find_cache_directory?()?);
        if !stored.check_read_result(&file, file.read_header(), resources) {
            self.unusable_side_lengths.push(stored.side_length);
            return None;
        }
        Some(file)
    }

    /// Replaces the database of `entry` by a stronger one that costs at most `node_budget`, if
    /// there is one.
    fn upgrade_entry(
        &mut self,
        entry: &mut DatabaseEntry,
        node_budget: u64,
        resources: &Resources,
    ) {
        let (shape, goal_blank) = (entry.shape, entry.goal_blank);
        let next_group_size = get_group_sizes(shape)
            .iter()
            .find(|&&size| size > entry.group_size);
        let (group_size, database) = if let Some(stored) =
            StoredDatabase::find_for_goal(shape, goal_blank)
            && let Some(file) = entry.file.take_if(|_| node_budget >= stored.load_cost)
        {
            let database = self.load_database(stored, &file, resources);
            (stored.group_size, database)
        } else if let Some(&size) = next_group_size
            && !entry.is_at_memory_limit
            && node_budget >= estimate_build_cost(shape, size)
        {
            let database = self.build_database(shape, goal_blank, size, resources);
            entry.is_at_memory_limit = database.is_none();
            (size, database)
        } else {
            return;
        };
        if let Some(database) = database {
            entry.database = database;
            entry.group_size = group_size;
            entry.node_count = 0;
            entry.case_count = 0;
        }
    }

    fn build_database(
        &mut self,
        shape: Shape,
        goal_blank: usize,
        group_size: usize,
        resources: &Resources,
    ) -> Option<Arc<Reserved<PatternDatabase>>> {
        let memory = &resources.memory;
        let (mut database, reservation) =
            self.reserve_database(shape, goal_blank, group_size, memory)?;
        let _scratch = self.reserve_with_eviction(database.estimate_build_bytes(), memory)?;
        database.build_tables(resources)?;
        Some(Reserved::new_shared(database, reservation))
    }

    fn load_database(
        &mut self,
        stored: &StoredDatabase,
        file: &TableFile,
        resources: &Resources,
    ) -> Option<Arc<Reserved<PatternDatabase>>> {
        let shape = Shape::square(stored.side_length);
        let (mut database, reservation) =
            self.reserve_database(shape, 0, stored.group_size, &resources.memory)?;
        database.allocate_tables()?;
        let result = file.load(&mut database.words, &resources.threads);
        if !stored.check_read_result(file, result, resources) {
            self.unusable_side_lengths.push(stored.side_length);
            return None;
        }
        Some(Reserved::new_shared(database, reservation))
    }

    /// Returns a database without tables, and a reservation for its final size.
    fn reserve_database(
        &mut self,
        shape: Shape,
        goal_blank: usize,
        group_size: usize,
        memory: &MemoryBudget,
    ) -> Option<(PatternDatabase, Reservation)> {
        // The row layout is large too, so it is computed only if at least one table fits.
        let min_table_bytes = count_placements(shape, group_size) as usize / 8;
        drop(self.reserve_with_eviction(min_table_bytes, memory)?);
        let database = PatternDatabase::without_tables(shape, goal_blank, group_size);
        let reservation = self.reserve_with_eviction(database.get_size_bytes(), memory)?;
        Some((database, reservation))
    }

    /// Reserves `bytes`, evicting unused databases in LRU order until they fit.
    fn reserve_with_eviction(
        &mut self,
        bytes: usize,
        memory: &MemoryBudget,
    ) -> Option<Reservation> {
        loop {
            let reservation = memory.reserve(bytes);
            if reservation.is_some() || bytes > memory.limit() {
                return reservation;
            }
            // Evicting a database that a search is using would free no memory.
            let is_idle = |entry: &DatabaseEntry| Arc::strong_count(&entry.database) == 1;
            let oldest_idle = self.entries.iter().position(is_idle)?;
            let evicted = self.entries.remove(oldest_idle);
            self.pruners.retain(|entry| entry.shape != evicted.shape);
        }
    }

    /// Returns the deepest FSM pruner whose cost is amortized and that can be built within
    /// `memory`.
    pub fn get_pruner(
        &mut self,
        shape: Shape,
        order: MoveOrder,
        memory: &MemoryBudget,
    ) -> Option<Arc<Reserved<FsmPruner>>> {
        let is_match = |entry: &PrunerEntry| (entry.shape, entry.order) == (shape, order);
        for depth in [14, 12, 10, 8, 6, 2] {
            let cached = self.pruners.iter().find(|entry| is_match(entry));
            if let Some(cached) = cached.filter(|cached| cached.depth >= depth) {
                return Some(cached.pruner.clone());
            }
            let bytes = FsmPruner::estimate_build_bytes(shape, depth);
            // Two more moves of depth prune few extra nodes, so the build cost must be negligible.
            let is_amortized = depth <= 6 || self.node_count >= 2 * bytes as u64;
            if is_amortized && let Some(mut reservation) = memory.reserve(bytes) {
                let value = FsmPruner::new(shape, order, depth);
                reservation.resize(value.get_size_bytes());
                let pruner = Reserved::new_shared(value, reservation);
                self.pruners.retain(|entry| !is_match(entry));
                self.pruners.push(PrunerEntry {
                    shape,
                    order,
                    depth,
                    pruner: pruner.clone(),
                });
                return Some(pruner);
            }
        }
        None
    }
}

#[test]
fn evicts_only_unused_databases() {
    let resources = Resources {
        memory: MemoryBudget::new(5),
        ..Resources::default()
    };
    let shape = Shape::square(5);
    let mut cache = DatabaseCache::default();
    let mut databases_in_use = Vec::new();
    let mut goal_blanks = [0, 1, 2, 6, 7, 12].into_iter();
    let rejected_goal_blank = loop {
        let goal_blank = goal_blanks
            .next()
            .expect("the databases must exceed the 5 MB memory limit");
        match cache.get_database(shape, goal_blank, 0, 0, &resources) {
            Some(database) => databases_in_use.push(database),
            None => break goal_blank,
        }
    };
    assert!(cache.has_tables(shape, 0));
    drop(databases_in_use);
    let database = cache.get_database(shape, rejected_goal_blank, 0, 0, &resources);
    assert!(database.is_some() && !cache.has_tables(shape, 0));
}
