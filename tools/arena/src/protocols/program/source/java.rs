//! A bot's Java source.

use super::tokens::{self, Token};
use super::{Build, complaint, does_not_compile, scratch_error, scratch_folder};
use evalsmith_engine::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

/// The names that decide what a source's file has to be called, and what is run.
#[derive(Default)]
struct Names {
    package: String,
    public_class: Option<String>,
    main_class: Option<String>,
}

impl Names {
    fn of(text: &[u8]) -> Names {
        let tokens = tokens::split(text);
        let words: Vec<&str> = tokens.iter().map(Token::text).collect();
        let mut names = Names::default();
        if let ["package", rest @ ..] = &words[..] {
            names.package = rest
                .iter()
                .copied()
                .take_while(|&word| word != ";")
                .collect();
            names.package.push('.');
        }
        let mut depth = 0;
        let mut is_public = false;
        let mut class = None;
        for pair in words.windows(2) {
            match (depth, pair) {
                (_, ["{", _]) => depth += 1,
                (_, ["}", _]) => depth -= 1,
                (0, ["public", _]) => is_public = true,
                (0, ["class", name]) => {
                    class = Some(name.to_string());
                    if is_public && names.public_class.is_none() {
                        names.public_class = class.clone();
                    }
                }
                (1, ["void", "main"]) if names.main_class.is_none() => {
                    names.main_class = class.clone()
                }
                _ => {}
            }
        }
        names
    }
}

/// Compiles it once, so that no turn pays for that.
pub(in crate::protocols::program) fn build_java(path: &Path) -> Result<Build, Error> {
    let text = fs::read(path).map_err(|error| Error::io(path.display(), error))?;
    let text = &tokens::normalised(&text);
    let names = Names::of(text);
    let folder = scratch_folder()?;
    // On Botzone the class is `Main` whatever the file was called, but `javac` wants the two to agree.
    let class = names.public_class.as_deref().unwrap_or("Main");
    let copy = folder.path().join(format!("{class}.java"));
    fs::write(&copy, text).map_err(scratch_error)?;
    // Latin-1 takes any bytes, and so comments in any encoding.
    let encoding = if str::from_utf8(text).is_ok() {
        "UTF-8"
    } else {
        "ISO-8859-1"
    };
    let output = Command::new("javac")
        .stdin(Stdio::null())
        .args(["-encoding", encoding, "-d"])
        .arg(folder.path())
        .arg("-sourcepath")
        .arg(path.parent().unwrap_or(Path::new(".")))
        .arg(&copy)
        .output()
        .map_err(|error| {
            Error::at(
                path.display(),
                format!("cannot start javac: {error}; install a JDK"),
            )
        })?;
    if !output.status.success() {
        let said = complaint(&output).replace(&*copy.to_string_lossy(), &path.to_string_lossy());
        return Err(does_not_compile(path, &said));
    }
    // `javac` has read `CLASSPATH` by itself, which `-cp` would hide from `java`.
    let libraries = std::env::var_os("CLASSPATH").unwrap_or_default();
    let places = [folder.path().to_path_buf()]
        .into_iter()
        .chain(std::env::split_paths(&libraries));
    let class_path = std::env::join_paths(places).map_err(|error| Error::at("CLASSPATH", error))?;
    let main = names.package + names.main_class.as_deref().unwrap_or(class);
    Ok(Build {
        // Botzone has one core, and more collector threads would only add CPU time.
        command: vec![
            "java".into(),
            "-XX:+UseSerialGC".into(),
            "-cp".into(),
            class_path,
            main.into(),
        ],
        headers: Vec::new(),
        folder: Some(folder),
    })
}
