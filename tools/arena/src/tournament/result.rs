//! A tournament's figures.

use serde::Serialize;

/// A tournament's figures. Counts and scores are of all games. Ratings leave out each pair that repeats a game.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TournamentResult {
    /// Games played.
    pub games: u64,
    /// Those that repeat no earlier one of their pairing.
    pub distinct_games: u64,
    /// Games that were lost by a fault.
    pub faults: u64,
    /// From the strongest down.
    pub players: Vec<Rated>,
    /// The level of the ladder whose rating is 0. With none, the mean of all players is 0.
    pub anchor: Option<u32>,
    /// What decided the openings, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Each reason to doubt the figures.
    pub warnings: Vec<String>,
    /// Whether it was cut short, and can be resumed.
    pub interrupted: bool,
}

/// How one player did.
#[derive(Clone, Debug, Serialize)]
pub struct Rated {
    /// What it is called.
    pub name: String,
    /// The same, with the limits that were applied.
    pub description: String,
    /// Its place on the ladder, if it is one of the ladder's players.
    pub level: Option<u32>,
    /// Its rating, above the anchor or the mean.
    pub elo: f64,
    /// The low end of its 95% interval.
    pub elo_low: f64,
    /// The high end.
    pub elo_high: f64,
    /// If any game was forfeited, its rating from the pairs that had no forfeit, unless it has none.
    pub elo_without_forfeits: Option<f64>,
    /// Whether the 95% interval of its lead over the next player is all above 0.
    pub leads_next: Option<bool>,
    /// The same for its lead over each player, in their order.
    #[serde(skip)]
    pub leads: Vec<bool>,
    /// Its games.
    pub games: u64,
    /// The share of their points.
    pub score: f64,
    /// The games that it forfeited.
    pub faults: u64,
    /// Its mean time a move, in the games played since the last start.
    pub milliseconds_a_move: Option<f64>,
    /// Its slowest move in those games.
    pub slowest_milliseconds: Option<f64>,
    /// The most memory that an outside program was seen to hold in them, in MiB.
    pub peak_megabytes: Option<f64>,
    /// Its line of the cross table: its games against each player, in their order.
    pub against: Vec<Option<Meeting>>,
}

/// One player's games against another.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Meeting {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

impl Meeting {
    /// All its games.
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// Its points, with half for a draw.
    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }
}
