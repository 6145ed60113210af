//! The games of a tournament.

use super::result::TournamentResult;
use super::table::{Player, Table};
use crate::games::Playable;
use crate::play::{
    BROKEN, Judge, Played, Roster, Seat, Starts, Store, Warnings, Worker, announce, describe,
    run_in_order, usual_path,
};
use crate::players::{Entrant, labels, release_freed_memory};
use crate::protocols::fault;

use evalsmith_engine::{Error, ErrorKind, Line};
use evalsmith_trainer::{Files, JournalPlan, Progress, Reporter, Shard, fingerprint};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

/// The most players. Their table grows with the square.
const MOST_PLAYERS: usize = 200;

/// What to play.
#[derive(Clone, Debug)]
pub struct Tournament<G: Playable> {
    /// Pairs of games for each pairing.
    pub pairs: u64,
    /// Whether only the first player meets the others. Otherwise all meet all.
    pub gauntlet: bool,
    /// So many players at the end of the list are a ladder. Each meets its neighbours there, and those before the ladder.
    pub ladder: usize,
    /// Where the pairs start; if empty, balanced random openings. Every pairing has the same ones.
    pub openings: Vec<Line<G>>,
    /// The archive of the games. Without it, an interrupted tournament is kept in `GAME-tournament.partial`.
    pub out: Option<PathBuf>,
    /// Whether to keep the saved games, and play only those that are missing, as a late entrant's are.
    pub resume: bool,
    /// The part of the pairs to play.
    pub shard: Shard,
    /// Games at a time.
    pub threads: usize,
    /// Decides the openings.
    pub seed: u64,
    /// Referees the games in place of the game's rules, if there is one. The entrants then come from [`Judge::enter`].
    pub judge: Option<Judge>,
}

impl<G: Playable> Tournament<G> {
    /// All against all, with so many pairs for each pairing, one game at a time.
    pub fn new(pairs: u64) -> Tournament<G> {
        Tournament {
            pairs,
            gauntlet: false,
            ladder: 0,
            openings: Vec::new(),
            out: None,
            resume: false,
            shard: Shard::WHOLE,
            threads: 1,
            seed: 1,
            judge: None,
        }
    }

    fn pairings(&self, players: usize) -> Vec<[usize; 2]> {
        let first_rung = players.saturating_sub(self.ladder);
        let meet = |&[one, other]: &[usize; 2]| match one < first_rung {
            true => one == 0 || !self.gauntlet,
            false => other == one + 1,
        };
        (0..players)
            .flat_map(|other| (0..other).map(move |one| [one, other]))
            .filter(meet)
            .collect()
    }
}

/// A pair of games.
#[derive(Clone, Copy)]
struct Job {
    pairing: [usize; 2],
    /// The number of its opening.
    round: u64,
    /// Its games that are saved already. A kill can leave one.
    saved: u64,
}

fn short_hash(text: &str) -> String {
    format!("{:.12}", format!("{:x}", Sha256::digest(text)))
}

fn conflict(cause: String) -> Error {
    Error::new(cause).with_kind(ErrorKind::Conflict)
}

/// Plays the tournament. If the entrants' interrupt is set, it returns the result so far.
///
/// A player's fault loses it the game. It is an error if no game is played out. Entrants from [`Entrant::many`] need
/// the least memory.
pub fn play_tournament<G: Playable>(
    game: &G,
    entrants: &[Entrant<G>],
    plan: &Tournament<G>,
    report: Reporter,
) -> Result<TournamentResult, Error> {
    if !(2..=MOST_PLAYERS).contains(&entrants.len()) {
        return Err(Error::usage(format!(
            "a tournament takes 2 to {MOST_PLAYERS} players, not {}",
            entrants.len()
        )));
    }
    entrants
        .iter()
        .try_for_each(|entrant| entrant.check_openings(&plan.openings))?;
    let used = Files::default().uses(entrants.iter().flat_map(|entrant| entrant.spec.paths()));
    plan.out
        .as_ref()
        .map_or(Ok(()), |out| used.writes_journal(out).check())?;
    let mut run = Run::new(game, entrants, plan, report);
    if plan.out.is_some() || plan.resume {
        run.open_journal(plan.resume)?;
    }
    let played = run.play().and_then(|()| run.check_some_game_was_played(1));
    let interrupted = run.jobs().next().is_some();
    match played {
        Err(error) if error.kind() != ErrorKind::Cancelled => {
            // Forfeits alone are no work to go on from, and the error matters more than one in saving.
            drop(if run.table.has_only_forfeits(0) {
                run.journal.take().map_or(Ok(()), Store::discard)
            } else {
                run.save(true)
            });
            Err(error)
        }
        _ => run.save(interrupted).map(|()| run.result(interrupted)),
    }
}

/// A tournament that is under way.
struct Run<'a, G: Playable> {
    game: &'a G,
    entrants: &'a [Entrant<G>],
    plan: &'a Tournament<G>,
    report: Reporter<'a>,
    table: Table,
    /// Without `out` or `resume` there is none, and the games wait in `unsaved`.
    journal: Option<Store<G>>,
    unsaved: Vec<Played<G>>,
    warnings: Warnings<'a>,
    last_fault: String,
    /// The names that have changed since the saved games, until a game records them.
    renames: BTreeMap<String, String>,
}

impl<'a, G: Playable> Run<'a, G> {
    fn new(
        game: &'a G,
        entrants: &'a [Entrant<G>],
        plan: &'a Tournament<G>,
        report: Reporter<'a>,
    ) -> Run<'a, G> {
        let mut table = Table::default();
        for (entrant, label) in entrants
            .iter()
            .zip(labels(&entrants.iter().collect::<Vec<_>>()))
        {
            // The same player may be entered twice.
            let mut id = short_hash(&entrant.identity());
            while table.find(&id).is_some() {
                id = short_hash(&id);
            }
            table.players.push(Player {
                id,
                label,
                level: entrant.spec.level,
            });
        }
        let warnings = Warnings::new(report);
        Run {
            game,
            entrants,
            plan,
            report,
            table,
            journal: None,
            unsaved: Vec::new(),
            warnings,
            last_fault: String::new(),
            renames: BTreeMap::new(),
        }
    }

    /// This shard's pairs, round by round, so that all pairings are level whenever the run stops.
    fn schedule(&self) -> impl Iterator<Item = ([usize; 2], u64)> + use<G> {
        let pairings = self.plan.pairings(self.entrants.len());
        let shard = self.plan.shard;
        let count = pairings.len() as u64;
        let numbers = (shard.index()..self.plan.pairs * count).step_by(shard.count() as usize);
        numbers.map(move |number| (pairings[(number % count) as usize], number / count))
    }

    /// The pairs that are still to play.
    fn jobs(&mut self) -> impl Iterator<Item = Job> {
        let players = self.entrants.len();
        let mut passed = vec![0; players * players];
        self.schedule().filter_map(move |(pairing, round)| {
            let passed = &mut passed[pairing[0] * players + pairing[1]];
            let pairing = self.table.pairing(pairing);
            let saved = self.table.games_of(pairing).saturating_sub(*passed);
            *passed += 2;
            (saved < 2).then_some(Job {
                pairing,
                round,
                saved,
            })
        })
    }

    fn open_journal(&mut self, resume: bool) -> Result<(), Error> {
        let Run { game, plan, .. } = *self;
        let mut settings = vec![("by", "tournament".to_string())];
        settings.extend(
            self.entrants
                .iter()
                .any(|entrant| entrant.spec.botzone_limits)
                .then(|| ("limits", "botzone".to_string())),
        );
        settings.push(("openings", fingerprint(game, &plan.openings)));
        settings.push(("seed", plan.seed.to_string()));
        settings.push(("shard", plan.shard.to_string()));
        let mut schedule = self.schedule().flat_map(|job| [job.0; 2]);
        let mut saved = 0;
        let mut withdrawn = Vec::new();
        let mut roster = Roster::default();
        let mut recall = |played: Played<G>| {
            let outcome = &played.outcome;
            roster.add_outcome(outcome);
            let (ids, names) = outcome
                .ids
                .clone()
                .zip(outcome.players.clone())
                .ok_or_else(|| Error::new("the game has no players"))?;
            let found = ids.map(|id| self.table.find(&id));
            let [Some(one), Some(other)] = found else {
                let side = usize::from(found[0].is_some());
                // A player that never played a game out may be withdrawn or mended.
                if outcome.fault.is_some() && plan.shard == Shard::WHOLE {
                    withdrawn.push(names[side].clone());
                    return Ok(());
                }
                let cause = format!(
                    "the saved games have a player, {}, that this command lacks or has changed",
                    names[side]
                );
                return Err(conflict(format!(
                    "{cause}. Players may only be added; keep an old build under another name"
                )));
            };
            if plan.shard != Shard::WHOLE && schedule.next() != Some([one, other]) {
                return Err(conflict(
                    "the shard was begun with other players or more games; merge the shards first"
                        .into(),
                ));
            }
            saved += 1;
            self.table.add([one, other], outcome, played.key(game));
            Ok(())
        };
        let path = plan
            .out
            .clone()
            .unwrap_or_else(|| usual_path(game, plan.judge.as_ref(), "tournament"));
        let earlier = resume.then_some(&mut recall as _);
        self.journal = Some(Store::open(
            game,
            plan.judge.as_ref(),
            &JournalPlan::new(&path, &settings.iter().cloned().collect()),
            earlier,
            self.report,
        )?);
        self.renames = roster.renames_in_tournament(&|id| {
            Some(self.table.players[self.table.find(id)?].label.name.clone())
        });
        let uncounted = |name: &String| {
            format!(
                "the forfeited games of {name}, which is not entered now, stay saved but are not counted"
            )
        };
        self.warnings.add(withdrawn.iter().map(uncounted));
        if resume {
            (self.report)(Progress::Note(&format!("going on after {saved} games")));
        }
        Ok(())
    }

    fn play(&mut self) -> Result<(), Error> {
        let Run {
            game,
            entrants,
            plan,
            report,
            ..
        } = *self;
        self.warn_of_settings();
        let jobs: Vec<Job> = self.jobs().collect();
        let games = |player: usize| {
            jobs.iter()
                .filter(|job| job.pairing.contains(&player))
                .map(|job| 2 - job.saved)
                .sum()
        };
        let shares: Vec<(&Entrant<G>, u64)> = entrants
            .iter()
            .zip((0..).map(games))
            .filter(|share| share.1 > 0)
            .collect();
        if plan.judge.is_none() {
            announce(game, &shares, plan.threads, report);
        }
        report(Progress::Task(
            "playing",
            Some(jobs.iter().map(|job| 2 - job.saved).sum()),
        ));
        let starts = Starts::new(game, plan.judge.as_ref(), &plan.openings, plan.seed);
        let names: Vec<String> = self
            .table
            .players
            .iter()
            .map(|player| player.label.name.clone())
            .collect();
        let play_pair = |number: u64, is_wanted: &dyn Fn() -> bool| {
            let Job {
                pairing,
                round,
                saved,
            } = jobs[number as usize];
            release_freed_memory();
            let mut seats = pairing.map(|player| Seat::new(&entrants[player], &names[player]));
            let start = starts.get(round)?;
            let games = (saved..2).map(|black| start.play(&mut seats, black as usize, is_wanted));
            Ok((pairing, games.collect::<Result<Vec<_>, _>>()?))
        };
        let spawn = || -> Worker<_> { Box::new(&play_pair) };
        let snapshots: Vec<_> = entrants.iter().map(Entrant::snapshot).collect();
        run_in_order(0..jobs.len() as u64, plan.threads, &spawn, &mut |(
            pairing,
            games,
        )| {
            for player in pairing {
                self.warnings
                    .add_changes(&names[player], &snapshots[player]);
            }
            self.take(pairing, games)
                .map(|()| ControlFlow::Continue(()))
        })
    }

    /// Saves and counts a pair.
    fn take(&mut self, pairing: [usize; 2], games: Vec<Played<G>>) -> Result<(), Error> {
        (self.report)(Progress::Steps(games.len() as u64));
        for mut played in games {
            played.outcome.ids = Some(pairing.map(|player| self.table.players[player].id.clone()));
            let levels = pairing.map(|player| self.table.players[player].level);
            played.outcome.levels = (levels != [None; 2]).then_some(levels);
            played.record_renames(&mut self.renames);

            if let Some(reason) = self
                .table
                .add(pairing, &played.outcome, played.key(self.game))
            {
                (self.report)(Progress::Warning(&reason));
                self.last_fault = reason;
            }
            self.unsaved.push(played);
        }
        if let Some(journal) = &mut self.journal {
            journal.append(&std::mem::take(&mut self.unsaved))?;
        }
        self.warn_of_settings();
        // One broken player does not end the tournament of the others, so each has had its turn by then.
        self.check_some_game_was_played(
            (BROKEN * self.entrants.len() * self.entrants.len()) as u64 / 2,
        )
    }

    fn check_some_game_was_played(&self, least: u64) -> Result<(), Error> {
        match self.table.has_only_forfeits(least) {
            true => Err(fault(format!(
                "no game was played to its end; {}",
                self.last_fault
            ))),
            false => Ok(()),
        }
    }

    fn warn_of_settings(&mut self) {
        for (entrant, player) in self.entrants.iter().zip(&self.table.players) {
            self.warnings.add(entrant.warnings_for(&player.label.name));
        }
    }

    fn save(&mut self, interrupted: bool) -> Result<(), Error> {
        if self.journal.is_none() && interrupted && !self.unsaved.is_empty() {
            self.open_journal(false)?;
        }
        let plan = self.plan;
        match self.journal.take() {
            Some(mut journal) if interrupted => journal.append(&self.unsaved),
            Some(journal) if plan.out.is_some() => {
                let ids: Vec<&str> = self
                    .table
                    .players
                    .iter()
                    .map(|player| player.id.as_str())
                    .collect();
                let players = short_hash(&format!("{ids:?} {:?}", plan.pairings(ids.len())));
                journal.finish_shard(
                    plan.shard,
                    &format!("games={}; players={players}", 2 * plan.pairs),
                )
            }
            journal => journal.map_or(Ok(()), Store::discard),
        }
    }

    fn result(mut self, interrupted: bool) -> TournamentResult {
        for (player, entrant) in self.entrants.iter().enumerate() {
            let usage = self.table.usage(player);
            let label = &mut self.table.players[player].label;
            describe(label, entrant);
            self.warnings.add_usage(&label.name, entrant, &usage);
        }
        let mut result = self.table.result();
        self.warnings.add(std::mem::take(&mut result.warnings));
        TournamentResult {
            seed: Some(self.plan.seed),
            warnings: self.warnings.all,
            interrupted,
            ..result
        }
    }
}
