//! Folders, gzip, bzip2 and zip: from an input to the plain streams inside it.

use crate::Input;
use bzip2::read::MultiBzDecoder;
use evalsmith_engine::Error;
use flate2::read::MultiGzDecoder;
use sha2::{Digest, Sha256};
use std::cell::Cell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use zip::ZipArchive;

/// Enough for a gzip in a zip in a zip.
const MAX_NESTING: usize = 3;

/// A file may unpack to this much, and to `MAX_RATIO` times its own size more. Real archives pack by less than 20.
const FREE_BYTES: u64 = 256 << 20;
const MAX_RATIO: u64 = 200;

/// Where a stream was found.
#[derive(Clone)]
pub(crate) struct Origin {
    /// As the user would write it.
    pub(crate) name: String,
    /// From the root, which shows the archive that a file belongs to.
    pub(crate) full_path: String,
    /// Whether it lay in a folder or a zip, where other things than games are to be expected.
    pub(crate) among_others: bool,
    nesting: usize,
    /// How many more bytes the outermost file may unpack to.
    allowance: Rc<Cell<u64>>,
}

pub(crate) trait Visitor {
    /// Reads one plain stream, and says whether it held games.
    fn stream(&mut self, origin: &Origin, bytes: &mut dyn Read) -> Result<bool, Error>;
    /// Decides whether a bad file ends the reading.
    fn bad_file(&mut self, error: Error) -> Result<(), Error>;
}

/// Visits every stream of the input, in the order of their names.
/// Returns the SHA-256 of the files that held games, end to end.
pub(crate) fn walk(input: &Input, visitor: &mut dyn Visitor) -> Result<String, Error> {
    let mut hash = Sha256::new();
    let origin = |path: &Path, among_others: bool| {
        let full_path = path.canonicalize().unwrap_or_default().display().to_string();
        Origin {
            name: path.display().to_string(),
            full_path,
            among_others,
            nesting: 0,
            allowance: Rc::new(Cell::new(FREE_BYTES)),
        }
    };
    if let Some(bytes) = input.bytes {
        open(&origin(&input.path, false), bytes, &mut hash, visitor)?;
    } else if input.path == Path::new("-") {
        let origin = Origin { name: "standard input".to_string(), ..origin(&input.path, false) };
        open(&origin, io::stdin().lock(), &mut hash, visitor)?;
    } else {
        let mut files = Vec::new();
        list(&input.path, &mut HashSet::new(), &mut files)?;
        for path in files {
            match File::open(&path) {
                Ok(file) => open(&origin(&path, path != input.path), file, &mut hash, visitor)?,
                Err(error) => visitor.bad_file(Error::at(path.display(), error))?,
            }
        }
    }
    Ok(format!("{:x}", hash.finalize()))
}

/// Litter of file managers and version control.
fn is_hidden(name: &str) -> bool {
    (name.starts_with('.') && name != "." && name != "..") || name == "__MACOSX"
}

/// Whether a folder or a wildcard leaves this file out: it is hidden, or one that evalsmith keeps while it works.
pub fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let stem = unnumbered.strip_suffix('.').filter(|_| unnumbered.len() < name.len()).unwrap_or(&name);
    is_hidden(&name)
        || [".partial", ".checkpoint"].iter().any(|ending| stem.ends_with(ending))
        || [".tmp", ".lock"].iter().any(|ending| name.ends_with(ending))
}

fn list(path: &Path, visited: &mut HashSet<PathBuf>, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    let failed = |error: io::Error| Error::at(path.display(), error);
    if !path.is_dir() {
        files.push(path.to_path_buf());
    } else if visited.insert(path.canonicalize().map_err(failed)?) {
        let mut entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(failed)?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries.iter().filter(|entry| !is_scratch(&entry.path())) {
            // Opening a pipe or a device would wait for ever.
            if entry.path().metadata().map_or(true, |found| found.is_file() || found.is_dir()) {
                list(&entry.path(), visited, files)?;
            }
        }
    }
    Ok(())
}

/// An outermost file, whose bytes are hashed and add to its allowance.
struct Hashing<'a, R>(R, Sha256, &'a Cell<u64>);

impl<R: Read> Read for Hashing<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.update(&buffer[..count]);
        self.2.set(self.2.get().saturating_add(MAX_RATIO * count as u64));
        Ok(count)
    }
}

/// Unpacked bytes, which use the allowance up.
struct Unpacked<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Unpacked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.set(self.1.get().saturating_sub(count as u64));
        if self.1.get() == 0 {
            let limit = format!(
                "it unpacks to more than {} MiB and {MAX_RATIO} times its size, as no real archive does",
                FREE_BYTES >> 20
            );
            return Err(io::Error::other(limit));
        }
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
        self.try_clone().ok().filter(|file| file.metadata().is_ok_and(|found| found.is_file()))
    }
}

fn open(origin: &Origin, source: impl Source, hash: &mut Sha256, visitor: &mut dyn Visitor) -> Result<(), Error> {
    let file = source.as_file();
    let mut hashing = Hashing(source, hash.clone(), &origin.allowance);
    match unpack(origin, &mut hashing, file, visitor) {
        Ok(false) => return Ok(()),
        Ok(true) => {}
        Err(error) => visitor.bad_file(error)?,
    }
    *hash = hashing.1;
    Ok(())
}

fn unpack(origin: &Origin, bytes: &mut dyn Read, file: Option<File>, visitor: &mut dyn Visitor) -> Result<bool, Error> {
    let failed = |error: io::Error| Error::at(&origin.name, describe(&error));
    let mut magic = Vec::new();
    bytes.take(4).read_to_end(&mut magic).map_err(failed)?;
    let (gzip, zip) = (magic.starts_with(&[0x1f, 0x8b]), magic == b"PK\x03\x04" || magic == b"PK\x05\x06");
    let bzip2 = matches!(magic[..], [b'B', b'Z', b'h', b'1'..=b'9']);
    let mut bytes = Cursor::new(magic).chain(bytes);
    if !gzip && !bzip2 && !zip {
        return visitor.stream(origin, &mut bytes);
    }
    if origin.nesting == MAX_NESTING {
        return Err(Error::at(&origin.name, format!("it is packed more than {MAX_NESTING} deep; unpack it first")));
    }
    let inner = Origin { nesting: origin.nesting + 1, ..origin.clone() };
    if !zip {
        let decoder: Box<dyn Read> =
            if gzip { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(MultiBzDecoder::new(bytes)) };
        let mut unpacked = Unpacked(decoder, &origin.allowance);
        let held_games = unpack(&inner, &mut unpacked, None, visitor)?;
        // Damage can make games look like something else, and only the checksum at the end tells.
        return io::copy(&mut unpacked, &mut io::sink()).map(|_| held_games).map_err(failed);
    }
    // A zip's directory is at its end, so a stream has to be kept somewhere first.
    let seekable = match file {
        Some(file) => io::copy(&mut bytes, &mut io::sink()).map(|_| file),
        None => tempfile::tempfile().and_then(|mut copy| io::copy(&mut bytes, &mut copy).map(|_| copy)),
    };
    unzip(&inner, seekable.map_err(failed)?, visitor)
}

fn unzip(origin: &Origin, file: impl Read + Seek, visitor: &mut dyn Visitor) -> Result<bool, Error> {
    let cut_off = |error| Error::at(&origin.name, format!("the zip is cut off or corrupt ({error})"));
    let mut zip = ZipArchive::new(io::BufReader::new(file)).map_err(cut_off)?;
    let mut names: Vec<String> = zip.file_names().map(str::to_string).collect();
    names.retain(|name| !name.ends_with('/') && !name.split(['/', '\\']).any(is_hidden));
    names.sort();
    let mut held_games = false;
    for name in names {
        let member = Origin {
            name: format!("{}/{}", origin.name, name.replace(char::is_control, "?")),
            full_path: format!("{}/{name}", origin.full_path),
            among_others: true,
            ..origin.clone()
        };
        let read = zip.by_name(&name).map_err(|error| Error::at(&member.name, error)).and_then(|bytes| {
            let mut bytes = Unpacked(bytes, &origin.allowance);
            let held = unpack(&member, &mut bytes, None, visitor)?;
            io::copy(&mut bytes, &mut io::sink())
                .map(|_| held)
                .map_err(|error| Error::at(&member.name, describe(&error)))
        });
        held_games |= read.or_else(|error| visitor.bad_file(error).map(|()| true))?;
    }
    Ok(held_games)
}

pub(crate) fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "the file is cut off; download it again".to_string(),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => format!("the file is corrupt or cut off ({error})"),
        _ => error.to_string(),
    }
}
