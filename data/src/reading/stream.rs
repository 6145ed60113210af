//! The start of a stream, which is looked at before it is read.

use crate::containers::Origin;
use crate::text::describe;
use evalsmith_engine::Error;
use std::io::{Cursor, Read};

/// The first bytes of a stream, and the whole of it.
pub(super) fn peek<R: Read>(
    origin: &Origin,
    mut bytes: R,
) -> Result<(Vec<u8>, impl Read + use<R>), Error> {
    let mut start = Vec::new();
    bytes
        .by_ref()
        .take(16)
        .read_to_end(&mut start)
        .map_err(|error| Error::at(&origin.name, describe(&error)))?;
    Ok((start.clone(), Cursor::new(start).chain(bytes)))
}

/// Whether a file among others is named as one that tells of games, and so may show a few without holding any.
pub(super) fn is_manual(origin: &Origin) -> bool {
    let name = origin
        .name
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    origin.among_others && (name.starts_with("readme") || name.ends_with(".md"))
}
