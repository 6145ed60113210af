use evalsmith_engine::CancelToken;
use std::path::{Path, PathBuf};

/// Something to read, and how far to trust it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// A file, a folder, or `-` for standard input.
    pub path: PathBuf,
    /// The name of a [`Format`](crate::Format), in place of recognising it.
    pub format: Option<String>,
    /// The number of moves after which results are trusted, in place of the archive's own default.
    pub trust_from: Option<usize>,
    /// How much its positions count in a fit.
    pub weight: f32,
    /// Ends the reading with an error once it is cancelled.
    pub cancel: CancelToken,
    pub(crate) bytes: Option<&'static [u8]>,
}

impl Input {
    /// The file or folder at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Input {
        Input {
            path: path.into(),
            format: None,
            trust_from: None,
            weight: 1.0,
            cancel: CancelToken::default(),
            bytes: None,
        }
    }

    /// An archive that is part of the program.
    pub fn built_in(name: &str, bytes: &'static [u8]) -> Input {
        Input { bytes: Some(bytes), ..Input::new(name) }
    }

    /// Whether it is part of the program, and so no file.
    #[doc(hidden)]
    pub fn is_built_in(&self) -> bool {
        self.bytes.is_some()
    }

    /// The path, if this is a plain file that can be opened more than once.
    pub fn file(&self) -> Option<&Path> {
        (self.bytes.is_none() && self.path != Path::new("-") && self.path.is_file()).then_some(&self.path)
    }

    /// The last part of the path. Stored files keep this, since they hold no absolute path.
    pub fn name(&self) -> String {
        let named = if self.path.file_name().is_some() { Ok(self.path.clone()) } else { self.path.canonicalize() };
        named.ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned())).unwrap_or_default()
    }
}
