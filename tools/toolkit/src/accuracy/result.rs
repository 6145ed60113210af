//! The figures of a judgement.

use super::Judgement;
use evalsmith_trainer::{Comparison, Figures, compare, measure};
use serde::Serialize;

/// How one player did.
#[derive(Clone, Debug, Serialize)]
pub struct ModelAccuracy {
    pub name: String,
    pub description: String,
    #[serde(flatten)]
    pub figures: Figures,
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
    pub fn figures(&self) -> Accuracy {
        let models = self
            .judged
            .iter()
            .enumerate()
            .map(|(index, one)| ModelAccuracy {
                name: one.name.clone(),
                description: one.description.clone(),
                figures: measure(&self.game, &self.cases, &one.answers),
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
