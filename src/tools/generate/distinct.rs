//! Samples cases without replacement, and restarts once all have been drawn.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::system::rng::Rng;
use crate::tools::generate::error::GenerateError;
use crate::tools::generate::sampler::CaseSampler;
use crate::tools::test_case::OwnedPuzzle;

/// If one of `n` cases is unseen, `n * DRAWS_PER_CASE` draws miss it with probability 2e-9.
const DRAWS_PER_CASE: usize = 20;
/// A pool's hash set is cleared at this size, to bound memory use.
const MAX_SEEN_HASHES: usize = 1 << 22;

/// The cases at `depth`, or at any depth if it is `None`.
struct CasePool {
    depth: Option<u32>,
    seen_hashes: FxHashSet<u64>,
}

impl CasePool {
    fn new(depth: Option<u32>) -> CasePool {
        CasePool {
            depth,
            seen_hashes: FxHashSet::default(),
        }
    }

    /// Overwrites `puzzle` with an unseen case. Returns `false` if the pool is exhausted.
    fn redraw_puzzle(
        &mut self,
        sampler: &CaseSampler,
        puzzle: &mut OwnedPuzzle,
        rng: &mut Rng,
    ) -> Result<bool, GenerateError> {
        if self.seen_hashes.len() == MAX_SEEN_HASHES {
            self.seen_hashes.clear();
        }
        for _ in 0..DRAWS_PER_CASE * (self.seen_hashes.len() + 1) {
            match self.depth {
                Some(depth) if !sampler.redraw_at_depth(puzzle, depth, rng)? => return Ok(false),
                Some(_) => {}
                None => sampler.redraw_puzzle(puzzle, rng)?,
            }
            if self.seen_hashes.insert(FxBuildHasher.hash_one(&*puzzle)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

pub struct DistinctSampler<'a> {
    sampler: &'a CaseSampler<'a>,
    depth_range: Option<RangeInclusive<u32>>,
    /// The pools that may still have an unseen case.
    active_pools: Vec<CasePool>,
    exhausted_pools: Vec<CasePool>,
}

impl<'a> DistinctSampler<'a> {
    pub fn new(sampler: &'a CaseSampler<'a>, depth_range: Option<RangeInclusive<u32>>) -> Self {
        let active_pools = match depth_range.clone() {
            Some(depths) => depths.map(Some).map(CasePool::new).collect(),
            None => vec![CasePool::new(None)],
        };
        DistinctSampler {
            sampler,
            depth_range,
            active_pools,
            exhausted_pools: Vec::new(),
        }
    }

    /// Overwrites `puzzle` with the next case. Its depth is uniform among those with unseen cases.
    pub fn redraw_puzzle(
        &mut self,
        puzzle: &mut OwnedPuzzle,
        rng: &mut Rng,
    ) -> Result<(), GenerateError> {
        loop {
            if self.active_pools.is_empty() {
                self.active_pools = std::mem::take(&mut self.exhausted_pools);
            }
            let index = match (self.active_pools.len(), &self.depth_range) {
                (0, Some(range)) => return Err(GenerateError::from_empty_depth_range(range)),
                (0, None) => unreachable!("the pool of all depths always has a case"),
                (1, _) => 0,
                (pool_count, _) => rng.draw_index(pool_count),
            };
            if self.active_pools[index].redraw_puzzle(self.sampler, puzzle, rng)? {
                return Ok(());
            }
            let mut pool = self.active_pools.remove(index);
            if !pool.seen_hashes.is_empty() {
                pool.seen_hashes.clear();
                self.exhausted_pools.push(pool);
            }
        }
    }
}
