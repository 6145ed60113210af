use crate::Protocol;
use crate::drivers::{Player, egaroucid, gomocup, gtp, nboard};
use crate::process::Launcher;
use crate::servers::{self, Served};
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;
use std::io::{self, Write};

/// A game that matches can be played in. Botzone's protocol serves every game; others belong to one.
pub trait Playable: BotzoneGame {
    /// A player behind one of the game's own protocols.
    #[doc(hidden)]
    fn driver(&self, _protocol: Protocol, _launcher: Launcher) -> Option<Box<dyn Player<Self>>> {
        None
    }

    /// Speaks one of the game's own protocols.
    #[doc(hidden)]
    fn server(&self, _protocol: Protocol, _engine: Served<Self>, _out: &mut dyn Write) -> Option<io::Result<()>> {
        None
    }
}

impl Playable for Reversi {
    fn driver(&self, protocol: Protocol, launcher: Launcher) -> Option<Box<dyn Player<Reversi>>> {
        match protocol {
            Protocol::Gtp => Some(Box::new(gtp::Driver::new(launcher))),
            Protocol::Nboard => Some(Box::new(nboard::Driver::new(launcher))),
            Protocol::Egaroucid => Some(Box::new(egaroucid::Driver::new(launcher))),
            _ => None,
        }
    }

    fn server(&self, protocol: Protocol, engine: Served<Reversi>, out: &mut dyn Write) -> Option<io::Result<()>> {
        match protocol {
            Protocol::Gtp => Some(servers::gtp::serve(engine, out)),
            Protocol::Nboard => Some(servers::nboard::serve(engine, out)),
            _ => None,
        }
    }
}

impl Playable for Gomoku {
    fn driver(&self, protocol: Protocol, launcher: Launcher) -> Option<Box<dyn Player<Gomoku>>> {
        (protocol == Protocol::Gomocup).then(|| Box::new(gomocup::Driver::new(self, launcher)) as _)
    }

    fn server(&self, protocol: Protocol, engine: Served<Gomoku>, out: &mut dyn Write) -> Option<io::Result<()>> {
        (protocol == Protocol::Gomocup).then(|| servers::gomocup::serve(self, engine, out))
    }
}

impl Playable for Amazons {}
