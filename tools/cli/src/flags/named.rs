//! What a command's flags say of its game's size and rule, without stating them.

use clap::ArgMatches;
use evalsmith_arena::{Protocol, Spec};
use std::path::PathBuf;

/// The models and protocols that the flags name, by themselves or in a spec.
#[derive(Default)]
pub struct Named {
    pub models: Vec<PathBuf>,
    pub protocols: Vec<Protocol>,
}

/// The values of one type, whichever flags have them.
fn values<T: Clone + Send + Sync + 'static>(flags: &ArgMatches) -> impl Iterator<Item = &T> {
    flags
        .ids()
        .filter_map(|id| flags.try_get_many::<T>(id.as_str()).ok()?)
        .flatten()
}

impl Named {
    pub fn by(flags: &ArgMatches) -> Named {
        let alone = ["model", "models", "from"]
            .into_iter()
            .filter(|id| flags.ids().any(|own| own == id))
            .flat_map(|id| flags.get_raw(id).into_iter().flatten())
            .map(PathBuf::from);
        let in_specs =
            values::<Spec>(flags).filter_map(|spec| spec.model.as_ref().map(PathBuf::from));
        let spoken = values::<Spec>(flags).filter_map(Spec::protocol);
        Named {
            models: alone.chain(in_specs).collect(),
            protocols: values::<Protocol>(flags).copied().chain(spoken).collect(),
        }
    }
}
