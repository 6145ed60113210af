//! The fits of a sweep: one for each combination of the values.

use super::variation::listed_layers;
use super::{Sweep, Vary};
use crate::jobs::RecipeChoice;
use evalsmith_engine::{Error, ErrorKind, Game};
use evalsmith_trainer::{Kind, Recipe};
use std::path::PathBuf;

const MOST_VARIANTS: usize = 64;
/// The letters of a variant's values that go into the name of its file.
const LONGEST_NAME: usize = 40;

/// One fit of a sweep.
#[derive(Clone, Debug)]
pub struct SweepVariant {
    /// Each varied key, with its value here.
    pub settings: Vec<(String, String)>,
    /// The share of the games that it is fitted on.
    pub share: f64,
    /// What it fits.
    pub recipe: Recipe,
    pub(super) seed: u64,
    /// The name of its step.
    pub(super) step: String,
}

fn step_name(number: usize, values: &[&str]) -> String {
    let tame = |letter: char| match letter {
        '-' => letter,
        _ if letter.is_ascii_alphanumeric() => letter,
        _ => '_',
    };
    let values = values.join("-");
    let letters: String = values.chars().take(LONGEST_NAME).map(tame).collect();
    format!("{number}-{letters}")
}

fn unquoted(value: &str) -> &str {
    let inside = value
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.unwrap_or(value)
}

/// Whether a fit by the recipe heeds the key.
fn applies(key: &str, recipe: &Recipe) -> bool {
    match (key, key.split('.').next()) {
        ("net.width" | "net.hidden", _) if !listed_layers(recipe).is_empty() => false,
        (_, Some("net")) => recipe.kind() == Kind::Net,
        (_, Some("tables")) => recipe.kind() == Kind::Tables,
        _ => true,
    }
}

impl Sweep {
    pub(super) fn varies(&self, key: &str) -> bool {
        self.vary.iter().any(|vary| vary.key == key)
    }

    /// The recipe files that the variants name.
    pub fn recipe_paths(&self) -> Vec<PathBuf> {
        let varied = self.vary.iter().filter(|vary| vary.key == "recipe");
        let values = varied.flat_map(|vary| &vary.values);
        let paths = values.map(|value| PathBuf::from(unquoted(value)));
        paths.chain(self.recipe.paths().cloned()).collect()
    }

    /// The variants, with the last key's values changing fastest. The others play against the first.
    pub fn variants<G: Game>(&self, game: &G) -> Result<Vec<SweepVariant>, Error> {
        let mut variants = Vec::new();
        for (values, number) in self.combinations()?.iter().zip(1..) {
            variants.push(self.variant(game, number, values)?);
        }
        for Vary { key, .. } in &self.vary {
            if !variants.iter().any(|own| applies(key, &own.recipe)) {
                return Err(Error::usage(format!(
                    "--vary {key}: the recipe does not use that key, so the models would be alike; \
                     see its kind, and whether it lists net.layers"
                )));
            }
        }
        Ok(variants)
    }

    fn combinations(&self) -> Result<Vec<Vec<&str>>, Error> {
        let mut combinations = vec![Vec::new()];
        for (index, Vary { key, values }) in self.vary.iter().enumerate() {
            if self.vary[..index].iter().any(|other| other.key == *key) {
                return Err(Error::usage(format!("--vary {key} is given twice")));
            }
            if combinations.len() * values.len() > MOST_VARIANTS {
                return Err(Error::usage(format!(
                    "a sweep fits every combination of the values, and at most {MOST_VARIANTS}"
                )));
            }
            let mut longer = Vec::new();
            for start in &combinations {
                longer.extend(values.iter().map(|value| [start, &[&**value][..]].concat()));
            }
            combinations = longer;
        }
        if combinations.len() < 2 {
            return Err(Error::usage(
                "a sweep needs two values to compare, as in --vary stages=13,30",
            ));
        }
        Ok(combinations)
    }

    /// The recipe's flags, and what the varied keys imply.
    fn common_choice(&self) -> RecipeChoice {
        let mut choice = self.recipe.clone();
        let is_open = choice.paths().next().is_none() && !self.varies("recipe");
        if is_open && self.vary.iter().any(|vary| vary.key.starts_with("net.")) {
            choice.kind.get_or_insert(Kind::Net);
        }
        if self.varies(Vary::DATA) && self.source.is_empty() {
            // The starter archive would make up for the very games of it that are left out.
            choice.set.insert(0, "fit.built_in=false".to_string());
        }
        choice
    }

    fn variant<G: Game>(
        &self,
        game: &G,
        number: usize,
        values: &[&str],
    ) -> Result<SweepVariant, Error> {
        let mut choice = self.common_choice();
        let mut share = 1.0;
        let mut seed = self.seed;
        let mut settings = Vec::new();
        let mut assignments = Vec::new();
        for (vary, &value) in self.vary.iter().zip(values) {
            let key = vary.key.as_str();
            let wrong =
                |wanted: &str| Error::usage(format!("--vary {key}: {value} is not {wanted}"));
            match (key, unquoted(value)) {
                ("recipe", name) => choice.recipe = Some(name.into()),
                ("kind", "tables") => choice.kind = Some(Kind::Tables),
                ("kind", "net") => choice.kind = Some(Kind::Net),
                ("kind", _) => return Err(wrong("tables or net")),
                ("seed", text) => seed = text.parse().map_err(|_| wrong("a whole number"))?,
                (Vary::DATA, text) => {
                    let parsed = text.parse().ok().filter(|&own| own > 0.0 && own <= 1.0);
                    share = parsed.ok_or_else(|| wrong("a share above 0 and up to 1"))?;
                }
                _ => assignments.push(vary.assignment(value)),
            }
            settings.push((key.to_string(), value.to_string()));
        }
        let (mut recipe, _) = choice.open_for_fit(game)?;
        recipe.features(game)?;
        recipe
            .set(&assignments)
            .and_then(|()| recipe.features(game).map(drop))
            .map_err(|error| error.context("--vary").with_kind(ErrorKind::Usage))?;
        Ok(SweepVariant {
            settings,
            share,
            recipe,
            seed,
            step: step_name(number, values),
        })
    }
}
