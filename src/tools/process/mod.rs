//! Runs and times commands under resource limits, for `race` and the benchmarks.
//!
//! Commands are spawned by a small subprocess, the [`launcher`], for two reasons. A child's
//! reported peak memory is at least its parent's, so the parent must be small. And however this
//! process terminates, the launcher reads EOF, kills the command and removes the temporary
//! directory.

pub mod launcher;
mod protocol;
pub mod timing;

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;

use crate::system::process::isolate_process;
use protocol::send_message;
pub use protocol::{Job, ResourceLimits, RunResult, Termination};

/// The launcher's standard input. Closing it, from any thread, terminates the current job and the
/// launcher.
#[derive(Clone)]
pub struct JobPipe(Arc<Mutex<Option<ChildStdin>>>);

impl JobPipe {
    pub fn close(&self) {
        self.0.lock().unwrap().take();
    }
}

pub struct Runner {
    launcher: Child,
    pub job_pipe: JobPipe,
    replies: BufReader<ChildStdout>,
    /// Removed when the `Runner` is dropped.
    pub temporary_directory: PathBuf,
}

impl Runner {
    /// Spawns the launcher: the hidden `launch` command of the binary at `ninegrid_path`.
    pub fn start(ninegrid_path: &Path) -> io::Result<Runner> {
        let mut command = Command::new(ninegrid_path);
        command
            .arg("launch")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut launcher = isolate_process(&mut command, None).spawn()?;
        let replies = BufReader::new(launcher.stdout.take().expect("stdout is piped"));
        let mut runner = Runner {
            job_pipe: JobPipe(Arc::new(Mutex::new(launcher.stdin.take()))),
            launcher,
            replies,
            temporary_directory: PathBuf::new(),
        };
        runner.temporary_directory = runner.read_reply::<OsString>()?.into();
        Ok(runner)
    }

    /// Fails if [`JobPipe::close`] has been called.
    pub fn check_open(&self) -> io::Result<()> {
        match *self.job_pipe.0.lock().unwrap() {
            Some(_) => Ok(()),
            None => Err(io::ErrorKind::Interrupted.into()),
        }
    }

    /// Runs `job` to completion. Fails if its command cannot be spawned or the pipe is closed.
    pub fn run_job(&mut self, job: &Job) -> io::Result<RunResult> {
        match &mut *self.job_pipe.0.lock().unwrap() {
            Some(pipe) => send_message(pipe, job)?,
            None => return Err(io::ErrorKind::Interrupted.into()),
        }
        self.read_reply()
    }

    fn read_reply<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        serde_json::from_str::<Result<T, String>>(&line)?.map_err(io::Error::other)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.job_pipe.close();
        self.launcher.wait().ok();
    }
}
