//! A bot's C or C++ source, built as Botzone builds it.

use super::files::hash;
use evalsmith_engine::{Error, ErrorKind};
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// The lines of the compiler's complaint that are shown.
const SHOWN_LINES: usize = 12;
/// The variable through which a build that was made for tuning gets its numbers.
pub(super) const VALUES_VARIABLE: &str = "EVALSMITH_VALUES";

/// Whether a command's first word is a file to compile.
pub(crate) fn is_source(word: &str) -> bool {
    let extension = Path::new(word).extension().unwrap_or_default();
    ["c", "cc", "cpp", "cxx", "c++"]
        .iter()
        .any(|own| extension.eq_ignore_ascii_case(own))
}

/// Whether a later word of such a command is for the compiler, and not for the bot.
pub(super) fn is_compiler_flag(word: &str) -> bool {
    ["-D", "-U", "-I", "-O", "-std="]
        .iter()
        .any(|flag| word.len() > flag.len() && word.starts_with(flag))
}

/// A program that has been built. It is removed when it is dropped.
pub(crate) struct Build {
    folder: TempDir,
    /// The hashes of the user's own headers that went into it.
    pub(super) headers: Vec<String>,
}

impl Build {
    pub(super) fn executable(&self) -> PathBuf {
        self.folder
            .path()
            .join("bot")
            .with_extension(env::consts::EXE_EXTENSION)
    }
}

/// A source file, and how to compile it.
#[derive(Clone)]
pub(super) struct Source {
    path: PathBuf,
    /// Bytes, since comments come in every encoding.
    text: Vec<u8>,
    flags: Vec<String>,
    /// Where relative paths among the flags count from.
    dir: PathBuf,
}

fn contains(text: &[u8], part: &str) -> bool {
    text.windows(part.len())
        .any(|window| window == part.as_bytes())
}

/// Whether a line is the `#define` of a plain macro of this name.
fn defines(line: &[u8], name: &str) -> bool {
    let rest = || {
        line.trim_ascii_start()
            .strip_prefix(b"#")?
            .trim_ascii_start()
            .strip_prefix(b"define")
    };
    let after = rest().and_then(|rest| rest.trim_ascii_start().strip_prefix(name.as_bytes()));
    after.is_some_and(|after| after.first().is_none_or(u8::is_ascii_whitespace))
}

impl Source {
    pub(super) fn read(path: PathBuf, flags: Vec<String>, dir: PathBuf) -> Result<Source, Error> {
        let text = fs::read(&path).map_err(|error| Error::io(path.display(), error))?;
        let path = std::path::absolute(&path).map_err(|error| Error::io(path.display(), error))?;
        Ok(Source {
            path,
            text,
            flags,
            dir,
        })
    }

    /// Whether it seems to read Botzone's JSON.
    pub(super) fn mentions_json(&self) -> bool {
        contains(&self.text, "requests")
    }

    pub(super) fn has_define(&self, name: &str) -> bool {
        self.text
            .split(|&byte| byte == b'\n')
            .any(|line| defines(line, name))
    }

    /// The same source with other values in these macros, after `preamble`.
    fn with_defines(&self, preamble: &str, values: &[(&str, String)]) -> Source {
        let mut text = preamble.as_bytes().to_vec();
        // A byte-order mark may only open a file.
        let own = self
            .text
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(&self.text);
        for line in own.split_inclusive(|&byte| byte == b'\n') {
            text.extend(line);
            // The user's line stays, since it may open a comment.
            if let Some((name, value)) = values.iter().find(|value| defines(line, value.0)) {
                text.extend(format!("\n#undef {name}\n#define {name} ({value})\n").bytes());
            }
        }
        Source {
            text,
            ..self.clone()
        }
    }

    /// Builds it with these values in its macros.
    pub(super) fn build_with(&self, values: &[(&str, String)]) -> Result<Build, Error> {
        self.with_defines("", values).compile(true)
    }

    /// Builds it so that these macros, whole numbers or not, are read from [`VALUES_VARIABLE`] when it starts.
    /// That fails if the compiler needs one, as it does an array's length.
    pub(super) fn build_for_tuning(&self, names: &[(&str, bool)]) -> Result<Build, Error> {
        let preamble = format!(
            "#include <stdlib.h>\nstatic double evalsmith_values[{0}];\n\
             __attribute__((constructor(101))) static void evalsmith_read_values(void) {{\n\
             char *rest = getenv(\"{VALUES_VARIABLE}\");\n\
             for (int i = 0; i < {0}; i++) evalsmith_values[i] = strtod(rest, &rest);\n}}\n",
            names.len()
        );
        let value = |(index, &(name, is_whole))| {
            (
                name,
                format!(
                    "({})evalsmith_values[{index}]",
                    if is_whole { "int" } else { "double" }
                ),
            )
        };
        let mut source = self.with_defines(
            &preamble,
            &names.iter().enumerate().map(value).collect::<Vec<_>>(),
        );
        // An array whose length is no constant would build, and then behave otherwise.
        source.flags.push("-Werror=vla".to_string());
        source.compile(true)
    }

    pub(super) fn build(&self) -> Result<Build, Error> {
        self.compile(false)
    }

    fn compile(&self, is_changed: bool) -> Result<Build, Error> {
        let failed = |error| Error::io("the folder for building the bot", error);
        let mut build = Build {
            folder: TempDir::with_prefix("evalsmith-").map_err(failed)?,
            headers: Vec::new(),
        };
        let (scratch, own_folder) = (
            build.folder.path(),
            self.path.parent().unwrap_or(Path::new("")),
        );
        let path = if is_changed {
            scratch.join("source")
        } else {
            self.path.clone()
        };
        if is_changed {
            fs::write(&path, &self.text).map_err(failed)?;
        }
        let is_c = self
            .path
            .extension()
            .is_some_and(|extension| extension == "c");
        let (variable, usual, language) = if is_c {
            ("CC", "gcc", "c")
        } else {
            ("CXX", "g++", "c++")
        };
        let compiler = env::var_os(variable).unwrap_or(usual.into());
        let mut command = Command::new(&compiler);
        command
            .current_dir(&self.dir)
            .stdin(Stdio::null())
            .args(["-D_BOTZONE_ONLINE", "-O2"]);
        #[cfg(target_arch = "x86_64")]
        command.args(is_x86_feature_detected!("avx").then_some("-mavx"));
        command
            .args((!is_c).then_some("-std=c++17"))
            .args(&self.flags)
            .arg("-iquote")
            .arg(own_folder);
        command
            .arg("-MMD")
            .arg("-MF")
            .arg(scratch.join("headers"))
            .arg("-o")
            .arg(build.executable());
        let [before, after] = self.json_library(scratch, own_folder).map_err(failed)?;
        command
            .args(before)
            .args(["-x", language])
            .arg(&path)
            .args(after)
            .args(["-lpthread", "-lm"]);
        let output = command.output().map_err(|error| {
            let cause = format!(
                "cannot start {}: {error}; install it, or name a compiler in {variable}",
                compiler.display()
            );
            Error::at(self.name(), cause)
        })?;
        if !output.status.success() {
            return Err(self.complaint(&String::from_utf8_lossy(&output.stderr)));
        }
        let listed = fs::read_to_string(scratch.join("headers"))
            .unwrap_or_default()
            .replace("\\ ", "\0");
        let files = listed
            .split_whitespace()
            .map(|word| self.dir.join(word.replace('\0', " ")));
        let headers =
            files.filter(|file| *file != path && !file.starts_with(scratch) && file.is_file());
        build.headers = headers.map(|file| hash(&file)).collect::<Result<_, _>>()?;
        Ok(build)
    }

    /// Botzone links every bot with JsonCpp. These are the arguments, before the source and after it, that do so here.
    fn json_library(
        &self,
        scratch: &Path,
        own_folder: &Path,
    ) -> std::io::Result<[Vec<OsString>; 2]> {
        if !contains(&self.text, "jsoncpp/json.h") {
            return Ok(Default::default());
        }
        if let Ok(header) = fs::read(own_folder.join("jsoncpp/json.h")) {
            // The header that Botzone hands out includes the library's source.
            if contains(&header, "jsoncpp.cpp\"") {
                return Ok(Default::default());
            }
            let library = ["jsoncpp.cpp", "jsoncpp/jsoncpp.cpp"].map(|name| own_folder.join(name));
            return Ok([
                Vec::from_iter(
                    library
                        .into_iter()
                        .find(|path| path.is_file())
                        .map(Into::into),
                ),
                Vec::new(),
            ]);
        }
        fs::create_dir(scratch.join("jsoncpp"))?;
        fs::write(scratch.join("jsoncpp/json.h"), "#include <json/json.h>\n")?;
        Ok([
            vec!["-I".into(), scratch.into(), "-I/usr/include/jsoncpp".into()],
            vec!["-ljsoncpp".into()],
        ])
    }

    fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string()
    }

    fn complaint(&self, output: &str) -> Error {
        let first_error = output
            .lines()
            .position(|line| line.contains("error"))
            .unwrap_or(0);
        let shown: Vec<&str> = output.lines().skip(first_error).take(SHOWN_LINES).collect();
        let advice = if output.contains("json/json.h") || output.contains("-ljsoncpp") {
            "\nInstall JsonCpp (libjsoncpp-dev on Debian), or put Botzone's jsoncpp folder and jsoncpp.cpp beside the source"
        } else {
            ""
        };
        Error::at(
            self.name(),
            format!("it does not compile:\n{}{advice}", shown.join("\n")),
        )
        .with_kind(ErrorKind::Input)
    }
}

#[test]
fn only_the_named_macro_is_found() {
    assert!(defines(b" # define\tW 3 // weight\r", "W") && defines(b"#define W", "W"));
    assert!(
        !defines(b"#define W2 3", "W")
            && !defines(b"#define W(x) x", "W")
            && !defines(b"// #define W 3", "W")
    );
}
