//! Times the submissions for each judge on worst-case input within the problem's constraints.

use std::time::Duration;

use crate::harness::{BenchmarkHarness, print_header};

const LEETCODE_MAIN: &str = include_str!("../../tests/solutions/leetcode_main.rs");
const LEETCODE_CPP_MAIN: &str = include_str!("../../src/tools/race/build/drivers/driver.c");

/// `(judges, generator_options)`. The slowest of the generated inputs is reported.
const WORST_CASE_OPTIONS: [(&str, &[&str]); 21] = [
    (
        "poj1077 acwing179 acwing845 alds1_13_b boj1525 lanqiao-jiugong",
        &["--depth 31", "--depth 30"],
    ),
    ("luogu-p1379", &["--depth 30"]),
    (
        "hdu1043 zoj1217 uva652",
        &["--cases 100000 --solvable", "--cases 100000 --depth 28"],
    ),
    ("hdu3567", &["--cases 200 --depth 30"]),
    ("uva10085", &["--cases 100000"]),
    ("uva10181", &["--cases 20 --depth 45"]),
    (
        "lightoj1121",
        &[
            "--cases 100 --depth 35",
            "--cases 100 --depth 37",
            "--cases 100 --solvable",
        ],
    ),
    ("alds1_13_c", &["--depth 45"; 10]),
    ("aoj0121", &["--cases 1000 --depth 35"]),
    ("boj11112", &["--cases 100 --depth 30"]),
    ("lightoj1139", &["--cases 1000 --depth 30"]),
    ("hihocoder1312", &["--cases 8 --depth 30"]),
    ("leetcode773", &["--depth 21"]),
    ("poj2893", &[]),
    ("hdu6620", &["--cases 100000"]),
    ("sgu139 cf645a", &[""]),
    ("acwing108", &[]),
    ("luogu-p5367", &[]),
    ("luogu-p3014", &[]),
    ("boj1722", &[""]),
    ("cses3397", &["--cases 1000"]),
];

/// Returns an input of maximum size for a `judge` whose sizes `gen` samples at random.
fn generate_largest_input(judge: &str) -> Option<String> {
    let sample_permutation = |items: std::ops::Range<u32>| {
        let mut tokens: Vec<_> = items.map(|item| item.to_string()).collect();
        fastrand::shuffle(&mut tokens);
        tokens.join(" ") + "\n"
    };
    let generate_ten_cases =
        |generate_case: &dyn Fn() -> String| (0..10).map(|_| generate_case()).collect::<String>();
    Some(match judge {
        "poj2893" => {
            generate_ten_cases(&|| format!("999 999\n{}", sample_permutation(0..999 * 999)))
                + "0 0\n"
        }
        "acwing108" => generate_ten_cases(&|| {
            format!(
                "499\n{}{}",
                sample_permutation(0..499 * 499),
                sample_permutation(0..499 * 499)
            )
        }),
        "luogu-p5367" => format!("1000000\n{}", sample_permutation(1..1_000_001)),
        "luogu-p3014" => {
            let generate_query_pair = |_| {
                format!(
                    "Q\n{}P\n{}\n",
                    sample_permutation(1..21),
                    fastrand::u64(1..1 << 61)
                )
            };
            format!(
                "20 10000\n{}",
                (0..5000).map(generate_query_pair).collect::<String>()
            )
        }
        _ => return None,
    })
}

pub fn measure_bundles(harness: &mut BenchmarkHarness) {
    let columns = [
        "Judge",
        "Rust: lines",
        "time",
        "memory",
        "C++: lines",
        "time",
        "memory",
    ];
    print_header("Submissions", &columns);
    harness.time_budget = Duration::from_millis(300);
    for (judges, generator_options) in WORST_CASE_OPTIONS {
        for judge in judges.split(' ') {
            measure_judge(harness, judge, generator_options);
        }
    }
}

fn measure_judge(harness: &mut BenchmarkHarness, judge: &str, generator_options: &[&str]) {
    harness.run_shell(&format!("./ninegrid bundle --judge {judge} > main.rs"));
    harness.run_shell(&format!(
        "./ninegrid bundle --judge {judge} --language cpp > main.cpp"
    ));
    let [rust_source, cpp_source] = ["main.rs", "main.cpp"].map(|name| harness.read_file(name));
    if judge == "leetcode773" {
        harness.write_file("main.rs", &format!("{rust_source}{LEETCODE_MAIN}"));
        harness.write_file(
            "main.cpp",
            &format!("#include <cstdio>\n{cpp_source}{LEETCODE_CPP_MAIN}"),
        );
    }
    harness.run_shell("rustc -O main.rs -o rust && g++ -O2 main.cpp -o cpp");
    let commands = [
        &format!("./ninegrid --judge {judge} < input"),
        "./rust < input",
        "./cpp < input",
    ];
    let mut timings = Vec::new();
    if let Some(input) = generate_largest_input(judge) {
        harness.write_file("input", &input);
        timings.push(harness.time_and_compare(3, &commands));
    }
    for options in generator_options {
        harness.generate_input("input", &format!("--judge {judge} {options}"));
        timings.push(harness.time_and_compare(3, &commands));
    }
    print!("| `{judge}` |");
    for (index, source) in [(1, rust_source), (2, cpp_source)] {
        let slowest = timings
            .iter()
            .map(|input_timings| &input_timings[index])
            .max_by(|left, right| left.median_seconds.total_cmp(&right.median_seconds));
        let [time, .., memory] = slowest.unwrap().format_cells();
        print!(" {} | {time} | {memory} |", source.lines().count());
    }
    println!();
}
