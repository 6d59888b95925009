//! Parses the selected fields of a record into cases.

use crate::board::puzzle::Puzzle;
use crate::board::shape::Shape;
use crate::input::cases::Cases;
use crate::input::error::{ErrorKind, InputError, to_excerpt};
use crate::input::format::InputFormat;
use crate::input::lines::Position;
use crate::input::records::selection::{Selection, join_fields};
use crate::input::text::FragmentParser;
use crate::input::text::reader::TextKind;

pub struct FieldError {
    /// `None` if the error does not concern a single field.
    pub field_index: Option<usize>,
    pub kind: ErrorKind,
}

impl From<ErrorKind> for FieldError {
    fn from(kind: ErrorKind) -> FieldError {
        FieldError {
            field_index: None,
            kind,
        }
    }
}

#[derive(Clone)]
pub struct RecordParser {
    pub format: InputFormat,
    pub names: Vec<Vec<u8>>,
    pub selection: Selection,
    /// Whether a field may contain a list of boards, and so produce several cases.
    allows_lists: bool,
    case_parser: FragmentParser,
    start_parser: FragmentParser,
    goal_parser: FragmentParser,
    pub latest_shape: Option<Shape>,
}

impl RecordParser {
    pub fn new(format: &InputFormat, allows_lists: bool) -> RecordParser {
        RecordParser {
            format: format.clone(),
            names: Vec::new(),
            selection: Selection::Empty,
            allows_lists,
            case_parser: FragmentParser::new(format, TextKind::CaseField),
            start_parser: FragmentParser::new(format, TextKind::BoardField),
            goal_parser: FragmentParser::new(format, TextKind::BoardField),
            latest_shape: None,
        }
    }

    pub fn has_same_state(&self, other: &RecordParser) -> bool {
        self.names == other.names
            && self.selection == other.selection
            && self.case_parser.has_same_state(&other.case_parser)
            && self.start_parser.has_same_state(&other.start_parser)
            && self.goal_parser.has_same_state(&other.goal_parser)
    }

    /// Appends the cases of the record `values` to `cases`. On an error, appends nothing.
    pub fn parse_record(&mut self, values: &[&[u8]], cases: &mut Cases) -> Result<(), FieldError> {
        let (fields, goal_fields) = match &self.selection {
            Selection::Empty => {
                return Err(ErrorKind::MissingToken("a field with the start board").into());
            }
            // With `--goal`, a record's goal fields may be empty.
            Selection::Roles { start, goal }
                if self.format.goal.is_none() || !are_fields_empty(goal, values) =>
            {
                (start, Some(goal))
            }
            Selection::Roles { start: fields, .. } | Selection::Case(fields) => (fields, None),
        };
        let parser = if goal_fields.is_some() {
            &mut self.start_parser
        } else {
            &mut self.case_parser
        };
        parse_fields(parser, fields, values)?;
        let starts = &parser.cases;
        let is_list = self.allows_lists && (fields.len() == 1 || goal_fields.is_some());
        if starts.len() > 1 && !is_list {
            let boards_per_case = if goal_fields.is_some() {
                1
            } else {
                self.format.boards_per_case()
            };
            return Err(ErrorKind::WrongBoardCount {
                expected: "one case",
                actual: starts.len() * boards_per_case,
            }
            .into());
        }
        if let Some(goal_fields) = goal_fields {
            parse_fields(&mut self.goal_parser, goal_fields, values)?;
            let result = pair_boards(&self.format, starts, &self.goal_parser.cases, cases);
            result.map_err(|kind| FieldError {
                field_index: Some(goal_fields[0]),
                kind,
            })?;
        } else {
            starts.iter().for_each(|case| cases.push(case.puzzle));
        }
        self.latest_shape = Some(starts.get(0).puzzle.shape);
        Ok(())
    }

    /// Converts `error` to an [`InputError`] at `position`, with the name of its field.
    pub fn locate_error(&self, error: FieldError, position: Position) -> Box<InputError> {
        let mut input_error = error.kind.into_error(position);
        let name = error.field_index.and_then(|index| self.names.get(index));
        input_error.field = name
            .filter(|name| !name.is_empty())
            .map(|name| to_excerpt(name));
        input_error
    }
}

fn are_fields_empty(fields: &[usize], values: &[&[u8]]) -> bool {
    fields.iter().all(|&index| {
        values
            .get(index)
            .is_none_or(|value| matches!(value.trim_ascii(), b"" | b"null"))
    })
}

/// Parses `fields` into `parser.cases`, which is nonempty on success.
fn parse_fields(
    parser: &mut FragmentParser,
    fields: &[usize],
    values: &[&[u8]],
) -> Result<(), FieldError> {
    let is_missing = |index: &&usize| {
        values
            .get(**index)
            .is_none_or(|value| value.trim_ascii().is_empty())
    };
    if let Some(&index) = fields.iter().find(is_missing) {
        let expected = if fields.len() > 2 {
            "a cell"
        } else {
            "a board"
        };
        return Err(FieldError {
            field_index: Some(index),
            kind: ErrorKind::MissingToken(expected),
        });
    }
    let mut buffer = Vec::new();
    let text = join_fields(fields, values, &mut buffer);
    let kind = match parser.parse_fragment(text) {
        Ok(()) if !parser.cases.is_empty() => return Ok(()),
        Ok(()) => ErrorKind::UnexpectedToken("a board", to_excerpt(text)),
        Err(error) => match error.kind {
            ErrorKind::NoCase(word) => ErrorKind::InvalidToken(word),
            kind => kind,
        },
    };
    Err(FieldError {
        field_index: fields.first().copied().filter(|_| fields.len() == 1),
        kind,
    })
}

/// Appends a case for each of `starts`, with the goal at the same index or the only goal.
fn pair_boards(
    format: &InputFormat,
    starts: &Cases,
    goals: &Cases,
    cases: &mut Cases,
) -> Result<(), ErrorKind> {
    if goals.len() != 1 && goals.len() != starts.len() {
        return Err(ErrorKind::WrongBoardCount {
            expected: "one goal",
            actual: goals.len(),
        });
    }
    let shape = starts.get(0).puzzle.shape;
    for goal in goals.iter().map(|case| case.puzzle) {
        if goal.shape != shape {
            return Err(ErrorKind::ShapeMismatch {
                start: shape,
                goal: goal.shape,
            });
        }
        if format
            .goal
            .as_ref()
            .is_some_and(|fixed_goal| fixed_goal.to_tiles(shape).as_deref() != Some(goal.start))
        {
            return Err(ErrorKind::ContradictoryGoal);
        }
    }
    for (index, case) in starts.iter().enumerate() {
        let goal = goals.get(index.min(goals.len() - 1)).puzzle.start;
        cases.push(Puzzle {
            goal,
            ..case.puzzle
        });
    }
    Ok(())
}
