//! Construction, validation and inversion of permutations of `0..n`.

pub const FACTORIALS: [usize; 11] = [1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800];

/// Replaces each of `items` with its index in sorted order. If `items` are not distinct, the error
/// is the index of the first duplicate.
pub fn standardize_items<T: Ord>(items: &[T]) -> Result<Vec<u32>, usize> {
    let mut sorted: Vec<(&T, usize)> = items.iter().zip(0..).collect();
    sorted.sort_unstable();
    let duplicates = sorted
        .array_windows()
        .filter(|[left, right]| left.0 == right.0);
    if let Some(first_duplicate) = duplicates.map(|&[_, (_, index)]| index).min() {
        return Err(first_duplicate);
    }
    let mut permutation = vec![0; items.len()];
    for (sorted_index, &(_, index)) in sorted.iter().enumerate() {
        permutation[index] = sorted_index as u32;
    }
    Ok(permutation)
}

/// [`standardize_items`] without a sort or an allocation. Returns false, and leaves `permutation`
/// unchanged, unless `items` are distinct and in `0..64`.
pub fn standardize_small_items(items: &[i128], permutation: &mut Vec<u32>) -> bool {
    let mut item_set = 0u64;
    for &item in items {
        item_set |= u64::from((0..64).contains(&item)) << (item & 63);
    }
    if item_set.count_ones() as usize != items.len() {
        return false;
    }
    permutation.clear();
    permutation.extend(
        items
            .iter()
            .map(|&item| (item_set % (1 << item)).count_ones()),
    );
    true
}

/// Returns whether `items` contains each of `0..items.len()` exactly once.
#[inline(always)]
pub fn is_permutation(items: &[u32]) -> bool {
    if items.len() < 64 {
        let mut seen = 0u64;
        let mut all_bits = 0;
        for &item in items {
            seen |= 1 << (item % 64);
            all_bits |= item;
        }
        return all_bits < 64 && seen == (1 << items.len()) - 1;
    }
    let mut unseen = vec![true; items.len()];
    items
        .iter()
        .all(|&item| unseen.get_mut(item as usize).is_some_and(std::mem::take))
}

/// Returns the position of each item in `permutation`, indexed by item.
pub fn invert_permutation(permutation: &[u32]) -> Vec<usize> {
    let mut positions = vec![0; permutation.len()];
    for (position, &item) in permutation.iter().enumerate() {
        positions[item as usize] = position;
    }
    positions
}
