//! What goes into a bot, and its source.

use super::limits::check_size;
use crate::games::AnyGame;
use evalsmith_engine::botzone::{pack, to_text};
use evalsmith_engine::{Book, Error, Game, bundle_source};
use evalsmith_models::Model;
use std::time::Duration;

/// What goes into a bot.
pub struct Plan {
    pub model: Model,
    pub book: Option<Book>,
    pub depth: Option<u32>,
    pub time: Option<Duration>,
    pub megabytes: u16,
    pub keep_running: bool,
}

impl Plan {
    /// The engine, and a function `play` that runs it on the weights that the expression `packed` gives.
    pub(super) fn source(&self, game: &AnyGame, packed: &str) -> String {
        let Plan {
            depth,
            megabytes,
            keep_running,
            ..
        } = self;
        format!(
            "// A Botzone bot made by evalsmith {version}, under the MIT or the Apache-2.0 licence.\n\
             // The SHA-256 of its model is {hash}.\n\
             #![allow(warnings)]\n\n\
             const MILLISECONDS: Option<u64> = {milliseconds:?};\n\
             const DEPTH: Option<u32> = {depth:?};\n\
             const MEGABYTES: usize = {megabytes};\n\
             const KEEP_RUNNING: bool = {keep_running};\n\
             const BOOK: &str = \"{book}\";\n\n\
             fn play() -> i32 {{\n    \
                 let limits = Limits {{ depth: DEPTH, move_time: MILLISECONDS.map(std::time::Duration::from_millis), ..Limits::default() }};\n    \
                 let bot = botzone::Bot {{ limits, started: std::time::Instant::now(), keep_running: KEEP_RUNNING }};\n    \
                 botzone::run_bundle(&{game}, {packed}, &botzone::from_text(BOOK), MEGABYTES, &bot)\n\
             }}\n\n{engine}\n",
            engine = bundle_source(game.name()),
            version = env!("CARGO_PKG_VERSION"),
            book = to_text(&self.book.clone().unwrap_or_default().to_bytes()),
            hash = self.model.sha256,
            milliseconds = self.time.map(|time| time.as_millis()),
            game = game.expression(),
        )
    }

    /// The bot as one Rust file.
    pub fn one_file(&self, game: &AnyGame) -> Result<String, Error> {
        let code = self.source(game, "&botzone::from_text(WEIGHTS)");
        let weights = to_text(&pack(&self.model.weights));
        let source = format!(
            "{code}fn main() {{\n    std::process::exit(play())\n}}\n\nconst WEIGHTS: &str = \"{weights}\";\n"
        );
        let advice = "Use --route launcher, or train a smaller model: fewer patterns or stages, a lower quantisation \
                      scale, or more thrift";
        check_size(&self.model.name, source.len(), advice)?;
        Ok(source)
    }
}
