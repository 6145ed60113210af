//! What callers do with an input.

use super::archived::{Archived, known};
use crate::reading::{self, ReadOptions, Summary};
use crate::records::{Event, Input, Wanted};
use evalsmith_engine::Error;

/// Streams the records of an input to `sink`. An error from `sink` ends the reading.
pub fn read<G: Archived>(
    game: &G,
    input: &Input,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Event<G>) -> Result<(), Error>,
) -> Result<Summary, Error> {
    game.read_input(input, options, sink)
}

/// The [variants](evalsmith_engine::Game::variant) that an input's files are for, by their own word or by their moves.
pub fn survey(input: &Input, wanted: &Wanted) -> Result<Vec<String>, Error> {
    reading::survey(&known(), input, wanted)
}
