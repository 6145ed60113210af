//! Drives Egaroucid's console. `hint` prints its score whatever flags it has, but only `go` keeps to a clock.

use crate::protocols::player::{Player, Reply, excerpt, fault, game_time, letter, moves_left};
use crate::protocols::program::{Program, Session};
use evalsmith_engine::{Error, Game, Limits, Line};

pub(crate) struct Client<G> {
    game: G,
    session: Session,
}

/// The cells of `|level|depth@probability%|move|score|time|nodes|speed|`, or of `move [score]` under `-quiet`.
struct Row<'a> {
    depth: &'a str,
    played: &'a str,
    score: &'a str,
}

impl Row<'_> {
    fn parse(line: &str) -> Option<Row<'_>> {
        let Some(cells) = line.strip_prefix('|') else {
            let (played, score) = line.split_once(' ').unwrap_or((line, "0"));
            let score = score
                .parse::<i32>()
                .ok()
                .map(|_| &line[played.len()..])?
                .trim();
            return Some(Row {
                depth: "",
                played,
                score,
            });
        };
        let [_, depth, played, score, ..] = cells.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Row {
            depth,
            played,
            score,
        })
    }
}

impl<G: Game> Client<G> {
    pub(crate) fn new(game: &G, program: &Program) -> Client<G> {
        Client {
            game: game.clone(),
            session: Session::new(program),
        }
    }
}

impl<G: Game> Player<G> for Client<G> {
    fn new_game(&mut self, limits: &Limits) -> Result<(), Error> {
        if !self.session.is_running() {
            let patience = self.session.program.start_up_patience();
            let process = self.session.untimed()?;
            if let Some(level) = limits.depth {
                process.send(&format!("level {level}"));
            }
            // It says nothing until its weights and book are loaded, which is no part of its first move.
            process.send("version");
            if let Some(line) = process.line_within(patience)? {
                process.put_back(line);
            }
        }
        Ok(())
    }

    fn choose(&mut self, line: &Line<G>, limits: &Limits) -> Result<Reply<G::Move>, Error> {
        let game = &self.game;
        let position = line.end();
        let time = game_time(limits, moves_left(game, position));
        // It may spend nine tenths of what it is told on one solve.
        let process = self.session.turn(limits, time.unwrap_or_default())?;
        // A real clock must not be rounded up.
        let least_seconds = u64::from(limits.clock.is_none());
        // This winds its clock back to the start, so the time has to follow it.
        process.send(&format!(
            "setboard {}",
            game.board_text(position).replace(' ', "")
        ));
        process.send(&match time {
            Some(time) => {
                format!(
                    "settime {} {}\ngo",
                    letter(game.to_move(position)),
                    time.as_secs().max(least_seconds)
                )
            }
            None => "hint 1".to_string(),
        });
        loop {
            let text = process.line()?;
            if text.starts_with("[ERROR]") {
                return Err(fault(format!("said {}", excerpt(&text))));
            }
            if let Some(row) = Row::parse(&text)
                && let Ok(&[played]) = game.parse_moves(row.played).as_deref()
            {
                let certain_depth = row
                    .depth
                    .strip_suffix("@100%")
                    .and_then(|depth| depth.parse::<usize>().ok());
                let exact =
                    certain_depth.is_some_and(|depth| depth >= game.max_ply() - game.ply(position));
                return Ok(Reply {
                    played: Some(played),
                    score: row.score.parse().ok(),
                    exact,
                    cost: process.cost(),
                });
            }
        }
    }
}
