//! A process-wide memory budget.
//!
//! Every large allocation first reserves its size here, and holds the [`Reservation`] for its
//! lifetime. A failed reservation leads to smaller tables or an error, never to an abort.

use std::hint::black_box;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const DEFAULT_LIMIT_MEGABYTES: u64 = 2048;

/// A reservation of at least this size is also checked against the allocator.
const MIN_PROBED_BYTES: usize = 4 << 20;
/// Bytes that such a reservation must leave for thread stacks and small allocations.
const HEADROOM_BYTES: usize = 32 << 20;

/// Clones share one budget.
#[derive(Clone)]
pub struct MemoryBudget {
    limit: usize,
    reserved_bytes: Arc<AtomicUsize>,
}

impl Default for MemoryBudget {
    fn default() -> MemoryBudget {
        MemoryBudget::new(DEFAULT_LIMIT_MEGABYTES)
    }
}

impl MemoryBudget {
    pub fn new(megabytes: u64) -> MemoryBudget {
        let bytes = megabytes.saturating_mul(1 << 20);
        MemoryBudget {
            limit: bytes.try_into().unwrap_or(usize::MAX),
            reserved_bytes: Arc::default(),
        }
    }

    /// The size of the budget, in bytes.
    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn get_available_bytes(&self) -> usize {
        self.limit - self.reserved_bytes.load(Relaxed)
    }

    /// Returns a reservation of 0 bytes, to be grown with [`Reservation::resize`].
    pub fn create_empty_reservation(&self) -> Reservation {
        Reservation {
            memory: self.clone(),
            bytes: 0,
        }
    }

    /// Returns `None` if the budget or the allocator cannot provide `bytes`.
    pub fn reserve(&self, bytes: usize) -> Option<Reservation> {
        let mut reservation = self.create_empty_reservation();
        reservation.resize(bytes).then_some(reservation)
    }
}

/// Counts against a [`MemoryBudget`] until it is dropped.
pub struct Reservation {
    memory: MemoryBudget,
    bytes: usize,
}

impl Reservation {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Returns `false`, and keeps the old size, if the budget or the allocator cannot provide
    /// `bytes`.
    pub fn resize(&mut self, bytes: usize) -> bool {
        if bytes > self.bytes && bytes >= MIN_PROBED_BYTES && !can_allocate(bytes) {
            return false;
        }
        let compute_total = |reserved_bytes: usize| {
            let total = (reserved_bytes - self.bytes).checked_add(bytes)?;
            (total <= self.memory.limit).then_some(total)
        };
        let is_within_limit = self
            .memory
            .reserved_bytes
            .try_update(Relaxed, Relaxed, compute_total)
            .is_ok();
        if is_within_limit {
            self.bytes = bytes;
        }
        is_within_limit
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.reserved_bytes.fetch_sub(self.bytes, Relaxed);
    }
}

/// Whether an allocation of `bytes + HEADROOM_BYTES` succeeds. Its pages are never touched, so the
/// probe uses no physical memory.
fn can_allocate(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_allocated = probe
        .try_reserve_exact(bytes.saturating_add(HEADROOM_BYTES))
        .is_ok();
    black_box(probe);
    is_allocated
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_share_the_limit_and_are_released_on_drop() {
        let memory = MemoryBudget::new(1);
        let mut first = memory.reserve(600_000).unwrap();
        assert!(memory.reserve(600_000).is_none());
        assert!(!first.resize(2 << 20) && first.bytes() == 600_000);
        drop(first);
        assert!(memory.reserve(1 << 20).is_some());
    }
}
