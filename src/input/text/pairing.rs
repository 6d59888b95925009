//! Pairs boards into cases: by their labels, and otherwise by order.
//!
//! A labeled goal applies to each following labeled start that has no goal of its own. An ambiguous
//! pairing is an error.

use crate::board::goal::Goal;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile};
use crate::input::cases::Cases;
use crate::input::error::{ErrorKind, ParseResult};
use crate::input::format::InputFormat;
use crate::input::lines::Position;
use crate::input::names::Role;
use crate::input::text::labels::Label;

/// The nonempty columns of an unlabeled line that may be a row of a headerless CSV file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FilledColumns {
    Left,
    Right,
    Both,
}

#[derive(Clone, Copy)]
struct PendingStart {
    shape: Shape,
    position: Position,
    is_labeled: bool,
}

#[derive(Clone, Default)]
pub struct Pairing {
    /// The goal that the options set.
    fixed_goal: Option<Goal>,
    /// The number of complete cases.
    pub case_count: u64,
    /// The complete cases that the parser has not emitted yet.
    pub cases: Cases,
    /// The label of the next board.
    pending_label: Option<(Label, Position)>,
    start_tiles: Vec<Tile>,
    pending_start: Option<PendingStart>,
    /// The tiles of `fixed_goal`, or the latest labeled goal.
    goal_tiles: Vec<Tile>,
    goal_shape: Option<Shape>,
    /// The label of `goal_tiles`, until a start is paired with it.
    unused_goal_label: Option<(Label, Position)>,
    /// Whether the input starts with a goal that has no case label. A labeled start is then paired
    /// with it at the end of its line, unless another label is pending.
    is_goal_shared: bool,
    /// With `fixed_goal`, whether a labeled start stays pending, since a contradictory goal may
    /// follow. Cleared by a start without a following goal, or a goal without a pending start.
    expects_goals: bool,
    has_positional_case: bool,
    filled_columns: Option<FilledColumns>,
    /// The number of unlabeled boards that end on the current line.
    line_board_count: usize,
}

impl Pairing {
    pub fn new(format: &InputFormat) -> Pairing {
        Pairing {
            fixed_goal: format.goal.clone(),
            expects_goals: !format.has_sizes(),
            ..Pairing::default()
        }
    }

    pub fn is_between_cases(&self) -> bool {
        self.pending_start.is_none()
            && self.unused_goal_label.is_none()
            && self.pending_label.is_none()
    }

    /// Compares every field that carries over from one case to the next, except for `case_count`.
    pub fn has_same_state(&self, other: &Pairing) -> bool {
        self.goal_tiles == other.goal_tiles
            && self.goal_shape == other.goal_shape
            && self.is_goal_shared == other.is_goal_shared
            && self.expects_goals == other.expects_goals
            && self.has_positional_case == other.has_positional_case
            && self.filled_columns == other.filled_columns
    }

    /// Returns the role that the pending label assigns to the next board.
    pub fn get_next_role(&self) -> Option<Role> {
        let (label, _) = self.pending_label?;
        label
            .meaning
            .role
            .or(label.is_case_label.then_some(Role::Start))
    }

    pub fn push_label(&mut self, mut label: Label, position: Position) -> ParseResult {
        // As in `Source: my notes`, where the label's value is prose.
        let is_on_same_line = |(previous_label, previous_position): &mut (Label, Position)| {
            previous_position.line == position.line && !previous_label.is_case_label
        };
        if label.is_title
            && let Some((previous_label, previous_position)) =
                self.pending_label.take_if(is_on_same_line)
        {
            return if requires_board(previous_label) {
                Err(ErrorKind::UnusedLabel.into_error(previous_position))
            } else {
                Ok(())
            };
        }
        if label.meaning.role.is_none() && !label.is_case_label {
            return Ok(());
        }
        if let Some((previous_label, previous_position)) = self.pending_label {
            // In `goal: {board: ...}` the outer label determines the role.
            if label.meaning.strength < previous_label.meaning.strength
                && !previous_label.is_title
                && !label.is_case_label
            {
                return Ok(());
            }
            let is_repeated_case_label = previous_label.is_case_label
                && label.is_case_label
                && previous_label.meaning.role == label.meaning.role;
            if is_repeated_case_label || requires_board(previous_label) && !label.is_case_label {
                return Err(ErrorKind::UnusedLabel.into_error(previous_position));
            }
            label.is_case_label |= previous_label.is_case_label;
        }
        self.pending_label = Some((label, position));
        // A label such as `Goal 2:` continues the case of the pending start.
        if self.get_next_role() == Some(Role::Start) {
            self.resolve_pending_start()?;
        }
        Ok(())
    }

    /// Adds the board that ends at `position`.
    #[inline]
    pub fn push_board(&mut self, shape: Shape, tiles: &[Tile], position: Position) -> ParseResult {
        let role = self.get_next_role();
        let label = self.pending_label.take();
        if self.fixed_goal.is_some() {
            let is_labeled =
                label.is_some_and(|(label, _)| !label.is_title || label.meaning.is_exact);
            return self.push_board_with_fixed_goal(
                tiles,
                role,
                PendingStart {
                    shape,
                    position,
                    is_labeled,
                },
            );
        }
        self.line_board_count += usize::from(role.is_none());
        if let (Some(Role::Goal), Some(label)) = (role, label) {
            return self.push_labeled_goal(shape, tiles, label);
        }
        if self.pending_start.is_some() {
            self.has_positional_case = true;
            return self.complete_case(shape, Some(tiles));
        }
        let is_ambiguous = match self.unused_goal_label {
            Some((label, _)) => label.is_title || self.has_positional_case,
            None => self.is_goal_shared,
        };
        if role.is_none() && is_ambiguous {
            return Err(ErrorKind::UnlabeledBoard.into_error(position));
        }
        tiles.clone_into(&mut self.start_tiles);
        self.pending_start = Some(PendingStart {
            shape,
            position,
            is_labeled: role.is_some(),
        });
        if self.unused_goal_label.take().is_some() {
            return self.complete_case(self.goal_shape.unwrap_or(shape), None);
        }
        Ok(())
    }

    #[inline]
    fn push_board_with_fixed_goal(
        &mut self,
        tiles: &[Tile],
        role: Option<Role>,
        start: PendingStart,
    ) -> ParseResult {
        let PendingStart {
            shape, position, ..
        } = start;
        if self.goal_shape != Some(shape) {
            let goal = self
                .fixed_goal
                .as_ref()
                .and_then(|goal| goal.to_tiles(shape));
            self.goal_tiles =
                goal.ok_or_else(|| ErrorKind::GoalDoesNotFit(shape).into_error(position))?;
            self.goal_shape = Some(shape);
        }
        if role == Some(Role::Goal) && tiles != self.goal_tiles {
            return Err(ErrorKind::ContradictoryGoal.into_error(position));
        }
        let has_own_goal = role == Some(Role::Goal) && self.pending_start.is_some();
        self.resolve_pending_start()?;
        if role == Some(Role::Goal) {
            self.expects_goals = has_own_goal;
        } else if start.is_labeled && self.expects_goals {
            tiles.clone_into(&mut self.start_tiles);
            self.pending_start = Some(start);
        } else {
            self.case_count += 1;
            self.cases.push(Puzzle {
                shape,
                start: tiles,
                goal: &self.goal_tiles,
            });
        }
        Ok(())
    }

    fn push_labeled_goal(
        &mut self,
        shape: Shape,
        tiles: &[Tile],
        label: (Label, Position),
    ) -> ParseResult {
        self.check_goal_is_used()?;
        tiles.clone_into(&mut self.goal_tiles);
        self.goal_shape = Some(shape);
        if self.pending_start.is_some() {
            return self.complete_case(shape, None);
        }
        self.is_goal_shared |= self.case_count == 0 && !label.0.is_case_label;
        self.unused_goal_label = Some(label);
        Ok(())
    }

    fn check_goal_is_used(&self) -> ParseResult {
        match self.unused_goal_label {
            Some((_, position)) => Err(ErrorKind::UnusedGoal.into_error(position)),
            None => Ok(()),
        }
    }

    /// Pairs the pending start with `own_goal`, or else with the latest labeled goal.
    #[inline]
    fn complete_case(&mut self, goal_shape: Shape, own_goal: Option<&[Tile]>) -> ParseResult {
        let PendingStart {
            shape, position, ..
        } = self.pending_start.take().expect("a pending start");
        if shape != goal_shape {
            return Err(ErrorKind::ShapeMismatch {
                start: shape,
                goal: goal_shape,
            }
            .into_error(position));
        }
        self.case_count += 1;
        self.cases.push(Puzzle {
            shape,
            start: &self.start_tiles,
            goal: own_goal.unwrap_or(&self.goal_tiles),
        });
        Ok(())
    }

    /// Pairs the pending start, if any, with `goal_tiles`, since it has no goal of its own. Fails
    /// if the start is unlabeled or no goal has been read.
    fn resolve_pending_start(&mut self) -> ParseResult {
        match (self.pending_start, self.goal_shape) {
            (None, _) => Ok(()),
            (Some(start), Some(goal_shape)) if start.is_labeled => {
                self.expects_goals = false;
                self.complete_case(goal_shape, None)
            }
            (Some(start), _) => Err(ErrorKind::MissingGoal.into_error(start.position)),
        }
    }

    /// Ends `line`, which starts at `position`. `whole_board_count` is `None` unless the line has
    /// exactly one or two whole boards.
    #[inline]
    pub fn end_line(
        &mut self,
        line: &[u8],
        whole_board_count: Option<usize>,
        position: Position,
    ) -> ParseResult {
        let board_count = std::mem::take(&mut self.line_board_count);
        if self.is_goal_shared && self.get_next_role().is_none() {
            self.resolve_pending_start()?;
        }
        let filled_columns = match whole_board_count.filter(|&count| count == board_count) {
            Some(2) => FilledColumns::Both,
            Some(1) if has_empty_first_field(line.iter()) => FilledColumns::Right,
            Some(1) if has_empty_first_field(line.iter().rev()) => FilledColumns::Left,
            _ => return Ok(()),
        };
        let is_shifted = filled_columns == FilledColumns::Both && self.pending_start.is_some();
        if is_shifted || *self.filled_columns.get_or_insert(filled_columns) != filled_columns {
            return Err(ErrorKind::IncompleteRow.into_error(position));
        }
        Ok(())
    }

    pub fn finish(&mut self) -> ParseResult {
        if let Some((label, position)) = self.pending_label
            && (requires_board(label) || label.is_case_label)
        {
            return Err(ErrorKind::UnusedLabel.into_error(position));
        }
        self.check_goal_is_used()?;
        self.resolve_pending_start()
    }
}

/// Whether a board must follow `label`.
fn requires_board(label: Label) -> bool {
    label.meaning.is_exact && !label.is_title
}

/// Whether a field delimiter precedes all content in `line`.
fn has_empty_first_field<'a>(mut line: impl Iterator<Item = &'a u8>) -> bool {
    let first_byte = line.find(|byte| !matches!(byte, b' ' | b'"'));
    matches!(first_byte, Some(b',' | b';' | b'\t'))
}
