//! The launcher route: a Python script, and a library that is built for Botzone's old glibc.

use super::plan::Plan;
use crate::games::AnyGame;
use evalsmith_engine::botzone::pack;
use evalsmith_engine::{Error, ErrorKind, Game, mix};
use evalsmith_models::Output;
use evalsmith_trainer::Context;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "x86_64-unknown-linux-gnu";
/// Botzone has 2.23.
const GLIBC: &str = "2.17";

const MANIFEST: &str = r#"[package]
name = "bot"
version = "0.0.0"
edition = "2021"

[lib]
path = "lib.rs"
crate-type = ["cdylib"]

[profile.release]
panic = "abort"
strip = true

[workspace]
"#;

fn failure(cause: String) -> Error {
    let message = format!(
        "{cause}\nThe launcher route needs Rust (https://rustup.rs), cargo-zigbuild and zig:\n  pip install cargo-zigbuild ziglang\n  \
         rustup target add {TARGET}\nThe one-file route needs none of them"
    );
    Error::new(message).with_kind(ErrorKind::Program)
}

fn build(source: &str, weights: &[u8]) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir()
        .map_err(|error| Error::io("cannot make a folder to build in", error))?;
    for (name, bytes) in [
        ("Cargo.toml", MANIFEST.as_bytes()),
        ("lib.rs", source.as_bytes()),
        ("weights.bin", weights),
    ] {
        Output::save(&folder.path().join(name), bytes)?;
    }
    let mut cargo = Command::new("cargo");
    cargo.args([
        "zigbuild",
        "--release",
        "--target-dir",
        "target",
        "--target",
        &format!("{TARGET}.{GLIBC}"),
    ]);
    // The user's flags may name the user's CPU, which is not Botzone's. This variable outranks all others.
    cargo
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=x86-64")
        .current_dir(folder.path());
    let output = cargo
        .output()
        .map_err(|error| failure(format!("cannot run cargo: {error}")))?;
    if !output.status.success() {
        return Err(failure(format!(
            "`cargo zigbuild` failed:\n{}",
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    fs::read(
        folder
            .path()
            .join("target")
            .join(TARGET)
            .join("release/libbot.so"),
    )
    .map_err(|error| Error::io("the build made no library", error))
}

/// Writes the script and the library into `folder`, and returns their paths and their size together.
pub fn write_launcher(
    game: &AnyGame,
    plan: &Plan,
    folder: &Path,
    context: &Context,
) -> Result<([PathBuf; 2], usize), Error> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::io(
            folder.display(),
            "the launcher route writes a folder, and this is a file",
        ));
    }
    let source = plan.source(game, "include_bytes!(\"weights.bin\")")
        + "#[no_mangle]\npub extern \"C\" fn evalsmith_play() -> i32 {\n    play()\n}\n";
    let library = build(&source, &pack(&plan.model.weights))?;
    // All of a user's bots share one storage, so each version gets a name of its own.
    let name = format!(
        "evalsmith_{}_{:08x}.so",
        game.name(),
        source.bytes().map(u64::from).fold(0, mix) as u32
    );
    let script = include_str!("launcher.py").replace("@LIBRARY@", &name);
    let paths = [folder.join("launcher.py"), folder.join("data").join(name)];
    fs::create_dir_all(folder.join("data")).map_err(|error| Error::io(folder.display(), error))?;
    context.save(&paths[1], &library)?;
    context.save(&paths[0], script.as_bytes())?;
    Ok((paths, script.len() + library.len()))
}
