//! A model as one Rust module: the engine's folded source, and a few functions in front of it.

use super::Exported;
use evalsmith_engine::botzone::{pack, to_text};
use evalsmith_engine::{Error, bundle_source};
use evalsmith_models::Model;

pub struct Module {
    pub text: String,
    /// The path from the module's folder and the contents of the weights' file, if they are not in the text.
    pub weights: Option<(String, Vec<u8>)>,
}

/// With `in_file`, the module takes its weights from a file by `include_bytes!`.
pub fn module<G: Exported>(game: &G, model: &Model, in_file: bool) -> Result<Module, Error> {
    let expression = game
        .rust_expression()
        .ok_or_else(|| Error::usage(format!("{} is not part of the engine", game.name())))?;
    // As in `gomoku::Gomoku::new(...)` or `ataxx::Ataxx(...)`.
    let path = expression.split('(').next().unwrap_or_default();
    let type_name: Vec<&str> = path.split("::").take(2).collect();
    let packed = pack(&model.weights);
    let name = format!("data/evalsmith_{:.8}.packed", model.sha256);
    let (bytes, constant) = if in_file {
        (format!("include_bytes!(\"{name}\")"), String::new())
    } else {
        let constant = format!("\nconst WEIGHTS: &str = \"{}\";\n", to_text(&packed));
        ("&botzone::from_text(WEIGHTS)".to_string(), constant)
    };
    let front = include_str!("module.txt")
        .replace("@GAME@", &game.variant())
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@HASH@", &model.sha256)
        .replace("@TYPE@", &type_name.join("::"))
        .replace("@EXPRESSION@", &expression)
        .replace("@PACKED@", &bytes);
    let engine = bundle_source(game.name()).replace("crate::", "crate::evalsmith::");
    Ok(Module {
        text: front + &engine + &constant,
        weights: in_file.then_some((name, packed)),
    })
}
