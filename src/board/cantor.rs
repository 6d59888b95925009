//! Cantor expansion: the 1-based lexicographic rank of a permutation, and its inverse.
//!
//! Each item's digit (its Lehmer code) is the number of smaller items after it. Read in the
//! factorial number system, the digits count the lexicographically smaller permutations.

/// The maximum permutation length for which every rank fits in a `u128`.
pub const MAX_EXACT_LENGTH: usize = 34;

/// Returns the rank of a `permutation` of `0..n`, where `n` is at most [`MAX_EXACT_LENGTH`].
pub fn rank_permutation(permutation: &[u32]) -> u128 {
    let mut smaller_permutation_count = 0;
    let mut unused_items = u64::MAX;
    for (index, &item) in permutation.iter().enumerate() {
        unused_items ^= 1 << item;
        let digit = (unused_items % (1 << item)).count_ones();
        let base = permutation.len() - index;
        smaller_permutation_count = smaller_permutation_count * base as u128 + digit as u128;
    }
    smaller_permutation_count + 1
}

/// Returns the permutation of `0..length` with `rank`, or `None` if `rank` is not in `1..=length!`.
pub fn unrank_permutation(length: usize, rank: u128) -> Option<Vec<u32>> {
    let mut quotient = rank.checked_sub(1)?;
    let mut permutation = vec![0; length];
    for index in (0..length).rev() {
        let base = (length - index) as u128;
        let digit = (quotient % base) as u32;
        quotient /= base;
        // Renumber the suffix so that exactly `digit` of its items are smaller than this one.
        permutation[index] = digit;
        for item in &mut permutation[index + 1..] {
            *item += u32::from(*item >= digit);
        }
    }
    (quotient == 0).then_some(permutation)
}

/// Returns the rank of a `permutation` of `0..n` modulo a positive `modulus`, in O(n log n) time.
pub fn compute_rank_modulo(permutation: &[u32], modulus: u64) -> u64 {
    let counts = vec![0; permutation.len()];
    let mut prefix_items = FenwickTree { counts };
    let mut rank = 0;
    for (index, &item) in permutation.iter().enumerate() {
        let digit = item - prefix_items.count_items_below(item as usize);
        prefix_items.insert_item(item as usize);
        let base = permutation.len() - index;
        rank = (rank * base as u128 + digit as u128) % modulus as u128;
    }
    (rank as u64 + 1) % modulus
}

/// A set of integers with O(log n) insertion and prefix counts.
struct FenwickTree {
    counts: Vec<u32>,
}

impl FenwickTree {
    fn insert_item(&mut self, item: usize) {
        let mut node = item + 1;
        while node < self.counts.len() {
            self.counts[node] += 1;
            node += node.isolate_lowest_one();
        }
    }

    fn count_items_below(&self, bound: usize) -> u32 {
        let mut count = 0;
        let mut node = bound;
        while node > 0 {
            count += self.counts[node];
            node &= node - 1;
        }
        count
    }
}
