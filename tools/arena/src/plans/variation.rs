//! What a sweep varies: `KEY=A,B`.

use evalsmith_engine::Error;
use evalsmith_trainer::{Kind, Recipe};
use std::fmt;
use std::str::FromStr;

/// A setting, and the values to try.
///
/// ```
/// let vary: evalsmith_arena::Vary = "terms=[parity], [parity, mobility]".parse()?;
/// assert_eq!(vary.values, ["[parity]", "[parity, mobility]"]);
/// # Ok::<(), evalsmith_engine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vary {
    /// A key of a recipe, or `recipe`, `data` or `seed`.
    pub key: String,
    /// As the user wrote them.
    pub values: Vec<String>,
}

/// Splits at the commas that stand outside brackets and double quotes.
fn split_values(text: &str) -> Result<Vec<String>, Error> {
    let mut values = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut is_quoted = false;
    for (place, letter) in text.char_indices() {
        match letter {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '[' => depth += 1,
            ']' => depth -= 1,
            ',' if depth == 0 => {
                values.push(text[start..place].trim().to_string());
                start = place + 1;
            }
            _ => {}
        }
    }
    if depth != 0 || is_quoted {
        return Err(Error::new("a bracket or a quote is not closed"));
    }
    values.push(text[start..].trim().to_string());
    Ok(values)
}

impl FromStr for Vary {
    type Err = Error;

    fn from_str(text: &str) -> Result<Vary, Error> {
        let Some((key, values)) = text.split_once('=') else {
            return Err(Error::new("expected KEY=A,B, such as net.width=32,64"));
        };
        let values = split_values(values)?;
        for (index, value) in values.iter().enumerate() {
            if value.is_empty() {
                return Err(Error::new(format!("value {} is empty", index + 1)));
            }
            if values[..index].contains(value) {
                return Err(Error::new(format!("{value} is given twice")));
            }
        }
        Ok(Vary {
            key: key.trim().to_lowercase(),
            values,
        })
    }
}

impl fmt::Display for Vary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={}", self.key, self.values.join(","))
    }
}

fn net_setting(recipe: &Recipe, key: &str) -> Option<toml::Value> {
    let table: toml::Table = recipe.to_toml().parse().ok()?;
    table.get("net")?.get(key).cloned()
}

/// The layers that a recipe lists. If there are any, its `net.width` and `net.hidden` do nothing.
pub(super) fn listed_layers(recipe: &Recipe) -> Vec<String> {
    let layers = net_setting(recipe, "layers").and_then(|layers| layers.try_into().ok());
    layers.unwrap_or_default()
}

impl Vary {
    /// The key whose values are shares of the games.
    pub const DATA: &str = "data";

    /// Half of the games, and all of them.
    pub fn half_of_the_data() -> Vary {
        Vary {
            key: Vary::DATA.to_string(),
            values: vec!["0.5".to_string(), "1".to_string()],
        }
    }

    /// A recipe as it is and one size larger: a net in place of tables, or embeddings of twice the width.
    /// `None` if it is as wide as it can be.
    pub fn one_size_larger(recipe: &Recipe) -> Option<Vary> {
        if recipe.kind() == Kind::Tables {
            return "kind=tables,net".parse().ok();
        }
        let layers = listed_layers(recipe);
        let text = match layers.split_first() {
            None => {
                let width = net_setting(recipe, "width")?.as_integer()?;
                format!("net.width={width},{}", 2 * width)
            }
            Some((first, rest)) => {
                let width: u32 = first.split_whitespace().nth(1)?.parse().ok()?;
                let wider = first.replacen(&width.to_string(), &(2 * width).to_string(), 1);
                let rest = rest.join(",");
                format!("net.layers=[{first},{rest}],[{wider},{rest}]")
            }
        };
        let vary: Vary = text.parse().ok()?;
        let larger = vary.assignment(&vary.values[1]);
        recipe.clone().set(&[larger]).ok().map(|()| vary)
    }

    /// A value as `--set` takes it. The brackets of a list of bare words only served to keep it together.
    pub(super) fn assignment(&self, value: &str) -> String {
        let inside = value
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .filter(|_| value.parse::<toml::Value>().is_err());
        format!("{}={}", self.key, inside.unwrap_or(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faulty_list_of_values_is_refused() {
        for (text, cause) in [
            ("stages", "expected KEY=A,B"),
            ("stages=4,,6", "value 2 is empty"),
            ("stages=4, 4", "4 is given twice"),
            ("terms=[parity,mobility", "not closed"),
            ("recipe=\"a,b", "not closed"),
        ] {
            let error = text.parse::<Vary>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn each_kind_of_recipe_has_a_larger_size_until_it_is_the_widest() {
        let larger = |name: &str, settings: &[&str]| {
            let mut recipe = Recipe::open(name).unwrap();
            recipe.set(settings).unwrap();
            Vary::one_size_larger(&recipe).map(|vary| vary.to_string())
        };
        assert_eq!(larger("buro", &[]).unwrap(), "kind=tables,net");
        assert_eq!(
            larger("nogo-net", &["net.width=32"]).unwrap(),
            "net.width=32,64"
        );
        assert_eq!(
            larger("nogo-net", &["net.layers=embeddings 32, relu, value"]).unwrap(),
            "net.layers=[embeddings 32 shared,relu,value by stage],[embeddings 64 shared,relu,value by stage]"
        );
        assert_eq!(larger("nogo-net", &["net.width=256"]), None);
    }
}
