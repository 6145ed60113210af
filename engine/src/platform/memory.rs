//! Hints for large tables that are read at random. They change no result, so their portable twins do nothing.
#![allow(unsafe_code)]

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
pub fn prefer_huge_pages<T>(vector: &mut Vec<T>) {
    advise(
        vector.as_mut_ptr().cast(),
        vector.capacity() * size_of::<T>(),
    );
}

/// A table that begins on a huge page. A vector of a few megabytes would have most of its length outside any whole one.
pub(crate) struct HugeTable<T> {
    padded: Vec<T>,
    start: usize,
}

impl<T: Clone + Default> HugeTable<T> {
    pub(crate) fn new(length: usize) -> HugeTable<T> {
        let page = HUGE_PAGE / size_of::<T>();
        let mut padded: Vec<T> = Vec::with_capacity(page + length.next_multiple_of(page));
        prefer_huge_pages(&mut padded);
        let start = padded.as_ptr().align_offset(HUGE_PAGE).min(page);
        padded.resize(start + length, T::default());
        HugeTable { padded, start }
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[T] {
        &self.padded[self.start..]
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [T] {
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
