//! The files that a program is made of: itself, and those among its arguments.

use super::command::Program;
use super::limits::Language;
use super::source::is_source;
use evalsmith_engine::Error;
use sha2::{Digest, Sha256};
use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Programs that only run the script that they are given. A version number may follow the name.
const INTERPRETERS: [&str; 16] = [
    "sh", "bash", "dash", "zsh", "python", "pypy", "py", "node", "deno", "java", "ruby", "perl",
    "lua", "mono", "dotnet", "wine",
];

/// The last part of a path.
pub(crate) fn file_name(word: &str) -> String {
    Path::new(word)
        .file_name()
        .map_or(word.to_string(), |name| name.to_string_lossy().into_owned())
}

/// A program's name without its version.
fn stem(word: &str) -> String {
    file_name(word)
        .trim_end_matches(".exe")
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
        .to_string()
}

pub(super) fn hash(path: &Path) -> Result<String, Error> {
    let mut hasher = Sha256::new();
    match File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher)) {
        Ok(_) => Ok(format!("sha256:{:.12}", format!("{:x}", hasher.finalize()))),
        Err(error) => Err(Error::io(path.display(), error)),
    }
}

/// Whether a file's mode lets it be run.
pub(super) fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path
        .metadata()
        .is_ok_and(|found| std::os::unix::fs::MetadataExt::mode(&found) & 0o111 != 0);
    #[cfg(not(unix))]
    return !is_source(&path.to_string_lossy());
}

/// The file at this path, with or without this system's extension for programs.
fn find_file(path: PathBuf) -> Option<PathBuf> {
    let spellings = [path.with_added_extension(env::consts::EXE_EXTENSION), path];
    std::path::absolute(spellings.into_iter().find(|path| path.is_file())?).ok()
}

/// The program of this name on the `PATH`.
pub(super) fn find_in_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .filter_map(|folder| find_file(folder.join(name)))
        .find(|path| is_executable(path))
}

impl Program {
    pub(crate) fn in_dir(&self, path: &str) -> PathBuf {
        self.dir.as_deref().unwrap_or(Path::new(".")).join(path)
    }

    /// The file that is run. A relative path is looked for in the program's folder, and then in ours.
    pub(super) fn executable(&self) -> Option<PathBuf> {
        let word = &self.words[0];
        let local = || find_file(self.in_dir(word)).or_else(|| find_file(word.into()));
        if Path::new(word).components().nth(1).is_some() {
            local()
        } else if is_source(word) {
            local().or_else(|| find_in_path(word))
        } else {
            find_in_path(word)
        }
    }

    /// The file that word number `index` names, by itself or as in `--weights=FILE`, and what comes before it.
    fn file(&self, index: usize) -> Option<(&str, PathBuf)> {
        if index == 0 {
            return Some(("", self.executable()?));
        }
        let word = &self.words[index];
        let splits = [0]
            .into_iter()
            .chain(word.find('=').map(|equals| equals + 1));
        splits
            .map(|start| (&word[..start], self.in_dir(&word[start..])))
            .find(|(_, path)| path.is_file())
    }

    /// The command line with each file's hash in place of its path. Of the folder, it has the last part alone.
    pub(crate) fn identity(&self) -> String {
        let word = |index: usize| {
            // A file that may be run and not read can only be known by its name.
            let hashed = self
                .file(index)
                .and_then(|(before, path)| Some(format!("{before}{}", hash(&path).ok()?)));
            hashed.unwrap_or_else(|| file_name(&self.words[index]))
        };
        let headers = self.build.iter().flat_map(|build| build.headers.clone());
        let words: Vec<String> = (0..self.words.len()).map(word).chain(headers).collect();
        let dir = self
            .dir
            .as_ref()
            .and_then(|dir| Some(dir.canonicalize().ok()?.file_name()?.to_owned()));
        let dir = dir
            .map(|name| format!(" in {}", name.display()))
            .unwrap_or_default();
        format!("{} {}{dir}", self.protocol.name(), words.join(" "))
    }

    /// The number of the word that it is named after: its script's if it is an interpreter, or else its own.
    pub(crate) fn naming_word(&self) -> usize {
        let is_interpreter = INTERPRETERS.contains(&stem(&self.words[0]).as_str());
        let is_script = |&index: &usize| {
            self.file(index)
                .is_some_and(|(before, _)| before.is_empty())
        };
        let script = (1..self.words.len()).find(is_script);
        script.filter(|_| is_interpreter).unwrap_or(0)
    }

    /// What it is written in, by its interpreter, its extension or its `#!` line.
    pub(crate) fn language(&self) -> Option<Language> {
        let word = &self.words[0];
        let mut start = Vec::new();
        self.executable().and_then(|path| {
            File::open(path)
                .ok()?
                .take(200)
                .read_to_end(&mut start)
                .ok()
        });
        let first_line = String::from_utf8_lossy(&start)
            .lines()
            .next()
            .unwrap_or_default()
            .to_string();
        let interpreter = first_line
            .strip_prefix("#!")
            .unwrap_or_default()
            .split_whitespace()
            .map(stem);
        let extension = Path::new(word)
            .extension()
            .map(|extension| extension.display().to_string());
        extension
            .into_iter()
            .chain([stem(word)])
            .chain(interpreter)
            .find_map(|name| name.parse().ok())
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let file = |index: usize| {
            let (_, path) = self.file(index)?;
            Some(Stamped {
                name: file_name(&path.to_string_lossy()),
                stamp: stamp(&path),
                path,
            })
        };
        let in_use = (0..self.words.len()).filter(|&index| !self.is_compiled(index));
        Snapshot(in_use.filter_map(file).collect())
    }
}

/// A program's files as they were at one time.
#[derive(Default)]
pub(crate) struct Snapshot(Vec<Stamped>);

struct Stamped {
    name: String,
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
}

/// A file's length, and when it was last written.
fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let found = path.metadata().ok()?;
    Some((found.len(), found.modified().ok()?))
}

impl Snapshot {
    /// The names of the files that have been written since.
    pub(crate) fn changed(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|file| stamp(&file.path) != file.stamp)
            .map(|file| file.name.as_str())
    }
}
