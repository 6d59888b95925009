//! Checks batches of 4x4 boards for solvability against a fixed goal.

use fearless_simd::{Level, dispatch};

use crate::board::permutation::is_permutation;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile};
use crate::bulk::layout::{PackedCase, unpack_case};

pub const SHAPE: Shape = Shape::square(4);
const CELL_COUNT: usize = 16;

pub struct ParityChecker {
    goal: [Tile; CELL_COUNT],
}

impl ParityChecker {
    pub fn new(goal: &[Tile]) -> Option<ParityChecker> {
        let goal = goal.try_into().ok()?;
        Some(ParityChecker { goal })
    }

    /// Sets each of `distance_codes` to 1 if its case is solvable, otherwise to 0. Returns `false`
    /// if a board is not a permutation.
    pub fn check_batch(
        &self,
        level: Level,
        cases: &[PackedCase],
        distance_codes: &mut [u8],
    ) -> bool {
        // The loop is scalar, but the wider SIMD levels also enable faster shift instructions.
        dispatch!(level, _simd => self.check_cases(cases, distance_codes))
    }

    #[inline(always)]
    fn check_cases(&self, cases: &[PackedCase], distance_codes: &mut [u8]) -> bool {
        let goal = self.goal;
        for (case, code) in cases.iter().zip(distance_codes) {
            let [start, _] = unpack_case(case);
            if !is_permutation(&start) {
                return false;
            }
            let puzzle = Puzzle {
                shape: SHAPE,
                start: &start,
                goal: &goal,
            };
            *code = puzzle.is_solvable().into();
        }
        true
    }
}
