//! What every game has to do, checked on the positions of seeded random games.

use crate::{
    Analysis, Error, Evaluator, Extracted, Features, Game, Limits, Line, Random, SearchOptions,
    Searcher,
};
use crate::{Shape, Tables, Values, Weights};
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

const GAMES: u64 = 4;
/// The searches that take longer run on one position in so many.
const STRIDE: usize = 7;
const NODE_LIMIT: u64 = 2000;
/// More than any search needs to come to a halt.
const NODE_SLACK: u64 = 50_000;
const QUANTISATION_SCALE: u32 = 128;

/// Checks a game's rules, notation, packing, symmetries, features and search against each other, on a few random
/// games and with made-up tables of this shape. The error names the first promise that is broken, and the position.
///
/// It cannot know whether the rules are the right ones; a [`perft`](crate::perft) count does.
pub fn check_conformance<G: Game>(game: &G, shape: &Shape) -> Result<(), Error> {
    let features = game.features(shape)?;
    let mut random = Random::new(1, 0);
    let mut stage = |_| {
        (0..features.rows())
            .map(|_| random.below(41) as i16 - 20)
            .collect()
    };
    let tables = Tables {
        steps: QUANTISATION_SCALE,
        stages: (0..shape.stages).map(&mut stage).collect(),
    };
    let evaluator = game.evaluator(&Weights::new(shape.clone(), Values::Tables(tables.clone())))?;
    let mut searcher = game.searcher(&evaluator, &SearchOptions::default())?;
    for seed in 0..GAMES {
        let line = random_game(game, seed)?;
        for (index, position) in line.positions().iter().enumerate() {
            let case = Case { game, position };
            case.check_forms()?;
            case.check_moves(line.moves())?;
            case.check_features(&features, &tables, &evaluator)?;
            case.check_images(&evaluator, line.moves().get(index).copied())?;
            case.check_search(&mut searcher)?;
            if index % STRIDE == seed as usize {
                case.check_reports(&mut searcher)?;
            }
        }
    }
    let line = random_game(game, GAMES)?;
    Case {
        game,
        position: &line.positions()[line.moves().len().min(16) / 2],
    }
    .check_parameters(&evaluator)
}

fn random_game<G: Game>(game: &G, seed: u64) -> Result<Line<G>, Error> {
    let mut random = Random::new(seed, 0);
    let mut line: Line<G> = Line::new(game.start());
    while let Some(&played) = random.pick(&game.opening_moves(line.end())) {
        let position = *line.end();
        let case = Case {
            game,
            position: &position,
        };
        case.expect(
            line.push(game, played),
            "`play` must take each of `opening_moves`",
        )?;
        case.expect(
            line.moves().len() <= 2 * game.plies_left(&game.start()),
            "a game must end within `plies_left`",
        )?;
    }
    let case = Case {
        game,
        position: line.end(),
    };
    case.expect(
        game.result(line.end()).is_some(),
        "there must be `opening_moves` until the game is over",
    )?;
    case.expect(
        game.ply(line.end()) <= game.max_ply(),
        "`ply` must be at most `max_ply`",
    )?;
    let replayed = Line::replay(game, game.start(), &line.placements(game));
    case.expect(
        replayed.as_ref() == Ok(&line),
        "a game must replay without its passes",
    )?;
    let hashes: HashSet<u64> = line
        .positions()
        .iter()
        .map(|position| game.hash(position))
        .collect();
    case.expect(
        hashes.len() == line.positions().len() || !always_advances(game),
        "the positions of a game must differ in `hash`",
    )?;
    Ok(line)
}

/// Whether each move but a pass adds to the board. Otherwise positions may repeat, and rules may look back.
fn always_advances<G: Game>(game: &G) -> bool {
    game.plies_left(&game.start()) <= game.max_ply()
}

struct Case<'a, G: Game> {
    game: &'a G,
    position: &'a G::Position,
}

impl<'a, G: Game> Case<'a, G> {
    fn expect(&self, holds: bool, promise: &str) -> Result<(), Error> {
        let Case { game, position } = *self;
        if holds {
            Ok(())
        } else {
            Err(Error::new(format!(
                "{}: {}, on {}",
                game.variant(),
                promise,
                game.board_text(position)
            )))
        }
    }

    /// Whether a position that was read is this one, but for what the rules remember of earlier moves.
    fn is_same(&self, read: Option<G::Position>) -> bool {
        let Case { game, position } = *self;
        read.is_some_and(|read| {
            let is_same_board = game.board_text(&read) == game.board_text(position);
            read == *position || (is_same_board && !always_advances(game))
        })
    }

    fn check_forms(&self) -> Result<(), Error> {
        let Case { game, position } = *self;
        let mut bytes = Vec::new();
        game.pack(position, &mut bytes);
        self.expect(
            bytes.len() == game.packed_len(),
            "`pack` must write `packed_len` bytes",
        )?;
        self.expect(
            self.is_same(game.unpack(&bytes)),
            "`unpack` must undo `pack`",
        )?;
        self.expect(
            game.unpack(&bytes[1..]).is_none(),
            "`unpack` must refuse too few bytes",
        )?;
        let read = game.parse_position(&game.board_text(position));
        self.expect(
            self.is_same(read.ok()),
            "`parse_board` must undo `board_text`",
        )
    }

    /// `others` are moves that may or may not be legal here.
    fn check_moves(&self, others: &[G::Move]) -> Result<(), Error> {
        let Case { game, position } = *self;
        let legal = game.legal_moves(position);
        let codes: HashSet<u32> = legal.iter().map(|&played| game.move_code(played)).collect();
        self.expect(
            codes.len() == legal.len(),
            "the legal moves must differ in `move_code`",
        )?;
        self.expect(
            game.count_moves(position) == legal.len(),
            "`count_moves` must count `legal_moves`",
        )?;
        let result = game.result(position);
        self.expect(
            result.is_some() == legal.is_empty(),
            "there must be either a `result` or a legal move",
        )?;
        self.expect(
            result.unwrap_or(0).abs() <= game.max_score(),
            "a `result` must be within `max_score`",
        )?;
        let mut searched = Vec::new();
        game.search_moves(position, &mut searched);
        let are_legal = searched
            .iter()
            .all(|&played| codes.contains(&game.move_code(played)));
        self.expect(
            are_legal && searched.is_empty() == legal.is_empty(),
            "`search_moves` must list legal moves",
        )?;
        let mut likely = Vec::new();
        game.likely_moves(position, &mut likely);
        self.expect(
            likely.is_empty() == searched.is_empty()
                && (likely == searched || likely.iter().all(|played| searched.contains(played))),
            "`likely_moves` must list some of `search_moves`",
        )?;
        let read = game.parse_moves(&game.moves_text(&legal).to_uppercase());
        self.expect(
            read.as_ref() == Ok(&legal),
            "`parse_moves` must undo `moves_text`, in either case",
        )?;
        for &played in legal.iter().step_by(STRIDE).chain(others) {
            let next = game.play(position, played);
            self.expect(
                next.is_some() == legal.contains(&played),
                "`play` must take the legal moves and no others",
            )?;
            let decoded = game.move_from_code(game.move_code(played));
            self.expect(
                decoded == Some(played),
                "`move_from_code` must undo `move_code`",
            )?;
            if let Some(next) = next {
                self.expect(
                    game.to_move(&next) != game.to_move(position),
                    "the sides must take turns",
                )?;
                let used = usize::from(Some(played) != game.pass());
                let added = game.ply(&next).checked_sub(game.ply(position));
                self.expect(
                    added == Some(used) || (added == Some(0) && !always_advances(game)),
                    "each move but a pass must add one to `ply`, unless `plies_left` allows for it",
                )?;
                self.expect(
                    game.plies_left(&next) + used <= game.plies_left(position),
                    "each move but a pass must take one from `plies_left`",
                )?;
            }
        }
        Ok(())
    }

    fn check_features(
        &self,
        features: &G::Features,
        tables: &Tables,
        evaluator: &G::Evaluator,
    ) -> Result<(), Error> {
        let Case { game, position } = *self;
        let mut extracted = Extracted::default();
        features.extract(&[game.start(), *position], &mut extracted);
        let stage = features.stage(game.ply(position));
        self.expect(
            stage < tables.stages.len(),
            "`stage` must be less than the shape's stages",
        )?;
        let fits = extracted
            .of(1)
            .all(|(row, _)| (row as usize) < features.rows());
        self.expect(fits, "each feature's row must be less than `rows`")?;
        let sum: f32 = extracted
            .of(1)
            .map(|(row, value)| value * f32::from(tables.stages[stage][row as usize]))
            .sum();
        let expected = game
            .result(position)
            .map_or(sum / QUANTISATION_SCALE as f32, |result| result as f32);
        // An estimate may be held short of a decided game.
        let is_held =
            game.result(position).is_none() && expected.abs() + 1.0 >= game.max_score() as f32;
        let agrees = (evaluator.evaluate(position) - expected).abs() < 0.02;
        self.expect(
            agrees || is_held,
            "the evaluation must be the sum of the features' weights, or the result",
        )
    }

    fn check_images(&self, evaluator: &G::Evaluator, played: Option<G::Move>) -> Result<(), Error> {
        let Case { game, position } = *self;
        self.expect(
            game.transform(position, 0) == *position,
            "symmetry 0 must change nothing",
        )?;
        for symmetry in 0..game.symmetries() {
            let image = game.transform(position, symmetry);
            self.expect(
                game.key(&image) == game.key(position),
                "all images must have one `key`",
            )?;
            self.expect(
                game.result(&image) == game.result(position),
                "all images must have one `result`",
            )?;
            let is_same = evaluator.evaluate(&image) == evaluator.evaluate(position);
            self.expect(is_same, "the features must give all images one score")?;
            if let Some(played) = played {
                let next = game
                    .play(position, played)
                    .map(|next| game.transform(&next, symmetry));
                let commutes = game.play(&image, game.transform_move(played, symmetry)) == next;
                self.expect(
                    commutes,
                    "the image of a move must lead to the image of its position",
                )?;
            }
        }
        Ok(())
    }

    fn is_playable(&self, line: &[G::Move]) -> bool {
        line.iter()
            .try_fold(*self.position, |position, &played| {
                self.game.play(&position, played)
            })
            .is_some()
    }

    fn check_analysis(&self, analysis: &Analysis<G::Move>) -> Result<(), Error> {
        let Case { game, position } = *self;
        let has_move = analysis.best.is_some_and(|best| self.is_playable(&[best]));
        self.expect(
            has_move == game.result(position).is_none(),
            "a search must give a legal move under any limits",
        )?;
        self.expect(
            analysis.score.abs() <= game.max_score() as f32,
            "a search's score must be within `max_score`",
        )?;
        let begins_right = analysis
            .pv
            .first()
            .is_none_or(|&first| Some(first) == analysis.best);
        self.expect(
            begins_right && self.is_playable(&analysis.pv),
            "a principal variation must be legal, from `best` on",
        )
    }

    fn check_search(&self, searcher: &mut G::Searcher) -> Result<(), Error> {
        let stopped = Limits {
            stop: Some(Arc::new(AtomicBool::new(true))),
            ..Limits::depth(30)
        };
        let timed = |milliseconds: u64| Limits::time(Duration::from_millis(milliseconds));
        searcher.forget();
        let first = searcher.search(self.position, &Limits::depth(3));
        self.check_analysis(&first)?;
        for limits in &[
            Limits::depth(0),
            Limits::nodes(0),
            timed(0),
            timed(1),
            stopped,
        ] {
            self.check_analysis(&searcher.search(self.position, limits))?;
        }
        searcher.forget();
        let repeats = searcher.search(self.position, &Limits::depth(3)) == first;
        self.expect(
            repeats,
            "after `forget`, a search to a depth must repeat exactly",
        )
    }

    /// The node limit, progress, and several best moves.
    fn check_reports(&self, searcher: &mut G::Searcher) -> Result<(), Error> {
        let limits = Limits::nodes(NODE_LIMIT);
        searcher.forget();
        let first = searcher.search(self.position, &limits);
        self.expect(
            first.nodes <= NODE_LIMIT + NODE_SLACK,
            "a search must keep to a limit of nodes",
        )?;
        searcher.forget();
        let mut reports = Vec::new();
        let again = searcher.search_with_progress(self.position, &limits, &mut |report| {
            reports.push(report.clone())
        });
        self.expect(
            again == first,
            "after `forget`, a search of so many nodes must repeat exactly",
        )?;
        let is_in_order = reports
            .windows(2)
            .all(|pair| pair[0].nodes <= pair[1].nodes && pair[0].depth <= pair[1].depth);
        self.expect(
            !reports.is_empty() && is_in_order,
            "a search must report its progress in order",
        )?;
        reports
            .iter()
            .try_for_each(|report| self.check_analysis(report))?;

        let several = searcher.search(
            self.position,
            &Limits {
                multi_pv: 3,
                ..limits
            },
        );
        self.check_analysis(&several)?;
        let moves: Vec<G::Move> = several
            .variations
            .iter()
            .map(|variation| variation.played)
            .collect();
        let are_distinct = (0..moves.len()).all(|index| !moves[..index].contains(&moves[index]));
        let begins_right = moves
            .first()
            .is_none_or(|&first| Some(first) == several.best);
        self.expect(
            moves.len() <= 3 && are_distinct && begins_right,
            "the best moves must differ, with `best` first",
        )?;
        let mut lines = several.variations.iter();
        let are_legal =
            lines.all(|line| line.pv.first() == Some(&line.played) && self.is_playable(&line.pv));
        self.expect(are_legal, "each of the best moves must begin a legal line")
    }

    fn check_parameters(&self, evaluator: &G::Evaluator) -> Result<(), Error> {
        for parameter in self.game.parameters() {
            for &value in &[
                parameter.low,
                parameter.high,
                parameter.high + 1.0,
                f64::NAN,
            ] {
                let parameters = vec![(parameter.name.to_string(), value)];
                let searcher = self.game.searcher(
                    evaluator,
                    &SearchOptions {
                        parameters,
                        ..SearchOptions::default()
                    },
                );
                let promise = format!(
                    "a searcher must take {} in its range, and only there",
                    parameter.name
                );
                self.expect(searcher.is_ok() == (value <= parameter.high), &promise)?;
                searcher
                    .into_iter()
                    .try_for_each(|mut searcher| self.check_search(&mut searcher))?;
            }
        }
        Ok(())
    }
}
