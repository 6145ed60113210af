//! Whether a file is the one that the catalogue knows.

use crate::games::AnyGame;
use crate::text::count;
use evalsmith_data::{Archive, Input, Known, ReadOptions, read};
use evalsmith_engine::{CancelToken, Error, ErrorKind};
use evalsmith_trainer::{Progress, Reporter};
use std::fs;
use std::path::{Path, PathBuf};

/// Why a file is not the archive.
pub(super) enum Flaw {
    /// It cannot be read as games.
    Unreadable(String),
    /// It holds games, but others.
    Different(String),
}

/// A file beside `path` that a reading of the folder leaves out.
pub(super) fn hidden(path: &Path, ending: &str) -> PathBuf {
    let name = path.file_name().unwrap_or_default().display();
    path.with_file_name(format!(".{name}.{ending}"))
}

/// Reads the file as games, which checks its container's checksums on the way. `name` stands for it in messages.
pub(super) fn find_flaw(
    archive: &Archive,
    known: Known,
    path: &Path,
    name: &str,
    cancel: &CancelToken,
    report: Reporter,
) -> Result<Option<Flaw>, Error> {
    report(Progress::Task(&format!("checking {name}"), None));
    let game = AnyGame::named(archive.game)?;
    let reading = read(
        &game,
        &Input::new(path),
        &ReadOptions::default(),
        &mut |_| {
            report(Progress::Steps(1));
            cancel.check()
        },
    );
    let summary = match reading {
        Ok(summary) => summary,
        Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
        Err(error) => {
            let cause = error.to_string().replace(&path.display().to_string(), name);
            return Ok(Some(Flaw::Unreadable(cause)));
        }
    };
    let found = count(summary.records);
    let difference = match known {
        Known::Sha256(hash) => (summary.sha256 != hash).then(|| {
            format!(
                "it has {found} games and the SHA-256 {}, not {hash}",
                summary.sha256
            )
        }),
        Known::Records(records) => (summary.records != records)
            .then(|| format!("it has {found} games, not {}", count(records))),
        Known::LeastRecords(least) => (summary.records < least)
            .then(|| format!("it has {found} games, not {} or more", count(least))),
    };
    Ok(difference.map(Flaw::Different))
}

/// What was checked. It changes with the file, and with what is known of it.
fn stamp(path: &Path, known: Known) -> Option<String> {
    let facts = path.metadata().ok()?;
    Some(format!(
        "{} {:?} {known:?}\n",
        facts.len(),
        facts.modified().ok()?
    ))
}

/// Whether the file has passed its check as it is now. Reading a large archive again would take minutes.
pub(super) fn has_passed(path: &Path, known: Known) -> bool {
    stamp(path, known).is_some_and(|stamp| {
        fs::read_to_string(hidden(path, "checked")).is_ok_and(|kept| kept == stamp)
    })
}

pub(super) fn mark_passed(path: &Path, known: Known) {
    if let Some(stamp) = stamp(path, known) {
        // In a cache that cannot be written, the file is only checked again.
        let _ = fs::write(hidden(path, "checked"), stamp);
    }
}
