//! From an input to its files.

use super::names::{is_scratch, original_of};
use super::origin::{Origin, Visitor};
use super::unpack::{FREE_BYTES, MAX_RATIO, unpack};
use crate::records::Input;
use evalsmith_engine::{CancelToken, Error};
use sha2::{Digest, Sha256};
use std::cell::Cell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Visits every stream of the input, in the order of their names.
/// Returns the SHA-256 of the files that held games, end to end.
pub(crate) fn walk(input: &Input, visitor: &mut dyn Visitor) -> Result<String, Error> {
    let mut hash = Sha256::new();
    let origin = |path: &Path, among_others: bool| {
        let full_path = path
            .canonicalize()
            .unwrap_or_default()
            .display()
            .to_string();
        Origin {
            name: path.display().to_string(),
            full_path,
            among_others,
            nesting: 0,
            allowance: Rc::new(Cell::new(FREE_BYTES)),
        }
    };
    if let Some(bytes) = input.bytes.as_deref() {
        open(
            &origin(&input.path, false),
            bytes,
            &input.cancel,
            &mut hash,
            visitor,
        )?;
    } else if input.path == Path::new("-") {
        let origin = Origin {
            name: "standard input".to_string(),
            ..origin(&input.path, false)
        };
        open(
            &origin,
            io::stdin().lock(),
            &input.cancel,
            &mut hash,
            visitor,
        )?;
    } else {
        let mut files = Vec::new();
        list(&input.path, &mut HashSet::new(), &mut files)?;
        let (copies, files): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|path| *path != input.path && original_of(path).is_some());
        if let Some(first) = copies.first() {
            visitor.copies(&first.display().to_string(), copies.len())?;
        }
        for path in files {
            match File::open(&path) {
                Ok(file) => open(
                    &origin(&path, path != input.path),
                    file,
                    &input.cancel,
                    &mut hash,
                    visitor,
                )?,
                Err(error) => visitor.bad_file(Error::io(path.display(), error))?,
            }
        }
    }
    Ok(format!("{:x}", hash.finalize()))
}

fn list(
    path: &Path,
    visited: &mut HashSet<PathBuf>,
    files: &mut Vec<PathBuf>,
) -> Result<(), Error> {
    let failed = |error: io::Error| Error::io(path.display(), error);
    if !path.is_dir() {
        files.push(path.to_path_buf());
    } else if visited.insert(path.canonicalize().map_err(failed)?) {
        let mut entries = fs::read_dir(path)
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
            .map_err(failed)?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries.iter().filter(|entry| !is_scratch(&entry.path())) {
            // Opening a pipe or a device would wait for ever.
            if entry
                .path()
                .metadata()
                .map_or(true, |found| found.is_file() || found.is_dir())
            {
                list(&entry.path(), visited, files)?;
            }
        }
    }
    Ok(())
}

/// An outermost file, whose bytes are hashed and add to its allowance.
struct Hashing<'a, R> {
    bytes: R,
    hash: Sha256,
    allowance: &'a Cell<u64>,
    cancel: &'a CancelToken,
}

impl<R: Read> Read for Hashing<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        let count = self.bytes.read(buffer)?;
        self.hash.update(&buffer[..count]);
        self.allowance.set(
            self.allowance
                .get()
                .saturating_add(MAX_RATIO * count as u64),
        );
        Ok(count)
    }
}

/// A source that may be able to start again, as a zip needs.
trait Source: Read {
    fn as_file(&self) -> Option<File> {
        None
    }
}

impl Source for &[u8] {}
impl Source for io::StdinLock<'_> {}
impl Source for File {
    fn as_file(&self) -> Option<File> {
        self.try_clone()
            .ok()
            .filter(|file| file.metadata().is_ok_and(|found| found.is_file()))
    }
}

fn open(
    origin: &Origin,
    source: impl Source,
    cancel: &CancelToken,
    hash: &mut Sha256,
    visitor: &mut dyn Visitor,
) -> Result<(), Error> {
    let file = source.as_file();
    let mut hashing = Hashing {
        bytes: source,
        hash: hash.clone(),
        allowance: &origin.allowance,
        cancel,
    };
    match unpack(origin, &mut hashing, file, visitor) {
        Ok(false) => return Ok(()),
        Ok(true) => {}
        Err(error) => cancel.check().and_then(|()| visitor.bad_file(error))?,
    }
    *hash = hashing.hash;
    Ok(())
}
