//! Botzone's turn loop, in both interactions, restarted each turn or kept running.

mod json;
mod packing;
pub(crate) mod requests;
pub(crate) mod source; // not bundled
#[cfg(test)]
mod tests;
pub(crate) mod wire;

pub use self::packing::{from_text, pack, to_text, unpack};
pub use self::wire::BotzoneGame;
pub use self::wire::Interaction;

use self::json::{Json, quote};
use self::wire::{json_coordinates, simple_coordinates};
use crate::{Book, Error, Limits, Line, Random, Requests, SearchOptions, Searcher};
use std::io::{self, Write};
use std::time::{Duration, Instant};

/// A bot prints this after its move to be kept running.
pub const KEEP_RUNNING: &str = ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<";

/// How long to wait for the end of the input, which shows that no other turn will come.
const GRACE: Duration = Duration::from_millis(5);
const MAX_TURNS: usize = 1000;

/// How a bot plays.
#[derive(Clone, Debug)]
pub struct Bot {
    /// The limits of each turn.
    pub limits: Limits,
    /// When the process began. If the first request is already waiting, its time counts from here.
    pub started: Instant,
    /// Whether to ask to be kept running while the input stays open.
    pub keep_running: bool,
}

impl Bot {
    /// A bot that asks to be kept running.
    pub fn new(limits: Limits, started: Instant) -> Bot {
        Bot {
            limits,
            started,
            keep_running: true,
        }
    }

    /// Answers requests until the input ends. A malformed one gets a line that says why, and changes nothing.
    pub fn serve<G: BotzoneGame>(
        &self,
        game: &G,
        searcher: &mut dyn Searcher<G>,
        input: &mut Requests,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut line = Line::new(game.start());
        let mut first = true;
        while let Some((text, arrived)) = input.next_line() {
            let began = if first && arrived < self.started + 20 * GRACE {
                self.started
            } else if first {
                arrived
            } else {
                Instant::now()
            };
            let interaction = if text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
                Interaction::Simple
            } else {
                Interaction::Json
            };
            let turn = read_turn(game, interaction, &text, input, &line)
                .and_then(|next| self.answer(game, searcher, next, began));
            let (next, debug) = match turn {
                Ok(turn) => turn,
                Err(error) => {
                    writeln!(out, "{{\"error\":{}}}", quote(&error.to_string()))?;
                    out.flush()?;
                    continue;
                }
            };
            line = next;
            let last = line.moves().len() - 1;
            let response = interaction.write(game, &line.positions()[last], line.moves()[last]);
            match interaction {
                Interaction::Json => writeln!(
                    out,
                    "{{\"response\":{},\"debug\":{}}}",
                    response,
                    quote(&debug)
                )?,
                Interaction::Simple => writeln!(out, "{response}")?,
            }
            // The lines of stored data that may follow a simple history are no requests.
            let is_data = |text: &str| {
                interaction == Interaction::Simple && simple_coordinates(game, text).is_err()
            };
            if !self.keep_running
                || (std::mem::take(&mut first) && input.ends_within(GRACE, &is_data))
            {
                break;
            }
            writeln!(out, "{KEEP_RUNNING}")?;
            out.flush()?;
        }
        out.flush()
    }

    /// The line with our move added, and a word on the search.
    fn answer<G: BotzoneGame>(
        &self,
        game: &G,
        searcher: &mut dyn Searcher<G>,
        mut line: Line<G>,
        began: Instant,
    ) -> Result<(Line<G>, String), Error> {
        let time_left = |time: Duration| time.saturating_sub(began.elapsed());
        let limits = Limits {
            move_time: self.limits.move_time.map(time_left),
            hurry_forced_moves: true,
            ..self.limits.clone()
        };
        let searching = Instant::now();
        let analysis = searcher.search(line.end(), &limits);
        if !analysis.best.is_some_and(|best| line.push(game, best)) {
            return Err(Error::new("the game is over"));
        }
        let milliseconds = searching.elapsed().as_millis();
        Ok((
            line,
            format!(
                "score {:+.2} depth {} nodes {} ms {}",
                analysis.score, analysis.depth, analysis.nodes, milliseconds
            ),
        ))
    }
}

/// The game so far, from a whole history or from `line` and one new request.
fn read_turn<G: BotzoneGame>(
    game: &G,
    interaction: Interaction,
    text: &str,
    input: &mut Requests,
    line: &Line<G>,
) -> Result<Line<G>, Error> {
    let fresh = Line::new(game.start());
    let (start, moves) = match (interaction, text.parse::<usize>()) {
        (Interaction::Simple, Ok(turn @ 1..=MAX_TURNS)) => {
            let mut next = || {
                input
                    .next_line()
                    .ok_or_else(|| Error::new("the history is cut off"))
            };
            (
                &fresh,
                (1..2 * turn)
                    .map(|_| simple_coordinates(game, &next()?.0))
                    .collect::<Result<_, _>>()?,
            )
        }
        (Interaction::Simple, _) => (line, vec![simple_coordinates(game, text)?]),
        (Interaction::Json, _) => {
            let request = Json::parse(text)?;
            match (
                request.get("requests"),
                request.get("responses").unwrap_or(&Json::List(Vec::new())),
            ) {
                (None, _) => (line, vec![json_coordinates(game, &request)?]),
                (Some(Json::List(requests)), Json::List(responses))
                    if requests.len() == responses.len() + 1 =>
                {
                    let in_turn = requests.iter().enumerate().flat_map(|(turn, request)| {
                        Some(request).into_iter().chain(responses.get(turn))
                    });
                    (
                        &fresh,
                        in_turn
                            .map(|played| json_coordinates(game, played))
                            .collect::<Result<_, _>>()?,
                    )
                }
                _ => {
                    return Err(Error::new(
                        "\"requests\" must be a list, one longer than \"responses\"",
                    ));
                }
            }
        }
    };
    let mut line = start.clone();
    let black_begins = line.moves().is_empty() && moves[0][0] == -1;
    for coordinates in &moves[usize::from(black_begins)..] {
        let played = game.move_in(line.end(), coordinates)?;
        if !line.push(game, played) {
            return Err(Error::new(format!(
                "move {} ({}) {}",
                line.moves().len() + 1,
                game.move_text(played),
                game.objection(line.end(), played)
            )));
        }
    }
    Ok(line)
}

/// The whole of a bundled bot: unpacks the weights and plays on the standard streams. Returns the exit status.
pub fn run_bundle<G: BotzoneGame>(
    game: &G,
    packed: &[u8],
    book: &[u8],
    table_megabytes: usize,
    bot: &Bot,
) -> i32 {
    let mut input = Requests::new(io::stdin(), |_| {});
    let options = SearchOptions {
        table_megabytes,
        ..SearchOptions::default()
    };
    let searcher = unpack(packed)
        .and_then(|weights| game.evaluator(&weights))
        .and_then(|evaluator| game.searcher(&evaluator, &options))
        .and_then(|searcher| {
            let book = Book::from_bytes(book);
            Ok(book
                .ok_or_else(|| Error::new("the book is damaged"))?
                .before(game, searcher, Random::fresh_seed()))
        });
    let served = searcher
        .map_err(io::Error::other)
        .and_then(|mut searcher| bot.serve(game, &mut *searcher, &mut input, &mut io::stdout()));
    served.map_or_else(
        |error| writeln!(io::stderr(), "error: {error}").map_or(1, |()| 1),
        |()| 0,
    )
}
