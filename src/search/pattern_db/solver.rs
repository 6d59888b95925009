//! The IDA* driver. Between iterations, it switches to stronger tables once their cost is
//! amortized.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::board::moves::Move;
use crate::board::path::{MoveOrder, Replay};
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::board::symmetry::Symmetry;
use crate::search::pattern_db::cache::{DatabaseCache, Reserved};
use crate::search::pattern_db::database::{PatternDatabase, VIEW_COUNT};
use crate::search::pattern_db::fsm_pruner::FsmPruner;
use crate::search::pattern_db::iteration::Iteration;
use crate::search::pattern_db::nodes::{MAX_PREFIX_LENGTH, get_move_index};
use crate::search::pattern_db::root::{PartitionChoice, Root};
use crate::search::{SearchOptions, SearchResult, Solution};
use crate::system::Resources;
use crate::system::monitor::{Monitor, SearchError, StopReason};

/// After an iteration of at least this many nodes, the partitions are selected again.
const MIN_NODES_FOR_PARTITION_SELECTION: u64 = 1_000_000;
/// Partitions are compared at a threshold this much lower, which expands a few hundred times fewer
/// nodes.
const SAMPLE_THRESHOLD_OFFSET: u32 = 8;

#[derive(Default)]
pub struct PatternSolver {
    cache: Mutex<DatabaseCache>,
}

/// The search for one case, on its normalized board.
struct CaseSearch<'a> {
    solver: &'a PatternSolver,
    shape: Shape,
    goal_blank: usize,
    order: MoveOrder,
    requires_path: bool,
    resources: &'a Resources,
    monitor: &'a Monitor<'a>,
}

struct SearchTables {
    database: Arc<Reserved<PatternDatabase>>,
    pruner: Arc<Reserved<FsmPruner>>,
}

/// The length and path prefix of an optimal solution.
struct PartialSolution {
    distance: u32,
    path_prefix: u32,
}

impl PatternSolver {
    pub fn clear(&self) {
        self.cache.lock().unwrap().clear();
    }

    /// Whether tables for the goal of `puzzle` are in memory.
    pub fn has_tables(&self, puzzle: Puzzle, resources: &Resources, monitor: &Monitor) -> bool {
        let symmetry = Symmetry::canonical(puzzle.shape, find_blank(puzzle.goal));
        self.lock_cache(resources, monitor)
            .has_tables(symmetry.shape, symmetry.goal_blank)
    }

    /// Locks the cache. While another thread holds it to build tables, this thread's core is
    /// released and its deadline is extended.
    fn lock_cache(
        &self,
        resources: &Resources,
        monitor: &Monitor,
    ) -> MutexGuard<'_, DatabaseCache> {
        if let Ok(cache) = self.cache.try_lock() {
            return cache;
        }
        monitor.run_untimed(|| {
            resources
                .threads
                .run_blocking(|| self.cache.lock().unwrap())
        })
    }

    /// `puzzle` must be solvable, and its distance at least `lower_bound`.
    pub fn search(
        &self,
        puzzle: Puzzle,
        lower_bound: u32,
        options: SearchOptions,
        resources: &Resources,
        monitor: &Monitor,
    ) -> SearchResult {
        let symmetry = Symmetry::canonical(puzzle.shape, find_blank(puzzle.goal));
        let transform_order =
            |order: MoveOrder| order.map(|direction| symmetry.reflection.map_move(direction));
        let search = CaseSearch {
            solver: self,
            shape: symmetry.shape,
            goal_blank: symmetry.goal_blank,
            order: options.order.map_or(Move::ALL, transform_order),
            requires_path: options.order.is_some(),
            resources,
            monitor,
        };
        let start = symmetry.normalize_board(puzzle.start, puzzle.goal);
        let Some(solution) = search.run_iterations(&start, lower_bound, options.max_moves)? else {
            return Ok(None);
        };
        if !search.requires_path {
            return Ok(Some(Solution::without_path(solution.distance)));
        }
        let distance = solution.distance;
        let mut path = search
            .reconstruct_path(&start, solution)
            .map_err(|error| error.raise_bound(distance))?;
        symmetry.reflection.unmap_path(&mut path);
        Ok(Some(Solution::from_path(path)))
    }
}

impl CaseSearch<'_> {
    /// Returns the strongest tables that are amortized after an iteration of `node_count` nodes, or
    /// `None` if none fit in memory.
    fn get_tables(&self, node_count: u64) -> Option<SearchTables> {
        let (shape, goal_blank, resources) = (self.shape, self.goal_blank, self.resources);
        let case_count = self.monitor.remaining_case_count;
        let mut cache = self.solver.lock_cache(resources, self.monitor);
        self.monitor.run_untimed(|| {
            let database =
                cache.get_database(shape, goal_blank, node_count, case_count, resources)?;
            let pruner = cache.get_pruner(shape, self.order, &resources.memory)?;
            Some(SearchTables { database, pruner })
        })
    }

    /// Runs iterations from `threshold`, a lower bound on the distance, until one finds a solution.
    /// Returns `Ok(None)` if the distance exceeds `max_moves`.
    fn run_iterations(
        &self,
        start: &[Tile],
        mut threshold: u32,
        max_moves: u32,
    ) -> Result<Option<PartialSolution>, SearchError> {
        let mut previous_node_count = 0;
        let mut cached_root: Option<(Arc<_>, Root)> = None;
        let mut choice = PartitionChoice::default();
        while threshold <= max_moves {
            let tables = self
                .get_tables(previous_node_count)
                .ok_or(StopReason::Memory.with_bound(threshold))?;
            let database = &tables.database.value;
            if let Some((root_database, _)) = &cached_root
                && !Arc::ptr_eq(root_database, &tables.database)
            {
                cached_root = None;
                choice = PartitionChoice::default();
            }
            if previous_node_count >= MIN_NODES_FOR_PARTITION_SELECTION
                && database.views[0].partitions.len() > 1
            {
                let sample_threshold = threshold - SAMPLE_THRESHOLD_OFFSET;
                let selected = self.select_partitions(&tables, choice, start, sample_threshold);
                choice = selected.map_err(|error| error.raise_bound(threshold))?;
                cached_root = None;
            }
            let (_, root) = cached_root.get_or_insert_with(|| {
                let root = Root::new(database, choice, start, self.order);
                (tables.database.clone(), root)
            });
            threshold = threshold.max(root.get_heuristic());
            if threshold > max_moves {
                break;
            }
            let iteration = self.create_iteration(&tables, root, threshold, previous_node_count);
            if let Some(path_prefix) = iteration.run()? {
                return Ok(Some(PartialSolution {
                    distance: threshold,
                    path_prefix,
                }));
            }
            previous_node_count = iteration.expanded_count.into_inner();
            // Every solution length has the parity of the root's heuristic.
            threshold += 2;
        }
        Ok(None)
    }

    fn create_iteration<'a>(
        &'a self,
        tables: &'a SearchTables,
        root: &'a Root,
        threshold: u32,
        previous_node_count: u64,
    ) -> Iteration<'a> {
        Iteration {
            database: &tables.database.value,
            pruner: &tables.pruner.value,
            root,
            threshold,
            requires_first_path: self.requires_path,
            previous_node_count,
            resources: self.resources,
            monitor: self.monitor,
            expanded_count: AtomicU64::new(1),
        }
    }

    /// For each view in turn, selects the partition that expands the fewest nodes at `threshold`,
    /// which must be less than the distance. That partition is nearly always the best at higher
    /// thresholds too.
    fn select_partitions(
        &self,
        tables: &SearchTables,
        mut choice: PartitionChoice,
        start: &[Tile],
        threshold: u32,
    ) -> Result<PartitionChoice, SearchError> {
        let database = &tables.database.value;
        for view in 0..VIEW_COUNT {
            let count_nodes = |partition: usize| {
                let mut choice = choice;
                choice[view] = partition;
                let root = Root::new(database, choice, start, self.order);
                if root.get_heuristic() > threshold {
                    return Ok(0);
                }
                let iteration = self.create_iteration(tables, &root, threshold, 0);
                iteration.run()?;
                Ok(iteration.expanded_count.into_inner())
            };
            let mut best = (u64::MAX, 0);
            let partition_count = database.views[view].partitions.len();
            let update_best = |partition, node_count: Result<u64, SearchError>| {
                best = best.min((node_count?, partition));
                Ok(())
            };
            let threads = &self.resources.threads;
            threads.map_in_order(partition_count, count_nodes, update_best)?;
            choice[view] = best.1;
        }
        Ok(choice)
    }

    /// Returns the full path of `solution`. A node stores only a path prefix, so the suffix is
    /// found by searching again from the end of the prefix, in a much smaller tree.
    fn reconstruct_path(
        &self,
        start: &[Tile],
        mut solution: PartialSolution,
    ) -> Result<Vec<Move>, SearchError> {
        let mut replay = Replay::new(self.shape, start);
        let mut path = Vec::new();
        loop {
            for depth in 0..MAX_PREFIX_LENGTH.min(solution.distance as usize) {
                let direction = self.order[get_move_index(solution.path_prefix, depth)];
                replay.make_move(direction);
                path.push(direction);
            }
            let remaining_length = solution.distance.saturating_sub(MAX_PREFIX_LENGTH as u32);
            if remaining_length == 0 {
                return Ok(path);
            }
            let suffix = self.run_iterations(&replay.board, remaining_length, remaining_length)?;
            solution =
                suffix.expect("a path of `remaining_length` moves must follow an optimal prefix");
        }
    }
}
