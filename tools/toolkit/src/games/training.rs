//! Training, which unpacks positions in its inner loop and so goes on in the game's own code.

use super::AnyGame;
use evalsmith_engine::Error;
use evalsmith_trainer::{Reporter, Trained, Training, train};

impl AnyGame {
    pub fn train(&self, training: &Training, report: Reporter) -> Result<Trained, Error> {
        dispatch!(self, game => train(game, training, report))
    }
}
