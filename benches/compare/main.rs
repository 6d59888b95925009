//! Times whole processes against the C++ baselines, and prints Markdown tables.
//!
//! `cargo bench` runs `batches` and `methods`. `cargo bench -- GROUP...` runs others, and
//! `fifteen` and `twentyfour` also take files of boards. It needs `g++` and `sh`.

mod bundles;
mod eight;
mod fifteen;
mod harness;
mod interfaces;
mod large;
mod library;

use std::path::Path;

fn main() {
    let arguments: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    if let [flag, api_name] = &arguments[..]
        && flag == "--library"
    {
        return library::run_client(api_name);
    }
    let (files, mut groups): (Vec<&str>, Vec<_>) = arguments
        .iter()
        .map(String::as_str)
        .partition(|argument| Path::new(argument).is_file());
    if groups.is_empty() {
        groups = vec!["batches", "methods"];
    }
    let harness = &mut harness::BenchmarkHarness::new();
    for group in groups {
        match group {
            "batches" => eight::measure_batches(harness),
            "methods" => eight::measure_methods(harness),
            "interfaces" => interfaces::measure_interfaces(harness),
            "bundles" => bundles::measure_bundles(harness),
            "fifteen" => fifteen::measure_fifteen(harness, &files),
            "quick" => large::measure_quick(harness),
            "twentyfour" => large::measure_twentyfour(harness, &files),
            "shapes" => fifteen::measure_shapes(harness),
            _ => panic!("expected a file or a group from docs/benchmarks.md; got {group:?}"),
        }
    }
}
