//! Puts the header together from the game's part and those in this folder. No text of the user's goes into it.

use super::syntax::{array, constant, define, strings};
use super::{book, scorer};
use crate::export::exported::Exported;
use crate::export::source::weights::Bulk;
use crate::export::source::{huffman_coder, pair_coder, range_coder};
use evalsmith_engine::{Book, Error, ErrorModel, Features, Values};
use evalsmith_models::Model;

/// With more text than this, too little of Botzone's 4 MB would be left for the bot.
const MOST_TEXT: usize = 3_500_000;
/// The range decoder takes about 30 ms for a million weights. Above this many, speed matters more than size.
const FEW_WEIGHTS: usize = 600_000;
/// C99 promises no longer string.
const STRING: usize = 4000;

pub struct Header {
    pub text: String,
    /// The path from the bot's folder and the contents of the weights' file, if they are not in the text.
    pub weights: Option<(String, Vec<u8>)>,
}

/// `in_file` keeps the weights out of the text even where they would fit.
pub fn header<G: Exported>(
    game: &G,
    model: &Model,
    in_file: bool,
    book: Option<&Book>,
) -> Result<Header, Error> {
    let shape = &model.weights.shape;
    let features = game.features(shape)?;
    let own = game.feature_code(shape)?;
    let order = own
        .row_order
        .unwrap_or_else(|| (0..features.rows()).collect());
    let ordering = model
        .weights
        .ordering
        .as_ref()
        .or(own.default_ordering.as_ref());
    let (mut scorer, bulk) = match &model.weights.values {
        Values::Tables(tables) => (scorer::of_tables(tables), Bulk::of_tables(tables, &order)),
        Values::Net(network) => (
            scorer::of_network(network),
            Bulk::of_network(network, &order),
        ),
    };
    scorer.add_policy(ordering.filter(|_| own.search.is_some()));
    let about = include_str!("about.h")
        .replace("@GAME@", &game.variant())
        .replace("@HASH@", &model.sha256);
    let start = [
        about.replace("@VERSION@", env!("CARGO_PKG_VERSION")) + "\n",
        define("SIZE", game.size()),
        define("ROWS", features.rows()),
        define("MAX_PLY", game.max_ply()),
        own.constants.iter().map(constant).collect(),
        "/* A feature's value has so many bits after the point. */\n".to_string(),
        define("VALUE_BITS", own.value_bits),
        array(
            "int",
            "stage_by_ply",
            (0..=game.max_ply()).map(|ply| features.stage(ply)),
        ),
        scorer.constants,
        format!("typedef int{}_t evalsmith_weight;\n", 8 * bulk.width),
        define("WEIGHTS", bulk.numbers.len()),
        define("STRIDE", bulk.stride),
    ]
    .concat();
    let mut end = vec![
        include_str!("cpu.h").to_string(),
        include_str!("mix.h").to_string(),
        scorer.code,
        include_str!("begin.h").to_string(),
        own.c,
        include_str!("ranking.h").to_string(),
    ];
    end.extend(
        model
            .weights
            .pruning
            .as_ref()
            .filter(|_| own.has_probcut)
            .map(probcut),
    );
    if let Some(book) = book {
        let search = own
            .search
            .ok_or_else(|| Error::usage(format!("a header for {} takes no book", game.name())))?;
        end.push(book::code(book, search.key));
    }
    let end = end.join("\n") + "\n#endif\n";
    let fits = |text: &String| start.len() + text.len() + end.len() <= MOST_TEXT;
    let quick = || {
        let of_net = || (bulk.width == 1).then(|| by_codes(&bulk)).filter(fits);
        let of_tables = || Some(by_pairs(&bulk)).filter(fits);
        (bulk.numbers.len() > FEW_WEIGHTS)
            .then(|| of_net().or_else(of_tables))
            .flatten()
    };
    let packed = if in_file {
        None
    } else {
        quick().or_else(|| Some(by_ranges(&bulk)).filter(fits))
    };
    let name = format!("data/evalsmith_{:.8}.bin", model.sha256);
    let bytes = bulk
        .numbers
        .iter()
        .flat_map(|number| number.to_le_bytes().into_iter().take(bulk.width));
    let weights = packed.is_none().then(|| (name.clone(), bytes.collect()));
    let loader = packed.unwrap_or_else(|| {
        format!(
            "#ifndef EVALSMITH_FILE\n#define EVALSMITH_FILE \"{name}\"\n#endif\n\n{}",
            include_str!("file.h")
        )
    });
    Ok(Header {
        text: [start, loader, end].join("\n"),
        weights,
    })
}

fn in_parts(text: &str) -> String {
    let parts: Vec<&str> = (0..text.len())
        .step_by(STRING)
        .map(|at| &text[at..text.len().min(at + STRING)])
        .collect();
    strings("packed", &parts)
}

fn by_ranges(bulk: &Bulk) -> String {
    in_parts(&range_coder::pack(bulk)) + include_str!("range_decoder.h")
}

fn by_codes(bulk: &Bulk) -> String {
    let packed = huffman_coder::pack(bulk);
    array("uint8_t", "code_lengths", packed.lengths)
        + &in_parts(&packed.text)
        + include_str!("huffman_decoder.h")
}

fn by_pairs(bulk: &Bulk) -> String {
    let packed = pair_coder::pack(bulk, STRING);
    array("int", "gaps", packed.pairs.iter().map(|pair| pair.0))
        + &array("int", "changes", packed.pairs.iter().map(|pair| pair.1))
        + &strings("packed", &packed.strings)
        + include_str!("pair_decoder.h")
}

fn probcut(model: &ErrorModel) -> String {
    array("double", "error_model", model.coefficients) + include_str!("probcut.h")
}
