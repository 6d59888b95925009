//! What every stage of a quick search needs.

use crate::search::exact::ExactSolver;
use crate::system::Resources;
use crate::system::monitor::{Monitor, SearchError};

#[derive(Clone, Copy)]
pub struct QuickContext<'a> {
    pub exact: &'a ExactSolver,
    pub resources: &'a Resources,
    pub monitor: &'a Monitor<'a>,
    /// A lower bound on the distance of the whole puzzle, reported if the search is stopped.
    pub lower_bound: u32,
}

impl QuickContext<'_> {
    pub fn check_limits(self) -> Result<(), SearchError> {
        self.monitor.check_limits(self.lower_bound)
    }

    /// Returns the memory for one beam. Two run concurrently, in at most half of the memory limit.
    pub fn get_beam_bytes(self) -> usize {
        self.resources.memory.limit() / 4
    }
}
