use evalsmith_engine::CancelToken;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// Something to read, and how far to trust it.
#[derive(Clone, Debug)]
pub struct Input {
    /// A file, a folder, or `-` for standard input.
    pub path: PathBuf,
    /// The name of a [`Format`](crate::Format), in place of recognising it.
    pub format: Option<String>,
    /// The number of moves after which results are trusted, in place of the archive's own default.
    pub trust_from: Option<usize>,
    /// How much its positions count in a fit.
    pub weight: f32,
    /// The encoding of its text, such as `gbk`, where no byte-order mark tells it. The default is UTF-8.
    pub encoding: Option<String>,
    /// Ends the reading with an error once it is cancelled.
    pub cancel: CancelToken,
    /// Set if it is read once for each of several variants.
    pub sorting: Option<Sorting>,
    pub(crate) bytes: Option<Cow<'static, [u8]>>,
}

/// What the user has said of the games in an input. The files say the rest.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// The game's name.
    pub game: Option<String>,
    /// The size of the board.
    pub size: Option<usize>,
    /// The rule.
    pub rule: Option<String>,
}

/// Gives each file of a mixed input to one of several readings.
#[derive(Clone, Debug)]
pub struct Sorting {
    /// As it was given to [`survey`](crate::survey).
    pub wanted: Wanted,
    /// The variants that are read. The first also gets the files that are for none of them.
    pub variants: Vec<String>,
}

impl Input {
    /// The file or folder at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Input {
        Input {
            path: path.into(),
            format: None,
            trust_from: None,
            weight: 1.0,
            encoding: None,
            sorting: None,
            cancel: CancelToken::default(),
            bytes: None,
        }
    }

    /// An archive that is part of the program.
    pub fn built_in(name: &str, bytes: &'static [u8]) -> Input {
        Input {
            bytes: Some(bytes.into()),
            ..Input::new(name)
        }
    }

    /// Games that are at hand as text.
    pub fn text(name: &str, text: String) -> Input {
        Input::bytes(name, text.into_bytes())
    }

    /// The contents of a file that are at hand.
    pub fn bytes(name: &str, bytes: Vec<u8>) -> Input {
        Input {
            bytes: Some(bytes.into()),
            ..Input::new(name)
        }
    }

    /// Whether it is part of the program, and so no file.
    pub fn is_built_in(&self) -> bool {
        self.bytes.is_some()
    }

    /// The path, if this is a plain file that can be opened more than once.
    pub fn file(&self) -> Option<&Path> {
        (self.bytes.is_none() && self.path != Path::new("-") && self.path.is_file())
            .then_some(&self.path)
    }

    /// The last part of the path. Stored files keep this, since they hold no absolute path.
    pub fn name(&self) -> String {
        let named = if self.path.file_name().is_some() {
            Ok(self.path.clone())
        } else {
            self.path.canonicalize()
        };
        named
            .ok()
            .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
            .unwrap_or_default()
    }
}
