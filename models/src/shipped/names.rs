//! Whether a name that the user gave is a file, or something that evalsmith brings along.

use evalsmith_engine::Error;
use std::path::Path;

/// Before a name, it says that no file is meant.
pub const SHIPPED_PREFIX: &str = "shipped:";

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named<'a> {
    /// One of the known names, without any prefix.
    Shipped(&'a str),
    /// A path, which need not exist.
    File(&'a Path),
}

impl<'a> Named<'a> {
    /// Decides between the `known` names of some `kind`, such as "model" or "recipe", and a file. A name that could
    /// be either is refused, with the spelling of each. A folder is no such clash.
    ///
    /// ```
    /// use evalsmith_models::Named;
    /// use std::path::Path;
    ///
    /// let named = |name| Named::of(Path::new(name), "recipe", &["buro", "edax"]);
    /// assert_eq!(named("shipped:edax")?, Named::Shipped("edax"));
    /// assert_eq!(named("./edax")?, Named::File(Path::new("./edax")));
    /// # Ok::<(), evalsmith_engine::Error>(())
    /// ```
    pub fn of(name: &'a Path, kind: &str, known: &[&str]) -> Result<Named<'a>, Error> {
        let text = name.to_str().unwrap_or_default();
        if let Some(bare) = text.strip_prefix(SHIPPED_PREFIX) {
            if !known.contains(&bare) {
                return Err(Error::usage(format!(
                    "{text}: there is no such shipped {kind}; there are {}",
                    known.join(", ")
                )));
            }
            return Ok(Named::Shipped(bare));
        }
        if !known.contains(&text) {
            return Ok(Named::File(name));
        }
        if name.exists() && !name.is_dir() {
            return Err(Error::usage(format!(
                "{text} is both a file here and a shipped {kind}; write ./{text} for the file, \
                 or {SHIPPED_PREFIX}{text} for the other"
            )));
        }
        Ok(Named::Shipped(text))
    }

    /// [`Named::of`] among the shipped models.
    pub fn model(name: &'a Path) -> Result<Named<'a>, Error> {
        Named::of(name, "model", &super::shipped_models())
    }

    /// [`Named::of`] among the shipped books.
    pub fn book(name: &'a Path) -> Result<Named<'a>, Error> {
        Named::of(name, "book", &super::shipped_books())
    }
}
