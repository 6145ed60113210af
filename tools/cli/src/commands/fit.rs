use crate::console::Console;
use crate::flags::Threads;
use anyhow::{Context as _, Result};
use evalsmith_arena::Encoding;
use evalsmith_toolkit::regression::{c_names, save};
use evalsmith_toolkit::text::{count, decimal, quoted, table};
use evalsmith_trainer::Context;
use evalsmith_trainer::{
    DecimalMark, Files, FitOptions, FittedTable, Loss, Progress, Sheet, SheetOptions, TableFit,
    fit_table,
};
use std::path::PathBuf;

/// The most stages whose weights are printed.
const SHOWN_STAGES: usize = 5;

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
        if fit.stage_by_ply.is_none() {
            text += "\nNo position or ply column shows which stage a ply has, so choose the stage in your own code.";
        }
    } else {
        text += "\n--out writes the weights.";
    }
    console.result(serde_json::to_value(fit)?, text)
}

/// Four decimals, or as many more as show three digits.
fn precise(number: f64) -> String {
    let size = number.abs();
    if size == 0.0 || size >= 0.01 {
        format!("{number:.4}")
    } else if size >= 1e-6 {
        format!("{number:.*}", (2.0 - size.log10().floor()) as usize)
    } else {
        format!("{number:.2e}")
    }
}

/// A line for each feature, so that any number of them fits a terminal.
fn feature_table(fit: &TableFit) -> String {
    let last = fit.weights.len() - 1;
    let shown = fit.weights.len().min(SHOWN_STAGES);
    let stages: Vec<usize> = (0..shown)
        .map(|place| place * last / (shown - 1).max(1))
        .collect();
    let mut header = vec!["feature".to_string()];
    match last {
        0 => header.push("weight".to_string()),
        _ => header.extend(stages.iter().map(|stage| format!("stage {stage}"))),
    }
    header.extend(["not 0 in", "gain", "gain there"].map(String::from));
    let line = |(index, name): (usize, &String)| {
        let mut cells = vec![name.clone()];
        cells.extend(
            stages
                .iter()
                .map(|&stage| precise(fit.weights[stage][index])),
        );
        let share = 100.0 * fit.shares[index];
        cells.push(if share > 0.0 && share < 0.1 {
            "<0.1%".to_string()
        } else {
            format!("{share:.1}%")
        });
        cells.push(precise(fit.gains[index]));
        cells.push(precise(fit.local_gains[index]));
        cells
    };
    let header: Vec<&str> = header.iter().map(String::as_str).collect();
    table(&header, fit.features.iter().enumerate().map(line))
}

fn describe(fit: &TableFit) -> String {
    let table_row = |(table, name): (&FittedTable, String)| {
        [
            name,
            count(table.columns.len()),
            count(table.weights[0].len()),
            count(table.seen),
            precise(table.gain),
        ]
    };
    let mut parts = Vec::new();
    if !fit.features.is_empty() {
        parts.push(feature_table(fit));
    }
    if !fit.tables.is_empty() {
        parts.push(table(
            &["table", "columns", "entries", "seen", "gain"],
            fit.tables.iter().zip(c_names(fit)).map(table_row),
        ));
    }
    parts.push(
        "The gain is how much the error rises without a feature. Judge a rare one by its gain there, where it is not 0."
            .to_string(),
    );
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
            "\nyour baseline: {:.4} at its best scale, times {}; {:.4} as it is",
            own.scaled_error,
            precise(own.scale),
            own.error
        );
    }
    if fit.weights.len() > 1 && !fit.features.is_empty() {
        text += &format!("\nsmoothing across stages: {}", fit.smoothing);
    }
    text
}
