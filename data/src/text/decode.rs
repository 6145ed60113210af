//! The one place where bytes become text.

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use evalsmith_engine::Error;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A stream as UTF-8. A byte-order mark overrules `encoding`, and what cannot be decoded becomes U+FFFD.
pub(super) fn decoded<R: Read>(
    bytes: R,
    encoding: Option<&str>,
) -> Result<impl Read + use<R>, Error> {
    let encoding = encoding.map_or(Ok(UTF_8), named)?;
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .bom_override(true)
        .strip_bom(true)
        .build(bytes))
}

fn named(name: &str) -> Result<&'static Encoding, Error> {
    // Python spells some names with a mark that the WHATWG's list lacks.
    let spellings = [
        name.to_string(),
        name.replace('_', "-"),
        name.replace(['_', '-'], ""),
    ];
    let found = spellings
        .iter()
        .find_map(|name| Encoding::for_label_no_replacement(name.as_bytes()));
    found.ok_or_else(|| {
        Error::usage(format!(
            "unknown encoding {name:?}; some are utf-8, utf-16le, gbk, big5, shift_jis and latin1"
        ))
    })
}

/// Fails unless there is an encoding of this name.
pub fn check_encoding(name: &str) -> Result<(), Error> {
    named(name).map(drop)
}

/// Reads a small file of UTF-8, or of text with a byte-order mark, such as a recipe. Its lines end in LF.
pub fn read_text(path: &Path) -> Result<String, Error> {
    const MAX_TEXT: u64 = 1 << 20;
    let failed = |error| Error::io(path.display(), error);
    let mut bytes = Vec::new();
    decoded(File::open(path).map_err(failed)?, None)?
        .take(MAX_TEXT + 1)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
    if bytes.len() as u64 > MAX_TEXT {
        return Err(Error::at(
            path.display(),
            "it is larger than 1 MiB, so it is not what was meant",
        ));
    }
    Ok(String::from_utf8_lossy(&bytes)
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

/// Why a stream could not be read.
pub(crate) fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "the file is cut off; download it again".to_string(),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            format!("the file is corrupt or cut off ({error})")
        }
        _ => error.to_string(),
    }
}
