//! Recipes: what to fit and how, in TOML. The keys are described in docs/recipes.md.

use evalsmith_data::Input;
use evalsmith_engine::{Error, Features, Game, Net, Shape, Tables, Values, Weights};
use evalsmith_models::{Model, Provenance, shipped_recipes};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
/// At three bytes each, so many weights still fit a model file.
const MAX_WEIGHTS: usize = 40_000_000;

/// The kind of evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// One number for each pattern configuration and stage.
    #[default]
    Tables,
    /// A vector for each configuration, and a small net above their sum.
    Net,
}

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
    input: Vec<RecipeInput>,
    /// The path or shipped name.
    #[serde(skip)]
    pub(crate) name: PathBuf,
}

fn first_version() -> u32 {
    1
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fit {
    pub(crate) epochs: u32,
    pub(crate) patience: u32,
    pub(crate) clip: f64,
    pub(crate) hindsight: f64,
    pub(crate) validation: f64,
}

impl Default for Fit {
    fn default() -> Fit {
        Fit { epochs: 8, patience: 4, clip: 8.0, hindsight: 0.6, validation: 0.05 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TableSettings {
    pub(crate) rate: f64,
    pub(crate) rare: f64,
    pub(crate) smoothing: f64,
    pub(crate) shrinkage: f64,
    pub(crate) steps: u32,
    pub(crate) thrift: f64,
}

impl Default for TableSettings {
    fn default() -> TableSettings {
        TableSettings { rate: 0.05, rare: 50.0, smoothing: 100.0, shrinkage: 0.7, steps: 16, thrift: 0.5 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NetSettings {
    pub(crate) width: usize,
    pub(crate) hidden: usize,
    pub(crate) rate: f64,
    pub(crate) dense_rate: f64,
    pub(crate) common: f64,
    pub(crate) decay: f64,
    pub(crate) steps: u32,
}

impl Default for NetSettings {
    fn default() -> NetSettings {
        NetSettings { width: 32, hidden: 16, rate: 0.3, dense_rate: 0.002, common: 0.0002, decay: 0.005, steps: 32 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PruningSettings {
    pub(crate) positions: usize,
    pub(crate) depth: u32,
    pub(crate) exact: u32,
}

impl Default for PruningSettings {
    fn default() -> PruningSettings {
        PruningSettings { positions: 800, depth: 8, exact: 18 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeInput {
    path: PathBuf,
    format: Option<String>,
    weight: Option<f64>,
    #[serde(alias = "trust-from")]
    trust_from: Option<usize>,
}

impl Recipe {
    /// Opens a shipped recipe by name, or else the file at that path.
    pub fn open(name: impl AsRef<Path>) -> Result<Recipe, Error> {
        let path = name.as_ref();
        if let Some((_, text)) = shipped_recipes().iter().find(|recipe| Path::new(recipe.0) == path) {
            return Recipe::parse(path, text);
        }
        if !path.exists() {
            let names: Vec<&str> = shipped_recipes().iter().map(|recipe| recipe.0).collect();
            return Err(Error::at(
                path.display(),
                format!("there is no such recipe file; the shipped recipes are {}", names.join(", ")),
            ));
        }
        Recipe::parse(path, &evalsmith_data::read_text(path)?)
    }

    /// Reads a recipe. Its inputs are relative to the folder of `name`.
    pub fn parse(name: &Path, text: &str) -> Result<Recipe, Error> {
        let text = &text.split_inclusive('\n').map(lower_case_but_paths).collect::<String>();
        // A later version's keys would be reported as mistakes, so the version is looked at first.
        let version = text.parse::<toml::Table>().ok().and_then(|table| table.get("version")?.as_integer());
        if let Some(version) = version.filter(|&version| version != i64::from(VERSION)) {
            return Err(Error::at(
                name.display(),
                format!("the recipe has version {version}, and this evalsmith reads version {VERSION}"),
            ));
        }
        let mut recipe: Recipe = toml::from_str(text).map_err(|error| {
            let line =
                1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count();
            Error::at(format!("{}:{line}", name.display()), with_suggestion(error.message()))
        })?;
        recipe.name = name.to_path_buf();
        recipe.check().map_err(|error| Error::at(name.display(), error))?;
        Ok(recipe)
    }

    fn check(&self) -> Result<(), Error> {
        let Recipe { fit, tables, net, pruning, .. } = self;
        let mut ranges = vec![
            ("fit.epochs", fit.epochs.into(), 1.0, 1e6),
            ("fit.patience", fit.patience.into(), 1.0, 1e6),
            ("fit.clip", fit.clip, 0.01, f64::INFINITY),
            ("fit.hindsight", fit.hindsight, 0.0, 1.0),
            ("fit.validation", fit.validation, 0.0, 0.5),
            ("tables.rate", tables.rate, 1e-9, f64::MAX),
            ("tables.rare", tables.rare, 1.0, 1e9),
            ("tables.smoothing", tables.smoothing, 0.0, 1e6),
            ("tables.shrinkage", tables.shrinkage, 0.0, 1e6),
            ("tables.thrift", tables.thrift, 0.0, 1e6),
            ("net.rate", net.rate, 1e-9, f64::MAX),
            ("net.dense_rate", net.dense_rate, 1e-9, f64::MAX),
            ("net.common", net.common, 1e-9, 1.0),
            ("net.decay", net.decay, 0.0, 1.0),
            ("net.steps", net.steps.into(), 1.0, 1024.0),
            ("pruning.positions", pruning.positions as f64, 0.0, 1e6),
            ("pruning.depth", pruning.depth.into(), 4.0, 20.0),
            ("pruning.exact", pruning.exact.into(), 0.0, 30.0),
        ];
        ranges.extend(self.input.iter().filter_map(|input| Some(("input.weight", input.weight?, 0.01, 100.0))));
        if let Some((key, value, low, high)) =
            ranges.into_iter().find(|(_, value, low, high)| !(low..=high).contains(&value))
        {
            let range = if high >= f64::MAX { format!("at least {low}") } else { format!("from {low} to {high}") };
            return Err(Error::new(format!("{key} is {value}; it must be {range}")));
        }
        if !tables.steps.is_power_of_two() || tables.steps > 128 {
            return Err(Error::new(format!("tables.steps is {}; it must be a power of two up to 128", tables.steps)));
        }
        Net::check_sizes(net.width, net.hidden)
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
        self.fit.hindsight = 1.0;
    }

    /// The features, unless the recipe is for another game or they are malformed.
    pub fn features<G: Game>(&self, game: &G) -> Result<G::Features, Error> {
        let other_game = || Error::new(format!("the recipe is for the game {:?}, not {}", self.game, game.name()));
        let features = if self.game == game.name() { game.features(&self.shape()) } else { Err(other_game()) };
        let features = features.map_err(|error| Error::at(self.name.display(), error))?;
        let weights = features.rows() * if self.kind == Kind::Net { self.net.width } else { self.stages };
        if weights > MAX_WEIGHTS {
            let cause = format!("it has {weights} weights, and a model may have {MAX_WEIGHTS}");
            let advice = "take fewer or shorter patterns, fewer stages or a narrower net";
            return Err(Error::at(self.name.display(), format!("{cause}; {advice}")));
        }
        Ok(features)
    }

    /// The file of a model with these features that knows nothing: every score is 0.
    pub fn blank_model<G: Game>(&self, game: &G) -> Result<Vec<u8>, Error> {
        let rows = self.features(game)?.rows();
        let tables = Tables { steps: 1, stages: vec![vec![0; rows]; self.stages] };
        Model::encode(&Provenance::new(game.variant()), &Weights::new(self.shape(), Values::Tables(tables)))
    }

    /// Whether a fit by this recipe can start from these weights.
    pub fn continues(&self, weights: &Weights) -> bool {
        let same_kind = match &weights.values {
            Values::Tables(_) => self.kind == Kind::Tables,
            Values::Net(net) => self.kind == Kind::Net && (net.width, net.hidden) == (self.net.width, self.net.hidden),
            _ => false,
        };
        same_kind && weights.shape == self.shape()
    }

    /// The inputs that the recipe lists.
    pub fn inputs(&self) -> Vec<Input> {
        let input = |listed: &RecipeInput| {
            let mut input = Input::new(self.name.parent().unwrap_or(Path::new("")).join(&listed.path));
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
        toml::to_string(self).expect("a recipe holds only what TOML can")
    }

    /// Every setting, by its dotted key.
    pub(crate) fn settings(&self) -> Vec<(String, String)> {
        let table = toml::Table::try_from(self).expect("a recipe holds only what TOML can");
        let flatten = |(key, value): (String, toml::Value)| match value {
            toml::Value::Table(inner) => {
                inner.iter().map(|(name, value)| (format!("{key}.{name}"), value.to_string())).collect()
            }
            value => vec![(key, value.to_string())],
        };
        table.into_iter().flat_map(flatten).collect()
    }
}

/// Case means nothing in a recipe, except after the key `path`.
fn lower_case_but_paths(line: &str) -> String {
    let lower = line.to_ascii_lowercase();
    let end = lower.find("path").map_or(line.len(), |start| start + "path".len());
    format!("{}{}", &lower[..end], &line[end..])
}

/// Turns serde's "unknown field `x`, expected one of `a`, `b`" into a hint at the nearest key.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let Some(unknown) = quoted.next().filter(|_| message.starts_with("unknown field")) else {
        return message.to_string();
    };
    match quoted.min_by_key(|known| strsim::damerau_levenshtein(known, unknown)) {
        Some(nearest) => format!("{message}; did you mean `{nearest}`?"),
        None => message.to_string(),
    }
}
