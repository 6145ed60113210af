//! Moves as Botzone writes them.

use super::json::Json;
use crate::{Error, Game};

/// A game that Botzone offers.
pub trait BotzoneGame: Game {
    /// The JSON keys of a move's coordinates, in the order of the simple interaction.
    fn coordinate_names(&self) -> &'static [&'static str];
    /// A move's coordinates.
    fn coordinates(&self, played: Self::Move) -> Vec<i32>;
    /// Undoes [`BotzoneGame::coordinates`].
    fn move_at(&self, coordinates: &[i32]) -> Option<Self::Move>;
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
    /// A move, or with `None` the request that asks Black to begin.
    pub fn write<G: BotzoneGame>(self, game: &G, played: Option<G::Move>) -> String {
        let names = game.coordinate_names();
        let coordinates = played.map_or(vec![-1; names.len()], |played| game.coordinates(played));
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
    pub fn read_response<G: BotzoneGame>(self, game: &G, line: &str) -> Result<G::Move, Error> {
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
        to_move(game, &coordinates)
    }
}

pub(super) fn to_move<G: BotzoneGame>(game: &G, coordinates: &[i32]) -> Result<G::Move, Error> {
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
