//! What a record says of its positions.

use evalsmith_data::{LabelKind, Record};
use evalsmith_engine::{Game, Scale};

/// The two scores of a position, for the side to move. Where only one is known, it stands for both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scores {
    /// The best source that the position has.
    pub(crate) kind: LabelKind,
    /// The score that the record gives the position itself.
    pub(crate) search: f32,
    /// How the game went on: its result, drawn towards the search scores on the way as in TD(lambda).
    pub(crate) result: f32,
}

impl Scores {
    pub(crate) fn single(kind: LabelKind, score: f32) -> Scores {
        Scores {
            kind,
            search: score,
            result: score,
        }
    }

    /// What this position hands back to the one before it.
    fn td_return(self, scale: Scale, td_lambda: f32) -> f32 {
        if self.search == self.result {
            return self.search;
        }
        let search = scale.expectation(self.search);
        scale.score(search + td_lambda * (scale.expectation(self.result) - search))
    }
}

/// The positions of a record that have a score, last first, each with its index in the line.
///
/// What followed a position counts from the trusted move on, unless the position's own score is exact.
pub(crate) fn labelled_positions<'a, G: Game>(
    game: &'a G,
    record: &'a Record<G>,
    td_lambda: f32,
) -> impl Iterator<Item = (usize, &'a G::Position, Scores)> {
    let line = &record.line;
    // The return of the next position, as Black sees it.
    let mut later = record.result(game).map(|score| score as f32);
    let count = line.positions().len() - usize::from(later.is_some());
    line.positions()[..count]
        .iter()
        .enumerate()
        .rev()
        .filter_map(move |(index, position)| {
            let sign = game.to_move(position).sign() as f32;
            let trusted = game.ply(position) >= record.trusted_from
                || line.moves().get(index).copied() == game.pass();
            let followed = later.filter(|_| trusted).map(|later| sign * later);
            let scores = match (record.label(index), followed) {
                (Some(own), Some(result)) if own.kind != LabelKind::Exact => Some(Scores {
                    kind: own.kind,
                    search: own.score,
                    result,
                }),
                (Some(own), _) => Some(Scores::single(own.kind, own.score)),
                (None, result) => result.map(|result| Scores::single(LabelKind::Result, result)),
            };
            later = scores.map(|scores| sign * scores.td_return(game.scale(), td_lambda));
            Some((index, position, scores?))
        })
}
