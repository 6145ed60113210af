//! What the engine takes from the machine.

#[macro_use]
pub(crate) mod cpu;

pub(crate) mod arithmetic;
mod cancel;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod random;
#[cfg(test)]
mod tests;

pub use self::cancel::CancelToken;
pub use self::cpu::{instruction_set, vectorised};
pub use self::error::{Error, ErrorKind};
pub(crate) use self::memory::prefer_huge_pages;
pub use self::memory::{AlignedNumbers, prefetch};
pub use self::random::{Random, mix};
