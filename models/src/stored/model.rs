//! The model file: weights in named sections, and where they came from.

use super::{npz, older};
use crate::{FileKind, FrameReader, FrameWriter, Named, shipped};
use evalsmith_engine::{Error, Game, Weights, check_sums};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The most that a model's sections may unpack to together. The shipped ones take a tenth.
const MAX_WEIGHTS: usize = 128 << 20;
/// Packing adds little even to weights that do not compress.
const MAX_FILE: u64 = MAX_WEIGHTS as u64 + (16 << 20);
/// An `.npz` may hold its weights as floats of 8 bytes, which NumPy makes by default.
const MAX_NPZ_FILE: u64 = 512 << 20;

/// The section that holds [`Provenance::plan`].
const PLAN: &str = "plan";

/// One input of a fit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputRecord {
    /// The file's or folder's own name.
    pub name: String,
    /// The hash of its contents.
    pub sha256: String,
    /// How much its positions counted.
    pub weight: f32,
    /// The move from which it was trusted, if that was set.
    pub trust_from: Option<usize>,
}

/// What it takes to make a model again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The game's [variant](Game::variant).
    pub game: String,
    /// The recipe, with every setting written out.
    pub recipe: String,
    /// The seed of the fit.
    pub seed: u64,
    /// The inputs, in order.
    pub inputs: Vec<InputRecord>,
    /// The hash of the model that the fit started from.
    pub parent: Option<String>,
    /// The plan that made it, as TOML, with its scale in a last comment. It is stored in a section of its own.
    #[serde(skip)]
    pub plan: Option<String>,
}

impl Provenance {
    /// That of a model for this [variant](Game::variant) that no fit has made.
    pub fn new(game: String) -> Provenance {
        Provenance {
            game,
            ..Provenance::default()
        }
    }
}

/// A model that has been read and checked.
#[derive(Clone, Debug)]
pub struct Model {
    /// The path or shipped name by which it was opened.
    pub name: String,
    /// The SHA-256 of its file.
    pub sha256: String,
    /// The size of its file.
    pub bytes: usize,
    /// Where it came from.
    pub provenance: Provenance,
    /// What the engine needs.
    pub weights: Weights,
}

impl Model {
    /// Opens what a user has named: a shipped model or a file, as [`Named::of`] decides.
    pub fn open(name: impl AsRef<Path>) -> Result<Model, Error> {
        match Named::model(name.as_ref())? {
            Named::Shipped(name) => Model::shipped(name),
            Named::File(path) => Model::read(path),
        }
    }

    /// The model that a user has named, or else the game's strongest.
    pub fn open_or_default<G: Game>(game: &G, name: Option<&Path>) -> Result<Model, Error> {
        match (name, shipped::default_model(game)) {
            (Some(name), _) => Model::open(name),
            (None, Some(name)) => Model::shipped(name),
            (None, None) => Err(Error::usage("this game has no shipped model; give one")),
        }
    }

    /// Opens a shipped model, whatever files there are.
    pub fn shipped(name: &str) -> Result<Model, Error> {
        let bytes = shipped::model_file(name)
            .ok_or_else(|| Error::at(name, "there is no such shipped model"))?;
        Model::from_bytes(name, bytes)
    }

    fn read(path: &Path) -> Result<Model, Error> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|mut file| {
            file.by_ref()
                .take(npz::MAGIC.len() as u64)
                .read_to_end(&mut bytes)?;
            let is_npz = bytes.starts_with(npz::MAGIC);
            if is_npz && file.metadata()?.len() > MAX_NPZ_FILE {
                return Err(io::Error::other(format!(
                    "it is larger than {} MiB",
                    MAX_NPZ_FILE >> 20
                )));
            }
            // Whatever goes on beyond this is no model, and what has been read by then shows why.
            file.take(if is_npz { MAX_NPZ_FILE } else { MAX_FILE })
                .read_to_end(&mut bytes)
        });
        read.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::at(
                &name,
                format!(
                    "there is no such model file; the shipped models are {}",
                    crate::shipped_models().join(", ")
                ),
            ),
            _ => Error::io(&name, error),
        })?;
        Model::from_bytes(&name, &bytes)
    }

    /// Reads the contents of a model file, or of an `.npz` as `evalsmith export` writes it.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Model, Error> {
        if bytes.starts_with(npz::MAGIC) {
            let (game, weights) = npz::read(bytes).map_err(|error| error.context(name))?;
            return Ok(Model::of(name, bytes, Provenance::new(game), weights));
        }
        let mut reader = FrameReader::new(bytes, FileKind::Model, name)?;
        let mut provenance: Provenance = reader.value()?;
        let sections = reader.sections()?;
        let weights = reader.weights_in(&sections)?;
        let plan = sections.iter().find(|(name, _)| name == PLAN);
        provenance.plan = plan.map(|(_, text)| String::from_utf8_lossy(text).into_owned());
        reader.finish()?;
        Ok(Model::of(name, bytes, provenance, weights))
    }

    /// The model whose file has these `bytes`, by [`Model::encode`].
    pub fn of(name: &str, bytes: &[u8], provenance: Provenance, weights: Weights) -> Model {
        Model {
            name: name.to_string(),
            sha256: format!("{:x}", Sha256::digest(bytes)),
            bytes: bytes.len(),
            provenance,
            weights,
        }
    }

    /// The contents of a model file.
    pub fn encode(provenance: &Provenance, weights: &Weights) -> Result<Vec<u8>, Error> {
        let encode = || {
            let mut writer = FrameWriter::new(Vec::new(), FileKind::Model)?;
            writer.value(provenance)?;
            let mut sections = weights.to_sections();
            sections.extend(
                provenance
                    .plan
                    .clone()
                    .map(|plan| (PLAN.to_string(), plan.into_bytes())),
            );
            writer.sections(&sections)?;
            writer.finish()
        };
        encode().map_err(|error| Error::at("the model cannot be stored", error))
    }

    /// The model's evaluation, unless it is for another game or its sums can overflow.
    pub fn evaluator<G: Game>(&self, game: &G) -> Result<G::Evaluator, Error> {
        if !game.takes_models_of(&self.provenance.game) {
            return Err(Error::at(
                &self.name,
                format!(
                    "the model is for the game {:?}, not {}",
                    self.provenance.game,
                    game.variant()
                ),
            ));
        }
        let named = |error: Error| error.context(&self.name);
        let evaluator = game.evaluator(&self.weights).map_err(named)?;
        check_sums(game, &self.weights).map_err(named)?;
        Ok(evaluator)
    }
}

impl<W: io::Write> FrameWriter<W> {
    /// Adds the names of the weights' sections, and then a frame for each.
    pub fn weights(&mut self, weights: &Weights) -> io::Result<()> {
        self.sections(&weights.to_sections())
    }

    fn sections(&mut self, sections: &[(String, Vec<u8>)]) -> io::Result<()> {
        self.value(
            &sections
                .iter()
                .map(|section| &section.0)
                .collect::<Vec<_>>(),
        )?;
        sections
            .iter()
            .try_for_each(|section| self.bytes(&section.1))
    }
}

impl<R: io::Read> FrameReader<R> {
    /// Undoes [`FrameWriter::weights`].
    pub fn weights(&mut self) -> Result<Weights, Error> {
        let sections = self.sections()?;
        self.weights_in(&sections)
    }

    fn sections(&mut self) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let names: Vec<String> = self.value()?;
        let mut sections = Vec::new();
        let mut total = 0;
        for name in names {
            let bytes = self.bytes()?;
            total += bytes.len() + 1024;
            if total > MAX_WEIGHTS {
                return Err(self.damaged(format!(
                    "its weights unpack to more than {} MiB",
                    MAX_WEIGHTS >> 20
                )));
            }
            sections.push((name, bytes));
        }
        Ok(sections)
    }

    fn weights_in(&self, sections: &[(String, Vec<u8>)]) -> Result<Weights, Error> {
        older::weights(sections)
            .unwrap_or_else(|| Weights::from_sections(sections))
            .map_err(|error| self.damaged(error))
    }
}
