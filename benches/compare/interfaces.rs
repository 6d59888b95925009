//! Times every interface and format against `table.cpp` on an equal number of pairs in `gen`'s default format.

use std::time::Duration;

use crate::harness::{BenchmarkHarness, print_header};

/// Converts one line of default-format input to another syntax.
type CaseConverter = fn(&str) -> String;

const SYNTAXES: [(&str, CaseConverter); 11] = [
    ("CRLF", |case| format!("{case}\r\n")),
    ("undelimited", |case| {
        format!(
            "{} {}\n",
            case[..17].replace(' ', ""),
            case[18..].replace(' ', "")
        )
    }),
    ("three rows, empty lines", |case| {
        (0..6)
            .map(|row| format!("{}\n{}", &case[6 * row..][..5], "\n".repeat(row % 3 / 2)))
            .collect()
    }),
    ("variable-width spaces", |case| {
        case.split(' ')
            .map(|cell| cell.to_owned() + &" ".repeat(fastrand::usize(1..4)))
            .collect::<String>()
            + "\n"
    }),
    ("commas", |case| case.replace(' ', ", ") + "\n"),
    ("`x` for the blank", |case| case.replace('0', "x") + "\n"),
    ("a comment on each line", |case| {
        format!("{case} # a case\n")
    }),
    ("comments of varying length", |case| {
        format!("{case} # {}\n", "a".repeat(fastrand::usize(1..10)))
    }),
    ("labels", |case| {
        format!("start: {}\ngoal: {}\n", &case[..17], &case[18..])
    }),
    ("JSON lines", |case| {
        let list = case.replace(' ', ",");
        format!(
            "{{\"start\":[{}],\"goal\":[{}]}}\n",
            &list[..17],
            &list[18..]
        )
    }),
    ("full-width commas", |case| case.replace(' ', "，") + "\n"),
];

/// `(label, command)`. Each command solves the pairs in `gen`'s default format, and must match `table.cpp`.
const INTERFACES: [(&str, &str); 9] = [
    ("file", "./ninegrid ./pairs"),
    ("redirect", "./ninegrid < pairs"),
    ("pipe", "cat ./pairs | ./ninegrid"),
    ("one thread", "./ninegrid --threads 1 < pairs"),
    (
        "128-bit vectors",
        "env NINEGRID_PORTABLE=1 ./ninegrid < pairs",
    ),
    ("Rust submission", "./rust < pairs"),
    ("C++ submission", "./cpp < pairs"),
    (
        "library, `solve_text`",
        "./bench --library solve_text < pairs",
    ),
    (
        "library, `Solver::moves`",
        "./bench --library moves < pairs",
    ),
];

/// Solver options. Each set gets its own generated input.
const FORMATS: [&str; 15] = [
    "--goal last",
    "--path",
    "--path --notation tile",
    "--path --notation numbers",
    "--path --notation words",
    "--path --notation slidysim",
    "--goal last --blank ___",
    "--format #{case}:{moves}",
    "--goal last --tiles ABCDEFGH",
    "--size 2x4",
    "--judge hdu1043",
    "--judge uva652",
    "--judge uva10085",
    "--judge hdu6620",
    "--size 2x5",
];

pub fn measure_interfaces(harness: &mut BenchmarkHarness) {
    harness.run_shell("./ninegrid bundle > rust.rs && rustc -O rust.rs");
    harness.run_shell("./ninegrid bundle --language cpp > cpp.cpp && g++ -O2 cpp.cpp -o cpp");
    harness.time_budget = Duration::from_secs(1);
    let columns = [1, 1000, 1_000_000].map(|case_count| measure_column(harness, case_count));
    print_header(
        "Interfaces",
        &["Workload", "1 case", "1,000 cases", "1,000,000 cases"],
    );
    for (index, (workload, _)) in columns[0].iter().enumerate() {
        println!(
            "| {workload} | {} |",
            columns
                .each_ref()
                .map(|column| &*column[index].1)
                .join(" | ")
        );
    }
}

/// Returns the `(label, result)` cells of the table column for `case_count` cases.
fn measure_column(harness: &mut BenchmarkHarness, case_count: usize) -> Vec<(String, String)> {
    let mut cells = Vec::new();
    let mut measure_cell =
        |harness: &mut BenchmarkHarness, workload: &str, compared_count: usize, command: &str| {
            let timings = harness.time_and_compare(compared_count, &["./table < pairs", command]);
            cells.push((
                workload.into(),
                format!(
                    "{}, {:.1}x",
                    timings[1].format_cells()[0],
                    timings[0].compute_ratio(&timings[1])
                ),
            ));
        };
    // A single unsolvable case would measure only the parity check.
    let solvable_option = if case_count == 1 { "--solvable" } else { "" };
    let case_options = format!("--cases {case_count} {solvable_option}");
    harness.generate_input("pairs", &case_options);
    for (workload, command) in INTERFACES {
        measure_cell(harness, workload, 2, command);
    }
    for (workload, convert_case) in SYNTAXES {
        let pairs = harness.read_file("pairs");
        let input: String = pairs.lines().map(convert_case).collect();
        harness.write_file("input", &input);
        measure_cell(harness, workload, 2, "./ninegrid < input");
    }
    for options in FORMATS {
        if options.contains("hdu6620") {
            // The preset limits `gen` to 100,000 cases.
            harness.generate_input("boards", &format!("--size 4 --goal last {case_options}"));
            harness.run_shell(&format!("(echo {case_count}; cat boards) > input"));
        } else {
            harness.generate_input(
                "input",
                &format!("{} {case_options}", options.replace('#', "")),
            );
        }
        measure_cell(
            harness,
            &format!("`{options}`"),
            1,
            &format!("./ninegrid {options} < input"),
        );
    }
    harness.generate_input("input", &format!("--goal last --cases {case_count}"));
    measure_cell(
        harness,
        "`rank`, 9 items a line",
        1,
        "./ninegrid rank < input",
    );
    measure_cell(
        harness,
        "`gen`",
        1,
        &format!("./ninegrid gen --seed 1 --cases {case_count}"),
    );
    harness.run_shell("./table < pairs > answers && sed 's/$/ /' answers > spaced");
    measure_cell(harness, "`check`", 1, "./ninegrid check ./pairs ./answers");
    measure_cell(
        harness,
        "`check`, trailing spaces",
        1,
        "./ninegrid check ./pairs ./spaced",
    );
    cells
}
