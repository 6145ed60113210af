use super::copies;
use evalsmith_engine::Error;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// A file that gets its name only when it is whole. Until then, an earlier file of that name stays as it was.
/// After that, an earlier file that differs is kept as `NAME.1`, `NAME.2` and so on.
pub struct Output {
    path: PathBuf,
    /// The temporary file and the one it becomes. A pipe or a device has none, and is written directly.
    rename: Option<(PathBuf, PathBuf)>,
    file: BufWriter<File>,
    keeps_earlier: bool,
}

impl Output {
    /// Starts the file. It has the mode of any earlier one, and a read-only one is refused.
    pub fn create(path: &Path) -> Result<Output, Error> {
        if path.is_dir()
            || path
                .as_os_str()
                .to_string_lossy()
                .ends_with(std::path::is_separator)
        {
            return Err(Error::io(
                path.display(),
                "cannot write it: it names a folder, and a file is needed",
            ));
        }
        if path.file_name().is_none() {
            return Err(Error::io(
                format!("{path:?}"),
                "cannot write it: it names no file",
            ));
        }
        let earlier = path.metadata().ok().filter(fs::Metadata::is_file);
        let mode = earlier.map(|earlier| earlier.permissions());
        if mode.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(Error::io(
                path.display(),
                "cannot write it: it is read-only",
            ));
        }
        let rename = Output::is_file(path).then(|| (Output::temporary(path), Output::target(path)));
        let file = File::create(rename.as_ref().map_or(path, |rename| &rename.0))
            .map_err(|error| Output::failure(path, &error))?;
        if let Some(mode) = mode {
            // A file system that has no modes refuses this.
            let _ = file.set_permissions(mode);
        }
        Ok(Output {
            path: path.to_path_buf(),
            rename,
            file: BufWriter::new(file),
            keeps_earlier: true,
        })
    }

    /// Starts a file that holds all that is of value in the earlier one, such as the next checkpoint. That is not kept.
    pub fn supersede(path: &Path) -> Result<Output, Error> {
        let mut output = Output::create(path)?;
        output.keeps_earlier = false;
        Ok(output)
    }

    /// The name that it is to have.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails now if the file could not be written later, after long work.
    pub fn check(path: &Path) -> Result<(), Error> {
        if Output::is_file(path) || path.is_dir() {
            Output::create(path).map(drop)
        } else {
            Ok(())
        }
    }

    /// The file that writing to `path` replaces, which for a link is the one that it leads to.
    pub(super) fn target(path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_path_buf())
    }

    /// Where this process writes `path` until it is whole.
    pub fn temporary(path: &Path) -> PathBuf {
        Output::beside(
            &Output::target(path),
            &format!("{}.tmp", std::process::id()),
        )
    }

    /// Moves earlier work out of the way, to the first of `PATH.1`, `PATH.2` and so on that is free.
    /// Returns a note that tells the user so.
    pub fn keep_aside(path: &Path) -> Result<String, Error> {
        let kept = copies::free_name(path);
        fs::rename(path, &kept).map_err(|error| Output::failure(&kept, &error))?;
        let (path, kept) = (path.display(), kept.display());
        Ok(format!(
            "starting afresh, since --resume was not given. The unfinished work in {path} is kept as {kept}; \
             to go on with it, give it its old name again and use --resume"
        ))
    }

    /// Whether `path` is, or would be, a plain file.
    pub fn is_file(path: &Path) -> bool {
        path.metadata().map_or(true, |found| found.is_file())
    }

    /// The path with one more extension. Beside a pipe or a device, it is in the folder for temporary files.
    pub fn beside(path: &Path, extension: &str) -> PathBuf {
        let elsewhere = || std::env::temp_dir().join(format!("evalsmith-{}", std::process::id()));
        (if Output::is_file(path) {
            path.to_path_buf()
        } else {
            elsewhere()
        })
        .with_added_extension(extension)
    }

    /// Where to keep the scratch files of the work that ends in `path`. The system's own folder is often memory.
    pub fn scratch_folder(path: &Path) -> PathBuf {
        let scratch = Output::beside(path, "scratch");
        scratch
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."))
            .to_path_buf()
    }

    /// Writes a whole file at once.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
        Output::create(path)?.finish_with(bytes)
    }

    /// Writes the last bytes, and finishes.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<(), Error> {
        self.write_all(bytes)
            .map_err(|error| Output::failure(&self.path, &error))?;
        self.finish()
    }

    /// An error in writing, with the file's name.
    pub fn failure(path: &Path, error: &io::Error) -> Error {
        Error::io(path.display(), format!("cannot write it: {error}"))
    }

    /// Puts the file on disk and gives it its name.
    pub fn finish(mut self) -> Result<(), Error> {
        let mut finish = || {
            self.file.flush()?;
            let Some((temporary, target)) = &self.rename else {
                return Ok(());
            };
            self.file.get_ref().sync_all()?;
            if self.keeps_earlier {
                copies::keep_if_different(target, temporary)?;
            }
            fs::rename(temporary, target)
        };
        finish().map_err(|error| Output::failure(&self.path, &error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Some((temporary, _)) = &self.rename {
            // After `finish` there is nothing left to remove.
            let _ = fs::remove_file(temporary);
        }
    }
}
