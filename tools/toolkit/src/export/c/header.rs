//! Puts the header together from the game's part and those in this folder. No text of the user's goes into it.

use super::features::{array, define};
use super::{coder, scorer};
use crate::export::exported::Exported;
use evalsmith_engine::{Error, Features, Values};
use evalsmith_models::Model;

/// With more text than this, too little of Botzone's 4 MB would be left for the bot.
const MOST_PACKED: usize = 3_500_000;
/// C99 promises no longer string.
const STRING: usize = 4000;

pub struct Header {
    pub text: String,
    /// The path from the bot's folder and the contents of the weights' file, if they are not in the text.
    pub weights: Option<(String, Vec<u8>)>,
}

/// `in_file` keeps the weights out of the text even where they would fit.
pub fn header<G: Exported>(game: &G, model: &Model, in_file: bool) -> Result<Header, Error> {
    let shape = &model.weights.shape;
    let (features, own) = (game.features(shape)?, game.c_features(shape)?);
    let order = own.row_order.unwrap_or_else(|| (0..features.rows()).collect());
    let scorer = match &model.weights.values {
        Values::Tables(tables) => scorer::of_tables(tables, &order),
        net => scorer::of_network(&*net.network()?, &order),
    };
    let mut constants = [
        define("SIZE", game.size()),
        define("ROWS", features.rows()),
        define("MAX_PLY", game.max_ply()),
        own.constants,
        "/* A feature's value has so many bits after the point. */\n".to_string(),
        define("VALUE_BITS", own.value_bits),
        array("int", "stage_by_ply", (0..=game.max_ply()).map(|ply| features.stage(ply))),
        scorer.constants,
        format!("typedef int{}_t evalsmith_weight;\n", 8 * scorer.width),
        define("WEIGHTS", scorer.weights.len()),
    ]
    .concat();
    let packed = (!in_file).then(|| coder::pack(&scorer.weights, scorer.stride));
    let (loader, data, weights) = match packed.filter(|packed| packed.len() + constants.len() <= MOST_PACKED) {
        Some(packed) => {
            let part = |start: usize| format!("\"{}\",\n", &packed[start..packed.len().min(start + STRING)]);
            let strings: String = (0..packed.len()).step_by(STRING).map(part).collect();
            constants += &define("STRIDE", scorer.stride);
            let data = format!("static const char *const evalsmith_packed[] = {{\n{strings}}};\n");
            (include_str!("packed.h"), data, None)
        }
        None => {
            let name = format!("data/evalsmith_{:.8}.bin", model.sha256);
            let bytes = scorer.weights.iter().flat_map(|number| number.to_le_bytes().into_iter().take(scorer.width));
            let data = format!("#ifndef EVALSMITH_FILE\n#define EVALSMITH_FILE \"{name}\"\n#endif\n");
            (include_str!("file.h"), data, Some((name, bytes.collect())))
        }
    };
    let about = include_str!("about.h").replace("@GAME@", &game.variant()).replace("@HASH@", &model.sha256);
    let about = about.replace("@VERSION@", env!("CARGO_PKG_VERSION"));
    let parts = [&about, &constants, &data, loader, &scorer.code, include_str!("begin.h"), own.code, "#endif\n"];
    Ok(Header { text: parts.join("\n"), weights })
}
