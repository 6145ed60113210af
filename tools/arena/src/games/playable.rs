use super::{GtpDialect, Protocol};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{Error, Weights};

/// A game that matches can be played in. Every method has a default, with which it speaks Botzone's protocol alone.
pub trait Playable: BotzoneGame {
    /// How the game is spoken in GTP. Returning a dialect is all that the client and the server need.
    fn gtp_dialect(&self) -> Option<GtpDialect> {
        None
    }

    /// The protocols that it speaks beside Botzone's and GTP.
    fn protocols(&self) -> &'static [Protocol] {
        &[]
    }

    /// Its rule, as Gomocup's `INFO rule` has it.
    fn gomocup_rule(&self) -> u32 {
        0
    }

    /// The same game at the size of Gomocup's `START` and under its `INFO rule`.
    fn gomocup_variant(&self, _size: usize, _rule: u32) -> Result<Self, Error> {
        Err(Error::new(format!(
            "{} has no other size or rule",
            self.name()
        )))
    }

    /// Where a match gets its openings when the user lists none.
    fn opening_source(&self) -> OpeningSource {
        OpeningSource::RANDOM
    }

    /// The fixed opponents, from the weakest.
    fn ladder(&self) -> &'static [Rung] {
        &[]
    }

    /// About how many moves the players make in a game.
    fn usual_plies(&self) -> u32 {
        self.max_ply().clamp(1, 1000) as u32
    }
}

/// Where a game's own openings come from. No fitted model has a say, so that a new one does not change them.
#[derive(Clone, Copy, Debug)]
pub struct OpeningSource {
    /// Balanced openings, one a line. They are used first.
    pub list: &'static str,
    /// Hand-set weights, whose search picks the balanced ones among random openings.
    pub judge: Option<fn() -> Weights>,
}

impl OpeningSource {
    /// Random moves, balanced or not.
    pub const RANDOM: OpeningSource = OpeningSource {
        list: "",
        judge: None,
    };
}

impl Protocol {
    pub(crate) fn is_spoken_in<G: Playable>(self, game: &G) -> bool {
        self.is_botzone()
            || game.protocols().contains(&self)
            || (self == Protocol::Gtp && game.gtp_dialect().is_some())
    }
}

/// A level of the ladder. It is limited by nodes, and so is the same on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Rung {
    /// A shipped model; `None` is the game's strongest.
    pub model: Option<&'static str>,
    /// Its nodes a move.
    pub nodes: u64,
}

impl Rung {
    /// A level with this model.
    pub const fn of(model: &'static str, nodes: u64) -> Rung {
        Rung {
            model: Some(model),
            nodes,
        }
    }

    /// A level with the strongest model.
    pub const fn best(nodes: u64) -> Rung {
        Rung { model: None, nodes }
    }
}
