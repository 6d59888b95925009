//! Generates the tests that `race` runs and `gen --out` writes: edge cases, random tests and the
//! timed test. All are determined by the seed.

mod catalog;
mod deepest;
mod faulty_search;
pub mod state_graph;

use crate::board::puzzle::flip_parity;
use crate::board::shape::Shape;
use crate::board::state::MAX_INDEXED_CELLS;
use crate::input::format::Size;
use crate::problem::{Problem, ProblemKind};
use crate::system::rng::Rng;
use crate::tools::generate::sampler::draw_query;
use crate::tools::generate::{GenerateError, Generator};
use crate::tools::test_case::{OwnedPuzzle, TestCase};
use catalog::EdgeCaseGroup;
use deepest::{draw_deepest_cases, get_depth_limit};

/// The limit for a correctness test, so that a slow solution does not fail on an input length
/// that the problem never specified.
const MAX_CASES_PER_TEST: usize = 10;
/// The default length of the timed test on small boards.
const TIMED_SMALL_BOARD_COUNT: usize = 100;
/// The default length of the timed test for a variable-size parity problem.
const TIMED_LARGE_BOARD_COUNT: usize = 2;

// Random streams. The edge cases use stream 0, and each random test the number of its round.
const LARGEST_BOARDS_STREAM: u64 = u64::MAX - 1;
const TIMED_TEST_STREAM: u64 = u64::MAX - 2;
const RANDOM_TIMED_TEST_STREAM: u64 = u64::MAX - 3;
const STRESS_TEST_STREAM: u64 = u64::MAX - 4;

pub struct Test {
    pub name: String,
    pub input: Vec<u8>,
    pub case_count: usize,
}

pub struct TestGenerator<'a> {
    pub generator: &'a Generator<'a>,
    pub seed: u64,
    /// The limit on the number of cases in any test.
    pub max_cases: Option<usize>,
}

impl TestGenerator<'_> {
    fn problem(&self) -> &Problem {
        &self.generator.sampler.problem
    }

    /// Whether each case states its own size, and the answer is only its solvability.
    fn is_variable_size_parity(&self) -> bool {
        self.problem().input.has_sizes() && self.problem().kind == ProblemKind::Solvability
    }

    /// Returns the number of cases in a correctness test.
    pub fn get_cases_per_test(&self) -> usize {
        MAX_CASES_PER_TEST
            .min(self.problem().get_max_case_count() as usize)
            .min(self.max_cases.unwrap_or(usize::MAX))
    }

    fn create_test(&self, name: &str, cases: &[TestCase]) -> Test {
        Test {
            name: name.into(),
            input: self.generator.writer.format_input(cases),
            case_count: cases.len(),
        }
    }

    fn split_into_tests(&self, name: &str, cases: &[TestCase]) -> Vec<Test> {
        let chunks = cases.chunks(self.get_cases_per_test());
        chunks.map(|chunk| self.create_test(name, chunk)).collect()
    }

    /// Returns the tests of all edge case groups in round-robin order, so that a short prefix
    /// covers many groups.
    pub fn create_edge_case_tests(&self) -> Result<Vec<Test>, GenerateError> {
        let groups = self.create_groups()?;
        let mut lists = Vec::new();
        for group in &groups {
            lists.push(self.split_into_tests(&group.name, &group.cases));
        }
        if self.get_cases_per_test() > 1 && !matches!(self.problem().kind, ProblemKind::Cantor(_)) {
            lists.extend((0..groups.len()).map(|index| self.create_ordering_tests(&groups, index)));
        }
        if self.is_variable_size_parity() {
            lists.push(self.create_largest_board_tests());
        }

        let mut lists: Vec<_> = lists.into_iter().map(Vec::into_iter).collect();
        let mut tests = Vec::new();
        while lists.iter().any(|list| list.len() > 0) {
            tests.extend(lists.iter_mut().filter_map(Iterator::next));
        }
        Ok(tests)
    }

    /// Returns the nonempty edge case groups, without cases outside the requested depth range.
    fn create_groups(&self) -> Result<Vec<EdgeCaseGroup>, GenerateError> {
        let generator = self.generator;
        let mut groups = match self.problem().kind {
            ProblemKind::Cantor(format) => catalog::create_query_groups(format),
            _ => catalog::create_board_groups(&generator.sampler, &mut Rng::new(self.seed, 0))?,
        };
        for group in &mut groups {
            for case in std::mem::take(&mut group.cases) {
                if let TestCase::Puzzle(puzzle) = &case
                    && generator.depth_range.is_some()
                    && !generator.is_allowed(puzzle)?
                {
                    continue;
                }
                group.cases.push(case);
            }
        }
        groups.retain(|group| !group.cases.is_empty());
        Ok(groups)
    }

    /// Returns tests for state that leaks between cases. The first case of `groups[index]` appears
    /// first, in the middle and last, and before and after a case of every later group.
    fn create_ordering_tests(&self, groups: &[EdgeCaseGroup], index: usize) -> Vec<Test> {
        let case = &groups[index].cases[0];
        let mut sequence = vec![case.clone()];
        for other_group in groups[index..].iter().chain(groups.iter().take(2)) {
            sequence.extend([other_group.cases[0].clone(), case.clone()]);
        }
        // Consecutive tests overlap by one case, so that every adjacent pair is covered.
        let stride = ((self.get_cases_per_test() - 1) / 2 * 2).max(1);
        let name = format!("{}, among other cases", groups[index].name);
        let mut tests = Vec::new();
        for start in (0..sequence.len() - 1).step_by(stride) {
            let end = sequence.len().min(start + stride + 1);
            tests.push(self.create_test(&name, &sequence[start..end]));
        }
        tests
    }

    /// Returns tests with both parities of the largest square, the widest and the tallest board.
    fn create_largest_board_tests(&self) -> Vec<Test> {
        let (min_side, max_side) = self.problem().constraints.side_range;
        let mut dimensions = vec![(max_side, max_side)];
        if self.problem().input.size == Size::SidesUntilZeros {
            dimensions.push((max_side, max_side - 1));
            dimensions.extend([(min_side, max_side), (max_side, min_side)]);
        }
        let rng = &mut Rng::new(self.seed, LARGEST_BOARDS_STREAM);
        let mut tests = Vec::new();
        for (row_count, column_count) in dimensions {
            let shape = Shape {
                row_count,
                column_count,
            };
            let mut puzzles = vec![self.draw_uniform_puzzle(shape, rng); 2];
            flip_parity(&mut puzzles[1].start);
            puzzles.retain(|puzzle| self.generator.is_allowed(puzzle).unwrap_or(false));
            let cases: Vec<_> = puzzles.into_iter().map(TestCase::Puzzle).collect();
            tests.extend(self.split_into_tests("the largest boards", &cases));
        }
        tests
    }

    /// Draws a puzzle of `shape`, ignoring the constraints on solvability and distance.
    fn draw_uniform_puzzle(&self, shape: Shape, rng: &mut Rng) -> OwnedPuzzle {
        let solved = self.generator.sampler.create_solved_puzzle(shape);
        let mut puzzle = solved.expect("the goal of a variable-size problem fits every shape");
        rng.fill_permutation(&mut puzzle.start);
        if self.problem().input.goal.is_none() {
            rng.fill_permutation(&mut puzzle.goal);
        }
        puzzle
    }

    /// Creates a test of random boards of the maximum size.
    fn create_max_size_test(&self, name: &str, case_count: usize, rng: &mut Rng) -> Test {
        let shape = Shape::square(self.problem().constraints.side_range.1);
        let cases: Vec<_> = (0..case_count)
            .map(|_| TestCase::Puzzle(self.draw_uniform_puzzle(shape, rng)))
            .collect();
        self.create_test(name, &cases)
    }

    /// Creates a test of `case_count` cases drawn from the random stream `stream`.
    pub fn create_random_test(
        &self,
        name: &str,
        stream: u64,
        case_count: usize,
    ) -> Result<Test, GenerateError> {
        let rng = &mut Rng::new(self.seed, stream);
        if self.generator.depth_range.is_some() {
            let seed = rng.draw_index(usize::MAX) as u64;
            let mut input = Vec::new();
            self.generator
                .write_random_input(case_count as u64, seed, &mut input)?;
            return Ok(Test {
                name: name.into(),
                input,
                case_count,
            });
        }
        let item_count = self.generator.sampler.draw_shared_item_count(rng);
        let cases: Vec<_> = (0..case_count)
            .map(|_| self.draw_case(item_count, rng))
            .collect::<Result<_, _>>()?;
        Ok(self.create_test(name, &cases))
    }

    fn draw_case(
        &self,
        item_count: Option<usize>,
        rng: &mut Rng,
    ) -> Result<TestCase, GenerateError> {
        let sampler = &self.generator.sampler;
        if let ProblemKind::Cantor(format) = sampler.problem.kind {
            return Ok(TestCase::Query(draw_query(format, item_count, rng)));
        }
        let mut puzzle = sampler.draw_solved_puzzle(rng);
        sampler.redraw_puzzle(&mut puzzle, rng)?;
        if let Some(depth_limit) = get_depth_limit(&sampler.problem, puzzle.shape)
            && puzzle.as_puzzle().is_solvable()
        {
            let depth = 1 + rng.draw_index(depth_limit as usize) as u32;
            let start = sampler.depth_sampler.draw_start(&puzzle, depth, rng)?;
            puzzle.start = start.expect("the radius of a large board exceeds `depth_limit`");
        }
        Ok(TestCase::Puzzle(puzzle))
    }

    /// Creates the test on which solutions are timed, from the hardest cases that the problem
    /// allows. `case_count` defaults to the problem's maximum, if it has one.
    pub fn create_timed_test(&self, case_count: Option<usize>) -> Result<Test, GenerateError> {
        let problem = self.problem();
        let default_count = match problem.input.shape() {
            Some(shape) if shape.cell_count() <= MAX_INDEXED_CELLS => TIMED_SMALL_BOARD_COUNT,
            _ if self.is_variable_size_parity() => TIMED_LARGE_BOARD_COUNT,
            _ => MAX_CASES_PER_TEST,
        };
        let max_count = problem
            .constraints
            .max_case_count
            .map(|count| count as usize);
        let case_count = case_count.or(max_count).unwrap_or(default_count);
        self.generator.validate_case_count(case_count as u64)?;
        let mut name = if Some(case_count) == max_count {
            "the most cases allowed"
        } else {
            "a long input"
        };
        let rng = &mut Rng::new(self.seed, TIMED_TEST_STREAM);

        if let ProblemKind::Cantor(format) = problem.kind {
            let cases: Vec<_> = (0..case_count)
                .map(|_| TestCase::Query(draw_query(format, Some(format.max_items), rng)))
                .collect();
            return Ok(self.create_test("the longest permutations", &cases));
        }
        let allows_any_depth = self.generator.depth_range.is_none();
        let solvable = problem.constraints.required_solvability;
        if allows_any_depth && solvable != Some(false) && problem.kind == ProblemKind::ShortestPath
        {
            if case_count == 1 {
                name = "the farthest boards";
            }
            let cases = draw_deepest_cases(&self.generator.sampler, case_count, rng)?;
            return Ok(self.create_test(name, &cases));
        }
        if allows_any_depth && solvable.is_none() && self.is_variable_size_parity() {
            return Ok(self.create_max_size_test(name, case_count, rng));
        }
        self.create_random_test(name, RANDOM_TIMED_TEST_STREAM, case_count)
    }

    /// Creates an estimate of the judge's worst-case input. Returns `None` if the problem or
    /// `max_cases` limits the case count.
    pub fn create_stress_test(&self) -> Result<Option<Test>, GenerateError> {
        if self.problem().constraints.max_case_count.is_some() || self.max_cases.is_some() {
            return Ok(None);
        }
        let name = "a very long input";
        let case_count = self.problem().get_max_case_count() as usize;
        if self.is_variable_size_parity() {
            let rng = &mut Rng::new(self.seed, STRESS_TEST_STREAM);
            return Ok(Some(self.create_max_size_test(name, case_count, rng)));
        }
        self.create_random_test(name, STRESS_TEST_STREAM, case_count)
            .map(Some)
    }
}
