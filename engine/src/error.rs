use std::fmt;

/// What went wrong and where, worded for the user. Every evalsmith library returns this type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    /// An error with this cause.
    pub fn new<T: Into<String>>(cause: T) -> Error {
        Error(cause.into())
    }

    /// An error at a place, such as a file and line.
    pub fn at<P: fmt::Display, C: fmt::Display>(place: P, cause: C) -> Error {
        Error(format!("{place}: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
