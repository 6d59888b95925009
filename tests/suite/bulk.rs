//! Long inputs in every output form, with shapes that change from case to case.

use fastrand::Rng;
use serde_json::Value;

use crate::boards::{GOAL_LAST, format_board, format_boards, format_pair, sample_board};
use crate::command::{assert_same_text, capture_stdout, run_ninegrid};
use crate::oracle::{Oracle, Tiles, apply_move};

struct MixedCase {
    start: Tiles,
    column_count: usize,
    /// Every shortest path, in order.
    paths: Vec<String>,
}

/// Returns an input for `--size header`, and its cases. Runs of one shape alternate with mixtures.
fn generate_mixed_input(case_count: usize) -> (String, Vec<MixedCase>) {
    let rng = &mut Rng::with_seed(1);
    let mut pools = Vec::new();
    for (row_count, column_count) in [(3, 3), (2, 2), (2, 3), (3, 2), (4, 2), (1, 3)] {
        let goal = sample_board(row_count * column_count, rng);
        let oracle = Oracle::new(&goal, column_count);
        pools.push((row_count, column_count, goal, oracle));
    }
    let (mut input, mut cases) = (String::new(), Vec::new());
    for index in 0..case_count {
        let pool_index = match index / 10_000 {
            _ if index % 25_000 == 24_000 => 5,
            0 => 2,
            1 => 3,
            _ => rng.usize(..5),
        };
        let (row_count, column_count, goal, oracle) = &pools[pool_index];
        let start = sample_board(goal.len(), rng);
        input += &format!("{row_count} {column_count}\n{}", format_pair(&start, goal));
        let paths = match oracle.distances.contains_key(&start) {
            true => oracle.list_shortest_paths(&start, "udlr"),
            false => Vec::new(),
        };
        cases.push(MixedCase {
            start,
            column_count: *column_count,
            paths,
        });
    }
    (input, cases)
}

fn format_rows(board: &[u8], column_count: usize) -> String {
    let rows: String = board.chunks(column_count).map(format_board).collect();
    rows.trim_end().into()
}

fn format_boards_on_path(case: &MixedCase) -> String {
    let mut board = case.start.clone();
    let mut text = format_rows(&board, case.column_count);
    for direction in case.paths[0].chars() {
        board = apply_move(&board, case.column_count, direction).unwrap();
        text += &format!("\n\n{}", format_rows(&board, case.column_count));
    }
    text
}

#[test]
fn every_output_form_matches_oracle_on_mixed_shapes() {
    let (input, cases) = generate_mixed_input(70_000);
    let assert_answers = |options: &str, format_answer: &dyn Fn(&MixedCase) -> String| {
        let format_line = |case: &MixedCase| match case.paths.is_empty() {
            true => "Impossible\n".into(),
            false => format!("{}\n", format_answer(case).trim_end()),
        };
        let expected: String = cases.iter().map(format_line).collect();
        let actual = capture_stdout(&format!("--size header {options}"), &input);
        assert_same_text(&actual, &expected, options);
    };
    assert_answers("", &|case| case.paths[0].len().to_string());
    assert_answers("--format {boards}", &format_boards_on_path);
    assert_answers("--all", &|case| {
        format!("{} {}", case.paths[0].len(), case.paths.join(" "))
    });

    let records = capture_stdout("--size header --json --path --max-moves 20", &input);
    assert_eq!(records.lines().count(), cases.len());
    for ((line, case), case_number) in records.lines().zip(&cases).zip(1u64..) {
        let record: Value = serde_json::from_str(line).unwrap();
        let path = case.paths.first().filter(|path| path.len() <= 20);
        assert_eq!(record["case"], case_number);
        assert_eq!(record["path"], Value::from(path.cloned()), "{line}");
        assert_eq!(
            record["moves"],
            Value::from(path.map(String::len)),
            "{line}"
        );
    }
}

#[test]
fn answers_larger_than_the_chunk_buffer_stay_in_order() {
    let options = format!("--goal last --format {}#{{case}}", "{boards}".repeat(3));
    let starts = ["867254301\n", "123456078\n"];
    let answers = starts.map(|start| capture_stdout(&options, start));
    let mut expected = String::new();
    for index in 0..70_000 {
        expected += answers[index / 35_000].trim_suffix("1\n");
        expected += &format!("{}\n", index + 1);
    }
    let input = starts.map(|start| start.repeat(35_000)).concat();
    assert_same_text(&capture_stdout(&options, input), &expected, &options);
}

#[test]
fn a_limit_in_a_long_input_keeps_exactly_the_earlier_answers() {
    let easy_cases = format!("3\n{}", format_board(&GOAL_LAST)).repeat(100_000);
    let reversed: Tiles = (0..25).rev().collect();
    let input = format!("{easy_cases}5\n{}{easy_cases}", format_board(&reversed));
    let output = run_ninegrid("--size header --goal last --time-limit 0.01", input);
    assert_same_text(&output.stdout, &"0\n".repeat(100_000), "answers");
    output.assert_exit(1, "case 100001: time limit reached");
}

#[test]
fn farthest_boards_match_in_short_and_long_inputs() {
    let rng = &mut Rng::with_seed(2);
    let starts: Vec<Tiles> = (0..50).map(|_| sample_board(9, rng)).collect();
    let [short, long] = [1, 400].map(|repeat_count| {
        let boards = format_boards(&starts).repeat(repeat_count);
        let input = format!("{}\n{boards}", starts.len() * repeat_count);
        let output = capture_stdout("--judge uva10085", input);
        let lines = output.lines().filter(|line| !line.starts_with("Puzzle"));
        lines.map(|line| format!("{line}\n")).collect::<String>()
    });
    assert_same_text(&long, &short.repeat(400), "answers");
}
