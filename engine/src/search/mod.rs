//! What all searches share.

pub(crate) mod book;
pub(crate) mod parameters;
pub(crate) mod searcher;
pub(crate) mod transposition;
pub(crate) mod watch;

pub use self::book::Book;
pub use self::parameters::Parameter;
pub use self::searcher::{Analysis, Clock, Limits, SearchOptions};
