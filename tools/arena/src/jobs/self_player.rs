//! One game of self-play: its varied opening, its strays and its labels.

use super::{SelfPlay, Span};
use evalsmith_data::{LabelKind, Record};
use evalsmith_engine::{
    CancelToken, Error, Evaluator, Game, Limits, Line, Random, Scale, SearchOptions, Searcher,
};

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

/// All that the games of a run share.
pub(super) struct SelfPlayer<'a, G: Game> {
    pub(super) game: &'a G,
    pub(super) settings: &'a SelfPlay,
    pub(super) evaluator: G::Evaluator,
    pub(super) openings: Vec<Line<G>>,
    pub(super) limits: Limits,
    pub(super) cancel: &'a CancelToken,
}

impl<G: Game> SelfPlayer<'_, G> {
    pub(super) fn depth(&self) -> u32 {
        self.limits.depth.unwrap_or_default()
    }

    pub(super) fn searcher(&self) -> Result<G::Searcher, Error> {
        let is_shallow =
            self.depth() <= 8 || self.limits.nodes.is_some_and(|nodes| nodes <= 20_000);
        // Shallow searches are quickest with a table that stays in the cache.
        let table_megabytes = if is_shallow && self.limits.exact_within <= 18 {
            1
        } else {
            16
        };
        self.game.searcher(
            &self.evaluator,
            &SearchOptions {
                table_megabytes,
                ..SearchOptions::default()
            },
        )
    }

    /// The game of this number, or `None` if the run is cancelled.
    pub(super) fn play(&self, searcher: &mut G::Searcher, number: u64) -> Option<Record<G>> {
        let SelfPlayer { game, settings, .. } = *self;
        self.cancel.check().ok()?;
        let mut random = Random::new(settings.seed, number);
        let slack = SLACKS[random.below(SLACKS.len())] * game.max_score() as f32;
        searcher.forget();
        let (opening, listed) = self.draw_undecided_opening(searcher, slack, &mut random);
        let wander_until = if random.unit() < WANDERING {
            random.below(game.plies_left(&game.start()).min(100) * 4 / 5)
        } else {
            0
        };
        let mut record = Record::new(opening.clone());
        record.line.truncate(listed);
        record.trusted_from = game.ply(opening.end());
        let mut solved = false;
        while settings
            .until
            .is_none_or(|until| game.ply(record.line.end()) < until)
        {
            let position = *record.line.end();
            let index = record.line.moves().len();
            let analysis = searcher.search(&position, &self.limits);
            self.cancel.check().ok()?;
            let Some(best) = analysis.best else { break };
            // After the first exact score, perfect play only repeats it.
            let decided = analysis.exact || analysis.score.abs() == game.max_score() as f32;
            if analysis.exact && !solved {
                record.set_label(index, LabelKind::Exact, analysis.score);
            } else if !(decided && solved) {
                let rounded = (analysis.score / settings.precision).round() * settings.precision;
                record.set_label(index, LabelKind::Search, rounded);
            }
            let mut played = opening.moves().get(index).copied().unwrap_or(best);
            if index >= opening.moves().len()
                && index < wander_until
                && !decided
                && random.unit() < STRAYING
            {
                played = self
                    .draw_move(&position, slack, &mut random)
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

    /// As `draw_opening`, but on the scale of odds one that a search of half the depth does not find decided.
    fn draw_undecided_opening(
        &self,
        searcher: &mut G::Searcher,
        slack: f32,
        random: &mut Random,
    ) -> (Line<G>, usize) {
        let limits = Limits {
            depth: Some(self.depth() / 2),
            exact_within: 0,
            ..self.limits.clone()
        };
        let redraws = if self.game.scale() == Scale::Odds {
            REDRAWS
        } else {
            0
        };
        let mut drawn = self.draw_opening(slack, random);
        for _ in 0..redraws {
            if searcher.search(drawn.0.end(), &limits).score.abs() <= 2.0 * slack {
                break;
            }
            drawn = self.draw_opening(slack, random);
        }
        drawn
    }

    /// A listed opening or the start, varied further, and the number of its moves that were listed or wholly random.
    fn draw_opening(&self, slack: f32, random: &mut Random) -> (Line<G>, usize) {
        let game = self.game;
        let mut line = random
            .pick(&self.openings)
            .cloned()
            .unwrap_or_else(|| Line::new(game.start()));
        let mut variety = self.openings.len().max(1) as u64;
        if let Some(Span(range)) = &self.settings.random {
            let least = game.max_ply().min(*range.start());
            let most = game.max_ply().min(*range.end());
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
            match self.draw_move(line.end(), slack, random) {
                Some((played, choices)) if line.push(game, played) => {
                    variety = variety.saturating_mul(choices)
                }
                _ => break,
            }
        }
        (line, listed)
    }

    /// One of the moves whose static value is within `slack` of the best, or of the best two, and about how many there are.
    fn draw_move(
        &self,
        position: &G::Position,
        slack: f32,
        random: &mut Random,
    ) -> Option<(G::Move, u64)> {
        let mut moves = self.game.opening_moves(position);
        random.shuffle(&mut moves);
        let looked_at = &moves[..moves.len().min(LOOKED_AT)];
        let replies = self
            .evaluator
            .evaluate_moves(self.game, position, looked_at);
        let mut values: Vec<(G::Move, f32)> = looked_at
            .iter()
            .zip(replies)
            .filter_map(|(&played, reply)| Some((played, -reply?)))
            .collect();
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
}
