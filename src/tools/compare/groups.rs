//! Generates cases at each depth, or groups given cases by their depth.

use std::collections::BTreeMap;

use crate::input::cases::Cases;
use crate::problem::Problem;
use crate::problem::error::PipelineError;
use crate::search::SearchOptions;
use crate::search::solver::PuzzleSolver;
use crate::system::rng::Rng;
use crate::tools::generate::{GenerateError, Generator};

/// One or more cases whose distance is `depth`.
pub struct DepthGroup {
    pub depth: u32,
    pub cases: Cases,
}

/// Returns the cases that `gen` prints for these arguments, or `None` if no board has `depth`.
pub fn generate_group(
    problem: &Problem,
    depth: u32,
    case_count: u64,
    seed: u64,
    solver: &PuzzleSolver,
) -> Result<Option<DepthGroup>, GenerateError> {
    let generator = Generator::new(problem, Some(depth..=depth), solver)?;
    let rng = &mut Rng::new(seed, 0);
    let mut probe = generator.sampler.draw_solved_puzzle(rng);
    if !generator.sampler.redraw_at_depth(&mut probe, depth, rng)? {
        return Ok(None);
    }
    let mut cases = Cases::default();
    generator.draw_distinct_cases(case_count, seed, |puzzle| {
        cases.push(puzzle.as_puzzle());
        Ok(())
    })?;
    Ok(Some(DepthGroup { depth, cases }))
}

/// Returns the solvable `cases`, in ascending order of depth.
pub fn group_by_depth(
    cases: &Cases,
    solver: &PuzzleSolver,
) -> Result<Vec<DepthGroup>, PipelineError> {
    let mut cases_by_depth: BTreeMap<u32, Cases> = BTreeMap::new();
    for case in cases.iter() {
        let result = solver.solve(case.puzzle, SearchOptions::DISTANCE_ONLY);
        let case_number = case.number;
        let solution = result.map_err(|error| PipelineError::Search { case_number, error })?;
        if let Some(solution) = solution {
            let group = cases_by_depth.entry(solution.move_count).or_default();
            group.push(case.puzzle);
        }
    }
    let to_group = |(depth, cases)| DepthGroup { depth, cases };
    Ok(cases_by_depth.into_iter().map(to_group).collect())
}
