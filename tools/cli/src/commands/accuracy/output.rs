//! The figures of `accuracy` as text, JSON and CSV.

use super::Judged;
use crate::console::Console;
use anyhow::Result;
use evalsmith_engine::{Game, Scale};
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::text::{count, decimal, percent, span, table};
use evalsmith_trainer::{Case, Comparison, Figures, Interval, compare, measure};
use serde_json::{Value, json};

/// Beyond this difference in scale, the error says more about the scales than about the evaluation.
const SCALE_GAP: f64 = 0.15;

pub fn csv<G: Game>(game: &G, cases: &[Case<G>], judged: &[Judged<G>]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // The prefix also keeps a spreadsheet from taking a name for a formula.
    let columns =
        judged.iter().flat_map(|one| ["score", "error", "move", "lost"].map(|column| format!("{column}:{}", one.name)));
    writer.write_record(["position", "empties", "reference"].map(String::from).into_iter().chain(columns))?;
    for (index, case) in cases.iter().enumerate() {
        let cell = |number: Option<f64>| number.map(|number| (number as f32).to_string()).unwrap_or_default();
        let left = game.max_ply() - game.ply(&case.position);
        let mut row =
            vec![game.board_text(&case.position), left.to_string(), cell(case.truth.map(|truth| truth.score.into()))];
        for answer in judged.iter().map(|one| &one.answers[index]) {
            let best = answer.best.map(|best| game.move_text(best)).unwrap_or_default();
            row.extend([answer.score.to_string(), cell(case.error(answer)), best, cell(case.loss(answer))]);
        }
        writer.write_record(row)?;
    }
    Ok(writer.into_inner()?)
}

pub fn show<G: Descriptor>(
    game: &G,
    cases: &[Case<G>],
    judged: &[Judged<G>],
    reference: &str,
    console: &Console,
) -> Result<()> {
    let figures: Vec<Figures> = judged.iter().map(|one| measure(game, cases, &one.answers)).collect();
    let comparisons: Vec<Comparison> =
        judged.iter().map(|one| compare(cases, &one.answers, &judged[0].answers)).collect();
    let model = |(index, one): (usize, &Judged<G>)| {
        let mut value = json!(figures[index]);
        (value["name"], value["description"]) = (json!(one.name), json!(one.description));
        (value["judged_by_own_search"], value["less_first"]) =
            (json!(one.by_own_search), json!((index > 0).then_some(&comparisons[index])));
        value
    };
    let mut result = json!(figures[0]);
    (result["reference"], result["models"]) =
        (json!(reference), Value::from_iter(judged.iter().enumerate().map(model)));

    let (unit, places) = if game.scale() == Scale::Odds { ("the chance of winning", 3) } else { (G::UNIT, 2) };
    let heading =
        format!("{} positions; errors in {}, with 95% intervals\nreference: {reference}", count(cases.len()), unit);
    let mut parts = vec![heading, overall(judged, &figures, places), by_stage(judged, &figures, places)];
    if judged.len() > 1 {
        parts.push(differences(judged, &comparisons, places));
    }
    for one in judged.iter().filter(|one| one.by_own_search) {
        parts.push(format!("note: {} is judged by its own search, which flatters it", one.name));
    }
    for (one, figures) in judged.iter().zip(&figures) {
        if let Some((scale, error)) =
            figures.scale.zip(figures.scaled_mae).filter(|fit| (fit.0 - 1.0).abs() > SCALE_GAP)
        {
            parts.push(format!(
                "note: {} has another scale than the reference; times {scale:.2}, its mae is {error:.2}",
                one.name
            ));
        }
    }
    console.result(result, parts.join("\n\n"))
}

/// A table without the columns that no row has a figure for.
fn filled_table(header: &[&str], rows: Vec<Vec<Option<String>>>) -> String {
    let columns: Vec<usize> =
        (0..header.len()).filter(|&column| rows.iter().any(|row| row[column].is_some())).collect();
    let cells = |row: &Vec<Option<String>>| {
        columns.iter().map(|&column| row[column].clone().unwrap_or("-".into())).collect::<Vec<_>>()
    };
    table(&columns.iter().map(|&column| header[column]).collect::<Vec<_>>(), rows.iter().map(cells))
}

fn overall<G: Game>(judged: &[Judged<G>], figures: &[Figures], places: usize) -> String {
    let header = ["judged", "log loss", "mae", "rmse", "bias", "right sign", "same move", "best move", "discs lost"];
    let row = |(one, figures): (&Judged<G>, &Figures)| {
        let (number, share) = (|number| decimal(Some(number), places), |share| percent(Some(share)));
        vec![
            Some(one.description.clone()),
            figures.log_loss.map(number),
            Some(format!("{} +/- {}", number(figures.mae), decimal(figures.mae_margin, places))),
            Some(number(figures.rmse)),
            Some(format!("{:+.places$}", figures.bias)),
            figures.sign_agreement.map(share),
            figures.move_agreement.map(share),
            figures.best_move_rate.map(share),
            figures.discs_lost.map(number),
        ]
    };
    filled_table(&header, judged.iter().zip(figures).map(row).collect())
}

fn by_stage<G: Game>(judged: &[Judged<G>], figures: &[Figures], places: usize) -> String {
    let header: Vec<&str> =
        ["empties", "positions"].into_iter().chain(judged.iter().map(|one| one.name.as_str())).collect();
    let rows = figures[0].by_stage.iter().enumerate().map(|(index, stage)| {
        let errors = figures.iter().map(|figures| format!("{:.places$}", figures.by_stage[index].mae));
        [span(stage.empties), count(stage.positions)].into_iter().chain(errors).collect::<Vec<_>>()
    });
    table(&header, rows)
}

fn differences<G: Game>(judged: &[Judged<G>], comparisons: &[Comparison], places: usize) -> String {
    let cell = |interval: Interval| {
        let verdict = match interval.margin {
            Some(margin) if interval.mean > margin => "worse",
            Some(margin) if interval.mean < -margin => "better",
            _ => "unclear",
        };
        format!("{:+.places$} +/- {} ({verdict})", interval.mean, decimal(interval.margin, places))
    };
    let row = |(one, comparison): (&Judged<G>, &Comparison)| {
        vec![
            Some(one.name.clone()),
            comparison.log_loss.map(cell),
            comparison.mae.map(cell),
            comparison.discs_lost.map(cell),
        ]
    };
    let header = [&format!("paired, less {}", judged[0].name), "log loss", "mae", "discs lost"];
    filled_table(&header, judged.iter().zip(comparisons).skip(1).map(row).collect())
}
