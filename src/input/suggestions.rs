//! Finds options that make a rejected input valid, by reparsing its text with each candidate.
//!
//! An option is suggested only if it discards no board and parses no goal as a start.

use crate::board::goal::Goal;
use crate::board::shape::Shape;
use crate::input::cases::Cases;
use crate::input::chunks::StreamState;
use crate::input::error::{ErrorKind, InputError, Suggestion};
use crate::input::format::{Columns, InputFormat, Size};
use crate::input::names::{Role, interpret_name};
use crate::input::reader::Reader;
use crate::input::syntax::{Class, Syntax, count_digits, parse_number};
use crate::input::text::{Content, classify_text};
use crate::input::tokenizer::Tokenizer;

/// The maximum number of fields that a suggested `--columns` drops from a line.
const MAX_DROPPED_FIELDS: usize = 4;

/// The start of an input that has been rejected.
pub struct RejectedInput<'a> {
    pub format: InputFormat,
    pub text: &'a [u8],
    /// Whether `text` is the whole input.
    pub is_complete: bool,
    /// Whether a case was read before the error, which confirms the size and the columns.
    pub has_valid_case: bool,
    pub error: &'a InputError,
}

/// The result of reading the text with other options.
struct TrialParse<'a> {
    cases: Cases,
    /// Each line that was accepted, with the number of cases that end on it.
    lines: Vec<(&'a [u8], usize)>,
}

impl<'a> RejectedInput<'a> {
    /// Returns the first candidate set of changes that fixes the error, or an empty list.
    pub fn find_suggestions(&self) -> Vec<Suggestion> {
        let kind = &self.error.kind;
        let is_error_beyond_text =
            self.text.split_inclusive(|&byte| byte == b'\n').count() < self.error.line() as usize;
        let is_specific_error = matches!(
            kind,
            ErrorKind::DecimalNumber(_)
                | ErrorKind::IncompleteRow
                | ErrorKind::PositionLabel(_)
                | ErrorKind::LimitExceeded(..)
        );
        if is_specific_error || is_error_beyond_text && *kind != ErrorKind::MissingGoal {
            return Vec::new();
        }
        let line_lengths = self.measure_first_lines();
        if !self.has_valid_case
            && line_lengths
                .iter()
                .any(|&(count, _)| self.is_side_by_side(count))
        {
            return vec![Suggestion::MoveGoalBelowStart];
        }
        // A row that lacks one cell does not indicate a different size.
        let has_short_row = matches!(*kind, ErrorKind::WrongCellCount { cell_count, shape, .. } if cell_count + 1 == shape.column_count);
        let mut options = self.list_notation_options();
        if !has_short_row {
            options.extend(self.list_layout_options(&line_lengths));
        }
        let mut candidates: Vec<Vec<Suggestion>> =
            options.iter().map(|option| vec![option.clone()]).collect();
        if self.format.goal.is_none() {
            candidates.insert(0, vec![Suggestion::GoalLast]);
            candidates.extend(
                options
                    .into_iter()
                    .map(|option| vec![option, Suggestion::GoalLast]),
            );
        }
        match candidates
            .into_iter()
            .find(|candidate| self.is_safe_fix(candidate))
        {
            Some(suggestions) => suggestions,
            None if has_short_row || *kind == ErrorKind::MissingToken("a cell") => {
                vec![Suggestion::WriteBlank]
            }
            None => Vec::new(),
        }
    }

    /// Parses `text` with `suggestions` applied. Returns `None` unless they fix `error`.
    fn run_trial_parse(&self, suggestions: &[Suggestion]) -> Option<TrialParse<'a>> {
        let mut format = self.format.clone();
        for suggestion in suggestions {
            suggestion.apply_to(&mut format);
        }
        let mut reader = Reader::new(&format, 0);
        let mut trial = TrialParse {
            cases: Cases::default(),
            lines: Vec::new(),
        };
        let mut lines = self.text.split_inclusive(|&byte| byte == b'\n').peekable();
        while let Some(line) = lines.next() {
            let is_last_line = self.is_complete && lines.peek().is_none();
            let state = if is_last_line {
                StreamState::Ended
            } else {
                StreamState::Ready
            };
            let previous_case_count = trial.cases.len();
            if let Err(trial_error) = reader.read_bytes(line, state, &mut trial.cases) {
                // `self.error` is fixed only if a whole case separates the two errors.
                let is_unrelated = trial_error.line() > self.error.line() + 1
                    && trial.cases.len() as u64 > self.error.case;
                return is_unrelated.then_some(trial);
            }
            trial
                .lines
                .push((line, trial.cases.len() - previous_case_count));
        }
        let is_conclusive = reader.is_between_cases() || self.is_complete || trial.cases.len() > 1;
        (is_conclusive && !trial.cases.is_empty()).then_some(trial)
    }

    fn is_safe_fix(&self, suggestions: &[Suggestion]) -> bool {
        let Some(trial) = self.run_trial_parse(suggestions) else {
            return false;
        };
        suggestions.iter().all(|suggestion| match suggestion {
            Suggestion::GoalLast => !trial.has_goals_as_starts(),
            // A single line with an invalid word does not indicate a table.
            Suggestion::Columns(_)
                if trial.cases.len() == 1
                    && matches!(self.error.kind, ErrorKind::InvalidToken(_)) =>
            {
                false
            }
            Suggestion::Columns(_) if suggestions.contains(&Suggestion::GoalLast) => {
                trial.preserves_all_boards(1)
            }
            Suggestion::Columns(_) => trial.preserves_all_boards(self.format.boards_per_case()),
            _ => true,
        })
    }

    /// Whether both halves of lines with `word_count` words are valid boards. Always false with
    /// `--goal` or `--columns`.
    fn is_side_by_side(&self, word_count: usize) -> bool {
        let half_count = word_count / 2;
        let is_valid = |first, last| {
            self.run_trial_parse(&[
                Suggestion::Columns(Columns { first, last }),
                Suggestion::GoalLast,
            ])
            .is_some()
        };
        let is_applicable = self.format.goal.is_none() && self.format.columns.is_none();
        is_applicable
            && half_count > 1
            && word_count == 2 * half_count
            && is_valid(1, half_count)
            && is_valid(half_count + 1, word_count)
    }

    /// Returns `(word_count, byte_count)` for each of the first three lines that have cells or
    /// invalid words.
    fn measure_first_lines(&self) -> Vec<(usize, usize)> {
        let syntax = Syntax::new(&self.format);
        let lines = self.text.split(|byte| b"\r\n".contains(byte));
        let data_lines = lines.filter(|line| {
            matches!(
                classify_text(&syntax, line),
                Content::Cells | Content::Invalid
            )
        });
        let mut line_lengths = Vec::new();
        for line in data_lines.take(3) {
            let text = syntax.normalize_text(line);
            let word_lengths: Vec<usize> = Tokenizer::new(&syntax, &text)
                .into_words()
                .map(|word| word.text.len())
                .collect();
            line_lengths.push((word_lengths.len(), word_lengths.iter().sum()));
        }
        line_lengths
    }

    /// Lists candidates for `--blank` and `--tiles`.
    fn list_notation_options(&self) -> Vec<Suggestion> {
        let syntax = Syntax::new(&self.format);
        let mut blanks = Vec::new();
        match &self.error.kind {
            ErrorKind::InvalidToken(word) => {
                blanks.extend((word.len() <= 8).then(|| word.clone()));
                let letters = word.trim_matches(|character: char| character.is_ascii_digit());
                blanks.extend((letters.chars().count() == 1).then(|| letters.into()));
            }
            ErrorKind::TileOutOfRange(number, _) => blanks.push(number.to_string()),
            _ => {}
        }
        blanks.extend(
            ["#", "-"]
                .into_iter()
                .filter(|symbol| self.text.contains(&symbol.as_bytes()[0]))
                .map(String::from),
        );
        blanks.retain(|blank| self.format.blank.is_empty() && !blank.contains(char::is_control));
        let mut options: Vec<Suggestion> = blanks.into_iter().map(Suggestion::Blank).collect();

        let is_tile_letter =
            |&letter: &u8| syntax.get_class(letter) == Class::Other && self.text.contains(&letter);
        let letters: String = (b'A'..=b'Z')
            .chain(b'a'..=b'z')
            .filter(is_tile_letter)
            .map(char::from)
            .collect();
        if self.format.tiles.is_empty() && !letters.is_empty() {
            options.push(Suggestion::Tiles(letters));
        }
        options
    }

    /// Lists candidates for `--size` and `--columns`.
    fn list_layout_options(&self, line_lengths: &[(usize, usize)]) -> Vec<Suggestion> {
        let mut shapes = Vec::new();
        if let ErrorKind::WrongRows { actual, .. }
        | ErrorKind::WrongCellCount { shape: actual, .. } = self.error.kind
        {
            shapes.push(actual);
        }
        if let ErrorKind::WrongCellCount { cell_count, .. } = self.error.kind {
            shapes.extend(Shape::from_cell_count(cell_count));
        }
        let mut columns = Vec::new();
        for &(word_count, byte_count) in line_lengths {
            // The line may be a board, a pair or a row.
            for width in [word_count, byte_count] {
                shapes.extend(
                    [width, width / 2]
                        .into_iter()
                        .filter_map(Shape::from_cell_count),
                );
                shapes.extend((2..=12).filter_map(|row_count| Shape::try_new(row_count, width)));
            }
            for dropped_count in 1..word_count.min(MAX_DROPPED_FIELDS + 1) {
                let create_columns = |first| Columns {
                    first,
                    last: first + word_count - dropped_count - 1,
                };
                columns.extend((1..=dropped_count + 1).rev().map(create_columns));
            }
        }
        let mut options = Vec::new();
        if !self.format.has_sizes() {
            options.push(Suggestion::SizeHeader);
            shapes.retain(|&shape| !shape.is_line() && self.format.shape() != Some(shape));
            options.extend(shapes.into_iter().map(Suggestion::Size));
        }
        if self.format.columns.is_none() && !self.has_valid_case {
            options.extend(columns.into_iter().map(Suggestion::Columns));
        }
        options
    }
}

impl TrialParse<'_> {
    /// Whether some starts are probably the goals of the preceding boards.
    fn has_goals_as_starts(&self) -> bool {
        let has_pair_on_one_line = self.lines.iter().any(|&(_, case_count)| case_count > 1);
        let second_boards: Vec<_> = self
            .cases
            .iter()
            .skip(1)
            .step_by(2)
            .map(|case| case.puzzle)
            .collect();
        let is_second_board_solved = second_boards
            .first()
            .is_some_and(|puzzle| puzzle.start == puzzle.goal);
        let has_repeated_board =
            matches!(second_boards[..], [first, second, ..] if first.start == second.start);
        has_pair_on_one_line || is_second_board_solved || has_repeated_board
    }

    /// Whether each line of cells produces one case, and no label, row or other board is discarded.
    fn preserves_all_boards(&self, boards_per_case: usize) -> bool {
        let cell_count = self.cases.get(0).puzzle.shape.cell_count();
        // With a blank symbol or a stripped leading zero, a board has only the digits of its tiles.
        let board_digit_count: usize = (1..cell_count).map(|tile| tile.to_string().len()).sum();
        let is_preserved = |&(line, case_count): &(&[u8], usize)| {
            let has_structure = !line.is_ascii()
                || line.iter().any(|byte| b":=/".contains(byte))
                || line.iter().filter(|byte| b"[(".contains(byte)).count() > boards_per_case
                || interpret_name(line).role == Some(Role::Goal);
            match case_count {
                0 => {
                    count_digits(line) == 0
                        || parse_number(line.trim_ascii()).is_some()
                        || line.starts_with(b"# ")
                }
                1 => {
                    count_digits(line) < (boards_per_case + 1) * board_digit_count && !has_structure
                }
                _ => false,
            }
        };
        self.lines.iter().all(is_preserved)
    }
}

impl Suggestion {
    pub fn apply_to(&self, format: &mut InputFormat) {
        match self {
            Suggestion::GoalLast => format.goal = Some(Goal::Last),
            Suggestion::Blank(blank) => format.blank = blank.clone().into(),
            Suggestion::Tiles(tiles) => {
                format.tiles = tiles.clone().into();
                if format.size == Size::Inferred {
                    format.size = Size::Fixed(Shape::square((tiles.len() + 1).isqrt()));
                }
            }
            Suggestion::Size(shape) => format.size = Size::Fixed(*shape),
            Suggestion::SizeHeader => format.size = Size::Header,
            Suggestion::Columns(columns) => format.columns = Some(*columns),
            Suggestion::WriteBlank | Suggestion::MoveGoalBelowStart => {}
        }
    }
}
