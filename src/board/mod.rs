//! Boards, moves, and the board operations that need no search.

pub mod cantor;
pub mod cell_set;
pub mod goal;
pub mod moves;
pub mod path;
pub mod permutation;
pub mod puzzle;
pub mod shape;
pub mod state;
pub mod symmetry;
