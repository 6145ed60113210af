//! The numbered copies under which a file is kept when an output takes its name.

use super::Output;
use same_file::Handle;
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// `PATH.1`, `PATH.2` and so on.
fn names(path: &Path) -> impl Iterator<Item = PathBuf> {
    (1_u64..).map(|number| path.with_added_extension(number.to_string()))
}

fn is_taken(name: &Path) -> bool {
    name.symlink_metadata().is_ok()
}

pub(super) fn free_name(path: &Path) -> PathBuf {
    names(path)
        .find(|name| !is_taken(name))
        .expect("some number is free")
}

fn digest(path: &Path) -> io::Result<Vec<u8>> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hasher.finalize().to_vec())
}

/// Gives the file at `path` a numbered name, unless it is empty or has the bytes of `successor`.
pub(super) fn keep_if_different(path: &Path, successor: &Path) -> io::Result<()> {
    let length = match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
        found => found?.len(),
    };
    if length == 0 {
        return Ok(());
    }
    if length == successor.metadata()?.len() && digest(path).ok() == Some(digest(successor)?) {
        return Ok(());
    }
    let copy = free_name(path);
    // With a link the name is never without a file. Some file systems have no links.
    fs::hard_link(path, &copy).or_else(|_| fs::rename(path, &copy))
}

/// The file that has an output's name before the work begins.
pub struct Earlier {
    path: PathBuf,
    file: Handle,
}

impl Earlier {
    /// `None` if no plain file has that name.
    pub fn at(path: &Path) -> Option<Earlier> {
        // Opening a pipe would be noticed at its other end.
        if !path.is_file() {
            return None;
        }
        Some(Earlier {
            // A link's copy lies beside the file that it leads to.
            path: if path.is_symlink() {
                Output::target(path)
            } else {
                path.to_path_buf()
            },
            file: Handle::from_path(path).ok()?,
        })
    }

    /// The name that it had.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name under which it has been kept, if an output has taken its place.
    pub fn copy(&self) -> Option<PathBuf> {
        let is_this = |name: &Path| {
            name.is_file() && Handle::from_path(name).is_ok_and(|file| file == self.file)
        };
        if is_this(&self.path) {
            return None;
        }
        names(&self.path)
            .take_while(|name| is_taken(name))
            .find(|name| is_this(name))
    }
}
