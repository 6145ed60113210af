//! From a request for a bot to its files.

use super::book::BookChoice;
use super::launcher::write_launcher;
use super::plan::Plan;
use super::{cpp, limits};
use crate::games::AnyGame;
use evalsmith_arena::DEFAULT_TIME;
use evalsmith_engine::{Error, Game};
use evalsmith_models::{BookInfo, Model, default_book, default_model};
use evalsmith_trainer::Context;
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How a bot gets onto the platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// One C++ file with the weights and a search of its own.
    Cpp,
    /// One Rust file with the weights inside.
    File,
    /// A folder with a Python script and its library.
    Launcher,
}

impl Route {
    /// The route where none is named: C++, unless the file is called as a Rust one.
    pub fn for_file(out: &Path) -> Route {
        match out.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("rs") => Route::File,
            _ => Route::Cpp,
        }
    }
}

/// The game's strongest model that fits the route.
pub(super) fn shipped_model(game: &AnyGame, route: Route) -> Result<Model, Error> {
    let smaller = game
        .about()
        .one_file_model
        .filter(|_| route != Route::Launcher);
    let name = smaller.or(default_model(game));
    Model::shipped(name.ok_or_else(|| Error::usage("this game has no shipped model; give one"))?)
}

/// The bot to make.
pub struct Bundle {
    pub route: Route,
    /// By default the game's strongest that fits the route.
    pub model: Option<Model>,
    pub book: BookChoice,
    /// By default [`DEFAULT_TIME`], or no limit with a depth.
    pub time: Option<Duration>,
    pub depth: Option<u32>,
    /// By default the game's.
    pub megabytes: Option<u16>,
    pub keep_running: bool,
    /// The file or, for the launcher, the folder to write.
    pub out: PathBuf,
}

/// What was written.
#[derive(Clone, Debug, Serialize)]
pub struct Bundled {
    /// Of all files together.
    pub bytes: usize,
    /// The shipped book that it got without being asked.
    pub default_book: Option<&'static str>,
    /// The file to submit as the bot.
    #[serde(skip)]
    pub source: PathBuf,
    /// The file to upload to the platform's storage, for the launcher.
    #[serde(skip)]
    pub library: Option<PathBuf>,
}

impl Bundle {
    fn plan(&self, game: &AnyGame) -> Result<Plan, Error> {
        let model = match &self.model {
            Some(model) => model.clone(),
            None => shipped_model(game, self.route)?,
        };
        // A bot that would fail as it starts is better refused here.
        game.searcher(&model.evaluator(game)?, &Default::default())?;
        let megabytes = self.megabytes.unwrap_or(game.about().bot_megabytes);
        let plan = Plan {
            model,
            book: self.book.given(),
            depth: self.depth,
            time: self.time.or(self.depth.is_none().then_some(DEFAULT_TIME)),
            megabytes,
            keep_running: self.keep_running,
        };
        limits::check(game, self.route, &plan)?;
        Ok(plan)
    }

    /// A bot of fixed depth is made to be weak or to be compared, so it plays as that search does.
    fn default_book(&self, game: &AnyGame) -> Option<&'static str> {
        let is_wanted = matches!(self.book, BookChoice::Shipped) && self.depth.is_none();
        default_book(game).filter(|_| is_wanted)
    }

    /// The bot of a route that has one file.
    fn one_file(&self, game: &AnyGame, plan: &Plan) -> Result<String, Error> {
        match self.route {
            Route::Cpp => cpp::one_file(game, plan),
            Route::File | Route::Launcher => plan.one_file(game),
        }
    }
}

/// Writes a Botzone bot.
pub fn bundle(game: &AnyGame, request: &Bundle, context: &Context) -> Result<Bundled, Error> {
    let mut plan = request.plan(game)?;
    let mut default_book = request.default_book(game);
    if let Some(name) = default_book {
        plan.book = Some(BookInfo::shipped(name)?.1);
    }
    if request.route == Route::Launcher {
        context.note("building the library");
        let ([source, library], bytes) = write_launcher(game, &plan, &request.out, context)?;
        return Ok(Bundled {
            bytes,
            default_book,
            source,
            library: Some(library),
        });
    }
    let source = match (request.one_file(game, &plan), default_book) {
        (Err(_), Some(name)) => {
            (plan.book, default_book) = (None, None);
            let source = request.one_file(game, &plan)?;
            context.note(&format!(
                "{name} is left out, since the model leaves no room for it"
            ));
            source
        }
        (source, _) => source?,
    };
    context.save(&request.out, source.as_bytes())?;
    Ok(Bundled {
        bytes: source.len(),
        default_book,
        source: request.out.clone(),
        library: None,
    })
}
