//! The figures of `accuracy` as text, JSON and CSV.

use super::Judged;
use crate::console::Console;
use crate::games::Listed;
use crate::table::{count, decimal, percent, span, table};
use anyhow::Result;
use evalsmith_engine::Game;
use evalsmith_trainer::{Case, Comparison, Figures, Interval, compare, measure};
use serde_json::{Value, json};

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

pub fn show<G: Listed>(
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

    let heading =
        format!("{} positions; errors in {}, with 95% intervals\nreference: {reference}", count(cases.len()), G::UNIT);
    let mut parts = vec![heading, overall(judged, &figures), by_stage(judged, &figures)];
    if judged.len() > 1 {
        parts.push(differences(judged, &comparisons));
    }
    for one in judged.iter().filter(|one| one.by_own_search) {
        parts.push(format!("note: {} is judged by its own search, which flatters it", one.name));
    }
    console.result(result, parts.join("\n\n"))
}

fn overall<G: Game>(judged: &[Judged<G>], figures: &[Figures]) -> String {
    let header = ["judged", "mae", "rmse", "bias", "right sign", "best move", "discs lost"];
    let columns = if figures[0].move_positions > 0 { 7 } else { 5 };
    let row = |(one, figures): (&Judged<G>, &Figures)| {
        let mae = format!("{:.2} +/- {}", figures.mae, decimal(figures.mae_margin, 2));
        let (rmse, bias) = (format!("{:.2}", figures.rmse), format!("{:+.2}", figures.bias));
        [
            one.description.clone(),
            mae,
            rmse,
            bias,
            percent(figures.sign_agreement),
            percent(figures.best_move_rate),
            decimal(figures.discs_lost, 2),
        ][..columns]
            .to_vec()
    };
    table(&header[..columns], judged.iter().zip(figures).map(row))
}

fn by_stage<G: Game>(judged: &[Judged<G>], figures: &[Figures]) -> String {
    let header: Vec<&str> =
        ["empties", "positions"].into_iter().chain(judged.iter().map(|one| one.name.as_str())).collect();
    let rows = figures[0].by_stage.iter().enumerate().map(|(index, stage)| {
        let errors = figures.iter().map(|figures| format!("{:.2}", figures.by_stage[index].mae));
        [span(stage.empties), count(stage.positions)].into_iter().chain(errors).collect::<Vec<_>>()
    });
    table(&header, rows)
}

fn differences<G: Game>(judged: &[Judged<G>], comparisons: &[Comparison]) -> String {
    let cell = |interval: Interval| {
        let verdict = match interval.margin {
            Some(margin) if interval.mean > margin => "worse",
            Some(margin) if interval.mean < -margin => "better",
            _ => "unclear",
        };
        format!("{:+.2} +/- {} ({verdict})", interval.mean, decimal(interval.margin, 2))
    };
    let row = |(one, comparison): (&Judged<G>, &Comparison)| {
        [one.name.clone()]
            .into_iter()
            .chain(comparison.mae.map(cell))
            .chain(comparison.discs_lost.map(cell))
            .collect::<Vec<_>>()
    };
    let header = [&format!("paired, less {}", judged[0].name), "mae", "discs lost"];
    table(
        &header[..2 + usize::from(comparisons[0].discs_lost.is_some())],
        judged.iter().zip(comparisons).skip(1).map(row),
    )
}
