//! Formats the answers to Cantor rank queries.

use crate::board::cantor::{compute_rank_modulo, rank_permutation};
use crate::input::queries::Query;
use crate::output::writer::{push_number, push_number_line};

/// Appends one line. If `modulus` is `None`, the permutation must have at most
/// [`MAX_EXACT_LENGTH`](crate::board::cantor::MAX_EXACT_LENGTH) items.
pub fn write_answer(query: &Query, modulus: Option<u64>, out: &mut Vec<u8>) {
    if query.is_unrank {
        return push_number_line(out, query.permutation.iter().map(|item| item + 1));
    }
    match modulus {
        Some(modulus) => push_number(out, compute_rank_modulo(&query.permutation, modulus)),
        None => push_number(out, rank_permutation(&query.permutation)),
    }
    out.push(b'\n');
}
