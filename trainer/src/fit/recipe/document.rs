//! Reading and checking a recipe.

use super::settings::{Fit, Kind, NetSettings, PruningSettings, TableSettings};
use super::syntax;
use evalsmith_data::Input;
use evalsmith_engine::network::{Architecture, Dimensions, Layer};
use evalsmith_engine::{Error, Features, Game, Network, Shape, Tables, Values, Weights};
use evalsmith_models::{Model, Named, Provenance, shipped_recipes};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub(super) const VERSION: u32 = 1;
/// At three bytes each, so many weights still fit a model file.
const MAX_WEIGHTS: usize = 40_000_000;

/// The features of a model, and the settings of its fit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    #[serde(default = "first_version")]
    version: u32,
    game: String,
    #[serde(default)]
    kind: Kind,
    stages: usize,
    #[serde(default)]
    terms: Vec<String>,
    #[serde(default)]
    patterns: Vec<String>,
    #[serde(default)]
    pub(crate) fit: Fit,
    #[serde(default)]
    pub(crate) tables: TableSettings,
    #[serde(default)]
    pub(crate) net: NetSettings,
    #[serde(default)]
    pub(crate) pruning: PruningSettings,
    #[serde(default, skip_serializing)]
    pub(super) input: Vec<RecipeInput>,
    /// The path or shipped name.
    #[serde(skip)]
    pub(crate) name: PathBuf,
}

fn first_version() -> u32 {
    1
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RecipeInput {
    path: PathBuf,
    format: Option<String>,
    weight: Option<f64>,
    trust_from: Option<usize>,
}

impl Recipe {
    /// Opens what a user has named: a shipped recipe or a file, as [`Named::of`] decides.
    pub fn open(name: impl AsRef<Path>) -> Result<Recipe, Error> {
        let path = name.as_ref();
        let names: Vec<&str> = shipped_recipes().iter().map(|recipe| recipe.0).collect();
        if let Named::Shipped(name) = Named::of(path, "recipe", &names)? {
            let recipe = shipped_recipes().iter().find(|recipe| recipe.0 == name);
            return Recipe::parse(Path::new(name), recipe.expect("the name is known").1);
        }
        if !path.exists() {
            return Err(Error::at(
                path.display(),
                format!(
                    "there is no such recipe file; the shipped recipes are {}",
                    names.join(", ")
                ),
            ));
        }
        Recipe::parse(path, &evalsmith_data::read_text(path)?)
    }

    /// Reads a recipe. Its inputs are relative to the folder of `name`.
    pub fn parse(name: &Path, text: &str) -> Result<Recipe, Error> {
        let mut recipe = syntax::parse(name, text)?;
        recipe.name = name.to_path_buf();
        recipe
            .check()
            .map_err(|error| error.context(name.display()))?;
        Ok(recipe)
    }

    /// One with no features, and every setting at its default.
    pub(super) fn blank() -> Recipe {
        toml::from_str("game = ''\nstages = 1").expect("the other keys have defaults")
    }

    /// Checks all that needs no game, and spells the layers out in full.
    pub(super) fn check(&mut self) -> Result<(), Error> {
        let Recipe {
            fit,
            tables,
            net,
            pruning,
            ..
        } = &*self;
        let mut ranges = vec![
            ("fit.epochs", fit.epochs.into(), 1.0, 1e6),
            ("fit.patience", fit.patience.into(), 1.0, 1e6),
            ("fit.clip", fit.clip, 0.01, f64::INFINITY),
            ("fit.td_lambda", fit.td_lambda, 0.0, 1.0),
            ("fit.validation", fit.validation, 0.0, 0.5),
            ("fit.opening_share", fit.opening_share, 0.0, 1.0),
            ("tables.learning_rate", tables.learning_rate, 1e-9, f64::MAX),
            ("tables.rare", tables.rare, 1.0, 1e9),
            ("tables.smoothing", tables.smoothing, 0.0, 1e6),
            ("tables.shrinkage", tables.shrinkage, 0.0, 1e6),
            ("tables.thrift", tables.thrift, 0.0, 1e6),
            ("net.learning_rate", net.learning_rate, 1e-9, f64::MAX),
            (
                "net.dense_learning_rate",
                net.dense_learning_rate,
                1e-9,
                f64::MAX,
            ),
            ("net.common", net.common, 1e-9, 1.0),
            ("net.weight_decay", net.weight_decay, 0.0, 1.0),
            (
                "net.quantisation_scale",
                net.quantisation_scale.into(),
                1.0,
                1024.0,
            ),
            ("net.beta2", net.beta2, 0.5, 0.99999),
            ("net.policy_weight", net.policy_weight, 0.001, 100.0),
            ("pruning.positions", pruning.positions as f64, 0.0, 1e6),
            ("pruning.depth", pruning.depth.into(), 4.0, 20.0),
            ("pruning.exact", pruning.exact.into(), 0.0, 30.0),
        ];
        ranges.extend(
            self.input
                .iter()
                .filter_map(|input| Some(("input.weight", input.weight?, 0.01, 100.0))),
        );
        if let Some((key, value, low, high)) = ranges
            .into_iter()
            .find(|(_, value, low, high)| !(low..=high).contains(&value))
        {
            let range = if high >= f64::MAX {
                format!("at least {low}")
            } else {
                format!("from {low} to {high}")
            };
            return Err(Error::new(format!("{key} is {value}; it must be {range}")));
        }
        let scale = tables.quantisation_scale;
        if !scale.is_power_of_two() || scale > 128 {
            let key = "tables.quantisation_scale";
            return Err(Error::new(format!(
                "{key} is {scale}; it must be a power of two up to 128"
            )));
        }
        if self.version != VERSION {
            return Err(other_version(self.version.into()));
        }
        // The game checks the stages, and whether it has what a policy head needs.
        let any_game = Dimensions {
            rows: 1,
            move_rows: 1,
            stages: self.stages.clamp(1, 1024),
            plies: 1,
            max_score: 1,
        };
        let architecture = self.architecture()?;
        architecture.plan(any_game).map_err(in_layers)?;
        if !architecture.is_classic() {
            self.net.layers = architecture
                .layers
                .iter()
                .map(ToString::to_string)
                .collect();
        }
        Ok(())
    }

    pub(crate) fn architecture(&self) -> Result<Architecture, Error> {
        let NetSettings {
            width,
            hidden,
            quantisation_scale,
            ref layers,
            ..
        } = self.net;
        if layers.is_empty() {
            return Architecture::classic(width, hidden, quantisation_scale);
        }
        Ok(Architecture::new(
            Layer::parse_all(layers).map_err(in_layers)?,
            quantisation_scale,
        ))
    }

    /// The same features and kind.
    pub(super) fn with_default_settings(&self) -> Recipe {
        Recipe {
            fit: Fit::default(),
            tables: TableSettings::default(),
            net: NetSettings::default(),
            pruning: PruningSettings::default(),
            ..self.clone()
        }
    }

    /// How much of a label comes from how the game went on.
    pub(crate) fn td_lambda(&self) -> f32 {
        self.fit.td_lambda as f32
    }

    /// The share of the games that is set aside.
    pub fn validation_share(&self) -> f64 {
        self.fit.validation
    }

    /// Tables or net.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Fits the same features as another kind.
    pub fn set_kind(&mut self, kind: Kind) {
        self.kind = kind;
    }

    /// Sets the most passes over the data.
    pub fn set_epochs(&mut self, epochs: u32) {
        self.fit.epochs = epochs.max(1);
    }

    /// Labels positions by how the games went on, whatever scores they carry.
    pub fn ignore_search_scores(&mut self) {
        self.fit.td_lambda = 1.0;
    }

    /// Adds nothing to the inputs, so that the model knows only what its inputs teach.
    pub fn fit_inputs_alone(&mut self) {
        self.fit.built_in = false;
    }

    /// The features, unless the recipe is for another game or they are malformed.
    pub fn features<G: Game>(&self, game: &G) -> Result<G::Features, Error> {
        let checked = || {
            if self.game != game.name() {
                return Err(Error::new(format!(
                    "the recipe is for the game {:?}, not {}",
                    self.game,
                    game.name()
                )));
            }
            let features = game.features(&self.shape())?;
            self.check_size(self.dimensions(game, &features))?;
            if self.kind == Kind::Net {
                self.architecture()?
                    .check_places(features.has_places())
                    .map_err(in_layers)?;
            }
            Ok(features)
        };
        checked().map_err(|error| error.context(self.name.display()))
    }

    pub(crate) fn dimensions<G: Game>(&self, game: &G, features: &G::Features) -> Dimensions {
        Dimensions {
            rows: features.rows(),
            move_rows: features.move_rows(),
            stages: self.stages,
            plies: game.max_ply() + 1,
            max_score: game.max_score(),
        }
    }

    fn check_size(&self, dimensions: Dimensions) -> Result<(), Error> {
        let mut weights = dimensions.rows * dimensions.stages;
        if self.kind == Kind::Net {
            let architecture = self.architecture()?;
            let plan = architecture.plan(dimensions).map_err(in_layers)?;
            // The few weights above a `Net`'s embeddings have never counted.
            let counted = if architecture.is_classic() {
                &plan.tensors[..1]
            } else {
                &plan.tensors
            };
            weights = counted.iter().map(|spec| plan.size_of(spec)).sum();
        }
        if weights > MAX_WEIGHTS {
            let cause = format!("it has {weights} weights, and a model may have {MAX_WEIGHTS}");
            return Err(Error::new(format!(
                "{cause}; take fewer or shorter patterns, fewer stages or phases, or a narrower net"
            )));
        }
        Ok(())
    }

    /// The file of a model with these features that knows nothing: every score is 0.
    pub fn blank_model<G: Game>(&self, game: &G) -> Result<Vec<u8>, Error> {
        let rows = self.features(game)?.rows();
        let tables = Tables {
            steps: 1,
            stages: vec![vec![0; rows]; self.stages],
        };
        Model::encode(
            &Provenance::new(game.variant()),
            &Weights::new(self.shape(), Values::Tables(tables)),
        )
    }

    /// Why a fit by this recipe cannot start from these weights, if it cannot. It may add terms and patterns to theirs.
    pub fn mismatch(&self, weights: &Weights) -> Option<String> {
        let recipe = format!("the recipe {}", self.name.display());
        match (&weights.values, self.kind == Kind::Net) {
            (Values::Tables(_), true) => {
                return Some(format!("it holds tables, and {recipe} makes a net"));
            }
            (Values::Net(_), false) => {
                return Some(format!("it is a net, and {recipe} makes tables"));
            }
            (Values::Net(network), true) if !self.has_layers_of(network) => {
                return Some(format!("its layers are not those of {recipe}"));
            }
            _ => {}
        }
        let (old, new) = (&weights.shape, self.shape());
        for (what, old, new) in [
            ("term", &old.terms, &new.terms),
            ("pattern", &old.patterns, &new.patterns),
        ] {
            if let Some(lost) = old.iter().find(|name| !new.contains(name)) {
                return Some(format!("it has the {what} `{lost}`, which {recipe} lacks"));
            }
        }
        (old.stages != new.stages).then(|| format!("its stages are not those of {recipe}"))
    }

    fn has_layers_of(&self, network: &Network) -> bool {
        let theirs = network.architecture();
        self.architecture()
            .is_ok_and(|own| own.layers == theirs.layers && own.is_classic() == theirs.is_classic())
    }

    /// For going on with a run that was `begun` before this shipped recipe gained patterns or terms: the recipe as it
    /// was then, but for the settings that have been asked for now.
    pub fn as_begun(&self, begun: &Recipe) -> Option<Recipe> {
        let (_, text) = shipped_recipes()
            .iter()
            .find(|shipped| self.name == Path::new(shipped.0))?;
        let shipped = Recipe::parse(&self.name, text).ok()?;
        let gained = |now: &[String], then: &[String]| now != then && now.starts_with(then);
        let has_grown =
            gained(&shipped.patterns, &begun.patterns) || gained(&shipped.terms, &begun.terms);
        if !has_grown || self.kind != begun.kind {
            return None;
        }
        let own = self.values();
        let defaults = shipped.values();
        let earlier: Vec<String> = begun
            .values()
            .iter()
            .filter(|&(key, value)| {
                own.get(key) == defaults.get(key) && own.get(key) != Some(value)
            })
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        let mut recipe = self.clone();
        recipe.set(&earlier).ok()?;
        Some(recipe)
    }

    /// The inputs that the recipe lists.
    pub fn inputs(&self) -> Vec<Input> {
        let input = |listed: &RecipeInput| {
            let mut input = Input::new(
                self.name
                    .parent()
                    .unwrap_or(Path::new(""))
                    .join(&listed.path),
            );
            input.format = listed.format.clone();
            input.trust_from = listed.trust_from;
            input.weight = listed.weight.unwrap_or(1.0) as f32;
            input
        };
        self.input.iter().map(input).collect()
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape::new(&self.patterns, &self.terms, self.stages)
    }

    /// Every setting, as a recipe. The inputs are left out, since their paths belong to one machine.
    pub fn to_toml(&self) -> String {
        let mut document = toml::Table::new();
        for (key, value) in self.values() {
            match key.split_once('.') {
                Some((section, name)) => {
                    let section = document.entry(section).or_insert(toml::Table::new().into());
                    let section = section
                        .as_table_mut()
                        .expect("no key is named as a section is");
                    section.insert(name.to_string(), value)
                }
                None => document.insert(key, value),
            };
        }
        document.to_string()
    }
}

pub(super) fn other_version(version: i64) -> Error {
    Error::new(format!(
        "the recipe has version {version}, and this evalsmith reads version {VERSION}"
    ))
}

fn in_layers(error: Error) -> Error {
    error.context("net.layers")
}

/// A `KEY=VALUE` in lower case, but for the value of `input`, which has paths.
pub(super) fn lower_case_but_paths(assignment: &str) -> String {
    match assignment.split_once('=') {
        Some((key, paths)) if key.trim().eq_ignore_ascii_case("input") => format!("input={paths}"),
        _ => assignment.to_ascii_lowercase(),
    }
}
