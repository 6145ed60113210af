//! The commonest positions of some games.

use super::BookBuilding;
use evalsmith_data::{Archived, Input};
use evalsmith_engine::Error;
use evalsmith_trainer::{Context, InputReport, read_entries};
use std::cmp::Reverse;
use std::collections::HashMap;

/// Past this many counted positions, those seen only once are forgotten.
const MOST_COUNTED: usize = 2_000_000;

/// The positions, and what each input gave.
pub(super) fn positions<G: Archived>(
    game: &G,
    settings: &BookBuilding,
    inputs: &[Input],
    context: &Context,
) -> Result<(Vec<G::Position>, Vec<InputReport>), Error> {
    let options = settings.source.reading.options();
    let mut counts: HashMap<u64, (u32, G::Position)> = HashMap::new();
    let mut limit = MOST_COUNTED;
    let is_early = |position: &&G::Position| {
        game.ply(position) < settings.plies.into() && game.result(position).is_none()
    };
    let reports = read_entries(game, inputs, &options, 0.0, context.report, &mut |entry| {
        if entry.is_repeat {
            return Ok(0);
        }
        for position in entry.record.line.positions().iter().take_while(is_early) {
            counts.entry(game.key(position)).or_insert((0, *position)).0 += 1;
        }
        if counts.len() > limit {
            counts.retain(|_, counted| counted.0 > 1);
            limit = limit.max(2 * counts.len());
        }
        Ok(0)
    })?;
    let mut common: Vec<_> = counts
        .into_iter()
        .filter(|(_, counted)| counted.0 >= settings.min_games)
        .collect();
    if common.is_empty() {
        let is_book = |format: &&str| format.ends_with("book");
        let has_book = reports.iter().flat_map(|own| &own.formats).any(is_book);
        let advice = if has_book {
            "; give a book as --from"
        } else {
            ""
        };
        return Err(Error::new(format!(
            "no position is in {} or more of the games{advice}",
            settings.min_games
        )));
    }
    common.sort_by_key(|(key, (games, position))| (Reverse(*games), game.ply(position), *key));
    common.truncate(settings.positions as usize);
    let positions = common.into_iter().map(|(_, counted)| counted.1);
    Ok((positions.collect(), reports))
}
