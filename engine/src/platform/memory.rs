//! Hints for large tables that are read at random. They change no result, so their portable twins do nothing.
#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// Starts to load `place` into the cache.
#[inline(always)]
pub fn prefetch<T>(place: &T) {
    let place: *const T = place;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this instruction, and it reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(place.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every such CPU has this instruction, and it reads nothing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) place, options(nostack, readonly, preserves_flags));
    }
    let _ = place;
}

/// Asks Linux to back what is still untouched of `vector` with huge pages. With small ones, most reads would
/// also miss the TLB.
pub(crate) fn prefer_huge_pages<T>(vector: &mut Vec<T>) {
    advise(
        vector.as_mut_ptr().cast(),
        vector.capacity() * size_of::<T>(),
    );
}

/// Numbers that begin on a cache line, or on a huge page if they are many. A plain vector of a few megabytes would have
/// most of its length outside any whole one.
#[derive(Default)]
pub struct AlignedNumbers {
    padded: Vec<i16>,
    start: usize,
}

impl AlignedNumbers {
    /// So many zeros.
    pub fn zeros(count: usize) -> AlignedNumbers {
        let is_large = count * size_of::<i16>() >= HUGE_PAGE / 2;
        let alignment = if is_large { HUGE_PAGE } else { CACHE_LINE };
        let unit = alignment / size_of::<i16>();
        let mut padded = vec![0i16; unit + count.next_multiple_of(unit)];
        prefer_huge_pages(&mut padded);
        let start = padded.as_ptr().align_offset(alignment).min(unit);
        padded.truncate(start + count);
        AlignedNumbers { padded, start }
    }
}

impl Deref for AlignedNumbers {
    type Target = [i16];

    #[inline(always)]
    fn deref(&self) -> &[i16] {
        &self.padded[self.start..]
    }
}

impl DerefMut for AlignedNumbers {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i16] {
        &mut self.padded[self.start..]
    }
}

#[cfg(target_os = "linux")]
fn advise(start: *mut u8, length: usize) {
    const MADV_HUGEPAGE: i32 = 14;
    unsafe extern "C" {
        fn madvise(start: *mut std::ffi::c_void, length: usize, advice: i32) -> i32;
    }
    let skipped = start.align_offset(HUGE_PAGE);
    if let Some(rest) = length.checked_sub(skipped) {
        // SAFETY: the range lies inside the caller's allocation, and this advice alters no contents.
        unsafe {
            madvise(
                start.add(skipped).cast(),
                rest - rest % HUGE_PAGE,
                MADV_HUGEPAGE,
            )
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *mut u8, _: usize) {}
