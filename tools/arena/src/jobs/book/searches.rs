//! The searches of a book. Each is saved as it ends, and a run that resumes is the same run with those answers at hand.

use crate::games::Playable;
use crate::players::{Ranked, Ranker};
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_models::Output;
use evalsmith_trainer::{Context, Identity, Pool, Progress};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

const HEADER: &str = "# evalsmith book searches 1; ";

/// A position's key, and how many of its best moves are wanted.
type Question = (u64, usize);

/// The file `OUT.partial`. Its format is in docs/binary-layout.md.
pub(super) struct SavedSearches {
    path: PathBuf,
    file: Mutex<File>,
    earlier: HashMap<Question, Vec<Ranked>>,
}

fn line_of((key, width): Question, ranking: &[Ranked]) -> String {
    let word = |own: &Ranked| {
        let mark = if own.exact { '=' } else { ':' };
        format!(" {:016x}{mark}{}", own.key, own.score)
    };
    let words: String = ranking.iter().map(word).collect();
    format!("{key:016x} {width}{words}\n")
}

fn parse_line(line: &str) -> Option<(Question, Vec<Ranked>)> {
    let key = |text: &str| {
        u64::from_str_radix(text, 16)
            .ok()
            .filter(|_| text.len() == 16)
    };
    let mut words = line.split(' ');
    let question = (key(words.next()?)?, words.next()?.parse().ok()?);
    let ranked = |word: &str| {
        let (child, score) = word.split_once([':', '='])?;
        Some(Ranked {
            key: key(child)?,
            score: score.parse().ok().filter(|own: &f32| own.is_finite())?,
            exact: word.contains('='),
        })
    };
    let ranking: Vec<Ranked> = words.map(ranked).collect::<Option<_>>()?;
    (!ranking.is_empty()).then_some((question, ranking))
}

/// The searches in the whole lines of a file, if they are of this run.
fn parse(path: &Path, text: &str, run: &Identity) -> Result<HashMap<Question, Vec<Ranked>>, Error> {
    let refusal = |cause: &str| {
        let cause = format!("cannot resume: {cause}. Without --resume the run starts afresh");
        Error::at(path.display(), cause).with_kind(ErrorKind::Conflict)
    };
    let mut lines = text.lines();
    let Some(earlier) = lines.next().and_then(|line| line.strip_prefix(HEADER)) else {
        return Err(refusal(
            "it holds no searches of a book that this version can read",
        ));
    };
    let run = Identity::parse(&run.to_string());
    if let Some(change) = run.changes_since(&Identity::parse(earlier)).first() {
        return Err(refusal(&change.to_string()));
    }
    let read = |(line, number): (&str, u64)| {
        parse_line(line).ok_or_else(|| refusal(&format!("line {number} is damaged")))
    };
    lines.zip(2..).map(read).collect()
}

impl SavedSearches {
    /// Goes on with the file if the context says so, and otherwise keeps an earlier one under another name.
    pub(super) fn open(
        out: &Path,
        game: &str,
        oracle: &str,
        context: &Context,
    ) -> Result<SavedSearches, Error> {
        let path = Output::beside(out, "partial");
        let run = Identity::from_iter([("game", game), ("oracle", oracle)]);
        let failed = |error| Output::failure(&path, &error);
        let mut whole = Vec::new();
        if path.exists() && context.resume {
            whole = fs::read(&path).map_err(|error| Error::io(path.display(), error))?;
            // A kill may have cut the last line short.
            let end = whole.iter().rposition(|&byte| byte == b'\n');
            whole.truncate(end.map_or(0, |end| end + 1));
        } else if path.exists() {
            context.warn(&Output::keep_aside(&path)?);
        }
        let mut earlier = HashMap::new();
        if !whole.is_empty() {
            earlier = parse(&path, &String::from_utf8_lossy(&whole), &run)?;
            context.note(&format!("going on after {} searches", earlier.len()));
        }
        let mut options = File::options();
        options.write(true).create(true).truncate(false);
        let file = options.open(&path).map_err(failed)?;
        file.set_len(whole.len() as u64).map_err(failed)?;
        let mut file = File::options().append(true).open(&path).map_err(failed)?;
        if whole.is_empty() {
            file.write_all(format!("{HEADER}{run}\n").as_bytes())
                .map_err(failed)?;
        }
        Ok(SavedSearches {
            path,
            file: Mutex::new(file),
            earlier,
        })
    }

    fn add(&self, question: Question, ranking: &[Ranked]) -> Result<(), Error> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write_all(line_of(question, ranking).as_bytes())
            .map_err(|error| Output::failure(&self.path, &error))
    }
}

pub(super) struct Searches<'a, G: Playable> {
    pool: Pool<'a, Ranker<G>>,
    saved: SavedSearches,
    count: AtomicU64,
    pub(super) context: &'a Context<'a>,
}

impl<'a, G: Playable> Searches<'a, G> {
    pub(super) fn new(
        pool: Pool<'a, Ranker<G>>,
        saved: SavedSearches,
        context: &'a Context<'a>,
    ) -> Searches<'a, G> {
        Searches {
            pool,
            saved,
            count: AtomicU64::new(0),
            context,
        }
    }

    /// For each position, at least so many of its best moves, or all that its search would play. None is empty.
    pub(super) fn rank(
        &self,
        game: &G,
        questions: &[(G::Position, usize)],
    ) -> Result<Vec<Vec<Ranked>>, Error> {
        self.context.cancel.check()?;
        self.pool
            .map(questions, &|_| {}, |ranker, (position, width)| {
                let question = (game.key(position), *width);
                let ranking = match self.saved.earlier.get(&question) {
                    Some(ranking) => ranking.clone(),
                    None => {
                        let ranking = ranker.rank(position, *width)?;
                        self.saved.add(question, &ranking)?;
                        ranking
                    }
                };
                let count = self.count.fetch_add(1, Ordering::Relaxed) + 1;
                (self.context.report)(Progress::Status(&format!("{count} searches")));
                Ok(ranking)
            })
    }

    /// The searches so far, those of an earlier call included.
    pub(super) fn count(&self) -> u64 {
        self.count.load(Ordering::Relaxed)
    }

    pub(super) fn begin(&self, task: &str, steps: Option<u64>) {
        (self.context.report)(Progress::Task(task, steps));
    }

    pub(super) fn advance(&self, steps: usize) {
        (self.context.report)(Progress::Steps(steps as u64));
    }

    /// Removes the file, once the book is written.
    pub(super) fn discard(self) {
        drop(self.saved.file);
        // One that stays does no harm.
        let _ = fs::remove_file(self.saved.path);
    }
}
