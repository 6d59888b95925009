//! Samples random cases that satisfy a problem's constraints.

use crate::board::goal::Goal;
use crate::board::shape::Shape;
use crate::input::format::Size;
use crate::input::queries::{Field, Query, QueryFormat};
use crate::problem::{Problem, ProblemKind};
use crate::search::solver::PuzzleSolver;
use crate::system::rng::Rng;
use crate::tools::generate::depth::DepthSampler;
use crate::tools::generate::error::GenerateError;
use crate::tools::test_case::OwnedPuzzle;

/// The number of shapes and goals to draw before a request counts as unsatisfiable.
const MAX_ATTEMPTS: usize = 1000;

pub struct CaseSampler<'a> {
    pub problem: Problem,
    pub depth_sampler: DepthSampler<'a>,
}

impl<'a> CaseSampler<'a> {
    pub fn new(problem: &Problem, solver: &'a PuzzleSolver) -> Self {
        CaseSampler {
            problem: problem.clone().with_default_size(),
            depth_sampler: DepthSampler::new(solver),
        }
    }

    /// Returns `None` if the problem's goal or tile names do not fit `shape`. If the problem has
    /// no fixed goal, the goal has the blank last.
    pub fn create_solved_puzzle(&self, shape: Shape) -> Option<OwnedPuzzle> {
        let input = &self.problem.input;
        let goal = input.goal.as_ref().unwrap_or(&Goal::Last).to_tiles(shape)?;
        let tile_name_count = input.tiles.chars().count();
        (tile_name_count == 0 || tile_name_count + 1 >= shape.cell_count())
            .then(|| OwnedPuzzle::from_goal(shape, goal))
    }

    /// Returns a solved puzzle of a random shape that the problem allows.
    pub fn draw_solved_puzzle(&self, rng: &mut Rng) -> OwnedPuzzle {
        let (input, constraints) = (&self.problem.input, &self.problem.constraints);
        let (min_side, max_side) = constraints.side_range;
        let parity_bit = usize::from(constraints.has_odd_sides);
        let mut draw_side = || rng.draw_size(min_side, max_side) | parity_bit;
        let shape = match (input.size, &input.goal) {
            (Size::Fixed(shape), _) => Some(shape),
            (_, Some(Goal::Board(tiles))) => Shape::from_cell_count(tiles.len()),
            _ if !input.tiles.is_empty() => Shape::from_cell_count(input.tiles.chars().count() + 1),
            (Size::Side, _) => Some(Shape::square(draw_side())),
            _ => Some(Shape {
                row_count: draw_side(),
                column_count: draw_side(),
            }),
        };
        shape
            .and_then(|shape| self.create_solved_puzzle(shape))
            .expect("the goal and the tile names fit the shape")
    }

    /// Redraws the shape and the goal of `puzzle`, unless the problem fixes them.
    #[inline]
    fn redraw_goal(&self, puzzle: &mut OwnedPuzzle, rng: &mut Rng) {
        if self.problem.input.has_sizes() {
            *puzzle = self.draw_solved_puzzle(rng);
        }
        if self.problem.input.goal.is_none() {
            rng.fill_permutation(&mut puzzle.goal);
        }
    }

    /// Overwrites `puzzle` with a uniformly random case, reusing its allocations.
    #[inline]
    pub fn redraw_puzzle(
        &self,
        puzzle: &mut OwnedPuzzle,
        rng: &mut Rng,
    ) -> Result<(), GenerateError> {
        if self.problem.constraints.required_solvability == Some(false) {
            return self.redraw_unsolvable_puzzle(puzzle, rng);
        }
        self.redraw_goal(puzzle, rng);
        let mut must_be_solvable = self.problem.constraints.required_solvability == Some(true);
        loop {
            rng.fill_permutation(&mut puzzle.start);
            if must_be_solvable {
                puzzle.make_solvable();
            }
            if self.has_allowed_distance(puzzle)? {
                return Ok(());
            }
            // Only solvable boards are rejected, so retrying among all boards would bias the
            // sample toward unsolvable ones.
            must_be_solvable = true;
        }
    }

    fn redraw_unsolvable_puzzle(
        &self,
        puzzle: &mut OwnedPuzzle,
        rng: &mut Rng,
    ) -> Result<(), GenerateError> {
        for _ in 0..MAX_ATTEMPTS {
            self.redraw_goal(puzzle, rng);
            rng.fill_permutation(&mut puzzle.start);
            if !puzzle.as_puzzle().is_solvable() {
                return Ok(());
            }
        }
        Err(GenerateError::Unsatisfiable(format!(
            "cannot generate an unsolvable case: every {} board is solvable",
            puzzle.shape
        )))
    }

    /// Overwrites `puzzle` with a case at distance `depth`. Returns `false` if there is none.
    pub fn redraw_at_depth(
        &self,
        puzzle: &mut OwnedPuzzle,
        depth: u32,
        rng: &mut Rng,
    ) -> Result<bool, GenerateError> {
        let has_fixed_goal = self.problem.input.goal.is_some() && !self.problem.input.has_sizes();
        let attempt_count = if has_fixed_goal { 1 } else { MAX_ATTEMPTS };
        for _ in 0..attempt_count {
            self.redraw_goal(puzzle, rng);
            if let Some(start) = self.depth_sampler.draw_start(puzzle, depth, rng)? {
                puzzle.start = start;
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn satisfies_constraints(&self, puzzle: &OwnedPuzzle) -> Result<bool, GenerateError> {
        let solvable = self.problem.constraints.required_solvability;
        let has_allowed_parity =
            solvable.is_none_or(|expected| expected == puzzle.as_puzzle().is_solvable());
        Ok(has_allowed_parity && self.has_allowed_distance(puzzle)?)
    }

    #[inline]
    fn has_allowed_distance(&self, puzzle: &OwnedPuzzle) -> Result<bool, GenerateError> {
        let constraints = &self.problem.constraints;
        Ok(match constraints.max_distance {
            _ if constraints.excludes_solved && puzzle.start == puzzle.goal => false,
            Some(max_distance) if puzzle.as_puzzle().is_solvable() => self
                .depth_sampler
                .find_distance(puzzle, max_distance)?
                .is_some(),
            _ => true,
        })
    }

    /// Draws the length of all permutations in an input, if the format states it in the header.
    pub fn draw_shared_item_count(&self, rng: &mut Rng) -> Option<usize> {
        match self.problem.kind {
            ProblemKind::Cantor(format) if format.prefix_fields.contains(&Field::Items) => {
                Some(rng.draw_size(1, format.max_items))
            }
            _ => None,
        }
    }
}

/// Draws a query on a permutation of length `item_count`, or of a random length if it is `None`.
pub fn draw_query(format: QueryFormat, item_count: Option<usize>, rng: &mut Rng) -> Query {
    let item_count = item_count.unwrap_or_else(|| rng.draw_size(1, format.max_items));
    let mut permutation = vec![0; item_count];
    rng.fill_permutation(&mut permutation);
    Query {
        permutation,
        is_unrank: format.query_fields.contains(&Field::Kind) && rng.draw_index(2) == 0,
    }
}
