//! The settings and the outcome of reading one input.

use std::collections::BTreeMap;

/// What to do about bad input.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// The first bad record is an error, where it would be skipped and counted.
    pub strict: bool,
    /// A bad file is reported, where it would be an error. What was whole in it is used.
    pub keep_going: bool,
}

/// What one input gave.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Sound records.
    pub records: u64,
    /// Records that were skipped.
    pub rejected: u64,
    /// Those, by cause.
    pub skipped: BTreeMap<&'static str, u64>,
    /// Bad files that were passed over.
    pub bad_files: u64,
    /// Files that hold no games, or those of another game, size or rule.
    pub other_files: u64,
    /// The formats found.
    pub formats: Vec<&'static str>,
    /// The SHA-256 of the files that held games, end to end.
    pub sha256: String,
}
