//! Moves as Botzone writes them.

use super::json::Json;
use crate::{Error, Game, Line};

/// A game that Botzone offers.
pub trait BotzoneGame: Game {
    /// The JSON keys of a move's coordinates, in the order of the simple interaction.
    fn coordinate_names(&self) -> &'static [&'static str];
    /// A move's coordinates.
    fn coordinates(&self, played: Self::Move) -> Vec<i32>;
    /// Undoes [`BotzoneGame::coordinates`].
    fn move_at(&self, coordinates: &[i32]) -> Option<Self::Move>;
    /// A move's coordinates in a game in which they depend on the position, as the source of a new stone does in Ataxx.
    fn coordinates_in(&self, _position: &Self::Position, played: Self::Move) -> Vec<i32> {
        self.coordinates(played)
    }
    /// What the judge makes of these coordinates in this position, legal or not. An error says why they are no move.
    fn move_in(
        &self,
        _position: &Self::Position,
        coordinates: &[i32],
    ) -> Result<Self::Move, Error> {
        to_move(self, coordinates)
    }
    /// Whether Botzone's records of the game can be of this size and rule.
    fn is_on_botzone(&self) -> bool {
        self.variant() == self.name()
    }
}

/// The two ways in which the platform talks to a bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interaction {
    /// One JSON object on a line.
    Json,
    /// Numbers between spaces.
    Simple,
}

impl Interaction {
    /// A move in a position.
    pub fn write<G: BotzoneGame>(
        self,
        game: &G,
        position: &G::Position,
        played: G::Move,
    ) -> String {
        self.text(game, game.coordinates_in(position, played))
    }

    /// A bot's requests and responses in turn, up to the request after so many moves of a line from the start.
    pub fn history<G: BotzoneGame>(self, game: &G, line: &Line<G>, moves: usize) -> Vec<String> {
        let no_move = vec![-1; game.coordinate_names().len()];
        let black_begins = Some(self.text(game, no_move)).filter(|_| moves & 1 == 0);
        let steps = line.positions().iter().zip(&line.moves()[..moves]);
        let written = steps.map(|(position, &played)| self.write(game, position, played));
        black_begins.into_iter().chain(written).collect()
    }

    fn text<G: BotzoneGame>(self, game: &G, coordinates: Vec<i32>) -> String {
        let names = game.coordinate_names();
        let pairs = names.iter().zip(coordinates);
        match self {
            Interaction::Json => {
                format!(
                    "{{{}}}",
                    pairs
                        .map(|pair| format!("\"{}\":{}", pair.0, pair.1))
                        .collect::<Vec<_>>()
                        .join(",")
                )
            }
            Interaction::Simple => pairs
                .map(|pair| pair.1.to_string())
                .collect::<Vec<_>>()
                .join(" "),
        }
    }

    /// The move in the first line of a bot's output.
    pub fn read_response<G: BotzoneGame>(
        self,
        game: &G,
        position: &G::Position,
        line: &str,
    ) -> Result<G::Move, Error> {
        let coordinates = match self {
            Interaction::Simple => simple_coordinates(game, line)?,
            Interaction::Json => {
                let output = Json::parse(line)?;
                let response = output.get("response").or_else(|| output.get("content"));
                json_coordinates(
                    game,
                    response.ok_or_else(|| Error::new("there is no \"response\""))?,
                )?
            }
        };
        game.move_in(position, &coordinates)
    }
}

pub(crate) fn to_move<G: BotzoneGame>(game: &G, coordinates: &[i32]) -> Result<G::Move, Error> {
    game.move_at(coordinates)
        .ok_or_else(|| Error::new(format!("{coordinates:?} is off the board")))
}

pub(super) fn simple_coordinates<G: BotzoneGame>(game: &G, line: &str) -> Result<Vec<i32>, Error> {
    let count = game.coordinate_names().len();
    let numbers: Option<Vec<i32>> = line
        .split_whitespace()
        .map(|word| word.parse().ok())
        .collect();
    numbers
        .filter(|numbers| numbers.len() == count)
        .ok_or_else(|| Error::new(format!("expected {count} whole numbers")))
}

pub(super) fn json_coordinates<G: BotzoneGame>(game: &G, value: &Json) -> Result<Vec<i32>, Error> {
    // The judges also take a move as a string that holds JSON.
    if let Json::Text(ref text) = *value {
        return json_coordinates(game, &Json::parse(text)?);
    }
    let coordinate = |name: &&str| match value.get(name) {
        Some(&Json::Number(number)) if number.fract() == 0.0 => Ok(number as i32),
        _ => Err(Error::new(format!("a move needs a whole number {name:?}"))),
    };
    game.coordinate_names().iter().map(coordinate).collect()
}
