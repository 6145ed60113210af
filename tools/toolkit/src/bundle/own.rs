//! The user's own C or C++ bot, folded into the one file that Botzone takes, and tried as it would be there.

use super::cpp::whole_header;
use super::limits::check_size;
use super::writing::{Route, shipped_model};
use crate::games::AnyGame;
use evalsmith_arena::{BotSource, Entrant, MatchResult, Pairs, Spec, play_pairs};
use evalsmith_engine::{Book, Error, ErrorKind};
use evalsmith_models::{Model, Output};
use evalsmith_trainer::{Context, Files};
use serde::Serialize;
use std::fs;
use std::path::{Path, PathBuf};

/// What a bot includes to get our evaluation.
const OUR_HEADER: &str = "evalsmith.h";

/// The bot to fold.
pub struct OwnBot {
    /// Its sources. Their headers are found from them.
    pub sources: Vec<PathBuf>,
    /// For the compiler, such as `-DDEPTH=6` and `-Ilib`.
    pub flags: Vec<String>,
    /// For an `evalsmith.h` that the bot includes and does not have. By default the game's strongest that fits.
    pub model: Option<Model>,
    pub book: Option<Book>,
    /// How many games to try it in. With 0 it is only built.
    pub games: u32,
    pub out: PathBuf,
}

/// What was written, and how it played.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub bytes: usize,
    /// The number of files that were folded into it.
    pub files: usize,
    /// The model of the `evalsmith.h` that was made for it.
    pub model: Option<String>,
    /// Its games against a weak level of our ladder.
    pub trial: Option<MatchResult>,
}

impl OwnBot {
    /// Reads the bot. Our header is written into `scratch` if the bot lacks it, and then its model is named.
    fn read(&self, game: &AnyGame, scratch: &Path) -> Result<(BotSource, Option<String>), Error> {
        let stand_in = scratch.join(OUR_HEADER);
        // It is looked for last, and the bot's own preprocessor lines decide whether it is wanted.
        Output::save(&stand_in, b"")?;
        let mut flags = self.flags.clone();
        flags.push(format!("-I{}", scratch.display()));
        let source = BotSource::read(&self.sources, flags.clone())?;
        if !source.paths().any(|path| path == stand_in) {
            if self.model.is_some() || self.book.is_some() {
                return Err(Error::usage(format!(
                    "--model and --book are for a bot that includes \"{OUR_HEADER}\" and has no such file beside it"
                )));
            }
            return Ok((source, None));
        }
        let model = match &self.model {
            Some(model) => model.clone(),
            None => shipped_model(game, Route::Cpp)?,
        };
        model.evaluator(game)?;
        let header = whole_header(game, &model, self.book.as_ref())?;
        fs::write(&stand_in, header).map_err(|error| Error::io(stand_in.display(), error))?;
        Ok((BotSource::read(&self.sources, flags)?, Some(model.name)))
    }
}

/// Plays the folded file under Botzone's limits. It runs in its own folder, so it finds no file but those of `data/`.
fn play(game: &AnyGame, bot: &Path, games: u32, context: &Context) -> Result<MatchResult, Error> {
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let folder = quoted(&bot.with_file_name("").to_string_lossy());
    let name = quoted(&bot.file_name().unwrap_or_default().to_string_lossy());
    let mut own: Spec = format!("name={name},dir={folder},cmd={name}").parse()?;
    own.botzone_limits = true;
    let own = Entrant::new(game, &own, context.cancel.flag())?;
    let opponent = Entrant::new(game, &"level=2".parse()?, context.cancel.flag())?;
    let pairs = Pairs::new(games.div_ceil(2).into());
    play_pairs(game, [&own, &opponent], &pairs, context.report)
}

/// Copies a folder beside the bot's source into the one where it is tried, if it is there.
fn copy_beside(source: &Path, name: &str, stage: &Path) -> std::io::Result<()> {
    let from = source.with_file_name(name);
    if from.is_file() {
        fs::copy(&from, stage.join(name))?;
    } else if from.is_dir() {
        fs::create_dir(stage.join(name))?;
        for entry in fs::read_dir(&from)? {
            let entry = entry?;
            copy_beside(
                &entry.path(),
                &entry.file_name().to_string_lossy(),
                &stage.join(name),
            )?;
        }
    }
    Ok(())
}

/// Writes the bot as one file, unless Botzone would refuse it or fail it.
pub fn bundle_own(game: &AnyGame, request: &OwnBot, context: &Context) -> Result<Trial, Error> {
    let no_folder = |error| Error::io("the folder for building the bot", error);
    let headers = tempfile::tempdir().map_err(no_folder)?;
    let stage = tempfile::tempdir().map_err(no_folder)?;
    let (source, model) = request.read(game, headers.path())?;
    let _claim = context.claim(Files::default().uses(source.paths()).writes([&request.out]))?;
    let folded = source.folded();
    let name = request.sources[0].display().to_string();
    check_size(
        &name,
        folded.text.len(),
        "Use a smaller model, or keep the weights in Botzone's storage: `export --weights-file`",
    )?;

    // What Botzone supplies: JsonCpp, and the user's storage.
    for supplied in ["jsoncpp", "jsoncpp.cpp", "data"] {
        copy_beside(&request.sources[0], supplied, stage.path())
            .map_err(|error| Error::io(supplied, error))?;
    }
    let staged = stage.path().join(if source.is_c() {
        "upload.c"
    } else {
        "upload.cpp"
    });
    Output::save(&staged, &folded.text)?;
    context.note("building the one file as Botzone would");
    let built =
        BotSource::read(std::slice::from_ref(&staged), Vec::new()).and_then(|bot| bot.executable());
    if let Err(error) = built {
        // The user's own files give better line numbers, if the fault is in them.
        source.executable()?;
        return Err(error.context("the sources build apart, but not as one file"));
    }
    let mut trial = None;
    if request.games > 0 {
        context.note("playing it under Botzone's limits");
        let result =
            play(game, &staged, request.games, context).map_err(|error| error.context(&name))?;
        context.cancel.check()?;
        if result.faults_by_engine[0] > 0 {
            let cause = format!(
                "Botzone would fail it, as it did here in {} of {} games; nothing was written. Give --games 0 to skip this trial",
                result.faults_by_engine[0], result.games
            );
            return Err(Error::at(&name, cause).with_kind(ErrorKind::Program));
        }
        trial = Some(result);
    }
    Output::save(&request.out, &folded.text)?;
    Ok(Trial {
        bytes: folded.text.len(),
        files: folded.files,
        model,
        trial,
    })
}
