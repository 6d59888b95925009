//! The launcher subprocess: reads jobs from standard input and writes results to standard output.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::system::process::{self, ResourceUsage};
use crate::tools::process::protocol::{Job, ResourceLimits, RunResult, Termination, send_message};

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The file of a job's standard error is truncated whenever it exceeds this size.
const MAX_STDERR_BYTES: u64 = 1 << 20;
const STDERR_TAIL_BYTES: u64 = 1000;

enum Event {
    Job(Job),
    /// The child has not been reaped yet.
    Exited(io::Result<Child>, Instant),
    /// The parent has closed the job pipe.
    PipeClosed,
}

/// Sends the path of a new temporary directory, then runs jobs until standard input is closed.
pub fn serve_jobs() -> io::Result<()> {
    let directory = tempfile::Builder::new().prefix("ninegrid-").tempdir();
    let reply = directory
        .as_ref()
        .map(|directory| directory.path().as_os_str());
    send_message(&mut io::stdout(), &reply.map_err(io::Error::to_string))?;
    let directory = directory?;
    let stderr_path = directory.path().join("stderr");

    let (sender, events) = mpsc::channel();
    let job_sender = sender.clone();
    thread::spawn(move || {
        for job in io::stdin()
            .lines()
            .map_while(|line| serde_json::from_str(&line.ok()?).ok())
        {
            job_sender.send(Event::Job(job)).ok();
        }
        job_sender.send(Event::PipeClosed).ok();
    });
    while let Ok(Event::Job(job)) = events.recv() {
        let Some(result) = run_job(&job, &stderr_path, &sender, &events).transpose() else {
            break;
        };
        send_message(
            &mut io::stdout(),
            &result.map_err(|error| error.to_string()),
        )?;
    }
    Ok(())
}

/// Returns `None` if the job pipe is closed before the command exits.
fn run_job(
    job: &Job,
    stderr_path: &Path,
    sender: &Sender<Event>,
    events: &Receiver<Event>,
) -> io::Result<Option<RunResult>> {
    fs::write(stderr_path, "")?;
    let stderr = File::options().read(true).append(true).open(stderr_path)?;
    let stdout = File::create(&job.stdout_path)?;
    let get_output_bytes = || stdout.metadata().map_or(0, |metadata| metadata.len());
    let mut command = Command::new(&job.command[0]);
    command.args(&job.command[1..]);
    command.env("ONLINE_JUDGE", "1");
    command.stdin(File::open(&job.stdin_path)?);
    command.stdout(stdout.try_clone()?);
    command.stderr(stderr.try_clone()?);

    let start_time = Instant::now();
    let mut child = process::isolate_process(&mut command, job.limits.stack_bytes).spawn()?;
    let group_id = child.id();
    let sender = sender.clone();
    thread::spawn(move || {
        let result = process::wait_for_exit(&mut child).map(|()| child);
        sender.send(Event::Exited(result, Instant::now())).ok()
    });

    let mut exceeded_limit = None;
    let exit_event = loop {
        match events.recv_timeout(POLL_INTERVAL) {
            Ok(Event::Exited(child, end_time)) => break Some((child, end_time - start_time)),
            Ok(_) | Err(RecvTimeoutError::Disconnected) => break None,
            Err(RecvTimeoutError::Timeout) => {}
        }
        // A job without limits is being timed, so its resource usage is not polled.
        if exceeded_limit.is_none() && job.limits.memory_bytes.is_some() {
            let usage = process::get_current_usage(group_id);
            exceeded_limit =
                find_exceeded_limit(job.limits, start_time.elapsed(), usage, get_output_bytes());
            if exceeded_limit.is_some() {
                process::kill_group(group_id);
            }
        }
        if stderr
            .metadata()
            .is_ok_and(|metadata| metadata.len() > MAX_STDERR_BYTES)
        {
            stderr.set_len(0).ok();
        }
    };
    let Some((child, wall_time)) = exit_event else {
        process::kill_group(group_id);
        return Ok(None);
    };
    let (status, usage) = process::reap_group(child?)?;
    let status_termination = if status.success() {
        Termination::Success
    } else {
        Termination::Crash(status.to_string())
    };
    let exceeded_limit = exceeded_limit
        .or_else(|| find_exceeded_limit(job.limits, wall_time, usage, get_output_bytes()));
    Ok(Some(RunResult {
        termination: exceeded_limit.unwrap_or(status_termination),
        exit_code: status.code(),
        wall_time,
        peak_bytes: usage.memory_bytes,
        stderr_tail: read_tail(stderr)?,
    }))
}

fn find_exceeded_limit(
    limits: ResourceLimits,
    wall_time: Duration,
    usage: ResourceUsage,
    output_bytes: u64,
) -> Option<Termination> {
    let cpu_time = usage.cpu_time.unwrap_or(wall_time);
    let memory_bytes = usage.memory_bytes.unwrap_or(0);
    if limits.output_bytes.is_some_and(|max| output_bytes > max) {
        Some(Termination::OutputLimitExceeded)
    } else if limits.memory_bytes.is_some_and(|max| memory_bytes > max) {
        Some(Termination::MemoryLimitExceeded)
    } else if limits.cpu_time.is_some_and(|max| cpu_time > max) {
        Some(Termination::CpuTimeLimitExceeded)
    } else if limits.wall_time.is_some_and(|max| wall_time > max) {
        Some(Termination::WallTimeLimitExceeded)
    } else {
        None
    }
}

fn read_tail(mut file: File) -> io::Result<String> {
    let offset = file.metadata()?.len().saturating_sub(STDERR_TAIL_BYTES);
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = Vec::new();
    file.take(STDERR_TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
