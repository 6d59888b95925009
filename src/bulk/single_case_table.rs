//! Distance lookup for 3x3 cases that the library receives one per call.

use crate::board::shape::Shape;
use crate::bulk::distance_table::{CASE_COUNT_THRESHOLD, DistanceTable};
use crate::bulk::scalar_ranker::{BoardView, ScalarRanker};
use crate::system::Resources;
use crate::system::memory::Reservation;

const SHAPE: Shape = Shape::square(3);

pub struct SingleCaseTable {
    table: DistanceTable,
    ranker: ScalarRanker,
    _reservation: Reservation,
}

impl SingleCaseTable {
    /// Builds the table for all goals. Returns `None` if `case_count` is too low to amortize it, or
    /// if it would exceed the memory limit.
    pub fn try_new(case_count: u64, resources: &Resources) -> Option<SingleCaseTable> {
        if case_count <= CASE_COUNT_THRESHOLD {
            return None;
        }
        let reservation = DistanceTable::reserve_memory(SHAPE, None, &resources.memory)?;
        let table = DistanceTable::new(SHAPE, None, &resources.threads);
        Some(SingleCaseTable {
            ranker: ScalarRanker::new(&table),
            table,
            _reservation: reservation,
        })
    }

    /// Returns `None` if `goal` is unreachable from `start`.
    #[inline(always)]
    pub fn find_distance(&self, start: BoardView<9>, goal: BoardView<9>) -> Option<u32> {
        let table_index = self.ranker.compute_table_index(start, goal)?;
        Some(u32::from(self.table.get_code(table_index)) - 1)
    }
}
