//! The fixed opponents that a spec names by `level`.

use super::spec::Spec;
use crate::games::Playable;
use evalsmith_engine::Error;
use evalsmith_models::SHIPPED_PREFIX;

impl Spec {
    /// The spec with the model and the limit of its level, if it has one.
    pub(super) fn on_ladder<G: Playable>(&self, game: &G) -> Result<Spec, Error> {
        let Some(level) = self.level else {
            return Ok(self.clone());
        };
        let rung = level
            .checked_sub(1)
            .and_then(|index| game.facts().ladder.get(index as usize));
        let rung = rung.ok_or_else(|| {
            Error::usage(format!(
                "{} has the levels 1 to {}",
                game.name(),
                game.facts().ladder.len()
            ))
        })?;
        let name = self.name.clone().or(Some(format!("level {level}")));
        Ok(Spec {
            name,
            model: rung.model.map(|name| format!("{SHIPPED_PREFIX}{name}")),
            nodes: Some(rung.nodes),
            ..self.clone()
        })
    }
}
