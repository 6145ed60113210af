//! The names of the protocols.

use evalsmith_engine::Error;
use std::str::FromStr;

/// How to talk to an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Botzone's JSON interaction.
    Botzone,
    /// Botzone's simple interaction.
    BotzoneSimple,
    /// The Go Text Protocol.
    Gtp,
    /// NBoard's protocol.
    Nboard,
    /// Egaroucid's console.
    Egaroucid,
    /// Gomocup's, which its manager Piskvork speaks.
    Gomocup,
    /// The Universal Ataxx Interface.
    Uai,
}

const PROTOCOLS: [(Protocol, &str); 7] = [
    (Protocol::Botzone, "botzone"),
    (Protocol::BotzoneSimple, "botzone-simple"),
    (Protocol::Gtp, "gtp"),
    (Protocol::Nboard, "nboard"),
    (Protocol::Egaroucid, "egaroucid"),
    (Protocol::Gomocup, "gomocup"),
    (Protocol::Uai, "uai"),
];

impl Protocol {
    /// The name in a spec.
    pub fn name(self) -> &'static str {
        PROTOCOLS[self as usize].1
    }

    /// The rule that its engines play by, if that is not their game's usual one.
    pub fn rule(self) -> Option<&'static str> {
        (self == Protocol::Uai).then_some("standard")
    }

    pub(crate) fn reports_scores(self) -> bool {
        matches!(self, Protocol::Nboard | Protocol::Egaroucid)
    }

    /// Whether its engines can play from a board that is set up.
    pub(crate) fn takes_boards(self) -> bool {
        self.reports_scores() || self == Protocol::Uai
    }

    pub(crate) fn is_botzone(self) -> bool {
        matches!(self, Protocol::Botzone | Protocol::BotzoneSimple)
    }
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(name: &str) -> Result<Protocol, Error> {
        let found = PROTOCOLS
            .iter()
            .find(|known| known.1.eq_ignore_ascii_case(name))
            .map(|known| known.0);
        found.ok_or_else(|| {
            Error::new(format!(
                "unknown protocol {name:?}; there are {}",
                PROTOCOLS.map(|known| known.1).join(", ")
            ))
        })
    }
}
