//! The whole of the `tune` command: tune, put the values to the test of a match, and write them into a model.

use super::Knob;
use super::run::{Tuned, Tuning, interrupted, tune};
use crate::games::Playable;
use crate::play::{MatchResult, Pairs, play_pairs};
use crate::players::{Entrant, Spec};
use evalsmith_engine::Error;
use evalsmith_models::{Model, Output};
use evalsmith_trainer::{Files, Reporter};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The extensions that say that a file is something other than a model file.
const OTHER_FORMATS: [&str; 22] = [
    "npz", "npy", "h", "hpp", "c", "cc", "cpp", "js", "mjs", "rs", "py", "java", "json", "csv",
    "dat", "esd", "esb", "gz", "zip", "html", "toml", "txt",
];

/// What to tune, and what to do with the values.
#[derive(Clone, Debug)]
pub struct ModelTuning<G: Playable> {
    /// The tuning itself.
    pub tuning: Tuning<G>,
    /// Pairs of games of the last match, against the first values.
    pub match_pairs: u64,
    /// Where to write the model. The games are kept beside it until the end.
    pub out: PathBuf,
}

impl<G: Playable> ModelTuning<G> {
    /// A run whose last match is a quarter as long as the tuning.
    pub fn new(knobs: Vec<Knob>, pairs: u64, out: PathBuf) -> ModelTuning<G> {
        let tuning = Tuning::new(knobs, pairs, Output::beside(&out, "games"));
        ModelTuning {
            tuning,
            match_pairs: (pairs / 2).div_ceil(2).max(1),
            out,
        }
    }

    fn match_games(&self) -> PathBuf {
        Output::beside(&self.out, "match")
    }

    /// Fails if the output's name promises another format than that of a model file.
    fn check_format(&self) -> Result<(), Error> {
        let extension = self.out.extension().unwrap_or_default();
        if !OTHER_FORMATS
            .iter()
            .any(|other| extension.eq_ignore_ascii_case(other))
        {
            return Ok(());
        }
        let cause = format!(
            "tune writes a model file, and no .{}; give --out {}, which `export` can turn into other formats",
            extension.display(),
            self.out.with_extension("esm").display()
        );
        Err(Error::at(self.out.display(), cause))
    }

    /// All that the run writes.
    pub fn files(&self) -> Files {
        Files::default()
            .writes([&self.out])
            .writes_journal(&self.tuning.games)
            .writes_journal(&self.match_games())
    }
}

/// What came of it.
#[derive(Clone, Debug, Serialize)]
pub struct TuneResult {
    /// The player, with the limits that were applied to it.
    pub engine: String,
    /// The tuned values, by name.
    pub values: BTreeMap<String, f64>,
    /// The tuned values against the first ones.
    #[serde(rename = "match")]
    pub last_match: MatchResult,
    /// The model that was written. An outside program has none.
    pub out: Option<String>,
    /// What decided the openings and the perturbations.
    pub seed: u64,
    /// Each reason to doubt the values or the match.
    pub warnings: Vec<String>,
    /// How the values moved.
    #[serde(skip)]
    pub tuned: Tuned,
}

/// Tunes on the current rayon pool, and plays as many games at a time in the last match.
pub fn tune_model<G: Playable>(
    game: &G,
    entrant: &Entrant<G>,
    plan: &ModelTuning<G>,
    report: Reporter,
) -> Result<TuneResult, Error> {
    let tuning = &plan.tuning;
    if entrant.model_name().is_some() {
        plan.check_format()?;
    }
    // The model that is tuned may be the one to replace, since its weights stay.
    let used = entrant
        .spec
        .paths()
        .into_iter()
        .filter(|_| entrant.program().is_some());
    plan.files()
        .uses(used)
        .uses(tuning.opponent.iter().flat_map(Spec::paths))
        .check()?;
    // It is read now, since its file may be another model by the end.
    let model = entrant.model_name().map(Model::open).transpose()?;
    let tuned = tune(game, entrant, tuning, report)?;
    let values = tuning.named(tuned.values.iter().copied());

    let mut contest = Pairs::new(plan.match_pairs);
    contest.openings = tuning.openings.clone();
    contest.out = Some(plan.match_games());
    contest.resume = tuning.resume;
    contest.threads = rayon::current_num_threads();
    contest.seed = tuning.seed;
    contest.judge = tuning.judge.clone();
    let first_values = tuning.named(tuning.knobs.iter().map(|knob| knob.start));
    let prepared = tuning.prepare(entrant)?;
    let mut sides = [
        prepared.with_values(&values)?,
        prepared.with_values(&first_values)?,
    ];
    let names = ["the tuned values", "the first values"].map(String::from);
    for (side, name) in sides.iter_mut().zip(&names) {
        side.spec.name = Some(name.clone());
        // Both sides have the settings that the tuning has warned of.
        side.is_warned_of = true;
    }
    let mut last_match = play_pairs(game, sides.each_ref(), &contest, report)?;
    if last_match.interrupted {
        return Err(interrupted());
    }
    last_match.engines = names;

    let is_written = model.is_some();
    if let Some(Model {
        provenance,
        mut weights,
        ..
    }) = model
    {
        let all = weights
            .parameters
            .iter()
            .chain(&entrant.spec.options.parameters)
            .chain(&values);
        let latest: BTreeMap<String, f64> = all
            .map(|(name, value)| (entrant.parameter_name(name).to_string(), *value))
            .collect();
        weights.parameters = latest.into_iter().collect();
        Output::save(&plan.out, &Model::encode(&provenance, &weights)?)?;
    }
    // The games were only kept for resuming, and one left behind does no harm.
    [&tuning.games, &plan.match_games()]
        .into_iter()
        .for_each(|path| drop(std::fs::remove_file(path)));
    Ok(TuneResult {
        engine: entrant.description(),
        values: values.into_iter().collect(),
        out: is_written.then(|| plan.out.to_string_lossy().into_owned()),
        seed: tuning.seed,
        warnings: [&tuned.warnings[..], &last_match.warnings].concat(),
        last_match,
        tuned,
    })
}
