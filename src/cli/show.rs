//! Draws boards side by side, for `--show` and for the failing inputs of a race.

use std::io;

use console::{Alignment, Term, measure_text_width, pad_str, style};

use crate::board::moves::Move;
use crate::board::path::Replay;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile};
use crate::input::format::InputFormat;
use crate::output::boards::BoardWriter;
use crate::output::writer::{self, Writer};

const PANEL_GAP: &str = "  ";

/// Returns the column count of standard output's terminal, or else `$COLUMNS`, or else 80.
pub fn get_terminal_width() -> usize {
    Term::stdout()
        .size_checked()
        .map(|(_, column_count)| column_count as usize)
        .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok())
        .unwrap_or(80)
}

/// A board with a caption above it.
struct Panel {
    caption: String,
    board: Vec<Tile>,
    moved_tile: Option<Tile>,
}

impl Panel {
    fn new(caption: impl Into<String>, board: &[Tile], moved_tile: Option<Tile>) -> Panel {
        Panel {
            caption: caption.into(),
            board: board.to_vec(),
            moved_tile,
        }
    }
}

pub struct BoardRenderer {
    terminal_width: usize,
    board_writer: BoardWriter,
}

impl BoardRenderer {
    pub fn new(format: &InputFormat) -> BoardRenderer {
        BoardRenderer {
            terminal_width: get_terminal_width(),
            board_writer: BoardWriter::new(format),
        }
    }

    pub fn draw_puzzle(&self, puzzle: Puzzle) -> String {
        let panels = [
            Panel::new("start", puzzle.start, None),
            Panel::new("goal", puzzle.goal, None),
        ];
        let text = writer::capture_output(|out| self.draw_panels(puzzle.shape, &panels, 0, out));
        String::from_utf8_lossy(&text).into()
    }

    /// Draws each board along `path`, wrapping at the terminal width. Only one row of panels is in
    /// memory at a time.
    pub fn draw_path(&self, puzzle: Puzzle, path: &[Move], out: &mut Writer) -> io::Result<()> {
        let shape = puzzle.shape;
        let caption_width = format!("{}. right", path.len()).len();
        let panel_stride = self.compute_board_width(shape).max(caption_width) + PANEL_GAP.len();
        let panels_per_row = ((self.terminal_width + PANEL_GAP.len()) / panel_stride).max(1);
        let mut replay = Replay::from_puzzle(puzzle);
        let mut panels = vec![Panel::new("start", &replay.board, None)];
        for (&direction, number) in path.iter().zip(1..) {
            if panels.len() == panels_per_row {
                self.draw_panels(shape, &panels, caption_width, out)?;
                panels.clear();
            }
            let moved_tile = replay.make_move(direction);
            let caption = format!("{number}. {}", direction.name());
            panels.push(Panel::new(caption, &replay.board, Some(moved_tile)));
        }
        self.draw_panels(shape, &panels, caption_width, out)?;
        out.push("\n");
        Ok(())
    }

    /// Draws `panels` side by side, each padded to at least `min_width`.
    fn draw_panels(
        &self,
        shape: Shape,
        panels: &[Panel],
        min_width: usize,
        out: &mut Writer,
    ) -> io::Result<()> {
        let width = self.compute_board_width(shape).max(min_width);
        for line_index in 0..shape.row_count + 3 {
            let mut segments = Vec::new();
            for panel in panels {
                let line = self.format_line(shape, panel, line_index);
                segments.push(pad_str(&line, width, Alignment::Center, None).into_owned());
            }
            out.push(segments.join(PANEL_GAP).trim_end());
            out.push("\n");
            out.flush_if_full()?;
        }
        Ok(())
    }

    /// `line_index` counts the caption, the top border, the rows, and the bottom border.
    fn format_line(&self, shape: Shape, panel: &Panel, line_index: usize) -> String {
        let style_border = |text: String| style(text).dim().to_string();
        let draw_border = || "─".repeat(self.compute_board_width(shape) - 2);
        match line_index {
            0 => panel.caption.clone(),
            1 => style_border(format!("╭{}╮", draw_border())),
            _ if line_index == shape.row_count + 2 => style_border(format!("╰{}╯", draw_border())),
            _ => {
                let width = self.compute_tile_width(shape);
                let row_offset = (line_index - 2) * shape.column_count;
                let cells: String = panel.board[row_offset..][..shape.column_count]
                    .iter()
                    .map(|&tile| self.format_cell(tile, width, panel.moved_tile))
                    .collect();
                format!("{0}{cells}{0}", style_border("│".into()))
            }
        }
    }

    /// `moved_tile` is bracketed as well as colored, so that it is also marked in plain text.
    fn format_cell(&self, tile: Tile, width: usize, moved_tile: Option<Tile>) -> String {
        let label = match tile {
            0 => String::new(),
            _ => self.format_tile(tile),
        };
        let label = pad_str(&label, width, Alignment::Right, None);
        if Some(tile) == moved_tile {
            return style(format!("[{label}]")).bold().yellow().to_string();
        }
        format!(" {label} ")
    }

    fn format_tile(&self, tile: Tile) -> String {
        let mut label = Vec::new();
        self.board_writer.write_cell(tile, &mut label);
        String::from_utf8_lossy(&label).into()
    }

    fn compute_tile_width(&self, shape: Shape) -> usize {
        measure_text_width(&self.format_tile((shape.cell_count() as Tile - 1).max(1)))
    }

    fn compute_board_width(&self, shape: Shape) -> usize {
        shape.column_count * (self.compute_tile_width(shape) + 2) + 2
    }
}
