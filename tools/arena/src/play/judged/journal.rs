//! A file of logs that is written game by game, and can be resumed after a kill. It behaves as a
//! [`Journal`](evalsmith_trainer::Journal) does, but has no header, so that every line is JSON.

use super::log::{Log, SavedLog, Seal};
use crate::play::Outcome;
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_models::{Lock, Output};
use evalsmith_trainer::{
    Difference, Identity, JournalPlan, Progress, Reporter, Shard, open_archive,
};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::fs::{self, File};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

/// Shown each game that is already saved.
pub(super) type Earlier<'a> = &'a mut dyn FnMut(SavedLog) -> Result<(), Error>;

/// Gives `take` the games of a file, each with its line. A kill can cut the last line of an unfinished one, which is then passed over.
pub(super) fn read_logs(
    path: &Path,
    is_unfinished: bool,
    take: &mut dyn FnMut(SavedLog, &str) -> Result<(), Error>,
) -> Result<(), Error> {
    let failed = |error| Error::io(path.display(), error);
    let mut text = open_archive(path).map_err(failed)?;
    for number in 1.. {
        let mut line = Vec::new();
        text.read_until(b'\n', &mut line).map_err(failed)?;
        if line.is_empty() || (is_unfinished && !line.ends_with(b"\n")) {
            break;
        }
        if !line.trim_ascii().is_empty() {
            let line = String::from_utf8_lossy(&line);
            let line = line.trim_start_matches('\u{feff}');
            let taken = SavedLog::parse(line).and_then(|game| take(game, line));
            taken.map_err(|error| error.context(format!("{}:{number}", path.display())))?;
        }
    }
    Ok(())
}

/// Writes a whole file, compressed if its name ends in `.gz`.
pub(super) fn publish(games: &[SavedLog], mut output: Output) -> Result<(), Error> {
    let path = output.path().to_path_buf();
    let write = |out: &mut dyn Write| {
        games
            .iter()
            .try_for_each(|game| out.write_all(game.to_line().as_bytes()))
    };
    let mut write_all = || -> io::Result<()> {
        if path.extension().is_none_or(|extension| extension != "gz") {
            return write(&mut output);
        }
        let mut encoder = GzEncoder::new(&mut output, Compression::default());
        write(&mut encoder)?;
        encoder.finish().map(drop)
    };
    write_all().map_err(|error| Output::failure(&path, &error))?;
    output.finish()
}

fn has_content(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|found| found.is_file() && found.len() > 0)
}

fn check_run(plan: &JournalPlan, earlier: &str) -> Result<(), Error> {
    let own = Identity::parse(&plan.identity.to_string());
    let mut changes = own.changes_since(&Identity::parse(earlier)).into_iter();
    let Some(Difference { key, was, is }) =
        changes.find(|change| !(plan.accepts)(&change.key, &change.was))
    else {
        return Ok(());
    };
    let cause = format!(
        "cannot resume: it was made with {key}={was}, and this run has {key}={is}. Give the same settings, or another --out"
    );
    Err(Error::new(cause).with_kind(ErrorKind::Conflict))
}

/// Games collect in `FILE.partial`, and become `FILE` when the run is over.
pub(crate) struct LogJournal {
    out: PathBuf,
    path: PathBuf,
    file: File,
    run: String,
    games: u64,
    /// Whether the file has games that are nowhere else. Otherwise it goes when the run ends, however that does.
    is_needed: bool,
    /// Whether it began with all the games of the finished file, which so need not be kept.
    extends_out: bool,
    _lock: Lock,
}

impl LogJournal {
    /// With `earlier`, it goes on from the games that the same run left. Without it, any unfinished games are kept
    /// under another name.
    pub(crate) fn start(
        plan: &JournalPlan,
        earlier: Option<Earlier>,
        report: Reporter,
    ) -> Result<LogJournal, Error> {
        Output::check(plan.out)?;
        let lock = Lock::take(plan.out)?;
        let path = Output::beside(plan.out, "partial");
        let failed = |error| Output::failure(&path, &error);
        let run = plan.identity.to_string();
        let is_unfinished = has_content(&path);
        let source = if is_unfinished { &path } else { plan.out };
        // The file is built anew, so that a refusal or a kill leaves the earlier one as it was.
        let mut start = Output::supersede(&path)?;
        let mut games = 0;
        match earlier {
            Some(earlier) if has_content(source) => {
                read_logs(source, is_unfinished, &mut |mut game, _| {
                    check_run(plan, &game.stamp.run)?;
                    game.stamp.run.clone_from(&run);
                    game.stamp.seal = None;
                    start.write_all(game.to_line().as_bytes()).map_err(failed)?;
                    games += 1;
                    earlier(game)
                })?
            }
            None if is_unfinished => report(Progress::Warning(&Output::keep_aside(&path)?)),
            _ => {}
        }
        start.finish()?;
        Ok(LogJournal {
            out: plan.out.to_path_buf(),
            file: File::options().append(true).open(&path).map_err(failed)?,
            path,
            run,
            games,
            is_needed: is_unfinished && games > 0,
            extends_out: !is_unfinished && games > 0,
            _lock: lock,
        })
    }

    pub(crate) fn games(&self) -> u64 {
        self.games
    }

    pub(crate) fn append(&mut self, log: &Log, outcome: &Outcome) -> Result<(), Error> {
        self.games += 1;
        self.is_needed = true;
        let line = SavedLog::new(log, outcome, &self.run).to_line();
        self.file
            .write_all(line.as_bytes())
            .map_err(|error| Output::failure(&self.path, &error))
    }

    /// Gives the file its name. `run` has what all shards have to share, beyond their settings.
    pub(crate) fn finish_shard(mut self, shard: Shard, run: &str) -> Result<(), Error> {
        let mut games = Vec::new();
        read_logs(&self.path, true, &mut |game, _| {
            games.push(game);
            Ok(())
        })?;
        if shard != Shard::WHOLE {
            let lines = Vec::from_iter(games.iter().map(SavedLog::to_line));
            let seal = Seal::of(run, lines.iter().map(String::as_str));
            let empty = || {
                Error::usage(format!(
                    "shard {shard} has no games; give more games, or fewer shards"
                ))
            };
            games.last_mut().ok_or_else(empty)?.stamp.seal = Some(seal);
        }
        let output = if self.extends_out {
            Output::supersede(&self.out)?
        } else {
            Output::create(&self.out)?
        };
        publish(&games, output)?;
        self.is_needed = false;
        Ok(())
    }

    pub(crate) fn discard(mut self) {
        self.is_needed = false;
    }
}

impl Drop for LogJournal {
    fn drop(&mut self) {
        if !self.is_needed {
            // One that stays only takes room.
            let _ = fs::remove_file(&self.path);
        }
    }
}
