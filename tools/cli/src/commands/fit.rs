use crate::console::Console;
use crate::flags::Threads;
use anyhow::{Context, Result};
use evalsmith_models::Output;
use evalsmith_toolkit::regression::sheet::{self, Sheet};
use evalsmith_toolkit::text::{count, decimal, quoted, table};
use evalsmith_trainer::{Columns, Loss, Progress, fit_columns};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
enum LossName {
    /// The sum predicts the label
    Margin,
    /// The sum is the log-odds of the label, a chance of winning
    Odds,
    /// The sums rank the rows of each group, whose label marks the move played
    Softmax,
}

/// Fit weights for features that your own code has computed
#[derive(clap::Args)]
#[command(
    after_help = "The table needs a label column; stage, split and group are optional. All others but position and \
    to_move are features.\n\nExample:\n  evalsmith export games.esd --format csv --out positions.csv\n  \
    ./bot features < positions.csv > features.csv\n  evalsmith fit features.csv --out weights.h"
)]
pub struct Args {
    /// The table
    #[arg(value_name = "FILE.csv")]
    table: PathBuf,
    /// Write the weights here: as JSON or CSV if the name ends in .json or .csv, and otherwise as a C array
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What to fit [default: margin, unless all labels are from 0 to 1; then softmax if there is a group column, or else odds]
    #[arg(long)]
    loss: Option<LossName>,
    #[command(flatten)]
    threads: Threads,
}

/// Blanks each column that can add nothing, so that its weight is 0. Returns a remark on each, and on a constant.
fn weed(sheet: &mut Sheet) -> Vec<String> {
    let (mut remarks, mut has_constant) = (Vec::new(), false);
    for (column, name) in sheet.features.iter().enumerate() {
        let first = sheet.rows[0].values[column];
        let twin = (0..column).find(|&other| sheet.rows.iter().all(|row| row.values[other] == row.values[column]));
        if sheet.rows.iter().all(|row| row.values[column] == first) {
            if first != 0.0 && sheet.loss != Loss::Softmax && !std::mem::replace(&mut has_constant, true) {
                remarks.push(format!("the column {name:?} is constant, so its weight is a bias"));
                continue;
            }
            remarks.push(format!("the column {name:?} is constant, and gets the weight 0"));
        } else if let Some(twin) = twin {
            remarks.push(format!(
                "the column {name:?} is a duplicate of {:?}, and gets the weight 0",
                sheet.features[twin]
            ));
        } else {
            continue;
        }
        sheet.rows.iter_mut().for_each(|row| row.values[column] = 0.0);
    }
    remarks
}

fn short(weight: f64) -> f64 {
    format!("{weight:.5e}").parse::<f64>().unwrap_or(weight) + 0.0
}

fn c_array(features: &[String], weights: &[Vec<f64>]) -> String {
    // Nothing in a name may end the comment, or join or start a line.
    let plain = |name: &String| name.replace(|letter: char| !letter.is_alphanumeric() && !"_-. ".contains(letter), "_");
    let stage = |weights: &Vec<f64>| {
        format!(
            "    {{{}}},\n",
            weights.iter().map(|&weight| format!("{:?}", short(weight))).collect::<Vec<_>>().join(", ")
        )
    };
    format!(
        "/* By stage: {} */\nstatic const double weights[{}][{}] = {{\n{}}};\n",
        features.iter().map(plain).collect::<Vec<_>>().join(", "),
        weights.len(),
        features.len(),
        weights.iter().map(stage).collect::<String>()
    )
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    args.threads.start_pool()?;
    args.out.as_deref().map(Output::check).transpose()?;
    let mut sheet =
        sheet::read(&args.table, args.loss.map(|name| [Loss::Margin, Loss::Odds, Loss::Softmax][name as usize]))?;
    let remarks = weed(&mut sheet);
    remarks.iter().for_each(|remark| console.progress(Progress::Warning(remark)));
    let Sheet { features, rows, loss } = &sheet;
    let Columns { weights, training_error, validation_error, blank_error, gains, .. } =
        fit_columns(rows, *loss).with_context(|| args.table.display().to_string())?;

    let by_name = |numbers: &Vec<f64>| {
        Value::from_iter(features.iter().cloned().zip(numbers.iter().map(|&number| json!(short(number)))))
    };
    let result = json!({
        "weights": Value::from_iter(weights.iter().map(by_name)), "validation_error": validation_error, "training_error": training_error,
        "blank_error": blank_error, "gains": by_name(&gains), "loss": loss, "rows": rows.len(), "remarks": remarks,
    });
    let header: Vec<&str> = ["stage"].into_iter().chain(features.iter().map(String::as_str)).collect();
    let cells = |cell: fn(f64) -> String| {
        let stages = weights.iter().enumerate();
        stages.map(move |(stage, weights)| {
            [stage.to_string()].into_iter().chain(weights.iter().map(|&weight| cell(weight))).collect::<Vec<_>>()
        })
    };
    let array = c_array(features, &weights);
    if let Some(out) = &args.out {
        let bytes = match out.extension().and_then(|extension| extension.to_str()) {
            Some("json") => format!("{result:#}\n").into_bytes(),
            Some("csv") => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                writer.write_record(&header)?;
                cells(|weight| short(weight).to_string()).try_for_each(|row| writer.write_record(row))?;
                writer.into_inner()?
            }
            _ => array.clone().into_bytes(),
        };
        Output::save(out, &bytes)?;
    }
    let gain = |(name, gain): (&String, &f64)| [name.clone(), format!("{gain:+.4}")];
    let mut text = format!(
        "{}\n\n{array}\n{}\n\nvalidation error {}, training error {training_error:.4}, and {blank_error:.4} with no feature ({}; {} rows)",
        table(&header, cells(|weight| format!("{weight:.4}"))),
        table(&["feature", "error without it"], features.iter().zip(&gains).map(gain)),
        decimal(validation_error, 4),
        if *loss == Loss::Margin { "mean absolute" } else { "log loss; the sum is in logits" },
        count(rows.len())
    );
    text.extend(args.out.as_ref().map(|out| format!("\nwrote {}", quoted(out))));
    console.result(result, text)
}
