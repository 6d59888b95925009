//! The variables of `frames.jinja`: every board along a path, in rows.

use serde::Serialize;

use crate::board::moves::Move;
use crate::board::path::Replay;
use crate::board::shape::Tile;
use crate::tools::picture::layout::{BoardLayout, MARGIN, Point};

/// A row of frames is at most this wide, unless one frame is wider. It fits a printed page.
const MAX_ROW_WIDTH: usize = 760;
/// A board whose sides are at most this is drawn at half the size that it has in an animation.
const MAX_HALVED_SIDE: usize = 6;
const CAPTION_HEIGHT: usize = 22;
/// Fits the longest caption.
const MIN_FRAME_WIDTH: usize = 80;

#[derive(Serialize)]
struct Frame {
    origin: Point,
    caption: String,
    /// In the order of `board.tiles`.
    tile_points: Vec<Point>,
    moved_tile_point: Option<Point>,
}

#[derive(Serialize)]
pub struct FrameGrid<'a> {
    board: &'a BoardLayout,
    width: usize,
    height: usize,
    caption_height: usize,
    move_count: usize,
    /// Each board is scaled by the reciprocal of this.
    scale_divisor: usize,
    frames: Vec<Frame>,
}

impl<'a> FrameGrid<'a> {
    pub fn new(board: &'a BoardLayout, start: &[Tile], path: &[Move]) -> FrameGrid<'a> {
        let longer_side = board.shape.row_count.max(board.shape.column_count);
        let scale_divisor = if longer_side <= MAX_HALVED_SIDE { 2 } else { 1 };
        let column_stride = (board.width / scale_divisor).max(MIN_FRAME_WIDTH) + MARGIN;
        let row_stride = board.height / scale_divisor + CAPTION_HEIGHT + MARGIN;
        let frame_count = path.len() + 1;
        let column_count = (MAX_ROW_WIDTH / column_stride).clamp(1, frame_count);
        let locate_frame = |index: usize| {
            let (row, column) = (index / column_count, index % column_count);
            [MARGIN + column * column_stride, MARGIN + row * row_stride]
        };

        let mut replay = Replay::new(board.shape, start);
        let mut frames = vec![Frame {
            origin: locate_frame(0),
            caption: "start".into(),
            tile_points: board.locate_tiles(start),
            moved_tile_point: None,
        }];
        for (&direction, number) in path.iter().zip(1..) {
            let destination = board.locate_cell(replay.blank);
            replay.make_move(direction);
            frames.push(Frame {
                origin: locate_frame(number),
                caption: format!("{number}. {}", direction.name()),
                tile_points: board.locate_tiles(&replay.board),
                moved_tile_point: Some(destination),
            });
        }
        FrameGrid {
            board,
            width: MARGIN + column_count * column_stride,
            height: MARGIN + frame_count.div_ceil(column_count) * row_stride,
            caption_height: CAPTION_HEIGHT,
            move_count: path.len(),
            scale_divisor,
            frames,
        }
    }
}
