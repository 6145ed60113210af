//! Games of the engine against itself, with its search scores as labels.

use crate::analyst::Crew;
use crate::{Journal, Progress, Reporter, Shard};
use evalsmith_data::{LabelKind, Record};
use evalsmith_engine::{Error, Evaluator, Game, Limits, Line, Random, SearchOptions, Searcher, mix};
use evalsmith_models::Model;
use std::path::PathBuf;

/// An opening goes on until it is one of this many equally likely ones, so that games do not repeat.
const VARIETY: u64 = 1 << 36;
/// How much worse than the best an opening move may look, as a share of the best possible score.
/// Each game draws one, so that there are close games and lopsided ones.
const SLACKS: [f32; 6] = [0.03, 0.05, 0.08, 0.12, 0.25, 2.0];
/// Games that each thread plays between two writes.
const GAMES_PER_WRITE: usize = 64;

/// What to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SelfPlay<G: Game> {
    /// Games in the whole run.
    pub games: u64,
    /// The archive to write.
    pub out: PathBuf,
    /// The depth of the searches.
    pub depth: u32,
    /// With at most this many plies left, play is perfect.
    pub exact_within: u32,
    /// Games stop at this ply, which makes labels for the opening cheap.
    pub until: Option<usize>,
    /// Lines to start from, which are then varied further.
    pub openings: Vec<Line<G>>,
    /// The score of a search is rounded to a multiple of this, which keeps the archive small.
    pub precision: f32,
    /// With a game's number, it decides the game.
    pub seed: u64,
    /// The part of the run to play.
    pub shard: Shard,
    /// Whether to go on from an unfinished run.
    pub resume: bool,
}

impl<G: Game> SelfPlay<G> {
    /// A run with the default settings.
    pub fn new(games: u64, out: PathBuf) -> SelfPlay<G> {
        SelfPlay {
            games,
            out,
            depth: 6,
            exact_within: 14,
            until: None,
            openings: Vec::new(),
            precision: 0.5,
            seed: 1,
            shard: Shard::WHOLE,
            resume: false,
        }
    }
}

/// Plays the games and writes the archive. Returns the number of games in it.
pub fn selfplay<G: Game>(game: &G, model: &Model, run: &SelfPlay<G>, report: Reporter) -> Result<u64, Error> {
    let evaluator = model.evaluator(game)?;
    let settings = [
        ("by", "selfplay".to_string()),
        ("model", format!("{:.12}", model.sha256)),
        ("games", run.games.to_string()),
        ("depth", run.depth.to_string()),
        ("exact", run.exact_within.to_string()),
        ("until", run.until.unwrap_or(game.max_ply()).to_string()),
        ("openings", format!("{:x}", run.openings.iter().map(|line| line.key(game)).fold(0, mix))),
        ("precision", run.precision.to_string()),
        ("seed", run.seed.to_string()),
        ("shard", run.shard.to_string()),
    ];
    let mut journal = Journal::open(game, &run.out, &settings, run.resume.then_some(&mut |_| Ok(())))?;
    let mut numbers = (0..run.games).filter(|&number| run.shard.has(number)).skip(journal.games() as usize);
    report(Progress::Task("playing", Some(run.shard.share_of(run.games).saturating_sub(journal.games()))));
    let mut options = SearchOptions::default();
    // Shallow searches are quickest with a table that stays in the cache.
    options.table_megabytes = if run.depth <= 8 && run.exact_within <= 18 { 1 } else { 16 };
    let hire = || game.searcher(&evaluator, &options);
    let crew = Crew::new(&hire);
    loop {
        let batch: Vec<u64> = numbers.by_ref().take(GAMES_PER_WRITE * rayon::current_num_threads()).collect();
        if batch.is_empty() {
            let games = journal.games();
            return journal.finish().map(|()| games);
        }
        journal.append(
            &crew.map(&batch, report, |searcher, &number| Ok(play(game, &evaluator, searcher, run, number)))?,
        )?;
    }
}

fn play<G: Game>(
    game: &G,
    evaluator: &G::Evaluator,
    searcher: &mut G::Searcher,
    run: &SelfPlay<G>,
    number: u64,
) -> Record<G> {
    let mut random = Random::new(run.seed, number);
    let mut record = Record::new(random.pick(&run.openings).cloned().unwrap_or_else(|| Line::new(game.start())));
    record.trusted_from = game.ply(record.line.end());
    let slack = SLACKS[random.below(SLACKS.len())] * game.max_score() as f32;
    let mut variety = run.openings.len().max(1) as u64;
    let mut limits = Limits::depth(run.depth);
    limits.exact_within = run.exact_within;
    let mut solved = false;
    searcher.forget();
    while run.until.is_none_or(|until| game.ply(record.line.end()) < until) {
        let position = *record.line.end();
        let analysis = searcher.search(&position, &limits);
        let Some(mut played) = analysis.best else { break };
        // After the first exact score, perfect play only repeats it.
        if !solved {
            let (kind, score) = match analysis.exact {
                true => (LabelKind::Exact, analysis.score),
                false => (LabelKind::Search, (analysis.score / run.precision).round() * run.precision),
            };
            record.set_label(record.line.moves().len(), kind, score);
        }
        solved = analysis.exact;
        if variety < VARIETY && !solved {
            let choices = plausible_moves(game, evaluator, &position, played, slack);
            played = choices[random.below(choices.len())];
            variety = variety.saturating_mul(choices.len() as u64);
            record.trusted_from = game.ply(&position) + 1;
        }
        assert!(record.line.push(game, played), "a search gives a legal move");
    }
    record
}

/// The searched move, and those whose static value is within `slack` of the best.
fn plausible_moves<G: Game>(
    game: &G,
    evaluator: &G::Evaluator,
    position: &G::Position,
    searched: G::Move,
    slack: f32,
) -> Vec<G::Move> {
    let value = |played: G::Move| Some((played, -evaluator.evaluate(&game.play(position, played)?)));
    let values: Vec<(G::Move, f32)> = game.legal_moves(position).into_iter().filter_map(value).collect();
    let best = values.iter().map(|value| value.1).fold(f32::MIN, f32::max);
    values
        .into_iter()
        .filter(|&(played, value)| played == searched || value >= best - slack)
        .map(|value| value.0)
        .collect()
}
