//! What the commands ask of a game, answered from its descriptor.

use super::{About, AnyGame, Descriptor};
use evalsmith_engine::{Game, Scale, Variant};

impl AnyGame {
    pub fn about(&self) -> &'static About {
        fn of<G: Descriptor>(_: &G) -> &'static About {
            G::ABOUT
        }
        dispatch!(self, game => of(game))
    }

    /// The game as an expression in a bundled bot.
    pub fn expression(&self) -> String {
        dispatch!(self, game => game.expression())
    }

    /// The game with its size, and its rule if that is not the usual one, such as `Gomoku 15×15, exactly five`.
    pub fn title(&self) -> String {
        let (about, rule) = (self.about(), Variant::of(self).rule);
        let meaning = about
            .rules
            .iter()
            .find(|own| Some(own.0) == rule.as_deref())
            .map(|own| format!(", {}", own.1));
        format!(
            "{} {1}×{1}{2}",
            about.title,
            self.size(),
            meaning.unwrap_or_default()
        )
    }

    /// The number that row `y`, from 0 at the top, has in a move.
    pub fn row_number(&self, y: usize) -> usize {
        if self.about().board.rows_from_bottom {
            self.size() - y
        } else {
            y + 1
        }
    }

    /// The letters of the columns, from the left.
    pub fn column_letters(&self) -> &'static str {
        &self.about().board.columns[..self.size()]
    }

    /// The words that name this game in a command.
    pub fn arguments(&self) -> String {
        let variant = Variant::of(self);
        let size = variant
            .size
            .map(|size| format!(" --size {size}"))
            .unwrap_or_default();
        let rule = variant
            .rule
            .map(|rule| format!(" --rule {rule}"))
            .unwrap_or_default();
        format!("{}{size}{rule}", variant.name)
    }

    /// A score with its unit, and on the scale of odds its chance of winning.
    pub fn score_text(&self, score: f32) -> String {
        let chance = format!(", a {:.0}% chance", 100.0 * self.scale().expectation(score));
        format!(
            "{score:+.2} {}{}",
            self.about().unit,
            if self.scale() == Scale::Odds {
                &chance
            } else {
                ""
            }
        )
    }
}
