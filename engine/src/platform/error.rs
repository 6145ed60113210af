use std::fmt;

/// What went wrong and where, worded for the user. Every evalsmith library returns this type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What sort of thing went wrong, for a caller that acts on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A file, position, recipe or setting is not valid.
    Input,
    /// The arguments of a call or a command do not go together.
    Usage,
    /// A file or a connection cannot be read or written.
    Io,
    /// Going on would lose or spoil earlier work, or that of another run.
    Conflict,
    /// An outside program failed.
    Program,
    /// This machine is out of memory or threads.
    Resource,
    /// The caller ended the work.
    Cancelled,
}

impl Error {
    /// An error in the input, with this cause.
    pub fn new<T: Into<String>>(cause: T) -> Error {
        Error {
            kind: ErrorKind::Input,
            message: cause.into(),
        }
    }

    /// An error in the input at a place, such as a file and line.
    pub fn at<P: fmt::Display, C: fmt::Display>(place: P, cause: C) -> Error {
        Error::new(format!("{place}: {cause}"))
    }

    /// An error in reading or writing the file or address at `place`.
    pub fn io<P: fmt::Display, C: fmt::Display>(place: P, cause: C) -> Error {
        Error::at(place, cause).with_kind(ErrorKind::Io)
    }

    /// An error in the arguments.
    pub fn usage<T: Into<String>>(cause: T) -> Error {
        Error::new(cause).with_kind(ErrorKind::Usage)
    }

    /// The error of a call that was cancelled.
    pub fn cancelled() -> Error {
        Error::new("interrupted").with_kind(ErrorKind::Cancelled)
    }

    /// The same message with another kind.
    pub fn with_kind(self, kind: ErrorKind) -> Error {
        Error { kind, ..self }
    }

    /// The same error, with a place before its message.
    pub fn context<P: fmt::Display>(self, place: P) -> Error {
        Error::at(place, self.message).with_kind(self.kind)
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
