//! The labels that a record gives its positions.

use evalsmith_data::{Label, LabelKind, Record};
use evalsmith_engine::Game;

/// The positions of a record that have a label, last first.
///
/// What followed a position counts from the trusted move on. Where a search score is there too,
/// `td_lambda` is the share of what followed, so labels are the returns of TD(lambda).
pub(crate) fn labelled_positions<'a, G: Game>(
    game: &'a G,
    record: &'a Record<G>,
    td_lambda: f32,
) -> impl Iterator<Item = (&'a G::Position, Label)> {
    let line = &record.line;
    let result = game.result(line.end());
    // The label of the next position, as Black sees it.
    let mut later = record.result(game).map(|score| Label {
        kind: LabelKind::Result,
        score: score as f32,
    });
    let count = line.positions().len() - usize::from(result.is_some());
    line.positions()[..count]
        .iter()
        .enumerate()
        .rev()
        .filter_map(move |(index, position)| {
            let sign = game.to_move(position).sign() as f32;
            let trusted = game.ply(position) >= record.trusted_from
                || line.moves().get(index).copied() == game.pass();
            let followed = later.filter(|_| trusted).map(|later| sign * later.score);
            let label = match (record.label(index), followed) {
                (Some(own), Some(followed)) if own.kind != LabelKind::Exact => {
                    let [searched, followed] =
                        [own.score, followed].map(|score| game.scale().expectation(score));
                    Some(Label {
                        score: game
                            .scale()
                            .score(searched + td_lambda * (followed - searched)),
                        ..own
                    })
                }
                (own, followed) => own.or(followed.map(|score| Label {
                    kind: LabelKind::Result,
                    score,
                })),
            };
            later = label.map(|label| Label {
                score: sign * label.score,
                ..label
            });
            Some((position, label?))
        })
}
