//! Fuzz targets. Each hands its bytes to a family of parsers, and then uses what they accept.

mod archives;
mod protocols;
#[cfg(unix)]
mod replies;
mod requests;
mod stored;
mod texts;

use std::path::PathBuf;
use tempfile::TempDir;

/// A family of parsers.
pub struct Target {
    /// What `fuzz/run` calls it.
    pub name: &'static str,
    /// Panics on a fault, and says whether some parser accepted the bytes.
    pub run: fn(&[u8]) -> bool,
    /// Sound inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// All targets.
pub static TARGETS: &[Target] = &[
    Target {
        name: "archives",
        run: archives::run,
        seeds: archives::seeds,
    },
    Target {
        name: "texts",
        run: texts::run,
        seeds: texts::seeds,
    },
    Target {
        name: "stored",
        run: stored::run,
        seeds: stored::seeds,
    },
    Target {
        name: "protocols",
        run: protocols::run,
        seeds: protocols::seeds,
    },
    #[cfg(unix)]
    Target {
        name: "replies",
        run: replies::run,
        seeds: replies::seeds,
    },
    Target {
        name: "requests",
        run: requests::run,
        seeds: requests::seeds,
    },
];

/// A file with these bytes, in a folder that goes when it is dropped.
fn file(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("that folder is writable");
    (folder, path)
}
