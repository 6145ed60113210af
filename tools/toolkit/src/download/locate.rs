//! The files that an input names.

use super::{DEFAULT_TIMEOUT, Fetcher, cache};
use evalsmith_data::{catalogue, copies_note, is_scratch, original_of};
use evalsmith_engine::Error;
use evalsmith_models::Named;
use evalsmith_trainer::{Context, Progress, Reporter};
use std::path::{Path, PathBuf};

/// The files or folders behind a path, a wildcard or the name of a public archive, which is fetched first.
///
/// A kept copy that is `among` the same names as its original gives none, since a shell makes that of `games*`. To read
/// both, spell their folders differently, as in `games.txt ./games.txt.1`.
pub fn locate(path: &Path, among: &[PathBuf], context: &Context) -> Result<Vec<PathBuf>, Error> {
    if original_of(path).is_some_and(|original| among.contains(&original)) {
        report_copies(&[path.to_path_buf()], context.report);
        return Ok(Vec::new());
    }
    let archives = catalogue();
    let names: Vec<&str> = archives.iter().map(|archive| archive.name).collect();
    // A folder of an archive's name is the user's own copy of it.
    if !path.is_dir()
        && let Named::Shipped(name) = Named::of(path, "archive", &names)?
        && let Some(archive) = archives.iter().find(|archive| archive.name == name)
    {
        let mut fetcher = Fetcher::new(None, DEFAULT_TIMEOUT, context.report);
        fetcher.cancel = context.cancel.clone();
        return Ok(vec![fetcher.fetch(archive, &cache()?)?]);
    }
    expand_wildcard(path, context.report)
}

fn report_copies(copies: &[PathBuf], report: Reporter) {
    if let Some(first) = copies.first() {
        report(Progress::Warning(&copies_note(
            &first.display().to_string(),
            copies.len(),
        )));
    }
}

/// Expands wildcards, which the shells of Windows leave to the program. They never match scratch files or kept copies.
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
    let found = |names: &[PathBuf]| {
        let each = names
            .iter()
            .map(|name| locate(name, names, &Context::new(&|_| {})).unwrap());
        each.collect::<Vec<_>>().concat()
    };
    assert_eq!(found(&paths(&["games*"])), all[..2]);
    assert_eq!(found(&all), all[..2]);
    assert_eq!(found(&all[2..]), all[2..]);
}
