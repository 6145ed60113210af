//! Where a run keeps its games: in an archive, or under a judge in a file of logs.

use super::judged::{Judge, LogJournal, SavedLog};
use super::outcome::Outcome;
use super::played::{Played, Transcript};
use crate::games::Playable;
use evalsmith_data::Record;
use evalsmith_engine::Error;
use evalsmith_trainer::{Journal, JournalPlan, Reporter, Shard};
use std::path::PathBuf;

/// Shown each game that is already saved.
pub(crate) type Recall<'a, G> = Option<&'a mut dyn FnMut(Played<G>) -> Result<(), Error>>;

/// Where an interrupted run with no `--out` is kept.
pub(crate) fn usual_path<G: Playable>(game: &G, judge: Option<&Judge>, command: &str) -> PathBuf {
    let name = judge.map_or(game.name().to_string(), Judge::name);
    format!("{name}-{command}").into()
}

pub(crate) enum Store<G: Playable> {
    Archive(Journal<G>),
    Logs(LogJournal),
}

impl<G: Playable> Store<G> {
    /// With `earlier`, it goes on from the games that the same run left.
    pub(crate) fn open(
        game: &G,
        judge: Option<&Judge>,
        plan: &JournalPlan,
        earlier: Recall<G>,
        report: Reporter,
    ) -> Result<Store<G>, Error> {
        let Some(judge) = judge else {
            let mut recall = earlier.map(|earlier| {
                move |record: Record<G>| {
                    let outcome = Outcome::of(&record.note)?;
                    earlier(Played {
                        transcript: Transcript::Moves(record),
                        outcome,
                    })
                }
            });
            let recall = recall.as_mut().map(|recall| recall as _);
            return Journal::start(game, plan, recall, report).map(Store::Archive);
        };
        let mut recall = earlier.map(|earlier| {
            move |saved: SavedLog| {
                earlier(Played {
                    transcript: Transcript::Log(saved.log),
                    outcome: saved.stamp.outcome,
                })
            }
        });
        let plan = JournalPlan {
            identity: &judge.in_identity(plan.identity),
            ..*plan
        };
        LogJournal::start(&plan, recall.as_mut().map(|recall| recall as _), report).map(Store::Logs)
    }

    /// The number of games so far.
    pub(crate) fn games(&self) -> u64 {
        match self {
            Store::Archive(journal) => journal.games(),
            Store::Logs(journal) => journal.games(),
        }
    }

    pub(crate) fn append(&mut self, games: &[Played<G>]) -> Result<(), Error> {
        for Played {
            transcript,
            outcome,
        } in games
        {
            match (&mut *self, transcript) {
                (Store::Archive(journal), Transcript::Moves(record)) => {
                    let mut record = record.clone();
                    record.note = outcome.to_note();
                    journal.append(&[record])?;
                }
                (Store::Logs(journal), Transcript::Log(log)) => journal.append(log, outcome)?,
                _ => unreachable!(
                    "one judge, or none, decides both how a run plays and how it saves"
                ),
            }
        }
        Ok(())
    }

    /// Gives the file its name. `run` has what all shards have to share, beyond their settings.
    pub(crate) fn finish_shard(self, shard: Shard, run: &str) -> Result<(), Error> {
        match self {
            Store::Archive(journal) => journal.finish_shard(shard, run),
            Store::Logs(journal) => journal.finish_shard(shard, run),
        }
    }

    /// Removes the games so far.
    pub(crate) fn discard(self) -> Result<(), Error> {
        match self {
            Store::Archive(journal) => journal.discard()?,
            Store::Logs(journal) => journal.discard(),
        }
        Ok(())
    }
}
