//! A hint to the C library's allocator.
#![allow(unsafe_code)]

/// Hands the memory of players that have been dropped back to the system. glibc cannot fit an aligned table into the
/// hole that the last one left, and would keep hundreds of megabytes of such holes for each thread.
pub(crate) fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, touches only free memory, and may be called from any thread.
    unsafe {
        libc::malloc_trim(0);
    }
}
