//! The games whose types other programs may pass to the arena directly.

use super::{GtpDialect, OpeningSource, Playable, Protocol};
use evalsmith_engine::amazons::{self, Amazons};
use evalsmith_engine::gomoku::{self, Gomoku, Rule};
use evalsmith_engine::reversi::{self, Reversi};
use evalsmith_engine::{Error, Game};

impl Playable for Reversi {
    fn gtp_dialect(&self) -> Option<GtpDialect> {
        Some(GtpDialect::OTHELLO)
    }

    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Nboard, Protocol::Egaroucid]
    }

    /// Hand-set weights judge a Reversi opening poorly, so a net's search has judged a list once and for all.
    fn opening_source(&self) -> OpeningSource {
        OpeningSource {
            list: include_str!("reversi-openings.txt"),
            judge: Some(reversi::hand_weights),
        }
    }
}

impl Playable for Gomoku {
    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Gomocup]
    }

    fn gomocup_rule(&self) -> u32 {
        match self.rule() {
            Rule::Standard => 1,
            Rule::Renju => 4,
            _ => 0,
        }
    }

    fn gomocup_variant(&self, size: usize, rule: u32) -> Result<Gomoku, Error> {
        let unsupported = [(8, "caro"), (2, "the continuous game")];
        if let Some((_, name)) = unsupported.into_iter().find(|(bit, _)| rule & bit != 0) {
            return Err(Error::new(format!("{name} is not supported")));
        }
        Gomoku::new(
            size,
            if rule & 4 != 0 {
                Rule::Renju
            } else if rule & 1 != 0 {
                Rule::Standard
            } else {
                Rule::Freestyle
            },
        )
    }

    /// With no fouls to hold Black back, two in three of the openings that hand-set weights call level decide the game.
    fn opening_source(&self) -> OpeningSource {
        let is_listed = self.size() == 15 && self.rule() != Rule::Renju;
        let list = if is_listed {
            include_str!("gomoku-openings.txt")
        } else {
            ""
        };
        OpeningSource {
            list,
            judge: Some(gomoku::hand_weights),
        }
    }
}

impl Playable for Amazons {
    fn opening_source(&self) -> OpeningSource {
        OpeningSource {
            list: "",
            judge: Some(amazons::hand_weights),
        }
    }
}
