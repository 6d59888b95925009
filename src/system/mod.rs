//! System resources: memory, threads, time, random numbers, processes and files. All `unsafe` code
//! is here.

#[cfg(feature = "cli")]
pub mod atomic_file;
pub mod memory;
pub mod monitor;
pub mod pages;
#[cfg(feature = "cli")]
pub mod process;
pub mod rng;
pub mod simd;
pub mod stdin;
pub mod table_file;
pub mod threads;
pub mod ticket_lock;

use std::path::PathBuf;
use std::time::Duration;

use memory::MemoryBudget;
use monitor::{CancellationToken, Progress};
use threads::Threads;

/// The limits and state shared by all searches of one run.
#[derive(Default)]
pub struct Resources {
    pub memory: MemoryBudget,
    pub threads: Threads,
    /// The time limit per case. Zero disables it; `None` selects the default for the board's size.
    pub time_limit: Option<Duration>,
    /// Locates the stored pattern databases. With `None`, no table file is read.
    pub find_cache_directory: Option<fn() -> Option<PathBuf>>,
    pub progress: Progress,
    pub cancellation: CancellationToken,
    /// Receives each warning. With `None`, warnings are discarded.
    pub print_warning: Option<fn(&str)>,
    /// Receives each line of a traced search.
    pub print_trace: Option<fn(&str)>,
}
