//! Choosing the instruction set once, and compiling whole functions for it.
#![allow(unsafe_code)]

/// Proof that an instruction set is there. Kernels are methods on these zero-sized values.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// Calls `body` in a function compiled for this instruction set. Only what is inlined into that
    /// function gains, so mark the closure and whatever it calls `#[inline(always)]`.
    fn run<R, F: FnOnce() -> R>(self, body: F) -> R;
}

/// Any CPU.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn run<R, F: FnOnce() -> R>(self, body: F) -> R {
        body()
    }
}

/// x86-64 with AVX2, BMI1, BMI2, LZCNT and POPCNT. Only `detect` makes one.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    #[inline]
    pub(crate) fn detect() -> Option<Avx2> {
        static PRESENT: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
        let present = *PRESENT.get_or_init(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        });
        present.then_some(Avx2(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    #[inline(always)]
    fn run<R, F: FnOnce() -> R>(self, body: F) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn compiled<R, F: FnOnce() -> R>(body: F) -> R {
            body()
        }
        // SAFETY: `self` exists only if `detect` found all of these features.
        unsafe { compiled(body) }
    }
}

/// Evaluates `$body` with `$cpu` bound to the best instruction set of this machine.
macro_rules! with_cpu {
    ($cpu:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match $crate::platform::cpu::Avx2::detect() {
            Some($cpu) => $crate::platform::cpu::Cpu::run(
                $cpu,
                #[inline(always)]
                || $body,
            ),
            None => {
                let $cpu = $crate::platform::cpu::Portable;
                $body
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = {
            let $cpu = $crate::platform::cpu::Portable;
            $body
        };
        result
    }};
}
