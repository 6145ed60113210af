//! Choosing the instruction set once, and compiling whole functions for it.
#![allow(unsafe_code)]

use crate::Error;
use std::sync::OnceLock;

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

/// Defines the proof of some features, which only its `detect` makes.
macro_rules! instruction_set {
    ($name:ident, $arch:tt, $detected:ident, $($feature:tt)+) => {
        #[cfg(target_arch = $arch)]
        #[derive(Clone, Copy)]
        pub(crate) struct $name(());

        #[cfg(target_arch = $arch)]
        impl $name {
            fn detect() -> Option<Kernels> {
                ($(std::arch::$detected!($feature))&&+).then_some(Kernels::$name($name(())))
            }
        }

        #[cfg(target_arch = $arch)]
        impl Cpu for $name {
            #[inline(always)]
            fn run<R, F: FnOnce() -> R>(self, body: F) -> R {
                $(#[target_feature(enable = $feature)])+
                fn compiled<R, F: FnOnce() -> R>(body: F) -> R {
                    body()
                }
                // SAFETY: `self` exists only if `detect` found all of these features.
                unsafe { compiled(body) }
            }
        }
    };
}

instruction_set!(Avx2, "x86_64", is_x86_feature_detected, "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
instruction_set!(Avx512, "x86_64", is_x86_feature_detected, "avx2" "bmi1" "bmi2" "lzcnt" "popcnt"
    "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl" "avx512vnni");
instruction_set!(Neon, "aarch64", is_aarch64_feature_detected, "neon" "dotprod");

#[cfg(target_arch = "x86_64")]
impl Avx512 {
    /// Its features include those of [`Avx2`].
    #[inline(always)]
    pub(crate) fn avx2(self) -> Avx2 {
        Avx2(())
    }
}

/// One of the instruction sets that this machine has.
#[derive(Clone, Copy)]
pub(crate) enum Kernels {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// Names one instruction set to use in place of the fastest.
const VARIABLE: &str = "EVALSMITH_CPU";

impl Kernels {
    /// Those of this machine, with their names, from the slowest to the fastest.
    pub(crate) fn present() -> Vec<(&'static str, Kernels)> {
        let all = [
            ("portable", Some(Kernels::Portable(Portable))),
            #[cfg(target_arch = "x86_64")]
            ("avx2", Avx2::detect()),
            #[cfg(target_arch = "x86_64")]
            ("avx512", Avx512::detect()),
            #[cfg(target_arch = "aarch64")]
            ("neon", Neon::detect()),
        ];
        all.iter()
            .filter_map(|&(name, kernels)| Some((name, kernels?)))
            .collect()
    }

    fn wanted() -> Result<(&'static str, Kernels), Error> {
        let present = Kernels::present();
        let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
            return Ok(present[present.len() - 1]);
        };
        present
            .iter()
            .copied()
            .find(|kernels| name.eq_ignore_ascii_case(kernels.0))
            .ok_or_else(|| {
                let names: Vec<&str> = present.iter().map(|kernels| kernels.0).collect();
                Error::usage(format!(
                    "{} is {:?}, but this machine has only {}",
                    VARIABLE,
                    name,
                    names.join(", ")
                ))
            })
    }

    /// A wrong name leaves the portable ones. A program reports it by way of [`instruction_set`].
    #[inline]
    pub(crate) fn chosen() -> Kernels {
        static CHOSEN: OnceLock<Kernels> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            Kernels::wanted().map_or(Kernels::Portable(Portable), |kernels| kernels.1)
        })
    }
}

/// The name of the instruction set in use: the fastest that is there, unless `EVALSMITH_CPU` names another.
pub fn instruction_set() -> Result<&'static str, Error> {
    Kernels::wanted().map(|kernels| kernels.0)
}

/// Evaluates `$body` with `$cpu` bound to the chosen instruction set, or to that of `$kernels`.
macro_rules! with_cpu {
    ($cpu:ident => $body:expr) => {
        with_cpu!($crate::platform::cpu::Kernels::chosen(), $cpu => $body)
    };
    ($kernels:expr, $cpu:ident => $body:expr) => {
        match $kernels {
            $crate::platform::cpu::Kernels::Portable($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::platform::cpu::Kernels::Avx2($cpu) => with_cpu!(@run $cpu, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::platform::cpu::Kernels::Avx512($cpu) => with_cpu!(@run $cpu, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::platform::cpu::Kernels::Neon($cpu) => with_cpu!(@run $cpu, $body),
        }
    };
    (@run $cpu:ident, $body:expr) => {
        $crate::platform::cpu::Cpu::run($cpu, #[inline(always)] || $body)
    };
}

/// Calls `body`, compiled for the instruction set in use. Only what is inlined gains, so mark the closure and whatever
/// it calls `#[inline(always)]`. The result is the same, since Rust neither reorders nor fuses floating point.
#[inline(always)]
pub fn vectorised<R, F: FnOnce() -> R>(body: F) -> R {
    with_cpu!(_cpu => body())
}

/// Evaluates `$body` for each instruction set that this machine has.
#[allow(unused_macros)]
macro_rules! with_each_cpu {
    ($cpu:ident => $body:expr) => {
        for (_, kernels) in $crate::platform::cpu::Kernels::present() {
            with_cpu!(kernels, $cpu => $body);
        }
    };
}
