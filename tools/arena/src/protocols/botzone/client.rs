//! Drives a Botzone bot.

use super::bot::{Answer, Bot};
use super::history;
use crate::protocols::player::{Player, Reply, fault, is_fault};
use crate::protocols::program::Program;
use evalsmith_engine::botzone::{BotzoneGame, Interaction};
use evalsmith_engine::{Error, Limits, Line};

const ADVICE: &str = "Botzone has no openings, so a bot that is kept running may read only its first request. \
    Play it with --openings none, or have it replay all of its first input";

pub(crate) struct Client<G> {
    game: G,
    interaction: Interaction,
    bot: Bot,
    /// Whether the running bot was started in the middle of a game.
    joined_late: bool,
}

impl<G: BotzoneGame> Client<G> {
    pub(crate) fn new(game: &G, interaction: Interaction, program: &Program) -> Client<G> {
        Client { game: game.clone(), interaction, bot: Bot::new(interaction, program), joined_late: false }
    }

    fn ask(&mut self, line: &Line<G>, limits: &Limits) -> Result<Answer, Error> {
        let black_begins = line.moves().len().is_multiple_of(2).then_some(None);
        let moves = black_begins.into_iter().chain(line.moves().iter().copied().map(Some));
        let history: Vec<String> = moves.map(|played| self.interaction.write(&self.game, played)).collect();
        self.bot.take_turn(&history, limits)
    }

    fn read(&self, answer: &Answer) -> Result<G::Move, Error> {
        let played = self.interaction.read_response(&self.game, &answer.response);
        played.map_err(|error| fault(format!("answered {}: {error}", answer.excerpt)))
    }

    /// Fails if the bot takes its first input for the first turn. Its moves may then stay legal for a whole game,
    /// which it would seem to lose fairly. So a copy of it is shown a game in which its first move is no longer legal.
    fn test_history(&self, first: G::Move, limits: &Limits) -> Result<(), Error> {
        let program = &self.bot.session.program;
        let answer_to = |line: &Line<G>| {
            let mut copy = Client::new(&self.game, self.interaction, program);
            match copy.ask(line, limits).and_then(|answer| copy.read(&answer)) {
                Err(error) if is_fault(&error) => Ok(None),
                answer => answer.map(Some),
            }
        };
        let mut line = Line::new(self.game.start());
        if line.push(&self.game, first)
            && answer_to(&line)?.is_some_and(|reply| line.push(&self.game, reply))
            && let Some(line) = history::crowd_last_move(&self.game, line)
            && answer_to(&line)?.is_some_and(|played| self.game.play(line.end(), played).is_none())
        {
            return Err(Error::new(format!("does not see the moves of an opening. {ADVICE}")));
        }
        program.observed().history_tested = true;
        Ok(())
    }
}

impl<G: BotzoneGame> Player<G> for Client<G> {
    fn new_game(&mut self, _: &Limits) -> Result<(), Error> {
        self.bot.new_game();
        Ok(())
    }

    fn choose(&mut self, line: &Line<G>, limits: &Limits) -> Result<Reply<G::Move>, Error> {
        if !self.bot.session.is_running() {
            self.joined_late = line.moves().len() > 1;
        }
        let answer = self.ask(line, limits)?;
        let is_suspect = self.joined_late && answer.keeps_running;
        let is_tested = self.bot.session.program.observed().history_tested;
        if is_suspect && !is_tested {
            self.test_history(line.moves()[0], limits)?;
        }
        let played = self.read(&answer)?;
        // A bot that plays at random may have passed the test by luck.
        if is_suspect && self.game.play(line.end(), played).is_none() {
            self.test_history(line.moves()[0], limits)?;
        }
        Ok(Reply::unscored(Some(played), answer.cost))
    }

    fn answers_passes(&self) -> bool {
        true
    }
}
