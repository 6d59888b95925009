//! The time, memory and stack limits of a solution, by language.

use std::time::Duration;

use serde::Serialize;

use crate::problem::Problem;
use crate::problem::judges::platform::Platform;
use crate::system::memory::DEFAULT_LIMIT_MEGABYTES;
use crate::system::process::get_granted_stack_bytes;
use crate::tools::process::ResourceLimits;
use crate::tools::race::language::Language;

const DEFAULT_SECONDS: f64 = 10.0;
/// The multiplier of a judge's limits for Java and Python, if the judge's own is unknown.
const ASSUMED_LIMIT_FACTOR: u32 = 2;
/// Each thread of a C or C++ program reserves a stack this large, and the system may deny more.
const MAX_STACK_MEGABYTES: u64 = 1024;
const MAX_JAVA_STACK_MEGABYTES: u64 = 512;
/// The JVM fails to start if it cannot reserve its whole heap.
const MAX_JAVA_HEAP_MEGABYTES: u64 = 32 << 10;
/// An upper bound on a JVM's normal memory use outside the heap and the stack.
const JVM_OVERHEAD_MEGABYTES: u64 = 1024;
/// The Python interpreter alone exceeds the smallest judge's limit.
const MIN_PYTHON_MEGABYTES: u64 = 16;

/// The limits that the options and the judge set.
pub struct LimitPolicy<'a> {
    pub problem: &'a Problem,
    pub platform: Platform,
    pub time_limit: Option<Duration>,
    pub megabytes: Option<u64>,
    /// Whether ninegrid chooses how many cases an input has.
    pub generates_inputs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SolutionLimits {
    pub cpu_seconds: Option<f64>,
    pub wall_seconds: Option<f64>,
    /// Whether the time limits apply per ten cases instead of per input.
    pub per_ten_cases: bool,
    pub megabytes: u64,
    pub stack_megabytes: Option<u64>,
    /// Whether `megabytes` limits the Java heap instead of the process.
    pub is_heap_limit: bool,
    /// Whether the judge's limits have been multiplied by [`ASSUMED_LIMIT_FACTOR`].
    pub is_allowance_assumed: bool,
}

impl LimitPolicy<'_> {
    pub fn compute_limits(&self, language: Option<Language>) -> SolutionLimits {
        let known_factor = match language {
            Some(Language::Java) => self.platform.java_limit_factor,
            Some(Language::Python) => None,
            _ => Some(1),
        };
        let factor = known_factor.unwrap_or(ASSUMED_LIMIT_FACTOR);
        let judge_seconds = self
            .problem
            .time_limit_seconds
            .filter(|_| self.time_limit.is_none());
        let judge_megabytes = self
            .problem
            .memory_limit_megabytes
            .filter(|_| self.megabytes.is_none());
        let min_megabytes = if language == Some(Language::Python) {
            MIN_PYTHON_MEGABYTES
        } else {
            0
        };

        let default_seconds =
            judge_seconds.map_or(DEFAULT_SECONDS, |seconds| seconds * f64::from(factor));
        let seconds = self
            .time_limit
            .map_or(default_seconds, |time| time.as_secs_f64());
        let cpu_seconds = (seconds > 0.0).then_some(seconds);
        let scaled_megabytes =
            judge_megabytes.map(|megabytes| min_megabytes.max(megabytes * u64::from(factor)));
        let megabytes = self
            .megabytes
            .or(scaled_megabytes)
            .unwrap_or(DEFAULT_LIMIT_MEGABYTES);
        let is_java = language == Some(Language::Java);
        let stack_megabytes = match is_java {
            true => Some(megabytes.min(MAX_JAVA_STACK_MEGABYTES)),
            false => get_granted_stack_bytes(megabytes.min(MAX_STACK_MEGABYTES) << 20)
                .map(|bytes| bytes >> 20),
        };
        let is_unbounded = self.time_limit.is_none()
            && self.problem.time_limit_seconds.is_none()
            && self.problem.constraints.max_case_count.is_none();
        SolutionLimits {
            cpu_seconds,
            // Under load, the wall time can far exceed the CPU time.
            wall_seconds: cpu_seconds.map(|seconds| 4.0 * seconds + 1.0),
            per_ten_cases: is_unbounded && self.generates_inputs,
            megabytes,
            stack_megabytes,
            is_heap_limit: is_java,
            is_allowance_assumed: known_factor.is_none()
                && (judge_seconds.is_some() || judge_megabytes.is_some()),
        }
    }
}

impl SolutionLimits {
    /// Returns the limits for one run on an input of `case_count` cases.
    pub fn to_run_limits(self, case_count: usize) -> ResourceLimits {
        let factor = if self.per_ten_cases {
            case_count.div_ceil(10).max(1)
        } else {
            1
        };
        let scale = |seconds: f64| Duration::try_from_secs_f64(seconds * factor as f64).ok();
        let overhead = if self.is_heap_limit {
            JVM_OVERHEAD_MEGABYTES + MAX_JAVA_STACK_MEGABYTES
        } else {
            0
        };
        ResourceLimits {
            cpu_time: self.cpu_seconds.and_then(scale),
            wall_time: self.wall_seconds.and_then(scale),
            memory_bytes: Some(
                self.megabytes
                    .saturating_add(overhead)
                    .saturating_mul(1 << 20),
            ),
            stack_bytes: self
                .stack_megabytes
                .filter(|_| !self.is_heap_limit)
                .map(|megabytes| megabytes << 20),
            output_bytes: None,
        }
    }

    /// Returns the options that make a JVM enforce these limits. Heap exhaustion in any thread
    /// terminates the JVM with a message on standard error.
    pub fn list_jvm_options(self) -> Vec<String> {
        vec![
            format!("-Xmx{}m", self.megabytes.clamp(4, MAX_JAVA_HEAP_MEGABYTES)),
            format!("-Xss{}m", self.stack_megabytes.unwrap_or(1)),
            "-XX:+ExitOnOutOfMemoryError".into(),
            "-XX:+DisplayVMOutputToStderr".into(),
            "-XX:-UsePerfData".into(),
            "-DONLINE_JUDGE=true".into(),
        ]
    }
}
