//! The library's solver.

use std::io::{Read, Write};
use std::time::Duration;

use crate::answer::AnswerSettings;
use crate::api::{Board, Error};
use crate::board::moves::Move;
use crate::board::path::validate_move_order;
use crate::bulk::single_case_table::SingleCaseTable;
use crate::input::source::Source;
use crate::pipeline::Pipeline;
use crate::problem::Problem;
use crate::search::solver::Strategy;
use crate::search::{self, SearchOptions, quick};
use crate::system::Resources;
use crate::system::memory::MemoryBudget;
use crate::system::threads::Threads;

/// Finds distances and shortest paths. Reuse one solver for many cases, since it caches its tables.
///
/// By default it uses all cores for a hard case and at most 2048 MB, and has a time limit of 60
/// seconds for an exact search on more than 16 cells.
///
/// ```
/// use std::time::Duration;
///
/// let mut solver = ninegrid::Solver::new()
///     .threads(1)
///     .memory_megabytes(64)
///     .time_limit(Duration::from_secs(5));
/// assert_eq!(solver.moves(&"283104765".parse()?, &"123804765".parse()?)?, Some(4));
/// # Ok::<(), ninegrid::Error>(())
/// ```
#[derive(Default)]
pub struct Solver {
    solver: search::solver::PuzzleSolver,
    /// The number of 3x3 cases that [`Solver::moves`] has solved without `table`.
    search_count: u64,
    table: Option<SingleCaseTable>,
}

impl Solver {
    /// Creates a solver with the default limits. Tables are built on demand.
    pub fn new() -> Solver {
        Solver::default()
    }

    /// Sets the maximum number of threads. Results do not depend on it.
    #[must_use]
    pub fn threads(mut self, max_threads: usize) -> Solver {
        self.solver.resources.threads = Threads::with_max_count(max_threads);
        self
    }

    /// Sets the memory limit for tables and visited sets, and drops all cached tables.
    #[must_use]
    pub fn memory_megabytes(self, megabytes: u64) -> Solver {
        let resources = Resources {
            memory: MemoryBudget::new(megabytes),
            ..self.solver.resources
        };
        Solver {
            solver: search::solver::PuzzleSolver::new(resources),
            ..Solver::default()
        }
    }

    /// Sets the time limit per case. A `limit` of zero disables it.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Solver {
        self.solver.resources.time_limit = Some(limit);
        self
    }

    /// Returns the minimum number of moves from `start` to `goal`, or `None` if it is unreachable.
    #[inline]
    pub fn moves(&mut self, start: &Board, goal: &Board) -> Result<Option<u32>, Error> {
        if let (Some(start), Some(goal)) = (start.as_3x3(), goal.as_3x3()) {
            if let Some(table) = &self.table {
                return Ok(table.find_distance(start, goal));
            }
            self.search_count += 1;
            self.table = SingleCaseTable::try_new(self.search_count, &self.solver.resources);
        }
        let result = self
            .solver
            .solve(start.to_puzzle(goal)?, SearchOptions::DISTANCE_ONLY);
        let solution = result.map_err(Error::from_search_error)?;
        Ok(solution.map(|solution| solution.move_count))
    }

    /// Returns the shortest path that is lexicographically first in `order`, or `None` if `goal`
    /// is unreachable.
    ///
    /// Fails unless `order` contains each move once.
    pub fn path(
        &mut self,
        start: &Board,
        goal: &Board,
        order: [Move; 4],
    ) -> Result<Option<Vec<Move>>, Error> {
        let Some(order) = validate_move_order(&order) else {
            let message = format!("`order` must contain each move once; got {order:?}");
            return Err(Error::Invalid(message));
        };
        let puzzle = start.to_puzzle(goal)?;
        let result = self.solver.solve(puzzle, SearchOptions::with_path(order));
        let solution = result.map_err(Error::from_search_error)?;
        Ok(solution.map(|solution| solution.path))
    }

    /// Returns a short path on a board of any size; above 16 cells it may be suboptimal. Each unit
    /// of `effort` takes about two seconds, and a higher `effort` never yields a longer path.
    ///
    /// ```
    /// # use ninegrid::{Board, Solver};
    /// let goal = Board::new(5, 5, (0..25).collect::<Vec<_>>())?;
    /// let start = Board::new(5, 5, (0..25).rev().collect::<Vec<_>>())?;
    /// let path = Solver::new().quick_path(&start, &goal, 1)?.unwrap();
    /// let end = path.iter().try_fold(start, |board, &direction| board.apply(direction));
    /// assert_eq!(end, Some(goal));
    /// # Ok::<(), ninegrid::Error>(())
    /// ```
    pub fn quick_path(
        &mut self,
        start: &Board,
        goal: &Board,
        effort: u32,
    ) -> Result<Option<Vec<Move>>, Error> {
        let puzzle = start.to_puzzle(goal)?;
        let solver = &self.solver;
        let effort = effort.clamp(1, quick::MAX_EFFORT);
        let strategy = Strategy::Quick { effort };
        let monitor = solver.start_monitor(strategy, puzzle.shape);
        let options = SearchOptions::with_path(Move::ALL);
        let result = solver.solve_with(strategy, puzzle, options, &monitor);
        let solution = result.map_err(Error::from_search_error)?;
        Ok(solution.map(|solution| solution.path))
    }

    /// [`solve_text`](crate::solve_text), with this solver's settings.
    pub fn solve_text(
        &mut self,
        input: impl Read + Send,
        mut output: impl Write + Send,
    ) -> Result<(), Error> {
        let mut pipeline =
            Pipeline::new(&Problem::DEFAULT, AnswerSettings::default(), &self.solver);
        pipeline
            .answer_input(Source::new(input), &mut output)
            .map_err(Error::from_pipeline_error)
    }
}
