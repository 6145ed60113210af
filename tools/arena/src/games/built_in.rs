//! The facts of the games that ship.

use super::{Depths, Facts, GtpDialect, OpeningSource, Playable, Protocol, RoundSize, Rung};
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::ataxx::{self, Ataxx};
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::nogo::NoGo;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Error, Game};

const REVERSI_LADDER: &[Rung] = &[
    Rung::of("reversi-hand", 1),
    Rung::of("reversi-hand", 300),
    Rung::of("reversi-hand", 20_000),
    Rung::of("reversi-tables", 50),
    Rung::of("reversi-tables", 500),
    Rung::best(2_000),
    Rung::best(30_000),
    Rung::best(1_000_000),
];

impl Playable for Reversi {
    fn facts(&self) -> Facts {
        Facts {
            protocols: &[Protocol::Nboard, Protocol::Egaroucid],
            openings: OpeningSource {
                list: include_str!("reversi-openings.txt"),
                ..OpeningSource::RANDOM
            },
            ladder: REVERSI_LADDER,
            usual_plies: 52,
            ..Facts::plain(self)
        }
    }

    fn gtp_dialect(&self) -> Option<GtpDialect> {
        Some(GtpDialect::OTHELLO)
    }
}

/// The bits of Gomocup's `INFO rule`.
const EXACTLY_FIVE: u32 = 1;
const CONTINUOUS: u32 = 2;
const RENJU: u32 = 4;
const CARO: u32 = 8;

const GOMOKU_LADDER: &[Rung] = &[
    Rung::of("gomoku-hand", 1),
    Rung::of("gomoku-hand", 100),
    Rung::of("gomoku-hand", 1_000),
    Rung::best(300),
    Rung::best(1_500),
    Rung::best(8_000),
    Rung::best(40_000),
    Rung::best(200_000),
];

impl Playable for Gomoku {
    fn facts(&self) -> Facts {
        let is_listed = self.size() == 15 && self.rule() != Rule::Renju;
        let list = if is_listed {
            include_str!("gomoku-openings.txt")
        } else {
            ""
        };
        let level = OpeningSource {
            list,
            ..OpeningSource::RANDOM
        };
        // The third stone and the swap are left to the players, who make the game level themselves.
        let before_swap = OpeningSource {
            is_levelled: false,
            plies: 2,
            ..OpeningSource::RANDOM
        };
        Facts {
            protocols: if self.has_swap() {
                &[]
            } else {
                &[Protocol::Gomocup]
            },
            gomocup_rule: match self.rule() {
                Rule::Freestyle => 0,
                Rule::Standard => EXACTLY_FIVE,
                Rule::Renju => RENJU,
            },
            openings: if self.has_swap() { before_swap } else { level },
            ladder: GOMOKU_LADDER,
            usual_plies: 40,
            depths: Depths {
                improve: 6,
                selfplay: 6,
                oracle: 12,
                bench: 12,
            },
            rounds: RoundSize::of(4000),
        }
    }

    fn gomocup_variant(&self, size: usize, bits: u32) -> Result<Gomoku, Error> {
        let unsupported = [(CARO, "caro"), (CONTINUOUS, "the continuous game")];
        if let Some((_, name)) = unsupported.into_iter().find(|(bit, _)| bits & bit != 0) {
            return Err(Error::new(format!("{name} is not supported")));
        }
        let rule = if bits & RENJU != 0 {
            Rule::Renju
        } else if bits & EXACTLY_FIVE != 0 {
            Rule::Standard
        } else {
            Rule::Freestyle
        };
        Gomoku::new(size, rule)
    }
}

const AMAZONS_LADDER: &[Rung] = &[
    Rung::of("amazons-hand", 10),
    Rung::of("amazons-hand", 300),
    Rung::of("amazons-hand", 3_000),
    Rung::best(3_000),
    Rung::best(15_000),
    Rung::best(60_000),
    Rung::best(250_000),
    Rung::best(1_000_000),
];

impl Playable for Amazons {
    fn facts(&self) -> Facts {
        Facts {
            ladder: AMAZONS_LADDER,
            usual_plies: 50,
            depths: Depths {
                improve: 3,
                selfplay: 4,
                oracle: 8,
                bench: 8,
            },
            rounds: RoundSize::of(4000),
            ..Facts::plain(self)
        }
    }
}

const NOGO_LADDER: &[Rung] = &[
    Rung::of("nogo-hand", 1),
    Rung::of("nogo-hand", 100),
    Rung::of("nogo-hand", 5_000),
    Rung::best(100),
    Rung::best(1_000),
    Rung::best(10_000),
    Rung::best(60_000),
    Rung::best(400_000),
];

impl Playable for NoGo {
    fn facts(&self) -> Facts {
        Facts {
            ladder: NOGO_LADDER,
            usual_plies: 66,
            depths: Depths {
                improve: 1,
                selfplay: 3,
                oracle: 11,
                bench: 12,
            },
            // A ply has some fifty moves, and each round's model is far better than the last.
            rounds: RoundSize {
                games: 15_000,
                deeper: 2,
                window: 2,
                off_path: 0,
            },
            ..Facts::plain(self)
        }
    }

    fn gtp_dialect(&self) -> Option<GtpDialect> {
        Some(GtpDialect::go("NoGo"))
    }
}

const ATAXX_LADDER: &[Rung] = &[
    Rung::of("ataxx-hand", 1),
    Rung::of("ataxx-hand", 300),
    Rung::of("ataxx-hand", 10_000),
    Rung::best(300),
    Rung::best(1_500),
    Rung::best(8_000),
    Rung::best(40_000),
    Rung::best(200_000),
];

impl Playable for Ataxx {
    fn facts(&self) -> Facts {
        Facts {
            protocols: &[Protocol::Uai],
            ladder: ATAXX_LADDER,
            usual_plies: 130,
            depths: Depths {
                improve: 3,
                selfplay: 5,
                oracle: 11,
                bench: 14,
            },
            rounds: RoundSize::of(5000),
            ..Facts::plain(self)
        }
    }

    fn fen(&self, position: &ataxx::Position) -> String {
        Ataxx::fen(self, position)
    }
}
