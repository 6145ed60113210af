//! Who plays: a spec in words, and the entrant that is made from it.

mod allocator;
mod analyst;
mod entrant;
mod ladder;
mod model_cache;
mod names;
mod own;
mod ranker;
mod settings;
mod spec;
mod spec_text;
mod stored;

pub(crate) use allocator::release_freed_memory;
pub use entrant::Entrant;
pub(crate) use names::without_home;
pub use names::{Label, labels, short_paths};
pub(crate) use ranker::{Ranked, Ranker};
pub use spec::Spec;
pub use spec_text::{parse_clock, parse_time};
