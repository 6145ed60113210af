//! Drives a Botzone bot under a judge, whose requests it is given as they are.

use super::bot::Bot;
use super::simple;
use crate::games::Protocol;
use crate::protocols::player::{Cost, fault, is_fault};
use crate::protocols::program::Program;
use evalsmith_engine::Error;
use evalsmith_engine::botzone::Interaction;
use serde_json::Value;

/// A bot's turn.
pub(crate) struct Response {
    pub(crate) value: Value,
    pub(crate) debug: Option<Value>,
    pub(crate) cost: Cost,
}

pub(crate) struct JudgedBot {
    interaction: Interaction,
    bot: Bot,
    /// Each request and response of this game, in turn.
    history: Vec<String>,
}

impl JudgedBot {
    pub(crate) fn new(program: &Program) -> JudgedBot {
        let interaction = match program.protocol {
            Protocol::BotzoneSimple => Interaction::Simple,
            _ => Interaction::Json,
        };
        JudgedBot {
            interaction,
            bot: Bot::new(interaction, program),
            history: Vec::new(),
        }
    }

    pub(crate) fn new_game(&mut self) {
        self.bot.new_game();
        self.history.clear();
    }

    pub(crate) fn respond(&mut self, request: &Value) -> Result<Response, Error> {
        // A judge may go on after a turn that failed, which left no response.
        if !self.history.len().is_multiple_of(2) {
            self.bot.session.end();
            self.history.push(Value::Null.to_string());
        }
        self.history.push(match self.interaction {
            Interaction::Json => request.to_string(),
            Interaction::Simple => simple::request_line(request).ok_or_else(|| {
                Error::new("this judge's requests are more than coordinates, so a bot has to use the JSON interaction")
            })?,
        });
        let answer = self.bot.take_turn(&self.history)?;
        let (value, line) = match self.interaction {
            Interaction::Json => {
                let mut output: Value = serde_json::from_str(&answer.response).unwrap_or_default();
                let value = output["response"].take();
                let line = value.to_string();
                (value, line)
            }
            Interaction::Simple => {
                let value = simple::response(request, &answer.response);
                let unreadable = || {
                    fault(format!(
                        "answered {}, which is not a move's coordinates",
                        answer.excerpt
                    ))
                };
                (value.ok_or_else(unreadable)?, answer.response)
            }
        };
        self.history.push(line);
        Ok(Response {
            value,
            debug: answer.debug,
            cost: answer.cost,
        })
    }

    /// The most memory that it was seen to hold, after a turn that failed.
    pub(crate) fn peak_kilobytes(&self) -> Option<u64> {
        self.bot.session.peak_kilobytes()
    }
}

/// The interaction in which a bot answers the first request of a game.
pub(crate) fn find_judged_interaction(
    program: &Program,
    request: &Value,
) -> Result<Protocol, Error> {
    if simple::request_line(request).is_none() {
        return Ok(Protocol::Botzone);
    }
    let mut order = [Protocol::Botzone, Protocol::BotzoneSimple];
    order.rotate_left(usize::from(!program.mentions_json()));
    let mut faults = Vec::new();
    for protocol in order {
        // What it does with input that it cannot read says nothing of it.
        let mut copy = program.clone();
        copy.protocol = protocol;
        copy.observed = Default::default();
        copy.enforced = None;
        match JudgedBot::new(&copy).respond(request) {
            Ok(_) => return Ok(protocol),
            Err(error) if is_fault(&error) => {
                faults.push(format!("as protocol={} it {error}", protocol.name()))
            }
            Err(error) => return Err(error),
        }
    }
    let cause = format!(
        "it does not answer the judge's first request: {}",
        faults.join("; ")
    );
    Err(Error::at(&program.words[0], cause))
}
