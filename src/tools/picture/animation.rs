//! The variables of `animation.jinja`. Each tile has one SMIL animation with two keyframes per move
//! of that tile, so the size is linear in the cells plus the moves.

use serde::Serialize;

use crate::board::moves::Move;
use crate::board::path::Replay;
use crate::board::shape::Tile;
use crate::tools::picture::layout::{BoardLayout, MARGIN, Point};

const START_PAUSE_MILLISECONDS: usize = 1000;
const END_PAUSE_MILLISECONDS: usize = 2000;
/// Moves are sped up to fit in this time, within the range of `MOVE_MILLISECONDS`.
const PREFERRED_PATH_MILLISECONDS: usize = 60_000;
const MOVE_MILLISECONDS: (usize, usize) = (50, 500);
/// The share of a move's time in which the tile slides. It rests for the remainder.
const SLIDE_PERCENT: usize = 70;
/// The height of the caption below the board, and of each row in a counter digit's strip.
const CAPTION_HEIGHT: usize = 28;
/// Fits the longest caption.
const MIN_CONTENT_WIDTH: usize = 164;
/// The row of a counter digit's strip that is empty, for a leading zero.
const EMPTY_DIGIT_ROW: usize = 10;

struct Timeline {
    move_milliseconds: usize,
    total_milliseconds: usize,
}

impl Timeline {
    fn new(move_count: usize) -> Timeline {
        let (min, max) = MOVE_MILLISECONDS;
        let move_milliseconds = (PREFERRED_PATH_MILLISECONDS / move_count.max(1)).clamp(min, max);
        let pause_milliseconds = START_PAUSE_MILLISECONDS + END_PAUSE_MILLISECONDS;
        Timeline {
            move_milliseconds,
            total_milliseconds: move_count * move_milliseconds + pause_milliseconds,
        }
    }

    /// Returns when the slide of move `index` starts and ends, as fractions of the loop.
    fn compute_slide_times(&self, index: usize) -> [f64; 2] {
        let start = START_PAUSE_MILLISECONDS + index * self.move_milliseconds;
        let end = start + self.move_milliseconds * SLIDE_PERCENT / 100;
        [start, end].map(|milliseconds| milliseconds as f64 / self.total_milliseconds as f64)
    }
}

/// The keyframes of one element's translation, as the lists of an `animateTransform`.
#[derive(Serialize)]
struct Track {
    initial_point: Point,
    #[serde(skip)]
    last_point: Point,
    key_times: String,
    values: String,
    is_animated: bool,
}

impl Track {
    fn new(point: Point) -> Track {
        let [x, y] = point;
        Track {
            initial_point: point,
            last_point: point,
            key_times: "0".into(),
            values: format!("{x} {y}"),
            is_animated: false,
        }
    }

    /// `time` is a fraction of the loop, and must exceed that of the previous keyframe.
    fn push_keyframe(&mut self, time: f64, point: Point) {
        let [x, y] = point;
        self.key_times += &format!(";{time:.6}");
        self.values += &format!(";{x} {y}");
        self.is_animated |= point != self.initial_point;
        self.last_point = point;
    }
}

#[derive(Serialize)]
pub struct Animation<'a> {
    board: &'a BoardLayout,
    width: usize,
    height: usize,
    margin: usize,
    caption_height: usize,
    move_count: usize,
    total_milliseconds: usize,
    /// In the order of `board.tiles`.
    tile_tracks: Vec<Track>,
    /// The digits of the move counter, most significant first.
    digit_tracks: Vec<Track>,
}

impl<'a> Animation<'a> {
    pub fn new(board: &'a BoardLayout, start: &[Tile], path: &[Move]) -> Animation<'a> {
        let timeline = &Timeline::new(path.len());
        let digit_count = path.len().max(1).ilog10() + 1;
        let exponents = (0..digit_count).rev();
        let build_digit = |exponent| build_digit_track(10usize.pow(exponent), path.len(), timeline);
        Animation {
            board,
            width: board.width.max(MIN_CONTENT_WIDTH) + 2 * MARGIN,
            height: board.height + CAPTION_HEIGHT + 2 * MARGIN,
            margin: MARGIN,
            caption_height: CAPTION_HEIGHT,
            move_count: path.len(),
            total_milliseconds: timeline.total_milliseconds,
            tile_tracks: build_tile_tracks(board, start, path, timeline),
            digit_tracks: exponents.map(build_digit).collect(),
        }
    }
}

fn build_tile_tracks(
    board: &BoardLayout,
    start: &[Tile],
    path: &[Move],
    timeline: &Timeline,
) -> Vec<Track> {
    let start_points = board.locate_tiles(start);
    let mut tracks: Vec<Track> = start_points.into_iter().map(Track::new).collect();
    let mut replay = Replay::new(board.shape, start);
    for (index, &direction) in path.iter().enumerate() {
        let destination = board.locate_cell(replay.blank);
        let tile = replay.make_move(direction);
        let track = &mut tracks[tile as usize - 1];
        let [start_time, end_time] = timeline.compute_slide_times(index);
        track.push_keyframe(start_time, track.last_point);
        track.push_keyframe(end_time, destination);
    }
    for track in &mut tracks {
        track.push_keyframe(1.0, track.last_point);
    }
    tracks
}

/// A counter digit is a strip with 0 at the bottom and 9 at the top, which moves down and is
/// clipped to one row. `unit` is the power of ten that the digit counts.
fn build_digit_track(unit: usize, move_count: usize, timeline: &Timeline) -> Track {
    let initial_row = if unit == 1 { 0 } else { EMPTY_DIGIT_ROW };
    let mut track = Track::new([0, initial_row * CAPTION_HEIGHT]);
    for move_number in (unit..=move_count).step_by(unit) {
        let [start_time, _] = timeline.compute_slide_times(move_number - 1);
        let digit = move_number / unit % 10;
        track.push_keyframe(start_time, [0, digit * CAPTION_HEIGHT]);
    }
    track
}
