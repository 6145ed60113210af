//! Lists the shipped models, books, recipes and plans: the files in `weights/`, `net/`, `small/`, `books/`, `recipes/` and `plans/`.
//! A variable such as `EVALSMITH_REVERSI_NET` lets a build embed other weights under a shipped name.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The models that are in crates of their own.
const APART: [&str; 2] = ["reversi-net", "reversi-small"];

/// The names of a folder's files with this extension, in order.
fn names(folder: &str, extension: &str) -> Vec<String> {
    println!("cargo::rerun-if-changed={folder}");
    if env::var_os("CARGO_FEATURE_SHIPPED").is_none() {
        return Vec::new();
    }
    let paths = fs::read_dir(folder)
        .expect("the folder is there")
        .map(|entry| entry.expect("it is readable").path());
    let name = |path: PathBuf| {
        Some(
            path.file_name()?
                .to_str()?
                .strip_suffix(extension)?
                .to_string(),
        )
    };
    let mut names: Vec<String> = paths.filter_map(name).collect();
    names.sort();
    names
}

fn entry(name: &str, include: &str, path: &Path) -> String {
    let path = std::path::absolute(path).expect("the path is not empty");
    println!("cargo::rerun-if-changed={}", path.display());
    format!(
        "({name:?}, {include}!({:?})),\n",
        path.to_str().expect("the path is Unicode")
    )
}

fn model(name: &String) -> String {
    let variable = format!("EVALSMITH_{}", name.to_uppercase().replace('-', "_"));
    println!("cargo::rerun-if-env-changed={variable}");
    if APART.contains(&name.as_str()) && env::var_os(&variable).is_none() {
        return format!("({name:?}, evalsmith_{}::FILE),\n", name.replace('-', "_"));
    }
    let path =
        env::var_os(&variable).map_or(PathBuf::from(format!("weights/{name}.esm")), PathBuf::from);
    assert!(
        path.is_file(),
        "{} is not a file; {variable} takes the absolute path of a model",
        path.display()
    );
    entry(name, "include_bytes", &path)
}

/// The entries of a folder's files with this extension.
fn entries(folder: &str, extension: &str, include: &str) -> String {
    let of_file = |name: &String| {
        let path = format!("{folder}/{name}{extension}");
        entry(name, include, Path::new(&path))
    };
    names(folder, extension).iter().map(of_file).collect()
}

fn main() {
    let mut models = names("weights", ".esm");
    if env::var_os("CARGO_FEATURE_SHIPPED").is_some() {
        models.extend(APART.map(String::from));
    }
    models.sort_by_key(|name| (name.ends_with("-hand"), name.clone()));
    let source = format!(
        "static MODELS: &[(&str, &[u8])] = &[\n{}];\n\
         static BOOKS: &[(&str, &[u8])] = &[\n{}];\n\
         static RECIPES: &[(&str, &str)] = &[\n{}];\n\
         static PLANS: &[(&str, &str)] = &[\n{}];\n",
        models.iter().map(model).collect::<String>(),
        entries("books", ".esb", "include_bytes"),
        entries("recipes", ".toml", "include_str"),
        entries("plans", ".toml", "include_str"),
    );
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("shipped.rs"), source).expect("OUT_DIR is writable");
}
