//! The models of entrants that were entered together. Those in play are in memory, once each, and few others are.

use evalsmith_engine::{Error, ErrorKind, Game};
use evalsmith_models::Model;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

/// The models that are kept while no player uses them. A ladder has no more, so it is never read twice.
const SPARE: usize = 4;

/// A model in memory. It counts as in use for as long as anyone but the cache holds it.
pub(super) struct Loaded<G: Game> {
    name: String,
    pub(super) sha256: String,
    pub(super) evaluator: G::Evaluator,
    /// False for one that came through a pipe.
    can_be_reopened: bool,
}

/// From the least recently used to the most.
pub(super) struct ModelCache<G: Game>(Mutex<Vec<Arc<Loaded<G>>>>);

impl<G: Game> ModelCache<G> {
    pub(super) fn new() -> ModelCache<G> {
        ModelCache(Mutex::default())
    }

    /// The model of this name. If its hash is known already, it has to be that.
    pub(super) fn get(
        &self,
        game: &G,
        name: &str,
        sha256: Option<&str>,
    ) -> Result<Arc<Loaded<G>>, Error> {
        let mut models = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = models.iter().position(|model| match sha256 {
            Some(sha256) => model.sha256 == sha256,
            None => model.name == name,
        });
        let model = match place {
            Some(place) => models.remove(place),
            None => Arc::new(load(game, name, sha256)?),
        };
        let is_spare =
            |model: &Arc<Loaded<G>>| Arc::strong_count(model) == 1 && model.can_be_reopened;
        let excess = models
            .iter()
            .filter(|model| is_spare(model))
            .count()
            .saturating_sub(SPARE);
        models
            .extract_if(.., |model| is_spare(model))
            .take(excess)
            .for_each(drop);
        models.push(Arc::clone(&model));
        Ok(model)
    }
}

fn load<G: Game>(game: &G, name: &str, sha256: Option<&str>) -> Result<Loaded<G>, Error> {
    let model = Model::open(name)?;
    if sha256.is_some_and(|sha256| sha256 != model.sha256) {
        let cause = "it was changed during the run; put it back, and go on with --resume";
        return Err(Error::at(name, cause).with_kind(ErrorKind::Conflict));
    }
    Ok(Loaded {
        name: name.to_string(),
        evaluator: model.evaluator(game)?,
        sha256: model.sha256,
        can_be_reopened: Path::new(name).is_file() || !Path::new(name).exists(),
    })
}
