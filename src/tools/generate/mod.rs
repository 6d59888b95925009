//! Generates valid input. Each block of cases has its own random stream, so blocks are generated
//! in parallel and the output does not depend on the thread count.

pub mod depth;
mod distinct;
mod error;
pub mod input_writer;
pub mod sampler;

use std::io::Write;
use std::ops::RangeInclusive;

use crate::board::cantor::unrank_permutation;
use crate::board::state::MAX_INDEXED_CELLS;
use crate::output::writer::Writer;
use crate::problem::{Problem, ProblemKind};
use crate::search::solver::PuzzleSolver;
use crate::system::rng::Rng;
use crate::tools::test_case::OwnedPuzzle;
use distinct::DistinctSampler;
pub use error::GenerateError;
use error::format_depth_range;
use input_writer::InputWriter;
use sampler::{CaseSampler, draw_query};

const CELLS_PER_BLOCK: usize = 1 << 14;

pub struct Generator<'a> {
    pub sampler: CaseSampler<'a>,
    pub writer: InputWriter,
    /// The requested distances from the goal, restricted to those that the problem allows.
    pub depth_range: Option<RangeInclusive<u32>>,
}

impl<'a> Generator<'a> {
    pub fn new(
        problem: &Problem,
        depth_range: Option<RangeInclusive<u32>>,
        solver: &'a PuzzleSolver,
    ) -> Result<Self, GenerateError> {
        let requires_boards =
            depth_range.is_some() || problem.constraints.required_solvability == Some(false);
        if requires_boards && matches!(problem.kind, ProblemKind::Cantor(_)) {
            return Err(GenerateError::Unsatisfiable(
                "--depth and --unsolvable do not apply: this problem's input has no boards".into(),
            ));
        }
        let depth_range = depth_range.map(|range| restrict_depth_range(problem, range));
        let sampler = CaseSampler::new(problem, solver);
        Ok(Generator {
            writer: InputWriter::new(&sampler.problem),
            sampler,
            depth_range: depth_range.transpose()?,
        })
    }

    /// Fails if the problem does not allow an input of `case_count` cases.
    pub fn validate_case_count(&self, case_count: u64) -> Result<(), GenerateError> {
        let problem = &self.sampler.problem;
        let has_queries = matches!(problem.kind, ProblemKind::Cantor(_));
        let expected = match problem.constraints.max_case_count {
            Some(1) if case_count != 1 => "exactly one case".into(),
            Some(max) if case_count > max => format!("at most {max} cases"),
            _ if case_count == 0 && has_queries => "at least one query".into(),
            _ => return Ok(()),
        };
        Err(GenerateError::Unsatisfiable(format!(
            "this problem's input has {expected}; requested {case_count}"
        )))
    }

    /// Writes an input of `case_count` random cases.
    pub fn write_random_input(
        &self,
        case_count: u64,
        seed: u64,
        output: &mut (dyn Write + Send),
    ) -> Result<(), GenerateError> {
        self.validate_case_count(case_count)?;
        let out = &mut Writer::new(output);
        let header_rng = &mut Rng::new(seed, u64::MAX);
        let item_count = self.sampler.draw_shared_item_count(header_rng);
        self.writer
            .write_header(case_count, item_count.unwrap_or(1), &mut out.buffer);
        if self.depth_range.is_some()
            || self.sampler.problem.constraints.required_solvability == Some(false)
        {
            self.draw_distinct_cases(case_count, seed, |puzzle| {
                self.writer
                    .write_puzzle(puzzle.as_puzzle(), &mut out.buffer);
                Ok(out.flush_if_full()?)
            })?;
        } else {
            self.write_blocks(case_count, seed, item_count, out)?;
        }
        self.writer.write_terminator(&mut out.buffer);
        Ok(out.flush()?)
    }

    /// Passes `case_count` random cases to `consume`. They repeat only if there are too few.
    pub fn draw_distinct_cases(
        &self,
        case_count: u64,
        seed: u64,
        mut consume: impl FnMut(&OwnedPuzzle) -> Result<(), GenerateError>,
    ) -> Result<(), GenerateError> {
        let rng = &mut Rng::new(seed, 0);
        let mut distinct_sampler = DistinctSampler::new(&self.sampler, self.depth_range.clone());
        let mut puzzle = self.sampler.draw_solved_puzzle(rng);
        for _ in 0..case_count {
            distinct_sampler.redraw_puzzle(&mut puzzle, rng)?;
            consume(&puzzle)?;
        }
        Ok(())
    }

    fn write_blocks(
        &self,
        case_count: u64,
        seed: u64,
        item_count: Option<usize>,
        out: &mut Writer,
    ) -> Result<(), GenerateError> {
        let (sampler, writer) = (&self.sampler, &self.writer);
        let shape = sampler.problem.input.shape();
        let cases_per_block =
            shape.map_or(1, |shape| CELLS_PER_BLOCK.div_ceil(shape.cell_count())) as u64;
        let generate_block = |block_index: usize| -> Result<Vec<u8>, GenerateError> {
            let rng = &mut Rng::new(seed, block_index as u64);
            let mut text = Vec::with_capacity(5 * CELLS_PER_BLOCK);
            let mut puzzle = sampler.draw_solved_puzzle(rng);
            for _ in 0..cases_per_block.min(case_count - block_index as u64 * cases_per_block) {
                if let ProblemKind::Cantor(format) = sampler.problem.kind {
                    writer.write_query(&draw_query(format, item_count, rng), format, &mut text);
                } else {
                    sampler.redraw_puzzle(&mut puzzle, rng)?;
                    writer.write_puzzle(puzzle.as_puzzle(), &mut text);
                }
            }
            Ok(text)
        };
        let write_block = |_, text: Result<Vec<u8>, GenerateError>| {
            out.push(text?);
            Ok(out.flush()?)
        };
        let block_count = case_count.div_ceil(cases_per_block) as usize;
        let threads = &sampler.depth_sampler.solver.resources.threads;
        threads.map_in_order(block_count, generate_block, write_block)
    }

    /// Whether `puzzle` satisfies the problem's constraints and has a depth in `depth_range`.
    pub fn is_allowed(&self, puzzle: &OwnedPuzzle) -> Result<bool, GenerateError> {
        if !self.sampler.satisfies_constraints(puzzle)? {
            return Ok(false);
        }
        let Some(range) = &self.depth_range else {
            return Ok(true);
        };
        let distance = self
            .sampler
            .depth_sampler
            .find_distance(puzzle, *range.end())?;
        Ok(distance.is_some_and(|distance| range.contains(&distance)))
    }

    /// Writes an input with every allowed start board, in lexicographic order.
    pub fn write_exhaustive_input(
        &self,
        output: &mut (dyn Write + Send),
    ) -> Result<(), GenerateError> {
        let problem = &self.sampler.problem;
        let has_boards = !matches!(problem.kind, ProblemKind::Cantor(_));
        let shape = problem
            .input
            .shape()
            .filter(|shape| has_boards && shape.cell_count() <= MAX_INDEXED_CELLS);
        let Some(mut puzzle) = shape.and_then(|shape| self.sampler.create_solved_puzzle(shape))
        else {
            return Err(GenerateError::Unsatisfiable(format!(
                "--all requires a fixed board size of at most {MAX_INDEXED_CELLS} cells"
            )));
        };
        let mut ranks = Vec::new();
        for rank in 1u32.. {
            let Some(start) = unrank_permutation(puzzle.goal.len(), rank.into()) else {
                break;
            };
            puzzle.start = start;
            if self.is_allowed(&puzzle)? {
                ranks.push(rank);
            }
        }
        if let Some(range) = &self.depth_range
            && ranks.is_empty()
        {
            return Err(GenerateError::from_empty_depth_range(range));
        }
        let case_count = ranks.len() as u64;
        self.validate_case_count(case_count)?;

        let out = &mut Writer::new(output);
        self.writer.write_header(case_count, 1, &mut out.buffer);
        for rank in ranks {
            puzzle.start =
                unrank_permutation(puzzle.goal.len(), rank.into()).expect("`rank` is in range");
            self.writer
                .write_puzzle(puzzle.as_puzzle(), &mut out.buffer);
            out.flush_if_full()?;
        }
        Ok(out.flush()?)
    }
}

/// Intersects `requested` with the depths that `problem` allows. Fails if they are disjoint.
fn restrict_depth_range(
    problem: &Problem,
    requested: RangeInclusive<u32>,
) -> Result<RangeInclusive<u32>, GenerateError> {
    let min_depth = u32::from(problem.constraints.excludes_solved);
    let max_depth = problem.constraints.max_distance.unwrap_or(u32::MAX);
    let excluded_boards = if *requested.end() < min_depth {
        "solved boards".into()
    } else if *requested.start() > max_depth {
        format!("board of more than {max_depth} moves")
    } else {
        return Ok(min_depth.max(*requested.start())..=max_depth.min(*requested.end()));
    };
    Err(GenerateError::Unsatisfiable(format!(
        "this problem's input has no {excluded_boards}; requested depth {}",
        format_depth_range(&requested)
    )))
}
