//! Formats one case's answer according to an [`OutputFormat`].

use std::io;

use crate::board::moves::Move;
use crate::board::path::{Replay, apply_path, iter_blank_cells};
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile, find_blank};
use crate::input::cases::Case;
use crate::input::format::InputFormat;
use crate::output::OutputFormat;
use crate::output::boards::BoardWriter;
use crate::output::template::{Piece, Template};
use crate::output::writer::{Writer, push_number};
use crate::search::Solution;

pub struct AnswerFormatter {
    pub format: OutputFormat,
    solved_template: Template,
    /// For distance 0. It omits the space between `{moves}` and a final, empty `{path}`.
    zero_distance_template: Template,
    impossible_template: Template,
    pub board_writer: BoardWriter,
}

impl AnswerFormatter {
    /// Panics if a template of `format` is invalid.
    pub fn new(format: &OutputFormat, input: &InputFormat) -> AnswerFormatter {
        let parse_template =
            |source| Template::parse(source).expect("the template has been validated");
        let without_path = format.solved_template.strip_suffix(" {path}");
        let zero_distance_source = without_path.filter(|prefix| prefix.ends_with("{moves}"));
        AnswerFormatter {
            format: format.clone(),
            solved_template: parse_template(&format.solved_template),
            zero_distance_template: parse_template(
                zero_distance_source.unwrap_or(&format.solved_template),
            ),
            impossible_template: parse_template(&format.impossible_template),
            board_writer: BoardWriter::new(input),
        }
    }

    /// Returns the template for `distance`, which is `None` for an unsolvable case.
    pub fn get_template(&self, distance: Option<u32>) -> &Template {
        match distance {
            Some(0) => &self.zero_distance_template,
            Some(_) => &self.solved_template,
            None => &self.impossible_template,
        }
    }

    pub fn needs_path(&self) -> bool {
        self.solved_template.needs_path()
    }

    /// Returns the text that precedes the answer to case `case_number`, counted from 1.
    #[inline]
    pub fn get_separator(&self, case_number: u64) -> &'static str {
        if case_number > 1 {
            self.format.separator
        } else {
            ""
        }
    }

    pub fn write_solution(
        &self,
        case: Case,
        solution: Option<&Solution>,
        out: &mut Writer,
    ) -> io::Result<()> {
        let Case { number, puzzle } = case;
        let Puzzle { shape, start, .. } = puzzle;
        let notation = self.format.notation;
        let distance = solution.map(|solution| solution.move_count);
        let path = solution.map_or(&[][..], |solution| &solution.path);
        out.push(self.get_separator(number));
        for piece in &self.get_template(distance).pieces {
            match piece {
                Piece::Text(text) => out.push(text),
                Piece::CaseNumber => push_number(&mut out.buffer, number),
                Piece::Distance => push_number(&mut out.buffer, distance.unwrap_or(0)),
                Piece::Path | Piece::UppercasePath => {
                    let is_uppercase = *piece == Piece::UppercasePath;
                    notation.write_path(shape, start, path, is_uppercase, &mut out.buffer);
                }
                Piece::Ignore => {}
                Piece::Boards => self.write_boards(puzzle, path, out)?,
                Piece::LastBoard => self.write_board(shape, &apply_path(puzzle, path), out),
            }
        }
        Ok(())
    }

    fn write_board(&self, shape: Shape, board: &[Tile], out: &mut Writer) {
        self.board_writer.write_styled_board(
            shape,
            board,
            self.format.board_style,
            &mut out.buffer,
        );
    }

    fn write_boards(&self, puzzle: Puzzle, path: &[Move], out: &mut Writer) -> io::Result<()> {
        let Puzzle { shape, start, .. } = puzzle;
        let start_offset = out.buffer.len();
        self.write_board(shape, start, out);
        if self
            .board_writer
            .has_fixed_offsets(shape, self.format.board_style)
        {
            // A move swaps two bytes of the previous board's text.
            let mut text = [b"\n\n", &out.buffer[start_offset..]].concat();
            let mut blank = find_blank(start);
            for cell in iter_blank_cells(shape, blank, path) {
                out.flush_if_full()?;
                text.swap(2 + 2 * blank, 2 + 2 * cell);
                out.push(&text);
                blank = cell;
            }
            return Ok(());
        }
        let mut replay = Replay::from_puzzle(puzzle);
        for &direction in path {
            out.flush_if_full()?;
            out.push("\n\n");
            replay.make_move(direction);
            self.write_board(shape, &replay.board, out);
        }
        Ok(())
    }

    /// Writes `distance` and then each path. `paths` concatenates paths of `distance` moves each.
    pub fn write_all_paths(
        &self,
        puzzle: Puzzle,
        distance: u32,
        paths: &[Move],
        out: &mut Writer,
    ) -> io::Result<()> {
        let notation = self.format.notation;
        push_number(&mut out.buffer, distance);
        for (index, path) in paths.chunks(distance.max(1) as usize).enumerate() {
            let needs_comma = index > 0 && notation.has_spaces();
            out.push(if needs_comma { ", " } else { " " });
            notation.write_path(puzzle.shape, puzzle.start, path, false, &mut out.buffer);
            out.flush_if_full()?;
        }
        out.push("\n");
        Ok(())
    }
}
