//! Shrinks a failing input: minimizes the case count, then each case's distance from its goal.

use std::time::{Duration, Instant};

use crate::board::moves::Move;
use crate::board::path::apply_path;
use crate::board::puzzle::flip_parity;
use crate::problem::ProblemKind;
use crate::search::SearchOptions;
use crate::search::solver::PuzzleSolver;
use crate::tools::edge_cases::state_graph::build_state_graph;
use crate::tools::generate::input_writer::InputWriter;
use crate::tools::generate::sampler::CaseSampler;
use crate::tools::race::error::RaceError;
use crate::tools::race::grader::{
    CaseMode, GradeResult, Grader, SolutionProgram, TestInput, Verdict,
};
use crate::tools::test_case::{self, OwnedPuzzle, TestCase};

#[derive(Clone, Copy)]
pub struct ShrinkLimits {
    /// When it expires, the smallest failing input so far is returned.
    pub timeout: Duration,
    pub max_cases: Option<usize>,
}

/// An input that a solution fails on.
#[derive(Clone)]
pub struct Counterexample {
    pub input: Vec<u8>,
    /// The parsed `input`. Empty until [`shrink_counterexample`] has parsed it.
    pub cases: Vec<TestCase>,
    pub result: GradeResult,
}

struct Shrinker<'a, 'b> {
    grader: &'a mut Grader<'b>,
    program: &'a mut SolutionProgram,
    sampler: CaseSampler<'a>,
    writer: InputWriter,
    best: Counterexample,
    limits: ShrinkLimits,
    deadline: Instant,
}

/// Returns the smallest input found that gets the verdict of `original`. An input in a different
/// layout is shrunk only if it fails for the same reason after reformatting.
pub fn shrink_counterexample(
    mut original: Counterexample,
    program: &mut SolutionProgram,
    grader: &mut Grader,
    solver: &PuzzleSolver,
    limits: ShrinkLimits,
) -> Result<Counterexample, RaceError> {
    let (problem, cases) = test_case::read_test_cases(grader.problem.clone(), &original.input)
        .map_err(RaceError::Input)?;
    original.cases = cases;
    // The failing process received only the failing case.
    if let (CaseMode::Single, Some(number @ 1..)) = (program.case_mode, original.result.case_number)
    {
        original.cases = vec![original.cases[number as usize - 1].clone()];
        original.input = InputWriter::new(&problem).format_input(&original.cases);
    }
    let mut shrinker = Shrinker {
        grader,
        program,
        sampler: CaseSampler::new(&problem, solver),
        writer: InputWriter::new(&problem),
        best: original.clone(),
        limits,
        deadline: Instant::now() + limits.timeout,
    };
    if shrinker.writer.format_input(&original.cases) != original.input {
        let fails_again = shrinker.try_candidate(original.cases.clone())?;
        if !fails_again || shrinker.best.result.reason != original.result.reason {
            return Ok(original);
        }
    }
    shrinker.remove_cases()?;
    // After a timeout, each failing candidate would use the whole time limit, and a simpler board
    // might not reproduce the timeout.
    if problem.kind == ProblemKind::ShortestPath
        && original.result.verdict != Verdict::TimeLimitExceeded
    {
        for index in 0..shrinker.best.cases.len() {
            shrinker.simplify_case(index)?;
        }
        shrinker.search_shallower_cases()?;
    }
    Ok(shrinker.best)
}

impl Shrinker<'_, '_> {
    fn has_time_left(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Makes `cases` the best counterexample if they get the same verdict. Returns whether they do.
    fn try_candidate(&mut self, cases: Vec<TestCase>) -> Result<bool, RaceError> {
        if !self.has_time_left() {
            return Ok(false);
        }
        let input = self.writer.format_input(&cases);
        let result = self
            .grader
            .grade_program(self.program, TestInput::new(&input, cases.len()))?;
        let has_same_verdict = result.verdict == self.best.result.verdict;
        if has_same_verdict {
            self.best = Counterexample {
                input,
                cases,
                result,
            };
        }
        Ok(has_same_verdict)
    }

    /// Tries the failing case alone, then removes chunks of cases of decreasing size.
    fn remove_cases(&mut self) -> Result<(), RaceError> {
        let case_count = self.best.cases.len();
        if case_count < 2 {
            return Ok(());
        }
        let failing_number = self.best.result.case_number.unwrap_or(1) as usize;
        let failing_case = self.best.cases[failing_number.clamp(1, case_count) - 1].clone();
        if self.try_candidate(vec![failing_case])? {
            return Ok(());
        }
        let mut chunk_size = case_count;
        while chunk_size > 1 && self.has_time_left() {
            chunk_size = chunk_size.div_ceil(2);
            let mut chunk_start = 0;
            while chunk_start < self.best.cases.len() && self.has_time_left() {
                let mut cases = self.best.cases.clone();
                cases.drain(chunk_start..cases.len().min(chunk_start + chunk_size));
                if cases.is_empty() || !self.try_candidate(cases)? {
                    chunk_start += chunk_size;
                }
            }
        }
        Ok(())
    }

    fn is_allowed(&self, puzzle: &OwnedPuzzle) -> bool {
        self.sampler.satisfies_constraints(puzzle).unwrap_or(false)
    }

    /// Returns the puzzles along a shortest path of the case at `index`, starting from the goal. If
    /// the case is unsolvable or the search fails, returns the goal and the goal with two tiles
    /// swapped.
    fn list_simpler_puzzles(&self, index: usize) -> Vec<OwnedPuzzle> {
        let Some(TestCase::Puzzle(case)) = self.best.cases.get(index) else {
            return Vec::new();
        };
        let solver = self.sampler.depth_sampler.solver;
        let mut puzzles = Vec::new();
        if let Ok(Some(solution)) =
            solver.solve(case.as_puzzle(), SearchOptions::with_path(Move::ALL))
        {
            for prefix_length in (1..=solution.path.len()).rev() {
                let start = apply_path(case.as_puzzle(), &solution.path[..prefix_length]);
                puzzles.push(case.with_start(start));
            }
        } else {
            puzzles = vec![case.with_start(case.goal.clone()); 2];
            flip_parity(&mut puzzles[1].start);
        }
        let puzzles = puzzles.into_iter();
        puzzles.take_while(|puzzle| puzzle != case).collect()
    }

    fn simplify_case(&mut self, index: usize) -> Result<(), RaceError> {
        if !self.has_time_left() {
            return Ok(());
        }
        for puzzle in self.list_simpler_puzzles(index) {
            if self.is_allowed(&puzzle) {
                let mut cases = self.best.cases.clone();
                cases[index] = TestCase::Puzzle(puzzle);
                if self.try_candidate(cases)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Searches the boards closer to the goal, in breadth-first order, for a single failing case.
    fn search_shallower_cases(&mut self) -> Result<(), RaceError> {
        let previous_best = self.best.clone();
        let [TestCase::Puzzle(case)] = &previous_best.cases[..] else {
            return Ok(());
        };
        let distance = self.list_simpler_puzzles(0).len() as u32;
        if !case.as_puzzle().is_solvable() || distance < 2 {
            return Ok(());
        }
        let mut candidates = build_state_graph(case)
            .into_iter()
            .take_while(|vertex| vertex.depth < distance)
            .map(|vertex| case.with_start(vertex.board));
        let deadline = Instant::now() + self.limits.timeout.mul_f64(0.4);
        let max_batch_size = match self.program.case_mode {
            CaseMode::Single => 1,
            _ => self
                .limits
                .max_cases
                .unwrap_or(self.sampler.problem.get_max_case_count() as usize),
        };
        let mut batch_size = 1;
        while Instant::now() < deadline {
            let allowed = candidates.by_ref().filter(|puzzle| self.is_allowed(puzzle));
            let cases: Vec<TestCase> = allowed.take(batch_size).map(TestCase::Puzzle).collect();
            if cases.is_empty() {
                break;
            }
            if self.try_candidate(cases)? {
                self.remove_cases()?;
                break;
            }
            batch_size = (2 * batch_size).min(max_batch_size);
        }
        if self.best.cases.len() > 1 {
            self.best = previous_best;
        }
        Ok(())
    }
}
