use super::{Facts, GtpDialect, Protocol};
use evalsmith_data::Archived;
use evalsmith_engine::Error;
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_trainer::{Reporter, Trained, Training};

/// A game that matches can be played in. Every method has a default, with which it speaks Botzone's protocol alone.
pub trait Playable: BotzoneGame {
    /// Its protocols, openings, ladder and default depths.
    fn facts(&self) -> Facts {
        Facts::plain(self)
    }

    /// How the game is spoken in GTP. Returning a dialect is all that the client and the server need.
    fn gtp_dialect(&self) -> Option<GtpDialect> {
        None
    }

    /// A position as UAI sets it up. By default that is its usual text.
    fn fen(&self, position: &Self::Position) -> String {
        self.board_text(position)
    }

    /// The same game at the size of Gomocup's `START` and under its `INFO rule`.
    fn gomocup_variant(&self, _size: usize, _rule: u32) -> Result<Self, Error> {
        Err(Error::new(format!(
            "{} has no other size or rule",
            self.name()
        )))
    }

    /// What [`evalsmith_trainer::train`] does. A fit unpacks positions in its inner loop, so a game that stands for
    /// several others hands it to the one in play.
    fn train(&self, training: &Training, report: Reporter) -> Result<Trained, Error>
    where
        Self: Archived,
    {
        evalsmith_trainer::train(self, training, report)
    }
}

impl Protocol {
    pub(crate) fn is_spoken_in<G: Playable>(self, game: &G) -> bool {
        self.is_botzone()
            || game.facts().protocols.contains(&self)
            || (self == Protocol::Gtp && game.gtp_dialect().is_some())
    }
}
