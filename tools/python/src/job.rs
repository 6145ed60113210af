//! Long work: it runs on threads of its own without the GIL, while the caller's thread shows progress and
//! watches for Ctrl-C.

use crate::errors::{Result, within};
use crate::game::Game;
use evalsmith_arena::Spec;
use evalsmith_engine::{CancelToken, Error, ErrorKind, Variant};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_trainer::{Context, Progress, Shard};
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// How often signals and the count of steps are looked at.
pub const POLL: Duration = Duration::from_millis(50);

/// A piece of news, as the Python callback takes it: its kind, its text and its number.
type News = (&'static str, String, Option<u64>);

/// The threads for a job: so many, or else one for each core.
pub fn thread_count(threads: Option<usize>) -> std::result::Result<usize, Error> {
    within(
        "threads",
        threads.unwrap_or(std::thread::available_parallelism().map_or(1, usize::from)),
        1..=1024,
    )
}

pub fn no_thread(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot start the threads: {cause}")).with_kind(ErrorKind::Resource)
}

fn news(progress: Progress) -> Option<News> {
    Some(match progress {
        Progress::Task(name, steps) => ("task", name.to_string(), steps),
        Progress::Status(text) => ("status", text.to_string(), None),
        Progress::Note(text) => ("note", text.to_string(), None),
        Progress::Warning(text) | Progress::Kept(text) => ("warning", text.to_string(), None),
        Progress::Epoch(epoch) => ("status", epoch.to_string(), None),
        Progress::Steps(_) | Progress::Outputs(_) => return None,
    })
}

/// Passes news on until the work ends, or Python raises an exception.
fn watch(
    py: Python<'_>,
    inbox: &mut Receiver<News>,
    steps: &AtomicU64,
    listener: Option<&Bound<PyAny>>,
) -> PyResult<()> {
    let tell = |news: News| listener.map_or(Ok(()), |listener| listener.call1(news).map(drop));
    loop {
        let inbox = &mut *inbox;
        let next = py.detach(move || inbox.recv_timeout(POLL));
        py.check_signals()?;
        let done = ("steps", String::new(), Some(steps.load(Ordering::Relaxed)));
        match next {
            Ok(news) => tell(news)?,
            Err(RecvTimeoutError::Timeout) => tell(done)?,
            Err(RecvTimeoutError::Disconnected) => return tell(done),
        }
    }
}

/// The context of work on the current pool, in which names may be wildcards and public archives.
pub fn context<'a>(cancel: &CancelToken, report: evalsmith_trainer::Reporter<'a>) -> Context<'a> {
    Context {
        cancel: cancel.clone(),
        locate: evalsmith_toolkit::download::locate,
        ..Context::new(report)
    }
}

/// A game as a caller may give it.
#[derive(FromPyObject)]
enum GameChoice {
    #[pyo3(annotation = "Game")]
    Game(Game),
    #[pyo3(annotation = "str")]
    Name(String),
}

/// How a long call runs.
#[derive(FromPyObject)]
pub struct Run<'py> {
    game: Option<GameChoice>,
    threads: Option<usize>,
    resume: bool,
    overwrite: bool,
    shard: Option<(u64, u64)>,
    listener: Bound<'py, PyAny>,
}

impl Run<'_> {
    /// A name that gives no size or rule leaves them to the outside programs among the `players`, and to the models.
    pub fn game(
        &self,
        models: &[PathBuf],
        players: &[Spec],
    ) -> std::result::Result<AnyGame, Error> {
        match &self.game {
            Some(GameChoice::Game(game)) => Ok(game.0),
            Some(GameChoice::Name(name)) => {
                let variant: Variant = name.parse()?;
                let protocols = Vec::from_iter(players.iter().filter_map(Spec::protocol));
                AnyGame::for_players(
                    &variant.name,
                    variant.size,
                    variant.rule.as_deref(),
                    models,
                    &protocols,
                )
            }
            None => Err(Error::usage("give a game")),
        }
    }

    pub fn work<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Context) -> std::result::Result<T, Error> + Send,
    ) -> Result<T> {
        let Run {
            resume, overwrite, ..
        } = *self;
        let shard = self
            .shard
            .map(|(index, count)| format!("{index}/{count}").parse())
            .transpose();
        let shard =
            shard.map_err(|error: Error| error.context("shard").with_kind(ErrorKind::Usage))?;
        run(
            py,
            thread_count(self.threads)?,
            Some(&self.listener),
            |context| {
                work(&Context {
                    resume,
                    overwrite,
                    shard: shard.unwrap_or(Shard::WHOLE),
                    ..context.clone()
                })
            },
        )
    }
}

/// Does `work` on a pool of `threads`. An exception, such as that of Ctrl-C, cancels it and is raised once it has ended.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: usize,
    listener: Option<&Bound<PyAny>>,
    work: impl FnOnce(&Context) -> std::result::Result<T, Error> + Send,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(no_thread)?;
    let cancel = &CancelToken::default();
    let steps = &AtomicU64::new(0);
    let (outbox, mut inbox) = channel();
    let report = move |progress: Progress| {
        match progress {
            Progress::Task(..) => steps.store(0, Ordering::Relaxed),
            Progress::Steps(more) => _ = steps.fetch_add(more, Ordering::Relaxed),
            _ => {}
        }
        // After an exception nobody listens.
        let _ = news(progress).map(|news| outbox.send(news));
    };
    let work = move || pool.install(|| work(&context(cancel, &report)));
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().spawn_scoped(scope, work);
        let worker = worker.map_err(no_thread)?;
        let watched = watch(py, &mut inbox, steps, listener).inspect_err(|_| cancel.cancel());
        let outcome = py.detach(|| worker.join());
        watched?;
        // PyO3 turns the panic into an exception.
        Ok(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
    })
}

/// A result as JSON, from which the package makes its dataclasses.
pub fn json(result: &impl serde::Serialize) -> String {
    serde_json::to_string(result).expect("a result is plain data")
}
