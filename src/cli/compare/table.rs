//! Formats measurements as text or CSV, a row at a time so that a long run shows its results early.

use indicatif::HumanCount;

use crate::tools::compare::{Measurement, Method, compute_branching_factor};

const TEXT_HEADER: [&str; 5] = ["expanded", "generated", "b*", "moves", "ms"];
const CSV_HEADER: [&str; 9] = [
    "depth",
    "cases",
    "method",
    "expanded",
    "generated",
    "branching_factor",
    "moves",
    "seconds",
    "limit",
];

pub enum TableFormat {
    Text { method_width: usize },
    Csv,
}

impl TableFormat {
    pub fn new(is_csv: bool, methods: &[Method]) -> TableFormat {
        if is_csv {
            return TableFormat::Csv;
        }
        let name_lengths = methods.iter().map(|method| method.name.len());
        TableFormat::Text {
            method_width: name_lengths.fold("method".len(), usize::max),
        }
    }

    pub fn format_header(&self) -> Vec<u8> {
        match self {
            TableFormat::Text { method_width } => {
                let values = align_values(TEXT_HEADER.map(String::from));
                format!("depth  cases  {:method_width$} {values}\n", "method").into()
            }
            TableFormat::Csv => format_csv_record(CSV_HEADER.map(String::from)),
        }
    }

    pub fn format_row(&self, method: &Method, measurement: &Measurement) -> Vec<u8> {
        let Measurement {
            depth, case_count, ..
        } = measurement;
        let name = &method.name;
        match self {
            TableFormat::Text { method_width } => {
                let values = format_text_values(measurement);
                format!("{depth:5} {case_count:6}  {name:method_width$} {values}\n").into()
            }
            TableFormat::Csv => {
                let keys = [depth.to_string(), case_count.to_string(), name.clone()];
                format_csv_record(keys.into_iter().chain(list_csv_values(measurement)))
            }
        }
    }
}

fn align_values([expanded, generated, factor, moves, time]: [String; 5]) -> String {
    format!("{expanded:>13} {generated:>13} {factor:>5} {moves:>8} {time:>10}")
}

fn format_text_values(measurement: &Measurement) -> String {
    let means = match measurement.means {
        Ok(means) => means,
        Err(reason) => return format!("{:>27}", reason.to_string()),
    };
    let format_count = |count: f64| HumanCount(count.round() as u64).to_string();
    let factor = compute_branching_factor(means.generated_count, measurement.depth);
    align_values([
        format_count(means.expanded_count),
        format_count(means.generated_count),
        factor.map_or("-".into(), |factor| format!("{factor:.2}")),
        format!("{:.1}", means.move_count),
        format!("{:.3}", 1000.0 * means.seconds),
    ])
}

/// Returns the fields from `expanded` to `limit`. A limit leaves the others empty.
fn list_csv_values(measurement: &Measurement) -> [String; 6] {
    let means = match measurement.means {
        Ok(means) => means,
        Err(reason) => return ["", "", "", "", "", reason.as_str()].map(String::from),
    };
    let factor = compute_branching_factor(means.generated_count, measurement.depth);
    [
        format!("{:.2}", means.expanded_count),
        format!("{:.2}", means.generated_count),
        factor.map_or_default(|factor| format!("{factor:.4}")),
        format!("{:.2}", means.move_count),
        format!("{:.9}", means.seconds),
        String::new(),
    ]
}

fn format_csv_record(fields: impl IntoIterator<Item = String>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(fields).expect("writing to memory");
    writer.into_inner().expect("writing to memory")
}
