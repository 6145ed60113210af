//! The weights of a user's own features, in the forms that their programs read.

use evalsmith_data::CsvWriter;
use evalsmith_engine::Error;
use evalsmith_models::Output;
use evalsmith_trainer::TableFit;
use std::io;
use std::path::Path;

/// The weights as an array in C, by stage and feature.
pub fn c_array(fit: &TableFit) -> String {
    // Nothing in a name may end the comment, or join or start a line.
    let plain = |name: &String| name.replace(|letter: char| !letter.is_alphanumeric() && !"_-. ".contains(letter), "_");
    let stage = |weights: &Vec<f64>| {
        format!("    {{{}}},\n", weights.iter().map(|weight| format!("{weight:?}")).collect::<Vec<_>>().join(", "))
    };
    format!(
        "/* By stage: {} */\nstatic const double weights[{}][{}] = {{\n{}}};\n",
        fit.features.iter().map(plain).collect::<Vec<_>>().join(", "),
        fit.weights.len(),
        fit.features.len(),
        fit.weights.iter().map(stage).collect::<String>()
    )
}

fn csv(fit: &TableFit) -> io::Result<Vec<u8>> {
    let mut writer = CsvWriter::new(Vec::new());
    writer.row(["stage"].into_iter().chain(fit.features.iter().map(String::as_str)))?;
    for (stage, weights) in fit.weights.iter().enumerate() {
        writer.row([stage.to_string()].into_iter().chain(weights.iter().map(f64::to_string)))?;
    }
    writer.finish()
}

/// Writes the weights as JSON or CSV if the name ends so, and otherwise as C.
pub fn save(fit: &TableFit, out: &Path) -> Result<(), Error> {
    let bytes = match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("json") => {
            serde_json::to_string_pretty(fit).map(|json| (json + "\n").into_bytes()).map_err(io::Error::from)
        }
        Some("csv") => csv(fit),
        _ => Ok(c_array(fit).into_bytes()),
    };
    Output::save(out, &bytes.map_err(|error| Output::failure(out, &error))?)
}
