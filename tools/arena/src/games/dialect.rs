//! What differs from game to game in the Go Text Protocol.

use evalsmith_engine::botzone::BotzoneGame;

/// How a game is spoken in GTP.
///
/// A move's [coordinates](BotzoneGame::coordinates) are taken as a column and a row from the top left, and written
/// as a vertex such as `E5`. A move of several vertices has `-` between them, and a lone column is its letter.
///
/// ```
/// use evalsmith_arena::GtpDialect;
///
/// let mut dialect = GtpDialect::go("Hex");
/// dialect.letters = "abcdefghijk";
/// dialect.rows_from_bottom = false;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GtpDialect {
    /// The game's name in `list_games` and `set_game`.
    pub name: &'static str,
    /// The columns' letters, from the left. They are read in either case.
    pub letters: &'static str,
    /// Whether row 1 is at the bottom.
    pub rows_from_bottom: bool,
    /// Whether an engine is told of a forced pass, and asked for its own. Our server takes a game either way.
    pub sends_passes: bool,
}

impl GtpDialect {
    /// Othello's own squares. Its engines differ on written passes, but all take a game without them.
    pub const OTHELLO: GtpDialect = GtpDialect {
        name: "Othello",
        letters: "abcdefgh",
        rows_from_bottom: false,
        sends_passes: false,
    };

    /// Go's conventions: no column I, and rows from the bottom.
    pub const fn go(name: &'static str) -> GtpDialect {
        GtpDialect {
            name,
            letters: "ABCDEFGHJKLMNOPQRSTUVWXYZ",
            rows_from_bottom: true,
            sends_passes: true,
        }
    }

    /// The number of a row that is counted from 0 at the top.
    pub(crate) fn row_number(&self, size: usize, row: i32) -> i32 {
        if self.rows_from_bottom {
            size as i32 - row
        } else {
            row + 1
        }
    }

    pub(crate) fn write<G: BotzoneGame>(&self, game: &G, played: G::Move) -> String {
        if Some(played) == game.pass() {
            return "pass".to_string();
        }
        let vertex = |place: &[i32]| {
            let letter = self.letters.chars().nth(place[0] as usize).unwrap_or('?');
            let number = place
                .get(1)
                .map(|&row| self.row_number(game.size(), row).to_string());
            format!("{letter}{}", number.unwrap_or_default())
        };
        game.coordinates(played)
            .chunks(2)
            .map(vertex)
            .collect::<Vec<_>>()
            .join("-")
    }

    /// The move, legal or not, if the text names one on the board.
    pub(crate) fn read<G: BotzoneGame>(&self, game: &G, text: &str) -> Option<G::Move> {
        if ["pass", "pa"]
            .iter()
            .any(|pass| text.eq_ignore_ascii_case(pass))
        {
            return game.pass();
        }
        let size = game.size();
        let mut coordinates = Vec::new();
        for vertex in text.split('-') {
            let mut rest = vertex.chars();
            let letter = rest.next()?;
            let column = self
                .letters
                .chars()
                .take(size)
                .position(|known| known.eq_ignore_ascii_case(&letter))?;
            coordinates.push(column as i32);
            if !rest.as_str().is_empty() {
                let number: i32 = rest.as_str().parse().ok()?;
                coordinates
                    .push((0..size as i32).find(|&row| self.row_number(size, row) == number)?);
            }
        }
        (coordinates.len() == game.coordinate_names().len()).then(|| game.move_at(&coordinates))?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::Game;
    use evalsmith_engine::amazons::Amazons;
    use evalsmith_engine::gomoku::{Gomoku, Rule};
    use evalsmith_engine::reversi::Reversi;

    #[test]
    fn gos_vertices_skip_i_and_count_from_the_bottom() {
        let (game, go) = (
            Gomoku::new(9, Rule::Freestyle).unwrap(),
            GtpDialect::go("Five"),
        );
        for (vertex, place) in [("A1", [0, 8]), ("J9", [8, 0]), ("H2", [7, 7])] {
            assert_eq!(go.write(&game, game.move_at(&place).unwrap()), vertex);
            assert_eq!(go.read(&game, &vertex.to_lowercase()), game.move_at(&place));
        }
        for text in ["I1", "K1", "A0", "A10", "A", "", "pass", "A1-A2", "é1"] {
            assert_eq!(go.read(&game, text), None, "{text}");
        }
    }

    #[test]
    fn every_move_is_read_as_it_was_written() {
        let (amazons, go) = (Amazons::default(), GtpDialect::go("Amazons"));
        for played in amazons.legal_moves(&amazons.start()) {
            assert_eq!(go.read(&amazons, &go.write(&amazons, played)), Some(played));
        }
        for played in Reversi.parse_moves("a1 h1 f5 pass").unwrap() {
            assert_eq!(
                GtpDialect::OTHELLO.write(&Reversi, played),
                Reversi.move_text(played)
            );
            assert_eq!(
                GtpDialect::OTHELLO.read(&Reversi, &Reversi.move_text(played)),
                Some(played)
            );
        }
    }
}
