//! Finds distances by the fastest exact algorithm for each shape, and caches tables across cases.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, RwLock};

use crate::board::puzzle::Puzzle;
use crate::board::state::has_state_index;
use crate::search::bidirectional::BidirectionalSolver;
use crate::search::pattern_db::{self, solver::PatternSolver};
use crate::search::textbook::{patterns::PatternTableCache, search_with_linear_conflict};
use crate::search::{SearchOptions, SearchResult};
use crate::system::Resources;
use crate::system::monitor::{Monitor, StopReason};

/// Above 16 cells, building the first tables takes as long as this many expansions without them.
const MAX_EXPANSIONS_WITHOUT_TABLES: u64 = 300_000;

/// Thread-safe: concurrent searches share its caches.
#[derive(Default)]
pub struct ExactSolver {
    /// One solver per shape.
    bidirectional: Mutex<Vec<BidirectionalSolver>>,
    patterns: PatternSolver,
    pub textbook_tables: PatternTableCache,
    /// Read-locked by every search, and write-locked by a retry that needs all the memory.
    memory_lock: RwLock<()>,
}

impl ExactSolver {
    /// `puzzle` must be solvable.
    #[inline]
    pub fn search(
        &self,
        puzzle: Puzzle,
        options: SearchOptions,
        resources: &Resources,
        monitor: &Monitor,
    ) -> SearchResult {
        let cell_count = puzzle.shape.cell_count();
        // If its arrays exceed the memory limit, a small board falls back to pattern databases.
        if has_state_index(puzzle.shape)
            && let Ok(solution) = self.search_bidirectionally(puzzle, options, resources, monitor)
        {
            return Ok(solution);
        }
        resources
            .progress
            .is_intractable
            .store(cell_count > 20, Relaxed);
        let mut lower_bound = 0;
        if cell_count <= pattern_db::MAX_CELLS && !puzzle.shape.is_line() {
            let search = || self.search_with_patterns(puzzle, options, resources, monitor);
            match self.retry_with_all_memory(monitor, search) {
                // The tables exceed the memory limit even in isolation. Linear conflict needs none.
                Err(error) if error.reason == StopReason::Memory && cell_count > 16 => {
                    lower_bound = error.bound
                }
                result => return result,
            }
        }
        let search = || search_with_linear_conflict(puzzle, options, u64::MAX, resources, monitor);
        let result = self.retry_with_all_memory(monitor, search);
        result.map_err(|error| error.raise_bound(lower_bound))
    }

    #[inline]
    fn search_bidirectionally(
        &self,
        puzzle: Puzzle,
        options: SearchOptions,
        resources: &Resources,
        monitor: &Monitor,
    ) -> SearchResult {
        let mut solvers = self.bidirectional.lock().unwrap();
        let solver = match solvers
            .iter()
            .position(|solver| solver.shape == puzzle.shape)
        {
            Some(index) => &mut solvers[index],
            None => solvers.push_mut(BidirectionalSolver::new(puzzle.shape, &resources.memory)),
        };
        solver.solve(puzzle, options, monitor)
    }

    /// Above 16 cells, first runs a bounded search without tables, which is faster on easy boards.
    fn search_with_patterns(
        &self,
        puzzle: Puzzle,
        options: SearchOptions,
        resources: &Resources,
        monitor: &Monitor,
    ) -> SearchResult {
        let mut lower_bound = 0;
        if puzzle.shape.cell_count() > 16 && !self.patterns.has_tables(puzzle, resources, monitor) {
            let budget = MAX_EXPANSIONS_WITHOUT_TABLES;
            match search_with_linear_conflict(puzzle, options, budget, resources, monitor) {
                Ok(solution) => return Ok(solution),
                Err(error) => lower_bound = error.bound,
            }
            monitor.check_limits(lower_bound)?;
        }
        self.patterns
            .search(puzzle, lower_bound, options, resources, monitor)
    }

    /// Runs `search`. If it exceeds the memory limit, retries it exclusively and with empty caches,
    /// so that the result depends neither on the thread count nor on earlier cases.
    pub fn retry_with_all_memory(
        &self,
        monitor: &Monitor,
        search: impl Fn() -> SearchResult,
    ) -> SearchResult {
        let shared_guard = monitor.run_untimed(|| self.memory_lock.read().unwrap());
        let result = search();
        drop(shared_guard);
        if !matches!(&result, Err(error) if error.reason == StopReason::Memory) {
            return result;
        }
        let _exclusive_guard = monitor.run_untimed(|| self.memory_lock.write().unwrap());
        self.bidirectional.lock().unwrap().clear();
        self.patterns.clear();
        self.textbook_tables.clear();
        search()
    }
}
