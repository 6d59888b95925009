//! IDA* with additive zero-aware pattern databases, for boards of up to 25 cells.
//!
//! [`solver`] raises the threshold, [`iteration`] searches within one threshold, and [`database`]
//! provides the admissible heuristic. [`fsm_pruner`] and [`transposition_table`] prune duplicate
//! nodes, and [`beam`] tries to end the final iteration early. [`builder`] computes the tables,
//! [`cache`] keeps them in memory, and [`stored`] keeps them on disk.

mod beam;
mod builder;
mod cache;
mod database;
mod expander;
mod fsm_pruner;
mod indexing;
mod iteration;
mod nodes;
mod partition;
mod root;
mod row_layout;
mod row_permuter;
mod scorer;
mod simd;
pub mod solver;
pub mod stored;
mod transposition_table;

pub use indexing::MAX_CELLS;
