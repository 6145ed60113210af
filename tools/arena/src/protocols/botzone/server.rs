use crate::protocols::served::{Served, bounded};
use evalsmith_engine::Requests;
use evalsmith_engine::botzone::{Bot, BotzoneGame};
use std::io::{self, Write};

pub(crate) fn serve<G: BotzoneGame>(
    game: &G,
    mut served: Served<G>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut bot = Bot::new(bounded(served.limits), served.started);
    bot.keep_running = served.keep_running;
    bot.serve(
        game,
        &mut *served.searcher,
        &mut Requests::new(served.input, |_| {}),
        out,
    )
}
