//! What a Gomoku model has learned: the worth of each shape.

use crate::html::page::Page;
use evalsmith_engine::gomoku::{Gomoku, Point};
use evalsmith_engine::{Color, Error, Evaluator};
use evalsmith_models::Model;

pub(super) fn add(game: &Gomoku, model: &Model, page: &mut Page) -> Result<(), Error> {
    const SHAPES: [(&str, &str); 8] = [
        ("open one", "....x"),
        ("blocked two", "xx"),
        ("open two", "....xx"),
        ("blocked three", "xxx"),
        ("split three", "....x.xx"),
        ("open three", "....xxx"),
        ("blocked four", "xxxx"),
        ("open four", "....xxxx"),
    ];
    let evaluators = [
        model.evaluator(game)?,
        Model::shipped("gomoku-hand")?.evaluator(game)?,
    ];
    let row = |(name, line): (&str, &str)| {
        let stones: Vec<_> = line
            .match_indices('x')
            .filter_map(|(x, _)| Some((Point::at(x, 7)?, Color::Black)))
            .collect();
        let mut row = vec![name.to_string()];
        for (mover, evaluator) in [Color::Black, Color::White]
            .into_iter()
            .flat_map(|mover| evaluators.iter().map(move |own| (mover, own)))
        {
            let change = evaluator.evaluate(&game.set_up(&stones, mover)?)
                - evaluator.evaluate(&game.set_up(&[], mover)?);
            row.push(format!("{:+.1}", change * mover.sign() as f32));
        }
        Ok(row)
    };
    page.text("What each shape, alone on the board, is worth to its owner. Ten points are odds of 2.7 to 1. The blocked ones lie against the edge.");
    let header = [
        "shape",
        "owner to move: fitted",
        "hand-set",
        "other side to move: fitted",
        "hand-set",
    ];
    page.table(
        &header,
        SHAPES
            .into_iter()
            .map(row)
            .collect::<Result<Vec<_>, Error>>()?,
    );
    Ok(())
}
