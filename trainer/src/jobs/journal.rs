//! An archive that is written game by game, and can be resumed after a kill.

use super::archive::{SEAL, open_archive, publish, seal};
use super::{Difference, Identity, Progress, Reporter, Shard};
use evalsmith_data::{
    MAX_RECORD, Record, archive_header, archive_line, archive_origin, parse_archive_line,
};
use evalsmith_engine::{Error, ErrorKind, Game, Line, mix};
use evalsmith_models::{Lock, Output};
use std::fs::{self, File};
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

/// Stands for a list of openings in a run's settings.
pub fn fingerprint<G: Game>(game: &G, lines: &[Line<G>]) -> String {
    format!("{:x}", lines.iter().map(|line| line.key(game)).fold(0, mix))
}

/// Which run a journal is for.
pub struct JournalPlan<'a> {
    /// The archive to write.
    pub out: &'a Path,
    /// All that decides the games.
    pub identity: &'a Identity,
    /// Whether this run can go on from one that had another value for a setting, such as an older spelling of
    /// the same. It gets the name and that value, which is empty if the earlier run had no such setting.
    pub accepts: &'a dyn Fn(&str, &str) -> bool,
    /// Whether `out` is also an input, so that what it holds now need not be of this run.
    pub in_place: bool,
}

impl<'a> JournalPlan<'a> {
    /// A run that goes on only from one with the very same settings.
    pub fn new(out: &'a Path, identity: &'a Identity) -> JournalPlan<'a> {
        JournalPlan {
            out,
            identity,
            accepts: &|_, _| false,
            in_place: false,
        }
    }

    /// Why a run with `header` cannot go on from the archive that opens with `earlier`.
    fn objection(&self, earlier: &str, header: &str) -> Option<String> {
        let Some(origin) = archive_origin(earlier) else {
            return Some("it was not written by a run of evalsmith".to_string());
        };
        let own = archive_origin(header).unwrap_or_default();
        let [was, is] =
            [earlier.strip_suffix(origin), header.strip_suffix(own)].map(Option::unwrap_or_default);
        if was != is {
            return Some(format!(
                "it opens with {:?}, and this run with {:?}",
                was.trim(),
                is.trim()
            ));
        }
        let changes = Identity::parse(own).changes_since(&Identity::parse(origin));
        let Difference { key, was, is } = changes
            .into_iter()
            .find(|change| !(self.accepts)(&change.key, &change.was))?;
        Some(format!(
            "it was made with {key}={was}, and this run has {key}={is}"
        ))
    }
}

type LineTaker<'a> = &'a mut dyn FnMut(&str) -> Result<(), Error>;

/// The part of a journal that knows no game.
struct Partial {
    out: PathBuf,
    path: PathBuf,
    file: File,
    games: u64,
    /// Whether the file has games that are nowhere else. Otherwise it goes when the run ends, however that does.
    is_needed: bool,
    /// Whether it began with all the games of the finished archive, which so need not be kept.
    extends_out: bool,
    _lock: Lock,
}

impl Partial {
    fn open(
        plan: &JournalPlan,
        header: &str,
        earlier: Option<LineTaker>,
        report: Reporter,
    ) -> Result<Partial, Error> {
        Output::check(plan.out)?;
        let lock = Lock::take(plan.out)?;
        let path = Output::beside(plan.out, "partial");
        let is_unfinished = holds_a_game(&path);
        // The file is built anew, so that a refusal or a kill leaves the earlier one as it was.
        let mut start = Output::supersede(&path)?;
        writeln!(start, "{header}").map_err(|error| Output::failure(&path, &error))?;
        let is_finished = plan
            .out
            .metadata()
            .is_ok_and(|found| found.is_file() && found.len() > 0);
        let games = match earlier {
            Some(earlier) if is_unfinished => recall(plan, header, &path, &mut start, earlier)?,
            Some(earlier) if is_finished => recall(plan, header, plan.out, &mut start, earlier)?,
            None if is_unfinished => {
                report(Progress::Warning(&Output::keep_aside(&path)?));
                0
            }
            _ => 0,
        };
        start.finish()?;
        let file = File::options()
            .read(true)
            .append(true)
            .open(&path)
            .map_err(|error| Output::failure(&path, &error))?;
        Ok(Partial {
            out: plan.out.to_path_buf(),
            path,
            file,
            games,
            is_needed: is_unfinished && games > 0,
            extends_out: !is_unfinished && games > 0,
            _lock: lock,
        })
    }

    fn append(&mut self, text: &str, games: usize) -> Result<(), Error> {
        self.games += games as u64;
        self.is_needed |= games > 0;
        self.file
            .write_all(text.as_bytes())
            .map_err(|error| Output::failure(&self.path, &error))
    }

    fn finish(mut self, shard: Shard, run: &str) -> Result<(), Error> {
        let mut last_line = String::new();
        if shard != Shard::WHOLE {
            last_line =
                seal(&mut self.file, run).map_err(|error| Error::io(self.path.display(), error))?;
        }
        let output = if self.extends_out {
            Output::supersede(&self.out)?
        } else {
            Output::create(&self.out)?
        };
        publish(&mut self.file, &last_line, output)?;
        self.is_needed = false;
        Ok(())
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        if !self.is_needed {
            // One that stays only takes room.
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn holds_a_game(path: &Path) -> bool {
    open_archive(path).is_ok_and(|text| {
        text.take(2 * MAX_RECORD as u64)
            .split(b'\n')
            .nth(1)
            .is_some()
    })
}

/// Copies the whole games of the archive at `path` to `copy`, shows each to `earlier`, and counts them.
fn recall(
    plan: &JournalPlan,
    header: &str,
    path: &Path,
    copy: &mut Output,
    earlier: LineTaker,
) -> Result<u64, Error> {
    let unreadable = |error: io::Error| Error::io(path.display(), error);
    let mut text = open_archive(path).map_err(unreadable)?;
    let mut next = || {
        let mut bytes = Vec::new();
        text.by_ref()
            .take(MAX_RECORD as u64)
            .read_until(b'\n', &mut bytes)
            .map_err(unreadable)?;
        Ok::<_, Error>(String::from_utf8_lossy(&bytes).into_owned())
    };
    match plan.objection(next()?.trim_start_matches('\u{feff}').trim_end(), header) {
        Some(_) if plan.in_place && path == plan.out => return Ok(0),
        Some(objection) => {
            let cause =
                format!("cannot resume: {objection}. Give the same settings, or another --out");
            return Err(Error::at(path.display(), cause).with_kind(ErrorKind::Conflict));
        }
        None => {}
    }
    let mut games = 0;
    for number in 2.. {
        let line = next()?;
        // A kill can cut the last line of an unfinished archive. A finished one may have lost its newline in an editor.
        if line.is_empty() || line.starts_with(SEAL) || (!line.ends_with('\n') && path != plan.out)
        {
            break;
        }
        let line = line.trim_end_matches(['\r', '\n']);
        earlier(line).map_err(|error| error.context(format!("{}:{number}", path.display())))?;
        writeln!(copy, "{line}").map_err(|error| Output::failure(plan.out, &error))?;
        games += 1;
    }
    Ok(games)
}

/// Games collect in `FILE.partial`, and become `FILE` when the run is over.
pub struct Journal<G: Game> {
    game: G,
    partial: Partial,
}

impl<G: Game> Journal<G> {
    /// Starts the archive of a run. With `earlier`, it goes on from the games that the same run left, finished or
    /// not, and shows each of them to `earlier`. Without it, any unfinished games are kept under another name.
    pub fn start(
        game: &G,
        plan: &JournalPlan,
        earlier: Option<&mut dyn FnMut(Record<G>) -> Result<(), Error>>,
        report: Reporter,
    ) -> Result<Journal<G>, Error> {
        let header = archive_header(game, &plan.identity.to_string());
        let mut take = earlier.map(|earlier| {
            move |line: &str| parse_archive_line(game, line).and_then(&mut *earlier)
        });
        let partial = Partial::open(
            plan,
            &header,
            take.as_mut().map(|take| take as LineTaker),
            report,
        )?;
        Ok(Journal {
            game: game.clone(),
            partial,
        })
    }

    /// The number of games so far.
    pub fn games(&self) -> u64 {
        self.partial.games
    }

    /// Adds games.
    pub fn append(&mut self, records: &[Record<G>]) -> Result<(), Error> {
        let text: String = records
            .iter()
            .map(|record| archive_line(&self.game, record) + "\n")
            .collect();
        self.partial.append(&text, records.len())
    }

    /// Gives the archive its name. One that ends in `.gz` is compressed.
    pub fn finish(self) -> Result<(), Error> {
        self.finish_shard(Shard::WHOLE, "")
    }

    /// The same for a part of a run. `run` has what all its parts have to share, beyond their settings.
    pub fn finish_shard(self, shard: Shard, run: &str) -> Result<(), Error> {
        self.partial.finish(shard, run)
    }

    /// Removes the games so far.
    pub fn discard(mut self) -> Result<(), Error> {
        self.partial.is_needed = false;
        Ok(())
    }
}
