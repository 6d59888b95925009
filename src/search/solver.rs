//! The dispatcher: checks a puzzle's parity, then runs the search that a [`Strategy`] names.

use std::sync::Mutex;
use std::time::Duration;

use crate::board::moves::Move;
use crate::board::puzzle::Puzzle;
use crate::board::shape::Shape;
use crate::board::state::has_state_index;
use crate::search::bidirectional::farthest::FarthestPathCache;
use crate::search::exact::ExactSolver;
use crate::search::textbook::TextbookMethod;
use crate::search::{SearchOptions, SearchResult, Solution, early_stop, pattern_db, quick};
use crate::system::Resources;
use crate::system::monitor::Monitor;

/// The default time limit above 16 cells, where an exact search may not terminate in practice.
const LARGE_BOARD_TIME_LIMIT: Duration = Duration::from_secs(60);
/// With less time than this, stopping early saves nothing.
const MIN_EARLY_STOP_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Strategy {
    /// The fastest exact algorithm for the board's shape.
    #[default]
    Fastest,
    Textbook(TextbookMethod),
    /// A short path on any board, which may not be the shortest.
    Quick {
        effort: u32,
    },
    /// No search: a solvable puzzle gets an empty solution.
    ParityOnly,
    /// Ignores the goal, and finds the path to a board at the maximum distance from the start.
    Farthest,
}

impl Strategy {
    /// Whether it runs no slower algorithm than [`Strategy::Fastest`] would on boards of `shape`.
    pub fn is_fastest_on(self, shape: Shape) -> bool {
        match self {
            Strategy::Textbook(_) => false,
            Strategy::Quick { .. } => quick::is_exact_on(shape),
            _ => true,
        }
    }

    /// Whether it takes at most milliseconds on any board of `shape`.
    pub fn is_instant_on(self, shape: Shape) -> bool {
        matches!(self, Strategy::ParityOnly | Strategy::Farthest)
            || has_state_index(shape) && self.is_fastest_on(shape)
    }

    /// Whether every path that it finds is a shortest one.
    pub fn is_optimal(self) -> bool {
        match self {
            Strategy::Textbook(method) => method.is_optimal(),
            Strategy::Quick { .. } => false,
            _ => true,
        }
    }

    /// Whether cases of `shape` must be solved one at a time.
    pub fn is_sequential_on(self, shape: Shape) -> bool {
        match self {
            Strategy::Textbook(method) => method.is_sequential_on(shape),
            // Each case uses every core and all the memory.
            Strategy::Quick { .. } => !quick::is_exact_on(shape),
            _ => false,
        }
    }
}

/// Thread-safe: concurrent searches share its resources and caches.
#[derive(Default)]
pub struct PuzzleSolver {
    pub resources: Resources,
    exact: ExactSolver,
    farthest: Mutex<FarthestPathCache>,
}

impl PuzzleSolver {
    pub fn new(resources: Resources) -> PuzzleSolver {
        PuzzleSolver {
            resources,
            ..PuzzleSolver::default()
        }
    }

    /// Starts the timer for one case. A quick search has no default limit, since it always terminates.
    #[inline]
    pub fn start_monitor(&self, strategy: Strategy, shape: Shape) -> Monitor<'_> {
        let Resources {
            progress,
            cancellation,
            time_limit,
            ..
        } = &self.resources;
        let is_limited = shape.cell_count() > 16 && !matches!(strategy, Strategy::Quick { .. });
        let default_limit = if is_limited {
            LARGE_BOARD_TIME_LIMIT
        } else {
            Duration::ZERO
        };
        Monitor::new(progress, cancellation, time_limit.unwrap_or(default_limit))
    }

    /// See [`quick::measure_short_path`].
    pub fn measure_quick_path(&self, puzzle: Puzzle) -> Option<u32> {
        quick::measure_short_path(puzzle, &self.exact, &self.resources)
    }

    /// Solves `puzzle` by [`Strategy::Fastest`], within the time limit for one case.
    #[inline]
    pub fn solve(&self, puzzle: Puzzle, options: SearchOptions) -> SearchResult {
        let monitor = self.start_monitor(Strategy::Fastest, puzzle.shape);
        self.solve_with(Strategy::Fastest, puzzle, options, &monitor)
    }

    /// Returns `Ok(None)` if `puzzle` fails the parity check; otherwise runs the search.
    #[inline]
    pub fn solve_with(
        &self,
        strategy: Strategy,
        puzzle: Puzzle,
        options: SearchOptions,
        monitor: &Monitor,
    ) -> SearchResult {
        let PuzzleSolver {
            resources, exact, ..
        } = self;
        match strategy {
            Strategy::Farthest => Ok(Some(self.farthest.lock().unwrap().find_path(puzzle))),
            _ if !puzzle.is_solvable() => Ok(None),
            Strategy::ParityOnly => Ok(Some(Solution::default())),
            Strategy::Fastest
                if puzzle.shape.cell_count() > pattern_db::MAX_CELLS
                    && monitor
                        .get_remaining_time()
                        .is_some_and(|time| time >= MIN_EARLY_STOP_TIME) =>
            {
                early_stop::search_unless_intractable(exact, puzzle, options, resources, monitor)
            }
            Strategy::Fastest => exact.search(puzzle, options, resources, monitor),
            Strategy::Textbook(method) => {
                let search =
                    || method.search(puzzle, options, &exact.textbook_tables, resources, monitor);
                match method.is_sequential_on(puzzle.shape) {
                    true => search(),
                    false => exact.retry_with_all_memory(monitor, search),
                }
            }
            Strategy::Quick { effort } => {
                let options = SearchOptions::with_path(options.order.unwrap_or(Move::ALL));
                match quick::is_exact_on(puzzle.shape) {
                    true => exact.search(puzzle, options, resources, monitor),
                    false => {
                        quick::find_short_path(puzzle, options, effort, exact, resources, monitor)
                    }
                }
            }
        }
    }
}
