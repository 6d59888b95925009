//! Thread, memory and time limits. Each run ends with correct answers or a proven lower bound.

use fastrand::Rng;
use serde_json::Value;

use crate::boards::{create_goal_last, format_pair, scramble_board};
use crate::command::{assert_same_text, capture_stdout, run_ninegrid};
use crate::fifteen::HARD_BOARD;

/// Formats a `side_length` by `side_length` board at distance 1 from the goal `last`.
fn format_one_move_board(side_length: usize) -> String {
    let max_tile = side_length * side_length - 1;
    let tiles = (1..max_tile)
        .chain([0, max_tile])
        .map(|tile| tile.to_string());
    tiles.collect::<Vec<_>>().join(" ")
}

/// `--threads` is clamped to the core count, so a large value does not start that many workers.
#[test]
fn accepts_thread_counts_above_core_count() {
    let input = format!("{0}\n{0}\n{HARD_BOARD}\n", format_one_move_board(4));
    for thread_count in [1, 2, 1024] {
        let options = format!("--size 4 --goal last --threads {thread_count}");
        assert_eq!(capture_stdout(&options, &input), "1\n1\n46\n");
    }
}

#[test]
fn table_eviction_preserves_answers_across_shapes_and_goals() {
    let rng = &mut Rng::with_seed(1);
    let shapes = [
        (4, 4),
        (3, 4),
        (3, 5),
        (2, 6),
        (2, 7),
        (2, 8),
        (4, 3),
        (3, 3),
    ];
    let mut input = String::new();
    for (row_count, column_count) in shapes {
        let goal_last = create_goal_last(row_count * column_count);
        for _ in 0..12 {
            let goal = scramble_board(&goal_last, column_count, 100, rng);
            let start = scramble_board(&goal, column_count, 12, rng);
            input += &format!("{row_count} {column_count}\n{}", format_pair(&start, &goal));
        }
    }
    let expected = capture_stdout("--size header", &input);
    let actual = capture_stdout("--size header --memory 2", &input);
    assert_same_text(&actual, &expected, "--memory 2");
}

#[test]
fn limit_stops_text_output_but_json_reports_bound_and_continues() {
    let input = format!("{HARD_BOARD}\n{}\n", format_one_move_board(4));
    for method in ["bfs", "bibfs", "dfs", "astar --heuristic none"] {
        let options = format!("--goal last --memory 2 --algo {method}");
        assert_eq!(
            run_ninegrid(&options, &input).assert_exit(1, "--memory"),
            ""
        );
    }
    let options = "--goal last --algo idastar --heuristic none --time-limit 0.05 --json";
    let json_lines = run_ninegrid(options, &input).assert_exit(1, "case 1: time limit reached");
    let records: Vec<Value> = json_lines
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    assert_eq!(records[0]["limit"], "time");
    assert!((1..=46).contains(&records[0]["bound"].as_u64().unwrap()));
    assert_eq!(records[0].get("moves"), Some(&Value::Null));
    assert_eq!(records[1]["moves"], 1);
}

#[test]
fn statistics_count_every_case_before_an_error() {
    let input = "123456708\n".repeat(100_000) + "123456778\n";
    for thread_count in [1, 2] {
        let options = format!("--goal last --stats --threads {thread_count}");
        run_ninegrid(&options, &input).assert_exit(1, "cases: 100000,");
    }
}

#[test]
fn lists_all_paths_on_large_board() {
    let board = format_one_move_board(400);
    assert_eq!(capture_stdout("--goal last --all", board), "1 r\n");
}

#[cfg(target_os = "linux")]
mod memory {
    use std::fs;
    use std::path::Path;
    use std::process::Command;

    use ninegrid::process::{Job, ResourceLimits, Runner, Termination};

    use super::*;
    use crate::command::{NINEGRID, PROCESS_TIMEOUT, generate_input, run_with_stdin};
    use crate::tables::{FILE_BYTES_4X4, encode_header, generate_hard_boards, write_table_file};

    fn measure_peak_megabytes(options: &str, input: &str) -> u64 {
        let mut runner = Runner::start(Path::new(NINEGRID)).unwrap();
        let input_path = runner.temporary_directory.join("input");
        fs::write(&input_path, input).unwrap();
        let arguments = [NINEGRID].into_iter().chain(options.split(' '));
        let job = Job {
            command: arguments.map(Into::into).collect(),
            stdin_path: input_path.into(),
            stdout_path: "/dev/null".into(),
            limits: ResourceLimits {
                wall_time: Some(PROCESS_TIMEOUT),
                ..ResourceLimits::default()
            },
        };
        let result = runner.run_job(&job).unwrap();
        assert_eq!(result.termination, Termination::Success, "{result:?}");
        result.peak_bytes.unwrap() >> 20
    }

    #[test]
    fn limit_is_shared_by_all_threads() {
        let input = generate_input("--size 2x5 --solvable --cases 20 --seed 1");
        let options = "--size 2x5 --algo bfs --memory 8 --threads 16";
        assert!(measure_peak_megabytes(options, &input) < 8 + 12);
    }

    #[test]
    fn records_stream_in_constant_memory() {
        let record = r#"{"start":"283104765","goal":"123804765"},"#;
        let json = format!("[{}]", record.repeat(1_000_000));
        assert!(measure_peak_megabytes("--threads 2", &json) < 20);
        let rows = "1,283104765,123804765\n22,283104765,123804765\n".repeat(500_000);
        assert!(measure_peak_megabytes("--threads 2", &format!("id,start,goal\n{rows}")) < 20);
    }

    #[test]
    fn show_streams_its_output() {
        let options = "--goal last --show --memory 64";
        assert!(measure_peak_megabytes(options, &format_one_move_board(1000)) < 64);
    }

    #[test]
    fn allocation_failure_does_not_abort() {
        let cache_directory = tempfile::tempdir().unwrap();
        write_table_file(cache_directory.path(), &encode_header(1, 0), FILE_BYTES_4X4);
        let run_with_ulimit = |options: &str, input: &str| {
            let mut shell = Command::new("sh");
            shell
                .args(["-c", "ulimit -v 190000; exec \"$@\"", "sh", NINEGRID])
                .args(options.split(' '))
                .env("NINEGRID_CACHE", cache_directory.path());
            run_with_stdin(&mut shell, input)
        };
        let output = run_with_ulimit("--goal last", &generate_hard_boards());
        assert_eq!(output.assert_success(), "56\n".repeat(4));
        run_with_ulimit("--goal last --algo bfs", HARD_BOARD).assert_exit(1, "at least");
        let status = run_with_ulimit("tables status", "").assert_success();
        assert!(status.contains("not used"), "{status}");
    }
}
