//! Any job, as a plan holds it.

use super::{
    BookBuilding, Calibrate, Fit, Labelled, Labelling, Match, SelfPlay, Source, Take, Value,
    settings_from,
};
use crate::games::Playable;
use crate::play::MatchResult;
use crate::players::Spec;
use evalsmith_data::Archived;
use evalsmith_engine::Error;
use evalsmith_trainer::{Context, Identity, Trained};
use std::fmt;
use std::path::{Path, PathBuf};

/// A job with its settings.
#[derive(Clone, Debug)]
pub enum Job {
    /// Plays games.
    SelfPlay(SelfPlay),
    /// Searches positions.
    Label(Labelling),
    /// Copies games.
    Take(Take),
    /// Fits a model.
    Fit(Fit),
    /// Makes a model's chances come true.
    Calibrate(Calibrate),
    /// Compares two players.
    Match(Match),
    /// Builds an opening book.
    Book(BookBuilding),
}

/// What a job gave.
#[derive(Debug)]
pub enum Outcome {
    /// The games in the archive.
    Games(u64),
    /// What the archive of labels holds.
    Labelled(Labelled),
    /// The model, and how its fit went.
    Trained(Box<Trained>),
    /// The factor on the model's scores.
    Calibrated(f64),
    /// The result of a match.
    Played(Box<MatchResult>),
    /// The positions in the book.
    Book(u64),
}

/// What a job takes a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An archive or a dataset. A name may stand for several.
    Games,
    /// Lines to start games from.
    Openings,
    /// A model.
    Model,
    /// A recipe.
    Recipe,
    /// An opening book.
    Book,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Role::Games => "an archive",
            Role::Openings => "one file of openings",
            Role::Model => "one model",
            Role::Recipe => "a recipe",
            Role::Book => "one book",
        })
    }
}

type Rename<'a> = &'a mut dyn FnMut(Role, &Path) -> Result<Vec<PathBuf>, Error>;

fn rename_one(role: Role, slot: &mut Option<PathBuf>, rename: Rename) -> Result<(), Error> {
    if let Some(path) = slot {
        *slot = rename(role, path)?.pop();
    }
    Ok(())
}

fn rename_all(archives: &mut Vec<PathBuf>, rename: Rename) -> Result<(), Error> {
    let renamed = archives.iter().map(|path| rename(Role::Games, path));
    *archives = renamed.collect::<Result<Vec<_>, _>>()?.concat();
    Ok(())
}

fn rename_source(source: &mut Source, rename: Rename) -> Result<(), Error> {
    rename_all(&mut source.inputs, rename)
}

fn rename_players<'a>(
    players: impl IntoIterator<Item = &'a mut Spec>,
    rename: Rename,
) -> Result<(), Error> {
    for spec in players {
        for (role, slot) in [(Role::Model, &mut spec.model), (Role::Book, &mut spec.book)] {
            let mut path = slot.as_ref().map(PathBuf::from);
            rename_one(role, &mut path, rename)?;
            let text = path.map(|path| path.into_os_string().into_string());
            *slot = text
                .transpose()
                .map_err(|path| Error::at(path.display(), "the path is not valid Unicode"))?;
        }
    }
    Ok(())
}

impl Job {
    /// The job that a plan calls `kind`, with these settings.
    pub fn new(kind: &str, values: &[Value]) -> Result<Job, Error> {
        match kind {
            "selfplay" => settings_from(values).map(Job::SelfPlay),
            "label" => settings_from(values).map(Job::Label),
            "take" => settings_from(values).map(Job::Take),
            "train" => settings_from(values).map(Job::Fit),
            "calibrate" => settings_from(values).map(Job::Calibrate),
            "match" => settings_from(values).map(Job::Match),
            "book" => settings_from(values).map(Job::Book),
            _ => Err(Error::new(format!(
                "there is no job {kind:?}; there are selfplay, label, take, train, calibrate, match, book and rounds"
            ))),
        }
    }

    /// What a plan calls it.
    pub fn kind(&self) -> &'static str {
        match self {
            Job::SelfPlay(_) => "selfplay",
            Job::Label(_) => "label",
            Job::Take(_) => "take",
            Job::Fit(_) => "train",
            Job::Calibrate(_) => "calibrate",
            Job::Match(_) => "match",
            Job::Book(_) => "book",
        }
    }

    /// The extension of the file that it writes in a plan.
    pub(crate) fn extension(&self) -> &'static str {
        match self {
            Job::SelfPlay(_) | Job::Label(_) | Job::Take(_) => "txt.gz",
            Job::Fit(_) | Job::Calibrate(_) => "esm",
            Job::Match(_) => "txt",
            Job::Book(_) => "esb",
        }
    }

    /// Whether its file is one that another job can take in this role.
    pub(crate) fn gives(&self, role: Role) -> bool {
        match self {
            Job::SelfPlay(_) | Job::Label(_) | Job::Take(_) | Job::Match(_) => {
                matches!(role, Role::Games | Role::Openings)
            }
            Job::Fit(_) | Job::Calibrate(_) => role == Role::Model,
            Job::Book(_) => matches!(role, Role::Book | Role::Games),
        }
    }

    /// Whether it can be done in shards.
    pub(crate) fn has_shards(&self) -> bool {
        match self {
            Job::SelfPlay(_) => true,
            Job::Label(label) => label.opening.is_none(),
            Job::Match(contest) => contest.sprt.is_none(),
            Job::Take(_) | Job::Fit(_) | Job::Calibrate(_) | Job::Book(_) => false,
        }
    }

    /// The games that it reads.
    pub(crate) fn source(&self) -> Option<&Source> {
        match self {
            Job::Label(Labelling { source, .. })
            | Job::Take(Take { source, .. })
            | Job::Fit(Fit { source, .. })
            | Job::Calibrate(Calibrate { source, .. })
            | Job::Book(BookBuilding { source, .. }) => Some(source),
            Job::SelfPlay(_) | Job::Match(_) => None,
        }
    }

    pub(crate) fn seed_mut(&mut self) -> Option<&mut u64> {
        match self {
            Job::SelfPlay(SelfPlay { seed, .. })
            | Job::Label(Labelling { seed, .. })
            | Job::Fit(Fit { seed, .. }) => Some(seed),
            Job::Match(Match { contest, .. }) => Some(&mut contest.seed),
            Job::Take(_) | Job::Calibrate(_) | Job::Book(_) => None,
        }
    }

    pub(crate) fn set_out(&mut self, path: PathBuf) {
        match self {
            Job::SelfPlay(SelfPlay { out, .. })
            | Job::Label(Labelling { out, .. })
            | Job::Take(Take { out, .. })
            | Job::Calibrate(Calibrate { out, .. })
            | Job::Book(BookBuilding { out, .. }) => *out = path,
            Job::Fit(fit) => fit.out = Some(path),
            Job::Match(Match { contest, .. }) => contest.out = Some(path),
        }
    }

    /// Gives each file that it names the paths that `rename` returns.
    pub(crate) fn rename_inputs(&mut self, rename: Rename) -> Result<(), Error> {
        match self {
            Job::SelfPlay(play) => {
                rename_one(Role::Model, &mut play.model, rename)?;
                rename_one(Role::Openings, &mut play.openings, rename)
            }
            Job::Label(label) => {
                rename_source(&mut label.source, rename)?;
                rename_players(&mut label.oracle.oracle, rename)?;
                rename_one(Role::Model, &mut label.model, rename)
            }
            Job::Take(take) => rename_source(&mut take.source, rename),
            Job::Fit(fit) => {
                rename_source(&mut fit.source, rename)?;
                for super::Weight { input, weight } in std::mem::take(&mut fit.weights) {
                    let inputs = rename(Role::Games, &input)?;
                    fit.weights.extend(
                        inputs
                            .into_iter()
                            .map(|input| super::Weight { input, weight }),
                    );
                }
                rename_one(Role::Recipe, &mut fit.recipe.recipe, rename)?;
                rename_one(Role::Model, &mut fit.recipe.from, rename)
            }
            Job::Calibrate(calibrate) => {
                rename_source(&mut calibrate.source, rename)?;
                rename_one(Role::Model, &mut calibrate.model, rename)
            }
            Job::Match(Match {
                engines, contest, ..
            }) => {
                rename_players(engines, rename)?;
                if contest.openings.path().is_some() {
                    rename_one(Role::Openings, &mut contest.openings.openings, rename)?;
                }
                Ok(())
            }
            Job::Book(book) => {
                rename_source(&mut book.source, rename)?;
                rename_all(&mut book.learn, rename)?;
                rename_one(Role::Book, &mut book.from, rename)?;
                rename_players(&mut book.oracle.oracle, rename)
            }
        }
    }

    /// The models that it names.
    pub fn models(&self) -> Vec<PathBuf> {
        let mut models = Vec::new();
        // Nothing is renamed, so nothing can fail.
        let _ = self.clone().rename_inputs(&mut |role, path| {
            models.extend((role == Role::Model).then(|| path.to_path_buf()));
            Ok(vec![path.to_path_buf()])
        });
        models
    }

    /// Its settings, less the paths of its files.
    pub(crate) fn identity(&self) -> Identity {
        match self {
            Job::SelfPlay(settings) => Identity::of(self.kind(), settings),
            Job::Label(settings) => Identity::of(self.kind(), settings),
            Job::Take(settings) => Identity::of(self.kind(), settings),
            Job::Fit(settings) => Identity::of(self.kind(), settings),
            Job::Calibrate(settings) => Identity::of(self.kind(), settings),
            Job::Match(settings) => Identity::of(self.kind(), settings),
            Job::Book(settings) => Identity::of(self.kind(), settings),
        }
    }

    /// Does it.
    pub fn run<G: Playable + Archived>(
        &self,
        game: &G,
        context: &Context,
    ) -> Result<Outcome, Error> {
        Ok(match self {
            Job::SelfPlay(settings) => Outcome::Games(super::selfplay(game, settings, context)?),
            Job::Label(settings) => Outcome::Labelled(super::label(game, settings, context)?),
            Job::Take(settings) => Outcome::Games(super::take(game, settings, context)?),
            Job::Fit(settings) => Outcome::Trained(Box::new(super::fit(game, settings, context)?)),
            Job::Calibrate(settings) => {
                Outcome::Calibrated(super::calibrate(game, settings, context)?)
            }
            Job::Match(settings) => {
                let result = super::play_match(game, settings, context)?;
                context.cancel.check()?;
                Outcome::Played(Box::new(result))
            }
            Job::Book(settings) => {
                Outcome::Book(super::build_book(game, settings, context)?.0.positions)
            }
        })
    }
}
