//! The envelope of every stored file: a magic word, a version, and deflated frames under a running checksum.
//! This is the only module that knows bincode. The byte layout is in docs/binary-layout.md.

use evalsmith_engine::Error;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

/// The most that one frame may unpack to.
const MAX_FRAME: u64 = 256 << 20;
/// The most memory that a bincode value may claim.
const MAX_VALUE: usize = 64 << 20;

/// The kinds of stored file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Weights, and where they came from.
    Model,
    /// Replayed games, deduplicated and split.
    Dataset,
    /// A fit in progress.
    Checkpoint,
    /// An opening book.
    Book,
}

const KINDS: [(FileKind, &[u8; 8], &str); 4] = [
    (FileKind::Model, b"ESMODEL\0", "model"),
    (FileKind::Dataset, b"ESDATAS\0", "dataset"),
    (FileKind::Checkpoint, b"ESCHECK\0", "checkpoint"),
    (FileKind::Book, b"ESBOOK\0\0", "book"),
];

impl FileKind {
    /// The kind of the plain file at `path`, going by its magic word.
    pub fn of(path: &Path) -> Option<FileKind> {
        let mut magic = [0; 8];
        path.is_file().then(|| {
            File::open(path)
                .and_then(|mut file| file.read_exact(&mut magic))
                .ok()
        })??;
        FileKind::from_magic(&magic)
    }

    fn from_magic(magic: &[u8]) -> Option<FileKind> {
        KINDS.iter().find(|kind| kind.1 == magic).map(|kind| kind.0)
    }

    /// The format version that is written. All earlier ones are read too.
    fn version(self) -> u32 {
        match self {
            FileKind::Model | FileKind::Checkpoint => 3,
            FileKind::Dataset => 2,
            FileKind::Book => 1,
        }
    }

    /// The kind as a word.
    pub fn name(self) -> &'static str {
        KINDS[self as usize].2
    }
}

/// Writes a stored file.
pub struct FrameWriter<W> {
    out: W,
    checksum: Crc,
    compression: Compression,
}

impl<W: Write> FrameWriter<W> {
    /// Writes the header.
    pub fn new(out: W, kind: FileKind) -> io::Result<FrameWriter<W>> {
        let compression = match kind {
            FileKind::Model | FileKind::Book => Compression::default(),
            FileKind::Dataset => Compression::new(2),
            // Floats hardly compress, and a checkpoint is written after every epoch.
            FileKind::Checkpoint => Compression::none(),
        };
        let mut writer = FrameWriter {
            out,
            checksum: Crc::new(),
            compression,
        };
        writer.checked(&[KINDS[kind as usize].1, &kind.version().to_le_bytes()])?;
        Ok(writer)
    }

    fn checked(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        for part in parts {
            self.checksum.update(part);
            self.out.write_all(part)?;
        }
        self.out.write_all(&self.checksum.sum().to_le_bytes())
    }

    /// Adds a frame of bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() as u64 > MAX_FRAME {
            return Err(io::Error::other(format!(
                "a section is larger than {} MiB",
                MAX_FRAME >> 20
            )));
        }
        let mut encoder = DeflateEncoder::new(Vec::new(), self.compression);
        encoder.write_all(bytes)?;
        let packed = encoder.finish()?;
        self.checked(&[&(packed.len() as u32).to_le_bytes(), &packed])
    }

    /// Adds a frame that holds a value.
    pub fn value<T: Serialize>(&mut self, value: &T) -> io::Result<()> {
        self.bytes(
            &bincode::serde::encode_to_vec(value, bincode::config::standard())
                .map_err(io::Error::other)?,
        )
    }

    /// Marks the end.
    pub fn finish(mut self) -> io::Result<W> {
        self.checked(&[&[0; 4]])?;
        Ok(self.out)
    }
}

/// Reads a stored file. No frame is returned before its checksum has been checked.
pub struct FrameReader<R> {
    source: R,
    name: String,
    kind: FileKind,
    checksum: Crc,
}

impl FrameReader<io::BufReader<File>> {
    /// Opens a file and checks its header.
    pub fn open(path: &Path, kind: FileKind) -> Result<Self, Error> {
        let file = File::open(path).map_err(|error| Error::at(path.display(), error))?;
        FrameReader::new(io::BufReader::new(file), kind, &path.display().to_string())
    }
}

impl<R: Read> FrameReader<R> {
    /// Checks the header. Errors carry `name`.
    pub fn new(source: R, kind: FileKind, name: &str) -> Result<FrameReader<R>, Error> {
        let mut reader = FrameReader {
            source,
            name: name.to_string(),
            kind,
            checksum: Crc::new(),
        };
        let magic = reader.up_to(8)?;
        let cause = match FileKind::from_magic(&magic) {
            Some(found) if found == kind => None,
            Some(found) => Some(format!("this is a {}, not a {}", found.name(), kind.name())),
            None if magic.is_empty() => {
                Some(format!("the file is empty, so it is no {}", kind.name()))
            }
            None => Some(format!(
                "this is not an evalsmith {}: its magic word is wrong",
                kind.name()
            )),
        };
        if let Some(cause) = cause {
            return Err(Error::at(name, cause));
        }
        reader.checksum.update(&magic);
        let version = reader.number()?;
        let latest = kind.version();
        if !(1..=latest).contains(&version) {
            let cause = format!(
                "the {} has format version {version}, and this evalsmith reads up to version {latest}",
                kind.name()
            );
            return Err(Error::at(
                name,
                format!("{cause}; it is from a later release, or damaged"),
            ));
        }
        reader.check()?;
        Ok(reader)
    }

    /// An error that calls the file damaged.
    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(
            &self.name,
            format!("the {} is damaged: {cause}", self.kind.name()),
        )
    }

    fn too_large(&self) -> Error {
        self.damaged(format!("a section is larger than {} MiB", MAX_FRAME >> 20))
    }

    fn up_to(&mut self, count: u64) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        (&mut self.source)
            .take(count)
            .read_to_end(&mut bytes)
            .map_err(|error| Error::at(&self.name, error))?;
        Ok(bytes)
    }

    fn exactly(&mut self, count: u32) -> Result<Vec<u8>, Error> {
        let bytes = self.up_to(count.into())?;
        if bytes.len() == count as usize {
            Ok(bytes)
        } else {
            Err(self.damaged("it is cut off"))
        }
    }

    fn number(&mut self) -> Result<u32, Error> {
        let bytes = self.exactly(4)?;
        self.checksum.update(&bytes);
        Ok(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    fn check(&mut self) -> Result<(), Error> {
        if self.exactly(4)? == self.checksum.sum().to_le_bytes() {
            Ok(())
        } else {
            Err(self.damaged("its checksum is wrong"))
        }
    }

    /// The next frame, or `None` once at the end of a whole file.
    fn next(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let length = self.number()?;
        if u64::from(length) > MAX_FRAME + MAX_FRAME / 64 {
            return Err(self.too_large());
        }
        let packed = self.exactly(length)?;
        self.checksum.update(&packed);
        self.check()?;
        if length == 0 {
            return if self.up_to(1)?.is_empty() {
                Ok(None)
            } else {
                Err(self.damaged("there are extra bytes after its end"))
            };
        }
        let mut bytes = Vec::new();
        DeflateDecoder::new(&packed[..])
            .take(MAX_FRAME + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| self.damaged(error))?;
        if bytes.len() as u64 > MAX_FRAME {
            return Err(self.too_large());
        }
        Ok(Some(bytes))
    }

    /// The next frame's bytes.
    pub fn bytes(&mut self) -> Result<Vec<u8>, Error> {
        self.next()?
            .ok_or_else(|| self.damaged("a section is missing"))
    }

    /// The next frame's value.
    pub fn value<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        let bytes = self.bytes()?;
        match bincode::serde::decode_from_slice(
            &bytes,
            bincode::config::standard().with_limit::<MAX_VALUE>(),
        ) {
            Ok((value, used)) if used == bytes.len() => Ok(value),
            _ => Err(self.damaged("a section is malformed")),
        }
    }

    /// Checks that the file ends here.
    pub fn finish(mut self) -> Result<(), Error> {
        if self.next()?.is_none() {
            Ok(())
        } else {
            Err(self.damaged("it has a section too many"))
        }
    }
}
