//! What a walk through an input hands to its reader.

use evalsmith_engine::Error;
use std::cell::Cell;
use std::io::Read;
use std::rc::Rc;

/// Where a stream was found.
#[derive(Clone)]
pub(crate) struct Origin {
    /// As the user would write it.
    pub(crate) name: String,
    /// From the root, which shows the archive that a file belongs to.
    pub(crate) full_path: String,
    /// Whether it lay in a folder or a zip, where other things than games are to be expected.
    pub(crate) among_others: bool,
    pub(super) nesting: usize,
    /// How many more bytes the outermost file may unpack to.
    pub(super) allowance: Rc<Cell<u64>>,
}

pub(crate) trait Visitor {
    /// Reads one plain stream, and says whether it held games.
    fn stream(&mut self, origin: &Origin, bytes: &mut dyn Read) -> Result<bool, Error>;
    /// Decides whether a bad file ends the reading.
    fn bad_file(&mut self, error: Error) -> Result<(), Error>;
    /// Is told of the kept copies that a folder or a zip leaves out, by the name of the first.
    fn copies(&mut self, _first: &str, _count: usize) -> Result<(), Error> {
        Ok(())
    }
    /// Says that the next stream, if it can be opened, is a member of a zip.
    fn next_member(&mut self) {}
    /// Decides whether a bad member of a zip ends the reading, and says whether it held games.
    fn bad_member(&mut self, error: Error) -> Result<bool, Error> {
        self.bad_file(error).map(|()| true)
    }
}
