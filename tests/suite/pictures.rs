//! `--svg` and `--frames`. Each picture is parsed as XML, and its boards are read back.

use std::fs;
use std::path::Path;

use roxmltree::{Document, Node};

use crate::boards::{GOAL_LAST, create_goal_last, format_board};
use crate::command::{CommandOutput, create_command, generate_input, run_with_stdin};
use crate::oracle::{Oracle, Tiles, apply_move};

const HARDEST: [u8; 9] = [8, 6, 7, 2, 5, 4, 3, 0, 1];
const EXISTING_CONTENTS: &str = "an earlier picture";

type Point = [f64; 2];

fn run_with_svg_path(options: &str, input: &str, path: &Path) -> CommandOutput {
    run_with_stdin(create_command(options).arg("--svg").arg(path), input)
}

/// Runs `ninegrid` with `--svg` on an existing file, and returns that file's final contents.
/// Asserts that no other file is left.
pub fn run_with_svg(options: &str, input: &str) -> (CommandOutput, String) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("picture.svg");
    fs::write(&path, EXISTING_CONTENTS).unwrap();
    let output = run_with_svg_path(options, input, &path);
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    (output, fs::read_to_string(path).unwrap())
}

#[track_caller]
fn capture_svg(options: &str, input: &str) -> String {
    let (output, svg) = run_with_svg(options, input);
    assert_eq!(output.exit_code, 0, "{output:?}");
    svg
}

fn find_by_id<'a>(document: &'a Document, id: &str) -> Node<'a, 'a> {
    let mut nodes = document.descendants();
    nodes.find(|node| node.attribute("id") == Some(id)).unwrap()
}

fn parse_point(text: &str) -> Point {
    let pair = text.trim_start_matches("translate(").trim_end_matches(')');
    let (x, y) = pair.split_once(' ').unwrap();
    [x, y].map(|coordinate| coordinate.parse().unwrap())
}

/// Returns the tile that the `use` element `node` refers to, if it refers to one.
fn parse_tile(node: Node) -> Option<u8> {
    let reference = node.attribute(("http://www.w3.org/1999/xlink", "href"))?;
    reference.strip_prefix("#t")?.parse().ok()
}

/// Returns the `(time, translation)` pairs of `group`. A static group has one.
fn list_keyframes(group: Node) -> Vec<(f64, Point)> {
    let static_point = parse_point(group.attribute("transform").unwrap());
    let mut children = group.children();
    let Some(animation) = children.find(|node| node.has_tag_name("animateTransform")) else {
        return vec![(0.0, static_point)];
    };
    let split_list = |name| animation.attribute(name).unwrap().split(';');
    let times: Vec<f64> = split_list("keyTimes")
        .map(|time| time.parse().unwrap())
        .collect();
    let points: Vec<Point> = split_list("values").map(parse_point).collect();
    // A browser ignores an animation that violates any of these.
    assert_eq!(times.len(), points.len());
    assert!(times.is_sorted_by(|earlier, later| earlier < later));
    if animation.attribute("calcMode") == Some("linear") {
        assert_eq!(times.last(), Some(&1.0));
    }
    assert_eq!((times[0], points[0]), (0.0, static_point));
    times.into_iter().zip(points).collect()
}

/// Returns the translation of the last keyframe up to `time`.
fn sample_keyframes(keyframes: &[(f64, Point)], time: f64) -> Point {
    keyframes
        .iter()
        .rfind(|keyframe| keyframe.0 <= time)
        .unwrap()
        .1
}

/// Returns the board on which each tile covers the cell at its point.
fn build_board(
    document: &Document,
    [row_count, column_count]: [usize; 2],
    tile_points: impl Iterator<Item = (u8, Point)>,
) -> Tiles {
    let width: f64 = find_by_id(document, "board")
        .attribute("width")
        .unwrap()
        .parse()
        .unwrap();
    let cell_size = width / column_count as f64;
    let mut board = vec![0; row_count * column_count];
    for (tile, point) in tile_points {
        let [column, row] = point.map(|coordinate| (coordinate / cell_size).round() as usize);
        board[row * column_count + column] = tile;
    }
    board
}

/// Returns the move counter's text at `time`.
fn read_counter(document: &Document, time: f64) -> String {
    let mut text = String::new();
    let clip_rectangle = find_by_id(document, "row").first_element_child().unwrap();
    let height: f64 = clip_rectangle.attribute("height").unwrap().parse().unwrap();
    for strip in find_by_id(document, "digits")
        .children()
        .filter(Node::is_element)
    {
        let [_, offset] = sample_keyframes(&list_keyframes(strip), time);
        for digit in strip.children().filter(|node| node.has_tag_name("text")) {
            let baseline: f64 = digit.attribute("y").unwrap().parse().unwrap();
            if (0.0..height).contains(&(baseline + offset)) {
                text += digit.text().unwrap();
            }
        }
    }
    text
}

/// Returns the board at the start and after each slide, and asserts that the counter agrees.
fn replay_animation(svg: &str, shape: [usize; 2]) -> Vec<Tiles> {
    let document = &Document::parse(svg).unwrap();
    assert!(
        !document
            .descendants()
            .any(|node| node.has_tag_name("script"))
    );
    let mut tracks = Vec::new();
    let mut times = vec![0.0];
    let children = find_by_id(document, "tiles").children();
    for group in children.filter(|node| node.has_tag_name("g")) {
        let keyframes = list_keyframes(group);
        let slides = keyframes
            .array_windows()
            .filter(|[from, to]| from.1 != to.1);
        times.extend(slides.map(|[_, to]| to.0));
        tracks.push((group.children().find_map(parse_tile).unwrap(), keyframes));
    }
    times.sort_by(f64::total_cmp);
    let mut boards = Vec::new();
    for (move_number, time) in times.into_iter().enumerate() {
        assert_eq!(read_counter(document, time), move_number.to_string());
        let tile_points =
            (tracks.iter()).map(|(tile, track)| (*tile, sample_keyframes(track, time)));
        boards.push(build_board(document, shape, tile_points));
    }
    boards
}

fn read_frames(svg: &str, shape: [usize; 2]) -> Vec<Tiles> {
    let document = &Document::parse(svg).unwrap();
    let read_tile = |node: Node| {
        let tile = parse_tile(node)?;
        Some((
            tile,
            ["x", "y"].map(|name| node.attribute(name).unwrap().parse().unwrap()),
        ))
    };
    let frames = document
        .descendants()
        .filter(|node| node.attribute("class") == Some("frame"));
    frames
        .map(|frame| build_board(document, shape, frame.descendants().filter_map(read_tile)))
        .collect()
}

fn list_boards_on_path(start: &[u8], column_count: usize, path: &str) -> Vec<Tiles> {
    let mut boards = vec![start.to_vec()];
    for direction in path.chars() {
        boards.push(apply_move(boards.last().unwrap(), column_count, direction).unwrap());
    }
    boards
}

#[test]
fn animation_and_frames_follow_oracle_path_to_goal() {
    let cases: [(&[u8], [usize; 2]); 5] = [
        (&HARDEST, [3, 3]),
        (&GOAL_LAST, [3, 3]),
        (&[0, 3, 2, 1], [2, 2]),
        (&[4, 5, 0, 1, 2, 3], [2, 3]),
        (&[0, 1, 2, 3, 4], [5, 1]),
    ];
    for (start, shape @ [row_count, column_count]) in cases {
        let goal = create_goal_last(start.len());
        let oracle = Oracle::new(&goal, column_count);
        let path = oracle.find_first_path(start, "udlr");
        let expected = list_boards_on_path(start, column_count, &path);
        assert_eq!(expected.last(), Some(&goal));

        let options = format!("--goal last --size {row_count}x{column_count}");
        let (output, animation) = run_with_svg(&options, &format_board(start));
        assert_eq!(output.assert_success(), format!("{}\n", path.len()));
        assert_eq!(replay_animation(&animation, shape), expected);
        let frames = capture_svg(&format!("{options} --frames"), &format_board(start));
        assert_eq!(read_frames(&frames, shape), expected);
    }
}

#[test]
fn play_animates_path_that_misses_goal() {
    let path = "uuulllddrr".to_owned() + &"uldr".repeat(30);
    let svg = capture_svg("play last --size 15x12", &path);
    let expected = list_boards_on_path(&create_goal_last(180), 12, &path);
    assert_eq!(replay_animation(&svg, [15, 12]), expected);
}

#[test]
fn animation_size_is_linear_in_moves_up_to_limit() {
    let measure_size = |move_count: usize| {
        let svg = capture_svg("play last --size 20", &"ud".repeat(move_count / 2));
        let document = Document::parse(&svg).unwrap();
        assert_eq!(read_counter(&document, 1.0), move_count.to_string());
        svg.len()
    };
    assert!(measure_size(20_000) - measure_size(0) < 60 * 20_000);
}

#[test]
fn tile_names_are_escaped() {
    for (options, last_name) in [("", '中'), ("--frames", '\u{ffff}')] {
        let options = format!("--goal last --tiles <&{last_name} {options}");
        let svg = capture_svg(&options, &format!("<&\n0{last_name}"));
        let document = Document::parse(&svg).unwrap();
        let read_label = |id| {
            find_by_id(&document, id)
                .last_child()
                .unwrap()
                .text()
                .unwrap()
        };
        let expected = format!("<&{last_name}").replace('\u{ffff}', "\u{fffd}");
        assert_eq!(["t1", "t2", "t3"].map(read_label).concat(), expected);
    }
}

#[test]
fn failure_keeps_existing_file() {
    let generate_board = |size| {
        generate_input(&format!(
            "--goal last --solvable --cases 1 --seed 1 --size {size}"
        ))
    };
    // With no time limit, these searches would not terminate unless they were rejected first.
    let unlimited = "--goal last --time-limit 0";
    let unlimited_frames = &format!("{unlimited} --frames");
    let cases = [
        ("--goal last", "", 1, "found none"),
        ("--goal last", "123456708 123456078", 1, "found several"),
        ("--goal last", "123456708\n12345670", 1, "case 2"),
        ("--goal last", "213456780", 1, "no solution"),
        ("--goal last --max-moves 3", "867254301", 1, "no solution"),
        (
            "--goal last --algo dfs",
            "867254301",
            1,
            "at most 20000 moves",
        ),
        (unlimited, &generate_board(40), 1, "at most 20000 moves"),
        (unlimited, &generate_board(51), 1, "at most 2500 cells"),
        (
            unlimited_frames,
            &generate_board(20),
            1,
            "at most 250 moves",
        ),
        (
            "--goal last --json --time-limit 0.01",
            &generate_board(8),
            1,
            "time limit",
        ),
        ("--judge poj2893", "", 2, "no moves"),
        ("play last", "uuu", 1, "move 3"),
        (
            "play last",
            &("ud".repeat(10_000) + "u"),
            1,
            "at least 20001",
        ),
        (
            "play last --frames",
            &"ud".repeat(501),
            1,
            "at most 1000 moves",
        ),
        ("compare -", "123456708", 1, "case 1"),
    ];
    for (options, input, exit_code, message) in cases {
        let (output, contents) = run_with_svg(options, input);
        output.assert_exit(exit_code, message);
        assert_eq!(contents, EXISTING_CONTENTS, "{options}");
    }
}

#[test]
fn unwritable_path_is_rejected_before_solving() {
    let directory = tempfile::tempdir().unwrap();
    let cases = [
        (directory.path().join("missing/a.svg"), 1, "cannot write"),
        (directory.path().into(), 1, "not a regular file"),
        ("-".into(), 2, "file name"),
    ];
    for (path, exit_code, message) in cases {
        let output = run_with_svg_path("--goal last", "123456708", &path);
        assert_eq!(output.assert_exit(exit_code, message), "");
    }
}

#[test]
#[cfg(unix)]
fn picture_has_default_permissions_and_follows_link() {
    let directory = tempfile::tempdir().unwrap();
    let [new, target, link] =
        ["new.svg", "target.svg", "link.svg"].map(|name| directory.path().join(name));
    fs::write(&target, "").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    let default_permissions = fs::metadata(&target).unwrap().permissions();
    for path in [&new, &link] {
        run_with_svg_path("--goal last", "123456708", path).assert_success();
        assert_eq!(
            fs::metadata(path).unwrap().permissions(),
            default_permissions
        );
    }
    assert!(link.is_symlink());
    assert_eq!(fs::read(target).unwrap(), fs::read(new).unwrap());
}

#[test]
fn documented_pictures_match_command_output() {
    for (options, path) in [("", "docs/solution.svg"), ("--frames", "docs/frames.svg")] {
        let svg = capture_svg(&format!("--goal last 162053478 {options}"), "");
        assert!(
            svg == fs::read_to_string(path).unwrap(),
            "{path} is outdated"
        );
    }
}
