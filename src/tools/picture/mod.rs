//! Renders a path as an SVG with no script, from the templates in `templates/`.

mod animation;
mod frames;
mod layout;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, Value};
use minijinja::{AutoEscape, Environment, UndefinedBehavior};
use serde::Serialize;

use crate::board::moves::Move;
use crate::board::puzzle::Puzzle;
use crate::board::shape::Shape;
use crate::input::format::InputFormat;
use animation::Animation;
use frames::FrameGrid;
use layout::BoardLayout;

/// Bounds the file size, since every tile is drawn even if it never moves.
const MAX_CELLS: usize = 2500;
/// About twice the length of a quick path on a random 20x20 board.
const MAX_ANIMATED_MOVES: usize = 20_000;
const MAX_FRAME_MOVES: usize = 1000;
/// The maximum product of moves and cells, since each frame has every tile.
const MAX_FRAME_CELLS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureKind {
    /// One board whose tiles slide, in a loop.
    Animation,
    /// The start, and the board after each move.
    Frames,
}

#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error("a picture has at most {MAX_CELLS} cells; a {0} board has {count}", count = .0.cell_count())]
    BoardTooLarge(Shape),
    #[error("an animation has at most {MAX_ANIMATED_MOVES} moves; the path has at least {0}")]
    TooManyMoves(usize),
    #[error(
        "the frames of a {shape} board show at most {max_moves} moves; the path has at least \
         {move_count}"
    )]
    TooManyFrames {
        shape: Shape,
        max_moves: usize,
        move_count: usize,
    },
}

impl PictureKind {
    /// Fails if a path of `move_count` moves or more on a board of `shape` exceeds a limit.
    pub fn validate_size(self, shape: Shape, move_count: usize) -> Result<(), PictureError> {
        if shape.cell_count() > MAX_CELLS {
            return Err(PictureError::BoardTooLarge(shape));
        }
        let max_frame_moves = MAX_FRAME_MOVES.min(MAX_FRAME_CELLS / shape.cell_count());
        match self {
            PictureKind::Animation if move_count > MAX_ANIMATED_MOVES => {
                Err(PictureError::TooManyMoves(move_count))
            }
            PictureKind::Frames if move_count > max_frame_moves => {
                Err(PictureError::TooManyFrames {
                    shape,
                    max_moves: max_frame_moves,
                    move_count,
                })
            }
            _ => Ok(()),
        }
    }

    /// `path` must be legal from `puzzle.start`. `format` names the tiles.
    pub fn render_svg(
        self,
        puzzle: Puzzle,
        path: &[Move],
        format: &InputFormat,
    ) -> Result<String, PictureError> {
        self.validate_size(puzzle.shape, path.len())?;
        let board = &BoardLayout::new(puzzle, format);
        Ok(match self {
            PictureKind::Animation => render_template(
                include_str!("templates/animation.jinja"),
                Animation::new(board, puzzle.start, path),
            ),
            PictureKind::Frames => render_template(
                include_str!("templates/frames.jinja"),
                FrameGrid::new(board, puzzle.start, path),
            ),
        })
    }
}

/// Renders `source`, which extends the template `document`. Every value is XML-escaped.
fn render_template(source: &str, context: impl Serialize) -> String {
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .keep_trailing_newline(true)
        .build();
    let mut environment = Environment::new();
    environment.set_syntax(syntax.expect("valid delimiters"));
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment
        .add_template("document", include_str!("templates/document.jinja"))
        .and_then(|()| environment.render_str(source, Value::from(Serde(&context))))
        .expect("the built-in templates are valid")
}
