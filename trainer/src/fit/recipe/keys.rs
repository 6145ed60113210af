//! A recipe as dotted keys and their values: to compare two, and to set one from the command line.

use super::document::{Recipe, lower_case_but_paths};
use super::settings::{NetSettings, PruningSettings};
use evalsmith_engine::Error;
use std::collections::BTreeMap;
use std::fmt;
use toml::{Table, Value};

/// Each renamed key as it is stored, and as the manual spells it.
const SPELLINGS: [(&str, &str); 7] = [
    ("fit.hindsight", "fit.td_lambda"),
    ("tables.rate", "tables.learning_rate"),
    ("tables.steps", "tables.quantisation_scale"),
    ("net.rate", "net.learning_rate"),
    ("net.dense_rate", "net.dense_learning_rate"),
    ("net.decay", "net.weight_decay"),
    ("net.steps", "net.quantisation_scale"),
];

/// A key to which two recipes give different values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Such as `fit.epochs`.
    pub key: String,
    /// The earlier value, as TOML.
    pub was: String,
    /// The later value.
    pub is: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Difference { key, was, is } = self;
        if was.len() + is.len() > 200 {
            write!(f, "{key} changed")
        } else {
            write!(f, "{key} was {was} and is now {is}")
        }
    }
}

impl Recipe {
    /// The first key, in alphabetical order, to which `later` gives another value. Recipes are compared as parsed: the
    /// spelling of a key, whether a default is written out, and the listed inputs make no difference.
    ///
    /// ```
    /// use evalsmith_trainer::Recipe;
    ///
    /// let mut later = Recipe::open("buro")?;
    /// later.set(&["fit.patience=9"])?;
    /// let difference = Recipe::open("buro")?.first_difference(&later).unwrap();
    /// assert_eq!(difference.to_string(), "fit.patience was 4 and is now 9");
    /// # Ok::<(), evalsmith_engine::Error>(())
    /// ```
    pub fn first_difference(&self, later: &Recipe) -> Option<Difference> {
        self.differences(later).into_iter().next()
    }

    pub(crate) fn differences(&self, later: &Recipe) -> Vec<Difference> {
        let pairs = self.values().into_iter().zip(later.values().into_values());
        let differing = pairs.filter(|((_, was), is)| was != is);
        differing
            .map(|((key, was), is)| Difference {
                key,
                was: was.to_string(),
                is: is.to_string(),
            })
            .collect()
    }

    /// Applies settings such as `net.width=64`. A value is TOML, but a word needs no quotes, and a list may be
    /// given as its items with commas between them. After an error the recipe is as it was.
    pub fn set<T: AsRef<str>>(&mut self, assignments: &[T]) -> Result<(), Error> {
        self.set_all(&assignments.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    fn set_all(&mut self, assignments: &[&str]) -> Result<(), Error> {
        let mut changed = self.clone();
        for assignment in assignments {
            changed = changed
                .with(&lower_case_but_paths(assignment))
                .map_err(|error| error.context(assignment))?;
        }
        // Settings depend on each other, so only the end result has to hold.
        changed.check().map_err(|error| {
            error.context(format!(
                "{} with {}",
                self.name.display(),
                assignments.join(" ")
            ))
        })?;
        *self = changed;
        Ok(())
    }

    fn with(&self, assignment: &str) -> Result<Recipe, Error> {
        let Some((key, text)) = assignment.split_once('=') else {
            return Err(Error::new("a setting is KEY=VALUE, such as fit.epochs=4"));
        };
        let (key, text) = (manual_spelling(key.trim()), text.trim());
        let mut values = self.values();
        values.insert("input".to_string(), Value::Array(Vec::new()));
        let Some(old) = values.get(key) else {
            return Err(unknown_key(key, values.keys()));
        };
        let value = match (old, text.parse::<Value>()) {
            (Value::Array(_), Ok(list @ Value::Array(_))) => list,
            (Value::Array(_), _) => text
                .split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .collect::<Vec<_>>()
                .into(),
            (_, value) => value.unwrap_or_else(|_| text.into()),
        };
        values.insert(key.to_string(), value);
        let lines: String = values
            .iter()
            .map(|(key, value)| format!("{key} = {value}\n"))
            .collect();
        let mut recipe: Recipe =
            toml::from_str(&lines).map_err(|error| Error::new(error.message()))?;
        recipe.name = self.name.clone();
        if key != "input" {
            recipe.input = self.input.clone();
        }
        Ok(recipe)
    }

    /// The settings that [`Recipe::to_toml`] writes, by the dotted keys that it writes them under.
    pub(crate) fn stored_values(&self) -> BTreeMap<String, Value> {
        let flatten = |(key, value): (String, Value)| match value {
            Value::Table(inner) => inner
                .into_iter()
                .map(|(name, value)| (format!("{key}.{name}"), value))
                .collect(),
            value => vec![(key, value)],
        };
        Table::try_from(self)
            .expect("a recipe holds only what TOML can")
            .into_iter()
            .flat_map(flatten)
            .collect()
    }

    /// Every setting, by the manual's keys.
    pub(super) fn values(&self) -> BTreeMap<String, Value> {
        let NetSettings {
            layers,
            schedule,
            beta2,
            policy_weight,
            ..
        } = &self.net;
        let PruningSettings { thorough, .. } = self.pruning;
        let written_only_if_set = [
            ("fit.opening_share", self.fit.opening_share.into()),
            ("fit.built_in_opening", self.fit.built_in_opening.into()),
            ("net.layers", layers.clone().into()),
            (
                "net.schedule",
                Value::try_from(schedule).expect("a schedule is a word"),
            ),
            ("net.beta2", (*beta2).into()),
            ("net.policy_weight", (*policy_weight).into()),
            ("pruning.thorough", thorough.into()),
        ];
        let stored = self
            .stored_values()
            .into_iter()
            .map(|(key, value)| (manual_spelling(&key).to_string(), value));
        stored
            .chain(written_only_if_set.map(|(key, value)| (key.to_string(), value)))
            .collect()
    }
}

fn manual_spelling(key: &str) -> &str {
    SPELLINGS
        .iter()
        .find(|spelling| spelling.0 == key)
        .map_or(key, |spelling| spelling.1)
}

fn unknown_key<'a>(key: &str, known: impl Iterator<Item = &'a String>) -> Error {
    // A key without its section is as near to the right one as can be.
    let distance = |known: &&String| {
        let name = known.rsplit('.').next().unwrap_or_default();
        strsim::damerau_levenshtein(known, key).min(strsim::damerau_levenshtein(name, key))
    };
    let nearest = known.min_by_key(distance).map_or("", String::as_str);
    Error::new(format!(
        "a recipe has no key `{key}`; did you mean `{nearest}`?"
    ))
}
