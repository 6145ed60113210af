//! Folds the crate into source text, from which the bundler makes one file: the common part, and a part for each game.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// A line that ends so stays out of a bundle, with any module that it declares.
const LEFT_OUT: &str = "// not bundled";
/// Each folder in this one is a game.
const GAMES: &str = "src/games";

/// A run of the folded text, and the module of the game that it belongs to, if any.
struct Part {
    game: Option<String>,
    text: String,
}

/// Appends the file's code with its modules inlined, and without comments, indentation or tests.
fn fold(file: &Path, parts: &mut Vec<Part>) {
    let text =
        fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let folder = file.parent().expect("a source file is in a folder");
    let write = |parts: &mut Vec<Part>, line: &str| {
        parts
            .last_mut()
            .expect("there is a part")
            .text
            .extend([line, "\n"])
    };
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    while let Some(line) = lines.next() {
        let module = line.strip_suffix(';').and_then(|line| {
            line.trim_start_matches("pub(crate) ")
                .trim_start_matches("pub ")
                .strip_prefix("mod ")
        });
        match module {
            _ if line == "#[cfg(test)]" => {
                assert!(
                    lines
                        .next()
                        .is_some_and(|next| next.ends_with("mod tests;")),
                    "{}",
                    file.display()
                )
            }
            _ if line.ends_with(LEFT_OUT) => {}
            Some(name) => {
                let flat = folder.join(name).with_extension("rs");
                let is_game = folder == Path::new(GAMES) && !flat.exists();
                parts.extend(is_game.then(|| Part {
                    game: Some(name.to_string()),
                    text: String::new(),
                }));
                write(parts, &line.replace(';', " {"));
                fold(
                    &if flat.exists() {
                        flat
                    } else {
                        folder.join(name).join("mod.rs")
                    },
                    parts,
                );
                write(parts, "}");
                parts.extend(is_game.then(|| Part {
                    game: None,
                    text: String::new(),
                }));
            }
            None => write(parts, line),
        }
    }
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    let mut parts = vec![Part {
        game: None,
        text: String::new(),
    }];
    fold(Path::new("src/lib.rs"), &mut parts);
    let mut list = String::from("&[\n");
    for Part { game, text } in &parts {
        writeln!(list, "({game:?}, {text:?}),").expect("a string takes any text");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("parts.rs"), list + "]").expect("OUT_DIR is writable");
}
