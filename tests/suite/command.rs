//! Runs child processes under timeouts, and asserts on their output.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

pub const NINEGRID: &str = env!("CARGO_BIN_EXE_ninegrid");
/// Maximum wait for a process to exit. The slowest processes build large pattern databases.
pub const PROCESS_TIMEOUT: Duration = Duration::from_mins(10);
/// Maximum wait for one reply on a pipe.
pub const REPLY_TIMEOUT: Duration = Duration::from_mins(1);

#[derive(Debug)]
pub struct CommandOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    /// Asserts that the exit code is 0 and `stderr` is empty. Returns `stdout`.
    #[track_caller]
    pub fn assert_success(self) -> String {
        assert_eq!((self.exit_code, &*self.stderr), (0, ""));
        self.stdout
    }

    /// Asserts that the exit code is `exit_code` and `stderr` contains `message`. Returns `stdout`.
    #[track_caller]
    pub fn assert_exit(self, exit_code: i32, message: &str) -> String {
        assert!(!message.is_empty(), "`message` must not be empty");
        assert!(
            self.exit_code == exit_code && self.stderr.contains(message),
            "expected exit code {exit_code} and {message:?} in stderr; got {self:?}"
        );
        self.stdout
    }
}

/// A child process that is killed on drop, so that a failed or timed-out test does not leak it.
pub struct ChildGuard {
    pub child: Child,
    command_line: String,
}

impl ChildGuard {
    #[track_caller]
    pub fn spawn(command: &mut Command) -> ChildGuard {
        let command_line = format!("{command:?}");
        ChildGuard {
            child: command.spawn().expect(&command_line),
            command_line,
        }
    }

    /// Blocks until `path` exists or the process exits. Panics after [`PROCESS_TIMEOUT`].
    #[track_caller]
    pub fn wait_for_file(&mut self, path: &Path) {
        let deadline = Instant::now() + PROCESS_TIMEOUT;
        while !path.exists() && self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "timed out waiting for {path:?}");
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Closes `stdin`, waits for the exit, and collects the output pipes that the caller has not
    /// taken. Panics after [`PROCESS_TIMEOUT`], or if a signal terminates the process.
    #[track_caller]
    pub fn wait_for_output(mut self) -> CommandOutput {
        drop(self.child.stdin.take());
        let stdout = spawn_text_reader(self.child.stdout.take());
        let stderr = spawn_text_reader(self.child.stderr.take());
        let command_line = &self.command_line;
        let Some(status) = self.child.wait_timeout(PROCESS_TIMEOUT).unwrap() else {
            panic!("{command_line} timed out after {PROCESS_TIMEOUT:?}");
        };
        // A descendant of the process may still hold the pipes open.
        let [stdout, stderr] = [stdout, stderr]
            .map(|receiver| receiver.recv_timeout(REPLY_TIMEOUT).expect(command_line));
        let Some(exit_code) = status.code() else {
            panic!("{command_line} was terminated by {status}; stderr: {stderr}");
        };
        CommandOutput {
            exit_code,
            stdout,
            stderr,
        }
    }
}

impl Drop for ChildGuard {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// Sends the whole text of `pipe` at end of file, or an empty string if `pipe` is `None`.
fn spawn_text_reader(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let text = pipe.map(|pipe| io::read_to_string(pipe).unwrap());
        sender.send(text.unwrap_or_default())
    });
    receiver
}

/// Sends each line of `pipe` as it arrives, so that the caller can read with a timeout.
pub fn spawn_line_reader(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    let mut lines = BufReader::new(pipe).lines();
    thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
    receiver
}

/// Returns a `ninegrid` command with whitespace-separated `options`, isolated from the user's table
/// cache and terminal settings.
pub fn create_command(options: &str) -> Command {
    let empty_cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-tables");
    let mut command = Command::new(NINEGRID);
    command
        .args(options.split_whitespace())
        .env("NINEGRID_CACHE", empty_cache)
        .env_remove("COLUMNS")
        .env_remove("CLICOLOR_FORCE");
    command
}

/// Returns a temporary file that contains `input`, positioned at offset 0.
pub fn create_input_file(input: impl AsRef<[u8]>) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    file
}

#[track_caller]
pub fn run_with_stdin(command: &mut Command, input: impl AsRef<[u8]>) -> CommandOutput {
    command
        .stdin(create_input_file(input))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    ChildGuard::spawn(command).wait_for_output()
}

#[track_caller]
pub fn run_ninegrid(options: &str, input: impl AsRef<[u8]>) -> CommandOutput {
    run_with_stdin(&mut create_command(options), input)
}

/// Runs `ninegrid`, asserts that it succeeds with an empty `stderr`, and returns its `stdout`.
#[track_caller]
pub fn capture_stdout(options: &str, input: impl AsRef<[u8]>) -> String {
    run_ninegrid(options, input).assert_success()
}

/// Returns the output of `ninegrid gen` with `options`.
#[track_caller]
pub fn generate_input(options: &str) -> String {
    capture_stdout(&format!("gen {options}"), "")
}

pub fn list_judge_ids() -> Vec<String> {
    let listing = run_ninegrid("judges", "").assert_exit(0, "problems can be submitted to");
    assert!(!listing.is_empty(), "`judges` listed no judge");
    listing
        .lines()
        .map(|line| line.split(' ').next().unwrap().into())
        .collect()
}

/// Like `assert_eq!`, but reports only the first line that differs, prefixed with `label`.
#[track_caller]
pub fn assert_same_text(actual: &str, expected: &str, label: &str) {
    for (index, (actual_line, expected_line)) in actual.lines().zip(expected.lines()).enumerate() {
        assert_eq!(actual_line, expected_line, "{label}: line {}", index + 1);
    }
    assert!(
        actual == expected,
        "{label}: expected {} bytes, got {}",
        expected.len(),
        actual.len()
    );
}
