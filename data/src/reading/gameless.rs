//! Files that come with archives and are known to hold no games.

use crate::formats::is_table_of_results;
use crate::text::TextLine;

/// The first bytes of other programs' files.
const MAGIC: [(&[u8], &str); 1] = [(b"XADELAVE", "it holds Edax's evaluation weights")];

/// What a file with these first bytes and lines is, if it is known to hold no games.
pub(super) fn without_games(start: &[u8], head: &[TextLine]) -> Option<&'static str> {
    if let Some((_, what)) = MAGIC.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Some(what);
    }
    is_table_of_results(head).then_some("it lists results for a rating program, with dummy moves")
}
