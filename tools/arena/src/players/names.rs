//! Names that tell the entrants of one contest apart, and give away no more of the user's folders than that takes.

use super::entrant::Entrant;
use crate::games::Playable;
use crate::protocols::Program;
use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// What an entrant is called in a contest. Neither part is the same as another entrant's.
#[derive(Clone, Debug)]
pub struct Label {
    /// In tables, messages and saved games.
    pub name: String,
    /// The name with the limits that were applied.
    pub description: String,
    /// The name without any limits.
    stem: String,
}

impl Label {
    /// Of a player of whom only the name is known.
    pub(crate) fn of_name(name: String) -> Label {
        Label {
            description: name.clone(),
            stem: name.clone(),
            name,
        }
    }

    /// Brings the description up to date, since a program shows only in play which limits it takes.
    pub(crate) fn update<G: Playable>(&mut self, entrant: &Entrant<G>) {
        self.description = entrant.described_as(&self.stem);
    }
}

fn home() -> Option<PathBuf> {
    env::home_dir().filter(|home| home.parent().is_some())
}

/// A text with `~` for the user's home folder.
pub(crate) fn without_home(text: &str) -> String {
    match home() {
        Some(home) => text.replace(
            &*home.join("").to_string_lossy(),
            &format!("~{MAIN_SEPARATOR}"),
        ),
        None => text.to_string(),
    }
}

/// Of each path, the shortest end that tells it from the others. The user's home folder is never spelled out.
///
/// ```
/// let paths = ["/data/runs/1/best.esm", "/data/runs/2/best.esm", "/data/old.esm"];
/// let names = evalsmith_arena::short_paths(&paths);
/// assert_eq!(names, ["1/best.esm", "2/best.esm", "old.esm"]);
/// ```
pub fn short_paths<P: AsRef<Path>>(paths: &[P]) -> Vec<String> {
    shorten(paths, home().as_deref())
}

fn shorten<P: AsRef<Path>>(paths: &[P], home: Option<&Path>) -> Vec<String> {
    let parts_of = |path: &P| -> Vec<OsString> {
        let path = path.as_ref();
        let in_home = home.and_then(|home| path.strip_prefix(home).ok());
        let path = in_home.map_or(path.to_path_buf(), |rest| Path::new("~").join(rest));
        path.iter().map(Into::into).collect()
    };
    let all: Vec<Vec<OsString>> = paths.iter().map(parts_of).collect();
    let shortest = |own: &Vec<OsString>| {
        let rivals = || {
            all.iter()
                .filter(|other| *other != own && other.last() == own.last())
        };
        // The folders that they all begin with tell nothing.
        let shared = |other: &Vec<OsString>| {
            own.iter()
                .zip(other)
                .take_while(|(one, other)| one == other)
                .count()
        };
        let last = own.len().saturating_sub(1);
        let first = rivals().map(shared).min().unwrap_or(last).min(last);
        let is_telling = |&start: &usize| !rivals().any(|other| other.ends_with(&own[start..]));
        let start = (first..=last).rev().find(is_telling).unwrap_or(first);
        let parts: Vec<_> = own[start..]
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        parts.join("/").replacen("//", "/", 1)
    };
    all.iter().map(shortest).collect()
}

/// A word of a command: any flag, and the path that follows it.
struct Word<'a> {
    text: &'a str,
    path: Option<PathBuf>,
}

fn words_of(program: &Program) -> Vec<Word<'_>> {
    let dir = program.dir.as_deref().unwrap_or(Path::new(""));
    let naming_word = program.naming_word();
    let mut words = Vec::new();
    for (index, word) in program.words.iter().enumerate() {
        let is_path = |&start: &usize| {
            let rest = &word[start..];
            Path::new(rest).is_absolute() || (!rest.is_empty() && program.in_dir(rest).exists())
        };
        let starts = [
            Some(0),
            word.find('=').map(|sign| sign + 1),
            word.starts_with("-I").then_some(2),
        ];
        words.push(if index == naming_word {
            Word {
                text: "",
                path: Some(dir.join(word.trim_start_matches("./"))),
            }
        } else {
            let start = starts.into_iter().flatten().find(is_path);
            Word {
                text: &word[..start.unwrap_or(word.len())],
                path: start.map(|start| word[start..].into()),
            }
        });
    }
    words
}

/// The paths that an entrant's names may hold.
fn paths_of<G: Playable>(entrant: &Entrant<G>) -> Vec<PathBuf> {
    let words = entrant.program().map(words_of).unwrap_or_default();
    let model = entrant.model_name().map(PathBuf::from);
    words
        .into_iter()
        .filter_map(|word| word.path)
        .chain(model)
        .collect()
}

/// What an entrant could be called, from the shortest name to the fullest.
fn choices<G: Playable>(entrant: &Entrant<G>, short: &HashMap<PathBuf, String>) -> Vec<String> {
    let file = entrant.name();
    match (&entrant.spec.name, entrant.model_name(), entrant.program()) {
        (None, Some(model), _) => vec![file, short[Path::new(model)].clone()],
        (None, _, Some(program)) => {
            let shown = |word: &Word| {
                let path = word.path.as_ref().map_or("", |path| &short[path]);
                without_home(word.text) + path
            };
            let words: Vec<String> = words_of(program).iter().map(shown).collect();
            let index = program.naming_word();
            let mut with_arguments = words[index..].to_vec();
            with_arguments[0] = file.clone();
            vec![
                file,
                words[index].clone(),
                with_arguments.join(" "),
                words[index..].join(" "),
                words.join(" "),
            ]
        }
        _ => vec![file],
    }
}

fn is_unique(texts: &[String], index: usize) -> bool {
    texts.iter().filter(|text| **text == texts[index]).count() == 1
}

/// Each entrant gets its shortest name that is its own. Those that share all their names are told apart by their
/// limits, or else by their numbers.
pub fn labels<G: Playable>(entrants: &[&Entrant<G>]) -> Vec<Label> {
    let unnamed = entrants
        .iter()
        .filter(|entrant| entrant.spec.name.is_none());
    let paths: Vec<PathBuf> = unnamed.flat_map(|entrant| paths_of(entrant)).collect();
    let short = paths.iter().cloned().zip(short_paths(&paths)).collect();
    let all: Vec<Vec<String>> = entrants
        .iter()
        .map(|entrant| choices(entrant, &short))
        .collect();
    let shortest = |own: &Vec<String>| {
        let is_telling = |&level: &usize| {
            let mut rivals = all.iter().filter(|other| other.last() != own.last());
            rivals.all(|other| other[level.min(other.len() - 1)] != own[level])
        };
        own[(0..own.len()).find(is_telling).unwrap_or(0)].clone()
    };
    let stems: Vec<String> = all.iter().map(shortest).collect();
    let described: Vec<String> = entrants
        .iter()
        .zip(&stems)
        .map(|(entrant, stem)| entrant.described_as(stem))
        .collect();
    let label = |index: usize| {
        let mut label = Label::of_name(stems[index].clone());
        if !is_unique(&described, index) {
            label = Label::of_name(format!("{} #{}", label.stem, index + 1));
        } else if !is_unique(&stems, index) {
            label.name = described[index].clone();
        }
        label.update(entrants[index]);
        label
    };
    (0..entrants.len()).map(label).collect()
}

#[test]
fn a_path_is_cut_to_what_tells_it_apart_and_never_shows_the_home_folder() {
    let cases: [(&[&str], &[&str]); 7] = [
        (&["/home/ann/a.esm", "/home/ann/b.esm"], &["a.esm", "b.esm"]),
        (
            &["/home/ann/a.esm", "/home/ann/old/a.esm"],
            &["a.esm", "old/a.esm"],
        ),
        (
            &["/home/ann/a.esm", "a.esm", "/tmp/a.esm"],
            &["~/a.esm", "a.esm", "tmp/a.esm"],
        ),
        (
            &["/x/1/out/a.esm", "/x/2/out/a.esm"],
            &["1/out/a.esm", "2/out/a.esm"],
        ),
        (&["/x/a.esm", "/x/a.esm"], &["a.esm", "a.esm"]),
        (&["/a.esm", "a.esm"], &["/a.esm", "a.esm"]),
        (&["/home/ann", ""], &["~", ""]),
    ];
    for (paths, names) in cases {
        assert_eq!(shorten(paths, Some(Path::new("/home/ann"))), names);
    }
}
