//! A match: pairs of games from the same opening, with the colours swapped.

use super::description::describe;
use super::forecast::announce;
use super::header::Header;
use super::judged::Judge;
use super::played::Played;
use super::pool::{Worker, run_in_order};
use super::referee::Seat;
use super::result::MatchResult;
use super::roster::Roster;
use super::starts::{Start, Starts};
use super::store::{Store, usual_path};
use super::tally::Tally;
use super::warnings::{self, Warnings};
use crate::games::Playable;
use crate::players::{Entrant, Label, labels};
use crate::statistics::Sprt;

use evalsmith_engine::{Error, ErrorKind, Line};
use evalsmith_trainer::{Files, Identity, Progress, Reporter, Shard, fingerprint};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

/// A match with its openings at hand, for players that are ready.
#[derive(Clone, Debug)]
pub struct Pairs<G: Playable> {
    /// The most pairs of games.
    pub pairs: u64,
    /// Where the pairs start; if empty, balanced random openings. One line with no moves plays from the usual start.
    pub openings: Vec<Line<G>>,
    /// Ends the match once it has a verdict.
    pub sprt: Option<Sprt>,
    /// The archive of the games. Without it, an interrupted match is kept in `GAME-match.partial`.
    pub out: Option<PathBuf>,
    /// Whether to go on from an unfinished match, or to extend a finished one.
    pub resume: bool,
    /// The part of the pairs to play.
    pub shard: Shard,
    /// Games at a time.
    pub threads: usize,
    /// Decides the openings.
    pub seed: u64,
    /// Whatever else decides the games, beside the players.
    pub other_settings: Identity,
    /// Referees the games in place of the game's rules, if there is one. The entrants then come from [`Judge::enter`].
    pub judge: Option<Judge>,
}

impl<G: Playable> Pairs<G> {
    /// A match of so many pairs, one game at a time.
    pub fn new(pairs: u64) -> Pairs<G> {
        Pairs {
            pairs,
            openings: Vec::new(),
            sprt: None,
            out: None,
            resume: false,
            shard: Shard::WHOLE,
            threads: 1,
            seed: 1,
            other_settings: Identity::default(),
            judge: None,
        }
    }

    /// The games of this shard.
    fn games(&self) -> u64 {
        2 * self.shard.share_of(self.pairs)
    }

    fn check(&self, entrants: [&Entrant<G>; 2]) -> Result<(), Error> {
        entrants
            .iter()
            .try_for_each(|entrant| entrant.check_openings(&self.openings))?;
        let used = Files::default().uses(entrants.iter().flat_map(|entrant| entrant.spec.paths()));
        self.out
            .as_ref()
            .map_or(Ok(()), |out| used.writes_journal(out).check())
    }

    fn too_few_openings(&self) -> Option<String> {
        let openings = match self.openings.len() as u64 {
            count if count == 0 || count >= self.pairs => return None,
            1 => "every pair has the same start".to_string(),
            count => format!("there are only {count} openings"),
        };
        Some(format!(
            "{openings}, so games may repeat; one that does is left out of the Elo"
        ))
    }
}

/// Plays the match. If the entrants' interrupt is set, it returns the result so far.
///
/// A player's fault loses it the game. It is an error if faults leave nothing to measure, or if this machine cannot
/// start a player. The games that were played before an error are kept, as after an interrupt.
pub fn play_pairs<G: Playable>(
    game: &G,
    entrants: [&Entrant<G>; 2],
    plan: &Pairs<G>,
    report: Reporter,
) -> Result<MatchResult, Error> {
    plan.check(entrants)?;
    let mut contest = Contest::begin(game, entrants, plan, report)?;
    let played = contest
        .play()
        .and_then(|()| contest.tally.check_some_game_was_played());
    let interrupted = contest.tally.result.games < plan.games() && !contest.tally.is_decided();
    match played {
        Err(error) if error.kind() != ErrorKind::Cancelled => {
            contest.save_after_error();
            Err(error)
        }
        _ => {
            contest.save(interrupted)?;
            Ok(contest.result(interrupted))
        }
    }
}

/// A match that is under way.
struct Contest<'a, G: Playable> {
    game: &'a G,
    entrants: [&'a Entrant<G>; 2],
    plan: &'a Pairs<G>,
    report: Reporter<'a>,
    labels: Vec<Label>,
    /// The names that have changed since the saved games, until a game records them.
    renames: BTreeMap<String, String>,
    header: Header<'a, G>,
    /// Without `out` or `resume` there is none, and the games wait in `unsaved`.
    journal: Option<Store<G>>,
    unsaved: Vec<Played<G>>,
    /// The opening of a pair whose first game is saved and whose second is not, as a kill can leave it.
    open_pair: Option<Line<G>>,
    tally: Tally,
    warnings: Warnings<'a>,
}

impl<'a, G: Playable> Contest<'a, G> {
    fn begin(
        game: &'a G,
        entrants: [&'a Entrant<G>; 2],
        plan: &'a Pairs<G>,
        report: Reporter<'a>,
    ) -> Result<Contest<'a, G>, Error> {
        let labels = labels(&entrants);
        let run = plan
            .other_settings
            .clone()
            .with("openings", fingerprint(game, &plan.openings))
            .with("seed", plan.seed)
            .with("shard", plan.shard);
        let mut contest = Contest {
            game,
            entrants,
            plan,
            report,
            header: Header::new(
                "match",
                &[("first", entrants[0]), ("second", entrants[1])],
                &run,
            ),
            journal: None,
            unsaved: Vec::new(),
            open_pair: None,
            tally: Tally::new([0, 1].map(|engine| labels[engine].name.clone()), plan.sprt),
            warnings: Warnings::new(report),
            labels,
            renames: BTreeMap::new(),
        };
        if plan.out.is_some() || plan.resume {
            contest.open_journal()?;
        }
        contest.warn_of_settings();
        contest.warnings.add(plan.too_few_openings());
        Ok(contest)
    }

    fn path(&self) -> PathBuf {
        self.plan
            .out
            .clone()
            .unwrap_or_else(|| usual_path(self.game, self.plan.judge.as_ref(), "match"))
    }

    fn open_journal(&mut self) -> Result<(), Error> {
        let Contest { game, plan, .. } = *self;
        let path = self.path();
        let mut roster = Roster::default();
        let mut recall = |played: Played<G>| {
            // Such a shard could not be merged with the others.
            if plan.shard != Shard::WHOLE && self.tally.result.games == plan.games() {
                let cause = "the shard has more games than its share of --games; give as many as before, or more";
                return Err(Error::new(cause).with_kind(ErrorKind::Conflict));
            }
            roster.add_outcome(&played.outcome);
            self.tally.add(&played.outcome, played.key(game));
            let is_open = !self.tally.result.games.is_multiple_of(2);
            self.open_pair = played.into_opening(game).filter(|_| is_open);
            Ok(())
        };
        let earlier = plan.resume.then_some(&mut recall as _);
        self.journal = Some(self.header.open(
            game,
            plan.judge.as_ref(),
            &path,
            earlier,
            self.report,
            &mut self.warnings,
        )?);
        self.renames = roster.renames_in_match(&self.tally.names);
        let saved = self.tally.result.games;
        if saved > plan.games() {
            (self.report)(Progress::Note(&format!(
                "{saved} games are saved, more than were asked for; all are kept"
            )));
        } else if plan.resume {
            (self.report)(Progress::Note(&format!("going on after {saved} games")));
        }
        Ok(())
    }

    fn play(&mut self) -> Result<(), Error> {
        let Contest {
            game,
            entrants,
            plan,
            report,
            ..
        } = *self;
        let done = self.tally.result.games;
        if done >= plan.games() || self.tally.is_decided() {
            return Ok(());
        }
        if plan.judge.is_none() {
            announce(
                game,
                &entrants.map(|entrant| (entrant, plan.games() - done)),
                plan.threads,
                report,
            );
        }
        report(Progress::Task("playing", Some(plan.games() - done)));
        let starts = Starts::new(game, plan.judge.as_ref(), &plan.openings, plan.seed);
        // Another version may have drawn other random openings.
        let open_pair = self.open_pair.take().filter(|_| plan.openings.is_empty());
        let names = self.tally.names.clone();
        let play_pair = |seats: &mut [Seat<G>; 2], number: u64, is_wanted: &dyn Fn() -> bool| {
            let start = match &open_pair {
                Some(opening) if number == done / 2 => Start::Opening(game, opening.clone()),
                _ => starts.get(plan.shard.index() + number * plan.shard.count())?,
            };
            let blacks = (0..2).filter(|&black| 2 * number + black >= done);
            blacks
                .map(|black| start.play(seats, black as usize, is_wanted))
                .collect()
        };
        let spawn = || -> Worker<Vec<Played<G>>> {
            let mut seats = [0, 1].map(|engine| Seat::new(entrants[engine], &names[engine]));
            let play_pair = &play_pair;
            Box::new(move |number, is_wanted| play_pair(&mut seats, number, is_wanted))
        };
        let snapshots = entrants.map(Entrant::snapshot);
        run_in_order(
            done / 2..plan.games() / 2,
            plan.threads,
            &spawn,
            &mut |games| {
                for engine in 0..2 {
                    self.warnings
                        .add_changes(&names[engine], &snapshots[engine]);
                }
                self.take(games)
            },
        )
    }

    /// Saves and counts a pair.
    fn take(&mut self, games: Vec<Played<G>>) -> Result<ControlFlow<()>, Error> {
        let report = self.report;
        report(Progress::Steps(games.len() as u64));
        let known_faults = self.tally.result.fault_reasons.len();
        for mut played in games {
            played.record_renames(&mut self.renames);
            self.tally.add(&played.outcome, played.key(self.game));
            self.unsaved.push(played);
        }
        if let Some(journal) = &mut self.journal {
            journal.append(&std::mem::take(&mut self.unsaved))?;
        }
        self.warn_of_settings();
        let MatchResult {
            wins,
            draws,
            losses,
            elo,
            fault_reasons,
            ..
        } = &self.tally.result;
        fault_reasons[known_faults..]
            .iter()
            .for_each(|reason| report(Progress::Warning(reason)));
        report(Progress::Status(&format!(
            "+{wins} ={draws} -{losses}, Elo {elo:+.0}"
        )));
        self.tally.check_run_of_faults()?;
        Ok(if self.tally.is_decided() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    /// An outside program shows only in play that it does not take some settings, so this is done after each pair too.
    fn warn_of_settings(&mut self) {
        for (entrant, name) in self.entrants.iter().zip(&self.tally.names) {
            self.warnings.add(entrant.warnings_for(name));
        }
    }

    fn save(&mut self, interrupted: bool) -> Result<(), Error> {
        let plan = self.plan;
        match self.journal.take() {
            None if interrupted && !self.unsaved.is_empty() => {
                let mut journal = self.header.open(
                    self.game,
                    plan.judge.as_ref(),
                    &self.path(),
                    None,
                    self.report,
                    &mut self.warnings,
                )?;
                journal.append(&self.unsaved)
            }
            Some(journal) if !interrupted && plan.out.is_some() => {
                journal.finish_shard(plan.shard, &format!("games={}", 2 * plan.pairs))
            }
            // With more games than were asked for, the match that they are of may still be unfinished.
            Some(journal) if !interrupted && self.tally.result.games <= plan.games() => {
                journal.discard()
            }
            _ => Ok(()),
        }
    }

    /// The error that ended the match matters more than one in saving its games.
    fn save_after_error(&mut self) {
        if self.tally.result.faults < self.tally.result.games {
            drop(self.save(true));
        } else {
            // Forfeits alone are no work to go on from.
            drop(self.journal.take().map(Store::discard));
        }
    }

    fn result(mut self, interrupted: bool) -> MatchResult {
        self.warnings.add(warnings::of_games(&self.tally));
        for (engine, entrant) in self.entrants.iter().enumerate() {
            describe(&mut self.labels[engine], entrant);
            self.warnings.add_usage(
                &self.tally.names[engine],
                entrant,
                &self.tally.usage[engine],
            );
        }
        MatchResult {
            engines: [0, 1].map(|engine| self.labels[engine].description.clone()),
            seed: Some(self.plan.seed),
            warnings: self.warnings.all,
            interrupted,
            ..self.tally.result
        }
    }
}
