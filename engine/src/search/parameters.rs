//! Numbers that steer a search, and can be set or tuned by name.

use crate::{Error, Game, SearchOptions};

/// One named number of a game's search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    /// Its name in specs and models.
    pub name: &'static str,
    /// Its value when neither the model nor the user gives one.
    pub default: f64,
    /// The least value allowed.
    pub low: f64,
    /// The greatest.
    pub high: f64,
    /// The field's usual word for it, where `name` is another.
    synonym: Option<&'static str>,
}

impl Parameter {
    /// A parameter with its default and its range.
    pub const fn new(name: &'static str, default: f64, low: f64, high: f64) -> Parameter {
        Parameter {
            name,
            default,
            low,
            high,
            synonym: None,
        }
    }

    /// The same parameter under a second name. Stored files keep to the first.
    pub(crate) const fn also_called(self, synonym: &'static str) -> Parameter {
        Parameter {
            synonym: Some(synonym),
            ..self
        }
    }

    /// Whether `name` is one of its names.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.synonym == Some(name)
    }

    /// The values of [`Game::parameters`], in their order. Of several `settings` of one name, the last holds.
    pub fn values<'a, G, I>(game: &G, settings: I) -> Result<Vec<f64>, Error>
    where
        G: Game,
        I: IntoIterator<Item = &'a (String, f64)>,
    {
        let known = game.parameters();
        let mut values: Vec<f64> = known.iter().map(|parameter| parameter.default).collect();
        for setting in settings {
            let name = &setting.0;
            let value = setting.1;
            let Some(index) = known.iter().position(|parameter| parameter.is_called(name)) else {
                let names = known
                    .iter()
                    .map(|parameter| parameter.synonym.unwrap_or(parameter.name))
                    .collect::<Vec<_>>()
                    .join(", ");
                return Err(Error::new(format!(
                    "unknown search parameter {:?}; {} has {}",
                    name,
                    game.name(),
                    names
                )));
            };
            let Parameter { low, high, .. } = known[index];
            if !(low..=high).contains(&value) {
                return Err(Error::new(format!(
                    "{name} is {value}; it must be from {low} to {high}"
                )));
            }
            values[index] = value;
        }
        Ok(values)
    }
}

/// The values that a search's parameters have been given.
pub(crate) struct ParameterValues(Vec<(&'static str, f64)>);

impl ParameterValues {
    /// The game's defaults, then what was `tuned` for the model, and then the user's options.
    pub(crate) fn new<G: Game>(
        game: &G,
        tuned: &[(String, f64)],
        options: &SearchOptions,
    ) -> Result<ParameterValues, Error> {
        let values = Parameter::values(game, tuned.iter().chain(&options.parameters))?;
        let names = game.parameters().iter().map(|parameter| parameter.name);
        Ok(ParameterValues(names.zip(values).collect()))
    }

    /// With the defaults of these too, for any that the game does not list.
    pub(crate) fn or_defaults(mut self, parameters: &[Parameter]) -> ParameterValues {
        let defaults = parameters
            .iter()
            .map(|parameter| (parameter.name, parameter.default));
        self.0.extend(defaults);
        self
    }

    pub(crate) fn get(&self, name: &str) -> f64 {
        let found = self.0.iter().find(|named| named.0 == name);
        found.expect("a search reads only its own parameters").1
    }
}
