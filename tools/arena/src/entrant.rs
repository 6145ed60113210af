//! A spec made ready: its model loaded once, and a player made from it for each thread.

use crate::drivers::{Own, Player, botzone};
use crate::process::Launcher;
use crate::{Playable, Protocol, Spec};
use evalsmith_engine::botzone::Interaction;
use evalsmith_engine::{Analysis, Error, Limits, Line};
use evalsmith_models::{Model, default_model};
use evalsmith_trainer::Analyst;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long an outside program may take to start, or to answer when only its depth is limited.
const PATIENCE: Duration = Duration::from_secs(10);
/// Beyond twice its time a move, an outside program gets this much for starting up.
const MARGIN: Duration = Duration::from_secs(2);

/// One of our models or an outside program, with its limits.
#[derive(Clone)]
pub struct Entrant<G: Playable> {
    game: G,
    spec: Spec,
    source: Source<G>,
    pub(crate) interrupt: Arc<AtomicBool>,
}

#[derive(Clone)]
enum Source<G: Playable> {
    Own { name: String, sha256: String, evaluator: G::Evaluator },
    Outside(Protocol, Vec<String>),
}

impl<G: Playable> Entrant<G> {
    /// Loads the model, or checks that the program starts. Setting `interrupt` cuts its thinking short.
    pub fn new(game: &G, spec: &Spec, interrupt: &Arc<AtomicBool>) -> Result<Entrant<G>, Error> {
        let source = match &spec.command {
            Some((protocol, words)) => {
                Launcher { words: words.clone(), interrupt: Arc::clone(interrupt) }.start()?;
                Source::Outside(*protocol, words.clone())
            }
            None => {
                let name = spec.model.as_deref().or(default_model(game));
                let model =
                    Model::open(name.ok_or_else(|| Error::new("this game has no shipped model; give model=FILE"))?)?;
                Source::Own { evaluator: model.evaluator(game)?, name: model.name, sha256: model.sha256 }
            }
        };
        let entrant = Entrant { game: game.clone(), spec: spec.clone(), source, interrupt: Arc::clone(interrupt) };
        entrant.player()?;
        Ok(entrant)
    }

    /// The spec's name, or else the model's or the program's.
    pub fn name(&self) -> String {
        self.spec.name.clone().unwrap_or_else(|| match &self.source {
            Source::Own { name, .. } => name.clone(),
            Source::Outside(_, words) => file_name(&words[0]),
        })
    }

    fn settings(&self) -> String {
        let Spec { depth, exact, time, clock, options, .. } = &self.spec;
        let mut parts =
            Vec::from_iter(depth.map(|depth| if depth == 0 { "static".to_string() } else { format!("depth {depth}") }));
        parts.extend(exact.map(|exact| format!("exact from {exact}")));
        parts.extend(time.map(|time| format!("{} ms a move", time.as_millis())));
        parts.extend(
            clock.map(|clock| format!("clock {}+{} ms", clock.remaining.as_millis(), clock.increment.as_millis())),
        );
        parts.extend((options.threads > 1).then(|| format!("{} threads", options.threads)));
        parts.extend(options.parameters.iter().map(|(name, value)| format!("{name} {value}")));
        parts.join(", ")
    }

    /// The name and the limits.
    pub fn description(&self) -> String {
        format!("{} ({})", self.name(), self.settings())
    }

    /// All that decides its play, with no path in it.
    pub fn identity(&self) -> String {
        let who = match &self.source {
            Source::Own { sha256, .. } => format!("model {sha256:.12}, hash {}", self.spec.options.table_megabytes),
            Source::Outside(protocol, words) => {
                format!(
                    "{} {}",
                    protocol.name(),
                    words.iter().map(|word| file_name(word)).collect::<Vec<_>>().join(" ")
                )
            }
        };
        format!("{who} ({})", self.settings())
    }

    /// The same player with these search parameters or, if it is an outside program, with each in its `{name}`.
    pub fn with_values(&self, values: &[(String, f64)]) -> Result<Entrant<G>, Error> {
        let mut entrant = self.clone();
        for (name, value) in values {
            let Source::Outside(_, words) = &mut entrant.source else {
                entrant.spec.options.parameters.retain(|given| given.0 != *name);
                entrant.spec.options.parameters.push((name.clone(), *value));
                continue;
            };
            let place = format!("{{{name}}}");
            if !words.iter().any(|word| word.contains(&place)) {
                return Err(Error::new(format!("cmd has no {place} to put the parameter in")));
            }
            words.iter_mut().for_each(|word| *word = word.replace(&place, &value.to_string()));
        }
        Ok(entrant)
    }

    /// The same player with no limit but this depth.
    pub fn at_depth(&self, depth: u32) -> Entrant<G> {
        Entrant {
            spec: Spec { depth: Some(depth), exact: None, time: None, clock: None, ..self.spec.clone() },
            ..self.clone()
        }
    }

    /// The path or shipped name of the model, if this is one of ours.
    pub fn model_name(&self) -> Option<&str> {
        if let Source::Own { name, .. } = &self.source { Some(name) } else { None }
    }

    /// The hash of the model, if this is one of ours.
    pub fn model_hash(&self) -> Option<&str> {
        if let Source::Own { sha256, .. } = &self.source { Some(sha256) } else { None }
    }

    /// Whether it can play from a position that is not reached by moves from the start.
    pub(crate) fn takes_set_ups(&self) -> bool {
        matches!(self.source, Source::Own { .. } | Source::Outside(Protocol::Nboard | Protocol::Egaroucid, _))
    }

    pub(crate) fn limits(&self) -> Limits {
        let mut limits = self.spec.limits();
        limits.stop = Some(Arc::clone(&self.interrupt));
        limits
    }

    pub(crate) fn start_up_patience(&self) -> Duration {
        self.spec.timeout.unwrap_or(PATIENCE)
    }

    /// How long to wait for a move before the program counts as hung.
    pub(crate) fn patience(&self, limits: &Limits) -> Duration {
        let remaining = limits.clock.map(|clock| clock.remaining);
        let usual = limits.move_time.map_or(PATIENCE.max(remaining.unwrap_or_default() / 4), |time| 2 * time + MARGIN);
        self.spec.timeout.unwrap_or(usual).min(remaining.unwrap_or(Duration::MAX))
    }

    pub(crate) fn player(&self) -> Result<Box<dyn Player<G>>, Error> {
        let (protocol, words) = match &self.source {
            Source::Own { evaluator, .. } => {
                return Ok(Box::new(Own::<G>(self.game.searcher(evaluator, &self.spec.options)?)));
            }
            Source::Outside(protocol, words) => (*protocol, words.clone()),
        };
        let launcher = Launcher { words, interrupt: Arc::clone(&self.interrupt) };
        match protocol {
            Protocol::Botzone => Ok(Box::new(botzone::Driver::new(&self.game, Interaction::Json, launcher))),
            Protocol::BotzoneSimple => Ok(Box::new(botzone::Driver::new(&self.game, Interaction::Simple, launcher))),
            _ => self
                .game
                .driver(protocol, launcher)
                .ok_or_else(|| Error::new(format!("{} has no protocol {}", self.game.name(), protocol.name()))),
        }
    }

    /// A scorer of positions. At depth 0 our own gives the static value, and the move that one ply prefers.
    pub fn analyst(&self) -> Result<Box<dyn Analyst<G>>, Error> {
        if !self.takes_set_ups() {
            return Err(Error::at(self.name(), "its protocol reports no scores; use nboard or egaroucid"));
        }
        Ok(Box::new(Consultant { entrant: self.clone(), player: self.player()? }))
    }
}

fn file_name(word: &str) -> String {
    Path::new(word).file_name().map_or(word.to_string(), |name| name.to_string_lossy().into_owned())
}

struct Consultant<G: Playable> {
    entrant: Entrant<G>,
    player: Box<dyn Player<G>>,
}

impl<G: Playable> Consultant<G> {
    fn consult(&mut self, position: &G::Position) -> Result<Analysis<G::Move>, Error> {
        let (entrant, limits) = (&self.entrant, self.entrant.limits());
        let (game, outside) = (entrant.game.clone(), entrant.model_hash().is_none());
        let legal = game.legal_moves(position);
        if let Some(score) = game.result(position) {
            return Ok(Analysis::solved(None, score as f32));
        }
        // Engines often play a forced move without looking, and then their score means nothing.
        if let (&[forced], true) = (&legal[..], outside) {
            let mut analysis = self.consult(&game.play(position, forced).expect("a legal move can be played"))?;
            (analysis.best, analysis.score) = (Some(forced), 0.0 - analysis.score);
            return Ok(analysis);
        }
        self.player.new_game(&limits, entrant.start_up_patience())?;
        let reply = self.player.choose(&Line::new(*position), &limits, entrant.patience(&limits))?;
        let played =
            reply.played.filter(|played| legal.contains(played)).ok_or_else(|| Error::new("played an illegal move"))?;
        let score = reply.score.filter(|score| score.abs() <= game.max_score() as f32);
        let score = score.ok_or_else(|| Error::new("reported no score, or one out of range"))?;
        Ok(if reply.exact { Analysis::solved(Some(played), score) } else { Analysis::new(Some(played), score) })
    }
}

impl<G: Playable> Analyst<G> for Consultant<G> {
    fn analyse(&mut self, position: &G::Position) -> Result<Analysis<G::Move>, Error> {
        let analysis = self.consult(position);
        // A search that was cut short must not pass for a whole one.
        if self.entrant.interrupt.load(Ordering::Relaxed) {
            return Err(Error::new("interrupted"));
        }
        analysis.map_err(|error| {
            Error::new(format!("{} {error}, on {}", self.entrant.name(), self.entrant.game.board_text(position)))
        })
    }
}
