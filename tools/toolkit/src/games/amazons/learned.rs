//! What an Amazons model has learned: the classic terms' weights through the game.

use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::learned::parts::{Worths, seen};
use crate::learned::positions;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::{Error, Features, Game};
use evalsmith_models::Model;

pub(super) fn add(game: &Amazons, model: &Model, page: &mut Page) -> Result<(), Error> {
    /// A feature's value counts eight squares as 1.
    const SQUARES: f64 = 8.0;
    let positions = positions(game, &model.evaluator(game)?);
    let hand = Model::shipped("amazons-hand")?;
    let by_stage = |model: &Model| {
        let features = game.features(&model.weights.shape)?;
        let worths = Worths::new(&model.weights.values)?;
        let stage = |stage: usize| {
            let own: Vec<_> = positions
                .iter()
                .filter(|position| features.stage(game.ply(position)) == stage)
                .collect();
            let ply = own
                .iter()
                .map(|position| game.ply(position))
                .sum::<usize>()
                .checked_div(own.len())?;
            let own: Vec<_> = own
                .iter()
                .map(|position| seen(game, &features, position))
                .collect();
            Some((ply as f64, worths.of_rows(&own)))
        };
        Ok::<_, Error>(
            (0..model.weights.shape.stages)
                .filter_map(stage)
                .collect::<Vec<_>>(),
        )
    };
    let sides = [
        ("fitted", model, by_stage(model)?),
        ("hand-set", &hand, by_stage(&hand)?),
    ];
    let features = game.features(&model.weights.shape)?;
    let chart = |row: usize| {
        let term = features.describe(row);
        let lines = sides
            .iter()
            .filter(|side| side.1.weights.shape.terms.contains(&term));
        let chart = lines.fold(
            Chart::new("moves played", "points for a square"),
            |chart, (name, _, stages)| {
                chart.line(
                    name,
                    stages
                        .iter()
                        .map(|(ply, worths)| (*ply, worths[row] / SQUARES)),
                )
            },
        );
        (term != "mover" && model.weights.shape.terms.contains(&term))
            .then(|| chart.draw(&format!("The term {term}")))
    };
    page.text("The classic weights by phase. Ten points are odds of 2.7 to 1. Terms overlap, so in a model with more of them each carries less.");
    page.gallery("charts", (0..features.rows()).filter_map(chart));
    Ok(())
}
