//! Times the 15-puzzle against `fifteen.cpp`, and the other shapes that use pattern databases.

use std::fs;
use std::time::Duration;

use ninegrid::process::RunResult;
use ninegrid::process::timing::Timing;

use crate::harness::{BenchmarkHarness, TIMING_COLUMNS, print_header, print_row, print_rows};

const SOLVE_COMMAND: &str = "./ninegrid --size 4 --goal last";

/// Times each of `files` and a random batch. The first input is also timed without stored tables.
pub fn measure_fifteen(harness: &mut BenchmarkHarness, files: &[&str]) {
    print_header("The 15-puzzle", &TIMING_COLUMNS);
    let mut inputs: Vec<_> = files.iter().map(|file| get_file_name(file)).collect();
    for (file, name) in files.iter().zip(&inputs) {
        harness.write_file(name, &fs::read_to_string(file).unwrap());
    }
    harness.generate_input(
        "1000-random",
        "--size 4 --goal last --solvable --cases 1000",
    );
    inputs.push("1000-random");
    measure_shallow_boards(harness);

    harness.time_budget = Duration::from_secs(30);
    let first_run = format!(
        "rm -f ./fifteen.table; ./fifteen ./fifteen.table < {}",
        inputs[0]
    );
    let without_tables = format!(
        "./ninegrid tables clear >&2; {SOLVE_COMMAND} < {}",
        inputs[0]
    );
    let timings =
        harness.time_and_compare(2, &[&first_run, &without_tables, "./ninegrid tables build"]);
    print_rows(
        &format!("{}, no tables", inputs[0]),
        &["fifteen.cpp", "ninegrid", "`tables build`"],
        &timings,
    );

    harness.time_budget = Duration::from_secs(12);
    for input in inputs {
        let commands = [
            "./fifteen ./fifteen.table",
            SOLVE_COMMAND,
            &format!("{SOLVE_COMMAND} --path"),
        ]
        .map(|command| format!("{command} < {input}"));
        let timings = harness.time_and_compare(2, &commands.each_ref().map(String::as_str));
        let search_timing = extract_search_timing(&timings[0]);
        print_rows(
            input,
            &["fifteen.cpp", "ninegrid", "ninegrid `--path`"],
            &timings,
        );
        print_rows(
            &format!("{input}, search only"),
            &["fifteen.cpp", "ninegrid, whole process"],
            &[search_timing, timings[1].clone()],
        );
    }
    harness.run_shell("./ninegrid tables clear");
}

/// Returns the search times that a baseline prints to `stderr`, which exclude table loading.
pub fn extract_search_timing(process_timing: &Timing) -> Timing {
    let extract_search_time = |run: &RunResult| {
        let seconds = run.stderr_tail.split_whitespace().last().unwrap();
        RunResult {
            wall_time: Duration::from_secs_f64(seconds.parse().unwrap()),
            ..run.clone()
        }
    };
    Timing::from_runs(
        process_timing
            .runs
            .iter()
            .map(extract_search_time)
            .collect(),
    )
}

pub fn get_file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

fn measure_shallow_boards(harness: &mut BenchmarkHarness) {
    harness.time_budget = Duration::from_millis(60);
    for (workload, depths) in [
        ("one board of 1 to 45 moves", 1..=45),
        ("one board of 45 moves", 45..=45),
    ] {
        let (mut empty_runs, mut solver_runs) = (Vec::new(), Vec::new());
        for depth in depths.cycle().take(45) {
            harness.generate_input(
                "input",
                &format!("--size 4 --goal last --cases 1 --depth {depth}"),
            );
            let timings = harness.time_commands(&["./empty", &format!("{SOLVE_COMMAND} < input")]);
            for (runs, timing) in [&mut empty_runs, &mut solver_runs].into_iter().zip(timings) {
                let time = Duration::from_secs_f64(timing.median_seconds);
                runs.push(RunResult {
                    wall_time: time,
                    ..timing.runs[0].clone()
                });
            }
        }
        print_row(
            workload,
            "ninegrid, relative to an empty program",
            &Timing::from_runs(solver_runs),
            &Timing::from_runs(empty_runs),
        );
    }
}

pub fn measure_shapes(harness: &mut BenchmarkHarness) {
    print_header(
        "Other shapes and goals, with no tables on disk",
        &["Options", "1 board", "100 boards", "Peak memory"],
    );
    harness.time_budget = Duration::from_secs(1);
    let sizes = ["2x5", "3x4", "2x6", "2x7", "3x5", "2x8", "4"]
        .map(|size| format!("--size {size} --goal last"));
    let goals = [
        "--size 4 --goal snail",
        "--size 4 --goal 1,0,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
        "--size 4",
    ];
    for options in sizes.iter().map(String::as_str).chain(goals) {
        let mut time_batch = |case_count| {
            harness.generate_input(
                "input",
                &format!("{options} --solvable --cases {case_count}"),
            );
            harness
                .time_commands(&[&format!("./ninegrid {options} < input")])
                .remove(0)
        };
        let single_board_runs: Vec<_> = (0..5).map(|_| time_batch(1).runs.remove(0)).collect();
        let [batch_time, .., memory] = time_batch(100).format_cells();
        println!(
            "| `{options}` | {} | {batch_time} | {memory} |",
            Timing::from_runs(single_board_runs).format_cells()[0]
        );
    }
}
