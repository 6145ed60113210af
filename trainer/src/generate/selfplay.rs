//! Games of the engine against itself, with its search scores as labels.

use crate::jobs::Pool;
use crate::{Journal, JournalPlan, Progress, Reporter, Shard, fingerprint};
use evalsmith_data::{LabelKind, Record};
use evalsmith_engine::{
    CancelToken, Error, Evaluator, Game, Limits, Line, Random, Scale, SearchOptions, Searcher,
};
use evalsmith_models::Model;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// An opening goes on until it is one of this many equally likely ones, so that games do not repeat.
const VARIETY: u64 = 1 << 36;
const LONGEST_OPENING: usize = 30;
/// Of more moves than this, only a sample is looked at for a random choice.
const LOOKED_AT: usize = 48;
/// How much worse than the best an opening move may look, as a share of the best possible score.
/// Each game draws one, so that there are close games and lopsided ones.
const SLACKS: [f32; 6] = [0.03, 0.05, 0.08, 0.12, 0.25, 2.0];
/// The share of the games that stray again later, so that odd positions arise at every stage.
const WANDERING: f64 = 0.4;
/// The share of such a game's moves that stray, until a ply drawn at random.
const STRAYING: f64 = 0.35;
/// On the scale of odds a decided game teaches little, so its opening is drawn again up to this often.
const REDRAWS: usize = 8;
/// Games that each thread plays between two writes.
const GAMES_PER_WRITE: usize = 64;

/// What to play.
#[derive(Clone, Debug)]
pub struct SelfPlay<G: Game> {
    /// Games in the whole run.
    pub games: u64,
    /// The archive to write.
    pub out: PathBuf,
    /// The depth of the searches.
    pub depth: u32,
    /// The most nodes of a search.
    pub nodes: Option<u64>,
    /// With at most this many plies left, play is perfect.
    pub exact_within: u32,
    /// Games stop at this ply, which makes labels for the opening cheap.
    pub until: Option<usize>,
    /// Lines to start from, which are then varied further.
    pub openings: Vec<Line<G>>,
    /// Each game opens with a number of wholly random moves that is drawn from this range. They get no labels.
    pub random_moves: Option<RangeInclusive<usize>>,
    /// The score of a search is rounded to a multiple of this, which keeps the archive small.
    pub precision: f32,
    /// With a game's number, it decides the game.
    pub seed: u64,
    /// The part of the run to play.
    pub shard: Shard,
    /// Whether to go on from an unfinished run, or to extend a finished one to more games.
    pub resume: bool,
    /// Ends the run early. The games so far are kept, to be resumed.
    pub cancel: CancelToken,
}

impl<G: Game> SelfPlay<G> {
    /// A run with the default settings.
    pub fn new(games: u64, out: PathBuf) -> SelfPlay<G> {
        SelfPlay {
            games,
            out,
            depth: 6,
            nodes: None,
            exact_within: 14,
            until: None,
            openings: Vec::new(),
            random_moves: None,
            precision: 0.5,
            seed: 1,
            shard: Shard::WHOLE,
            resume: false,
            cancel: CancelToken::default(),
        }
    }
}

/// Plays the games and writes the archive. Returns the number of games in it.
pub fn selfplay<G: Game>(
    game: &G,
    model: &Model,
    run: &SelfPlay<G>,
    report: Reporter,
) -> Result<u64, Error> {
    let evaluator = model.evaluator(game)?;
    let mut settings = vec![
        ("by", "selfplay".to_string()),
        ("model", format!("{:.12}", model.sha256)),
        ("games", run.games.to_string()),
        ("depth", run.depth.to_string()),
        ("exact", run.exact_within.to_string()),
        ("until", run.until.unwrap_or(game.max_ply()).to_string()),
        ("openings", fingerprint(game, &run.openings)),
        ("precision", run.precision.to_string()),
        ("seed", run.seed.to_string()),
        ("shard", run.shard.to_string()),
    ];
    if let Some(nodes) = run.nodes {
        settings.insert(settings.len() - 1, ("nodes", nodes.to_string()));
    }
    if let Some(moves) = &run.random_moves {
        settings.insert(
            settings.len() - 1,
            ("random", format!("{}-{}", moves.start(), moves.end())),
        );
    }
    // A game depends only on its number, so a shorter run is the start of this one.
    let is_shorter = |name: &str, was: &str| {
        name == "games" && was.parse().is_ok_and(|games: u64| games < run.games)
    };
    let plan = JournalPlan {
        accepts: &is_shorter,
        ..JournalPlan::new(&run.out, &settings)
    };
    let mut journal = Journal::start(game, &plan, run.resume.then_some(&mut |_| Ok(())), report)?;
    let mut numbers = (0..run.games)
        .filter(|&number| run.shard.has(number))
        .skip(journal.games() as usize);
    report(Progress::Task(
        "playing",
        Some(
            run.shard
                .share_of(run.games)
                .saturating_sub(journal.games()),
        ),
    ));
    let mut options = SearchOptions::default();
    // Shallow searches are quickest with a table that stays in the cache.
    options.table_megabytes = if (run.depth <= 8 || run.nodes.is_some_and(|nodes| nodes <= 20_000))
        && run.exact_within <= 18
    {
        1
    } else {
        16
    };
    let spawn = || game.searcher(&evaluator, &options);
    let pool = Pool::new(&spawn);
    loop {
        let batch: Vec<u64> = numbers
            .by_ref()
            .take(GAMES_PER_WRITE * rayon::current_num_threads())
            .collect();
        if batch.is_empty() {
            let games = journal.games();
            return journal
                .finish_shard(run.shard, &format!("games={}", run.games))
                .map(|()| games);
        }
        let played = pool.map(&batch, report, |searcher, &number| {
            Ok(play(game, &evaluator, searcher, run, number))
        })?;
        // A search that was cut short must not pass for a whole one, so the batch counts up to its first such game.
        journal.append(
            &played
                .into_iter()
                .map_while(|record| record)
                .collect::<Vec<_>>(),
        )?;
        run.cancel.check()?;
    }
}

/// The game of this number, or `None` if the run is cancelled.
fn play<G: Game>(
    game: &G,
    evaluator: &G::Evaluator,
    searcher: &mut G::Searcher,
    run: &SelfPlay<G>,
    number: u64,
) -> Option<Record<G>> {
    run.cancel.check().ok()?;
    let mut random = Random::new(run.seed, number);
    let slack = SLACKS[random.below(SLACKS.len())] * game.max_score() as f32;
    searcher.forget();
    let mut limits = Limits::depth(run.depth / 2);
    limits.nodes = run.nodes;
    limits.stop = Some(run.cancel.flag().clone());
    let (mut opening, mut listed) = draw_opening(game, evaluator, run, slack, &mut random);
    for _ in 0..if game.scale() == Scale::Odds {
        REDRAWS
    } else {
        0
    } {
        if searcher.search(opening.end(), &limits).score.abs() <= 2.0 * slack {
            break;
        }
        (opening, listed) = draw_opening(game, evaluator, run, slack, &mut random);
    }
    let wander_until = if random.unit() < WANDERING {
        random.below(game.max_ply().min(100) * 4 / 5)
    } else {
        0
    };
    let mut record = Record::new(opening.clone());
    record.line.truncate(listed);
    record.trusted_from = game.ply(opening.end());
    limits.depth = Some(run.depth);
    limits.exact_within = run.exact_within;
    let mut solved = false;
    while run
        .until
        .is_none_or(|until| game.ply(record.line.end()) < until)
    {
        let (position, index) = (*record.line.end(), record.line.moves().len());
        let analysis = searcher.search(&position, &limits);
        run.cancel.check().ok()?;
        let Some(best) = analysis.best else { break };
        // After the first exact score, perfect play only repeats it.
        let decided = analysis.exact || analysis.score.abs() == game.max_score() as f32;
        if analysis.exact && !solved {
            record.set_label(index, LabelKind::Exact, analysis.score);
        } else if !(decided && solved) {
            record.set_label(
                index,
                LabelKind::Search,
                (analysis.score / run.precision).round() * run.precision,
            );
        }
        let mut played = opening.moves().get(index).copied().unwrap_or(best);
        if index >= opening.moves().len()
            && index < wander_until
            && !decided
            && random.unit() < STRAYING
        {
            played = draw_move(game, evaluator, &position, slack, &mut random)
                .map_or(best, |drawn| drawn.0);
        }
        if played != best {
            record.trusted_from = record.trusted_from.max(game.ply(&position) + 1);
        }
        solved = decided && played == best;
        assert!(
            record.line.push(game, played),
            "a search gives a legal move"
        );
    }
    Some(record)
}

/// A listed opening or the start, varied further, and the number of its moves that were listed or wholly random.
fn draw_opening<G: Game>(
    game: &G,
    evaluator: &G::Evaluator,
    run: &SelfPlay<G>,
    slack: f32,
    random: &mut Random,
) -> (Line<G>, usize) {
    let mut line = random
        .pick(&run.openings)
        .cloned()
        .unwrap_or_else(|| Line::new(game.start()));
    let mut variety = run.openings.len().max(1) as u64;
    if let Some(range) = &run.random_moves {
        let (least, most) = (
            *range.start().min(&game.max_ply()),
            *range.end().min(&game.max_ply()),
        );
        for _ in 0..least + random.below(most.saturating_sub(least) + 1) {
            let mut moves = game.opening_moves(line.end());
            // A game has to be left to play.
            moves.retain(|&played| {
                game.play(line.end(), played)
                    .is_some_and(|next| game.result(&next).is_none())
            });
            match random.pick(&moves) {
                Some(&played) if line.push(game, played) => {
                    variety = variety.saturating_mul(moves.len() as u64)
                }
                _ => break,
            }
        }
    }
    let listed = line.moves().len();
    while variety < VARIETY && line.moves().len() < listed + LONGEST_OPENING {
        match draw_move(game, evaluator, line.end(), slack, random) {
            Some((played, choices)) if line.push(game, played) => {
                variety = variety.saturating_mul(choices)
            }
            _ => break,
        }
    }
    (line, listed)
}

/// One of the moves whose static value is within `slack` of the best, or of the best two, and about how many there are.
fn draw_move<G: Game>(
    game: &G,
    evaluator: &G::Evaluator,
    position: &G::Position,
    slack: f32,
    random: &mut Random,
) -> Option<(G::Move, u64)> {
    let mut moves = game.opening_moves(position);
    random.shuffle(&mut moves);
    let value =
        |&played: &G::Move| Some((played, -evaluator.evaluate(&game.play(position, played)?)));
    let mut values: Vec<(G::Move, f32)> = moves.iter().take(LOOKED_AT).filter_map(value).collect();
    values.sort_by(|one, other| other.1.total_cmp(&one.1));
    let near = values
        .iter()
        .take_while(|value| value.1 >= values[0].1 - slack)
        .count()
        .max(2)
        .min(values.len());
    Some((
        random.pick(&values[..near])?.0,
        (near * moves.len() / values.len()) as u64,
    ))
}
