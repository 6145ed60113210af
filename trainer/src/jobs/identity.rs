//! All that decides what a run makes, and the one comparison that says what changed between two runs.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;

/// A run's settings as text, by name and in order. An empty value stands for a setting that is not given.
///
/// It is made from the struct of the settings, so a new setting counts unless it is taken out.
///
/// ```
/// use evalsmith_trainer::Identity;
///
/// #[derive(serde::Serialize)]
/// struct Settings { off_path: Option<u32>, seed: u64 }
///
/// let earlier = Identity::of("label", &Settings { off_path: None, seed: 1 });
/// let later = Identity::of("label", &Settings { off_path: Some(5), seed: 1 });
/// assert_eq!(later.to_string(), "by=label; off-path=5; seed=1");
/// assert_eq!(later.changes_since(&earlier)[0].to_string(), "off-path was not given and is now 5");
/// ```
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Identity(IndexMap<String, String>);

/// A setting to which two runs give different values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Such as `seed` or `fit.epochs`.
    pub key: String,
    /// The earlier value; empty if it was not given.
    pub was: String,
    /// The later value, likewise.
    pub is: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let key = &self.key;
        let [was, is] =
            [&self.was, &self.is].map(|value| if value.is_empty() { "not given" } else { value });
        if was.len() + is.len() > 200 {
            write!(f, "{key} changed")
        } else {
            write!(f, "{key} was {was} and is now {is}")
        }
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Bool(true) | Value::Number(_) | Value::Object(_) => value.to_string(),
    }
}

impl Identity {
    /// That of the job `by` with these settings, each under the name of its flag.
    pub fn of(by: &str, settings: &impl Serialize) -> Identity {
        // Through text, since a `Value` does not keep the order of the fields.
        let json = serde_json::to_string(settings).expect("settings are plain data");
        let fields: IndexMap<String, Value> =
            serde_json::from_str(&json).expect("settings are a struct");
        let named = fields
            .iter()
            .map(|(name, value)| (name.replace('_', "-"), text(value)));
        [("by".to_string(), by.to_string())]
            .into_iter()
            .chain(named)
            .collect()
    }

    /// Reads what `to_string` wrote.
    pub fn parse(text: &str) -> Identity {
        text.split("; ")
            .map(|setting| setting.split_once('=').unwrap_or((setting, "?")))
            .collect()
    }

    /// Gives a setting another value, such as a file's hash in place of its path. A new name goes last.
    pub fn with(mut self, name: &str, value: impl ToString) -> Identity {
        self.0.insert(name.to_string(), value.to_string());
        self
    }

    /// Takes out settings that do not decide the result, or that another one stands for.
    pub fn without(mut self, names: &[&str]) -> Identity {
        self.0.retain(|name, _| !names.contains(&name.as_str()));
        self
    }

    /// The value of a setting; empty if it is not given.
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    /// The settings that are given.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self
            .0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        all.filter(|(_, value)| !value.is_empty())
    }

    /// The settings that are not as they were.
    pub fn changes_since(&self, earlier: &Identity) -> Vec<Difference> {
        let dropped = earlier.0.keys().filter(|name| !self.0.contains_key(*name));
        let names = self.0.keys().chain(dropped);
        names
            .filter(|name| earlier.get(name) != self.get(name))
            .map(|name| Difference {
                key: name.clone(),
                was: earlier.get(name).to_string(),
                is: self.get(name).to_string(),
            })
            .collect()
    }
}

impl<N: ToString, V: ToString> FromIterator<(N, V)> for Identity {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(settings: I) -> Identity {
        Identity(
            settings
                .into_iter()
                .map(|(name, value)| (name.to_string(), value.to_string()))
                .collect(),
        )
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // A value may hold any text, but must not pass for the start of another setting.
        let setting = |(name, value): (&str, &str)| format!("{name}={}", value.replace("; ", ";"));
        f.write_str(&self.settings().map(setting).collect::<Vec<_>>().join("; "))
    }
}
