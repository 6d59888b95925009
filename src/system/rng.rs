//! A seeded random number generator. It uses only fixed-width arithmetic, so a seed produces the
//! same sequence on every platform.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// Each `stream` of a `seed` is an independent sequence.
    pub fn new(seed: u64, stream: u64) -> Rng {
        let key = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Rng(Xoshiro256PlusPlus::seed_from_u64(key.wrapping_add(stream)))
    }

    /// Draws uniformly from `0..length`.
    pub fn draw_index(&mut self, length: usize) -> usize {
        take_digit(&mut self.0.next_u64(), length)
    }

    pub fn choose_item<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.draw_index(items.len()))
    }

    /// Draws from `min..=max`, with a bias toward small sizes, which expose most bugs.
    pub fn draw_size(&mut self, min: usize, max: usize) -> usize {
        let shift = self.draw_index((max - min).max(1).ilog2().max(1) as usize);
        min + self.draw_index(((max - min) >> shift) + 1)
    }

    /// Fills `items` with a uniform permutation of `0..items.len()` (Fisher-Yates shuffle).
    #[inline]
    pub fn fill_permutation(&mut self, items: &mut [u32]) {
        let mut fraction = self.0.next_u64();
        for item in 0..items.len() {
            // The first ten indexes consume only 22 bits, so they share one draw.
            if item >= 10 {
                fraction = self.0.next_u64();
            }
            let index = take_digit(&mut fraction, item + 1);
            items[item] = items[index];
            items[index] = item as u32;
        }
    }
}

/// Removes and returns the leading digit, in `base`, of the 64-bit fixed-point `fraction`.
#[inline]
fn take_digit(fraction: &mut u64, base: usize) -> usize {
    let product = *fraction as u128 * base as u128;
    *fraction = product as u64;
    (product >> 64) as usize
}
