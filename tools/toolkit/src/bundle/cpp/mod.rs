//! The C++ route: the C header and a bot that uses it, in one file.

use super::limits::check_size;
use super::plan::Plan;
use super::writing::Route;
use crate::export::{Exported, c_header};
use crate::games::AnyGame;
use crate::text::count;
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{Book, Error, Game};
use evalsmith_models::Model;

/// More plies than any search reaches.
const NO_DEPTH: u32 = 100;

/// The header with its weights inside.
pub(super) fn whole_header(
    game: &AnyGame,
    model: &Model,
    book: Option<&Book>,
) -> Result<String, Error> {
    let header = c_header(game, model, false, book)?;
    match header.weights {
        None => Ok(header.text),
        Some((_, weights)) => Err(Error::new(format!(
            "{}: its {} bytes of weights{} do not pack into the 4,000,000 that Botzone takes as source. Use --route \
             launcher or a smaller model; or `export --format c`, which puts them in a file for Botzone's storage",
            model.name,
            count(weights.len()),
            if book.is_some() { " and the book" } else { "" },
        ))),
    }
}

fn settings(game: &AnyGame, plan: &Plan) -> String {
    let keys: Vec<String> = game
        .coordinate_names()
        .iter()
        .map(|key| format!("{key:?}"))
        .collect();
    format!(
        "// ==== The bot ====\n\n\
         // The CPU time for a turn, and the most plies to search.\n\
         const int MILLISECONDS = {milliseconds};\n\
         const int MAX_DEPTH = {depth};\n\
         // The memory for the search.\n\
         const int MEGABYTES = {megabytes};\n\
         // Whether to ask Botzone to be kept running between turns.\n\
         const bool KEEP_RUNNING = {keep_running};\n\
         // The numbers of a move, as Botzone's JSON calls them.\n\
         const char *const KEYS[] = {{{keys}}};\n",
        milliseconds = plan.time.unwrap_or(Route::Cpp.most_time(true)).as_millis(),
        depth = plan.depth.unwrap_or(NO_DEPTH).clamp(1, NO_DEPTH),
        megabytes = plan.megabytes,
        keep_running = plan.keep_running,
        keys = keys.join(", "),
    )
}

/// The bot as one C++ file.
pub(super) fn one_file(game: &AnyGame, plan: &Plan) -> Result<String, Error> {
    let search = game.feature_code(&plan.model.weights.shape)?.search;
    let search = search.ok_or_else(|| {
        Error::usage(format!(
            "{} has no bot in C++; use another --route",
            game.name()
        ))
    })?;
    let header = whole_header(game, &plan.model, plan.book.as_ref())?;
    let about = include_str!("about.cpp");
    let first_line = about.lines().count() + header.lines().count() + 2;
    let about = about
        .replace("@GAME@", &game.variant())
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@LINE@", &first_line.to_string());
    let source = [
        &(about + &header),
        &settings(game, plan),
        include_str!("common.cpp"),
        &search.bot,
        include_str!("botzone.cpp"),
    ]
    .join("\n");
    check_size(
        &plan.model.name,
        source.len(),
        "Use --route launcher, or a smaller model or book",
    )?;
    Ok(source)
}
