//! The bulk path, for long inputs of small boards. Its answers are identical to the scalar path's.
//!
//! [`parallel_chunks`] distributes the input's chunks over threads. Each chunk has four stages:
//!
//! 1. [`chunk_processor`] verifies that its cases share one [`layout`], after [`normalization`] if
//!    necessary, and advances the scalar reader past them. Only this stage runs in input order.
//!    Without a layout, it verifies the [`speculation`] that has parsed the chunk in parallel.
//! 2. [`layout`] gathers the cells of a batch of cases.
//! 3. [`simd_ranker`] validates and ranks the batch, and [`distance_table`] provides the distances.
//!    [`shape_solver`] has other backends for problems that need no distance.
//! 4. [`next_move_table`] traces the paths, if required, and [`preformatted`] formats the answers.
//!    Any other output form gets them one at a time, through its presenter.
//!
//! The scalar reader parses all text without a fixed layout, and reports every input error.

mod chunk_processor;
mod compaction;
mod distance_table;
mod layout;
mod layout_inference;
mod next_move_table;
mod normalization;
pub mod parallel_chunks;
mod parity_checker;
mod preformatted;
pub mod scalar_ranker;
mod shape_solver;
mod simd_ranker;
pub mod single_case_table;
pub mod solver;
pub mod speculation;

pub use distance_table::CASE_COUNT_THRESHOLD;
