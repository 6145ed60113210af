//! A judged game, and the line that it is saved as: a match as in Botzone's packs, with one more key.

use crate::play::Outcome;
use evalsmith_engine::Error;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::hash::{DefaultHasher, Hash, Hasher};

const VERSION: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Log {
    /// The points of players 0 and 1.
    pub(super) scores: Value,
    pub(super) initdata: Value,
    /// The judge's outputs and the players' responses, in turn.
    #[serde(rename = "log")]
    pub(super) entries: Vec<Value>,
}

impl Log {
    /// A hash that two games share if the same engines had the same requests, and gave the same responses.
    pub(crate) fn key(&self, outcome: &Outcome) -> u64 {
        let mut hasher = DefaultHasher::new();
        outcome.black.hash(&mut hasher);
        for entry in &self.entries {
            let parts = [
                &entry["output"]["content"],
                &entry["0"]["response"],
                &entry["1"]["response"],
            ];
            parts.map(Value::to_string).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// What the last game of a shard carries, without which a cut between two games would go unnoticed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seal {
    /// What the shards share, beyond their settings.
    pub(super) run: String,
    /// Of all the shard's lines, as they are without this.
    pub(super) sha256: String,
}

impl Seal {
    /// `lines` are as they are written, since a fraction need not print as it was read.
    pub(super) fn of<'a>(run: &str, lines: impl Iterator<Item = &'a str>) -> Seal {
        let mut hasher = Sha256::new();
        for line in lines {
            hasher.update(line.trim_end());
            hasher.update("\n");
        }
        Seal {
            run: run.to_string(),
            sha256: format!("{:x}", hasher.finalize()),
        }
    }

    /// A line as it was before it got a seal, which is its last key.
    pub(super) fn removed_from(line: &str) -> Option<String> {
        Some(format!("{}}}}}", line.rsplit_once(",\"seal\":")?.0))
    }
}

/// What resuming and merging need.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stamp {
    version: u64,
    /// The settings of the run.
    pub(super) run: String,
    pub(crate) outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) seal: Option<Seal>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedLog {
    players: [Value; 2],
    #[serde(flatten)]
    pub(crate) log: Log,
    #[serde(rename = "evalsmith")]
    pub(crate) stamp: Stamp,
}

impl SavedLog {
    pub(super) fn new(log: &Log, outcome: &Outcome, run: &str) -> SavedLog {
        let mut names = outcome.players.clone().unwrap_or_default();
        names.rotate_left(outcome.black);
        SavedLog {
            players: names.map(|name| json!({ "name": name })),
            log: log.clone(),
            stamp: Stamp {
                version: VERSION,
                run: run.to_string(),
                outcome: outcome.clone(),
                seal: None,
            },
        }
    }

    pub(crate) fn parse(line: &str) -> Result<SavedLog, Error> {
        let foreign = |cause: &dyn ToString| {
            Error::new(format!(
                "it is not a game that a run with --judge has saved: {}",
                cause.to_string()
            ))
        };
        let value: Value = serde_json::from_str(line).map_err(|error| foreign(&error))?;
        if let Some(version) = value["evalsmith"]["version"]
            .as_u64()
            .filter(|&version| version > VERSION)
        {
            return Err(Error::new(format!(
                "the game has format version {version}, and this evalsmith reads up to {VERSION}"
            )));
        }
        let saved = SavedLog::deserialize(value).map_err(|error| foreign(&error))?;
        match saved.stamp.outcome.is_sound() {
            true => Ok(saved),
            false => Err(foreign(&"it has no outcome")),
        }
    }

    pub(super) fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a log is plain data") + "\n"
    }
}
