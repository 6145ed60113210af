//! A spec made ready: its model or program checked, and a player made from it for each thread.

use super::allocator::release_freed_memory;
use super::model_cache::ModelCache;
use super::names::short_paths;
use super::own::Own;
use super::settings::{self, Settings};
use super::spec::Spec;
use crate::games::{Playable, Protocol};
use crate::protocols::{Language, Player, Program, Snapshot, client, find_interaction};
use evalsmith_engine::{Book, CancelToken, Error, Limits, Line};
use evalsmith_models::{SHIPPED_PREFIX, book_hash, default_model, open_book};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// One of our models or an outside program, with its limits.
#[derive(Clone)]
pub struct Entrant<G: Playable> {
    pub(super) game: G,
    pub(crate) spec: Spec,
    source: Source<G>,
    book: Option<Book>,
    pub(crate) cancel: CancelToken,
    /// Whether the user has had the warnings on its settings, so that a match need not give them.
    pub(crate) is_warned_of: bool,
}

#[derive(Clone)]
enum Source<G: Playable> {
    Own {
        name: String,
        sha256: String,
        models: Arc<ModelCache<G>>,
    },
    Outside(Program),
}

/// The program with its spec's settings, built if it is a source.
fn made_ready<G: Playable>(game: &G, spec: &Spec, mut program: Program) -> Result<Program, Error> {
    let caveats = Settings::of_outside(spec, &program).caveats;
    if let Some(untold) = caveats
        .iter()
        .find(|caveat| spec.has_own_limits && caveat.is_untold())
    {
        let name = spec.name.as_ref().unwrap_or(&program.words[0]);
        return Err(Error::at(name, format!("in its spec, {untold}")));
    }
    program.dir = spec.dir.clone();
    program.timeout = spec.timeout;
    program.keeps_own_limits = spec.is_time_default;
    program.must_take_limits = spec.has_own_limits;
    program.threads = spec.options.threads.max(1);
    program.check_dir()?;
    program.build()?;
    if spec.botzone_limits {
        program.enforced = Some(spec.language.or(program.language()).unwrap_or_default());
    }
    if spec.is_interaction_unknown {
        program.protocol = find_interaction(game, &program)?;
    }
    Ok(program)
}

impl<G: Playable> Entrant<G> {
    /// Loads the model, or checks that the program starts. Setting `interrupt` cuts its thinking short; it may be
    /// the [flag](CancelToken::flag) of a cancel token.
    pub fn new(game: &G, spec: &Spec, interrupt: &Arc<AtomicBool>) -> Result<Entrant<G>, Error> {
        Entrant::enter(game, spec, interrupt, &Arc::new(ModelCache::new()))
    }

    /// The same for many players, which then need memory only for the models that are in play. With more than a few
    /// models, their files are read again as they are needed.
    pub fn many(
        game: &G,
        specs: &[Spec],
        interrupt: &Arc<AtomicBool>,
    ) -> Result<Vec<Entrant<G>>, Error> {
        let models = Arc::new(ModelCache::new());
        specs
            .iter()
            .map(|spec| {
                release_freed_memory();
                Entrant::enter(game, spec, interrupt, &models)
            })
            .collect()
    }

    fn enter(
        game: &G,
        spec: &Spec,
        interrupt: &Arc<AtomicBool>,
        models: &Arc<ModelCache<G>>,
    ) -> Result<Entrant<G>, Error> {
        let cancel = CancelToken::from(Arc::clone(interrupt));
        let spec = spec.on_ladder(game)?;
        let source = match &spec.command {
            Some((_, words)) if words.is_empty() => return Err(Error::new("cmd is empty")),
            Some((protocol, words)) => {
                let program = Program::new(*protocol, words.clone(), cancel.clone());
                Source::Outside(made_ready(game, &spec, program)?)
            }
            None => {
                let shipped = default_model(game).map(|name| format!("{SHIPPED_PREFIX}{name}"));
                let Some(name) = &spec.model.clone().or(shipped) else {
                    return Err(Error::new(
                        "this game has no shipped model; give model=FILE",
                    ));
                };
                Source::Own {
                    name: name.to_string(),
                    sha256: models.get(game, name, None)?.sha256.clone(),
                    models: Arc::clone(models),
                }
            }
        };
        let book = spec
            .book
            .as_ref()
            .map(|path| open_book(game, Path::new(path)));
        let entrant = Entrant {
            game: game.clone(),
            book: book.transpose()?,
            spec,
            source,
            cancel,
            is_warned_of: false,
        };
        entrant.player()?;
        if let Some(program) = entrant.program() {
            program.check()?;
        }
        Ok(entrant)
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        if let Source::Outside(program) = &self.source {
            Some(program)
        } else {
            None
        }
    }

    /// The spec's name, or else that of the file of its model, its program or, for an interpreter, its script.
    /// [`labels`](crate::labels) gives names that tell several entrants apart.
    pub fn name(&self) -> String {
        let path = match &self.source {
            Source::Own { name, .. } => name.strip_prefix(SHIPPED_PREFIX).unwrap_or(name),
            Source::Outside(program) => &program.words[program.naming_word()],
        };
        self.spec
            .name
            .clone()
            .unwrap_or_else(|| short_paths(&[path]).remove(0))
    }

    fn settings(&self) -> Settings {
        match &self.source {
            Source::Own { .. } => {
                Settings::of_own(&self.spec, self.game.name(), self.game.search_abilities())
            }
            Source::Outside(program) => Settings::of_outside(&self.spec, program),
        }
    }

    /// The name, and those of the limits that are applied.
    pub fn description(&self) -> String {
        self.described_as(&self.name())
    }

    pub(super) fn described_as(&self, name: &str) -> String {
        match self.settings().applied.join(", ") {
            applied if applied.is_empty() => name.to_string(),
            applied => format!("{name} ({applied})"),
        }
    }

    /// A sentence for each setting that is not applied as it was given. A program shows some only once it has played.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings_for(&self.name())
    }

    pub(crate) fn warnings_for(&self, name: &str) -> Vec<String> {
        let mut caveats = self.settings().caveats;
        caveats.retain(|caveat| caveat.was_asked_for(&self.spec) && !self.is_warned_of);
        let mut causes: Vec<String> = caveats.iter().map(ToString::to_string).collect();
        let own_rule = self.protocol().and_then(Protocol::rule);
        if let Some(rule) = own_rule.filter(|_| self.game.is_on_botzone() && !self.is_warned_of) {
            causes.push(format!(
                "it does not know Botzone's rule, and may lose by that; its own is --rule {rule}"
            ));
        }
        causes
            .iter()
            .map(|cause| format!("{name}: {cause}"))
            .collect()
    }

    /// The threads that one of its searches takes.
    pub fn threads(&self) -> usize {
        self.settings().threads
    }

    /// The language that decides its time on Botzone.
    pub(crate) fn language(&self) -> Language {
        self.spec
            .language
            .or_else(|| self.program()?.language())
            .unwrap_or_default()
    }

    /// Whether Botzone's limits are a matter of concern for it.
    pub(crate) fn is_for_botzone(&self) -> bool {
        self.spec.botzone_limits
            || self
                .program()
                .is_some_and(|program| program.protocol.is_botzone())
    }

    /// The time a move that it is told, or else that the user meant it to have.
    pub(crate) fn expected_time(&self) -> Option<Duration> {
        self.limits()
            .move_time
            .or(self.spec.time.filter(|_| !self.spec.is_time_default))
    }

    /// All that decides its play, with no path in it. A program is known by the hashes of itself and of the files
    /// among its arguments, as they are now.
    pub fn identity(&self) -> String {
        self.identified_by(Program::identity)
    }

    pub(super) fn identified_by(&self, identify: fn(&Program) -> String) -> String {
        let who = match &self.source {
            Source::Own { sha256, .. } => format!(
                "model {sha256:.12}, hash {}",
                self.spec.options.table_megabytes
            ),
            Source::Outside(program) => identify(program),
        };
        let book = self
            .book
            .as_ref()
            .map(|book| format!(", book {:.12}", book_hash(book)));
        format!(
            "{who}{} ({})",
            book.unwrap_or_default(),
            settings::all_text(&self.spec)
        )
    }

    /// Its program's files as they are now.
    pub(crate) fn snapshot(&self) -> Snapshot {
        self.program().map(Program::snapshot).unwrap_or_default()
    }

    /// The same player with these search parameters. An outside program gets each in its `{name}`, or else in the
    /// constant of that name in its source.
    pub fn with_values(&self, values: &[(String, f64)]) -> Result<Entrant<G>, Error> {
        let mut entrant = self.clone();
        if let Source::Outside(program) = &mut entrant.source {
            return program.set(values).map(|()| entrant);
        }
        for (name, value) in values {
            let parameters = &mut entrant.spec.options.parameters;
            parameters.retain(|given| self.parameter_name(&given.0) != self.parameter_name(name));
            parameters.push((name.clone(), *value));
        }
        Ok(entrant)
    }

    /// The same player, ready to take many values of these parameters, each a whole number or not.
    pub(crate) fn prepared_for_tuning(&self, names: &[(&str, bool)]) -> Result<Entrant<G>, Error> {
        let mut entrant = self.clone();
        if let Source::Outside(program) = &mut entrant.source {
            program.prepare_for_tuning(names)?;
        }
        Ok(entrant)
    }

    /// The name under which a model stores a parameter, which may have others.
    pub(crate) fn parameter_name<'a>(&self, word: &'a str) -> &'a str {
        let known = self
            .game
            .parameters()
            .iter()
            .find(|parameter| parameter.is_called(word));
        known
            .filter(|_| self.program().is_none())
            .map_or(word, |parameter| parameter.name)
    }

    /// The same player with no limit but this depth.
    pub fn at_depth(&self, depth: u32) -> Entrant<G> {
        let spec = Spec {
            depth: Some(depth),
            nodes: None,
            exact: None,
            time: None,
            clock: None,
            ..self.spec.clone()
        };
        Entrant {
            spec,
            ..self.clone()
        }
    }

    /// The path or shipped name of the model, if this is one of ours.
    pub fn model_name(&self) -> Option<&str> {
        if let Source::Own { name, .. } = &self.source {
            Some(name)
        } else {
            None
        }
    }

    /// The hash of the model, if this is one of ours.
    pub fn model_hash(&self) -> Option<&str> {
        if let Source::Own { sha256, .. } = &self.source {
            Some(sha256)
        } else {
            None
        }
    }

    fn protocol(&self) -> Option<Protocol> {
        self.program().map(|program| program.protocol)
    }

    /// Whether it reports scores.
    pub fn reports_scores(&self) -> bool {
        self.protocol().is_none_or(Protocol::reports_scores)
    }

    pub(crate) fn check_openings(&self, openings: &[Line<G>]) -> Result<(), Error> {
        if self.protocol().is_none_or(Protocol::takes_boards)
            || openings
                .iter()
                .all(|line| *line.start() == self.game.start())
        {
            return Ok(());
        }
        Err(Error::at(
            self.name(),
            "its protocol cannot set up a board, so the openings have to be lists of moves",
        ))
    }

    /// Those of its limits that it can be told.
    pub(crate) fn limits(&self) -> Limits {
        Limits {
            stop: Some(Arc::clone(self.cancel.flag())),
            ..self.settings().told
        }
    }

    /// Its limits in a game, where time that is saved on a forced move is of use later.
    pub(crate) fn playing_limits(&self) -> Limits {
        Limits {
            hurry_forced_moves: true,
            ..self.limits()
        }
    }

    /// Our own search; `None` for an outside program.
    pub(super) fn own(&self) -> Result<Option<Own<G>>, Error> {
        let Source::Own {
            name,
            sha256,
            models,
        } = &self.source
        else {
            return Ok(None);
        };
        let model = models.get(&self.game, name, Some(sha256))?;
        Ok(Some(Own {
            game: self.game.clone(),
            searcher: self.game.searcher(&model.evaluator, &self.spec.options)?,
            book: self.book.clone().unwrap_or_default(),
            _model: model,
        }))
    }

    pub(crate) fn player(&self) -> Result<Box<dyn Player<G>>, Error> {
        match self.program() {
            Some(program) => client(&self.game, program),
            None => Ok(Box::new(self.own()?.expect("it is no program"))),
        }
    }
}
