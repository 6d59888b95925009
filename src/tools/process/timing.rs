//! Compares commands on a noisy machine: each *round* runs every command once, and a ratio is the
//! median of the per-round ratios.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::tools::process::protocol::RunResult;

#[derive(Clone, Debug, Serialize)]
pub struct Timing {
    #[serde(rename = "runs")]
    pub run_count: usize,
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub peak_bytes: Option<u64>,
    #[serde(skip)]
    pub runs: Vec<RunResult>,
}

impl Timing {
    pub fn from_runs(runs: Vec<RunResult>) -> Timing {
        let seconds: Vec<_> = runs.iter().map(|run| run.wall_time.as_secs_f64()).collect();
        Timing {
            run_count: runs.len(),
            median_seconds: compute_median(seconds.iter().copied()),
            min_seconds: seconds.iter().copied().fold(f64::INFINITY, f64::min),
            max_seconds: seconds.iter().copied().fold(0.0, f64::max),
            peak_bytes: runs.iter().filter_map(|run| run.peak_bytes).max(),
            runs,
        }
    }

    /// Returns the median over all rounds of this wall time divided by that of `other`.
    pub fn compute_ratio(&self, other: &Timing) -> f64 {
        let rounds = self.runs.iter().zip(&other.runs);
        compute_median(
            rounds.map(|(run, other_run)| run.wall_time.div_duration_f64(other_run.wall_time)),
        )
    }

    /// Returns the table cells for the median, the range, the run count and the peak memory.
    pub fn format_cells(&self) -> [String; 4] {
        let (scale, unit) = if self.median_seconds < 1.0 {
            (1e3, "ms")
        } else {
            (1.0, "s")
        };
        let decimals = if self.median_seconds * scale < 10.0 {
            2
        } else {
            1
        };
        let [median, min, max] = [self.median_seconds, self.min_seconds, self.max_seconds]
            .map(|seconds| format!("{:.decimals$}", seconds * scale));
        let format_megabytes = |bytes| format!("{:.1} MB", bytes as f64 / (1 << 20) as f64);
        let peak_memory = self.peak_bytes.map_or("-".into(), format_megabytes);
        [
            format!("{median} {unit}"),
            format!("{min}-{max}"),
            self.run_count.to_string(),
            peak_memory,
        ]
    }
}

fn compute_median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// Yields up to `max_round_count` round indexes, until `timeout` has elapsed. Always yields 0.
pub fn iterate_rounds(max_round_count: usize, timeout: Duration) -> impl Iterator<Item = usize> {
    let start_time = Instant::now();
    (0..max_round_count.max(1))
        .take_while(move |&round| round == 0 || start_time.elapsed() < timeout)
}
