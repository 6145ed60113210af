//! A plan's TOML. The keys are described in docs/plans.md.

use super::plan::{BEST, Block, Plan, Reference, Rounds, Step};
use crate::jobs::{Job, Value};
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_models::Named;
use serde::Deserialize;
use serde::de::{self, IgnoredAny, MapAccess};
use std::fmt;
use std::path::{Path, PathBuf};
use toml::{Spanned, Table};

const VERSION: u32 = 1;
const MOST_ROUNDS: u32 = 100_000;

#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "version")]
    _version: Option<IgnoredAny>,
    game: String,
    core_hours: Option<f64>,
    #[serde(default)]
    step: Vec<Spanned<Entry>>,
}

/// A `[[step]]`, or a `[[step.each]]` of its rounds.
#[derive(Default)]
struct Entry {
    keys: Table,
    each: Vec<Spanned<Entry>>,
}

/// By hand, since `#[serde(flatten)]` would lose the places of the inner steps.
impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Entry, D::Error> {
        deserializer.deserialize_map(Entry::default())
    }
}

impl<'de> de::Visitor<'de> for Entry {
    type Value = Entry;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table with the keys of a step")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Entry, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "each" {
                self.each = map.next_value()?;
            } else {
                self.keys.insert(key, map.next_value()?);
            }
        }
        Ok(self)
    }
}

impl Entry {
    fn take<T: de::DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Error> {
        let value = self.keys.remove(key).map(toml::Value::try_into).transpose();
        value.map_err(|error| Error::at(key, error.message()))
    }

    fn require<T: de::DeserializeOwned>(&mut self, key: &str) -> Result<T, Error> {
        self.take(key)?
            .ok_or_else(|| Error::new(format!("the step has no `{key}`")))
    }
}

/// A value as the words of its flag: one for each item of a list, and `KEY=VALUE` for each of a table.
fn words(value: &toml::Value) -> Vec<String> {
    match value {
        toml::Value::String(text) => vec![text.clone()],
        toml::Value::Array(items) => items.iter().flat_map(words).collect(),
        toml::Value::Table(table) => assignments("", table),
        other => vec![other.to_string()],
    }
}

fn assignments(prefix: &str, table: &Table) -> Vec<String> {
    let assignment = |(key, value): (&String, &toml::Value)| match value {
        toml::Value::Table(inner) => assignments(&format!("{prefix}{key}."), inner),
        value => vec![format!("{prefix}{key}={value}")],
    };
    table.iter().flat_map(assignment).collect()
}

/// Turns a document into a plan.
struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
    blocks: Vec<Block>,
    steps: Vec<Step>,
}

impl Reader<'_> {
    fn place(&self, offset: usize) -> String {
        let line = 1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        format!("{}:{line}", self.path.display())
    }

    fn parse<T: de::DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(self.text).map_err(|error| {
            Error::at(
                self.place(error.span().map_or(0, |span| span.start)),
                error.message(),
            )
        })
    }

    /// A path is from the plan's folder. A bare word that is no file there is the name of something shipped or public.
    fn locate(&self, path: &Path) -> Result<PathBuf, Error> {
        if path == Path::new("-") {
            return Err(Error::new(
                "a plan cannot read standard input, since it may have to read it again",
            ));
        }
        let beside = self.path.parent().unwrap_or(Path::new("")).join(path);
        let is_word = !path.to_string_lossy().contains(['.', '/', '\\', '*', '?']);
        let is_name = Reference::parse(path)?.is_some() || (is_word && !beside.exists());
        Ok(if is_name { path.to_path_buf() } else { beside })
    }

    fn add_block(&mut self, entry: Spanned<Entry>) -> Result<(), Error> {
        let place = self.place(entry.span().start);
        let mut entry = entry.into_inner();
        let first = self.steps.len();
        let mut rounds = None;
        if entry.keys.get("job").and_then(toml::Value::as_str) == Some("rounds") {
            rounds = Some(
                self.rounds(&mut entry)
                    .map_err(|error| error.context(&place))?,
            );
            for inner in entry.each {
                self.add_step(self.place(inner.span().start), inner.into_inner(), first)?;
            }
        } else {
            self.add_step(place, entry, 0)?;
        }
        self.blocks.push(Block {
            steps: first..self.steps.len(),
            rounds,
        });
        Ok(())
    }

    fn rounds(&self, entry: &mut Entry) -> Result<Rounds, Error> {
        entry.keys.remove("job");
        let count = entry.require("rounds")?;
        let best: Option<PathBuf> = entry.take("best")?;
        if let Some(key) = entry.keys.keys().next() {
            return Err(Error::new(format!(
                "rounds have no key `{key}`; they have `rounds`, `best` and [[step.each]]"
            )));
        }
        if !(1..=MOST_ROUNDS).contains(&count) {
            return Err(Error::new(format!(
                "rounds is {count}; it must be from 1 to {MOST_ROUNDS}"
            )));
        }
        if entry.each.is_empty() {
            return Err(Error::new("the rounds have no [[step.each]]"));
        }
        Ok(Rounds {
            count,
            best: best.map(|path| self.locate(&path)).transpose()?,
        })
    }

    /// Its name has to differ from those of the steps from `rivals` on. So later rounds may go on with earlier names.
    fn add_step(&mut self, place: String, mut entry: Entry, rivals: usize) -> Result<(), Error> {
        let name: String = entry
            .require("name")
            .map_err(|error| error.context(&place))?;
        let mut read = || {
            check_name(&name)?;
            if self.steps[rivals..]
                .iter()
                .any(|step| step.name.eq_ignore_ascii_case(&name))
            {
                return Err(Error::new("an earlier step has that name"));
            }
            let keep = entry.take("keep")?.unwrap_or(false);
            Ok((self.job(&mut entry)?, keep))
        };
        // A plan's fault is no mistake in the command line.
        let blame = |error: Error| {
            error
                .context(format!("{place}: step {name}"))
                .with_kind(ErrorKind::Input)
        };
        let (job, keep) = read().map_err(blame)?;
        self.steps.push(Step {
            name,
            place,
            job,
            keep,
        });
        Ok(())
    }

    fn job(&self, entry: &mut Entry) -> Result<Job, Error> {
        let kind: String = entry.require("job")?;
        if kind == "rounds" || !entry.each.is_empty() {
            return Err(Error::new(
                "only a [[step]] with job = \"rounds\" has rounds and [[step.each]]",
            ));
        }
        if entry
            .keys
            .insert("out".to_string(), "to be named".into())
            .is_some()
        {
            return Err(Error::new(
                "a step has no `out`; its file is called after it",
            ));
        }
        let value = |(key, value): (&String, &toml::Value)| {
            (
                key.clone(),
                words(value).into_iter().map(Into::into).collect(),
            )
        };
        let values: Vec<Value> = entry.keys.iter().map(value).collect();
        let mut job = Job::new(&kind, &values)?;
        job.rename_inputs(&mut |_, path| Ok(vec![self.locate(path)?]))?;
        Ok(job)
    }
}

/// A step's name becomes that of its file.
fn check_name(name: &str) -> Result<(), Error> {
    if name.is_empty()
        || !name
            .chars()
            .all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
    {
        return Err(Error::new("a name has only letters, digits, - and _"));
    }
    if [BEST, "start"]
        .iter()
        .any(|taken| taken.eq_ignore_ascii_case(name))
    {
        return Err(Error::new(
            "that name is taken by the rounds' own model; choose another",
        ));
    }
    Ok(())
}

impl Plan {
    /// Opens a shipped plan by name, or else the file at that path.
    pub fn open(name: impl AsRef<Path>) -> Result<Plan, Error> {
        let path = name.as_ref();
        let shipped = evalsmith_models::shipped_plans();
        let names: Vec<&str> = shipped.iter().map(|plan| plan.0).collect();
        if let Named::Shipped(name) = Named::of(path, "plan", &names)?
            && let Some((name, text)) = shipped.iter().find(|plan| plan.0 == name)
        {
            return Plan::of_shipped(name, text);
        }
        if !path.exists() {
            let cause = format!(
                "there is no such plan file; the shipped plans are {}",
                names.join(", ")
            );
            return Err(Error::at(path.display(), cause));
        }
        Plan::parse(path, &evalsmith_data::read_text(path)?)
    }

    /// Reads a plan. Its paths are from the folder of `path`, and its model is called after that file.
    pub fn parse(path: &Path, text: &str) -> Result<Plan, Error> {
        // A printed plan may have been changed, and then its stated cost no longer holds.
        Ok(Plan {
            core_hours: None,
            ..read(path, text)?
        })
    }

    pub(super) fn of_shipped(name: &str, text: &str) -> Result<Plan, Error> {
        read(Path::new(name), text)
    }

    /// The first line of its text, which sums it up.
    pub fn summary(&self) -> &str {
        self.text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix('#'))
            .unwrap_or_default()
            .trim()
    }
}

fn read(path: &Path, text: &str) -> Result<Plan, Error> {
    let mut reader = Reader {
        path,
        text,
        blocks: Vec::new(),
        steps: Vec::new(),
    };
    // A later version's keys would be reported as mistakes, so the version is looked at first.
    if let Some(version) = reader
        .parse::<Versioned>()?
        .version
        .filter(|&version| version != VERSION)
    {
        let cause =
            format!("the plan has version {version}, and this evalsmith reads version {VERSION}");
        return Err(Error::at(path.display(), cause));
    }
    let document: Document = reader.parse()?;
    if document.step.is_empty() {
        return Err(Error::at(path.display(), "the plan has no [[step]]"));
    }
    for entry in document.step {
        reader.add_block(entry)?;
    }
    Ok(Plan {
        name: path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        game: document.game,
        text: text.replace("\r\n", "\n"),
        core_hours: document.core_hours,
        blocks: reader.blocks,
        steps: reader.steps,
    })
}
