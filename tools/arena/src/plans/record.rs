//! What a folder was begun with, so that no later run mixes other settings or inputs into it.

use super::pace::Pace;
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_models::{InputRecord, Output};
use evalsmith_trainer::{Difference, Identity, Recipe};
use serde::{Deserialize, Serialize};
use std::path::Path;

const VERSION: u32 = 2;
const HEADER: &str = "# What this folder's run is. evalsmith writes this file; change the plan or the flags instead.\n";

/// The contents of `settings.toml`.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Record {
    version: u32,
    variant: String,
    pub(super) pace: Pace,
    #[serde(rename = "step")]
    pub(super) steps: Vec<StepRecord>,
}

/// All that decides what a step makes, beside the steps before it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct StepRecord {
    pub(super) name: String,
    pub(super) recipe: Option<String>,
    pub(super) settings: Identity,
    /// The archives from outside the plan.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) inputs: Vec<InputRecord>,
}

/// The refusal to go on in a folder.
pub(super) fn changed(path: &Path, was: &str, is: &str) -> Error {
    let cause = format!(
        "the folder was begun with {was}, and this run has {is}. Give the same settings, or another --dir"
    );
    Error::at(path.display(), cause).with_kind(ErrorKind::Conflict)
}

/// The same for one setting.
pub(super) fn changed_setting(
    path: &Path,
    Difference { key, was, is }: &Difference,
    place: &str,
) -> Error {
    let setting = |value: &str| {
        if value.is_empty() {
            format!("no {key}")
        } else {
            format!("{key} = {value}")
        }
    };
    changed(path, &(setting(was) + place), &setting(is))
}

/// Fails unless the inputs are the same. A file that has only been renamed is.
pub(super) fn compare_inputs(
    path: &Path,
    earlier: &[InputRecord],
    inputs: &[InputRecord],
) -> Result<(), Error> {
    let describe = |input: Option<&InputRecord>| {
        let Some(InputRecord {
            name,
            sha256,
            weight,
            trust_from,
        }) = input
        else {
            return "no further input".into();
        };
        let trust = trust_from
            .map(|ply| format!(", trust_from {ply}"))
            .unwrap_or_default();
        format!("the input {name} (sha256 {sha256:.12}, weight {weight}{trust})")
    };
    let essence = |input: &InputRecord| (input.sha256.clone(), input.weight, input.trust_from);
    let mut pairs =
        (0..earlier.len().max(inputs.len())).map(|index| (earlier.get(index), inputs.get(index)));
    match pairs.find(|(was, is)| was.map(essence) != is.map(essence)) {
        Some((was, is)) => Err(changed(path, &describe(was), &describe(is))),
        None => Ok(()),
    }
}

/// Fails unless the recipes mean the same. They are compared as parsed, since a later version may have more keys.
pub(super) fn compare_recipes(
    path: &Path,
    earlier: &str,
    recipe: &str,
    place: &str,
) -> Result<(), Error> {
    match Recipe::parse(path, earlier)?.first_difference(&Recipe::parse(path, recipe)?) {
        Some(difference) => Err(changed_setting(path, &difference, place)),
        None => Ok(()),
    }
}

impl Record {
    pub(super) fn new(variant: String, pace: Pace, steps: Vec<StepRecord>) -> Record {
        Record {
            version: VERSION,
            variant,
            pace,
            steps,
        }
    }

    pub(super) fn parse(path: &Path, text: &str) -> Result<Record, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        match toml::from_str(text) {
            Ok(Versioned { version: VERSION }) => {
                toml::from_str(text).map_err(|error| Error::at(path.display(), error))
            }
            _ => Err(Error::at(
                path.display(),
                "it is not the file of a work folder that this version can read",
            )),
        }
    }

    pub(super) fn save(&self, path: &Path) -> Result<(), Error> {
        let text = toml::to_string(self).expect("a record holds only what TOML can");
        Output::supersede(path)?.finish_with((HEADER.to_string() + &text).as_bytes())
    }

    /// Fails unless the first `fixed` steps of both are the same. A plan that is cut short has only its own to match.
    pub(super) fn compare(
        &self,
        path: &Path,
        later: &Record,
        fixed: usize,
        with_inputs: bool,
    ) -> Result<(), Error> {
        if self.variant != later.variant {
            return Err(changed(
                path,
                &format!("the game {}", self.variant),
                &later.variant,
            ));
        }
        for (was, is) in self.steps.iter().zip(&later.steps).take(fixed) {
            if was.name != is.name {
                return Err(changed(
                    path,
                    &format!("the step {}", was.name),
                    &format!("the step {} there", is.name),
                ));
            }
            let place = format!(" in the step {}", was.name);
            if let Some(difference) = is.settings.changes_since(&was.settings).first() {
                return Err(changed_setting(path, difference, &place));
            }
            if let (Some(was), Some(is)) = (&was.recipe, &is.recipe) {
                compare_recipes(path, was, is, &place)?;
            }
            if with_inputs {
                compare_inputs(path, &was.inputs, &is.inputs)?;
            }
        }
        Ok(())
    }
}
