//! The files that an input names.

use super::{DEFAULT_TIMEOUT, Fetcher, cache};
use evalsmith_data::{catalogue, copies_note, is_scratch, original_of};
use evalsmith_engine::{CancelToken, Error};
use evalsmith_trainer::{Progress, Reporter};
use std::path::{Path, PathBuf};

/// The files or folders behind a path, a wildcard or the name of a public archive, which is fetched first.
pub fn locate(path: &Path, cancel: &CancelToken, report: Reporter) -> Result<Vec<PathBuf>, Error> {
    match catalogue()
        .iter()
        .find(|archive| path == Path::new(archive.name) && !path.exists())
    {
        Some(archive) => {
            let mut fetcher = Fetcher::new(None, DEFAULT_TIMEOUT, report);
            fetcher.cancel = cancel.clone();
            Ok(vec![fetcher.fetch(archive, &cache()?)?])
        }
        None => expand_wildcard(path, report),
    }
}

/// Expands wildcards, which the shells of Windows leave to the program. They never match scratch files or kept copies.
pub fn expand(path: &Path) -> Result<Vec<PathBuf>, Error> {
    expand_wildcard(path, &|_| {})
}

/// Leaves out each kept copy that is named together with its original, since a shell makes that of `games*`.
/// To read both, spell their folders differently, as in `games.txt ./games.txt.1`.
pub fn without_copies(paths: &[PathBuf], report: Reporter) -> Vec<PathBuf> {
    let (copies, others): (Vec<_>, Vec<_>) = paths
        .iter()
        .cloned()
        .partition(|path| original_of(path).is_some_and(|original| paths.contains(&original)));
    report_copies(&copies, report);
    others
}

fn report_copies(copies: &[PathBuf], report: Reporter) {
    if let Some(first) = copies.first() {
        report(Progress::Warning(&copies_note(
            &first.display().to_string(),
            copies.len(),
        )));
    }
}

fn expand_wildcard(path: &Path, report: Reporter) -> Result<Vec<PathBuf>, Error> {
    let Some(pattern) = path
        .to_str()
        .filter(|text| text.contains(['*', '?']) && !path.exists())
    else {
        return Ok(vec![path.to_path_buf()]);
    };
    let matches = glob::glob(pattern).map_err(|error| Error::at(pattern, error))?;
    let mut paths: Vec<PathBuf> = matches
        .collect::<Result<_, _>>()
        .map_err(|error| Error::io(pattern, error))?;
    paths.retain(|path| !is_scratch(path));
    let copies: Vec<_> = paths
        .extract_if(.., |path| original_of(path).is_some())
        .collect();
    report_copies(&copies, report);
    if paths.is_empty() {
        return Err(Error::io(pattern, "no file matches"));
    }
    Ok(paths)
}

#[test]
fn a_kept_copy_is_left_out_of_a_wildcard_whoever_expands_it() {
    let folder = tempfile::tempdir().unwrap();
    let paths = |names: &[&str]| Vec::from_iter(names.iter().map(|name| folder.path().join(name)));
    let all = paths(&["games.1", "games.txt", "games.txt.1"]);
    for path in &all {
        std::fs::write(path, "f5").unwrap();
    }
    assert_eq!(expand(&folder.path().join("games*")).unwrap(), all[..2]);
    assert_eq!(without_copies(&all, &|_| {}), all[..2]);
    assert_eq!(without_copies(&all[2..], &|_| {}), all[2..]);
}
