//! A bot's C or C++ sources, built as Botzone builds them, with any other values in their constants.
//!
//! The user's files are never changed. Where a value has to be, they are all copied, each under a `#line` that names
//! the original, and the copies are compiled.

use super::super::files::hash;
use super::constants::{Constant, constants, edited};
use super::folding::Unfolded;
use super::libraries::{self, Libraries};
use super::literals::{number_in_place_of, with_type_of};
use super::tokens::{contains, normalised};
use super::{Build, complaint, does_not_compile, scratch_error, scratch_folder};
use evalsmith_engine::Error;
use std::ffi::OsString;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs, io};

/// The variable through which a build that was made for tuning gets its numbers.
pub(in crate::protocols::program) const VALUES_VARIABLE: &str = "EVALSMITH_VALUES";

/// One of the user's files, as it was when the bot was entered.
struct File {
    path: PathBuf,
    text: Vec<u8>,
    constants: Vec<Constant>,
}

/// A bot's files, and how to compile them.
pub(in crate::protocols::program) struct Source {
    /// The sources, and then the headers that they include.
    files: Vec<File>,
    source_count: usize,
    header_hashes: Vec<String>,
    flags: Vec<String>,
    /// Where relative paths among the flags count from.
    dir: PathBuf,
}

/// A value that is being tuned.
enum Tuned {
    /// A number, as C writes it.
    Fixed(String),
    /// One of the numbers in [`VALUES_VARIABLE`].
    Read { index: usize, is_whole: bool },
}

impl Tuned {
    fn in_place_of(&self, old: &str) -> String {
        match self {
            Tuned::Fixed(number) => number_in_place_of(old, number),
            Tuned::Read { index, is_whole } => {
                let example = number_in_place_of(old, if *is_whole { "1" } else { "0.5" });
                format!("((__typeof__({example}))evalsmith_values[{index}])")
            }
        }
    }
}

impl File {
    fn read(path: &Path) -> Result<File, Error> {
        let failed = |error| Error::io(path.display(), error);
        let text = normalised(&fs::read(path).map_err(failed)?);
        Ok(File {
            path: std::path::absolute(path).map_err(failed)?,
            constants: constants(&text),
            text,
        })
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn write_copy(&self, scratch: &Path, edits: Vec<(Range<usize>, String)>) -> io::Result<()> {
        let copy = copy_of(&self.path, scratch);
        let name = self
            .path
            .to_string_lossy()
            .replace('\\', "\\\\")
            .replace('"', "\\\"");
        let mut text = format!("#line 1 \"{name}\"\n").into_bytes();
        text.extend(edited(&self.text, edits));
        fs::create_dir_all(copy_of(self.folder(), scratch))?;
        fs::write(copy, text)
    }
}

/// Where the copy of an absolute path goes. The copies lie as the originals do, so they include each other.
fn copy_of(path: &Path, scratch: &Path) -> PathBuf {
    let mut inside = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => inside.push(name),
            Component::ParentDir => _ = inside.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    scratch.join("copies").join(inside)
}

/// The name and the value of a flag such as `-DITER=2000`.
fn definition(flag: &str) -> Option<(&str, &str)> {
    let text = flag.strip_prefix("-D")?;
    Some(text.split_once('=').unwrap_or((text, "1")))
}

/// The code that reads so many numbers before the bot's own starts.
fn reader_of_values(count: usize) -> String {
    format!(
        "#include <stdlib.h>\nstatic double evalsmith_values[{count}];\n\
         __attribute__((constructor(101))) static void evalsmith_read_values(void) {{\n\
         char *rest = getenv(\"{VALUES_VARIABLE}\");\n\
         for (int i = 0; i < {count}; i++) evalsmith_values[i] = strtod(rest, &rest);\n}}\n"
    )
}

impl Source {
    pub(crate) fn read(paths: &[PathBuf], flags: Vec<String>, dir: &Path) -> Result<Source, Error> {
        let mut source = Source {
            files: paths
                .iter()
                .map(|path| File::read(path))
                .collect::<Result<_, _>>()?,
            source_count: paths.len(),
            header_hashes: Vec::new(),
            flags,
            dir: std::path::absolute(dir).map_err(|error| Error::io(dir.display(), error))?,
        };
        for path in source.headers()? {
            source.header_hashes.push(hash(&path)?);
            source.files.push(File::read(&path)?);
        }
        Ok(source)
    }

    fn sources(&self) -> &[File] {
        &self.files[..self.source_count]
    }

    /// The headers that are not the system's, as the compiler lists them. If it fails, so will the build.
    fn headers(&self) -> Result<Vec<PathBuf>, Error> {
        let scratch = scratch_folder()?;
        let mut arguments: Vec<OsString> = self.flags.iter().map(Into::into).collect();
        arguments.extend(self.libraries(scratch.path())?.includes);
        arguments.extend(["-MM", "-x", self.language()].map(Into::into));
        arguments.extend(self.sources().iter().map(|file| file.path.clone().into()));
        let output = self.run_compiler(arguments)?;
        // It writes a rule for `make`.
        let rule = String::from_utf8_lossy(&output.stdout)
            .replace("\\ ", "\0")
            .replace("\\#", "#")
            .replace("$$", "$");
        let is_source = |path: &Path| self.sources().iter().any(|file| file.path == path);
        Ok(rule
            .split_ascii_whitespace()
            .map(|word| self.dir.join(word.replace('\0', " ")))
            .filter(|path| path.is_file() && !is_source(path) && !path.starts_with(scratch.path()))
            .collect())
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// The files and macros as the compiler gets them.
    pub(super) fn unfolded(&self) -> Unfolded {
        let file = |file: &File| (file.path.clone(), edited(&file.text, self.edits(file, &[])));
        let flags = self.typed_flags(&[]);
        let named = self.flags.iter().filter_map(|flag| flag.strip_prefix("-I"));
        let mut folders = vec![self.files[0].folder().to_path_buf()];
        folders.extend(named.map(|folder| self.dir.join(folder)));
        Unfolded {
            files: self.files.iter().map(file).collect(),
            source_count: self.source_count,
            macros: flags
                .iter()
                .map(|flag| flag.to_string_lossy().into_owned())
                .collect(),
            folders,
        }
    }

    /// Whether it seems to read Botzone's JSON.
    pub(crate) fn mentions_json(&self) -> bool {
        self.files
            .iter()
            .any(|file| contains(&file.text, "requests"))
    }

    fn constants_called(&self, name: &str) -> impl Iterator<Item = &Constant> {
        let all = self.files.iter().flat_map(|file| &file.constants);
        all.filter(move |constant| constant.name == name)
    }

    pub(crate) fn has_constant(&self, name: &str) -> bool {
        self.constants_called(name).next().is_some()
    }

    /// Whether it is a variable whose type would cut a fraction off.
    pub(crate) fn is_whole(&self, name: &str) -> bool {
        self.constants_called(name)
            .any(|constant| constant.is_whole)
    }

    pub(crate) fn build(&self) -> Result<Build, Error> {
        self.compile(&[])
    }

    /// Builds it with these numbers in its constants.
    pub(crate) fn build_with(&self, values: &[(&str, String)]) -> Result<Build, Error> {
        let fixed = values
            .iter()
            .map(|(name, number)| (*name, Tuned::Fixed(number.clone())));
        self.compile(&fixed.collect::<Vec<_>>())
    }

    /// Builds it so that these constants, whole numbers or not, are read from [`VALUES_VARIABLE`] when it starts.
    /// That fails if the compiler needs one, as it does an array's length.
    pub(crate) fn build_for_tuning(&self, names: &[(&str, bool)]) -> Result<Build, Error> {
        let read = |(index, &(name, is_whole))| (name, Tuned::Read { index, is_whole });
        self.compile(&names.iter().enumerate().map(read).collect::<Vec<_>>())
    }

    /// What has to change in a file: the tuned constants, and each `#define` that would win over a `-D`.
    fn edits(&self, file: &File, tuned: &[(&str, Tuned)]) -> Vec<(Range<usize>, String)> {
        let mut edits = Vec::new();
        for constant in &file.constants {
            let definitions = self.flags.iter().filter_map(|flag| definition(flag));
            let given = definitions.rev().find(|(name, _)| *name == constant.name);
            if let Some((_, value)) = tuned.iter().find(|(name, _)| *name == constant.name) {
                edits.push((constant.place.clone(), value.in_place_of(&constant.value)));
                if let (Tuned::Read { .. }, Some(keyword)) = (value, &constant.constexpr) {
                    edits.push((keyword.clone(), "const".to_string()));
                }
            } else if let Some((_, value)) = given.filter(|_| constant.is_macro) {
                edits.push((constant.place.clone(), with_type_of(&constant.value, value)));
            }
        }
        edits
    }

    /// The user's flags. A `-D` gets the type that the source gives its macro, and gives way to a tuned value.
    fn typed_flags(&self, tuned: &[(&str, Tuned)]) -> Vec<OsString> {
        let typed = |flag: &String| {
            let Some((name, value)) = definition(flag) else {
                return Some(flag.into());
            };
            if tuned.iter().any(|(own, _)| *own == name) {
                return None;
            }
            let own = self
                .constants_called(name)
                .find(|constant| constant.is_macro);
            let old = own.map_or("", |constant| &constant.value);
            Some(format!("-D{name}={}", with_type_of(old, value)).into())
        };
        self.flags.iter().filter_map(typed).collect()
    }

    /// Writes the changed files, and returns the flags that find them ahead of the originals.
    fn write_copies(&self, tuned: &[(&str, Tuned)], scratch: &Path) -> io::Result<Vec<OsString>> {
        for file in &self.files {
            file.write_copy(scratch, self.edits(file, tuned))?;
        }
        let mut flags: Vec<OsString> = Vec::new();
        for folder in self.flags.iter().filter_map(|flag| flag.strip_prefix("-I")) {
            flags.extend(["-I".into(), copy_of(&self.dir.join(folder), scratch).into()]);
        }
        flags.extend([
            "-iquote".into(),
            copy_of(self.files[0].folder(), scratch).into(),
        ]);
        if tuned
            .iter()
            .any(|(_, value)| matches!(value, Tuned::Read { .. }))
        {
            let reader = scratch.join("values.h");
            fs::write(&reader, reader_of_values(tuned.len()))?;
            // An array whose length is no constant would build, and then behave otherwise.
            flags.extend(["-include".into(), reader.into(), "-Werror=vla".into()]);
        }
        Ok(flags)
    }

    fn compile(&self, tuned: &[(&str, Tuned)]) -> Result<Build, Error> {
        let folder = scratch_folder()?;
        let scratch = folder.path();
        let executable = scratch
            .join("bot")
            .with_extension(env::consts::EXE_EXTENSION);
        let mut arguments = Vec::new();
        let mut paths: Vec<PathBuf> = self
            .sources()
            .iter()
            .map(|file| file.path.clone())
            .collect();
        if self
            .files
            .iter()
            .any(|file| !self.edits(file, tuned).is_empty())
        {
            arguments = self.write_copies(tuned, scratch).map_err(scratch_error)?;
            paths = paths.iter().map(|path| copy_of(path, scratch)).collect();
        }
        let libraries = self.libraries(scratch)?;
        arguments.extend(self.typed_flags(tuned));
        arguments.extend(libraries.includes);
        arguments.extend(["-o".into(), executable.clone().into()]);
        arguments.extend(["-x", self.language()].map(Into::into));
        arguments.extend(paths.into_iter().map(Into::into));
        let is_listed = |object: &OsString| self.sources().iter().any(|file| file.path == *object);
        arguments.extend(
            libraries
                .objects
                .into_iter()
                .filter(|object| !is_listed(object)),
        );
        arguments.extend(["-lpthread", "-lm"].map(Into::into));

        let output = self.run_compiler(arguments)?;
        if !output.status.success() {
            let mut said = complaint(&output);
            if let Some(advice) = libraries::advice(&said) {
                said += &format!("\n{advice}");
            }
            return Err(does_not_compile(&self.files[0].path, &said));
        }
        Ok(Build {
            command: vec![executable.into()],
            headers: self.header_hashes.clone(),
            folder: Some(folder),
        })
    }

    fn libraries(&self, scratch: &Path) -> Result<Libraries, Error> {
        let texts = self.files.iter().flat_map(|file| &file.text);
        let text: Vec<u8> = texts.copied().collect();
        Libraries::of(&text, self.files[0].folder(), scratch).map_err(scratch_error)
    }

    /// C files beside C++ ones are taken as C++, as `g++` takes them.
    pub(super) fn is_c(&self) -> bool {
        let is_c = |file: &File| {
            file.path
                .extension()
                .is_some_and(|extension| extension == "c")
        };
        self.sources().iter().all(is_c)
    }

    fn language(&self) -> &'static str {
        if self.is_c() { "c" } else { "c++" }
    }

    /// Runs the compiler with Botzone's flags, and then these.
    fn run_compiler(&self, arguments: Vec<OsString>) -> Result<Output, Error> {
        let (variable, usual) = if self.is_c() {
            ("CC", "gcc")
        } else {
            ("CXX", "g++")
        };
        let compiler = env::var_os(variable).unwrap_or(usual.into());
        let mut command = Command::new(&compiler);
        command.current_dir(&self.dir).stdin(Stdio::null());
        command.args(["-D_BOTZONE_ONLINE", "-O2"]);
        #[cfg(target_arch = "x86_64")]
        command.args(is_x86_feature_detected!("avx").then_some("-mavx"));
        command.args((!self.is_c()).then_some("-std=c++17"));
        command
            .args(arguments)
            .arg("-iquote")
            .arg(self.files[0].folder());
        command.output().map_err(|error| {
            let name = self.files[0].path.file_name().unwrap_or_default();
            let compiler = compiler.display();
            let cause = format!(
                "cannot start {compiler}: {error}; install it, or name a compiler in {variable}"
            );
            Error::at(name.display(), cause)
        })
    }
}
