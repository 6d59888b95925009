//! The messages between a [`Runner`](super::Runner) and its launcher, one JSON value per line.
//! Both ends are the same version of the code, so the encoding need not be stable.

use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The program and its arguments, executed without a shell.
    pub command: Vec<OsString>,
    pub stdin_path: OsString,
    pub stdout_path: OsString,
    pub limits: ResourceLimits,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ResourceLimits {
    /// Compared with the wall time on platforms that do not report CPU time.
    pub cpu_time: Option<Duration>,
    /// Stops a blocked program, which uses no CPU time.
    pub wall_time: Option<Duration>,
    /// Applies to the resident set size of the largest process.
    pub memory_bytes: Option<u64>,
    pub stack_bytes: Option<u64>,
    pub output_bytes: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Success,
    /// A nonzero exit code or a signal, with the formatted exit status.
    Crash(String),
    CpuTimeLimitExceeded,
    WallTimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunResult {
    pub termination: Termination,
    /// `None` if a signal terminated the process.
    pub exit_code: Option<i32>,
    pub wall_time: Duration,
    pub peak_bytes: Option<u64>,
    /// The end of the standard error output.
    pub stderr_tail: String,
}

pub fn send_message(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    pipe.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}
