//! The variables that the templates read.

use serde::Serialize;

use crate::board::goal::Goal;
use crate::board::moves::Move;
use crate::board::permutation::FACTORIALS;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::input::format::Size;
use crate::input::queries::Field;
use crate::output::boards::BoardStyle;
use crate::output::notation::Notation;
use crate::output::template::Piece;
use crate::problem::judges::platform::Interface;
use crate::problem::{Problem, ProblemKind};
use crate::tools::bundle::algorithm::has_rankable_boards;
use crate::tools::bundle::answers::{Answers, StatementBuilder};
use crate::tools::bundle::scanner::{CaseCount, Scanner};
use crate::tools::bundle::{Algorithm, BundleRequest, MAX_LINE_WIDTH};

/// A board of up to this many cells is stored with a byte per tile, and its goal is listed.
const MAX_COMPACT_CELLS: usize = 36;
/// The cell counts for which IDA* uses pattern databases.
const PATTERN_CELL_COUNTS: std::ops::RangeInclusive<usize> = 11..=16;
const PATTERN_GROUP_SIZE: usize = 4;

#[derive(Serialize)]
pub struct Context {
    title: Option<&'static str>,
    command_lines: Vec<String>,
    /// `moves`, `solvable`, `farthest` or `cantor`.
    kind: &'static str,
    is_custom: bool,
    /// The submission is a method of `Solution`, with no input or output.
    is_method: bool,
    #[serde(flatten)]
    scanner: Scanner,
    #[serde(flatten)]
    board: BoardContext,
    #[serde(flatten)]
    search: SearchContext,
    #[serde(flatten)]
    output: OutputContext,
    #[serde(flatten)]
    cantor: CantorContext,
}

impl Context {
    pub fn new(request: &BundleRequest, algorithm: Option<Algorithm>) -> Context {
        let BundleRequest { problem, judge, .. } = *request;
        let scanner = Scanner::new(problem, judge.is_none());
        Context {
            title: judge.map(|judge| judge.title),
            command_lines: wrap_command(request.arguments),
            kind: match problem.kind {
                ProblemKind::ShortestPath => "moves",
                ProblemKind::Solvability => "solvable",
                ProblemKind::Farthest => "farthest",
                ProblemKind::Cantor(_) => "cantor",
            },
            is_custom: judge.is_none(),
            is_method: judge.is_some_and(|judge| judge.platform.interface == Interface::Method),
            board: BoardContext::new(problem),
            search: SearchContext::new(problem, algorithm, scanner.count),
            output: OutputContext::new(request),
            cantor: CantorContext::new(problem),
            scanner,
        }
    }
}

#[derive(Serialize)]
struct BoardContext {
    /// `fixed`, or what opens each case: `header`, `side` or `sides`.
    size: &'static str,
    row_count: Option<usize>,
    column_count: Option<usize>,
    cell_count: Option<usize>,
    is_compact: bool,
    is_line: bool,
    may_be_line: bool,
    /// `paired`, `listed`, `last`, `first`, `snail`, or `none` if the problem has no goal.
    goal: &'static str,
    goal_tiles: Vec<Tile>,
    goal_blank: Option<usize>,
}

impl BoardContext {
    fn new(problem: &Problem) -> BoardContext {
        let shape = problem.input.shape();
        let compact_shape = shape.filter(|shape| shape.cell_count() <= MAX_COMPACT_CELLS);
        let (goal, goal_tiles) = match (&problem.input.goal, compact_shape) {
            _ if problem.kind == ProblemKind::Farthest => ("none", None),
            (None, _) => ("paired", None),
            (Some(goal), Some(shape)) => ("listed", goal.to_tiles(shape)),
            (Some(Goal::Board(tiles)), None) => ("listed", Some(tiles.to_vec())),
            (Some(Goal::Last), None) => ("last", None),
            (Some(Goal::First), None) => ("first", None),
            (Some(Goal::Snail), None) => ("snail", None),
        };
        let is_line = shape.is_some_and(Shape::is_line);
        BoardContext {
            size: match problem.input.size {
                Size::Inferred | Size::Fixed(_) => "fixed",
                Size::Header => "header",
                Size::Side => "side",
                Size::SidesUntilZeros => "sides",
            },
            row_count: shape.map(|shape| shape.row_count),
            column_count: shape.map(|shape| shape.column_count),
            cell_count: shape.map(Shape::cell_count),
            is_compact: compact_shape.is_some(),
            is_line,
            may_be_line: is_line || problem.input.size == Size::Header,
            goal,
            goal_blank: goal_tiles.as_deref().map(find_blank),
            goal_tiles: goal_tiles.unwrap_or_default(),
        }
    }
}

#[derive(Serialize)]
struct SearchContext {
    algorithm: Option<Algorithm>,
    max_moves: Option<u32>,
    checks_parity: bool,
    /// Distances are in an array that is indexed by Cantor rank, rather than in a map.
    has_rank_table: bool,
    permutation_count: Option<usize>,
    /// The number of boards that can reach one goal, formatted.
    state_count: Option<String>,
    /// The goal's cells, partitioned for pattern databases. Empty if there are none.
    pattern_groups: Vec<Vec<usize>>,
    /// The algorithm has a table or a search that depends only on the goal.
    has_goal_state: bool,
    /// That state serves several cases.
    is_reused: bool,
    /// Tiles are renamed so that different goals share that state.
    is_relabelled: bool,
    /// Boards are rotated for the same reason, which would change a path.
    is_rotated: bool,
}

impl SearchContext {
    fn new(problem: &Problem, algorithm: Option<Algorithm>, count: CaseCount) -> SearchContext {
        let shape = problem.input.shape();
        let is_breadth_first = matches!(algorithm, Some(Algorithm::Bfs | Algorithm::Bibfs));
        let ranked_shape = shape.filter(|_| is_breadth_first && has_rankable_boards(problem));
        let has_full_table = ranked_shape.is_some() && algorithm == Some(Algorithm::Bfs);
        let pattern_groups = match (algorithm, shape) {
            (Some(Algorithm::Idastar), Some(shape)) => partition_cells(shape),
            _ => Vec::new(),
        };
        let has_goal_state = problem.kind == ProblemKind::ShortestPath
            && (has_full_table
                || algorithm == Some(Algorithm::Bibfs)
                || !pattern_groups.is_empty());
        let is_reused = has_goal_state && shape.is_some() && count != CaseCount::Single;
        SearchContext {
            algorithm,
            // No search reaches a limit that overflows a C++ `int`.
            max_moves: Some(problem.max_moves).filter(|&moves| moves <= i32::MAX as u32),
            checks_parity: !has_full_table,
            has_rank_table: ranked_shape.is_some(),
            permutation_count: ranked_shape.map(|shape| FACTORIALS[shape.cell_count()]),
            state_count: ranked_shape.map(format_state_count),
            pattern_groups,
            has_goal_state,
            is_reused,
            is_relabelled: is_reused && problem.input.goal.is_none(),
            is_rotated: ranked_shape.is_some() && !problem.create_formatter().needs_path(),
        }
    }
}

fn format_state_count(shape: Shape) -> String {
    let count = if shape.is_line() {
        shape.cell_count()
    } else {
        FACTORIALS[shape.cell_count()] / 2
    };
    indicatif::HumanCount(count as u64).to_string()
}

/// Returns groups of cells that are 2x2 blocks where possible, since adjacent tiles interact most.
/// A short group repeats its last cell.
fn partition_cells(shape: Shape) -> Vec<Vec<usize>> {
    if shape.is_line() || !PATTERN_CELL_COUNTS.contains(&shape.cell_count()) {
        return Vec::new();
    }
    let mut cells: Vec<usize> = (0..shape.cell_count()).collect();
    cells.sort_by_key(|cell| (cell / shape.column_count / 2, cell % shape.column_count));
    let mut groups = Vec::new();
    for chunk in cells.chunks(PATTERN_GROUP_SIZE) {
        let group = groups.push_mut(chunk.to_vec());
        group.sort_unstable();
        group.resize(PATTERN_GROUP_SIZE, group[group.len() - 1]);
    }
    groups
}

#[derive(Serialize)]
struct OutputContext {
    answers: Answers,
    /// The variables that `answers` print.
    variables: Vec<&'static str>,
    needs_path: bool,
    /// The letters of the blank's moves. They are capitals if only `{PATH}` prints them.
    up: char,
    down: char,
    left: char,
    right: char,
    order: [char; 4],
    /// The path is printed in another notation than those letters.
    formats_path: bool,
    notation: String,
    /// The notation's name for each of [`Move::ALL`].
    move_names: [&'static str; 4],
    has_padded_boards: bool,
    blank_text: String,
}

impl OutputContext {
    fn new(request: &BundleRequest) -> OutputContext {
        let format = &request.problem.output;
        let formatter = request.problem.create_formatter();
        let template = formatter.get_template(Some(1));
        let formats_path = template.has_path() && format.notation != Notation::Blank;
        let has_upper_case_path = !formats_path
            && template.pieces.contains(&Piece::UppercasePath)
            && !template.pieces.contains(&Piece::Path);
        let get_letter = |direction: Move| match has_upper_case_path {
            true => direction.letter().to_ascii_uppercase(),
            false => direction.letter(),
        };
        let [up, down, left, right] = Move::ALL.map(get_letter);
        let mut builder = StatementBuilder {
            language: request.language,
            has_upper_case_path,
            variables: Vec::new(),
        };
        OutputContext {
            answers: builder.build_answers(request.problem),
            variables: builder.variables,
            needs_path: template.needs_path(),
            up,
            down,
            left,
            right,
            order: format.order.map(get_letter),
            formats_path,
            notation: format!("{:?}", format.notation).to_lowercase(),
            move_names: format.notation.get_move_names(),
            has_padded_boards: format.board_style == BoardStyle::SizeAndPaddedRows,
            blank_text: request.problem.input.blank.to_string(),
        }
    }
}

#[derive(Default, Serialize)]
struct CantorContext {
    prefix_fields: &'static [Field],
    query_fields: &'static [Field],
    query_kinds: [&'static str; 2],
    max_items: usize,
    modulus: Option<u64>,
}

impl CantorContext {
    fn new(problem: &Problem) -> CantorContext {
        let ProblemKind::Cantor(format) = problem.kind else {
            return CantorContext::default();
        };
        CantorContext {
            prefix_fields: format.prefix_fields,
            query_fields: format.query_fields,
            query_kinds: format.kind_tokens,
            max_items: format.max_items,
            modulus: format.modulus,
        }
    }
}

/// Returns the comment lines that name the generating command.
fn wrap_command(arguments: &[String]) -> Vec<String> {
    let version = env!("CARGO_PKG_VERSION");
    let mut lines = vec![format!(
        "Generated by ninegrid {version} (MIT licence): ninegrid bundle"
    )];
    for word in arguments
        .iter()
        .flat_map(|argument| quote_argument(argument))
    {
        match lines.last_mut() {
            Some(line) if "// ".len() + line.len() + word.len() < MAX_LINE_WIDTH => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word),
        }
    }
    lines
}

/// Quotes `argument` in ASCII, in parts that fit a line. No part ends in a backslash or a trigraph,
/// which would continue a C++ comment.
fn quote_argument(argument: &str) -> Vec<String> {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "-_=.,".contains(character);
    if (1..MAX_LINE_WIDTH / 2).contains(&argument.len()) && argument.chars().all(is_plain) {
        return vec![argument.into()];
    }
    let mut parts = vec![String::new()];
    for character in argument.chars() {
        if parts[parts.len() - 1].len() > MAX_LINE_WIDTH - 20 {
            parts.push(String::new());
        }
        let escaped = match character {
            '\\' | '"' => character.to_string(),
            '\'' => r"'\''".into(),
            _ => character.escape_default().to_string(),
        };
        parts
            .last_mut()
            .expect("one part or more")
            .push_str(&escaped);
    }
    parts.iter().map(|part| format!("'{part}'")).collect()
}
