//! What a model has learned, in each game's own terms.

use super::boards::{heat_map, pattern};
use super::chart::Chart;
use super::page::Page;
use crate::analysis::parts::{row_worths, seen};
use crate::export::squares;
use crate::games::AnyGame;
use anyhow::Result;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::gomoku::{Gomoku, Point};
use evalsmith_engine::reversi::{Position, Reversi};
use evalsmith_engine::{Color, Evaluator, Features, Game, Random};
use evalsmith_models::Model;

/// Games whose positions the values are averaged over.
const GAMES: u64 = 24;
/// Best and worst configurations shown of a pattern, and of how many patterns.
const SHOWN: (usize, usize) = (4, 24);
/// A configuration has to be seen this often to be shown.
const OFTEN: f32 = 30.0;

pub fn add<G: Game>(game: &G, model: &Model, occurrences: &[f32], page: &mut Page) -> Result<()> {
    match AnyGame::of_variant(&game.variant())? {
        AnyGame::Reversi(_) => reversi(model, occurrences, page),
        AnyGame::Gomoku(game) => gomoku(&Gomoku::new(15, game.rule())?, model, page),
        AnyGame::Amazons(game) => amazons(&game, model, page),
    }
}

/// Positions of quick games, in which each move is the best-looking of a few.
fn positions<G: Game>(game: &G, evaluator: &G::Evaluator) -> Vec<G::Position> {
    let play = |number: u64| {
        let mut random = Random::new(1, number);
        std::iter::successors(Some(game.start()), move |position| {
            let moves = game.legal_moves(position);
            let children = (0..4)
                .filter_map(|_| game.play(position, *random.pick(&moves)?))
                .map(|next| (evaluator.evaluate(&next), next));
            children.min_by(|one, other| one.0.total_cmp(&other.0)).map(|best| best.1)
        })
    };
    (0..GAMES).flat_map(play).filter(|position| game.result(position).is_none()).collect()
}

fn reversi(model: &Model, occurrences: &[f32], page: &mut Page) -> Result<()> {
    let (evaluator, features) = (model.evaluator(&Reversi)?, Reversi.features(&model.weights.shape)?);
    let positions = positions(&Reversi, &evaluator);
    let square_values = |plies: std::ops::Range<usize>| -> Vec<f64> {
        let positions: Vec<&Position> =
            positions.iter().filter(|position| plies.contains(&Reversi.ply(position))).step_by(3).collect();
        let worth = |position: &Position, square: u64| {
            let mover = Reversi.to_move(position);
            let [own, other] = [mover, !mover].map(|color| position.discs(color) & !square);
            let score = |own: u64, other: u64| {
                Position::new(own, other, Color::Black).map_or(0.0, |changed| evaluator.evaluate(&changed))
            };
            f64::from(score(own | square, other) - score(own, other | square)) / 2.0
        };
        let means: Vec<f64> = (0..64)
            .map(|square| {
                positions.iter().map(|position| worth(position, 1 << square)).sum::<f64>()
                    / positions.len().max(1) as f64
            })
            .collect();
        let images = |square: usize| {
            [square, square % 8 * 8 + square / 8]
                .into_iter()
                .flat_map(|turned| [0, 7, 56, 63].map(|mirror| turned ^ mirror))
        };
        (0..64).map(|square| images(square).map(|image| means[image]).sum::<f64>() / 8.0).collect()
    };
    let maps = [8..20, 20..32, 32..44, 44..56]
        .map(|plies| (format!("Moves {} to {}", plies.start, plies.end - 1), square_values(plies)));
    let most = maps.iter().flat_map(|map| &map.1).fold(0.1, |most, value| value.abs().max(most));
    page.subsection("Square values")
        .text("What a disc on each square is worth to its owner, in discs, on average over sample positions.");
    page.gallery("boards", maps.iter().map(|(name, values)| heat_map(values, most).captioned(name)));

    let middle = positions
        .iter()
        .map(|position| seen(&Reversi, &features, position))
        .filter(|seen| seen.0 == features.stage(36));
    let middle: Vec<_> = middle.chain([(features.stage(36), seen(&Reversi, &features, &Reversi.start()).1)]).collect();
    let worths = row_worths(&model.weights.values, &middle);
    page.subsection("The best and worst configurations").text(
        "In discs around move 36, among those seen often. Black is to move; grey squares are outside the pattern.",
    );
    for (index, name) in model.weights.shape.patterns.iter().enumerate().take(SHOWN.1) {
        let (rows, squares) = (features.pattern_rows(index), squares(name)?);
        let mut fillings: Vec<usize> =
            (0..rows.len()).filter(|&filling| occurrences[rows[filling] as usize] >= OFTEN).collect();
        fillings.sort_by(|&one, &other| {
            worths[rows[other] as usize].total_cmp(&worths[rows[one] as usize]).then(rows[one].cmp(&rows[other]))
        });
        fillings.dedup_by_key(|filling| rows[*filling]);
        fillings.drain(
            SHOWN.0.min(fillings.len())..fillings.len().saturating_sub(SHOWN.0).max(SHOWN.0.min(fillings.len())),
        );
        let picture =
            |&filling: &usize| pattern(&squares, filling).captioned(&format!("{:+.1}", worths[rows[filling] as usize]));
        page.text(name).gallery("patterns", fillings.iter().map(picture));
    }
    Ok(())
}

fn gomoku(game: &Gomoku, model: &Model, page: &mut Page) -> Result<()> {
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
    let evaluators = [model.evaluator(game)?, Model::open("gomoku-hand")?.evaluator(game)?];
    let row = |(name, line): (&str, &str)| {
        let stones: Vec<_> =
            line.match_indices('x').filter_map(|(x, _)| Some((Point::at(x, 7)?, Color::Black))).collect();
        let mut row = vec![name.to_string()];
        for (mover, evaluator) in
            [Color::Black, Color::White].into_iter().flat_map(|mover| evaluators.iter().map(move |own| (mover, own)))
        {
            let change =
                evaluator.evaluate(&game.set_up(&stones, mover)?) - evaluator.evaluate(&game.set_up(&[], mover)?);
            row.push(format!("{:+.1}", change * mover.sign() as f32));
        }
        Ok(row)
    };
    page.text("What each shape, alone on the board, is worth to its owner. Ten points are odds of 2.7 to 1. The blocked ones lie against the edge.");
    let header = ["shape", "owner to move: fitted", "hand-set", "other side to move: fitted", "hand-set"];
    page.table(&header, SHAPES.into_iter().map(row).collect::<Result<Vec<_>>>()?);
    Ok(())
}

fn amazons(game: &Amazons, model: &Model, page: &mut Page) -> Result<()> {
    /// A feature's value counts eight squares as 1.
    const SQUARES: f64 = 8.0;
    let (positions, hand) = (positions(game, &model.evaluator(game)?), Model::open("amazons-hand")?);
    let by_stage = |model: &Model| {
        let features = game.features(&model.weights.shape)?;
        let stage = |stage: usize| {
            let own: Vec<_> = positions.iter().filter(|position| features.stage(game.ply(position)) == stage).collect();
            let ply = own.iter().map(|position| game.ply(position)).sum::<usize>().checked_div(own.len())?;
            Some((
                ply as f64,
                row_worths(
                    &model.weights.values,
                    &own.iter().map(|position| seen(game, &features, position)).collect::<Vec<_>>(),
                ),
            ))
        };
        anyhow::Ok((0..model.weights.shape.stages).filter_map(stage).collect::<Vec<_>>())
    };
    let (sides, features) = (
        [("fitted", model, by_stage(model)?), ("hand-set", &hand, by_stage(&hand)?)],
        game.features(&model.weights.shape)?,
    );
    let chart = |row: usize| {
        let term = features.describe(row);
        let lines = sides.iter().filter(|side| side.1.weights.shape.terms.contains(&term));
        let chart = lines.fold(Chart::new("moves played", "points for a square"), |chart, (name, _, stages)| {
            chart.line(name, stages.iter().map(|(ply, worths)| (*ply, worths[row] / SQUARES)))
        });
        (term != "mover" && model.weights.shape.terms.contains(&term)).then(|| chart.draw(&format!("The term {term}")))
    };
    page.text("The classic weights by phase. Ten points are odds of 2.7 to 1. Terms overlap, so in a model with more of them each carries less.");
    page.gallery("charts", (0..features.rows()).filter_map(chart));
    Ok(())
}
