//! Models' names without the folders that they lie in, since tables and reports are passed on.

use std::path::is_separator;

/// The ends of a path, from the file's name to the whole.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let after_separators = path
        .rmatch_indices(is_separator)
        .map(|(index, _)| &path[index + 1..]);
    after_separators.chain([path])
}

/// As much of a model's path as tells it from the others.
pub(super) fn short_name<'a>(path: &'a str, all: &[&str]) -> &'a str {
    let is_shared = |ending: &str| {
        all.iter()
            .any(|&other| other != path && endings(other).any(|own| own == ending))
    };
    endings(path)
        .find(|ending| !is_shared(ending))
        .unwrap_or(path)
}

#[test]
fn a_name_keeps_only_the_folders_that_tell_it_apart() {
    let all = [
        "/home/ann/a/best.esm",
        "/home/ann/b/best.esm",
        "/home/ann/new.esm",
        "/home/ann/new.esm",
        "nogo",
    ];
    assert_eq!(
        all.map(|path| short_name(path, &all)),
        ["a/best.esm", "b/best.esm", "new.esm", "new.esm", "nogo"]
    );
}
