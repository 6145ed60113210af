//! What travels beside a job's settings: all that decides how it runs, and nothing that decides what it makes.

use super::{Files, Progress, Reporter, Shard};
use evalsmith_data::Archived;
use evalsmith_engine::{CancelToken, Error, ErrorKind};
use evalsmith_models::{Earlier, Output};
use std::path::{Path, PathBuf};

/// Finds the files or folders behind the name of an input, which is one among the names that are given with it.
pub type Locator = fn(&Path, &[PathBuf], &Context) -> Result<Vec<PathBuf>, Error>;

/// How a job runs.
///
/// ```
/// use evalsmith_trainer::Context;
///
/// let context = Context { threads: 3, resume: true, ..Context::new(&|_| {}) };
/// assert_eq!(context.install(|| Ok(rayon::current_num_threads()))?, 3);
/// # Ok::<(), evalsmith_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Context<'a> {
    /// Takes the news.
    pub report: Reporter<'a>,
    /// Ends the job early. What it has done so far is kept, to be resumed.
    pub cancel: CancelToken,
    /// The threads to work on.
    pub threads: usize,
    /// The part of the job to do.
    pub shard: Shard,
    /// Whether to go on from an earlier run with the same settings.
    pub resume: bool,
    /// Whether a file that has an output's name is discarded, where it would be kept under a numbered name.
    pub overwrite: bool,
    /// The command line's knows wildcards and the public archives. By default a name is a path.
    pub locate: Locator,
}

impl<'a> Context<'a> {
    /// The whole job, afresh, on the current pool of threads.
    pub fn new(report: Reporter<'a>) -> Context<'a> {
        Context {
            report,
            cancel: CancelToken::default(),
            threads: rayon::current_num_threads(),
            shard: Shard::WHOLE,
            resume: false,
            overwrite: false,
            locate: |path, _, _| Ok(vec![path.to_path_buf()]),
        }
    }

    /// Tells the user something that is worth knowing.
    pub fn note(&self, text: &str) {
        (self.report)(Progress::Note(text));
    }

    /// Tells the user of something that may not be what they want.
    pub fn warn(&self, text: &str) {
        (self.report)(Progress::Warning(text));
    }

    /// Does `work` on a pool of so many threads.
    pub fn install<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        if self.threads == rayon::current_num_threads() {
            return work();
        }
        let no_threads = |cause| {
            Error::new(format!("cannot start the threads: {cause}")).with_kind(ErrorKind::Resource)
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .build();
        pool.map_err(no_threads)?.install(work)
    }

    /// Checks a job's files before its work. Hold the claim until they are written.
    pub fn claim(&self, files: Files) -> Result<Claim<'a>, Error> {
        (self.report)(Progress::Outputs(files.outputs()));
        files.check()?;
        Ok(self.watch(files.results()))
    }

    /// The same where inputs may be folders of this game's archives.
    pub fn claim_for<G: Archived>(&self, game: &G, files: Files) -> Result<Claim<'a>, Error> {
        (self.report)(Progress::Outputs(files.outputs()));
        files.check_for(game)?;
        Ok(self.watch(files.results()))
    }

    /// The same for one more output, such as a report, beside the `files` that a job claims for itself.
    pub fn claim_beside<G: Archived>(
        &self,
        game: &G,
        files: Files,
        output: Option<&Path>,
    ) -> Result<Claim<'a>, Error> {
        let own = Vec::from_iter(output.map(Path::to_path_buf));
        (self.report)(Progress::Outputs(&own));
        files.writes(&own).check_for(game)?;
        Ok(self.watch(own.iter()))
    }

    /// Writes a whole file whose name was not known before the work.
    pub fn save(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let _claim = self.claim(Files::default().writes([path]))?;
        Output::save(path, bytes)
    }

    fn watch<'p>(&self, outputs: impl Iterator<Item = &'p PathBuf>) -> Claim<'a> {
        Claim {
            earlier: outputs.filter_map(|path| Earlier::at(path)).collect(),
            overwrite: self.overwrite,
            report: self.report,
        }
    }
}

/// The files that had the names of a job's outputs. When it is dropped, the user is told where each of them has been
/// kept, or with `overwrite` they are removed.
#[must_use = "hold it until the outputs are written"]
pub struct Claim<'a> {
    earlier: Vec<Earlier>,
    overwrite: bool,
    report: Reporter<'a>,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        for earlier in &self.earlier {
            let Some(copy) = earlier.copy() else { continue };
            let is_discarded = self.overwrite && std::fs::remove_file(&copy).is_ok();
            if !is_discarded {
                let note = format!(
                    "the earlier {} is kept as {}",
                    earlier.path().display(),
                    copy.display()
                );
                (self.report)(Progress::Kept(&note));
            }
        }
    }
}
