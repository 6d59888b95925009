//! The format options shared by every command that reads or writes cases.

pub mod values;

use std::fs::File;
use std::path::Path;

use clap::{Arg, Args, ValueEnum};

use crate::board::goal::Goal;
use crate::board::path::{MoveOrder, format_path};
use crate::board::shape::{Shape, Tile};
use crate::cli::exit::{CliResult, Exit};
use crate::input::format::{Columns, Count, InputFormat, Size};
use crate::input::source::read_decoded;
use crate::input::text::parse_board;
use crate::output::OutputFormat;
use crate::output::notation::Notation;
use crate::output::template::Template;
use crate::problem::judges::Judge;
use crate::problem::{AcceptedPaths, Problem};

/// The IDs of the options that affect only the commands that write or check answers.
pub const ANSWER_OPTIONS: &[&str] = &["path", "format", "impossible", "max_moves", "accept"];

#[derive(Args)]
#[command(next_help_heading = "Format options")]
pub struct FormatOptions {
    /// Use a judge's exact input and output format; `ninegrid judges` lists the IDs
    #[arg(long, value_name = "ID", value_parser = values::parse_judge)]
    #[arg(conflicts_with_all = ["goal", "size", "blank", "tiles", "count", "columns", "path"])]
    #[arg(conflicts_with_all = ["order", "notation", "format", "impossible", "max_moves"])]
    #[arg(conflicts_with = "accept")]
    pub judge: Option<&'static Judge>,
    /// A fixed goal, so that each case is one board: last (1..n, blank), first (0..n), snail, a
    /// board, or a file that contains one
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    goal: Option<String>,
    /// RxC or N, with sides from 1 to 1000; or `header`, if each case starts with its size
    /// [default: the shape of --goal or of the first board, or else 3x3]
    #[arg(long, value_parser = values::parse_size)]
    size: Option<Size>,
    /// A token for the blank, in addition to 0 x X _ . * and the cell count
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true)]
    #[arg(value_parser = values::parse_blank)]
    blank: Option<String>,
    /// A character for each tile, in order, such as ABC
    #[arg(long, value_name = "CHARACTERS", value_parser = values::parse_tiles)]
    tiles: Option<String>,
    /// The input starts with the case count
    #[arg(long)]
    count: bool,
    /// Read only this 1-based range of fields from each line
    #[arg(long, value_name = "A-B", allow_hyphen_values = true)]
    #[arg(value_parser = values::parse_columns)]
    columns: Option<Columns>,
    /// Print the path after the move count
    #[arg(long)]
    pub path: bool,
    /// The order of the blank's moves; the lexicographically first shortest path is chosen
    /// [default: udlr]
    #[arg(long, value_parser = values::parse_order)]
    order: Option<MoveOrder>,
    /// The notation for printing and parsing paths [default: blank]
    #[arg(long, value_name = "NAME")]
    pub notation: Option<Notation>,
    /// The answer template, with {case}, {moves}, {path}, {PATH}, {boards}, {end} and \n. For check
    /// and race, {ignore} matches any text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    #[arg(value_parser = values::parse_template)]
    format: Option<String>,
    /// The answer template for an unsolvable case, with {case} and \n [default: Impossible]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    #[arg(value_parser = values::parse_impossible_template)]
    impossible: Option<String>,
    /// Treat a case that needs more than K moves as unsolvable
    #[arg(long, value_name = "K")]
    max_moves: Option<u32>,
    /// The paths that check and race accept [default: first]
    #[arg(long, value_name = "PATHS")]
    accept: Option<AcceptOption>,
}

#[derive(Clone, Copy, ValueEnum)]
enum AcceptOption {
    /// Only the first shortest path in --order
    First,
    /// Any shortest path
    Shortest,
    /// Any path of at most --max-moves moves
    Any,
}

/// Returns a function for [`clap::Command::mut_args`] that omits the options in `ids` from
/// `--help`. They are still accepted, so that one set of format options serves every command.
pub fn hide_options(ids: &'static [&str]) -> impl Fn(Arg) -> Arg {
    move |option| match ids.contains(&option.get_id().as_str()) {
        true => option.hide(true),
        false => option,
    }
}

pub fn get_value_name(value: impl ValueEnum) -> String {
    let value = value.to_possible_value().expect("no variant is skipped");
    value.get_name().into()
}

/// Parses the file named `argument` as a board or, if there is no such file, `argument` itself.
/// `parameter_name` prefixes a parse error.
pub fn read_board(
    argument: &str,
    format: &InputFormat,
    parameter_name: &str,
) -> Result<(Shape, Vec<Tile>), String> {
    if !Path::new(argument).is_file() {
        return parse_board(argument.as_bytes(), format).map_err(|error| {
            let cause = &error.kind;
            format!("{parameter_name}: expected last, first, snail, a board or a file, but {cause}")
        });
    }
    let text = File::open(argument)
        .and_then(read_decoded)
        .map_err(|error| format!("cannot read {argument}: {error}"))?;
    parse_board(&text, format).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        format!(
            "{parameter_name}: {argument}:{line}:{column}: {}",
            error.kind
        )
    })
}

impl FormatOptions {
    pub fn build_problem(&self) -> CliResult<Problem> {
        if let Some(judge) = self.judge {
            return Ok(judge.problem.clone());
        }
        let max_moves = self.max_moves.unwrap_or(u32::MAX);
        Ok(Problem {
            input: self.build_input_format().map_err(Exit::usage)?,
            output: self.build_output_format(),
            max_moves,
            accepted_paths: match self.accept {
                None | Some(AcceptOption::First) => AcceptedPaths::FirstShortest,
                Some(AcceptOption::Shortest) => AcceptedPaths::Shortest,
                Some(AcceptOption::Any) => AcceptedPaths::UpToLength(max_moves),
            },
            ..Problem::DEFAULT
        })
    }

    fn build_input_format(&self) -> Result<InputFormat, String> {
        let mut format = InputFormat {
            size: self.size.unwrap_or(Size::Inferred),
            goal: None,
            blank: self.blank.clone().unwrap_or_default().into(),
            tiles: self.tiles.clone().unwrap_or_default().into(),
            count: if self.count {
                Count::Leading
            } else {
                Count::Optional
            },
            columns: self.columns,
        };
        if !format.tiles.is_empty() {
            format.size = infer_size_from_tiles(&format)?;
        }
        if let Some(text) = &self.goal {
            format.goal = Goal::from_name(text);
            if format.goal.is_none() {
                let (shape, tiles) = read_board(text, &format, "--goal")?;
                format.goal = Some(Goal::Board(tiles.into()));
                if format.size == Size::Inferred {
                    format.size = Size::Fixed(shape);
                }
            }
        }
        // With size headers, `gen` and `race` generate boards of at most 5x5.
        let default_shape = Shape::square(if format.has_sizes() { 5 } else { 3 });
        let shape = format.shape().unwrap_or(default_shape);
        match format.blank.parse::<usize>() {
            Ok(tile) if (1..shape.cell_count()).contains(&tile) && format.tiles.is_empty() => {
                Err(format!("--blank {tile} is a tile on a {shape} board"))
            }
            _ => Ok(format),
        }
    }

    fn build_output_format(&self) -> OutputFormat {
        let default = OutputFormat::DEFAULT;
        let mut template = self
            .format
            .as_deref()
            .unwrap_or(&default.solved_template)
            .to_owned();
        if self.path && !Template::parse(&template).is_ok_and(|parsed| parsed.has_path()) {
            template += " {path}";
        }
        OutputFormat {
            solved_template: template.into(),
            impossible_template: self
                .impossible
                .clone()
                .map_or(default.impossible_template, Into::into),
            order: self.order.unwrap_or(default.order),
            notation: self.notation.unwrap_or(default.notation),
            ..default
        }
    }

    /// Returns command-line arguments that reproduce these options.
    pub fn to_arguments(&self) -> Vec<String> {
        let format_size = |size| match size {
            Size::Fixed(shape) => shape.to_string(),
            _ => "header".into(),
        };
        let format_columns = |Columns { first, last }| format!("{first}-{last}");
        let values = [
            ("--judge", self.judge.map(|judge| judge.id.into())),
            ("--goal", self.goal.clone()),
            ("--size", self.size.map(format_size)),
            ("--blank", self.blank.clone()),
            ("--tiles", self.tiles.clone()),
            ("--columns", self.columns.map(format_columns)),
            ("--order", self.order.map(|order| format_path(&order))),
            ("--notation", self.notation.map(get_value_name)),
            ("--format", self.format.clone()),
            ("--impossible", self.impossible.clone()),
            ("--max-moves", self.max_moves.map(|moves| moves.to_string())),
            ("--accept", self.accept.map(get_value_name)),
        ];
        let mut arguments = Vec::new();
        for (name, value) in values {
            if let Some(value) = value {
                arguments.extend([name.into(), value]);
            }
        }
        arguments.extend(self.count.then(|| "--count".into()));
        arguments.extend(self.path.then(|| "--path".into()));
        arguments
    }
}

/// Returns the size whose cells are exactly `format.tiles` and the blank.
fn infer_size_from_tiles(format: &InputFormat) -> Result<Size, String> {
    let InputFormat { blank, tiles, .. } = format;
    if blank.chars().any(|character| tiles.contains(character)) {
        return Err(format!(
            "--blank {blank} shares a character with --tiles {tiles}"
        ));
    }
    let tile_count = tiles.chars().count();
    let cell_count = tile_count + 1;
    match (format.size, Shape::from_cell_count(cell_count)) {
        (Size::Inferred, Some(shape)) if shape.is_square() => Ok(Size::Fixed(shape)),
        (Size::Inferred, _) => Err(format!(
            "--tiles {tiles} implies {cell_count} cells, which is not a square; specify --size"
        )),
        (Size::Fixed(shape), _) if shape.cell_count() != cell_count => Err(format!(
            "--tiles {tiles}: expected {} tiles for a {shape} board, found {tile_count}",
            shape.cell_count() - 1
        )),
        (size, _) => Ok(size),
    }
}
