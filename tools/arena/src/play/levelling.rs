//! Random openings that leave the game level.

use crate::games::Playable;
use evalsmith_engine::{Error, Evaluator, Limits, Line, Random, SearchOptions, Searcher};
use evalsmith_models::{Model, default_model};
use std::sync::OnceLock;

/// The random moves end early once they are one of so many equally likely lines.
const VARIETY: usize = 1 << 26;
/// Of more moves than this, only a sample is looked at for the last one.
const LOOKED_AT: usize = 64;
/// The nodes of the searches that an opening has to pass. Most fail one of the short ones.
const TRIALS: [u64; 3] = [500, 4000, 20_000];
/// The lead, as a share of the best possible score, within which an opening is level.
const LEVEL: f32 = 0.03;
/// If none of so many is level, the one that came nearest is taken.
const CANDIDATES: usize = 40;

/// Draws openings, which the game's strongest shipped model judges. In a game that has none they are merely random.
pub(super) struct Leveller<G: Playable> {
    game: G,
    /// It is loaded at first use, since a list of openings usually lasts.
    judge: OnceLock<Option<G::Evaluator>>,
}

/// How far an opening is from level: the trials that it has not passed, and the lead in the last that it had.
type Imbalance = (usize, f32);

impl<G: Playable> Leveller<G> {
    pub(super) fn new(game: &G) -> Leveller<G> {
        Leveller {
            game: game.clone(),
            judge: OnceLock::new(),
        }
    }

    fn judge(&self) -> Result<Option<&G::Evaluator>, Error> {
        if let Some(judge) = self.judge.get() {
            return Ok(judge.as_ref());
        }
        let game = &self.game;
        let name = default_model(game).filter(|_| game.facts().openings.is_levelled);
        let model = name.map(Model::shipped).transpose()?;
        let judge = model.map(|model| model.evaluator(game)).transpose()?;
        Ok(self.judge.get_or_init(|| judge).as_ref())
    }

    /// `stem` with up to `plies` more moves, in which the game goes on.
    pub(super) fn continued(
        &self,
        stem: &Line<G>,
        plies: usize,
        mut random: Random,
    ) -> Result<Line<G>, Error> {
        let game = &self.game;
        let goes_on = |line: &Line<G>| game.result(line.end()).is_none();
        let Some(judge) = self.judge()? else {
            let mut lines =
                (0..CANDIDATES).map(|_| self.with_random_moves(stem, plies, &mut random));
            return Ok(lines.find(goes_on).unwrap_or_else(|| stem.clone()));
        };
        let options = SearchOptions {
            table_megabytes: 1,
            ..SearchOptions::default()
        };
        let mut searcher = game.searcher(judge, &options)?;
        let mut best = stem.clone();
        let mut least = (usize::MAX, 0.0);
        for _ in 0..CANDIDATES {
            let mut line = self.with_random_moves(stem, plies.saturating_sub(1), &mut random);
            self.even_out(&mut line, judge, &mut random);
            if !goes_on(&line) {
                continue;
            }
            let imbalance = self.imbalance(line.end(), &mut searcher);
            if imbalance < least {
                least = imbalance;
                best = line;
            }
            if least.0 == 0 {
                break;
            }
        }
        Ok(best)
    }

    fn imbalance(&self, position: &G::Position, searcher: &mut G::Searcher) -> Imbalance {
        let most = LEVEL * self.game.max_score() as f32;
        for (passed, &nodes) in TRIALS.iter().enumerate() {
            let lead = searcher.search(position, &Limits::nodes(nodes)).score.abs();
            if lead > most {
                return (TRIALS.len() - passed, lead);
            }
        }
        (0, 0.0)
    }

    /// Adds the move after which the position looks most level.
    fn even_out(&self, line: &mut Line<G>, judge: &G::Evaluator, random: &mut Random) {
        let mut moves = self.advancing_moves(line.end());
        random.shuffle(&mut moves);
        moves.truncate(LOOKED_AT);
        let scores = judge.evaluate_moves(&self.game, line.end(), &moves);
        let leads = moves.into_iter().zip(scores);
        let leads = leads.filter_map(|(played, score)| Some((played, score?.abs())));
        if let Some((played, _)) = leads.min_by(|one, other| one.1.total_cmp(&other.1)) {
            assert!(
                line.push(&self.game, played),
                "a move with a score is legal"
            );
        }
    }

    fn with_random_moves(&self, stem: &Line<G>, plies: usize, random: &mut Random) -> Line<G> {
        let mut line = stem.clone();
        let mut variety = 1usize;
        for _ in 0..plies {
            let moves = self.advancing_moves(line.end());
            match random.pick(&moves) {
                Some(&played) if variety < VARIETY => line.push(&self.game, played),
                _ => break,
            };
            variety = variety.saturating_mul(moves.len());
        }
        line
    }

    /// A saved game tells where its opening ends by the ply, so each move has to add to that.
    fn advancing_moves(&self, position: &G::Position) -> Vec<G::Move> {
        let game = &self.game;
        let advances = |&played: &G::Move| {
            let next = game.play(position, played);
            Some(played) == game.pass()
                || next.is_some_and(|next| game.ply(&next) > game.ply(position))
        };
        let mut moves = game.opening_moves(position);
        moves.retain(advances);
        moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::gomoku::{Gomoku, Rule};
    use evalsmith_engine::nogo::NoGo;

    /// The mean lead in some openings, by a search far longer than those that chose them.
    fn mean_lead<G: Playable>(game: &G) -> f32 {
        const OPENINGS: u64 = 6;
        let leveller = Leveller::new(game);
        let judge = leveller.judge().unwrap().unwrap();
        let mut searcher = game.searcher(judge, &SearchOptions::default()).unwrap();
        let lead = |number| {
            let start = Line::new(game.start());
            let line = leveller
                .continued(&start, 8, Random::new(1, number))
                .unwrap();
            assert!(line.moves().len() >= 4);
            searcher
                .search(line.end(), &Limits::nodes(100_000))
                .score
                .abs()
        };
        (0..OPENINGS).map(lead).sum::<f32>() / OPENINGS as f32
    }

    #[test]
    fn openings_stay_level_in_variants_that_have_no_list() {
        // Five points are a chance of 62%.
        for (size, rule) in [
            (20, Rule::Freestyle),
            (15, Rule::Renju),
            (12, Rule::Standard),
        ] {
            let lead = mean_lead(&Gomoku::new(size, rule).unwrap());
            assert!(lead < 5.0, "{size} {rule:?}: {lead}");
        }
        assert!(mean_lead(&NoGo) < 5.0);
    }
}
