//! Huge pages, prefaulting and prefetching for large randomly accessed tables.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

const HUGE_PAGE_BYTES: usize = 2 << 20;
/// Below this size, zeroing a huge page costs more than it saves.
const HUGE_PAGE_THRESHOLD_BYTES: usize = HUGE_PAGE_BYTES / 4;

/// A slice backed by transparent huge pages where they are available, to reduce TLB misses.
pub struct HugePageSlice<T> {
    /// The slice is `items[range]`. The rest is padding up to huge page boundaries.
    items: Vec<T>,
    range: std::ops::Range<usize>,
}

impl<T> Default for HugePageSlice<T> {
    fn default() -> Self {
        HugePageSlice {
            items: Vec::new(),
            range: 0..0,
        }
    }
}

impl<T: Zeroable> HugePageSlice<T> {
    /// Allocates `length` zeroed items. Returns `None` if the allocation fails.
    pub fn try_zeroed(length: usize) -> Option<HugePageSlice<T>> {
        let bytes = length.checked_mul(size_of::<T>())?;
        if bytes < HUGE_PAGE_THRESHOLD_BYTES {
            let items = bytemuck::try_zeroed_vec(length).ok()?;
            return Some(HugePageSlice {
                items,
                range: 0..length,
            });
        }
        let padded_bytes = (bytes + size_of::<T>()).next_multiple_of(HUGE_PAGE_BYTES);
        let items: Vec<T> =
            bytemuck::try_zeroed_vec((padded_bytes + HUGE_PAGE_BYTES).div_ceil(size_of::<T>()))
                .ok()?;
        let address = items.as_ptr() as usize;
        let aligned_address = address.next_multiple_of(HUGE_PAGE_BYTES);
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies inside `items`, and this advice changes no contents.
        unsafe {
            libc::madvise(aligned_address as *mut _, padded_bytes, libc::MADV_HUGEPAGE);
        }
        let start = (aligned_address - address).div_ceil(size_of::<T>());
        Some(HugePageSlice {
            items,
            range: start..start + length,
        })
    }
}

impl<T> Deref for HugePageSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[self.range.clone()]
    }
}

impl<T> DerefMut for HugePageSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.range.clone()]
    }
}

/// Reserves `capacity` items in the empty `vector` and prefaults its pages, which is several times
/// as fast as taking one page fault per page.
pub fn reserve_pages<T>(vector: &mut Vec<T>, capacity: usize) {
    vector.reserve_exact(capacity);
    #[cfg(target_os = "linux")]
    {
        const PAGE_BYTES: usize = 4096;
        let spare_range = vector.spare_capacity_mut().as_mut_ptr_range();
        let start = (spare_range.start as usize).next_multiple_of(PAGE_BYTES);
        let length = (spare_range.end as usize).saturating_sub(start) / PAGE_BYTES * PAGE_BYTES;
        // SAFETY: the range lies inside the spare capacity of `vector`, and this advice changes no
        // contents.
        unsafe { libc::madvise(start as *mut _, length, libc::MADV_POPULATE_WRITE) };
    }
}

/// Prefetches `table[index]` into the CPU cache. `index` may be out of bounds.
#[inline(always)]
pub fn prefetch<T>(table: &[T], index: usize) {
    let address = table.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes nothing and never faults, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
