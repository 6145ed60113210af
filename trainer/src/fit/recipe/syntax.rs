//! From a recipe's text to a [`Recipe`], with the line of any mistake.

use super::document::{Recipe, VERSION, other_version};
use evalsmith_engine::Error;
use serde::Deserialize;
use std::ops::Range;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// Keys as stored models and folders may spell them, and as they are spelt now.
pub(super) const OLD_KEYS: [(&str, &str); 8] = [
    ("fit.built_in_opening", "fit.built_in"),
    ("fit.hindsight", "fit.td_lambda"),
    ("tables.rate", "tables.learning_rate"),
    ("tables.steps", "tables.quantisation_scale"),
    ("net.rate", "net.learning_rate"),
    ("net.dense_rate", "net.dense_learning_rate"),
    ("net.decay", "net.weight_decay"),
    ("net.steps", "net.quantisation_scale"),
];

/// The one key whose value keeps its case.
const PATH: &str = "input.path";
const INPUT_KEYS: [&str; 4] = [PATH, "input.format", "input.weight", "input.trust_from"];

struct Mistake {
    span: Range<usize>,
    cause: String,
}

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Mistake {
        Mistake {
            span: error.span().unwrap_or_default(),
            cause: error.message().to_string(),
        }
    }
}

pub(super) fn parse(name: &Path, text: &str) -> Result<Recipe, Error> {
    deserialize(text).map_err(|Mistake { span, cause }| {
        let line = 1 + text
            .bytes()
            .take(span.start)
            .filter(|&byte| byte == b'\n')
            .count();
        Error::at(format!("{}:{line}", name.display()), cause)
    })
}

fn deserialize(text: &str) -> Result<Recipe, Mistake> {
    let mut document = DeTable::parse(text)?;
    check_version(document.get_ref())?;
    let mut known: Vec<String> = Recipe::blank().values().into_keys().collect();
    known.extend(INPUT_KEYS.map(String::from));
    normalise_table(document.get_mut(), "", &known)?;
    Ok(Recipe::deserialize(Deserializer::from(document))?)
}

/// A later version's keys would be reported as mistakes, so this comes first.
fn check_version(document: &DeTable) -> Result<(), Mistake> {
    for (key, value) in document {
        if key.get_ref().eq_ignore_ascii_case("version")
            && let DeValue::Integer(number) = value.get_ref()
            && let Ok(version) = i64::from_str_radix(number.as_str(), number.radix())
            && version != i64::from(VERSION)
        {
            return Err(Mistake {
                span: key.span(),
                cause: other_version(version).to_string(),
            });
        }
    }
    Ok(())
}

/// Gives each key today's spelling, and refuses one that is not `known`. `section` is empty or ends in a dot.
fn normalise_table(table: &mut DeTable, section: &str, known: &[String]) -> Result<(), Mistake> {
    let siblings: Vec<&str> = known
        .iter()
        .filter_map(|key| key.strip_prefix(section)?.split('.').next())
        .collect();
    for (key, mut value) in std::mem::take(table) {
        let written = key.get_ref();
        let dotted = format!(
            "{section}{}",
            written.to_ascii_lowercase().replace('-', "_")
        );
        let dotted = OLD_KEYS
            .iter()
            .find(|(old, _)| *old == dotted)
            .map_or(dotted.as_str(), |(_, new)| new);
        let name = &dotted[section.len()..];
        let mistake = |cause| Mistake {
            span: key.span(),
            cause,
        };
        if !siblings.contains(&name) {
            let hint = nearest(name, &siblings, known);
            return Err(mistake(format!(
                "unknown field `{written}`; did you mean `{hint}`?"
            )));
        }
        normalise_value(value.get_mut(), dotted, known)?;
        let renamed = Spanned::new(key.span(), name.to_string().into());
        if table.insert(renamed, value).is_some() {
            return Err(mistake(format!(
                "`{dotted}` is given twice, in another case or under both of its names"
            )));
        }
    }
    Ok(())
}

fn normalise_value(value: &mut DeValue, key: &str, known: &[String]) -> Result<(), Mistake> {
    let section = format!("{key}.");
    match value {
        DeValue::String(text) if key != PATH => text.to_mut().make_ascii_lowercase(),
        DeValue::Array(items) => {
            for item in items.iter_mut() {
                normalise_value(item.get_mut(), key, known)?;
            }
        }
        DeValue::Table(table) if known.iter().any(|key| key.starts_with(&section)) => {
            normalise_table(table, &section, known)?;
        }
        _ => {}
    }
    Ok(())
}

/// The same key in its right section, or else the most alike in this one.
fn nearest<'a>(name: &str, siblings: &[&'a str], known: &'a [String]) -> &'a str {
    let misplaced = known
        .iter()
        .find(|key| !key.starts_with("input.") && key.rsplit('.').next() == Some(name));
    let alike = siblings
        .iter()
        .copied()
        .min_by_key(|sibling| strsim::damerau_levenshtein(sibling, name));
    misplaced.map(String::as_str).or(alike).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recipe(rest: &str) -> Result<Recipe, String> {
        let text = format!("game = 'reversi'\nstages = 4\n{rest}");
        Recipe::parse(Path::new("r.toml"), &text).map_err(|error| error.to_string())
    }

    #[test]
    fn only_a_path_keeps_its_case() {
        let rest = "KIND = 'Net' # the path of least effort\ninput = [{ Path = 'A/Path.txt', FORMAT = 'CSV' }, { path = 'B.txt' }]";
        let recipe = recipe(rest).unwrap();
        assert_eq!(recipe.kind(), crate::Kind::Net);
        let inputs = recipe.inputs();
        assert_eq!(inputs[0].path, Path::new("A/Path.txt"));
        assert_eq!(inputs[0].format.as_deref(), Some("csv"));
        assert_eq!(inputs[1].path, Path::new("B.txt"));
    }

    #[test]
    fn a_mistake_has_its_line_and_a_hint() {
        for (rest, expected) in [
            (
                "[fit]\nepoch = 3",
                "r.toml:4: unknown field `epoch`; did you mean `epochs`?",
            ),
            (
                "epochs = 3",
                "r.toml:3: unknown field `epochs`; did you mean `fit.epochs`?",
            ),
            (
                "[[input]]\npth = 'a'",
                "r.toml:4: unknown field `pth`; did you mean `path`?",
            ),
            ("[fit]\nepochs = 'many'", "r.toml:4: invalid type"),
            (
                "[fit]\nhindsight = 0\ntd_lambda = 1",
                "r.toml:5: `fit.td_lambda` is given twice",
            ),
            ("a = 1\nversion = 2", "r.toml:4: the recipe has version 2"),
        ] {
            let error = recipe(rest).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        }
    }

    #[test]
    fn old_keys_are_read_and_never_written() {
        let value_for = |old: &str| {
            if old == "fit.built_in_opening" {
                "false"
            } else {
                "1"
            }
        };
        let text: String = OLD_KEYS
            .iter()
            .map(|(old, _)| format!("{old} = {}\n", value_for(old)))
            .collect();
        let written: toml::Table = recipe(&text).unwrap().to_toml().parse().unwrap();
        for (old, new) in OLD_KEYS {
            let value = |key: &str| {
                let (section, name) = key.split_once('.').unwrap();
                written[section]
                    .get(name)
                    .map(|value| value.to_string().replace(".0", ""))
            };
            assert_eq!(value(old), None);
            assert_eq!(value(new).as_deref(), Some(value_for(old)));
        }
    }
}
