//! The files that are never read as part of a folder.

use std::path::{Path, PathBuf};

/// Litter of file managers and version control.
pub(super) fn is_hidden(name: &str) -> bool {
    (name.starts_with('.') && name != "." && name != "..") || name == "__MACOSX"
}

/// Whether a folder or a wildcard leaves this file out: it is hidden, or one that evalsmith keeps while it works.
pub fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let stem = unnumbered
        .strip_suffix('.')
        .filter(|_| unnumbered.len() < name.len())
        .unwrap_or(&name);
    is_hidden(&name)
        || [".partial", ".checkpoint"]
            .iter()
            .any(|ending| stem.ends_with(ending))
        || [".tmp", ".lock"]
            .iter()
            .any(|ending| name.ends_with(ending))
}

/// The name of the file that this would be a kept copy of: `games.txt` for `games.txt.1`.
pub(crate) fn original_name(name: &str) -> Option<&str> {
    let (original, number) = name.rsplit_once('.')?;
    let is_number = number.starts_with(|digit| matches!(digit, '1'..='9'))
        && number.bytes().all(|digit| digit.is_ascii_digit());
    is_number.then_some(original)
}

/// Whether a name is that of a kept copy, given which names the files beside it have.
pub(super) fn is_copy_among(name: &str, exists: impl Fn(&str) -> bool) -> bool {
    let Some(original) = original_name(name) else {
        return false;
    };
    let Ok(number) = name[original.len() + 1..].parse::<u32>() else {
        return false;
    };
    // A large number is a year or a date, unless the copies really count up to it.
    exists(original) && (number < 1000 || exists(&format!("{original}.{}", number - 1)))
}

/// The file of which this is an earlier version, kept when an output took its name: `games.txt` for `games.txt.1`.
/// A numbered file with no such original beside it, as `games.1` and `games.2` are, is the user's own.
pub fn original_of(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let is_copy = is_copy_among(name, |other| path.with_file_name(other).is_file());
    (is_copy && path.is_file()).then(|| path.with_extension(""))
}

/// Tells the user of the kept copies that a folder or a wildcard leaves out.
pub fn copies_note(first: &str, count: usize) -> String {
    match count {
        1 => format!(
            "{first}: passed over as an earlier version of the file beside it; name it alone to read it"
        ),
        _ => format!(
            "{first} and {} more: passed over as earlier versions of the files beside them; name one alone to read it",
            count - 1
        ),
    }
}

#[test]
fn scratch_files_are_told_by_their_endings() {
    for name in [
        "a.txt.partial",
        "a.partial.12",
        "x/a.esm.checkpoint",
        "a.checkpoint.1",
        "a.tmp",
        "a.lock",
        "x/.git",
    ] {
        assert!(is_scratch(Path::new(name)), "{name}");
    }
    for name in [
        "partial",
        "a.partial.txt",
        "a.partial1",
        "games.1",
        "clock",
        ".",
        "..",
        ".cache/games.txt",
    ] {
        assert!(!is_scratch(Path::new(name)), "{name}");
    }
}
