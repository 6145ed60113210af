use crate::console::Console;
use crate::flags::{EncodingArg, Threads, check_plain_files};
use anyhow::Result;
use evalsmith_toolkit::regression::{c_array, save};
use evalsmith_toolkit::text::{count, decimal, quoted, table};
use evalsmith_trainer::{DecimalMark, Files, Loss, Progress, Sheet, SheetOptions, TableFit, fit_table};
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum MarkName {
    Point,
    Comma,
}

/// Fit weights for features that your own code has computed
#[derive(clap::Args)]
#[command(
    after_help = "The table needs a label column; stage, split and group are optional. All others but position and \
    to_move are features.\n\nExample:\n  evalsmith export games.esd --format csv --out positions.csv\n  \
    ./bot features < positions.csv > features.csv\n  evalsmith fit features.csv --out weights.h"
)]
pub struct Args {
    /// The table, or -
    #[arg(value_name = "FILE.csv")]
    table: PathBuf,
    /// Write the weights here: as JSON or CSV if the name ends in .json or .csv, and otherwise as a C array
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What to fit [default: margin, unless all labels are from 0 to 1; then softmax if there is a group column, or else odds]
    #[arg(long)]
    loss: Option<LossName>,
    /// The decimal mark, where numbers such as 1,031 leave it in doubt
    #[arg(long, value_name = "MARK")]
    decimal: Option<MarkName>,
    #[command(flatten)]
    text: EncodingArg,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    check_plain_files(Files::default().reads_paths([&args.table]).writes(&args.out))?;
    args.threads.start_pool()?;
    let options = SheetOptions {
        loss: args.loss.map(|name| [Loss::Margin, Loss::Odds, Loss::Softmax][name as usize]),
        decimal: args.decimal.map(|name| [DecimalMark::Point, DecimalMark::Comma][name as usize]),
        encoding: args.text.encoding.clone(),
        ..SheetOptions::default()
    };
    let fit = fit_table(Sheet::open(&args.table, &options)?).map_err(|error| error.context(args.table.display()))?;
    fit.remarks.iter().for_each(|remark| console.progress(Progress::Warning(remark)));
    let mut text = describe(&fit);
    if let Some(out) = &args.out {
        save(&fit, out)?;
        text += &format!("\nwrote {}", quoted(out));
    }
    console.result(serde_json::to_value(fit)?, text)
}

fn describe(fit: &TableFit) -> String {
    let header: Vec<&str> = ["stage"].into_iter().chain(fit.features.iter().map(String::as_str)).collect();
    let stage = |(stage, weights): (usize, &Vec<f64>)| {
        [stage.to_string()].into_iter().chain(weights.iter().map(|weight| format!("{weight:.4}"))).collect::<Vec<_>>()
    };
    let gain = |(name, gain): (&String, &f64)| [name.clone(), format!("{gain:+.4}")];
    format!(
        "{}\n\n{}\n{}\n\nvalidation error {}, training error {:.4}, and {:.4} with no feature ({}; {} rows)",
        table(&header, fit.weights.iter().enumerate().map(stage)),
        c_array(fit),
        table(&["feature", "error without it"], fit.features.iter().zip(&fit.gains).map(gain)),
        decimal(fit.validation_error, 4),
        fit.training_error,
        fit.blank_error,
        if fit.loss == Loss::Margin { "mean absolute" } else { "log loss; the sum is in logits" },
        count(fit.rows)
    )
}
