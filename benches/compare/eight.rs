//! Times batches of random 3x3 pairs, and the textbook methods.

use std::time::Duration;

use indicatif::HumanCount;

use crate::harness::{BenchmarkHarness, TIMING_COLUMNS, print_header, print_row, print_rows};

pub fn measure_batches(harness: &mut BenchmarkHarness) {
    print_header("Batches", &TIMING_COLUMNS);
    harness.write_file("one", "8 6 7 2 5 4 3 0 1 1 2 3 4 5 6 7 8 0\n");
    print_rows(
        "one 31-move case",
        &["empty program", "ninegrid"],
        &harness.time_commands(&["./empty", "./ninegrid < one"]),
    );
    // A round of ten million cases takes over a second, and the median of few rounds is noisy.
    let default_time_budget = harness.time_budget;
    harness.time_budget = Duration::from_secs(45);
    for case_count in [100, 10_000, 1_000_000, 10_000_000] {
        harness.generate_input("input", &format!("--cases {case_count}"));
        let mut programs = vec![
            ("table.cpp", "./table < input"),
            ("ninegrid", "./ninegrid < input"),
        ];
        programs.extend((case_count == 100).then_some(("bfs.cpp", "./bfs < input")));
        programs.push(("wc -l", "wc -l < input"));
        let (names, commands): (Vec<_>, Vec<_>) = programs.into_iter().unzip();
        print_rows(
            &format!("{} cases", HumanCount(case_count)),
            &names,
            &harness.time_and_compare(names.len() - 1, &commands),
        );
    }
    harness.generate_input("input", "--cases 1000000");
    let timings =
        harness.time_and_compare(2, &["./table --path < input", "./ninegrid --path < input"]);
    print_rows(
        "1,000,000 cases, `--path`",
        &["table.cpp", "ninegrid"],
        &timings,
    );
    harness.time_budget = default_time_budget;
}

pub fn measure_methods(harness: &mut BenchmarkHarness) {
    print_header("Methods", &TIMING_COLUMNS);
    harness.generate_input("input", "--cases 100");
    let heuristics = ["misplaced", "manhattan", "conflict"];
    let combine_with_heuristics =
        |method| heuristics.map(|heuristic| format!("{method} --heuristic {heuristic}"));
    let methods = [
        &["bfs".into(), "bibfs".into()][..],
        &combine_with_heuristics("astar"),
        &combine_with_heuristics("idastar"),
    ]
    .concat();
    let ninegrid_commands: Vec<_> = methods
        .iter()
        .map(|method| format!("./ninegrid --threads 1 --algo {method} < input"))
        .collect();
    let commands: Vec<_> = ["./bfs < input"]
        .into_iter()
        .chain(ninegrid_commands.iter().map(String::as_str))
        .collect();
    let timings = harness.time_and_compare(commands.len(), &commands);
    print_row("100 cases", "bfs.cpp", &timings[0], &timings[0]);
    for (method, timing) in methods.iter().zip(&timings[1..]) {
        print_row(
            "100 cases, one thread",
            &format!("`--algo {method}`"),
            timing,
            &timings[0],
        );
    }
}
