//! The settings of a match, and those that it shares with a tournament.

use super::OpeningChoice;
use crate::games::Playable;
use crate::play::{Judge, MatchResult, Pairs, play_pairs};
use crate::players::{Entrant, Spec, parse_clock, parse_time};
use crate::statistics::Sprt;
use clap::value_parser;
use evalsmith_data::Archived;
use evalsmith_engine::{Clock, Error, Limits, Line};
use evalsmith_trainer::{Context, Files, Identity, Shard};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Who plays, and how many games.
#[derive(Clone, Debug, clap::Args, Serialize)]
pub struct Match {
    /// A player; give two
    #[arg(long = "engine", value_name = "SPEC", required = true)]
    pub engines: Vec<Spec>,
    /// The most games to play, rounded up to whole pairs
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub games: u32,
    /// Stop once the difference is shown to be nearer one of these, with 5% error each way
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,
    /// How the games are played and saved.
    #[command(flatten)]
    #[serde(flatten)]
    pub contest: Contest,
}

/// What a match and a tournament share.
#[derive(Clone, Debug, clap::Args, Serialize)]
pub struct Contest {
    /// The limits of a player that has none of its own.
    #[command(flatten)]
    #[serde(flatten)]
    pub limits: SharedLimits,
    /// Where the games start.
    #[command(flatten)]
    #[serde(flatten)]
    pub openings: OpeningChoice,
    /// Save the games, as an archive that `review` and `train` read
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub out: Option<PathBuf>,
    /// Decides the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

impl Default for Contest {
    fn default() -> Contest {
        Contest {
            limits: SharedLimits::default(),
            openings: OpeningChoice::default(),
            out: None,
            seed: 1,
        }
    }
}

impl Contest {
    /// The files of a contest between these players.
    pub fn files(&self, engines: &[Spec]) -> Files {
        let files = Files::default()
            .reads_paths(self.openings.path())
            .uses(engines.iter().flat_map(Spec::paths));
        match &self.out {
            Some(out) => files.writes_journal(out),
            None => files,
        }
    }
}

impl OpeningChoice {
    /// The judge in this file, which then starts the games; or else the openings.
    pub fn with_judge<G: Archived>(
        &self,
        game: &G,
        judge: Option<&Path>,
        context: &Context,
    ) -> Result<(Option<Judge>, Vec<Line<G>>), Error> {
        Ok(match judge {
            Some(path) => (
                Some(Judge::open(
                    path,
                    self.openings.as_deref(),
                    &context.cancel,
                )?),
                Vec::new(),
            ),
            None => (None, self.read(game, context.report)?),
        })
    }
}

/// A site on which bots play.
#[derive(Clone, Copy, Debug, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    /// 256 MB, and by language 1 to 6 s a turn; twice that for the first
    Botzone,
}

/// Limits for all players.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct SharedLimits {
    /// The depth of an engine whose spec has no limit
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// Its nodes a move, a limit that repeats exactly
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// Its milliseconds a move [default: 100, if it has no other limit]
    #[arg(long, value_name = "MS", value_parser = parse_time)]
    #[serde(skip)]
    pub time: Option<Duration>,
    /// Its milliseconds for a game, and an increment
    #[arg(long, value_name = "MS[+MS]", value_parser = parse_clock)]
    #[serde(skip)]
    pub clock: Option<Clock>,
    /// A player forfeits a game in which it takes more time or memory than this platform allows
    #[arg(long, value_name = "PLATFORM")]
    pub limits: Option<Platform>,
}

impl SharedLimits {
    /// The spec as it plays under these limits.
    pub fn applied_to(&self, spec: &Spec) -> Spec {
        let limits = Limits {
            depth: self.depth,
            nodes: self.nodes,
            move_time: self.time,
            clock: self.clock,
            ..Limits::default()
        };
        let mut spec = spec.or_limits(&limits);
        spec.botzone_limits = self.limits.is_some();
        spec
    }
}

impl Match {
    /// The two players, with their limits.
    pub(crate) fn players(&self) -> Result<[Spec; 2], Error> {
        let [first, second] = &self.engines[..] else {
            return Err(Error::usage("a match takes --engine exactly twice"));
        };
        Ok([first, second].map(|spec| self.contest.limits.applied_to(spec)))
    }
}

/// Plays the match. If it is cancelled, it returns the result so far.
///
/// A player's fault loses it the game. It is an error if faults leave nothing to measure, or if this machine cannot
/// start a player. The games that were played before an error are kept, as after an interrupt.
pub fn play_match<G: Playable + Archived>(
    game: &G,
    settings: &Match,
    context: &Context,
) -> Result<MatchResult, Error> {
    play_refereed_match(game, None, settings, context)
}

/// The same under the [`Judge`] in this file, if there is one.
pub fn play_refereed_match<G: Playable + Archived>(
    game: &G,
    judge: Option<&Path>,
    settings: &Match,
    context: &Context,
) -> Result<MatchResult, Error> {
    let contest = &settings.contest;
    let [first, second] = settings.players()?;
    if context.shard != Shard::WHOLE && (contest.out.is_none() || settings.sprt.is_some()) {
        return Err(Error::usage(
            "a shard of a match needs --out, and takes no --sprt",
        ));
    }
    let _claim = context.claim_for(game, contest.files(&settings.engines).uses(judge))?;
    let (judge, openings) = contest.openings.with_judge(game, judge, context)?;
    let enter = |spec: &Spec| match &judge {
        Some(judge) => judge.enter(game, spec),
        None => Entrant::new(game, spec, context.cancel.flag()),
    };
    let first = enter(&first)?;
    let second = enter(&second)?;
    let pairs = Pairs {
        pairs: settings.games.div_ceil(2).into(),
        openings,
        sprt: settings.sprt,
        out: contest.out.clone(),
        resume: context.resume,
        shard: context.shard,
        threads: context.threads / first.threads().max(second.threads()),
        seed: contest.seed,
        judge,
        // The players' own identities have their limits, and a match may be extended.
        other_settings: Identity::of("match", settings).without(&[
            "by", "engines", "depth", "nodes", "limits", "games", "sprt", "seed",
        ]),
    };
    play_pairs(game, [&first, &second], &pairs, context.report)
}
