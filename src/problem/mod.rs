//! A declarative description of a problem: its input and output formats, constraints and limits.

pub mod error;
#[cfg(feature = "cli")]
pub mod judges;

use crate::board::shape::Shape;
use crate::board::state::MAX_INDEXED_CELLS;
use crate::input::format::{InputFormat, Size};
use crate::input::queries::QueryFormat;
use crate::output::OutputFormat;
use crate::output::boards::BoardDelimiters;
use crate::output::formatter::AnswerFormatter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// Find the distance to the goal, or a shortest path.
    ShortestPath,
    /// Decide whether the goal is reachable.
    Solvability,
    /// Find a board at the maximum distance from the start, and a path to it.
    Farthest,
    /// Rank or unrank permutations.
    Cantor(QueryFormat),
}

/// The paths that a judge accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AcceptedPaths {
    /// Only the lexicographically first shortest path in the output format's `order`.
    FirstShortest,
    Shortest,
    /// Any path of at most this many moves.
    UpToLength(u32),
}

/// The guarantees that a problem statement makes about its input.
#[derive(Clone, Copy, Debug)]
pub struct Constraints {
    pub max_case_count: Option<u64>,
    /// `Some(true)` if every case is solvable, and `Some(false)` if none is.
    pub required_solvability: Option<bool>,
    /// Whether the start always differs from the goal.
    pub excludes_solved: bool,
    /// An upper bound on the distance of every solvable case.
    pub max_distance: Option<u32>,
    /// The minimum and maximum side length, if each case specifies its size.
    pub side_range: (usize, usize),
    pub has_odd_sides: bool,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    pub input: InputFormat,
    pub output: OutputFormat,
    /// A case whose distance exceeds this is reported as unsolvable.
    pub max_moves: u32,
    pub accepted_paths: AcceptedPaths,
    /// Whether the judge compares tokens, and so ignores differences in whitespace.
    pub compares_tokens: bool,
    /// The board delimiters in generated inputs. The parser accepts any delimiters.
    pub delimiters: BoardDelimiters,
    /// Whether an empty line precedes each case in generated inputs.
    pub has_leading_empty_line: bool,
    pub constraints: Constraints,
    /// The judge's time limit, or `None` if unknown.
    pub time_limit_seconds: Option<f64>,
    /// The judge's memory limit, or `None` if unknown.
    pub memory_limit_megabytes: Option<u64>,
}

impl Problem {
    pub const DEFAULT: Problem = Problem {
        kind: ProblemKind::ShortestPath,
        input: InputFormat::DEFAULT,
        output: OutputFormat::DEFAULT,
        max_moves: u32::MAX,
        accepted_paths: AcceptedPaths::FirstShortest,
        compares_tokens: false,
        delimiters: BoardDelimiters::LINE,
        has_leading_empty_line: false,
        constraints: Constraints {
            max_case_count: None,
            required_solvability: None,
            excludes_solved: false,
            max_distance: None,
            side_range: (2, 4),
            has_odd_sides: false,
        },
        time_limit_seconds: None,
        memory_limit_megabytes: None,
    };

    pub fn create_formatter(&self) -> AnswerFormatter {
        AnswerFormatter::new(&self.output, &self.input)
    }

    /// Replaces an inferred size with 3x3, since generating inputs or programs requires a size.
    pub fn with_default_size(mut self) -> Problem {
        if self.input.size == Size::Inferred {
            self.input.size = Size::Fixed(Shape::square(3));
        }
        self
    }

    /// Returns `constraints.max_case_count`, or a high estimate if the statement has no bound.
    pub fn get_max_case_count(&self) -> u64 {
        let estimate = match self.input.shape() {
            Some(shape) if shape.cell_count() <= MAX_INDEXED_CELLS => 100_000,
            Some(shape) if shape.cell_count() <= 16 => 20,
            _ => 10,
        };
        self.constraints.max_case_count.unwrap_or(estimate)
    }
}
