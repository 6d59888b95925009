//! The library's public API.

mod board;
mod error;
mod solver;

use std::io::{Read, Write};

pub use board::Board;
pub use error::{Error, Limit};
pub use solver::Solver;

use crate::board::{cantor, permutation};

/// Answers each start and goal pair in `input`, as `ninegrid` does with no options. `input` and
/// `output` are buffered internally.
///
/// ```
/// let mut answers = Vec::new();
/// ninegrid::solve_text(&b"283104765 123804765\n213456780 123456780\n"[..], &mut answers)?;
/// assert_eq!(answers, b"4\nImpossible\n");
/// # Ok::<(), ninegrid::Error>(())
/// ```
pub fn solve_text(input: impl Read + Send, output: impl Write + Send) -> Result<(), Error> {
    Solver::new().solve_text(input, output)
}

/// Returns the 1-based lexicographic rank of `items` among their permutations.
///
/// Returns `None` if `items` contains a duplicate or has more than 34 elements.
///
/// ```
/// assert_eq!(ninegrid::rank(&[3, 1, 2]), Some(5));
/// assert_eq!(ninegrid::rank(&["b", "a"]), Some(2));
/// ```
pub fn rank<T: Ord>(items: &[T]) -> Option<u128> {
    if items.len() > cantor::MAX_EXACT_LENGTH {
        return None;
    }
    Some(cantor::rank_permutation(
        &permutation::standardize_items(items).ok()?,
    ))
}

/// Returns the permutation of `1..=item_count` with the given [`rank`].
///
/// Returns `None` if `rank` is out of range or `item_count` exceeds 34.
///
/// ```
/// assert_eq!(ninegrid::unrank(3, 5), Some(vec![3, 1, 2]));
/// assert_eq!(ninegrid::unrank(3, 7), None);
/// ```
pub fn unrank(item_count: usize, rank: u128) -> Option<Vec<u32>> {
    if item_count > cantor::MAX_EXACT_LENGTH {
        return None;
    }
    let permutation = cantor::unrank_permutation(item_count, rank)?;
    Some(permutation.iter().map(|item| item + 1).collect())
}
