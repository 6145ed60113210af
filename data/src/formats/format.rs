//! A format as a game lists it.

use super::common::{boards, botzone, botzone_simple, pgn, sgf, table};
use super::grammar::{Grammar, SgfGame};
use crate::replay::Coordinates;
use evalsmith_engine::Game;
use evalsmith_engine::botzone::BotzoneGame;

/// A way in which games are stored.
///
/// A game that gives its moves as columns and rows can have every format that is not one game's own:
///
/// ```
/// use evalsmith_data::Format;
/// use evalsmith_engine::botzone::BotzoneGame;
///
/// fn formats<G: BotzoneGame>() -> Vec<Format<G>> {
///     [Format::sgf(1), Format::botzone()].into_iter().chain(Format::common()).collect()
/// }
/// ```
pub struct Format<G: Game> {
    pub(crate) grammar: Grammar,
    pub(crate) coordinates: Option<Coordinates<G>>,
    pub(crate) sgf: Option<SgfGame>,
}

impl<G: Game> Format<G> {
    /// The formats that need only a game's own notation: PGN, tables, and boards with or without scores.
    pub fn common() -> Vec<Format<G>> {
        let plain = |grammar| Format {
            grammar,
            coordinates: None,
            sgf: None,
        };
        [pgn::GRAMMAR, table::GRAMMAR, boards::SCORED, boards::OBF]
            .map(plain)
            .into()
    }
}

impl<G: BotzoneGame> Format<G> {
    /// Botzone's match packs, single matches and turns.
    pub fn botzone() -> Format<G> {
        Format::of(botzone::GRAMMAR)
    }

    /// A turn's input in Botzone's simple interaction.
    pub fn botzone_simple() -> Format<G> {
        Format::of(botzone_simple::GRAMMAR)
    }

    /// The Smart Game Format, in which the game's `GM` is `number`. A game that has no number of its own takes Go's, 1.
    pub fn sgf(number: u32) -> Format<G> {
        Format::sgf_of(SgfGame {
            number,
            usual_size: None,
            sizes: None,
            rule: |_| None,
        })
    }

    pub(super) fn sgf_of(game: SgfGame) -> Format<G> {
        Format {
            sgf: Some(game),
            ..Format::of(sgf::GRAMMAR)
        }
    }

    pub(super) fn of(grammar: Grammar) -> Format<G> {
        Format {
            grammar,
            coordinates: Some(Coordinates {
                names: G::coordinate_names,
                of_move: G::coordinates,
                move_at: G::move_at,
                is_on_botzone: G::is_on_botzone,
            }),
            sgf: None,
        }
    }
}
