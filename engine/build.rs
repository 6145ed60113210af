//! Folds the crate into one source file, which the bundler takes from `SOURCE`.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The file's code with its modules inlined, and without comments, indentation or tests.
fn fold(file: &Path, out: &mut String) {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let folder = file.parent().expect("a source file is in a folder");
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    while let Some(line) = lines.next() {
        let module = line
            .strip_suffix(';')
            .and_then(|line| line.trim_start_matches("pub(crate) ").trim_start_matches("pub ").strip_prefix("mod "));
        match module {
            _ if line == "#[cfg(test)]" => {
                assert!(lines.next().is_some_and(|next| next.ends_with("mod tests;")), "{}", file.display())
            }
            Some("source") => {}
            None if line.contains("::source::") => {}
            Some(name) => {
                let flat = folder.join(name).with_extension("rs");
                out.push_str(&line.replace(';', " {\n"));
                fold(&if flat.exists() { flat } else { folder.join(name).join("mod.rs") }, out);
                out.push_str("}\n");
            }
            None => out.extend([line, "\n"]),
        }
    }
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    let mut source = String::new();
    fold(Path::new("src/lib.rs"), &mut source);
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("engine.rs"), source).expect("OUT_DIR is writable");
}
