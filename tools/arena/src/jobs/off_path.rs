//! Positions a few random moves away from a game. Most leaves of a search are such, and good players' games have none.

use evalsmith_data::{LabelKind, Record};
use evalsmith_engine::{Error, Evaluator, Game, Line, Random, mix};
use evalsmith_trainer::{Analyst, OFF_PATH_NOTE};
use std::ops::RangeInclusive;

/// The most random moves between a game and a position off its path.
const MOST_MOVES: usize = 3;
/// Of more moves than this, only a sample is evaluated.
const LOOKED_AT: usize = 64;
/// The likely moves that a greedy one is chosen among.
const LIKELY_MOVES: usize = 8;
/// Flattens the policy, since a search also tries moves that are seldom played.
const TEMPERATURE: f64 = 2.0;

/// A game to leave.
pub(super) struct Trunk<G: Game> {
    pub(super) record: Record<G>,
    key: u64,
    /// The indices of the positions from which one move leads to a wanted ply.
    pub(super) forks: Vec<usize>,
}

impl<G: Game> Trunk<G> {
    /// The positions share the game's group, and so its side of any split.
    pub(super) fn group(&self) -> u64 {
        self.record.group.unwrap_or(self.key)
    }
}

/// How positions are drawn.
pub(super) struct OffPath<'a, G: Game> {
    pub(super) game: &'a G,
    /// The plies that a position may have left.
    pub(super) left: RangeInclusive<usize>,
    pub(super) seed: u64,
    /// Whether a record has all the moves that lead to its position. A board alone is several times quicker to read.
    pub(super) keeps_moves: bool,
    /// The model that `candidates`, `greedy` and `likely` go by.
    pub(super) judge: Option<G::Evaluator>,
    /// A position is the one of so many that the judge seems most wrong about.
    pub(super) candidates: usize,
    /// The share of the positions whose last move is the judge's favourite. Where a model is too hopeful it chooses
    /// the move, so its errors there are the largest, and are the ones that a search hands up to the root.
    pub(super) greedy: f64,
    /// The share of the positions whose moves are drawn by the judge's policy. Where most moves lose at once, only
    /// such positions are like those that a search has to tell apart.
    pub(super) likely: f64,
}

impl<G: Game> OffPath<'_, G> {
    /// What is the same for all positions off one game's path.
    pub(super) fn trunk(&self, record: Record<G>) -> Trunk<G> {
        let game = self.game;
        let positions = record.line.positions();
        let is_fork = |position: &G::Position| {
            (game.max_ply() - game.ply(position))
                .checked_sub(1)
                .is_some_and(|left| self.left.contains(&left))
                && game.result(position).is_none()
        };
        let forks = (0..positions.len())
            .filter(|&index| is_fork(&positions[index]))
            .collect();
        Trunk {
            key: record.line.key(game),
            record,
            forks,
        }
    }

    /// Position number `number` off the path of a game that has forks, with its label and its best move.
    pub(super) fn record(
        &self,
        trunk: &Trunk<G>,
        number: u64,
        analyst: &mut dyn Analyst<G>,
    ) -> Result<Record<G>, Error> {
        let game = self.game;
        let line = &trunk.record.line;
        let mut random = Random::new(mix(self.seed, number), trunk.key);
        let fork = *random
            .pick(&trunk.forks)
            .expect("the caller has looked for forks");
        let (left_at, moves, position) = match self.judge.as_ref().filter(|_| self.candidates > 1) {
            None => self.draw(line, fork, &mut random),
            Some(evaluator) => {
                let candidate = |_| {
                    let drawn = self.draw(line, fork, &mut random);
                    (surprise(game, evaluator, &drawn.2, &mut random), drawn)
                };
                let best = (0..self.candidates)
                    .map(candidate)
                    .max_by(|one, other| one.0.total_cmp(&other.0));
                best.expect("there is at least one candidate").1
            }
        };
        let mut record = Record::new(Line::new(position));
        if self.keeps_moves {
            record.line = Line::replay(
                game,
                *line.start(),
                &[&line.moves()[..left_at], &moves].concat(),
            )?;
            record.trusted_from = game.ply(&position);
            record.note = OFF_PATH_NOTE.to_string();
        }
        record.group = Some(trunk.group());
        if game.result(&position).is_none() {
            let analysis = analyst.analyse(&position)?;
            let kind = if analysis.exact {
                LabelKind::Exact
            } else {
                LabelKind::Search
            };
            record.set_label(record.line.moves().len(), kind, analysis.score);
            let _ = analysis
                .best
                .is_some_and(|best| record.line.push(game, best));
        }
        Ok(record)
    }

    /// Where it leaves the game, the moves, and the position that they reach. That is one move after the fork, and has
    /// left the game there or up to two moves sooner.
    fn draw(
        &self,
        line: &Line<G>,
        fork: usize,
        random: &mut Random,
    ) -> (usize, Vec<G::Move>, G::Position) {
        let game = self.game;
        let start = fork.saturating_sub(random.below(MOST_MOVES));
        let mut position = line.positions()[start];
        let counts = |played: G::Move| usize::from(Some(played) != game.pass());
        let mut left = 1 + line.moves()[start..fork]
            .iter()
            .map(|&played| counts(played))
            .sum::<usize>();
        let is_greedy = self.greedy > 0.0 && random.unit() < self.greedy;
        let is_likely = self.likely > 0.0 && random.unit() < self.likely;
        let guide = self.judge.as_ref().filter(|_| is_likely);
        let mut drawn = Vec::new();
        while left > 0 {
            let mut moves =
                guide.map_or(Vec::new(), |guide| by_policy::<G>(guide, &position, random));
            let is_guided = !moves.is_empty();
            if !is_guided {
                moves = game.opening_moves(&position);
            }
            if moves.len() > 1 && drawn.is_empty() {
                moves.retain(|played| Some(played) != line.moves().get(start));
            }

            let played = match &self.judge {
                Some(judge) if is_greedy && left == 1 => {
                    favourite(game, judge, &position, moves, random)
                }
                _ if is_guided => moves.first().copied(),
                _ => random.pick(&moves).copied(),
            };
            let Some(played) = played else { break };
            position = game
                .play(&position, played)
                .expect("an opening move is legal");
            drawn.push(played);
            left -= counts(played);
        }
        (start, drawn, position)
    }
}

/// A few moves in the order in which the policy draws them (the Gumbel-max trick). None, if there is no policy.
fn by_policy<G: Game>(
    evaluator: &G::Evaluator,
    position: &G::Position,
    random: &mut Random,
) -> Vec<G::Move> {
    let with_noise = |(played, logit): (G::Move, f32)| {
        let noise = -(-random.unit().ln()).ln();
        (played, f64::from(logit) / TEMPERATURE + noise)
    };
    let mut moves: Vec<(G::Move, f64)> = evaluator
        .policy(position)
        .into_iter()
        .map(with_noise)
        .collect();
    moves.sort_by(|one, other| other.1.total_cmp(&one.1));
    moves
        .iter()
        .take(LIKELY_MOVES)
        .map(|drawn| drawn.0)
        .collect()
}

/// The one of `moves` that a search of one ply would play.
fn favourite<G: Game>(
    game: &G,
    evaluator: &G::Evaluator,
    position: &G::Position,
    mut moves: Vec<G::Move>,
    random: &mut Random,
) -> Option<G::Move> {
    sample(&mut moves, random);
    let replies = evaluator.evaluate_moves(game, position, &moves);
    let legal = moves
        .into_iter()
        .zip(replies)
        .filter_map(|(played, reply)| Some((played, reply?)));
    legal
        .min_by(|one, other| one.1.total_cmp(&other.1))
        .map(|best| best.0)
}

fn sample<M>(moves: &mut Vec<M>, random: &mut Random) {
    if moves.len() > LOOKED_AT {
        random.shuffle(moves);
        moves.truncate(LOOKED_AT);
    }
}

/// How far one ply of search moves the model's value, which is a cheap sign of how wrong that is.
fn surprise<G: Game>(
    game: &G,
    evaluator: &G::Evaluator,
    position: &G::Position,
    random: &mut Random,
) -> f32 {
    let mut moves = game.opening_moves(position);
    sample(&mut moves, random);
    let values = moves
        .iter()
        .filter_map(|&played| Some(-evaluator.evaluate(&game.play(position, played)?)));
    let [searched, own] = [values.reduce(f32::max), Some(evaluator.evaluate(position))];
    searched.zip(own).map_or(0.0, |(searched, own)| {
        (game.scale().expectation(searched) - game.scale().expectation(own)).abs()
    })
}
