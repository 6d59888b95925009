//! An exact solver of the 8-puzzle, the 15-puzzle and sliding puzzles of any other size.
//!
//! ```
//! use ninegrid::{Board, Move, Solver};
//!
//! let start: Board = "1 2 3 / 0 8 4 / 7 6 5".parse()?;
//! let goal = Board::new(3, 3, [1, 0, 3, 8, 2, 4, 7, 6, 5])?;
//! let mut solver = Solver::new();
//! assert_eq!(solver.moves(&start, &goal)?, Some(2));
//! assert_eq!(solver.path(&start, &goal, Move::ALL)?, Some(vec![Move::Right, Move::Up]));
//! # Ok::<(), ninegrid::Error>(())
//! ```
//!
//! [`solve_text`] processes a complete input, as the `ninegrid` command does. [`rank`] and
//! [`unrank`] implement Cantor expansion. `default-features = false` omits the command-line code.
#![warn(missing_docs)]
// Without the `cli` feature, the formats that only its options select are unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

// Each module depends only on those listed after it. `pipeline` is the top-level loop.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

mod api;

#[cfg(feature = "cli")]
#[allow(missing_docs, reason = "exported only for the benchmarks")]
mod tools;

mod pipeline;

mod answer;

mod bulk;

mod problem;

mod output;

mod input;

mod search;

mod board;

mod system;

#[cfg(all(any(test, fuzzing), feature = "cli"))]
#[doc(hidden)]
pub mod properties;

#[cfg(test)]
#[path = "../tests/suite/oracle.rs"]
#[allow(dead_code, reason = "the integration tests use the remaining items")]
mod oracle;

/// Exported for the benchmarks.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use tools::process;

pub use api::{Board, Error, Limit, Solver, rank, solve_text, unrank};
pub use board::moves::Move;
pub use board::path::format_path;
pub use input::error::InputError;
