//! Times boards of more than 16 cells: `--quick`, and the 24-puzzle against `twentyfour.cpp`.

use std::fs;
use std::time::{Duration, Instant};

use crate::fifteen::{extract_search_timing, get_file_name};
use crate::harness::{BenchmarkHarness, TIMING_COLUMNS, print_header, print_rows};

const RANDOM_BOARD_COUNT: usize = 5;
const SOLVE_COMMAND: &str = "./ninegrid --goal first --time-limit 0 < input";

/// Returns the mean Manhattan distance from `boards`, each `side` by `side`, to the goal `last`.
fn compute_mean_manhattan(boards: &str, side: usize) -> f64 {
    let tiles: Vec<usize> = boards
        .split_whitespace()
        .map(|token| token.parse().unwrap())
        .collect();
    let mut total = 0;
    for (index, &tile) in tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
        let cell = index % (side * side);
        total +=
            (cell / side).abs_diff((tile - 1) / side) + (cell % side).abs_diff((tile - 1) % side);
    }
    total as f64 * (side * side) as f64 / tiles.len() as f64
}

pub fn measure_quick(harness: &mut BenchmarkHarness) {
    print_header(
        "Quick paths",
        &[
            "Boards",
            "Mean moves",
            "Times the Manhattan distance",
            "Time a board",
        ],
    );
    for side in [10, 20, 50, 100] {
        let format = format!("--size {side} --goal last");
        harness.generate_input(
            "input",
            &format!("{format} --solvable --cases {RANDOM_BOARD_COUNT}"),
        );
        let start_time = Instant::now();
        harness.run_shell(&format!(
            "./ninegrid {format} --quick input | cut -d ' ' -f 1 > moves"
        ));
        let seconds = start_time.elapsed().as_secs_f64() / RANDOM_BOARD_COUNT as f64;
        let total: f64 = harness
            .read_file("moves")
            .lines()
            .map(|line| line.parse::<f64>().unwrap())
            .sum();
        let mean_moves = total / RANDOM_BOARD_COUNT as f64;
        let ratio = mean_moves / compute_mean_manhattan(&harness.read_file("input"), side);
        println!("| Random {side}x{side} | {mean_moves:.0} | {ratio:.2}x | {seconds:.1} s |");
    }
}

/// Each of `files` contains 5x5 boards for the goal `first`. The first file is timed without stored
/// tables, and the others with the tables of both programs on disk.
pub fn measure_twentyfour(harness: &mut BenchmarkHarness, files: &[&str]) {
    print_header("The 24-puzzle", &TIMING_COLUMNS);
    harness.build_baseline("twentyfour");
    harness.time_budget = Duration::from_secs(100);
    harness.write_file("input", &fs::read_to_string(files[0]).unwrap());
    let first_run = "rm -f ./twentyfour.table; ./twentyfour ./twentyfour.table < input";
    let timings = harness.time_and_compare(2, &[first_run, SOLVE_COMMAND]);
    print_rows(
        &format!("{}, no tables", get_file_name(files[0])),
        &["twentyfour.cpp", "ninegrid"],
        &timings,
    );

    harness.run_shell("./ninegrid tables build --size 5");
    harness.time_budget = Duration::from_secs(200);
    for file in &files[1..] {
        harness.write_file("input", &fs::read_to_string(file).unwrap());
        let commands = ["./twentyfour ./twentyfour.table < input", SOLVE_COMMAND];
        let timings = harness.time_and_compare(2, &commands);
        let timings = [extract_search_timing(&timings[0]), timings[1].clone()];
        print_rows(
            get_file_name(file),
            &["twentyfour.cpp, search only", "ninegrid, whole process"],
            &timings,
        );
    }
    harness.run_shell("./ninegrid tables clear");
}
