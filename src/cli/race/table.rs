//! Formats a race report as text: a ranking by time, then the failure of each solution.

use console::{Alignment, measure_text_width, pad_str, style};

use crate::cli::exit::format_count;
use crate::cli::race::report::{FailedTest, RaceReport, SolutionRow};
use crate::cli::show::get_terminal_width;
use crate::tools::process::timing::Timing;
use crate::tools::race::grader::Verdict;
use crate::tools::race::limits::SolutionLimits;

/// An input or an output is truncated to this size.
const MAX_EXCERPT_LINES: usize = 24;
const MAX_EXCERPT_WIDTH: usize = 200;
/// With more failing solutions than this, each failure is summarized in one line.
pub const MAX_DETAILED_FAILURES: usize = 5;
/// With more solutions than this, the result of each test is one character.
const MAX_DETAILED_ROWS: usize = 5;
const MIN_TEST_COLUMN_WIDTH: usize = 11;
const BAR_WIDTH: usize = 16;

/// A line of the ranking.
struct RankingEntry<'a> {
    name: &'a str,
    verdict: String,
    timing: &'a Timing,
    ratio: f64,
}

fn style_verdict(text: impl ToString, verdict: Verdict) -> String {
    let text = style(text.to_string()).bold();
    match verdict {
        Verdict::Accepted => text.green().to_string(),
        Verdict::Unfinished => text.yellow().to_string(),
        _ => text.red().to_string(),
    }
}

fn format_verdict(verdict: Verdict) -> String {
    style_verdict(verdict, verdict)
}

fn format_pass_counts(row: &SolutionRow) -> String {
    format!(
        "{} in {}",
        format_count(row.passed_case_count, "case"),
        format_count(row.passed_input_count, "input")
    )
}

/// Returns the first three solution names in `rows`, and the count of the rest.
fn format_names(rows: &[&SolutionRow]) -> String {
    let names: Vec<&str> = rows.iter().take(3).map(|row| &*row.solution).collect();
    match rows.len() - names.len() {
        0 => names.join(", "),
        other_count => format!("{} and {other_count} more", names.join(", ")),
    }
}

impl RaceReport {
    pub fn to_text(&self) -> String {
        if self.rows.is_empty() {
            return String::new();
        }
        let test_results = if self.rows.len() > MAX_DETAILED_ROWS {
            self.format_test_grid()
        } else {
            self.format_test_table()
        };
        let mut sections = vec![self.format_header(), test_results, self.format_ranking()];
        let is_reported = |row: &&SolutionRow| {
            row.failure.is_some() && !row.is_reference || row.compiler_errors.is_some()
        };
        let failed_rows: Vec<&SolutionRow> = self.rows.iter().filter(is_reported).collect();
        if failed_rows.len() > MAX_DETAILED_FAILURES {
            sections.push(format_failure_summaries(&failed_rows));
        } else {
            for row in failed_rows {
                sections.push(format_failure_details(row, self.rows.len() > 1));
            }
        }
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    fn format_header(&self) -> String {
        let first = &self.rows[0];
        // References come last, and count only if there is no other solution.
        let solution_count = self
            .rows
            .iter()
            .filter(|row| row.is_reference == first.is_reference)
            .count();
        let rows = &self.rows[..solution_count];
        let count_rows = |verdict| rows.iter().filter(|row| row.verdict == verdict).count();
        let accepted = rows.iter().find(|row| row.verdict == Verdict::Accepted);
        let mut text = match (rows, accepted) {
            ([row], _) if let Some(failure) = &row.failure => format_failed_test(row, failure),
            ([row], _) if row.verdict == Verdict::CompileError => format_verdict(row.verdict),
            ([row], accepted) => {
                let separator = accepted.map_or(", after passing", |_| " on");
                let verdict = format_verdict(row.verdict);
                format!("{verdict}{separator} {}", format_pass_counts(row))
            }
            (rows, Some(row)) => format!(
                "{} of {} solutions pass {}",
                count_rows(Verdict::Accepted),
                rows.len(),
                format_pass_counts(row)
            ),
            (rows, None) if count_rows(Verdict::Unfinished) > 0 => format!(
                "{} of {} solutions have not failed so far",
                count_rows(Verdict::Unfinished),
                rows.len()
            ),
            (rows, None) => format!("None of {} solutions passes", rows.len()),
        };
        if self.test_names.is_empty() {
            text += &format!(" (seed {})", first.seed);
        }
        text += &format!("\n{}", self.format_limit_lines());
        let single_case_rows: Vec<&SolutionRow> = self
            .rows
            .iter()
            .filter(|row| row.one_case_per_run)
            .collect();
        if !single_case_rows.is_empty() {
            text += &format!(
                "Run once per case, after answering only the first: {}\n",
                format_names(&single_case_rows)
            );
        }
        for mismatch in &first.answer_mismatches {
            text += &format!("{}\n", style(mismatch).yellow());
        }
        text
    }

    /// Returns a line for each distinct set of limits.
    fn format_limit_lines(&self) -> String {
        let mut groups: Vec<Vec<&SolutionRow>> = Vec::new();
        let is_listed = |row: &&SolutionRow| row.compiler_errors.is_none() || self.rows.len() == 1;
        for row in self.rows.iter().filter(is_listed) {
            match groups
                .iter_mut()
                .find(|group| group[0].limits == row.limits)
            {
                Some(group) => group.push(row),
                None => groups.push(vec![row]),
            }
        }
        let format_group = |group: &Vec<&SolutionRow>| match groups.len() {
            1 => format!("Limits: {}\n", format_limits(group[0].limits)),
            _ => format!(
                "Limits for {}: {}\n",
                format_names(group),
                format_limits(group[0].limits)
            ),
        };
        groups.iter().map(format_group).collect()
    }

    /// For `--dir`: returns a row per solution and a column per test, wrapped to the terminal.
    fn format_test_table(&self) -> String {
        let name_width = self
            .rows
            .iter()
            .map(|row| measure_text_width(&row.solution))
            .max()
            .unwrap_or(0);
        let test_width = self
            .test_names
            .iter()
            .map(|name| measure_text_width(name))
            .fold(MIN_TEST_COLUMN_WIDTH, usize::max);
        let tests_per_block =
            (get_terminal_width().saturating_sub(name_width) / (test_width + 2)).max(1);
        let mut blocks = Vec::new();
        for (block_index, names) in self.test_names.chunks(tests_per_block).enumerate() {
            let mut lines = vec![[&[String::new()], names].concat()];
            for row in &self.rows {
                let mut line = vec![row.solution.clone()];
                for index in (block_index * tests_per_block..).take(names.len()) {
                    line.push(format_test_cell(row, index));
                }
                lines.push(line);
            }
            blocks.push(align_columns(&lines, &[]));
        }
        blocks.join("\n")
    }

    /// For `--dir`: returns a line per solution, with a character per test.
    fn format_test_grid(&self) -> String {
        let [first_name, .., last_name] = &self.test_names[..] else {
            return String::new();
        };
        let format_mark = |verdict: Verdict| match verdict {
            Verdict::Accepted => ".".into(),
            _ => style_verdict(&verdict.to_string()[..1], verdict),
        };
        let mut lines = Vec::new();
        for row in &self.rows {
            let groups: Vec<String> = row
                .tests
                .chunks(10)
                .map(|tests| tests.iter().map(|test| format_mark(test.verdict)).collect())
                .collect();
            let score = format!("{}/{}", row.passed_input_count, self.test_names.len());
            lines.push(vec![
                row.solution.clone(),
                format_verdict(row.verdict),
                score,
                groups.join(" "),
            ]);
        }
        format!(
            "Tests {first_name} to {last_name}: . AC, W WA, T TLE, M MLE, R RE\n{}",
            align_columns(&lines, &[2])
        )
    }

    fn format_ranking(&self) -> String {
        let comparison = self.rows.iter().find_map(|row| row.timing.as_ref());
        if comparison.is_none() && self.rows.len() == 1 {
            return String::new();
        }
        let mut entries = Vec::from_iter(comparison.map(|comparison| RankingEntry {
            name: "ninegrid",
            verdict: String::new(),
            timing: &comparison.ninegrid,
            ratio: 1.0,
        }));
        for row in &self.rows {
            entries.extend(row.timing.iter().map(|comparison| RankingEntry {
                name: &row.solution,
                verdict: format_verdict(row.verdict),
                timing: &comparison.solution,
                ratio: comparison.ratio,
            }));
        }
        let get_seconds = |entry: &RankingEntry| entry.timing.median_seconds;
        entries.sort_by(|left, right| get_seconds(left).total_cmp(&get_seconds(right)));
        let max_seconds = entries.last().map_or(1.0, get_seconds);

        let mut lines = Vec::new();
        if let Some(comparison) = comparison {
            let cases = format_count(comparison.case_count as u64, "case");
            let runs = format_count(comparison.ninegrid.run_count as u64, "run");
            let title = format!("{cases}, {runs}");
            let header = [&*title, "", "median", "spread", "memory", "ratio"];
            lines.push(header.map(String::from).to_vec());
        }
        for entry in entries {
            let [median, spread, _, memory] = entry.timing.format_cells();
            let precision = if entry.ratio < 100.0 { 1 } else { 0 };
            let ratio = format!("{:.precision$}x", entry.ratio);
            let bar = draw_bar(get_seconds(&entry) / max_seconds);
            let name = entry.name.into();
            lines.push(vec![
                name,
                entry.verdict,
                median,
                spread,
                memory,
                ratio,
                bar,
            ]);
        }
        // The test grid already lists the untimed solutions.
        let has_grid = self.rows.len() > MAX_DETAILED_ROWS && self.test_names.len() > 1;
        for row in self
            .rows
            .iter()
            .filter(|row| row.timing.is_none() && !has_grid)
        {
            let mut line = vec![row.solution.clone(), format_verdict(row.verdict)];
            if !row.tests.is_empty() {
                line.push(format!("{} of {}", row.passed_input_count, row.tests.len()));
            } else if row.verdict == Verdict::Unfinished {
                line.push(format_count(row.passed_input_count, "input"));
            }
            lines.push(line);
        }
        align_columns(&lines, &[2, 3, 4, 5])
    }
}

fn format_test_cell(row: &SolutionRow, test_index: usize) -> String {
    match row.tests.get(test_index) {
        Some(test) => {
            let milliseconds = 1000.0 * test.seconds;
            format!("{} {milliseconds:.0} ms", format_verdict(test.verdict))
        }
        None if row.compiler_errors.is_some() => format_verdict(row.verdict),
        None => String::new(),
    }
}

fn format_failed_test(row: &SolutionRow, failure: &FailedTest) -> String {
    let conjunction = if row.tests.is_empty() {
        "after passing"
    } else {
        "and passes"
    };
    format!(
        "{} on {}, {conjunction} {}",
        format_verdict(row.verdict),
        failure.test,
        format_pass_counts(row)
    )
}

fn format_limits(limits: SolutionLimits) -> String {
    let mut text = match (limits.cpu_seconds, limits.wall_seconds) {
        (Some(cpu), Some(wall)) if cfg!(unix) => format!("CPU time {cpu} s, wall time {wall} s"),
        (Some(time), _) => format!("wall time {time} s"),
        (None, _) => "no time limit".into(),
    };
    if limits.per_ten_cases {
        text += " per 10 cases";
    }
    if limits.is_heap_limit || cfg!(unix) {
        let kind = if limits.is_heap_limit {
            "heap"
        } else {
            "memory"
        };
        text += &format!("; {kind} {} MB", limits.megabytes);
    }
    if let Some(megabytes) = limits.stack_megabytes {
        text += &format!("; stack {megabytes} MB");
    }
    if limits.is_allowance_assumed {
        text += " (twice the judge's limits; its allowance for this language is unknown)";
    }
    text
}

/// Draws `fraction` of [`BAR_WIDTH`], rounded to an eighth of a character.
fn draw_bar(fraction: f64) -> String {
    let eighths = ((fraction * (8 * BAR_WIDTH) as f64).round() as usize).max(1);
    let partial_block = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    style("█".repeat(eighths / 8) + partial_block)
        .cyan()
        .to_string()
}

/// Pads each cell of `lines` to its column's width. `right_aligned` lists column indices.
fn align_columns(lines: &[Vec<String>], right_aligned: &[usize]) -> String {
    let measure_column = |column: usize| {
        let cells = lines.iter().filter_map(|line| line.get(column));
        cells.fold(0, |width, cell| measure_text_width(cell).max(width))
    };
    let mut text = String::new();
    for line in lines {
        let mut cells = Vec::new();
        for (column, cell) in line.iter().enumerate() {
            let alignment = if right_aligned.contains(&column) {
                Alignment::Right
            } else {
                Alignment::Left
            };
            cells.push(pad_str(cell, measure_column(column), alignment, None));
        }
        text += cells.join("  ").trim_end();
        text.push('\n');
    }
    text
}

fn format_failure_summaries(rows: &[&SolutionRow]) -> String {
    let mut text = String::new();
    for row in rows {
        let test = row
            .failure
            .as_ref()
            .map_or_default(|failure| format!(" on {}", failure.test));
        let cause = sanitize_line(&row.summarize_failure());
        text += &format!(
            "{}: {}{test}: {cause}\n",
            style(&row.solution).bold(),
            format_verdict(row.verdict)
        );
    }
    text + "For a failing input, race that solution alone, or use --json or --save.\n"
}

fn format_failure_details(row: &SolutionRow, shows_name: bool) -> String {
    let mut text = if shows_name {
        format!("{}: ", style(&row.solution).bold())
    } else {
        String::new()
    };
    let Some(failure) = &row.failure else {
        return text
            + &format_excerpt(
                "The compiler said",
                row.compiler_errors.as_deref().unwrap_or_default(),
            );
    };
    if shows_name {
        text += &format!("{}\n", format_failed_test(row, failure));
    }
    text += &format!("{}\n\n{}", failure.reason, failure.drawing);
    text += &format_excerpt("Smallest failing input found", &failure.input);
    text += &format_excerpt("Expected", &failure.expected);
    text += &format_excerpt("Found", &failure.actual);
    if !failure.stderr.is_empty() {
        text += &format_excerpt("Standard error", &failure.stderr);
    }
    if let Some(path) = &failure.saved_path {
        text += &format!("Saved as {path}, with the answer beside it.\n");
    }
    text
}

fn format_excerpt(title: &str, text: &str) -> String {
    let mut excerpt = format!("{}:\n", style(title).bold());
    for line in text.lines().take(MAX_EXCERPT_LINES) {
        excerpt += &format!("{}\n", sanitize_line(line));
    }
    if text.is_empty() {
        excerpt += "(nothing)\n";
    } else if text.lines().count() > MAX_EXCERPT_LINES {
        excerpt += "...\n";
    }
    excerpt
}

/// Truncates `line`, and replaces control characters to prevent escape sequence injection.
fn sanitize_line(line: &str) -> String {
    let line = line.replace(
        |character: char| character.is_control() && character != '\t',
        "\u{fffd}",
    );
    console::truncate_str(&line, MAX_EXCERPT_WIDTH, "...").into()
}
