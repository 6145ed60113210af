//! Numbers that steer a search, and can be set or tuned by name.

use crate::{Error, Game};

/// One named number of a game's search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in specs and models.
    pub name: &'static str,
    /// Its value when neither the model nor the user gives one.
    pub default: f64,
    /// The least value allowed.
    pub low: f64,
    /// The greatest.
    pub high: f64,
}

impl Parameter {
    /// A parameter with its default and its range.
    pub const fn new(name: &'static str, default: f64, low: f64, high: f64) -> Parameter {
        Parameter { name, default, low, high }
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
            let (name, value) = (&setting.0, setting.1);
            let Some(index) = known.iter().position(|parameter| parameter.name == name) else {
                let names = known.iter().map(|parameter| parameter.name).collect::<Vec<_>>().join(", ");
                return Err(Error::new(format!("unknown search parameter {:?}; {} has {}", name, game.name(), names)));
            };
            let Parameter { low, high, .. } = known[index];
            if !(low..=high).contains(&value) {
                return Err(Error::new(format!("{name} is {value}; it must be from {low} to {high}")));
            }
            values[index] = value;
        }
        Ok(values)
    }
}
