//! One of the models that `evalsmith-models` ships. A package may have 10 MB, and all of them together have more.

/// The file `reversi-net.esm`.
pub static FILE: &[u8] = include_bytes!("reversi-net.esm");
