//! An entrant that ranks the best moves of a position, as a book needs.

use super::entrant::Entrant;
use super::own::Own;
use crate::games::Playable;
use evalsmith_engine::{Error, Limits, Searcher};
use evalsmith_trainer::Analyst;

/// A move, known by the key of the position that it leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub(crate) key: u64,
    /// For the side that makes it.
    pub(crate) score: f32,
    pub(crate) exact: bool,
}

enum Engine<G: Playable> {
    Own(Own<G>),
    Outside(Box<dyn Analyst<G>>),
}

pub(crate) struct Ranker<G: Playable> {
    entrant: Entrant<G>,
    engine: Engine<G>,
}

impl<G: Playable> Entrant<G> {
    pub(crate) fn ranker(&self) -> Result<Ranker<G>, Error> {
        let engine = match self.own()? {
            Some(own) => Engine::Own(own),
            None => Engine::Outside(self.analyst()?),
        };
        Ok(Ranker {
            entrant: self.clone(),
            engine,
        })
    }
}

impl<G: Playable> Ranker<G> {
    /// At least `width` moves, best first, unless the search would play no more. The game may not be over.
    pub(crate) fn rank(
        &mut self,
        position: &G::Position,
        width: usize,
    ) -> Result<Vec<Ranked>, Error> {
        let game = &self.entrant.game;
        let after = |played| game.play(position, played).expect("the move is legal");
        let ranked = |played, score, exact| Ranked {
            key: game.key(&after(played)),
            score,
            exact,
        };
        let analysis = match &mut self.engine {
            Engine::Own(own) => {
                own.searcher.forget();
                let limits = Limits {
                    multi_pv: width,
                    ..self.entrant.limits()
                };
                own.searcher.search(position, &limits)
            }
            Engine::Outside(analyst) if width == 1 => analyst.analyse(position)?,
            // Its protocol gives one move, so it is asked about the position after each.
            Engine::Outside(analyst) => {
                let mut ranking = Vec::new();
                for played in game.legal_moves(position) {
                    let reply = analyst.analyse(&after(played))?;
                    ranking.push(ranked(played, 0.0 - reply.score, reply.exact));
                }
                ranking.sort_by(|one, other| other.score.total_cmp(&one.score));
                return Ok(ranking);
            }
        };
        // A search that was cut short must not pass for a whole one.
        self.entrant.cancel.check()?;
        if analysis.variations.is_empty() {
            let best = analysis.best.expect("the game is not over");
            return Ok(vec![ranked(best, analysis.score, analysis.exact)]);
        }
        let variations = analysis.variations.iter();
        Ok(variations
            .map(|own| ranked(own.played, own.score, own.exact))
            .collect())
    }
}
