//! The weights of a user's own features, in the forms that their programs read.

use evalsmith_data::CsvWriter;
use evalsmith_engine::Error;
use evalsmith_models::Output;
use evalsmith_trainer::{FittedTable, TableFit};
use std::io;
use std::path::Path;

/// Nothing in a name may end a comment, or join or start a line.
fn plain(names: &[String]) -> String {
    let plain = |name: &String| {
        name.replace(
            |letter: char| !letter.is_alphanumeric() && !"_-. ".contains(letter),
            "_",
        )
    };
    names.iter().map(plain).collect::<Vec<_>>().join(", ")
}

fn c_lines(stages: &[Vec<f64>], separator: &str) -> String {
    let number = |weight: &f64| {
        if *weight == 0.0 && separator.len() == 1 {
            "0".to_string()
        } else {
            format!("{weight:?}")
        }
    };
    stages
        .iter()
        .map(|stage| {
            format!(
                "    {{{}}},\n",
                stage.iter().map(number).collect::<Vec<_>>().join(separator)
            )
        })
        .collect()
}

/// The weights of the features as an array in C, by stage and feature, and the function that gives a ply its stage.
fn c_array(fit: &TableFit) -> String {
    let stages = fit.weights.len();
    let features = fit.features.len();
    let mut text = String::new();
    if features > 0 {
        let names = plain(&fit.features);
        let lines = c_lines(&fit.weights, ", ");
        text += &format!(
            "/* By stage: {names} */\nstatic const double weights[{stages}][{features}] = {{\n{lines}}};\n"
        );
    }
    if let Some(stages) = &fit.stage_by_ply {
        let last = stages.len() - 1;
        let list = stages
            .iter()
            .map(usize::to_string)
            .collect::<Vec<_>>()
            .join(", ");
        text += &format!(
            "/* The stage after so many moves, not counting passes. */\nstatic inline int weights_stage(int ply) {{\n    \
             static const short stages[] = {{{list}}};\n    return stages[ply < 0 ? 0 : ply > {last} ? {last} : ply];\n}}\n"
        );
    } else {
        let last = stages - 1;
        text += &format!(
            "/* The table did not show which stage a ply has, so this takes your own number of the stage. */\n\
             static inline int weights_stage(int stage) {{\n    return stage < 0 ? 0 : stage > {last} ? {last} : stage;\n}}\n"
        );
    }
    text
}

/// The name of each table's array in C. A table whose own name will not do goes by its number.
pub fn c_names(fit: &TableFit) -> Vec<String> {
    let is_plain = |name: &str| {
        name != "stage"
            && name.starts_with(char::is_alphabetic)
            && name
                .bytes()
                .all(|letter| letter.is_ascii_alphanumeric() || letter == b'_')
    };
    let name = |(number, table): (usize, &FittedTable)| {
        if is_plain(&table.name) {
            format!("weights_{}", table.name)
        } else {
            format!("weights_{}", number + 1)
        }
    };
    fit.tables.iter().enumerate().map(name).collect()
}

fn c_header(fit: &TableFit) -> String {
    let table = |(table, name): (&FittedTable, String)| {
        let columns = plain(&table.columns);
        let stages = table.weights.len();
        let size = table.weights[0].len();
        let lines = c_lines(&table.weights, ",");
        format!(
            "/* By stage, and the index in: {columns} */\nstatic const float {name}[{stages}][{size}] = {{\n{lines}}};\n"
        )
    };
    c_array(fit)
        + &fit
            .tables
            .iter()
            .zip(c_names(fit))
            .map(table)
            .collect::<String>()
}

fn csv(fit: &TableFit) -> io::Result<Vec<u8>> {
    let mut writer = CsvWriter::new(Vec::new());
    let entries = fit.tables.iter().flat_map(|table| {
        (0..table.weights[0].len()).map(|index| format!("{}[{index}]", table.name))
    });
    writer.row(
        ["stage".to_string()]
            .into_iter()
            .chain(fit.features.iter().cloned())
            .chain(entries),
    )?;
    for (stage, weights) in fit.weights.iter().enumerate() {
        let weights = weights
            .iter()
            .chain(fit.tables.iter().flat_map(|table| &table.weights[stage]));
        writer.row(
            [stage.to_string()]
                .into_iter()
                .chain(weights.map(f64::to_string)),
        )?;
    }
    writer.finish()
}

/// Writes the weights as JSON or CSV if the name ends so, and otherwise as C.
pub fn save(fit: &TableFit, out: &Path) -> Result<(), Error> {
    let bytes = match out
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .to_str()
    {
        Some("json") => serde_json::to_string_pretty(fit)
            .map(|json| (json + "\n").into_bytes())
            .map_err(io::Error::from),
        Some("csv") => csv(fit),
        _ => Ok(c_header(fit).into_bytes()),
    };
    Output::save(out, &bytes.map_err(|error| Output::failure(out, &error))?)
}
