//! Lists the archives in `starter/`, so that a game gets its own by adding a file.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=starter");
    let mut names = Vec::new();
    for entry in fs::read_dir("starter")? {
        names.extend(
            entry?
                .file_name()
                .to_str()
                .and_then(|name| name.strip_suffix(".txt.gz"))
                .map(str::to_string),
        );
    }
    names.sort();
    let entry = |name: &String| {
        format!(
            "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/starter/{name}.txt.gz\"))),\n"
        )
    };
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("Cargo sets OUT_DIR"))?;
    fs::write(
        Path::new(&out).join("starter.rs"),
        format!("&[\n{}]", names.iter().map(entry).collect::<String>()),
    )
}
