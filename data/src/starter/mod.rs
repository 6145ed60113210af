//! The archives that are part of the program: `VARIANT.txt.gz`, and the same with `-accuracy` and `-opening`, in the crate's `starter/`.

use crate::records::Input;

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/starter.rs"));

fn find(file: &str, name: &str) -> Option<Input> {
    FILES
        .iter()
        .find(|(own, _)| *own == file)
        .map(|(_, bytes)| Input::built_in(name, bytes))
}

pub(crate) fn games(variant: &str) -> Option<Input> {
    find(variant, "starter archive")
}

pub(crate) fn accuracy_set(variant: &str) -> Option<Input> {
    find(&format!("{variant}-accuracy"), "built-in accuracy set")
}

pub(crate) fn opening_set(variant: &str) -> Option<Input> {
    find(&format!("{variant}-opening"), "built-in opening")
}
