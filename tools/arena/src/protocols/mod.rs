//! The protocols. Each has a client, which drives an outside program, and most have a server, which puts our engine
//! behind it. They know a game by its traits alone.

mod botzone;
mod egaroucid;
mod gomocup;
mod gtp;
mod line_ends;
mod nboard;
mod player;
mod program;
mod served;
mod uai;

pub(crate) use botzone::{
    JudgeSession, JudgedBot, Ruling, find_interaction, find_judged_interaction,
};
pub(crate) use gomocup::DEFAULT_TIME as GOMOCUP_TIME;
pub(crate) use player::{Cost, Player, Reply, fault, is_fault};
pub use program::{BotSource, Folded};
pub(crate) use program::{
    CAN_MEASURE, Language, Program, Snapshot, file_name, is_source, too_large,
};
pub use served::{DEFAULT_TIME, Served, Setup};

use crate::games::{Playable, Protocol};
use evalsmith_engine::Error;
use evalsmith_engine::botzone::Interaction;
use std::io::{self, Write};

/// A player that starts `program` when it is first needed.
pub(crate) fn client<G: Playable>(
    game: &G,
    program: &Program,
) -> Result<Box<dyn Player<G>>, Error> {
    let unspoken = || {
        Error::new(format!(
            "{} has no protocol {}",
            game.name(),
            program.protocol.name()
        ))
    };
    Ok(match program.protocol {
        protocol if !protocol.is_spoken_in(game) => return Err(unspoken()),
        Protocol::Botzone => Box::new(botzone::Client::new(game, Interaction::Json, program)),
        Protocol::BotzoneSimple => {
            Box::new(botzone::Client::new(game, Interaction::Simple, program))
        }
        Protocol::Gtp => Box::new(gtp::Client::new(
            game,
            game.gtp_dialect().ok_or_else(unspoken)?,
            program,
        )),
        Protocol::Nboard => Box::new(nboard::Client::new(game, program)),
        Protocol::Egaroucid => Box::new(egaroucid::Client::new(game, program)),
        Protocol::Gomocup => Box::new(gomocup::Client::new(game, program)),
        Protocol::Uai => Box::new(uai::Client::new(game, program)),
    })
}

/// Speaks a protocol until the input ends or says to quit.
pub fn serve<G: Playable>(
    game: &G,
    protocol: Protocol,
    engine: Served<G>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let spoken = Some(protocol).filter(|protocol| protocol.is_spoken_in(game));
    match (spoken, game.gtp_dialect()) {
        (Some(Protocol::Botzone | Protocol::BotzoneSimple), _) => botzone::serve(game, engine, out),
        (Some(Protocol::Gtp), Some(dialect)) => gtp::serve(game, dialect, engine, out),
        (Some(Protocol::Nboard), _) => nboard::serve(game, engine, out),
        (Some(Protocol::Gomocup), _) => gomocup::serve(game, engine, out),
        (Some(Protocol::Uai), _) => uai::serve(game, engine, out),
        _ => Err(io::Error::other(format!(
            "the {} engine does not speak {}",
            game.name(),
            protocol.name()
        ))),
    }
}
