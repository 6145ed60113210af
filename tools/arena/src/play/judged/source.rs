//! A judge's file under a name that says how to run it. The platform's extensions also name a dialect.

use evalsmith_engine::Error;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// The platform's extensions, each with the usual one.
const EXTENSIONS: [(&str, &str); 4] = [
    ("cpp11", "cpp"),
    ("cpp17", "cpp"),
    ("py3", "py"),
    ("py36", "py"),
];
/// The JsonCpp that the platform hands out, which may lie beside a source.
const JSONCPP: [&str; 4] = [
    "jsoncpp.cpp",
    "jsoncpp/jsoncpp.cpp",
    "jsoncpp/json.h",
    "jsoncpp/json-forwards.h",
];

/// The word that starts the judge, and the folder of any copy that it names.
pub(super) fn runnable(path: &Path) -> Result<(String, Option<TempDir>), Error> {
    let failed = |error| Error::io(path.display(), error);
    if !fs::metadata(path).map_err(failed)?.is_file() {
        return Err(Error::at(
            path.display(),
            "a judge is one file: a source or a program",
        ));
    }
    let extension = path.extension().unwrap_or_default();
    let Some((_, usual)) = EXTENSIONS.iter().find(|(own, _)| extension == *own) else {
        // A bare name would be looked for on the PATH.
        return Ok((Path::new(".").join(path).display().to_string(), None));
    };
    let folder = TempDir::with_prefix("evalsmith-").map_err(failed)?;
    let copy = folder
        .path()
        .join(path.file_name().unwrap_or_default())
        .with_extension(usual);
    fs::copy(path, &copy).map_err(failed)?;
    for name in JSONCPP
        .into_iter()
        .filter(|name| path.with_file_name(name).is_file())
    {
        fs::create_dir_all(folder.path().join("jsoncpp")).map_err(failed)?;
        fs::copy(path.with_file_name(name), folder.path().join(name)).map_err(failed)?;
    }
    Ok((copy.display().to_string(), Some(folder)))
}
