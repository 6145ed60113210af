//! Compiling a loop for wider vectors than every x86-64 CPU has. The portable twin is the same code, and the results
//! are the same, since Rust neither reorders nor fuses operations in floating point.
//!
//! Only what is inlined gains, so mark the closure and whatever it calls `#[inline(always)]`.
#![allow(unsafe_code)]

/// Calls `body`, compiled for AVX2 if the CPU has it.
#[inline(always)]
pub(super) fn up_to_avx2(body: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn compiled(body: impl FnOnce()) {
            body()
        }
        // SAFETY: the feature was detected above.
        return unsafe { compiled(body) };
    }
    body()
}

/// The same for AVX-512, or else AVX2.
#[inline(always)]
pub(super) fn up_to_avx512(body: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") {
        #[target_feature(enable = "avx512bw,avx512vl")]
        fn compiled(body: impl FnOnce()) {
            body()
        }
        // SAFETY: the features were detected above.
        return unsafe { compiled(body) };
    }
    up_to_avx2(body)
}
