//! The figures of a judgement.

use super::{Judged, Judgement};
use crate::games::AnyGame;
use evalsmith_engine::Analysis;
use evalsmith_trainer::{Case, Comparison, Figures, Interval, compare, measure};
use serde::Serialize;

/// How one player did.
#[derive(Clone, Debug, Serialize)]
pub struct ModelAccuracy {
    pub name: String,
    pub description: String,
    #[serde(flatten)]
    pub figures: Figures,
    /// Half the width of the 95% interval of what its moves lose.
    pub discs_lost_margin: Option<f64>,
    pub judged_by_own_search: bool,
    /// The paired differences to the first player, for each of the others.
    pub less_first: Option<Comparison>,
}

/// How all players did.
#[derive(Clone, Debug, Serialize)]
pub struct Accuracy {
    /// The figures of the first player once more.
    #[serde(flatten)]
    pub first: Figures,
    pub reference: String,
    pub models: Vec<ModelAccuracy>,
    pub warnings: Vec<String>,
}

impl Judgement {
    /// What a player's moves lose on average, where moves have scores.
    pub fn loss(&self, player: &Judged) -> Option<Interval> {
        let best_move = |case: &Case<AnyGame>| {
            let best = case
                .move_scores
                .iter()
                .max_by(|one, other| one.1.total_cmp(&other.1));
            Analysis::new(best.map(|best| best.0), f32::NAN)
        };
        let perfect = Vec::from_iter(self.cases.iter().map(best_move));
        compare(&self.cases, &player.answers, &perfect).discs_lost
    }
    pub fn figures(&self) -> Accuracy {
        let models = self
            .judged
            .iter()
            .enumerate()
            .map(|(index, one)| ModelAccuracy {
                name: one.name.clone(),
                description: one.description.clone(),
                figures: measure(&self.game, &self.cases, &one.answers),
                discs_lost_margin: self.loss(one).and_then(|loss| loss.margin),
                judged_by_own_search: one.by_own_search,
                less_first: (index > 0)
                    .then(|| compare(&self.cases, &one.answers, &self.judged[0].answers)),
            });
        let models: Vec<ModelAccuracy> = models.collect();
        Accuracy {
            first: models[0].figures.clone(),
            reference: self.reference.clone(),
            models,
            warnings: self.warnings.clone(),
        }
    }
}
