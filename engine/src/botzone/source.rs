//! This crate as text, for a bundle. A path into the crate would not survive packaging.

/// The folded crate in order, each part with the game that it belongs to, if any.
static PARTS: &[(Option<&str>, &str)] = include!(concat!(env!("OUT_DIR"), "/parts.rs"));

/// The crate as one file, with no game but the one in the module `game`.
pub fn bundle_source(game: &str) -> String {
    PARTS
        .iter()
        .filter(|part| part.0.is_none_or(|owner| owner == game))
        .map(|part| part.1)
        .collect()
}
