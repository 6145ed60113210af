//! Games of the engine against itself, with its search scores as labels.

use super::self_player::SelfPlayer;
use super::{Encoding, Span, read_openings};
use crate::games::Playable;
use clap::value_parser;
use evalsmith_data::Archived;
use evalsmith_engine::{CancelToken, Error, Limits};
use evalsmith_models::Model;
use evalsmith_trainer::{
    Context, Files, Identity, Journal, JournalPlan, Pool, Progress, fingerprint,
};
use serde::Serialize;
use std::path::PathBuf;

/// With at most so many plies left, play is perfect unless the settings say otherwise.
const EXACT: u32 = 14;
/// Scores are rounded to a multiple of this, which keeps the archive small.
const PRECISION: f32 = 0.5;
/// Games that each thread plays between two writes.
const GAMES_PER_WRITE: usize = 64;

/// What to play.
#[derive(Clone, Debug, clap::Args, Serialize)]
pub struct SelfPlay {
    /// A model file, or a shipped model's name [default: the game's strongest]
    #[arg(long, value_name = "MODEL")]
    #[serde(serialize_with = "super::values::left_to_its_hash")]
    pub model: Option<PathBuf>,
    /// How many games to play
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub games: u64,
    /// The depth of the searches
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// Play perfectly from this many empty squares, in a game whose search can [default: 14]
    #[arg(long, value_name = "N")]
    pub exact: Option<u32>,
    /// Whether that is no wish of the user's, who so need not hear that a game has no solver.
    #[arg(skip)]
    #[serde(skip)]
    pub is_exact_optional: bool,
    /// Stop each game after this many moves, for cheap labels in the opening
    #[arg(long, value_name = "N")]
    pub until: Option<usize>,
    /// Start from these lines, and vary them further
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "super::values::left_to_its_hash")]
    pub openings: Option<PathBuf>,
    /// How that file is read.
    #[command(flatten)]
    #[serde(skip)]
    pub text: Encoding,
    /// Round each score to a multiple of this, which keeps the archive small
    #[arg(long, value_name = "SCORE", default_value_t = PRECISION, value_parser = parse_precision)]
    pub precision: f32,
    /// Decides the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// End each search after so many nodes; with no --depth, that is the only limit
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// Open each game with so many wholly random moves, such as 8-50, to see what a search sees after bad moves
    #[arg(long, value_name = "RANGE")]
    pub random: Option<Span>,
    /// Where to write the archive; a name that ends in .gz is compressed
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub out: PathBuf,
}

fn parse_precision(text: &str) -> Result<f32, Error> {
    let precision = text
        .parse()
        .ok()
        .filter(|precision| (0.01..=10.0).contains(precision));
    precision.ok_or_else(|| Error::new("expected a number from 0.01 to 10"))
}

impl SelfPlay {
    /// So many games, with the default settings.
    pub fn new(games: u64, out: PathBuf) -> SelfPlay {
        SelfPlay {
            model: None,
            games,
            depth: None,
            exact: None,
            is_exact_optional: false,
            until: None,
            openings: None,
            text: Encoding::default(),
            precision: PRECISION,
            seed: 1,
            nodes: None,
            random: None,
            out,
        }
    }

    /// The limits of a search. One of nodes alone leaves the depth open.
    fn limits<G: Playable>(&self, game: &G, cancel: &CancelToken) -> Limits {
        let usual = if self.nodes.is_some() {
            game.max_ply() as u32
        } else {
            game.facts().depths.selfplay
        };
        Limits {
            depth: self.depth.or(Some(usual)),
            nodes: self.nodes,
            exact_within: self.exact.unwrap_or(EXACT),
            stop: Some(cancel.flag().clone()),
            ..Limits::default()
        }
    }
}

/// Plays the games and writes the archive. Returns the number of games in it.
pub fn selfplay<G: Playable + Archived>(
    game: &G,
    settings: &SelfPlay,
    context: &Context,
) -> Result<u64, Error> {
    let files = Files::default()
        .reads_paths(&settings.openings)
        .uses(&settings.model);
    let _claim = context.claim_for(game, files.writes_journal(&settings.out))?;
    let is_exact_in_order = settings.is_exact_optional || game.search_abilities().exact_within;
    if let Some(exact @ 1..) = settings.exact.filter(|_| !is_exact_in_order) {
        context.warn(&format!(
            "--exact {exact} is not applied, since {} has no such solver",
            game.name()
        ));
    }
    let openings = read_openings(
        game,
        settings.openings.as_deref(),
        &settings.text,
        context.report,
    )?;
    let model = Model::open_or_default(game, settings.model.as_deref())?;
    let player = SelfPlayer {
        game,
        settings,
        evaluator: model.evaluator(game)?,
        openings,
        limits: settings.limits(game, &context.cancel),
        cancel: &context.cancel,
    };
    let identity = Identity::of("selfplay", settings)
        .with("model", format!("{:.12}", model.sha256))
        .with("depth", player.depth())
        .with("exact", player.limits.exact_within)
        .with("until", settings.until.unwrap_or(game.max_ply()))
        .with("openings", fingerprint(game, &player.openings))
        .with("shard", context.shard);
    // A game depends only on its number, so a shorter run is the start of this one.
    let is_shorter = |name: &str, was: &str| {
        name == "games" && was.parse().is_ok_and(|games: u64| games < settings.games)
    };
    let plan = JournalPlan {
        accepts: &is_shorter,
        ..JournalPlan::new(&settings.out, &identity)
    };
    let mut journal = Journal::start(
        game,
        &plan,
        context.resume.then_some(&mut |_| Ok(())),
        context.report,
    )?;
    context.install(|| play_the_rest(&player, &mut journal, context))?;
    let games = journal.games();
    journal.finish_shard(context.shard, &format!("games={}", settings.games))?;
    Ok(games)
}

fn play_the_rest<G: Playable>(
    player: &SelfPlayer<G>,
    journal: &mut Journal<G>,
    context: &Context,
) -> Result<(), Error> {
    let games = player.settings.games;
    let mut numbers = (0..games)
        .filter(|&number| context.shard.has(number))
        .skip(journal.games() as usize);
    let left = context
        .shard
        .share_of(games)
        .saturating_sub(journal.games());
    (context.report)(Progress::Task("playing", Some(left)));
    let spawn = || player.searcher();
    let pool = Pool::new(&spawn);
    loop {
        let batch: Vec<u64> = numbers
            .by_ref()
            .take(GAMES_PER_WRITE * context.threads)
            .collect();
        if batch.is_empty() {
            return Ok(());
        }
        let played = pool.map(&batch, context.report, |searcher, &number| {
            Ok(player.play(searcher, number))
        })?;
        // A search that was cut short must not pass for a whole one, so the batch counts up to its first such game.
        journal.append(
            &played
                .into_iter()
                .map_while(|record| record)
                .collect::<Vec<_>>(),
        )?;
        context.cancel.check()?;
    }
}
