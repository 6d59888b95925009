//! The search algorithms of submissions, and which problems they fit.

use std::fmt::{self, Display, Formatter};

use clap::ValueEnum;

use crate::board::state::MAX_INDEXED_CELLS;
use crate::problem::Problem;

/// The time limit that is assumed for a judge whose limit is unknown.
const ASSUMED_TIME_LIMIT_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    /// Breadth-first search
    Bfs,
    /// Bidirectional breadth-first search
    Bibfs,
    /// A* with the Manhattan distance
    Astar,
    /// IDA* with the Manhattan distance or, for 11 to 16 cells, pattern databases
    Idastar,
}

impl Algorithm {
    /// Returns the simplest algorithm that passes a judge with margin. A custom format's input may
    /// have one case or millions, which only `Bibfs` serves equally well.
    pub fn select_default(problem: &Problem, is_judge: bool) -> Algorithm {
        match (has_rankable_boards(problem), is_judge) {
            (true, true) => Algorithm::Bfs,
            (true, false) => Algorithm::Bibfs,
            (false, _) => Algorithm::Idastar,
        }
    }

    /// Whether it is expected to pass the limits of a judge's `problem` on the worst input.
    pub fn fits_limits(self, problem: &Problem) -> bool {
        if !has_rankable_boards(problem) {
            return self == Algorithm::Idastar;
        }
        // Measured on the deepest 3x3 and 2x4 boards, and rounded up.
        let seconds_per_case = match self {
            Algorithm::Bfs | Algorithm::Bibfs => 0.0,
            Algorithm::Astar => 0.03,
            Algorithm::Idastar => 0.005,
        };
        let time_limit = problem
            .time_limit_seconds
            .unwrap_or(ASSUMED_TIME_LIMIT_SECONDS);
        seconds_per_case * problem.get_max_case_count() as f64 <= time_limit
    }
}

impl Display for Algorithm {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let value = self.to_possible_value().expect("no value is skipped");
        formatter.write_str(value.get_name())
    }
}

/// Whether an array can have an element for each board.
pub fn has_rankable_boards(problem: &Problem) -> bool {
    problem
        .input
        .shape()
        .is_some_and(|shape| shape.cell_count() <= MAX_INDEXED_CELLS)
}
