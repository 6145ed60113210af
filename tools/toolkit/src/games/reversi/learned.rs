//! What a Reversi model has learned: the values of the squares, and the best and worst configurations.

use crate::html::boards::{heat_map, pattern};
use crate::html::page::Page;
use crate::learned::parts::{Seen, Worths, seen};
use crate::learned::{OFTEN, positions};
use evalsmith_engine::network::Moment;
use evalsmith_engine::reversi::{Position, Reversi};
use evalsmith_engine::{Color, Error, Evaluator, Features, Game};
use evalsmith_models::Model;

/// The best and the worst configurations that are shown of a pattern.
const SHOWN: usize = 4;
/// The most patterns that are shown.
const PATTERNS: usize = 24;

pub(super) fn add(model: &Model, occurrences: &[f32], page: &mut Page) -> Result<(), Error> {
    let evaluator = model.evaluator(&Reversi)?;
    let features = Reversi.features(&model.weights.shape)?;
    let positions = positions(&Reversi, &evaluator);
    let square_values = |plies: std::ops::Range<usize>| -> Vec<f64> {
        let positions: Vec<&Position> = positions
            .iter()
            .filter(|position| plies.contains(&Reversi.ply(position)))
            .step_by(3)
            .collect();
        let worth = |position: &Position, square: u64| {
            let mover = Reversi.to_move(position);
            let [own, other] = [mover, !mover].map(|color| position.discs(color) & !square);
            let score = |own: u64, other: u64| {
                Position::new(own, other, Color::Black)
                    .map_or(0.0, |changed| evaluator.evaluate(&changed))
            };
            f64::from(score(own | square, other) - score(own, other | square)) / 2.0
        };
        let means: Vec<f64> = (0..64)
            .map(|square| {
                positions
                    .iter()
                    .map(|position| worth(position, 1 << square))
                    .sum::<f64>()
                    / positions.len().max(1) as f64
            })
            .collect();
        let images = |square: usize| {
            [square, square % 8 * 8 + square / 8]
                .into_iter()
                .flat_map(|turned| [0, 7, 56, 63].map(|mirror| turned ^ mirror))
        };
        (0..64)
            .map(|square| images(square).map(|image| means[image]).sum::<f64>() / 8.0)
            .collect()
    };
    let maps = [8..20, 20..32, 32..44, 44..56].map(|plies| {
        (
            format!("Moves {} to {}", plies.start, plies.end - 1),
            square_values(plies),
        )
    });
    let most = maps
        .iter()
        .flat_map(|map| &map.1)
        .fold(0.1, |most, value| value.abs().max(most));
    page.subsection("Square values")
        .text("What a disc on each square is worth to its owner, in discs, on average over sample positions.");
    page.gallery(
        "boards",
        maps.iter()
            .map(|(name, values)| heat_map(values, most).captioned(name)),
    );

    let middle = positions
        .iter()
        .map(|position| seen(&Reversi, &features, position))
        .filter(|seen| seen.moment.stage == features.stage(36));
    // The start stands in if every game ended early.
    let start = Seen {
        moment: Moment {
            stage: features.stage(36),
            ply: 36,
        },
        ..seen(&Reversi, &features, &Reversi.start())
    };
    let middle: Vec<_> = middle.chain([start]).collect();
    let worths = Worths::new(&model.weights.values)?.of_rows(&middle);
    page.subsection("The best and worst configurations").text(
        "In discs around move 36, among those seen often. Black is to move; grey squares are outside the pattern.",
    );
    if features.patterns().iter().any(|pattern| pattern.is_marked) {
        page.text("In a marked pattern, a small dot shows who can play on an empty square.");
    }
    for (index, own) in features.patterns().iter().enumerate().take(PATTERNS) {
        let rows = features.pattern_rows(index);
        let mut fillings: Vec<usize> = (0..rows.len())
            .filter(|&filling| occurrences[rows[filling] as usize] >= OFTEN)
            .collect();
        fillings.sort_by(|&one, &other| {
            worths[rows[other] as usize]
                .total_cmp(&worths[rows[one] as usize])
                .then(rows[one].cmp(&rows[other]))
        });
        fillings.dedup_by_key(|filling| rows[*filling]);
        fillings.drain(
            SHOWN.min(fillings.len())
                ..fillings
                    .len()
                    .saturating_sub(SHOWN)
                    .max(SHOWN.min(fillings.len())),
        );
        let picture = |&filling: &usize| {
            pattern(own, filling).captioned(&format!("{:+.1}", worths[rows[filling] as usize]))
        };
        page.text(&own.name())
            .gallery("patterns", fillings.iter().map(picture));
    }
    Ok(())
}
