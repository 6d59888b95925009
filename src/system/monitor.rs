//! Node counts, progress reporting, deadlines and cancellation for searches.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StopReason {
    #[error("time limit reached")]
    Time,
    /// The search was stopped early, since it could not have finished in time.
    #[error("time limit cannot be met")]
    PredictedTime,
    #[error("memory limit reached")]
    Memory,
    /// The caller's limit on node expansions was reached.
    #[error("expansion limit reached")]
    ExpansionBudget,
    /// An earlier case has failed, so the result is not needed.
    #[error("search cancelled")]
    Cancelled,
}

impl StopReason {
    pub fn as_str(self) -> &'static str {
        match self {
            StopReason::Time | StopReason::PredictedTime => "time",
            StopReason::Memory => "memory",
            StopReason::ExpansionBudget => "expansion",
            StopReason::Cancelled => "cancellation",
        }
    }

    pub fn with_bound(self, bound: u32) -> SearchError {
        SearchError {
            reason: self,
            bound,
            quick_length: None,
        }
    }
}

/// A search stopped before it had a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}; the case needs at least {bound} moves")]
pub struct SearchError {
    pub reason: StopReason,
    /// A proven lower bound on the distance.
    pub bound: u32,
    /// The length of the quick path, if that has been found.
    pub quick_length: Option<u32>,
}

impl SearchError {
    /// Returns the same error, with a bound of at least `min_bound`.
    pub fn raise_bound(self, min_bound: u32) -> SearchError {
        SearchError {
            bound: self.bound.max(min_bound),
            ..self
        }
    }
}

/// Stops every search that shares it, at its next check.
#[derive(Default)]
pub struct CancellationToken(AtomicBool);

impl CancellationToken {
    pub fn set_cancelled(&self, is_cancelled: bool) {
        self.0.store(is_cancelled, Relaxed);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeCounts {
    /// The number of nodes whose successors were generated.
    pub expanded_count: u64,
    /// The number of successors generated.
    pub generated_count: u64,
    /// The peak number of nodes awaiting expansion.
    pub max_frontier_size: u64,
}

/// Run-wide counters, read by the progress display and by `--stats`.
#[derive(Default)]
pub struct Progress {
    pub expanded_count: AtomicU64,
    /// The lower bound most recently proven for any case.
    pub bound: AtomicU32,
    /// The BFS depth of the table under construction, or 0 if there is none.
    pub table_depth: AtomicU32,
    /// Whether the run is searching, as opposed to waiting for input.
    pub is_searching: AtomicBool,
    /// Whether the current board is so large that an optimal search is unlikely to terminate.
    pub is_intractable: AtomicBool,
}

/// Tracks the deadline and node counts of one case. Shared by all threads that search it.
pub struct Monitor<'a> {
    progress: &'a Progress,
    cancellation: &'a CancellationToken,
    deadline: Option<Mutex<Instant>>,
    counts: Mutex<NodeCounts>,
    /// The number of cases known to follow this one, over which a table's cost is amortized.
    pub remaining_case_count: u64,
}

impl<'a> Monitor<'a> {
    /// Sets the deadline to `time_limit` from now. A zero `time_limit` means no deadline.
    #[inline]
    pub fn new(
        progress: &'a Progress,
        cancellation: &'a CancellationToken,
        time_limit: Duration,
    ) -> Monitor<'a> {
        let deadline = match time_limit {
            Duration::ZERO => None,
            limit => Instant::now().checked_add(limit),
        };
        Monitor {
            progress,
            cancellation,
            deadline: deadline.map(Mutex::new),
            counts: Mutex::default(),
            remaining_case_count: 0,
        }
    }

    /// Adds `increment` to the counts of this case and of the run.
    pub fn add_counts(&self, increment: NodeCounts) {
        self.progress
            .expanded_count
            .fetch_add(increment.expanded_count, Relaxed);
        let mut counts = self.counts.lock().unwrap();
        counts.expanded_count += increment.expanded_count;
        counts.generated_count += increment.generated_count;
        counts.max_frontier_size = counts.max_frontier_size.max(increment.max_frontier_size);
    }

    /// Publishes `bound`, a proven lower bound on the distance. Fails if the search has been
    /// cancelled or the deadline has passed.
    pub fn check_limits(&self, bound: u32) -> Result<(), SearchError> {
        self.progress.bound.store(bound, Relaxed);
        let is_expired = |deadline: &Mutex<Instant>| Instant::now() > *deadline.lock().unwrap();
        if self.cancellation.0.load(Relaxed) {
            return Err(StopReason::Cancelled.with_bound(bound));
        }
        if self.deadline.as_ref().is_some_and(is_expired) {
            return Err(StopReason::Time.with_bound(bound));
        }
        Ok(())
    }

    /// Runs `task` and extends the deadline by its duration. For work that all cases share, such as
    /// building a table.
    pub fn run_untimed<T>(&self, task: impl FnOnce() -> T) -> T {
        let Some(deadline) = &self.deadline else {
            return task();
        };
        let start_time = Instant::now();
        let result = task();
        *deadline.lock().unwrap() += start_time.elapsed();
        result
    }

    /// Returns `None` if there is no time limit.
    pub fn get_remaining_time(&self) -> Option<Duration> {
        let deadline = *self.deadline.as_ref()?.lock().unwrap();
        Some(deadline.saturating_duration_since(Instant::now()))
    }

    #[inline]
    pub fn into_counts(self) -> NodeCounts {
        self.counts.into_inner().unwrap()
    }
}
