use crate::console::Console;
use crate::flags::Threads;
use anyhow::{Context as _, Result};
use evalsmith_arena::Encoding;
use evalsmith_toolkit::regression::{c_array, c_names, save};
use evalsmith_toolkit::text::{count, decimal, quoted, table};
use evalsmith_trainer::Context;
use evalsmith_trainer::{
    DecimalMark, Files, FitOptions, FittedTable, Loss, Progress, Sheet, SheetOptions, TableFit,
    fit_table,
};
use std::path::PathBuf;

/// With more features than this, their weights are not printed.
const MAX_SHOWN: usize = 100;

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
    to_move are features.\n\nExample:\n  evalsmith export reversi --format csv --out positions.csv\n  \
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
    /// Columns that hold an index into one table of weights, such as edge=left,right or 'edge*'; may be repeated
    #[arg(long, value_name = "[NAME[:SIZE]=]COLUMN,...")]
    categorical: Vec<String>,
    /// Also score your present evaluation: its weights, as mobility=2,corners=10, or a column that holds its scores
    #[arg(long, value_name = "WEIGHTS|COLUMN")]
    baseline: Option<String>,
    /// How strongly a weight is tied to itself in the next stage, as a share of a stage's rows [default: as much as the rows allow]
    #[arg(long, value_name = "SHARE", value_parser = parse_smoothing)]
    smoothing: Option<f64>,
    /// The table's decimal mark [default: that of the first number which can be read in only one way]
    #[arg(long, value_name = "MARK")]
    decimal: Option<MarkName>,
    #[command(flatten)]
    text: Encoding,
    #[command(flatten)]
    threads: Threads,
}

fn parse_smoothing(text: &str) -> Result<f64> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1e6).contains(share))
        .context("expected a number from 0 to 1000000")
}

pub fn run(args: &Args, console: &Console, context: &Context) -> Result<()> {
    let _claim = context.claim(
        Files::default()
            .reads_paths([&args.table])
            .writes(&args.out),
    )?;
    args.threads.start_pool()?;
    let options = SheetOptions {
        loss: args
            .loss
            .map(|name| [Loss::Margin, Loss::Odds, Loss::Softmax][name as usize]),
        decimal: args.decimal.map(|name| match name {
            MarkName::Point => DecimalMark::Point,
            MarkName::Comma => DecimalMark::Comma,
        }),
        encoding: args.text.encoding.clone(),
        ..SheetOptions::default()
    };
    let fitting = FitOptions {
        categorical: args.categorical.clone(),
        baseline: args.baseline.clone(),
        smoothing: args.smoothing,
    };
    let fit = fit_table(Sheet::open(&args.table, &options)?, &fitting)
        .map_err(|error| error.context(args.table.display()))?;
    fit.remarks
        .iter()
        .for_each(|remark| console.progress(Progress::Warning(remark)));
    let mut text = describe(&fit);
    if let Some(out) = &args.out {
        save(&fit, out)?;
        text += &format!("\nwrote {}", quoted(out));
    }
    console.result(serde_json::to_value(fit)?, text)
}

fn describe(fit: &TableFit) -> String {
    let header: Vec<&str> = ["stage"]
        .into_iter()
        .chain(fit.features.iter().map(String::as_str))
        .collect();
    let stage = |(stage, weights): (usize, &Vec<f64>)| {
        [stage.to_string()]
            .into_iter()
            .chain(weights.iter().map(|weight| format!("{weight:.4}")))
            .collect::<Vec<_>>()
    };
    let gain = |(name, gain): (&String, &f64)| [name.clone(), format!("{gain:+.4}")];
    let table_gain = |table: &FittedTable| [table.name.clone(), format!("{:+.4}", table.gain)];
    let table_row = |(table, name): (&FittedTable, String)| {
        [
            name,
            count(table.columns.len()),
            count(table.weights[0].len()),
            count(table.seen),
        ]
    };
    let mut parts = Vec::new();
    if (1..=MAX_SHOWN).contains(&fit.features.len()) {
        parts.push(table(&header, fit.weights.iter().enumerate().map(stage)));
        parts.push(c_array(fit).trim_end().to_string());
    }
    if !fit.tables.is_empty() {
        parts.push(table(
            &["table", "columns", "entries", "seen"],
            fit.tables.iter().zip(c_names(fit)).map(table_row),
        ));
    }
    if fit.features.len() > MAX_SHOWN || !fit.tables.is_empty() {
        parts.push("The weights are too many to show here; --out writes them all.".to_string());
    }
    let gains = fit
        .features
        .iter()
        .zip(&fit.gains)
        .map(gain)
        .chain(fit.tables.iter().map(table_gain));
    parts.push(table(&["feature", "error without it"], gains));
    let mut text = format!(
        "{}\n\nvalidation error {}, training error {:.4}, and {:.4} with no feature ({}; {} rows)",
        parts.join("\n\n"),
        decimal(fit.validation_error, 4),
        fit.training_error,
        fit.blank_error,
        if fit.loss == Loss::Margin {
            "mean absolute"
        } else {
            "log loss; the sum is in logits"
        },
        count(fit.rows)
    );
    if let Some(own) = fit.baseline {
        text += &format!(
            "\nyour baseline: {:.4} at its best scale, times {:.4}; {:.4} as it is",
            own.scaled_error, own.scale, own.error
        );
    }
    if fit.weights.len() > 1 && !fit.features.is_empty() {
        text += &format!("\nsmoothing across stages: {}", fit.smoothing);
    }
    text
}
