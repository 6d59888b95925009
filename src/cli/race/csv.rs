//! Formats a race report as CSV.

use crate::cli::race::report::{RaceReport, SolutionRow};
use crate::tools::race::grader::Verdict;

const HEADER: [&str; 6] = [
    "solution",
    "test",
    "verdict",
    "seconds",
    "megabytes",
    "failure",
];

/// Prefixes an apostrophe to `text` if a spreadsheet would evaluate it as a formula.
fn escape_formula(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

fn create_record(
    row: &SolutionRow,
    test_name: &str,
    verdict: Verdict,
    usage: Option<(f64, Option<u64>)>,
    failure: &str,
) -> [String; 6] {
    let peak_bytes = usage.and_then(|(_, peak_bytes)| peak_bytes);
    [
        escape_formula(&row.solution),
        escape_formula(test_name),
        verdict.to_string(),
        usage.map_or_default(|(seconds, _)| format!("{seconds:.6}")),
        peak_bytes.map_or_default(|bytes| format!("{:.1}", bytes as f64 / f64::from(1 << 20))),
        escape_formula(failure),
    ]
}

/// Returns one record per test or, if `test_names` is empty, a single record for `row`.
fn list_records(row: &SolutionRow, test_names: &[String]) -> Vec<[String; 6]> {
    let summary = row.summarize_failure();
    let mut records = Vec::new();
    for (index, name) in test_names.iter().enumerate() {
        records.push(match row.tests.get(index) {
            Some(test) => create_record(
                row,
                name,
                test.verdict,
                Some((test.seconds, test.peak_bytes)),
                &test.reason,
            ),
            None if row.verdict == Verdict::CompileError => {
                create_record(row, name, row.verdict, None, &summary)
            }
            None => create_record(row, name, Verdict::Unfinished, None, ""),
        });
    }
    if records.is_empty() {
        let test_name = row.failure.as_ref().map_or("", |failure| &failure.test);
        let usage = row.timing.as_ref().map(|comparison| {
            (
                comparison.solution.median_seconds,
                comparison.solution.peak_bytes,
            )
        });
        records.push(create_record(row, test_name, row.verdict, usage, &summary));
    }
    records
}

impl RaceReport {
    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = ::csv::Writer::from_writer(Vec::new());
        let records = self
            .rows
            .iter()
            .flat_map(|row| list_records(row, &self.test_names));
        for record in [HEADER.map(String::from)].into_iter().chain(records) {
            writer
                .write_record(record)
                .expect("all records have the same length");
        }
        writer.into_inner().expect("writing to memory")
    }
}
