//! Builder setters for the [`Problem`] of each judge.

use crate::board::goal::Goal;
use crate::board::path::MoveOrder;
use crate::board::shape::Shape;
use crate::input::format::{Count, Size};
use crate::output::boards::{BoardDelimiters, BoardStyle};
use crate::problem::{AcceptedPaths, Problem, ProblemKind};

impl Problem {
    pub(super) fn fixed_size(self, row_count: usize, column_count: usize) -> Problem {
        self.size(Size::Fixed(Shape {
            row_count,
            column_count,
        }))
    }

    pub(super) fn kind(mut self, kind: ProblemKind) -> Problem {
        self.kind = kind;
        self
    }

    pub(super) fn size(mut self, size: Size) -> Problem {
        self.input.size = size;
        self
    }

    /// With `None`, each case includes its own goal.
    pub(super) fn goal(mut self, goal: Option<Goal>) -> Problem {
        self.input.goal = goal;
        self
    }

    pub(super) fn blank(mut self, blank: &'static str) -> Problem {
        self.input.blank = blank.into();
        self
    }

    pub(super) fn tiles(mut self, tiles: &'static str) -> Problem {
        self.input.tiles = tiles.into();
        self
    }

    pub(super) fn count(mut self, count: Count) -> Problem {
        self.input.count = count;
        self
    }

    pub(super) fn delimiters(mut self, delimiters: BoardDelimiters) -> Problem {
        self.delimiters = delimiters;
        self
    }

    pub(super) fn has_leading_empty_line(mut self, value: bool) -> Problem {
        self.has_leading_empty_line = value;
        self
    }

    pub(super) fn templates(mut self, solved: &'static str, impossible: &'static str) -> Problem {
        self.output.solved_template = solved.into();
        self.output.impossible_template = impossible.into();
        self
    }

    pub(super) fn separator(mut self, separator: &'static str) -> Problem {
        self.output.separator = separator;
        self
    }

    pub(super) fn board_style(mut self, style: BoardStyle) -> Problem {
        self.output.board_style = style;
        self
    }

    pub(super) fn order(mut self, order: MoveOrder) -> Problem {
        self.output.order = order;
        self
    }

    pub(super) fn accepted_paths(mut self, paths: AcceptedPaths) -> Problem {
        self.accepted_paths = paths;
        self
    }

    pub(super) fn compares_tokens(mut self, value: bool) -> Problem {
        self.compares_tokens = value;
        self
    }

    pub(super) fn max_moves(mut self, max_moves: u32) -> Problem {
        self.max_moves = max_moves;
        self
    }

    pub(super) fn max_case_count(mut self, count: u64) -> Problem {
        self.constraints.max_case_count = Some(count);
        self
    }

    pub(super) fn required_solvability(mut self, is_solvable: bool) -> Problem {
        self.constraints.required_solvability = Some(is_solvable);
        self
    }

    pub(super) fn excludes_solved(mut self, value: bool) -> Problem {
        self.constraints.excludes_solved = value;
        self
    }

    pub(super) fn max_distance(mut self, distance: u32) -> Problem {
        self.constraints.max_distance = Some(distance);
        self
    }

    pub(super) fn side_range(mut self, min: usize, max: usize) -> Problem {
        self.constraints.side_range = (min, max);
        self
    }

    pub(super) fn has_odd_sides(mut self, value: bool) -> Problem {
        self.constraints.has_odd_sides = value;
        self
    }

    pub(super) fn time_limit_seconds(mut self, seconds: f64) -> Problem {
        self.time_limit_seconds = Some(seconds);
        self
    }

    pub(super) fn memory_limit_megabytes(mut self, megabytes: u64) -> Problem {
        self.memory_limit_megabytes = Some(megabytes);
        self
    }
}
