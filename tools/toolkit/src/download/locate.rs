//! The files that an input names.

use super::{DEFAULT_TIMEOUT, Fetcher, cache};
use evalsmith_data::{catalogue, is_scratch};
use evalsmith_engine::{CancelToken, Error};
use evalsmith_trainer::Reporter;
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
        None => expand(path),
    }
}

/// Expands wildcards, which the shells of Windows leave to the program. They never match our scratch files.
pub fn expand(path: &Path) -> Result<Vec<PathBuf>, Error> {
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
    if paths.is_empty() {
        return Err(Error::io(pattern, "no file matches"));
    }
    Ok(paths)
}
