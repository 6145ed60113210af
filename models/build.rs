//! Chooses the file behind each shipped model, so that a build can embed other weights.

use std::env;
use std::path::PathBuf;

const MODELS: &[&str] = &["reversi-net", "reversi-tables", "gomoku", "amazons", "amazons-10"];

fn main() {
    for name in MODELS {
        let variable = format!("EVALSMITH_{}", name.to_uppercase().replace('-', "_"));
        let chosen = env::var_os(&variable).map_or(PathBuf::from(format!("weights/{name}.esm")), PathBuf::from);
        let path = std::path::absolute(chosen).expect("the path of the weights is not empty");
        assert!(path.is_file(), "{} is not a file; {variable} takes the absolute path of a model", path.display());
        println!("cargo::rerun-if-env-changed={variable}");
        println!("cargo::rerun-if-changed={}", path.display());
        println!("cargo::rustc-env={variable}_PATH={}", path.display());
    }
}
