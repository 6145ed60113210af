//! The games and the models that a page offers.

use crate::games::AnyGame;
use evalsmith_engine::{Book, Error, Game, Scale, Variant};
use evalsmith_models::{Model, default_model, shipped_models};
use evalsmith_page::{Evaluators, MOST_FILE};
use serde_json::{Value, json};

pub struct Site {
    /// The page opens with the first.
    pub(super) games: Vec<AnyGame>,
    /// The user's, and then the shipped ones. A request can only name one of these, never a file.
    pub(super) models: Vec<Model>,
    pub(super) own_models: usize,
    pub(super) evaluators: Evaluators,
    /// An opening book for the first game.
    pub book: Option<Book>,
}

impl Site {
    pub fn new(first: String, mut models: Vec<Model>) -> Result<Site, Error> {
        let own_models = models.len();
        let mut games = Vec::new();
        let usual = AnyGame::list().flat_map(|about| about.variants).copied();
        for variant in [first.as_str()]
            .into_iter()
            .chain(usual)
            .chain(models.iter().map(|own| own.provenance.game.as_str()))
        {
            let game = AnyGame::named(variant)?;
            games.extend((!games.contains(&game)).then_some(game));
        }
        for name in shipped_models() {
            models.extend(
                models
                    .iter()
                    .all(|model| model.name != name)
                    .then(|| Model::shipped(name))
                    .transpose()?,
            );
        }
        Ok(Site {
            games,
            models,
            own_models,
            evaluators: Evaluators::default(),
            book: None,
        })
    }

    /// Leaves the variants of the first game and of the user's models, and the models for those.
    pub fn keep_own_games(&mut self) {
        let first = self.games[0].name();
        let own = &self.models[..self.own_models];
        self.games.retain(|game| {
            game.name() == first
                || own
                    .iter()
                    .any(|own| game.takes_models_of(&own.provenance.game))
        });
        self.models.retain(|model| {
            self.games
                .iter()
                .any(|game| game.takes_models_of(&model.provenance.game))
        });
    }

    pub(super) fn model(&self, name: &str) -> Result<&Model, Error> {
        self.models
            .iter()
            .find(|model| model.name == name)
            .ok_or_else(|| Error::new("there is no such model"))
    }

    pub(super) fn book_of(&self, variant: &str) -> Option<&Book> {
        self.book
            .as_ref()
            .filter(|_| self.games[0].variant() == variant)
    }

    /// The names of a game's models, the preferred one first.
    fn models_of(&self, game: &AnyGame) -> Vec<&str> {
        let mut models = Vec::from_iter(
            self.models
                .iter()
                .enumerate()
                .filter(|own| game.takes_models_of(&own.1.provenance.game)),
        );
        models.sort_by_key(|(index, model)| {
            (
                *index >= self.own_models,
                Some(model.name.as_str()) != default_model(game),
            )
        });
        models
            .iter()
            .map(|(_, model)| model.name.as_str())
            .collect()
    }

    /// What the page reads first. `weights` has each model's file, if the engine is to run in the browser.
    pub(super) fn manifest(&self, weights: Option<Value>) -> Value {
        let describe = |game: &AnyGame| {
            json!({
                "game": game.variant(),
                "title": game.title(),
                "name": game.name(),
                "rule": Variant::of(game).rule,
                "size": game.size(),
                "rows": Vec::from_iter((0..game.size()).map(|y| game.row_number(y))),
                "style": game.about().board,
                "pointsPerLogit": (game.scale() == Scale::Odds).then_some(Scale::POINTS_PER_LOGIT),
                "graphNodes": game.about().graph_nodes,
                "models": self.models_of(game),
                "hasBook": self.book_of(&game.variant()).is_some(),
            })
        };
        json!({ "evalsmith": 1, "games": Value::from_iter(self.games.iter().map(describe)), "weights": weights, "mostFile": MOST_FILE })
    }
}
