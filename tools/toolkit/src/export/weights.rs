//! A model's weights, written in any of the formats.

use super::{Exported, c, edax, js, npz, rust};
use evalsmith_engine::{Book, Error};
use evalsmith_models::{Model, Output};
use evalsmith_trainer::Context;
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub enum Format {
    Edax,
    /// With `weights_file`, the weights go into a file of their own even if they would fit in the header.
    C {
        weights_file: bool,
        book: Option<Book>,
    },
    Js,
    /// With `weights_file`, it takes them from a file of their own by `include_bytes!`.
    Rust {
        weights_file: bool,
    },
    Npz,
}

/// What was written.
#[derive(Clone, Debug, Serialize)]
pub struct Written {
    /// Of the file that was asked for.
    pub bytes: usize,
    /// The file that a C header or a Rust module takes its weights from.
    pub weights_file: Option<String>,
}

pub fn write_weights<G: Exported>(
    game: &G,
    model: &Model,
    format: Format,
    out: &Path,
    context: &Context,
) -> Result<Written, Error> {
    model.evaluator(game)?;
    let mut beside: Option<PathBuf> = None;
    let mut save_beside = |weights: Option<(String, Vec<u8>)>| {
        let Some((name, bytes)) = weights else {
            return Ok(());
        };
        let folder = out.with_file_name("data");
        std::fs::create_dir_all(&folder).map_err(|error| Output::failure(&folder, &error))?;
        context.save(beside.insert(out.with_file_name(name)), &bytes)
    };
    let bytes = match format {
        Format::Edax => edax::eval_dat(model)?,
        Format::C { weights_file, book } => {
            let header = c::header(game, model, weights_file, book.as_ref())?;
            save_beside(header.weights)?;
            header.text.into_bytes()
        }
        Format::Rust { weights_file } => {
            let module = rust::module(game, model, weights_file)?;
            save_beside(module.weights)?;
            module.text.into_bytes()
        }
        Format::Js => js::module(game, model)?.into_bytes(),
        Format::Npz => npz::file(game, &model.weights)?,
    };
    context.save(out, &bytes)?;
    Ok(Written {
        bytes: bytes.len(),
        weights_file: beside.map(|path| path.to_string_lossy().into_owned()),
    })
}
