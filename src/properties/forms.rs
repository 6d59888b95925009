//! Round-trip properties of the parser: serializes known cases in a *form* (a container, labels
//! and punctuation) that is derived from arbitrary bytes, and checks the parsed result.

use crate::board::goal::Goal;
use crate::board::shape::{Shape, Tile};
use crate::input::error::Suggestion;
use crate::input::format::InputFormat;
use crate::input::source::Source;
use crate::input::stream::{CaseStream, ReadError};

type Board = Vec<Tile>;
/// An error's message and suggestions.
type Rejection = (String, Vec<Suggestion>);
/// The shape, the start and the goal.
type KnownCase = (Shape, Board, Board);

const START_NAMES: [&str; 9] = [
    "start",
    "Initial State",
    "init",
    "from",
    "source",
    "board",
    "PUZZLE",
    "初始状态",
    "startBoard",
];
const GOAL_NAMES: [&str; 8] = [
    "goal",
    "Goal State",
    "target_board",
    "to",
    "final",
    "END",
    "目标",
    "goalstate",
];
const CASE_LABELS: [&str; 6] = [
    "",
    "",
    "Case {}: ",
    "Test {}\n",
    "#{} ",
    "Case #{} (easy):\n",
];
const COMMENTS: [&str; 7] = [
    "",
    "",
    "\n",
    "# 1 2 3 4 5 6 7 8 0\n",
    "#283104765 123804765\n",
    "Some notes\n",
    "-----\n",
];
const EXTRA_FIELDS: [(&str, &str); 8] = [
    ("id", "{}"),
    ("language", "C#"),
    ("note", "very \"hard\", really"),
    ("total", ""),
    ("start_time", "1712345678"),
    ("puzzle_id", "1230"),
    ("goal_reached", "true"),
    ("moves", "31"),
];

/// A random source that consumes `bytes`, then falls back to an LCG that they have seeded.
struct Entropy<'a> {
    bytes: &'a [u8],
    state: u64,
}

impl Entropy<'_> {
    fn new(bytes: &[u8]) -> Entropy<'_> {
        Entropy { bytes, state: 1 }
    }

    fn choose_index(&mut self, count: usize) -> usize {
        let byte = self.bytes.split_off_first().copied();
        self.state = (self.state ^ u64::from(byte.unwrap_or(0)))
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1);
        byte.map_or((self.state >> 33) as usize, usize::from) % count
    }

    fn choose_bool(&mut self) -> bool {
        self.choose_index(2) == 1
    }

    fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.choose_index(choices.len())]
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.choose_index(index + 1));
        }
    }

    fn generate_board(&mut self, shape: Shape) -> Board {
        let mut board: Board = (0..shape.cell_count() as Tile).collect();
        self.shuffle(&mut board);
        board
    }
}

/// The text before a board, between its cells, between its rows and after it.
type Punctuation = [&'static str; 4];

const ROW_DELIMITED: [Punctuation; 3] = [
    ["[[", ", ", "], [", "]]"],
    ["", " ", " / ", ""],
    ["((", ",", "),\n(", "))"],
];
const FLAT: [Punctuation; 5] = [
    ["", " ", " ", ""],
    ["", ",", ",", ""],
    ["", " ", "\n", ""],
    ["[", ", ", ", ", "]"],
    ["", "，", "，", ""],
];
const UNDELIMITED: Punctuation = ["", "", "", ""];

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Plain,
    Labeled,
    SharedGoal,
    Csv,
    JsonLines,
    JsonArray,
}

struct Form {
    container: Container,
    shape: Shape,
    /// Whether the text has no goals, because the goal is `last`.
    has_fixed_goal: bool,
    punctuation: Punctuation,
    blank: &'static str,
    /// The names and the extra values of the fields, in order. The boards' values are `None`.
    fields: Vec<(&'static str, Option<&'static str>)>,
    start_name: &'static str,
    case_label: &'static str,
    comment: &'static str,
    label_separator: &'static str,
    board_separator: &'static str,
    delimiter: &'static str,
    quotes_all: bool,
    line_ending: &'static str,
}

impl Form {
    fn from_entropy(entropy: &mut Entropy, has_fixed_goal: bool, max_cell_count: usize) -> Form {
        use Container::*;
        let mut container = entropy.choose(&[
            Plain, Labeled, Labeled, SharedGoal, Csv, Csv, JsonLines, JsonArray,
        ]);
        if container == SharedGoal && has_fixed_goal {
            container = Labeled;
        }
        let mut shapes = vec![
            (3, 3),
            (3, 3),
            (3, 3),
            (4, 4),
            (2, 3),
            (2, 2),
            (5, 5),
            (4, 3),
        ];
        shapes.retain(|(row_count, column_count)| row_count * column_count <= max_cell_count);
        let (row_count, column_count) = entropy.choose(&shapes);
        let mut punctuations = ROW_DELIMITED.to_vec();
        if row_count == column_count && row_count > 2 {
            punctuations.extend(FLAT);
        }
        if (row_count, column_count) == (3, 3) {
            punctuations.extend([UNDELIMITED; 3]);
        }
        let start_name = entropy.choose(&START_NAMES);
        let mut fields = vec![(start_name, None)];
        if !has_fixed_goal {
            fields.push((entropy.choose(&GOAL_NAMES), None));
        }
        if matches!(container, Csv | JsonLines | JsonArray) {
            fields.push(("name", Some("a case")));
            let extra_fields = EXTRA_FIELDS
                .into_iter()
                .filter(|_| entropy.choose_index(4) == 1);
            fields.extend(extra_fields.map(|(name, value)| (name, Some(value))));
        }
        if container != Plain {
            entropy.shuffle(&mut fields);
        }
        Form {
            container,
            shape: Shape {
                row_count,
                column_count,
            },
            has_fixed_goal,
            punctuation: entropy.choose(&punctuations),
            blank: entropy.choose(&["0", "0", "x", "_"]),
            fields,
            start_name,
            case_label: entropy.choose(&CASE_LABELS),
            comment: entropy.choose(&COMMENTS),
            label_separator: entropy.choose(&[": ", " = ", ":\n", "："]),
            board_separator: entropy.choose(&["\n", "\n\n", " ", " -> "]),
            delimiter: entropy.choose(&[",", ";", "\t"]),
            quotes_all: entropy.choose_bool(),
            line_ending: entropy.choose(&["\n", "\n", "\r\n", "\r"]),
        }
    }

    fn to_input_format(&self) -> InputFormat {
        InputFormat {
            goal: self.has_fixed_goal.then_some(Goal::Last),
            ..InputFormat::DEFAULT
        }
    }

    fn generate_cases(&self, entropy: &mut Entropy, case_count: usize) -> Vec<KnownCase> {
        let mut goal = Goal::Last
            .to_tiles(self.shape)
            .expect("a named goal fits any shape");
        let mut cases = Vec::new();
        for index in 0..case_count {
            if !self.has_fixed_goal && (index == 0 || self.container != Container::SharedGoal) {
                goal = entropy.generate_board(self.shape);
            }
            cases.push((self.shape, entropy.generate_board(self.shape), goal.clone()));
        }
        cases
    }

    fn format_board(&self, board: &[Tile]) -> String {
        let [prefix, cell_separator, row_separator, suffix] = self.punctuation;
        let format_cell = |&tile: &Tile| {
            if tile == 0 {
                self.blank.into()
            } else {
                tile.to_string()
            }
        };
        let format_row = |row: &[Tile]| {
            row.iter()
                .map(format_cell)
                .collect::<Vec<_>>()
                .join(cell_separator)
        };
        let rows: Vec<String> = board
            .chunks(self.shape.column_count)
            .map(format_row)
            .collect();
        format!("{prefix}{}{suffix}", rows.join(row_separator))
    }

    fn format_csv_row<'a>(&self, values: impl Iterator<Item = &'a str>) -> String {
        let quote_value = |value: &str| match self.quotes_all
            || value.contains(['"', '\n'])
            || value.contains(self.delimiter)
        {
            true => format!("\"{}\"", value.replace('"', "\"\"")),
            false => value.into(),
        };
        values
            .map(quote_value)
            .collect::<Vec<_>>()
            .join(self.delimiter)
            + "\n"
    }

    /// Formats the case with the 1-based `number` from the formatted boards `start` and `goal`.
    fn format_case(&self, number: usize, start: &str, goal: &str) -> String {
        let mut fields: Vec<(&str, String)> = Vec::new();
        for &(name, extra_value) in &self.fields {
            let value = extra_value.unwrap_or(if name == self.start_name { start } else { goal });
            fields.push((name, value.replace("{}", &number.to_string())));
        }
        let format_labeled =
            |(name, value): &(&str, String)| format!("{name}{}{value}", self.label_separator);
        let format_member =
            |(name, value): &(&str, String)| match serde_json::from_str::<serde_json::Value>(value)
            {
                Ok(_) if !self.quotes_all => format!("\"{name}\": {value}"),
                _ => format!("\"{name}\": {}", serde_json::Value::from(value.as_str())),
            };
        let parts: Vec<String> = match self.container {
            Container::Csv => {
                return self.format_csv_row(fields.iter().map(|field| field.1.as_str()));
            }
            Container::JsonLines | Container::JsonArray => {
                let members: Vec<String> = fields.iter().map(format_member).collect();
                return format!("{{{}}}\n", members.join(", "));
            }
            Container::SharedGoal => {
                fields.sort_by_key(|field| field.0 == self.start_name);
                return fields[usize::from(number > 1)..]
                    .iter()
                    .map(|field| format_labeled(field) + "\n")
                    .collect();
            }
            Container::Labeled => fields.iter().map(format_labeled).collect(),
            Container::Plain => fields.into_iter().map(|field| field.1).collect(),
        };
        let label = self.case_label.replace("{}", &number.to_string());
        format!(
            "{}{label}{}\n",
            self.comment,
            parts.join(self.board_separator)
        )
    }

    /// `edit_board` may change the text of each board, given its index in the input.
    fn format_input(
        &self,
        cases: &[KnownCase],
        edit_board: impl Fn(usize, String) -> String,
    ) -> String {
        let mut records = Vec::new();
        for (index, (_, start, goal)) in cases.iter().enumerate() {
            let start = edit_board(2 * index, self.format_board(start));
            let goal = edit_board(2 * index + 1, self.format_board(goal));
            records.push(self.format_case(index + 1, &start, &goal));
        }
        let text = match self.container {
            Container::Csv => {
                self.format_csv_row(self.fields.iter().map(|field| field.0)) + &records.concat()
            }
            Container::JsonArray => format!("[\n{}]\n", records.join(",")),
            _ => records.concat(),
        };
        text.replace('\n', self.line_ending)
    }
}

/// Returns the cases that the parser yields from `text`, and its error if there is one.
fn read_input(
    text: &str,
    format: &InputFormat,
    suggests_options: bool,
) -> (Vec<KnownCase>, Result<(), Rejection>) {
    let mut stream = CaseStream::new(Source::new(text.as_bytes()), format, 0, suggests_options);
    let mut cases = Vec::new();
    loop {
        match stream.read_cases() {
            Ok(true) => {
                for puzzle in stream.cases.iter().map(|case| case.puzzle) {
                    cases.push((puzzle.shape, puzzle.start.to_vec(), puzzle.goal.to_vec()));
                }
            }
            Ok(false) => return (cases, Ok(())),
            Err(ReadError::Input(error)) => {
                return (cases, Err((error.to_string(), error.suggestions)));
            }
            Err(ReadError::Io(error)) => panic!("reading from memory failed: {error}"),
        }
    }
}

/// Checks that the form derived from `bytes` round-trips, and that corrupting one board in it
/// causes an error.
pub fn check_generated_form(bytes: &[u8]) {
    let entropy = &mut Entropy::new(bytes);
    let has_fixed_goal = entropy.choose_index(3) == 1;
    let form = Form::from_entropy(entropy, has_fixed_goal, 25);
    let case_count = 1 + entropy.choose_index(4);
    let corrupt_case = entropy.choose_index(case_count);
    let corrupts_goal = entropy.choose_bool()
        && !has_fixed_goal
        && (form.container != Container::SharedGoal || corrupt_case == 0);
    let (removed, inserted) =
        entropy.choose(&[("3", ""), ("2", "1"), ("1", "l"), ("", "#N/A"), ("", "NaN")]);
    let expected = form.generate_cases(entropy, case_count);

    let text = form.format_input(&expected, |_, board| board);
    let (actual, result) = read_input(&text, &form.to_input_format(), false);
    assert_eq!(result, Ok(()), "{text:?}");
    assert_eq!(actual, expected, "{text:?}");

    // With the 3 deleted, `#3 1 2 0` is indistinguishable from a commented-out board.
    if form.case_label.starts_with('#') && (corrupt_case, removed) == (2, "3") {
        return;
    }
    let text = form.format_input(&expected, |index, board| match removed {
        _ if index != 2 * corrupt_case + usize::from(corrupts_goal) => board,
        "" => inserted.into(),
        _ => board.replacen(removed, inserted, 1),
    });
    let (_, result) = read_input(&text, &form.to_input_format(), false);
    assert!(result.is_err(), "a corrupt board is accepted: {text:?}");
}

/// Checks that, if the form derived from `bytes` is rejected, applying the suggestions yields
/// either the original cases or another error. Returns whether there was a suggestion.
pub fn check_suggestions(bytes: &[u8]) -> bool {
    let entropy = &mut Entropy::new(bytes);
    let has_fixed_goal = entropy.choose_bool();
    let mut form = Form::from_entropy(entropy, has_fixed_goal, 16);
    form.blank = entropy.choose(&["0", "0", "q", "-1"]);
    form.case_label = entropy.choose(&["", "", "{} ", "{}) "]);
    form.board_separator = entropy.choose(&[" ", " ~ ", " => ", " 77 "]);
    // Without `--goal`, an even number of boards would be valid pairs.
    let case_count = 1 + 2 * entropy.choose_index(3);
    let mut format = if entropy.choose_bool() {
        form.to_input_format()
    } else {
        InputFormat::DEFAULT
    };
    let expected = form.generate_cases(entropy, case_count);
    let text = form.format_input(&expected, |_, board| board);
    let (_, Err((_, suggestions))) = read_input(&text, &format, true) else {
        return false;
    };
    for suggestion in &suggestions {
        suggestion.apply_to(&mut format);
    }
    if let (actual, Ok(())) = read_input(&text, &format, false) {
        assert_eq!(actual, expected, "{suggestions:?} for {text:?}");
    }
    !suggestions.is_empty()
}

/// Generates enough small cases in one form for the SIMD path to infer their layout.
#[cfg(test)]
pub fn generate_long_input(bytes: &[u8], goal: Option<Goal>) -> String {
    let entropy = &mut Entropy::new(bytes);
    let form = Form::from_entropy(entropy, goal.is_some(), 9);
    form.format_input(&form.generate_cases(entropy, 200), |_, board| board)
}
