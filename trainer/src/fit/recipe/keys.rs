//! A recipe as dotted keys and their values: to compare two, and to set one from the command line.

use super::Kind;
use super::document::{Recipe, lower_case_but_paths};
use super::syntax::OLD_KEYS;
use crate::{Difference, Identity};
use evalsmith_engine::Error;
use std::collections::BTreeMap;
use toml::{Table, Value};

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
        let identity = |recipe: &Recipe| Identity::from_iter(recipe.values());
        identity(later).changes_since(&identity(self))
    }

    /// The first reason why a fit by this recipe cannot start from a model of `parent`.
    pub fn difference_in_shape(&self, parent: &Recipe) -> Option<Difference> {
        let is_of_shape = |difference: &Difference| match difference.key.as_str() {
            "kind" | "stages" | "patterns" => true,
            "terms" => parent
                .shape()
                .terms
                .iter()
                .any(|term| !self.shape().terms.contains(term)),
            "net.layers" | "net.width" | "net.hidden" => {
                let layers = |recipe: &Recipe| recipe.architecture().ok().map(|own| own.layers);
                self.kind() == Kind::Net && layers(self) != layers(parent)
            }
            _ => false,
        };
        parent.differences(self).into_iter().find(is_of_shape)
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
        let key = manual_spelling(key.trim());
        let text = text.trim();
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

    /// Every setting, by its dotted key.
    pub(crate) fn values(&self) -> BTreeMap<String, Value> {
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
}

fn manual_spelling(key: &str) -> &str {
    OLD_KEYS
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
