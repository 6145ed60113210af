//! Runs a Botzone bot as the platform does: afresh each turn, unless it asks to be kept running.

use super::{Player, Reply, Session};
use crate::process::{Launcher, excerpt};
use evalsmith_engine::botzone::{BotzoneGame, Interaction, KEEP_RUNNING};
use evalsmith_engine::{Error, Limits, Line};
use serde_json::Value;
use std::time::Duration;

/// How long after its move a bot may take to ask to be kept running.
const GRACE: Duration = Duration::from_millis(200);

pub(crate) struct Driver<G> {
    game: G,
    interaction: Interaction,
    session: Session,
    /// Set once the bot has shown that it waits for the end of its input before it answers.
    reads_to_the_end: bool,
    has_answered: bool,
    /// The bot's `data` and `globaldata`, which it gets back on its next turn.
    stored: [Value; 2],
}

impl<G: BotzoneGame> Driver<G> {
    pub(crate) fn new(game: &G, interaction: Interaction, launcher: Launcher) -> Driver<G> {
        Driver {
            game: game.clone(),
            interaction,
            session: Session::new(launcher),
            reads_to_the_end: false,
            has_answered: false,
            stored: ["", ""].map(Value::from),
        }
    }

    /// Keeps the stored data of a bot's output: its first line, and those after it.
    fn remember(&mut self, answer: &str, extra: &[String]) {
        let output: Value = serde_json::from_str(answer).unwrap_or_default();
        let given = match self.interaction {
            Interaction::Json => ["data", "globaldata"].map(|key| output.get(key).cloned()),
            Interaction::Simple => [extra.get(1..2), extra.get(2..)]
                .map(|lines| lines.filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n").into())),
        };
        for (stored, given) in self.stored.iter_mut().zip(given) {
            *stored = given.unwrap_or_else(|| stored.take());
        }
    }

    fn history(&self, line: &Line<G>) -> String {
        let black_begins = line.moves().len().is_multiple_of(2).then_some(None);
        let moves = black_begins.into_iter().chain(line.moves().iter().copied().map(Some));
        let moves: Vec<String> = moves.map(|played| self.interaction.write(&self.game, played)).collect();
        let every_other = |first: usize| moves.iter().skip(first).step_by(2).cloned().collect::<Vec<_>>().join(",");
        match self.interaction {
            Interaction::Json => format!(
                r#"{{"requests":[{}],"responses":[{}],"data":{},"globaldata":{}}}"#,
                every_other(0),
                every_other(1),
                self.stored[0],
                self.stored[1]
            ),
            Interaction::Simple => format!(
                "{}\n{}\n{}\n{}",
                moves.len().div_ceil(2),
                moves.join("\n"),
                self.stored[0].as_str().unwrap_or_default(),
                self.stored[1].as_str().unwrap_or_default()
            ),
        }
    }
}

impl<G: BotzoneGame> Player<G> for Driver<G> {
    fn new_game(&mut self, _: &Limits, _: Duration) -> Result<(), Error> {
        self.session.end();
        self.stored[0] = Value::from("");
        Ok(())
    }

    fn choose(&mut self, line: &Line<G>, _: &Limits, patience: Duration) -> Result<Reply<G::Move>, Error> {
        let kept = self.session.is_running();
        let request =
            if kept { self.interaction.write(&self.game, line.moves().last().copied()) } else { self.history(line) };
        let process = self.session.request(patience)?;
        process.send(&request);
        let mut answer = if self.reads_to_the_end {
            None
        } else {
            process.line_within(if self.has_answered { Duration::MAX } else { patience / 2 })?
        };
        if answer.is_none() && !kept {
            process.close_input();
            self.reads_to_the_end |= !self.has_answered;
        }
        answer = answer.filter(|answer| !answer.is_empty());
        let answer =
            answer.map_or_else(|| process.wait_for(|line| (!line.is_empty()).then(|| line.to_string())), Ok)?;
        let played = self.interaction.read_response(&self.game, &answer);
        let played = played.map_err(|error| Error::new(format!("answered {}: {error}", excerpt(&answer))))?;
        self.has_answered = true;

        let mut extra = Vec::new();
        while extra.last().is_none_or(|last| last != KEEP_RUNNING)
            && let Some(line) = process.line_within(GRACE)?
        {
            extra.push(line);
        }
        // A bot that asks to stay after its input was closed was only slow, and gets an open one next turn.
        if extra.pop_if(|last| last == KEEP_RUNNING).is_none() || std::mem::take(&mut self.reads_to_the_end) {
            self.session.end();
        }
        self.remember(&answer, &extra);
        Ok(Reply::unscored(Some(played)))
    }

    fn answers_passes(&self) -> bool {
        true
    }
}
