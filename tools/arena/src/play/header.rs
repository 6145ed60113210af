//! What a saved match or tuning says of its run, so that only the same run goes on from it.

use super::judged::Judge;
use super::store::{Recall, Store};
use super::warnings::Warnings;
use crate::games::Playable;
use crate::players::Entrant;

use evalsmith_engine::Error;
use evalsmith_trainer::{Identity, JournalPlan, Reporter};
use std::cell::Cell;
use std::path::Path;

/// The setting that holds the hashes of the outside programs. The first release wrote none.
const PROGRAMS: &str = "programs";

/// The settings of a run, as they are at its start.
pub(crate) struct Header<'a, G: Playable> {
    identity: Identity,
    /// The players, each under the name of its setting.
    entrants: Vec<(&'static str, &'a Entrant<G>)>,
}

impl<'a, G: Playable> Header<'a, G> {
    /// `entrants` are the players, each under the name of its setting.
    pub(crate) fn new(
        command: &str,
        entrants: &[(&'static str, &'a Entrant<G>)],
        rest: &Identity,
    ) -> Header<'a, G> {
        let programs = entrants.iter().filter_map(|(_, entrant)| entrant.program());
        let hashes: Vec<String> = programs.map(|program| program.identity()).collect();
        let mut settings = vec![("by", command.to_string())];
        settings.extend((!hashes.is_empty()).then(|| (PROGRAMS, hashes.join(" and "))));
        settings.extend(
            entrants
                .iter()
                .map(|(name, entrant)| (*name, entrant.identity_by_file_names())),
        );
        let is_limited = entrants
            .iter()
            .any(|(_, entrant)| entrant.spec.botzone_limits);
        settings.extend(is_limited.then(|| ("limits", "botzone".to_string())));
        settings.extend(
            rest.settings()
                .map(|(name, value)| (name, value.to_string())),
        );
        Header {
            identity: settings.into_iter().collect(),
            entrants: entrants.to_vec(),
        }
    }

    /// Opens the run's journal, and with `earlier` goes on from its saved games.
    pub(crate) fn open(
        &self,
        game: &G,
        judge: Option<&Judge>,
        out: &Path,
        earlier: Recall<G>,
        report: Reporter,
        warnings: &mut Warnings,
    ) -> Result<Store<G>, Error> {
        let has_no_hashes = Cell::new(false);
        // The hashes are compared first. Where they are the same, so is the program, whatever its files are called.
        let accepts = |name: &str, was: &str| {
            if name == PROGRAMS {
                has_no_hashes.set(was.is_empty());
                return was.is_empty();
            }
            let entrant = self.entrants.iter().find(|(own, _)| *own == name);
            !has_no_hashes.get() && entrant.is_some_and(|(_, entrant)| entrant.has_limits_of(was))
        };
        let plan = JournalPlan {
            accepts: &accepts,
            ..JournalPlan::new(out, &self.identity)
        };
        let journal = Store::open(game, judge, &plan, earlier, report)?;
        let doubt = "the saved games name the outside programs without their hashes, so they may be of other builds";
        warnings.add(has_no_hashes.get().then(|| doubt.to_string()));
        Ok(journal)
    }
}
