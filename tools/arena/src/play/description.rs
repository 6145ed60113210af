//! How a result describes a player.

use crate::games::Playable;
use crate::players::{Entrant, Label};
use evalsmith_models::SHIPPED_PREFIX;

/// Brings a label up to date once its games are over. A level's name does not say what it is, so it gets its model.
pub(crate) fn describe<G: Playable>(label: &mut Label, entrant: &Entrant<G>) {
    label.update(entrant);
    let model = entrant.spec.level.and(entrant.model_name());
    if let (Some(model), Some(bracket)) = (model, label.description.rfind('(')) {
        let model = model.strip_prefix(SHIPPED_PREFIX).unwrap_or(model);
        label
            .description
            .insert_str(bracket + 1, &format!("{model}, "));
    }
}
