//! Progress indicators on standard error, for searches, table builds and races.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::cli::exit::print_to_stderr;
use crate::system::monitor::Progress;

/// A search shows no spinner until it has run for this long.
const SEARCH_SPINNER_DELAY: Duration = Duration::from_secs(1);
const SEARCH_SPINNER_INTERVAL: Duration = Duration::from_millis(100);
const RACE_SPINNER_INTERVAL: Duration = Duration::from_millis(200);
const RACE_LOG_INTERVAL: Duration = Duration::from_secs(5);

/// Writes to standard output, suspending the spinner during each write.
struct SuspendingWriter<'a>(&'a ProgressBar);

impl Write for SuspendingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Bypasses the line buffering of [`io::Stdout`], which would split each write at its last newline.
/// Answers are already buffered.
fn open_unbuffered_stdout() -> Box<dyn Write + Send> {
    #[cfg(unix)]
    if let Ok(handle) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(handle));
    }
    Box::new(io::stdout())
}

/// Calls `task` with standard output. If `shows_progress` is set and standard error is a terminal,
/// a spinner displays `progress` meanwhile.
pub fn run_with_search_progress<T>(
    progress: &Progress,
    shows_progress: bool,
    task: impl FnOnce(&mut (dyn Write + Send)) -> T,
) -> T {
    if !shows_progress || !io::stderr().is_terminal() {
        return task(&mut *open_unbuffered_stdout());
    }
    let spinner = &ProgressBar::hidden().with_style(ProgressStyle::default_spinner());
    let (stop_sender, stop_receiver) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || update_spinner(spinner, progress, stop_receiver));
        let result = task(&mut SuspendingWriter(spinner));
        drop(stop_sender);
        result
    })
}

/// Polls `progress` and updates `spinner` until `stop_receiver` is disconnected.
fn update_spinner(spinner: &ProgressBar, progress: &Progress, stop_receiver: Receiver<()>) {
    let mut last_idle_time = Instant::now();
    while stop_receiver.recv_timeout(SEARCH_SPINNER_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if !progress.is_searching.load(Relaxed) {
            last_idle_time = Instant::now();
            spinner.finish_and_clear();
            spinner.set_draw_target(ProgressDrawTarget::hidden());
        } else if last_idle_time.elapsed() > SEARCH_SPINNER_DELAY {
            if spinner.is_hidden() {
                spinner.reset();
                spinner.set_draw_target(ProgressDrawTarget::stderr());
            }
            let seconds = last_idle_time.elapsed().as_secs();
            spinner.set_message(format!("{seconds} s: {}", format_progress(progress)));
            spinner.tick();
        }
    }
    spinner.finish_and_clear();
}

fn format_progress(progress: &Progress) -> String {
    let expanded_count = HumanCount(progress.expanded_count.load(Relaxed));
    let bound = progress.bound.load(Relaxed);
    let mut status = match progress.table_depth.load(Relaxed) {
        0 if bound == 0 => "searching".into(),
        0 => format!("bound {bound} moves, {expanded_count} states expanded"),
        depth => format!("building a pattern database, depth {depth}"),
    };
    if progress.is_intractable.load(Relaxed) {
        status += "; --quick finds a short path in seconds";
    }
    status
}

/// Runs `task`, which calls its argument with each new status. The status is displayed by a spinner
/// if standard error is a terminal, and is otherwise logged periodically.
pub fn run_with_race_progress<T>(task: impl FnOnce(&dyn Fn(String)) -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")
        .expect("the template is valid");
    let spinner = &ProgressBar::new_spinner()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let (stop_sender, stop_receiver) = mpsc::channel::<()>();
    thread::scope(|scope| {
        if io::stderr().is_terminal() {
            spinner.enable_steady_tick(RACE_SPINNER_INTERVAL);
        } else {
            scope.spawn(move || {
                while stop_receiver.recv_timeout(RACE_LOG_INTERVAL)
                    == Err(RecvTimeoutError::Timeout)
                {
                    print_to_stderr(format_args!(
                        "ninegrid: {} s: {}",
                        spinner.elapsed().as_secs(),
                        spinner.message()
                    ));
                }
            });
        }
        let result = task(&|status| spinner.set_message(status));
        drop(stop_sender);
        result
    })
}
