//! Unpacking a net takes longer than most searches, so the latest evaluators are kept.

use super::Host;
use evalsmith_engine::{Error, Game};
use std::any::Any;
use std::sync::{Mutex, PoisonError};

const KEPT: usize = 4;

struct Kept {
    variant: String,
    model: String,
    evaluator: Box<dyn Any + Send>,
}

#[derive(Default)]
pub struct Evaluators(Mutex<Vec<Kept>>);

impl Evaluators {
    pub(super) fn get<G: Game>(
        &self,
        game: &G,
        model: &str,
        host: &dyn Host,
    ) -> Result<G::Evaluator, Error> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let variant = game.variant();
        let kept = all
            .iter()
            .find(|kept| kept.variant == variant && kept.model == model);
        if let Some(evaluator) = kept.and_then(|kept| kept.evaluator.downcast_ref::<G::Evaluator>())
        {
            return Ok(evaluator.clone());
        }
        let evaluator = game
            .evaluator(host.weights(model)?.as_ref())
            .map_err(|error| error.context(model))?;
        all.insert(
            0,
            Kept {
                variant,
                model: model.to_string(),
                evaluator: Box::new(evaluator.clone()),
            },
        );
        all.truncate(KEPT);
        Ok(evaluator)
    }
}
