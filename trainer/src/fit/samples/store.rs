//! Blocks of packed samples: in memory while there is room, and then in a scratch file.

use evalsmith_engine::Error;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Samples in a full block: large enough for a disk, and small enough to shuffle well.
pub(super) const BLOCK: usize = 2048;

pub(crate) struct Block {
    pub(super) samples: usize,
    place: Place,
}

pub(crate) fn count<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> u64 {
    blocks.into_iter().map(|block| block.samples as u64).sum()
}

enum Place {
    Memory(Vec<u8>),
    Disk(u64),
}

pub(super) struct Store {
    sample_len: usize,
    folder: PathBuf,
    space: Mutex<Space>,
}

#[derive(Default)]
struct Space {
    /// Bytes of memory not yet used.
    room: usize,
    file: Option<File>,
    end: u64,
    /// Offsets of blocks that are no longer needed.
    free: Vec<u64>,
}

impl Store {
    pub(super) fn new(sample_len: usize, room: usize, folder: &Path) -> Store {
        Store {
            sample_len,
            folder: folder.to_path_buf(),
            space: Mutex::new(Space {
                room,
                ..Space::default()
            }),
        }
    }

    fn space(&self) -> MutexGuard<'_, Space> {
        self.space.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `access` with the scratch file at `offset`.
    fn at(
        &self,
        space: &mut Space,
        offset: u64,
        access: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), Error> {
        let attempt = || {
            let file = match &mut space.file {
                Some(file) => file,
                none => none.insert(tempfile::tempfile_in(&self.folder)?),
            };
            file.seek(SeekFrom::Start(offset))?;
            access(file)
        };
        attempt().map_err(|error| {
            Error::io(
                format!(
                    "the scratch file for positions, in {}",
                    self.folder.display()
                ),
                error,
            )
        })
    }

    fn put(&self, mut bytes: Vec<u8>) -> Result<Block, Error> {
        let samples = bytes.len() / self.sample_len;
        let mut space = self.space();
        if let Some(room) = space.room.checked_sub(bytes.len()) {
            space.room = room;
            bytes.shrink_to_fit();
            return Ok(Block {
                samples,
                place: Place::Memory(bytes),
            });
        }
        let offset = space.free.pop().unwrap_or(space.end);
        space.end = space.end.max(offset + (BLOCK * self.sample_len) as u64);
        self.at(&mut space, offset, |file| file.write_all(&bytes))?;
        Ok(Block {
            samples,
            place: Place::Disk(offset),
        })
    }

    pub(super) fn read<'a>(&self, block: &'a Block) -> Result<Cow<'a, [u8]>, Error> {
        match block.place {
            Place::Memory(ref bytes) => Ok(Cow::Borrowed(bytes)),
            Place::Disk(offset) => {
                let mut bytes = vec![0; block.samples * self.sample_len];
                self.at(&mut self.space(), offset, |file| {
                    file.read_exact(&mut bytes)
                })?;
                Ok(Cow::Owned(bytes))
            }
        }
    }

    /// Reads a block for the last time, and frees its place.
    pub(super) fn take(&self, block: Block) -> Result<Vec<u8>, Error> {
        match block.place {
            Place::Memory(bytes) => {
                self.space().room += bytes.len();
                Ok(bytes)
            }
            Place::Disk(offset) => {
                let bytes = self.read(&block)?.into_owned();
                self.space().free.push(offset);
                Ok(bytes)
            }
        }
    }
}

/// A growing list of samples.
#[derive(Default)]
pub(super) struct Pile {
    blocks: Vec<Block>,
    open: Vec<u8>,
}

impl Pile {
    #[inline]
    pub(super) fn push(
        &mut self,
        store: &Store,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> Result<(), Error> {
        if self.open.is_empty() {
            self.open.reserve_exact(BLOCK * store.sample_len);
        }
        write(&mut self.open);
        if self.open.len() == BLOCK * store.sample_len {
            self.blocks.push(store.put(std::mem::take(&mut self.open))?);
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.open.is_empty()
    }

    pub(super) fn close(mut self, store: &Store) -> Result<Vec<Block>, Error> {
        if !self.open.is_empty() {
            self.blocks.push(store.put(self.open)?);
        }
        Ok(self.blocks)
    }
}
