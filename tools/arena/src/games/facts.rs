//! The facts about a game that matches and jobs go by.

use super::Protocol;
use evalsmith_engine::Game;

/// What is known of how a game is played.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// The protocols that it speaks beside Botzone's and GTP.
    pub protocols: &'static [Protocol],
    /// Its rule, as Gomocup's `INFO rule` has it.
    pub gomocup_rule: u32,
    /// Where a match gets its openings when the user lists none.
    pub openings: OpeningSource,
    /// The fixed opponents, from the weakest.
    pub ladder: &'static [Rung],
    /// About how many moves the players make in a game.
    pub usual_plies: u32,
    /// The default depths.
    pub depths: Depths,
    /// The defaults for a round of `improve`.
    pub rounds: RoundSize,
}

impl Facts {
    /// Those of a game that speaks Botzone's protocol alone, from random openings.
    pub fn plain<G: Game>(game: &G) -> Facts {
        Facts {
            protocols: &[],
            gomocup_rule: 0,
            openings: OpeningSource::RANDOM,
            ladder: &[],
            usual_plies: game.max_ply().clamp(1, 1000) as u32,
            depths: Depths {
                improve: 4,
                selfplay: 6,
                oracle: 10,
                bench: 12,
            },
            rounds: RoundSize::of(20_000),
        }
    }
}

/// Default depths, which cost about the same in every game.
#[derive(Clone, Copy, Debug)]
pub struct Depths {
    /// Of the games and matches of `improve`.
    pub improve: u32,
    /// Of self-play.
    pub selfplay: u32,
    /// Of labels, books and reviews.
    pub oracle: u32,
    /// Of the searches of `bench`.
    pub bench: u32,
}

/// The size of a round of [`Improvement`](crate::Improvement), which has the same fields.
#[derive(Clone, Copy, Debug)]
pub struct RoundSize {
    /// The games of self-play.
    pub games: u64,
    /// The further plies of the deeper labels.
    pub deeper: u32,
    /// The rounds that a fit reads.
    pub window: u32,
    /// The positions off each game's path.
    pub off_path: u32,
}

impl RoundSize {
    /// So many games, and the usual rest.
    pub const fn of(games: u64) -> RoundSize {
        RoundSize {
            games,
            deeper: 4,
            window: 4,
            off_path: 10,
        }
    }
}

/// Where a game's own openings come from.
#[derive(Clone, Copy, Debug)]
pub struct OpeningSource {
    /// Balanced openings, one a line. They are used first.
    pub list: &'static str,
    /// Whether the game's shipped model, if it has one, picks the level ones among random openings.
    pub is_levelled: bool,
    /// The most moves of a random opening.
    pub plies: usize,
}

impl OpeningSource {
    /// Random moves that leave the game level.
    pub const RANDOM: OpeningSource = OpeningSource {
        list: "",
        is_levelled: true,
        plies: 8,
    };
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
