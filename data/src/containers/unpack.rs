//! From a file to the plain streams inside it: gzip, bzip2 and zip.

use super::names::{is_copy_among, is_hidden};
use super::origin::{Origin, Visitor};
use crate::text::describe;
use bzip2::read::MultiBzDecoder;
use evalsmith_engine::Error;
use flate2::read::MultiGzDecoder;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use zip::ZipArchive;

/// Enough for a gzip in a zip in a zip.
const MAX_NESTING: usize = 3;

/// A zip up to this size needs no temporary file, which a browser does not have.
const ZIP_IN_MEMORY: usize = 8 << 20;

/// A file may unpack to this much, and to `MAX_RATIO` times its own size more. Real archives pack by less than 20.
pub(super) const FREE_BYTES: u64 = 256 << 20;
pub(super) const MAX_RATIO: u64 = 200;

/// Unpacked bytes, which use the allowance up.
struct Unpacked<'a, R> {
    bytes: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Unpacked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.allowance
            .set(self.allowance.get().saturating_sub(count as u64));
        if self.allowance.get() == 0 {
            let limit = format!(
                "it unpacks to more than {} MiB and {MAX_RATIO} times its size, as no real archive does",
                FREE_BYTES >> 20
            );
            return Err(io::Error::other(limit));
        }
        Ok(count)
    }
}

pub(super) fn unpack(
    origin: &Origin,
    bytes: &mut dyn Read,
    file: Option<File>,
    visitor: &mut dyn Visitor,
) -> Result<bool, Error> {
    let failed = |error: io::Error| Error::at(&origin.name, describe(&error));
    let mut magic = Vec::new();
    bytes.take(4).read_to_end(&mut magic).map_err(failed)?;
    let gzip = magic.starts_with(&[0x1f, 0x8b]);
    let zip = magic == b"PK\x03\x04" || magic == b"PK\x05\x06";
    let bzip2 = matches!(magic[..], [b'B', b'Z', b'h', b'1'..=b'9']);
    let mut bytes = Cursor::new(magic).chain(bytes);
    if !gzip && !bzip2 && !zip {
        return visitor.stream(origin, &mut bytes);
    }
    if origin.nesting == MAX_NESTING {
        return Err(Error::at(
            &origin.name,
            format!("it is packed more than {MAX_NESTING} deep; unpack it first"),
        ));
    }
    let inner = Origin {
        nesting: origin.nesting + 1,
        ..origin.clone()
    };
    if !zip {
        let decoder: Box<dyn Read> = if gzip {
            Box::new(MultiGzDecoder::new(bytes))
        } else {
            Box::new(MultiBzDecoder::new(bytes))
        };
        let mut unpacked = Unpacked {
            bytes: decoder,
            allowance: &origin.allowance,
        };
        let held_games = unpack(&inner, &mut unpacked, None, visitor)?;
        // Damage can make games look like something else, and only the checksum at the end tells.
        return io::copy(&mut unpacked, &mut io::sink())
            .map(|_| held_games)
            .map_err(failed);
    }
    // A zip's directory is at its end, so a stream has to be kept somewhere first.
    match file {
        Some(file) => unzip(
            &inner,
            io::copy(&mut bytes, &mut io::sink())
                .map(|_| file)
                .map_err(failed)?,
            visitor,
        ),
        None => {
            let mut copy = tempfile::spooled_tempfile(ZIP_IN_MEMORY);
            io::copy(&mut bytes, &mut copy).map_err(failed)?;
            unzip(&inner, copy, visitor)
        }
    }
}

fn unzip(
    origin: &Origin,
    file: impl Read + Seek,
    visitor: &mut dyn Visitor,
) -> Result<bool, Error> {
    let cut_off = |error| {
        Error::at(
            &origin.name,
            format!("the zip is cut off or corrupt ({error})"),
        )
    };
    let mut zip = ZipArchive::new(io::BufReader::new(file)).map_err(cut_off)?;
    let mut names: Vec<String> = zip.file_names().map(str::to_string).collect();
    names.retain(|name| !name.ends_with('/') && !name.split(['/', '\\']).any(is_hidden));
    names.sort();
    let exists = |name: &str| names.binary_search_by(|own| own.as_str().cmp(name)).is_ok();
    let (copies, members): (Vec<_>, Vec<_>) =
        names.iter().partition(|name| is_copy_among(name, exists));
    let shown = |name: &str| format!("{}/{}", origin.name, name.replace(char::is_control, "?"));
    if let Some(first) = copies.first() {
        visitor.copies(&shown(first), copies.len())?;
    }
    let mut held_games = false;
    for name in members {
        let member = Origin {
            name: shown(name),
            full_path: format!("{}/{name}", origin.full_path),
            among_others: true,
            ..origin.clone()
        };
        visitor.next_member();
        let read = zip
            .by_name(name)
            .map_err(|error| Error::at(&member.name, error))
            .and_then(|bytes| {
                let mut bytes = Unpacked {
                    bytes,
                    allowance: &origin.allowance,
                };
                let held = unpack(&member, &mut bytes, None, visitor)?;
                io::copy(&mut bytes, &mut io::sink())
                    .map(|_| held)
                    .map_err(|error| Error::at(&member.name, describe(&error)))
            });
        held_games |= match read {
            Err(error) if origin.allowance.get() == 0 => return Err(error),
            read => read.or_else(|error| visitor.bad_member(error))?,
        };
    }
    Ok(held_games)
}
