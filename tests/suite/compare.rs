//! The `compare` command.

use std::collections::{BTreeMap, HashMap};
use std::fs;

use roxmltree::Document;
use serde_json::Value;

use crate::boards::{create_goal_last, format_boards};
use crate::command::{capture_stdout, generate_input, run_ninegrid};
use crate::oracle::{Oracle, list_permutations};
use crate::pictures::run_with_svg;

type Row = HashMap<String, String>;

fn parse_rows(text: &str) -> Vec<Row> {
    let reader = csv::Reader::from_reader(text.as_bytes());
    reader.into_deserialize().map(Result::unwrap).collect()
}

fn parse_field(row: &Row, name: &str) -> f64 {
    row[name].parse().unwrap()
}

#[test]
fn means_match_json_statistics_of_generated_cases() {
    let cases = generate_input("--goal last --depth 14 --cases 20 --seed 5");
    let methods = [
        ("bfs", "bfs"),
        ("bibfs", "bibfs"),
        ("dfs", "dfs"),
        ("greedy:manhattan", "greedy --heuristic manhattan"),
        ("astar", "astar"),
        (
            "astar:misplaced:2.5",
            "astar --heuristic misplaced --weight 2.5",
        ),
        ("idastar:patterns", "idastar --heuristic patterns"),
        ("auto", "auto --path"),
    ];
    let list = methods.map(|(method, _)| method).join(",");
    let options = "--depth 14 --cases 20 --seed 5 --order rldu --time-limit 0";
    let rows = parse_rows(&capture_stdout(
        &format!("compare --csv {options} --methods {list}"),
        "",
    ));
    assert_eq!(rows.len(), methods.len());
    for (row, (method, algorithm)) in rows.iter().zip(methods) {
        assert!(row["method"].starts_with(method));
        let options = format!("--goal last --json --order rldu --algo {algorithm}");
        let answers = capture_stdout(&options, &cases);
        for key in ["expanded", "generated", "moves"] {
            let parse_value = |line: &str| line.parse::<Value>().unwrap()[key].as_f64().unwrap();
            let mean = answers.lines().map(parse_value).sum::<f64>() / 20.0;
            assert_eq!(row[key], format!("{mean:.2}"), "{method} {key}");
        }
        let factor = parse_field(row, "branching_factor");
        let tree_size: f64 = (1..=14).map(|level| factor.powi(level)).sum();
        assert!(
            (tree_size / parse_field(row, "generated") - 1.0).abs() < 0.001,
            "{row:?}"
        );
    }
}

#[test]
fn input_cases_are_grouped_by_oracle_distance() {
    let mut expected: BTreeMap<u32, usize> = BTreeMap::new();
    for &distance in Oracle::new(&create_goal_last(6), 3).distances.values() {
        *expected.entry(distance).or_default() += 1;
    }
    let options = "compare - --goal last --size 2x3 --csv --methods bfs --time-limit 0";
    let output = run_ninegrid(options, format_boards(&list_permutations(6)));
    let rows = parse_rows(&output.assert_exit(0, "omitted 360 unsolvable cases"));
    assert_eq!(rows.len(), expected.len());
    for (row, (depth, case_count)) in rows.iter().zip(expected) {
        let actual = ["depth", "moves", "cases"].map(|name| parse_field(row, name));
        assert_eq!(actual, [depth.into(), depth.into(), case_count as f64]);
        assert_eq!(row["branching_factor"].is_empty(), depth == 0);
    }
}

#[test]
fn one_case_at_limit_removes_means_of_its_row_only() {
    // Both cases have depth 24, but only the 4x4 one needs more than 4 MB for BFS.
    let generate_case = |size| {
        generate_input(&format!(
            "--goal last --depth 24 --cases 1 --seed 1 --size {size}"
        ))
    };
    let input = format!("3\n{}4\n{}", generate_case(3), generate_case(4));
    let options =
        "compare - --goal last --size header --methods bfs,idastar --memory 4 --time-limit 0";
    let (output, svg) = run_with_svg(&format!("{options} --csv"), &input);
    let rows = parse_rows(&output.assert_exit(0, "--memory"));
    let select_fields = |row: &Row| ["cases", "moves", "limit"].map(|name| row[name].clone());
    assert_eq!(select_fields(&rows[0]), ["2", "", "memory"]);
    assert_eq!(select_fields(&rows[1]), ["2", "24.00", ""]);
    assert!(Document::parse(&svg).is_ok() && svg.contains("limit reached"));

    let options = "compare --size 4 --depth 40 --cases 1 --methods idastar:none --time-limit 0.01";
    let (output, svg) = run_with_svg(options, "");
    assert!(
        output
            .assert_exit(0, "--time-limit")
            .ends_with("time limit reached\n")
    );
    assert!(Document::parse(&svg).is_ok());
}

#[test]
fn depths_without_boards_are_omitted() {
    let output = run_ninegrid(
        "compare --size 2 --methods bfs --csv --depth 5-9,1 --time-limit 0",
        "",
    );
    let rows = parse_rows(&output.assert_exit(0, "omitted depths from 7"));
    let depths: Vec<&str> = rows.iter().map(|row| &*row["depth"]).collect();
    assert_eq!(depths, ["1", "5", "6"]);
}

#[test]
fn rejects_invalid_requests() {
    for (options, exit_code, message) in [
        ("--methods ids", 2, "unknown algorithm \"ids\""),
        ("--methods astar:euclid", 2, "one of none, misplaced"),
        ("--methods bfs:manhattan", 2, "bfs takes no heuristic"),
        ("--methods greedy:manhattan:2", 2, "greedy takes no weight"),
        ("--methods astar:manhattan:x", 2, "invalid weight"),
        ("--depth 32", 2, "no board"),
        ("--size 1000", 2, "at most 20,000,000 cells"),
        ("- --depth 4", 2, "cannot be used with"),
        ("--judge poj2893", 2, "distance"),
        ("--goal last 213456780", 1, "solvable case"),
    ] {
        let output = run_ninegrid(&format!("compare {options}"), "");
        assert_eq!(output.assert_exit(exit_code, message), "");
    }
}

/// The page's first `text` block is an excerpt of the table. Its last column is a time.
#[test]
fn documented_table_and_plot_match_default_output() {
    let (output, svg) = run_with_svg("compare --time-limit 0", "");
    let table = output.assert_success();
    let page = fs::read_to_string("docs/students.md").unwrap();
    let (_, block) = page.split_once("```text\n").unwrap();
    let (excerpt, _) = block.split_once("```").unwrap();
    assert!(excerpt.lines().count() > 3);
    for line in excerpt.lines() {
        let (prefix, _) = line.rsplit_once(' ').unwrap();
        assert!(table.contains(prefix.trim_end()), "{line}");
    }
    assert!(Document::parse(&svg).is_ok());
    let path = "docs/generated-states.svg";
    assert!(
        svg == fs::read_to_string(path).unwrap(),
        "{path} is outdated"
    );
}
