//! Owned test cases, which the generator creates and the shrinker modifies.

use crate::board::puzzle::{Puzzle, make_solvable};
use crate::board::shape::{Shape, Tile};
use crate::input::format::Count;
use crate::input::queries::{Query, QueryStream};
use crate::input::source::Source;
use crate::input::stream;
use crate::problem::error::PipelineError;
use crate::problem::{Problem, ProblemKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestCase {
    Puzzle(OwnedPuzzle),
    Query(Query),
}

/// The owning counterpart of [`Puzzle`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OwnedPuzzle {
    pub shape: Shape,
    pub start: Vec<Tile>,
    pub goal: Vec<Tile>,
}

impl OwnedPuzzle {
    /// Creates a solved puzzle: its start equals `goal`.
    pub fn from_goal(shape: Shape, goal: Vec<Tile>) -> OwnedPuzzle {
        OwnedPuzzle {
            shape,
            start: goal.clone(),
            goal,
        }
    }

    pub fn as_puzzle(&self) -> Puzzle<'_> {
        Puzzle {
            shape: self.shape,
            start: &self.start,
            goal: &self.goal,
        }
    }

    pub fn with_start(&self, start: Vec<Tile>) -> OwnedPuzzle {
        OwnedPuzzle {
            shape: self.shape,
            start,
            goal: self.goal.clone(),
        }
    }

    /// Applies [`make_solvable`] to `start`.
    pub fn make_solvable(&mut self) {
        make_solvable(self.shape, &mut self.start, &self.goal);
    }
}

/// Parses `input`. Returns `problem`, updated with the detected count and size formats, and the
/// cases.
pub fn read_test_cases(
    mut problem: Problem,
    input: &[u8],
) -> Result<(Problem, Vec<TestCase>), PipelineError> {
    let mut test_cases = Vec::new();
    if let ProblemKind::Cantor(format) = problem.kind {
        let mut stream = QueryStream::new(Source::new(input), format);
        while let Some(queries) = stream.read_queries()? {
            test_cases.extend(queries.into_iter().map(TestCase::Query));
        }
        return Ok((problem, test_cases));
    }
    let (cases, format) = stream::read_all_cases(input, &problem.input)?;
    for case in cases.iter() {
        let Puzzle { shape, start, goal } = case.puzzle;
        test_cases.push(TestCase::Puzzle(OwnedPuzzle {
            shape,
            start: start.to_vec(),
            goal: goal.to_vec(),
        }));
    }
    problem.input.size = format.size;
    if format.count == Count::Leading {
        problem.input.count = Count::Leading;
    }
    Ok((problem, test_cases))
}
