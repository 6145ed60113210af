//! The figures of a review.

use crate::games::AnyGame;
use evalsmith_engine::{Game, Line, Scale};
use serde::Serialize;

/// The parts that a game's moves are summed up in.
const STAGES: usize = 6;

#[derive(Clone, Debug, Serialize)]
pub struct Review {
    /// Whose searches judged the moves.
    pub oracle: String,
    /// The mean loss of all reviewed moves.
    pub mean_loss: Option<f64>,
    pub blunders: usize,
    pub by_stage: Vec<StageLoss>,
    pub games: Vec<ReviewedGame>,
    pub warnings: Vec<String>,
}

/// The losses in one part of the game.
#[derive(Clone, Debug, Serialize)]
pub struct StageLoss {
    /// Its first and last ply, from 1.
    pub plies: (usize, usize),
    pub moves: usize,
    pub mean_loss: f64,
    /// The same as a chance of winning, in a game whose scores are odds.
    pub mean_chance_lost: Option<f64>,
    pub blunders: usize,
    /// The games that were thrown away here.
    pub games_lost: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct ReviewedGame {
    /// Its place among the games that were read, from 1.
    pub number: u64,
    pub black: String,
    pub white: String,
    /// `black`, `white` or `draw`; `None` if the game is unfinished.
    pub winner: Option<&'static str>,
    /// How it ended, in words.
    pub ending: String,
    /// The ply of the move that threw it away, if a reviewed side lost it or stands lost.
    pub decisive_ply: Option<usize>,
    pub moves: Vec<ReviewedMove>,
    #[serde(skip)]
    pub line: Line<AnyGame>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ReviewedMove {
    /// From 1. Passes do not count.
    pub ply: usize,
    pub side: &'static str,
    #[serde(rename = "move")]
    pub played: String,
    pub best: String,
    /// The mover's score after it.
    pub score: f32,
    /// The mover's score after the best.
    pub best_score: f32,
    /// Their difference.
    pub loss: f32,
    /// The same as a chance of winning, in a game whose scores are odds.
    pub chance_lost: Option<f32>,
    pub is_blunder: bool,
    /// For a blunder, and for the move that threw the game away.
    #[serde(flatten)]
    pub blunder: Option<Blunder>,
    /// The number of the position in the game's line.
    #[serde(skip)]
    pub index: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Blunder {
    /// The better line.
    pub line: Vec<String>,
    /// The board before the move.
    pub position: String,
    /// What Botzone would give a bot there, unless the game began from another board.
    pub botzone: Option<BotzoneInput>,
}

#[derive(Clone, Debug, Serialize)]
pub struct BotzoneInput {
    pub json: String,
    pub simple: String,
}

impl ReviewedMove {
    /// Its loss as people think of it: in discs, or in points of chance.
    pub fn loss_text(&self, game: &AnyGame) -> String {
        match self.chance_lost {
            Some(chance @ ..0.095) => format!("{:.1} points of chance", 100.0 * chance),
            Some(chance) => format!("{:.0} points of chance", 100.0 * chance),
            None => format!("{:.1} {}", self.loss, game.about().unit),
        }
    }

    /// What it was, and what it should have been.
    pub fn sentence(&self, game: &AnyGame) -> String {
        let shown = |score: f32| match game.scale() {
            Scale::Odds => format!("{:.0}%", 100.0 * game.scale().expectation(score)),
            _ => format!("{score:+.1}"),
        };
        let start = format!("move {}, {} by {}", self.ply, self.played, self.side);
        if self.loss == 0.0 {
            return format!("{start}, is the best ({})", shown(self.score));
        }
        let better = self
            .blunder
            .as_ref()
            .map_or(self.best.clone(), |blunder| blunder.line.join(" "));
        format!(
            "{start}, loses {} ({} to {}); better is {better}",
            self.loss_text(game),
            shown(self.best_score),
            shown(self.score)
        )
    }
}

impl ReviewedGame {
    pub fn title(&self) -> String {
        let players = if self.black.is_empty() && self.white.is_empty() {
            String::new()
        } else {
            format!(", {} (Black) against {}", self.black, self.white)
        };
        format!("Game {}{players}: {}", self.number, self.ending)
    }

    pub fn decisive_move(&self) -> Option<&ReviewedMove> {
        self.moves
            .iter()
            .find(|own| Some(own.ply) == self.decisive_ply)
    }
}

fn mean(numbers: impl Iterator<Item = f32> + Clone) -> Option<f64> {
    let count = numbers.clone().count();
    (count > 0).then(|| numbers.map(f64::from).sum::<f64>() / count as f64)
}

impl Review {
    pub(super) fn of(games: Vec<ReviewedGame>, oracle: String, warnings: Vec<String>) -> Review {
        let moves = || games.iter().flat_map(|game| &game.moves);
        let last = moves().map(|own| own.ply).max().unwrap_or(0);
        let width = last.div_ceil(STAGES).next_multiple_of(5).max(5);
        let stage = |first: usize| {
            let plies = first..first + width;
            let own = moves().filter(|own| plies.contains(&own.ply));
            Some(StageLoss {
                plies: (first, last.min(plies.end - 1)),
                moves: own.clone().count(),
                mean_loss: mean(own.clone().map(|own| own.loss))?,
                mean_chance_lost: mean(own.clone().filter_map(|own| own.chance_lost)),
                blunders: own.filter(|own| own.is_blunder).count(),
                games_lost: games
                    .iter()
                    .filter(|game| game.decisive_ply.is_some_and(|ply| plies.contains(&ply)))
                    .count(),
            })
        };
        Review {
            oracle,
            mean_loss: mean(moves().map(|own| own.loss)),
            blunders: moves().filter(|own| own.is_blunder).count(),
            by_stage: (1..=last).step_by(width).filter_map(stage).collect(),
            games,
            warnings,
        }
    }

    /// The header and the rows of the table by stage.
    pub fn stage_table(&self, game: &AnyGame) -> ([String; 5], Vec<[String; 5]>) {
        let unit = if game.scale() == Scale::Odds {
            "points of chance"
        } else {
            game.about().unit
        };
        let row = |stage: &StageLoss| {
            let loss = format!(
                "{:.2}",
                stage
                    .mean_chance_lost
                    .map_or(stage.mean_loss, |chance| 100.0 * chance)
            );
            [
                crate::text::span(stage.plies),
                stage.moves.to_string(),
                loss,
                stage.blunders.to_string(),
                stage.games_lost.to_string(),
            ]
        };
        let header = [
            "plies",
            "moves",
            &format!("{unit} lost a move"),
            "blunders",
            "games thrown away",
        ]
        .map(String::from);
        (header, self.by_stage.iter().map(row).collect())
    }

    /// The move that lost the game. Of several games, it is the costliest such move.
    pub fn verdict(&self, game: &AnyGame) -> String {
        let lost = self
            .games
            .iter()
            .filter_map(|own| Some((own, own.decisive_move()?)));
        let cost = |own: &ReviewedMove| own.chance_lost.unwrap_or(own.loss);
        let Some((worst, decisive)) = lost
            .clone()
            .max_by(|one, other| cost(one.1).total_cmp(&cost(other.1)))
        else {
            let noun = if self.games.len() == 1 {
                "the game"
            } else {
                "a game"
            };
            return format!("No reviewed move lost {noun}. Blunders: {}.", self.blunders);
        };
        let sentence = decisive.sentence(game);
        match self.games.len() {
            // A game that was broken off or forfeited was not lost on the board.
            1 if game.result(worst.line.end()).is_none() => {
                format!("The move that left {} behind: {sentence}.", decisive.side)
            }
            1 => format!("The move that lost the game: {sentence}."),
            games => format!(
                "Games thrown away: {} of {games}. The costliest move is in game {}: {sentence}.",
                lost.count(),
                worst.number
            ),
        }
    }

    /// Where the most is lost, in one sentence.
    pub fn worst_stage(&self) -> String {
        let total = |stage: &&StageLoss| {
            stage.mean_chance_lost.unwrap_or(stage.mean_loss) * stage.moves as f64
        };
        let all: f64 = self.by_stage.iter().map(|stage| total(&stage)).sum();
        match self
            .by_stage
            .iter()
            .max_by(|one, other| total(one).total_cmp(&total(other)))
            .filter(|_| all > 0.0)
        {
            Some(worst) => format!(
                "The most is lost in moves {}: {:.0}% of all losses. Blunders there: {} of {}.",
                crate::text::span(worst.plies),
                100.0 * total(&worst) / all,
                worst.blunders,
                self.blunders
            ),
            None => "No move loses anything that the oracle can see.".to_string(),
        }
    }
}
