//! Drives a Botzone bot.

use super::bot::{Answer, Bot};
use super::history;
use crate::games::Protocol;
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

fn protocol_of(interaction: Interaction) -> Protocol {
    if interaction == Interaction::Json {
        Protocol::Botzone
    } else {
        Protocol::BotzoneSimple
    }
}

/// Has a copy of the bot play Black's first turn, which fails with a fault unless it makes a legal move.
fn try_first_turn<G: BotzoneGame>(
    game: &G,
    interaction: Interaction,
    program: &Program,
) -> Result<(), Error> {
    // What it does with input that it cannot read says nothing of it.
    let mut program = program.clone();
    program.observed = Default::default();
    program.enforced = None;
    let mut copy = Client::new(game, interaction, &program);
    let answer = copy.ask(&Line::new(game.start()))?;
    let is_legal = game
        .play(&game.start(), copy.read(&game.start(), &answer)?)
        .is_some();
    is_legal.then_some(()).ok_or_else(|| {
        fault(format!(
            "answered {}, which is no legal move",
            answer.excerpt
        ))
    })
}

/// The interaction in which a bot makes a legal first move.
pub(crate) fn find_interaction<G: BotzoneGame>(
    game: &G,
    program: &Program,
) -> Result<Protocol, Error> {
    let mut order = [Interaction::Json, Interaction::Simple];
    order.rotate_left(usize::from(!program.mentions_json()));
    let mut faults = Vec::new();
    for interaction in order {
        match try_first_turn(game, interaction, program) {
            Ok(()) => return Ok(protocol_of(interaction)),
            Err(error) if is_fault(&error) => faults.push(format!(
                "as protocol={} it {error}",
                protocol_of(interaction).name()
            )),
            Err(error) => return Err(error),
        }
    }
    let cause = format!(
        "it makes no legal first move in {}: {}",
        game.name(),
        faults.join("; ")
    );
    Err(Error::at(&program.words[0], cause))
}

impl<G: BotzoneGame> Client<G> {
    /// Turns the fault of a bot that has never moved into an error, if it speaks the other interaction.
    fn test_interaction(&self, fault: Error) -> Error {
        let program = &self.bot.session.program;
        let (other, name) = match self.interaction {
            Interaction::Json => (Interaction::Simple, "simple"),
            Interaction::Simple => (Interaction::Json, "JSON"),
        };
        let speaks = |interaction| try_first_turn(&self.game, interaction, program).is_ok();
        if !is_fault(&fault) || program.observed().interaction_tested {
            return fault;
        } else if speaks(other) && !speaks(self.interaction) {
            let protocol = protocol_of(other).name();
            return Error::new(format!(
                "it {fault}. It speaks Botzone's {name} interaction, so give it protocol={protocol}"
            ));
        }
        program.observed().interaction_tested = true;
        fault
    }

    pub(crate) fn new(game: &G, interaction: Interaction, program: &Program) -> Client<G> {
        Client {
            game: game.clone(),
            interaction,
            bot: Bot::new(interaction, program),
            joined_late: false,
        }
    }

    fn ask(&mut self, line: &Line<G>) -> Result<Answer, Error> {
        let history = self
            .interaction
            .history(&self.game, line, line.moves().len());
        self.bot.take_turn(&history)
    }

    fn read(&self, position: &G::Position, answer: &Answer) -> Result<G::Move, Error> {
        let played = self
            .interaction
            .read_response(&self.game, position, &answer.response);
        played.map_err(|error| fault(format!("answered {}: {error}", answer.excerpt)))
    }

    /// Fails if the bot takes its first input for the first turn. Its moves may then stay legal for a whole game,
    /// which it would seem to lose fairly. So a copy of it is shown a game in which its first move is no longer legal.
    fn test_history(&self, first: G::Move) -> Result<(), Error> {
        let program = &self.bot.session.program;
        let answer_to = |line: &Line<G>| {
            let mut copy = Client::new(&self.game, self.interaction, program);
            match copy
                .ask(line)
                .and_then(|answer| copy.read(line.end(), &answer))
            {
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
            return Err(Error::new(format!(
                "does not see the moves of an opening. {ADVICE}"
            )));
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

    fn choose(&mut self, line: &Line<G>, _: &Limits) -> Result<Reply<G::Move>, Error> {
        if !self.bot.session.is_running() {
            self.joined_late = line.moves().len() > 1;
        }
        let answer = self
            .ask(line)
            .map_err(|error| self.test_interaction(error))?;
        let is_suspect = self.joined_late && answer.keeps_running;
        let is_tested = self.bot.session.program.observed().history_tested;
        if is_suspect && !is_tested {
            self.test_history(line.moves()[0])?;
        }
        let played = self
            .read(line.end(), &answer)
            .map_err(|error| self.test_interaction(error))?;
        if self.game.play(line.end(), played).is_some() {
            self.bot.session.program.observed().interaction_tested = true;
        }
        // A bot that plays at random may have passed the test by luck.
        if is_suspect && self.game.play(line.end(), played).is_none() {
            self.test_history(line.moves()[0])?;
        }
        Ok(Reply::unscored(Some(played), answer.cost))
    }

    fn answers_passes(&self) -> bool {
        true
    }

    fn peak_kilobytes(&self) -> Option<u64> {
        self.bot.session.peak_kilobytes()
    }
}
