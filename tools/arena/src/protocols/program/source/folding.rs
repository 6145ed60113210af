//! A bot's sources, headers and `-D` values as one text.

use super::tokens::{Token, split};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The libraries that Botzone supplies, which stay includes even where the user has a copy.
const SUPPLIED: [&str; 4] = ["jsoncpp/", "jsoncpp.cpp", "nlohmann/json.hpp", "Eigen/"];

/// What is to be folded.
pub(super) struct Unfolded {
    /// The path and the text of each source, and then of each header that the compiler reads.
    pub(super) files: Vec<(PathBuf, Vec<u8>)>,
    pub(super) source_count: usize,
    /// The flags `-D` and `-U`, in order.
    pub(super) macros: Vec<String>,
    /// Where a header is looked for, after the folder of the file that includes it.
    pub(super) folders: Vec<PathBuf>,
}

/// A bot as one file.
pub struct Folded {
    /// It is in the encoding of its parts.
    pub text: Vec<u8>,
    /// How many files it is made of.
    pub files: usize,
}

/// A preprocessor's line.
struct Directive<'a> {
    /// Those after the `#`.
    words: &'a [Token<'a>],
    place: Range<usize>,
}

impl Directive<'_> {
    fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", Token::text)
    }

    /// The name in an `#include`, and whether it stands in quotes.
    fn included(&self, text: &[u8]) -> Option<(String, bool)> {
        let first = self.words.get(1).filter(|_| self.word(0) == "include")?;
        let name = String::from_utf8_lossy(&text[first.place.start..self.place.end]);
        match name.strip_prefix('"') {
            Some(rest) => Some((rest.split_once('"')?.0.replace('\\', "/"), true)),
            None => Some((
                name.strip_prefix('<')?.split_once('>')?.0.to_string(),
                false,
            )),
        }
    }

    /// By how much it changes the depth of conditions.
    fn nesting(&self) -> i32 {
        match self.word(0) {
            "if" | "ifdef" | "ifndef" => 1,
            "endif" => -1,
            _ => 0,
        }
    }
}

fn directives<'a>(tokens: &'a [Token<'a>]) -> Vec<Directive<'a>> {
    let lines = tokens.split(|token| token.text() == "\n");
    let directive = |line: &'a [Token<'a>]| {
        let hash = line.iter().position(|token| token.text() == "#")?;
        Some(Directive {
            words: &line[hash + 1..],
            place: line[hash].place.start..line.last()?.place.end,
        })
    };
    lines.filter_map(directive).collect()
}

/// Whether all of a file stands inside `#ifndef X`, `#define X` and their `#endif`.
fn has_guard(tokens: &[Token], directives: &[Directive]) -> bool {
    let [first, second, .., last] = directives else {
        return false;
    };
    let mut depth = 0;
    let stays_open = directives[..directives.len() - 1].iter().all(|directive| {
        depth += directive.nesting();
        depth > 1 || (depth == 1 && !directive.word(0).starts_with("el"))
    });
    let is_inside = |token: &Token| {
        token.text() == "\n" || (first.place.start..last.place.end).contains(&token.place.start)
    };
    let defines_it =
        first.word(0) == "ifndef" && second.word(0) == "define" && first.word(1) == second.word(1);
    defines_it && stays_open && tokens.iter().all(is_inside)
}

struct Folder<'a> {
    bot: &'a Unfolded,
    /// Each file's one name, whatever path leads to it.
    real_paths: Vec<Option<PathBuf>>,
    /// The files that are being written, one inside another.
    open: Vec<usize>,
    /// Those that a further `#include` would add nothing of.
    is_spent: Vec<bool>,
    is_used: Vec<bool>,
    text: Vec<u8>,
}

impl Folder<'_> {
    fn find(&self, name: &str, beside: Option<&Path>) -> Option<usize> {
        if SUPPLIED.iter().any(|supplied| name.starts_with(supplied)) {
            return None;
        }
        let folders = beside
            .into_iter()
            .chain(self.bot.folders.iter().map(PathBuf::as_path));
        let path = folders
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())?;
        let path = path.canonicalize().ok()?;
        self.real_paths
            .iter()
            .position(|own| own.as_ref() == Some(&path))
    }

    fn line(&mut self, line: &str) {
        self.text.extend(line.bytes().chain([b'\n']));
    }

    /// `is_certain` says that no `#if` stands around this place.
    fn write(&mut self, index: usize, is_certain: bool) {
        if self.is_spent[index] || self.open.contains(&index) {
            return;
        }
        let (path, text) = &self.bot.files[index];
        let tokens = split(text);
        let directives = directives(&tokens);
        let is_once =
            |directive: &Directive| directive.word(0) == "pragma" && directive.word(1) == "once";
        let has_pragma = directives.iter().any(is_once);
        let has_guard = has_guard(&tokens, &directives);
        self.is_spent[index] = is_certain && (has_pragma || has_guard);
        self.is_used[index] = true;
        self.open.push(index);

        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.replace(
            |letter: char| !letter.is_alphanumeric() && !"_-. ".contains(letter),
            "_",
        );
        self.line(&format!("/* ---- {name} ---- */"));
        if has_pragma {
            self.line(&format!(
                "#ifndef FOLDED_FILE_{index}\n#define FOLDED_FILE_{index}"
            ));
        }
        let mut written = 0;
        let mut depth = -i32::from(has_guard);
        for directive in &directives {
            depth += directive.nesting();
            let included = directive.included(text);
            let found = included.and_then(|(name, is_quoted)| {
                self.find(&name, path.parent().filter(|_| is_quoted))
            });
            if found.is_some() || is_once(directive) {
                self.text.extend(&text[written..directive.place.start]);
                written = directive.place.end;
            }
            if let Some(header) = found {
                self.write(header, is_certain && depth == 0);
            }
        }
        self.text.extend(&text[written..]);
        // The last line may have no end, or end in a backslash.
        self.line("\n");
        if has_pragma {
            self.line("#endif");
        }
        self.open.pop();
    }
}

pub(super) fn fold(bot: &Unfolded) -> Folded {
    let mut folder = Folder {
        bot,
        real_paths: bot
            .files
            .iter()
            .map(|file| file.0.canonicalize().ok())
            .collect(),
        open: Vec::new(),
        is_spent: vec![false; bot.files.len()],
        is_used: vec![false; bot.files.len()],
        text: Vec::new(),
    };
    for flag in &bot.macros {
        if let Some(definition) = flag.strip_prefix("-D") {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            // As for the compiler, a value ends with its line.
            folder.line(&format!(
                "#define {name} {}",
                value.lines().next().unwrap_or_default()
            ));
        } else if let Some(name) = flag.strip_prefix("-U") {
            folder.line(&format!("#undef {name}"));
        }
    }
    for source in 0..bot.source_count {
        folder.write(source, true);
    }
    Folded {
        files: folder.is_used.iter().filter(|&&is_used| is_used).count(),
        text: folder.text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines of code of these files when folded. The first is the source.
    fn folded(files: &[(&str, &str)], macros: &[&str]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let write = |(name, text): &(&str, &str)| {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, text).unwrap();
            (path, text.as_bytes().to_vec())
        };
        let bot = Unfolded {
            files: files.iter().map(write).collect(),
            source_count: 1,
            macros: macros.iter().map(|flag| flag.to_string()).collect(),
            folders: vec![folder.path().join("lib")],
        };
        let text = String::from_utf8(fold(&bot).text).unwrap();
        let is_code = |line: &&str| !line.is_empty() && !line.starts_with("/* ----");
        text.lines()
            .map(str::trim)
            .filter(is_code)
            .map(String::from)
            .collect()
    }

    #[test]
    fn a_guarded_header_is_written_once_by_whatever_path() {
        let files = [
            (
                "bot.cpp",
                "#include \"lib/a.h\"\n#include <b.h>\n#include <vector>\nmain",
            ),
            (
                "lib/a.h",
                "#ifndef A\n#define A\n#include \"b.h\"\na\n#endif // A\n",
            ),
            (
                "lib/b.h",
                "#ifndef B\n#define B\n# include \"../lib/a.h\"\nb\n#endif",
            ),
        ];
        let expected = "#define N 2|#define F 1|#ifndef A|#define A|#ifndef B|#define B|b|#endif|a|#endif // A|#include <vector>|main";
        assert_eq!(folded(&files, &["-DN=2", "-DF"]).join("|"), expected);
    }

    #[test]
    fn a_header_under_a_condition_is_written_again() {
        let files = [
            (
                "bot.cpp",
                "#if X\r\n#include \"a.h\"\r\n#endif\r\n#include \"a.h\"\r\n#include \"a.h\"",
            ),
            ("a.h", "#pragma once\na"),
        ];
        let once = "#ifndef FOLDED_FILE_1|#define FOLDED_FILE_1|a|#endif";
        assert_eq!(
            folded(&files, &[]).join("|"),
            format!("#if X|{once}|#endif|{once}")
        );
    }

    #[test]
    fn comments_strings_and_botzones_libraries_stay() {
        let source =
            "// #include \"a.h\"\nR\"(\n#include \"a.h\"\n)\"\n#include \"jsoncpp/json.h\"";
        let files = [
            ("bot.cpp", source),
            ("a.h", "a"),
            ("jsoncpp/json.h", "json"),
        ];
        assert_eq!(folded(&files, &[]).join("\n"), source);
    }
}
