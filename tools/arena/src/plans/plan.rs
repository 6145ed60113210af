//! A plan as a value.

use crate::jobs::Job;
use evalsmith_engine::{Error, ErrorKind};
use std::path::{Path, PathBuf};

/// The name by which the steps of a round call the best model so far.
pub(super) const BEST: &str = "best";

/// A method of training.
#[derive(Clone, Debug)]
pub struct Plan {
    /// What its model is called.
    pub name: String,
    /// The game's [variant](evalsmith_engine::Game::variant).
    pub game: String,
    /// Its TOML, which its model records; empty for a plan that a command has put together.
    pub text: String,
    /// What a shipped plan costs at its full scale.
    pub core_hours: Option<f64>,
    pub(super) blocks: Vec<Block>,
    pub(super) steps: Vec<Step>,
}

/// A step that is done once, or steps that are done round after round.
#[derive(Clone, Debug)]
pub(super) struct Block {
    /// Its steps, by their places in the plan.
    pub(super) steps: std::ops::Range<usize>,
    pub(super) rounds: Option<Rounds>,
}

#[derive(Clone, Debug)]
pub(super) struct Rounds {
    pub(super) count: u32,
    /// The first model to beat. By default it is the best of earlier rounds, or else one that knows nothing.
    pub(super) best: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) name: String,
    /// The file and line, for messages; empty in a plan that a command has put together.
    pub(super) place: String,
    /// Its files may be references, and it has no output yet.
    pub(super) job: Job,
    /// Whether its archive stays when no later step needs it.
    pub(super) keep: bool,
}

impl Step {
    pub(super) fn kept(name: &str, job: Job) -> Step {
        Step {
            name: name.to_string(),
            place: String::new(),
            job,
            keep: true,
        }
    }

    /// The error, with the step that it is about.
    pub(super) fn blame(&self, error: Error) -> Error {
        if self.place.is_empty() {
            error
        } else {
            // A plan's fault is no mistake in the command line.
            let kind = match error.kind() {
                ErrorKind::Usage => ErrorKind::Input,
                other => other,
            };
            error
                .context(format!("{}: step {}", self.place, self.name))
                .with_kind(kind)
        }
    }
}

/// The output of an earlier step, written `@NAME`, or `@NAME:N` for that of the last N rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reference<'a> {
    pub(super) step: &'a str,
    pub(super) rounds: usize,
}

impl Reference<'_> {
    /// `None` if the path is no reference.
    pub(super) fn parse(path: &Path) -> Result<Option<Reference<'_>>, Error> {
        let Some(text) = path.to_str().and_then(|text| text.strip_prefix('@')) else {
            return Ok(None);
        };
        let (step, rounds) = text.split_once(':').unwrap_or((text, "1"));
        match rounds.parse() {
            Ok(rounds @ 1..) => Ok(Some(Reference { step, rounds })),
            _ => Err(Error::new(format!(
                "@{text}: expected a number of rounds after the colon, as in @{step}:4"
            ))),
        }
    }

    pub(super) fn is_best(path: &Path) -> bool {
        matches!(
            Reference::parse(path),
            Ok(Some(Reference { step: BEST, .. }))
        )
    }

    /// A user's path, spelled so that it cannot be taken for a reference.
    pub(super) fn escape(path: &Path) -> PathBuf {
        let looks_like_one = path.as_os_str().as_encoded_bytes().starts_with(b"@");
        if looks_like_one {
            Path::new(".").join(path)
        } else {
            path.to_path_buf()
        }
    }
}

impl Plan {
    /// Steps that a command has put together, each of which is done once.
    pub(super) fn of_steps(name: &str, game: String, steps: Vec<Step>) -> Plan {
        let block = |step: usize| Block {
            steps: step..step + 1,
            rounds: None,
        };
        Plan {
            name: name.to_string(),
            game,
            text: String::new(),
            core_hours: None,
            blocks: (0..steps.len()).map(block).collect(),
            steps,
        }
    }

    /// The rounds that a step is part of.
    pub(super) fn rounds_of(&self, step: usize) -> Option<&Block> {
        self.blocks
            .iter()
            .find(|block| block.rounds.is_some() && block.steps.contains(&step))
    }

    /// The same plan with at most so many rounds in a row.
    pub(super) fn with_rounds_cut_to(&self, most: u32) -> Plan {
        let mut plan = self.clone();
        for rounds in plan
            .blocks
            .iter_mut()
            .filter_map(|block| block.rounds.as_mut())
        {
            rounds.count = rounds.count.min(most);
        }
        plan
    }
}

/// The plans inside the program, each named after the model or book that it makes.
pub fn shipped_plans() -> Vec<Plan> {
    let open = |&(name, text): &(&str, &str)| {
        Plan::of_shipped(name, text).expect("a shipped plan is sound")
    };
    evalsmith_models::shipped_plans().iter().map(open).collect()
}
