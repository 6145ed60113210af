//! Learning from lost games, after Michael Buro: the game is put in the book until a search sees the loss. That is then
//! backed up, and the loser's side turns off at its best alternative.

use super::draft::Draft;
use crate::games::Playable;
use crate::jobs::Reading;
use evalsmith_data::{Archived, Input, Record};
use evalsmith_engine::{Book, Color, Error, Game};
use evalsmith_trainer::{Context, InputReport, read_entries};

/// A side that is this share of the best score behind is seen to lose.
const LOST: f32 = 1.0 / 8.0;

pub(super) struct Loss<G: Game> {
    /// From the start, and without one in which the game is over.
    positions: Vec<G::Position>,
    loser: Color,
    /// The plies of the opening that the players were given.
    opening: usize,
}

/// `None` unless the game was lost by a side that kept to the book for as long as that had a move.
fn loss<G: Game>(game: &G, book: &Book, record: &Record<G>) -> Option<Loss<G>> {
    let line = &record.line;
    let result = record.result(game).filter(|&result| result != 0)?;
    let loser = if result > 0 {
        Color::White
    } else {
        Color::Black
    };
    let strays = |(position, played): (&G::Position, &G::Move)| {
        if game.to_move(position) != loser || game.ply(position) < record.trusted_from {
            return false;
        }
        let moves = book.moves(game, position);
        let playable = &moves[..Book::count_playable(game, &moves)];
        !playable.is_empty() && playable.iter().all(|own| own.0 != *played)
    };
    if *line.start() != game.start() || line.positions().iter().zip(line.moves()).any(strays) {
        return None;
    }
    let open = line
        .positions()
        .iter()
        .filter(|own| game.result(own).is_none());
    Some(Loss {
        positions: open.copied().collect(),
        loser,
        opening: record.trusted_from,
    })
}

/// The games that the book would lose again, and what each input gave.
pub(super) fn losses<G: Archived>(
    game: &G,
    book: &Book,
    inputs: &[Input],
    reading: &Reading,
    context: &Context,
) -> Result<(Vec<Loss<G>>, Vec<InputReport>), Error> {
    let mut losses = Vec::new();
    let options = reading.options();
    let reports = read_entries(game, inputs, &options, 0.0, context.report, &mut |entry| {
        losses.extend(loss(game, book, &entry.record).filter(|_| !entry.is_repeat));
        Ok(0)
    })?;
    let games: u64 = reports.iter().map(|report| report.games).sum();
    context.note(&format!(
        "{} of the {games} games were lost by a side that kept to the book",
        losses.len()
    ));
    Ok((losses, reports))
}

/// Adds the games side by side, a move at a time.
pub(super) fn learn<G: Playable>(
    draft: &mut Draft<G>,
    mut losses: Vec<Loss<G>>,
) -> Result<(), Error> {
    if losses.is_empty() {
        return Ok(());
    }
    let game = draft.game;
    draft.searches.begin("learning", Some(losses.len() as u64));
    let mut index = 0;
    while !losses.is_empty() {
        let positions: Vec<_> = losses.iter().map(|loss| loss.positions[index]).collect();
        draft.add(&positions)?;
        let before = losses.len();
        losses.retain(|loss| {
            let position = &loss.positions[index];
            let sign = game.to_move(position).sign() * loss.loser.sign();
            let score = draft.score(game.key(position)).expect("it has been added");
            let is_seen = sign as f32 * score <= -LOST * game.max_score() as f32;
            index + 1 < loss.positions.len() && !(is_seen && game.ply(position) >= loss.opening)
        });
        draft.searches.advance(before - losses.len());
        index += 1;
    }
    draft.renew_alternatives().map(drop)
}
