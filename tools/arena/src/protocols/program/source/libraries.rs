//! The libraries that Botzone supplies to a C++ bot.

use super::tokens::contains;
use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

/// What a compiler's complaint has if one is missing, and what to do then.
const ADVICE: [(&[&str], &str); 3] = [
    (
        &["json/json.h", "-ljsoncpp"],
        "Install JsonCpp (libjsoncpp-dev on Debian), or put Botzone's jsoncpp folder and jsoncpp.cpp beside the source",
    ),
    (
        &["nlohmann/json.hpp"],
        "Install nlohmann/json (nlohmann-json3-dev on Debian), or name its folder with -I",
    ),
    (
        &["Eigen/"],
        "Install Eigen (libeigen3-dev on Debian), or name its folder with -I",
    ),
];

/// The compiler's arguments that supply them here.
#[derive(Default)]
pub(super) struct Libraries {
    /// For finding headers.
    pub(super) includes: Vec<OsString>,
    /// For linking.
    pub(super) objects: Vec<OsString>,
}

impl Libraries {
    /// For a bot with this text, whose source is in `own_folder`.
    pub(super) fn of(text: &[u8], own_folder: &Path, scratch: &Path) -> io::Result<Libraries> {
        let mut libraries = Libraries::default();
        libraries
            .includes
            .push("-idirafter/usr/include/eigen3".into());
        if !contains(text, "jsoncpp/json.h") {
            return Ok(libraries);
        }
        match fs::read(own_folder.join("jsoncpp/json.h")) {
            // The header that Botzone hands out includes the library's source.
            Ok(header) if contains(&header, "jsoncpp.cpp\"") => {}
            Ok(_) => {
                let places =
                    ["jsoncpp.cpp", "jsoncpp/jsoncpp.cpp"].map(|name| own_folder.join(name));
                let library = places.into_iter().find(|path| path.is_file());
                libraries.objects.extend(library.map(Into::into));
            }
            Err(_) => {
                fs::create_dir_all(scratch.join("jsoncpp"))?;
                fs::write(scratch.join("jsoncpp/json.h"), "#include <json/json.h>\n")?;
                libraries.includes.extend([
                    "-I".into(),
                    scratch.into(),
                    "-I/usr/include/jsoncpp".into(),
                ]);
                libraries.objects.push("-ljsoncpp".into());
            }
        }
        Ok(libraries)
    }
}

/// What to install, if the compiler complains that one of them is missing.
pub(super) fn advice(complaint: &str) -> Option<&'static str> {
    let is_about_a_missing_file = |line: &&str| {
        ["No such file", "not found", "cannot find"]
            .iter()
            .any(|words| line.contains(words))
    };
    let line = complaint.lines().find(is_about_a_missing_file)?;
    let (_, advice) = ADVICE
        .iter()
        .find(|(signs, _)| signs.iter().any(|sign| line.contains(sign)))?;
    Some(advice)
}
