//! Builds the baselines in a temporary directory, times commands there, and prints the results.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use ninegrid::process::timing::{Timing, iterate_rounds};
use ninegrid::process::{Job, ResourceLimits, Runner, Termination};

const MAX_ROUND_COUNT: usize = 201;

pub struct BenchmarkHarness {
    runner: Runner,
    seed: u64,
    /// No new round of runs starts once this time has elapsed.
    pub time_budget: Duration,
}

impl BenchmarkHarness {
    pub fn new() -> BenchmarkHarness {
        let ninegrid = Path::new(env!("CARGO_BIN_EXE_ninegrid"));
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench-tables");
        // Timed processes inherit this variable, which isolates them from the user's table cache.
        // SAFETY: there is no other thread yet.
        unsafe { env::set_var("NINEGRID_CACHE", cache) };
        let runner = Runner::start(ninegrid).unwrap();
        let seed = RandomState::new().hash_one(()) % 1_000_000;
        println!("Seeds start at {seed}.");
        let harness = BenchmarkHarness {
            runner,
            seed,
            time_budget: Duration::from_secs(6),
        };
        fs::copy(ninegrid, harness.get_path("ninegrid")).unwrap();
        fs::copy(env::current_exe().unwrap(), harness.get_path("bench")).unwrap();
        for name in ["bfs", "table", "fifteen"] {
            harness.build_baseline(name);
        }
        harness.write_file("empty.rs", "fn main() {}");
        harness.run_shell("rustc -O empty.rs && ./ninegrid tables clear");
        harness
    }

    /// Compiles `benches/reference/{name}.cpp` with the command on its `// Build:` line.
    pub fn build_baseline(&self, name: &str) {
        let source = fs::read_to_string(format!("benches/reference/{name}.cpp")).unwrap();
        let build_command = source
            .lines()
            .find_map(|line| line.strip_prefix("// Build: "));
        self.write_file(&format!("{name}.cpp"), &source);
        self.run_shell(build_command.unwrap().split('(').next().unwrap());
    }

    pub fn get_path(&self, name: &str) -> String {
        self.runner
            .temporary_directory
            .join(name)
            .display()
            .to_string()
    }

    pub fn write_file(&self, name: &str, text: &str) {
        fs::write(self.get_path(name), text).unwrap();
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    pub fn run_shell(&self, script: &str) {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", script])
            .current_dir(&self.runner.temporary_directory);
        let output = shell.output().unwrap();
        assert!(
            output.status.success(),
            "{script}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }

    /// Writes the output of `gen` with `options` and a new seed to the file `name`.
    pub fn generate_input(&mut self, name: &str, options: &str) {
        self.seed += 1;
        self.run_shell(&format!(
            "./ninegrid gen --seed {} {options} > {name}",
            self.seed
        ));
    }

    /// Times `commands`, such as `./table --path < input`, in interleaved rounds. Each writes to
    /// the file `output{index}`. Only a command that contains `|` or `;` runs in a shell.
    pub fn time_commands(&mut self, commands: &[&str]) -> Vec<Timing> {
        let create_job = |(index, line): (usize, &&str)| {
            let (command, input) = line.rsplit_once(" < ").unwrap_or((line, "empty.rs"));
            let command = command.replace("./", &self.get_path(""));
            let arguments = if command.contains(['|', ';']) {
                vec!["sh", "-c", &command]
            } else {
                command.split_whitespace().collect()
            };
            Job {
                command: arguments.into_iter().map(Into::into).collect(),
                stdin_path: self.get_path(input).into(),
                stdout_path: self.get_path(&format!("output{index}")).into(),
                limits: ResourceLimits::default(),
            }
        };
        let jobs: Vec<_> = commands.iter().enumerate().map(create_job).collect();
        // Otherwise the writeback of newly generated inputs would occupy a core during the runs.
        self.run_shell("sync");
        let mut runs = vec![Vec::new(); jobs.len()];
        for _ in iterate_rounds(MAX_ROUND_COUNT, self.time_budget) {
            for (index, job) in jobs.iter().enumerate() {
                let run = self.runner.run_job(job).unwrap();
                assert_eq!(
                    run.termination,
                    Termination::Success,
                    "{}: {run:?}",
                    commands[index]
                );
                runs[index].push(run);
            }
        }
        runs.into_iter().map(Timing::from_runs).collect()
    }

    /// Times `commands`, and asserts that the first `compared_count` have identical output.
    pub fn time_and_compare(&mut self, compared_count: usize, commands: &[&str]) -> Vec<Timing> {
        let timings = self.time_commands(commands);
        for index in 1..compared_count {
            self.run_shell(&format!("cmp output0 output{index} >&2"));
        }
        timings
    }
}

pub fn print_header(title: &str, columns: &[&str]) {
    println!(
        "\n## {title}\n\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

/// The column headers for [`print_row`].
pub const TIMING_COLUMNS: [&str; 7] = [
    "Workload",
    "Program",
    "Median",
    "Min-max",
    "Runs",
    "Peak memory",
    "Speedup",
];

/// Prints `timing`, with its speedup over `baseline`.
pub fn print_row(workload: &str, program: &str, timing: &Timing, baseline: &Timing) {
    println!(
        "| {workload} | {program} | {} | {:.2}x |",
        timing.format_cells().join(" | "),
        baseline.compute_ratio(timing)
    );
}

/// Prints one row per program. The first of `timings` is the baseline.
pub fn print_rows(workload: &str, programs: &[&str], timings: &[Timing]) {
    for (program, timing) in programs.iter().zip(timings) {
        print_row(workload, program, timing, &timings[0]);
    }
}
