//! The files that are never read as part of a folder.

use std::path::Path;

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
