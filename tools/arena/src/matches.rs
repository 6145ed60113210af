//! A match: pairs of games on all threads, counted in order so that the result does not depend on timing.

use crate::openings::Openings;
use crate::referee::{self, Outcome, Seat};
use crate::tally::Tally;
use crate::{Entrant, MatchResult, Playable, Sprt};
use evalsmith_data::Record;
use evalsmith_engine::{Error, Line};
use evalsmith_trainer::{Journal, Progress, Reporter, Shard, fingerprint};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};

/// An engine that is at fault in so many games in a row is broken, and playing on would measure nothing.
const BROKEN: usize = 6;

/// What to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match<G: Playable> {
    /// The most pairs of games.
    pub pairs: u64,
    /// Where the pairs start; if empty, balanced random openings.
    pub openings: Vec<Line<G>>,
    /// Ends the match once it has a verdict.
    pub sprt: Option<Sprt>,
    /// The archive of the games. Without it, an interrupted match is kept in `GAME-match.partial`.
    pub out: Option<PathBuf>,
    /// Whether to go on from an unfinished match.
    pub resume: bool,
    /// The part of the pairs to play.
    pub shard: Shard,
    /// Games at a time.
    pub threads: usize,
    /// Decides the openings.
    pub seed: u64,
}

impl<G: Playable> Match<G> {
    /// A match of so many pairs, one game at a time.
    pub fn new(pairs: u64) -> Match<G> {
        Match {
            pairs,
            openings: Vec::new(),
            sprt: None,
            out: None,
            resume: false,
            shard: Shard::WHOLE,
            threads: 1,
            seed: 1,
        }
    }
}

/// Plays the match. If the entrants' interrupt is set, it returns the result so far.
pub fn play_match<G: Playable>(
    game: &G,
    entrants: [&Entrant<G>; 2],
    plan: &Match<G>,
    report: Reporter,
) -> Result<MatchResult, Error> {
    check(game, entrants, plan, report)?;
    let settings = [
        ("by", "match".to_string()),
        ("first", entrants[0].identity()),
        ("second", entrants[1].identity()),
        ("openings", fingerprint(game, &plan.openings)),
        ("seed", plan.seed.to_string()),
        ("shard", plan.shard.to_string()),
    ];
    let path = plan.out.clone().unwrap_or_else(|| format!("{}-match", game.name()).into());
    let mut tally = Tally::new(entrants.map(Entrant::name), plan.sprt);
    let mut recall = |record: Record<G>| Outcome::of(&record.note).map(|outcome| tally.add(outcome));
    let open = plan.out.is_some() || plan.resume;
    let mut journal =
        open.then(|| Journal::open(game, &path, &settings, plan.resume.then_some(&mut recall))).transpose()?;
    if plan.resume {
        report(Progress::Note(&format!("going on after {} games", tally.result.games)));
    }

    let (mut unsaved, games) = (Vec::new(), 2 * plan.shard.share_of(plan.pairs));
    if !tally.is_decided() {
        report(Progress::Task("playing", Some(games.saturating_sub(tally.result.games))));
        play_pairs(game, entrants, plan, tally.result.games, &mut |games| {
            let (records, new): (Vec<_>, Vec<_>) = games.into_iter().unzip();
            report(Progress::Steps(new.len() as u64));
            match &mut journal {
                Some(journal) => journal.append(&records)?,
                None => unsaved.extend(records),
            }
            let known_faults = tally.result.fault_reasons.len();
            new.into_iter().for_each(|outcome| tally.add(outcome));
            let result = &tally.result;
            result.fault_reasons[known_faults..].iter().for_each(|reason| report(Progress::Warning(reason)));
            report(Progress::Status(&format!(
                "+{} ={} -{}, Elo {:+.0}",
                result.wins, result.draws, result.losses, result.elo
            )));
            match tally.outcomes.last_chunk::<BROKEN>() {
                Some(last)
                    if last.iter().all(|outcome| outcome.fault.is_some() && outcome.winner == last[0].winner) =>
                {
                    Err(Error::new(format!(
                        "one engine is at fault in {BROKEN} games in a row; {}",
                        result.fault_reasons[result.fault_reasons.len() - 1]
                    )))
                }
                _ => Ok(!tally.is_decided()),
            }
        })?;
    }
    let result = MatchResult { interrupted: tally.result.games < games && !tally.is_decided(), ..tally.result };
    match journal {
        None if result.interrupted => Journal::open(game, &path, &settings, None)?.append(&unsaved)?,
        Some(journal) if !result.interrupted && plan.out.is_some() => {
            journal.finish_shard(plan.shard, &format!("games={}", 2 * plan.pairs))?
        }
        Some(journal) if !result.interrupted => journal.discard()?,
        _ => {}
    }
    Ok(result)
}

fn check<G: Playable>(game: &G, entrants: [&Entrant<G>; 2], plan: &Match<G>, report: Reporter) -> Result<(), Error> {
    let set_up = plan.openings.iter().any(|line| *line.start() != game.start());
    if let Some(entrant) = entrants.iter().find(|entrant| set_up && !entrant.takes_set_ups()) {
        return Err(Error::at(
            entrant.name(),
            "its protocol cannot set up a board, so the openings have to be lists of moves",
        ));
    }
    if (1..plan.pairs).contains(&(plan.openings.len() as u64)) {
        let count = plan.openings.len();
        report(Progress::Warning(&format!(
            "there are only {count} openings, so games may repeat and the interval come out too narrow"
        )));
    }
    Ok(())
}

type Games<G> = Vec<(Record<G>, Outcome)>;

/// Plays the games after the first `done`, and hands each pair in order to `take` until that returns false.
fn play_pairs<G: Playable>(
    game: &G,
    entrants: [&Entrant<G>; 2],
    plan: &Match<G>,
    done: u64,
    take: &mut dyn FnMut(Games<G>) -> Result<bool, Error>,
) -> Result<(), Error> {
    let mut openings = Openings::new(game, &plan.openings, plan.seed)?;
    let own = (0..plan.pairs).map(move |pair| (pair, openings.draw())).filter(|(pair, _)| plan.shard.has(*pair));
    let work = Mutex::new((0..).zip(own.map(|drawn| drawn.1)).filter(|(pair, _)| *pair >= done / 2));
    let over = AtomicBool::new(false);
    let halted =
        || over.load(Ordering::Relaxed) || entrants.iter().any(|entrant| entrant.interrupt.load(Ordering::Relaxed));
    let next = || work.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| !halted());
    let (sender, finished) = mpsc::channel();
    std::thread::scope(|scope| {
        for sender in vec![sender; plan.threads.max(1)] {
            scope.spawn(move || {
                let mut seats = entrants.map(Seat::new);
                while let Some((pair, opening)) = next() {
                    // A kill can leave half a pair behind.
                    let blacks = (0..2).filter(|&black| 2 * pair + black >= done && !halted());
                    let games: Games<G> =
                        blacks.map(|black| referee::play(game, &mut seats, black as usize, &opening)).collect();
                    if halted() || sender.send((pair, games)).is_err() {
                        break;
                    }
                }
            });
        }
        let (mut waiting, mut due) = (BTreeMap::new(), done / 2);
        for (pair, games) in finished {
            waiting.insert(pair, games);
            while let Some(games) = waiting.remove(&due) {
                due += 1;
                let going_on = take(games);
                if going_on != Ok(true) {
                    over.store(true, Ordering::Relaxed);
                    return going_on.map(drop);
                }
            }
        }
        Ok(())
    })
}
