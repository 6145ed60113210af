//! A model as one C header, put together from the parts in this folder. No text of the user's goes into it.

mod coder;

use super::{squares, term_rows};
use anyhow::Result;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Features, Game, NetStage, Shape, Values};
use evalsmith_models::Model;
use std::collections::HashSet;

/// With more text than this, too little of Botzone's 4 MB would be left for the bot.
const MOST_PACKED: usize = 3_500_000;
/// C99 promises no longer string.
const STRING: usize = 4000;

pub struct Header {
    pub text: String,
    /// The path from the bot's folder and the contents of the weights' file, if they are not in the text.
    pub weights: Option<(String, Vec<u8>)>,
}

fn define(name: &str, value: impl std::fmt::Display) -> String {
    format!("#define EVALSMITH_{name} {value}\n")
}

fn array<T: ToString>(kind: &str, name: &str, numbers: impl IntoIterator<Item = T>) -> String {
    let numbers: Vec<String> = numbers.into_iter().map(|number| number.to_string()).collect();
    let lines: Vec<String> = numbers.chunks(24).map(|line| line.join(",")).collect();
    format!("static const {kind} evalsmith_{name}[] = {{\n{}\n}};\n", lines.join(",\n"))
}

/// The patterns and terms, and the model's row for each of the header's. It numbers a pattern's rows as they first occur.
fn reversi_shape(shape: &Shape) -> Result<(String, Vec<usize>)> {
    let features = Reversi.features(shape)?;
    let (mut lists, mut order, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for (index, pattern) in shape.patterns.iter().enumerate() {
        let squares = squares(pattern)?;
        lists.extend([squares.len() as u32].into_iter().chain(squares));
        order.extend(features.pattern_rows(index).iter().filter(|&&row| seen.insert(row)).map(|&row| row as usize));
    }
    order.extend(order.len()..features.rows());
    let (firsts, mut text) = (term_rows(shape)?, "/* The first row of each term, or -1. */\n".to_string());
    for term in ["parity", "mobility", "frontier", "stability"] {
        let first = shape.terms.iter().position(|own| own == term).map_or(-1, |index| firsts[index] as i64);
        text += &define(&term.to_uppercase(), format!("({first})"));
    }
    text += "/* Each pattern's length and squares, and last a 0. */\n";
    Ok((text + &array("int", "patterns", lists.into_iter().chain([0])), order))
}

/// `in_file` keeps the weights out of the text even where they would fit.
pub fn header<G: Game>(game: &G, model: &Model, in_file: bool) -> Result<Header> {
    let shape = &model.weights.shape;
    let features = game.features(shape)?;
    let switches = |terms: &[&str]| -> String {
        let switch = |term: &&str| {
            define(&term.to_uppercase().replace('-', "_"), u8::from(shape.terms.iter().any(|own| own == term)))
        };
        terms.iter().map(switch).collect()
    };
    let (mut constants, mut order) =
        (define("SIZE", game.size()) + &define("ROWS", features.rows()), Vec::from_iter(0..features.rows()));
    let (rules, unit) = match game.name() {
        "reversi" => {
            let text;
            (text, order) = reversi_shape(shape)?;
            constants += &text;
            (include_str!("reversi.h"), 0)
        }
        "gomoku" => {
            constants += &(define("EXACTLY_FIVE", u8::from(game.variant().ends_with("-standard")))
                + &switches(&["points", "stones", "threats"]));
            (include_str!("gomoku.h"), 0)
        }
        _ => {
            constants += &switches(&["mover", "queen", "king", "queen-closeness", "king-closeness", "mobility"]);
            constants += &switches(&["ties", "confinement", "distances", "leads", "amazons", "squares"]);
            (include_str!("amazons.h"), 10)
        }
    };
    constants += &format!("/* A feature's value has so many bits after the point. */\n{}", define("VALUE_BITS", unit));
    constants += &array("int", "stage_by_ply", (0..=game.max_ply()).map(|ply| features.stage(ply)));
    let (numbers, stride, scorer): (Vec<i16>, usize, _) = match &model.weights.values {
        Values::Tables(tables) => {
            constants += &define("STEPS", tables.steps);
            (
                tables.stages.iter().flat_map(|stage| order.iter().map(|&row| stage[row])).collect(),
                order.len(),
                include_str!("tables.h"),
            )
        }
        Values::Net(net) => {
            let all = |part: fn(&NetStage) -> Vec<i32>| net.stages.iter().flat_map(part);
            constants += &(define("WIDTH", net.width) + &define("HIDDEN", net.hidden));
            constants += &array("int16_t", "sum_bias", net.stages.iter().flat_map(|stage| &stage.sum_bias));
            constants += &array("int16_t", "hidden_weights", net.stages.iter().flat_map(|stage| &stage.hidden_weights));
            constants += &array("int32_t", "hidden_bias", all(|stage| stage.hidden_bias.clone()));
            constants += &array("int32_t", "output_weights", all(|stage| stage.output_weights.clone()));
            constants += &array("int32_t", "output_bias", all(|stage| vec![stage.output_bias]));
            let rows = order.iter().flat_map(|&row| &net.rows[row * net.width..][..net.width]);
            (rows.map(|&number| number.into()).collect(), net.rows.len(), include_str!("net.h"))
        }
        _ => anyhow::bail!("a model of the kind {} has no C evaluator", model.weights.kind()),
    };
    let width = if model.weights.kind() == "net" { 1 } else { 2 };
    constants += &format!("typedef int{}_t evalsmith_weight;\n{}", 8 * width, define("WEIGHTS", numbers.len()));
    let packed =
        Some(coder::pack(&numbers, stride)).filter(|packed| !in_file && packed.len() + constants.len() <= MOST_PACKED);
    let (loader, data, weights) = match packed {
        Some(packed) => {
            let strings: String = packed
                .as_bytes()
                .chunks(STRING)
                .map(|part| format!("\"{}\",\n", String::from_utf8_lossy(part)))
                .collect();
            constants += &define("STRIDE", stride);
            (
                include_str!("packed.h"),
                format!("static const char *const evalsmith_packed[] = {{\n{strings}}};\n"),
                None,
            )
        }
        None => {
            let name = format!("data/evalsmith_{:.8}.bin", model.sha256);
            let bytes = numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(width)).collect();
            (
                include_str!("file.h"),
                format!("#ifndef EVALSMITH_FILE\n#define EVALSMITH_FILE \"{name}\"\n#endif\n"),
                Some((name, bytes)),
            )
        }
    };
    let about = include_str!("about.h").replace("@GAME@", &game.variant()).replace("@HASH@", &model.sha256);
    let about = about.replace("@VERSION@", env!("CARGO_PKG_VERSION"));
    Ok(Header { text: [&about, &constants, &data, loader, scorer, rules, "#endif\n"].join("\n"), weights })
}
