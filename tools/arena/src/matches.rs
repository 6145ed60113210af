//! A match: pairs of games on all threads, counted in order so that the result does not depend on timing.

use crate::openings::Openings;
use crate::referee::{self, Outcome, Seat};
use crate::statistics::Pairs;
use crate::{Entrant, Playable, Sprt, Verdict};
use evalsmith_data::Record;
use evalsmith_engine::{Error, Line, mix};
use evalsmith_trainer::{Journal, Progress, Reporter};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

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
    /// Games at a time.
    pub threads: usize,
    /// Decides the openings.
    pub seed: u64,
}

impl<G: Playable> Match<G> {
    /// A match of so many pairs, one game at a time.
    pub fn new(pairs: u64) -> Match<G> {
        Match { pairs, openings: Vec::new(), sprt: None, out: None, resume: false, threads: 1, seed: 1 }
    }
}

/// A match's figures, for the first engine.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// Games played.
    pub games: u64,
    /// Games won, forfeits included.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The share of the points.
    pub score: f64,
    /// How many pairs gave 0, 0.5, 1, 1.5 and 2 points.
    pub pairs: [u64; 5],
    /// The estimated difference in strength.
    pub elo: f64,
    /// The low end of its 95% interval.
    pub elo_low: f64,
    /// The high end.
    pub elo_high: f64,
    /// Games that either engine lost by a fault.
    pub faults: u64,
    /// Each fault, with its game and engine.
    pub fault_reasons: Vec<String>,
    /// Each engine's mean time a move, in the games played since the last start.
    pub milliseconds_a_move: [Option<f64>; 2],
    /// The test's log-likelihood ratio.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llr: Option<f64>,
    /// The test's verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Whether the match was cut short, and can be resumed.
    pub interrupted: bool,
}

fn tally(outcomes: &[Outcome], names: &[String; 2], sprt: Option<Sprt>) -> MatchResult {
    let half_points = |outcome: &Outcome| outcome.winner.map_or(1, |winner| 2 - 2 * winner);
    let mut pairs = Pairs::default();
    outcomes.chunks_exact(2).for_each(|pair| pairs.0[half_points(&pair[0]) + half_points(&pair[1])] += 1);
    let [losses, draws, wins] =
        [0, 1, 2].map(|points| outcomes.iter().filter(|outcome| half_points(outcome) == points).count() as u64);
    let reason = |(outcome, number): (&Outcome, u64)| {
        Some(format!("game {number}: {} {}", names[1 - outcome.winner?], outcome.fault.as_ref()?))
    };
    let fault_reasons: Vec<String> = outcomes.iter().zip(1..).filter_map(reason).collect();
    let pace = |side: usize| {
        let (moves, time) = outcomes
            .iter()
            .map(|outcome| outcome.thought[side])
            .fold((0, Duration::ZERO), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        (moves > 0).then(|| 1e3 * time.as_secs_f64() / f64::from(moves))
    };
    let ([elo_low, elo, elo_high], (llr, verdict)) = (pairs.elo(), sprt.map(|sprt| sprt.test(pairs)).unzip());
    let (games, score, faults) = (outcomes.len() as u64, pairs.score(), fault_reasons.len() as u64);
    let (pairs, milliseconds_a_move) = (pairs.0, [0, 1].map(pace));
    MatchResult {
        games,
        wins,
        draws,
        losses,
        score,
        pairs,
        elo,
        elo_low,
        elo_high,
        faults,
        fault_reasons,
        milliseconds_a_move,
        llr,
        verdict,
        interrupted: false,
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
        ("openings", format!("{:x}", plan.openings.iter().map(|line| line.key(game)).fold(0, mix))),
        ("seed", plan.seed.to_string()),
    ];
    let path = plan.out.clone().unwrap_or_else(|| format!("{}-match", game.name()).into());
    let mut outcomes: Vec<Outcome> = Vec::new();
    let mut recall = |record: Record<G>| {
        let outcome = serde_json::from_str::<Outcome>(&record.note).ok().filter(|outcome| outcome.winner < Some(2));
        outcomes.push(outcome.ok_or_else(|| Error::new("the game has no outcome"))?);
        Ok(())
    };
    let open = plan.out.is_some() || plan.resume;
    let mut journal =
        open.then(|| Journal::open(game, &path, &settings, plan.resume.then_some(&mut recall))).transpose()?;
    if plan.resume {
        report(Progress::Note(&format!("going on after {} games", outcomes.len())));
    }

    let names = entrants.map(Entrant::name);
    let decided = |result: &MatchResult| result.verdict.is_some_and(|verdict| verdict != Verdict::Undecided);
    let mut result = tally(&outcomes, &names, plan.sprt);
    let mut unsaved = Vec::new();
    if !decided(&result) {
        report(Progress::Task("playing", Some((2 * plan.pairs).saturating_sub(result.games))));
        play_pairs(game, entrants, plan, result.games, &mut |games| {
            let (records, new): (Vec<_>, Vec<_>) = games.into_iter().unzip();
            report(Progress::Steps(new.len() as u64));
            match &mut journal {
                Some(journal) => journal.append(&records)?,
                None => unsaved.extend(records),
            }
            outcomes.extend(new);
            let known_faults = result.fault_reasons.len();
            result = tally(&outcomes, &names, plan.sprt);
            result.fault_reasons[known_faults..].iter().for_each(|reason| report(Progress::Warning(reason)));
            report(Progress::Status(&format!(
                "+{} ={} -{}, Elo {:+.0}",
                result.wins, result.draws, result.losses, result.elo
            )));
            match outcomes.last_chunk::<BROKEN>() {
                Some(last)
                    if last.iter().all(|outcome| outcome.fault.is_some() && outcome.winner == last[0].winner) =>
                {
                    Err(Error::new(format!(
                        "one engine is at fault in {BROKEN} games in a row; {}",
                        result.fault_reasons[result.fault_reasons.len() - 1]
                    )))
                }
                _ => Ok(!decided(&result)),
            }
        })?;
    }
    result.interrupted = result.games < 2 * plan.pairs && !decided(&result);
    match journal {
        None if result.interrupted => Journal::open(game, &path, &settings, None)?.append(&unsaved)?,
        Some(journal) if !result.interrupted && plan.out.is_some() => journal.finish()?,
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
    let work =
        Mutex::new((0..plan.pairs).map(move |pair| (pair, openings.draw())).filter(|(pair, _)| *pair >= done / 2));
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
