//! The figures of a match that is read back from its archive, or joined from its shards.

use super::outcome::Outcome;
use super::result::MatchResult;
use super::tally::Tally;
use super::warnings;
use evalsmith_data::{parse_archive_line, split_note};
use evalsmith_engine::{Error, Game};
use evalsmith_trainer::{Progress, Reporter, merge, open_archive};
use serde::Serialize;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::BufRead;
use std::path::{Path, PathBuf};

/// Gives the key of a saved game, from its line.
type Keys<'a> = &'a dyn Fn(&str, &Outcome) -> Result<u64, Error>;

/// With no rules at hand, a game repeats another if it is written alike.
fn text_key(line: &str, outcome: &Outcome) -> Result<u64, Error> {
    let mut hasher = DefaultHasher::new();
    (split_note(line).0, outcome.black, outcome.winner).hash(&mut hasher);
    Ok(hasher.finish())
}

fn lines(path: &Path) -> Result<impl Iterator<Item = Result<String, Error>>, Error> {
    let failed = |error| Error::io(path.display(), error);
    Ok(open_archive(path).map_err(failed)?.lines().map(move |line| line.map_err(failed)))
}

fn count(path: &Path, keys: Keys) -> Result<MatchResult, Error> {
    let mut tally = Tally::new(["the first engine", "the second engine"].map(String::from), None);
    for (line, number) in lines(path)?.zip(1..) {
        let line = line?;
        if !line.starts_with('#') {
            let added = Outcome::of(split_note(&line).1).and_then(|outcome| Ok((keys(&line, &outcome)?, outcome)));
            let (key, outcome) = added.map_err(|error| error.context(format!("{}:{number}", path.display())))?;
            tally.add(&outcome, key);
        }
    }
    tally.check_some_game_was_played().map_err(|error| error.context(path.display()))?;
    Ok(MatchResult { warnings: warnings::of_games(&tally), ..tally.result })
}

impl MatchResult {
    /// The figures of a match whose games were saved, or merged from its shards. It needs no rules, so it does not
    /// see that a game is the mirror image of another.
    pub fn of_archive(path: &Path) -> Result<MatchResult, Error> {
        count(path, &text_key)
    }
}

/// What a merge wrote.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MergeResult {
    /// The number of shards.
    pub shards: usize,
    /// Their games. Those of a match are counted in its figures instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    /// The figures, if they are the games of a match.
    #[serde(flatten)]
    pub result: Option<MatchResult>,
}

/// Joins the shards of a run, and counts the games of a match. `game_of` gives the game that a stored file names.
pub fn merge_shards<G: Game>(
    shards: &[PathBuf],
    out: &Path,
    game_of: &dyn Fn(&str) -> Option<G>,
    report: Reporter,
) -> Result<MergeResult, Error> {
    let merged = merge(shards, out)?;
    // A pipe cannot be read back.
    if !merged.is_match || !out.is_file() {
        return Ok(MergeResult { shards: shards.len(), games: Some(merged.games), result: None });
    }
    // The header is `# evalsmith games VERSION VARIANT ...`.
    let header = lines(out)?.next().transpose()?.unwrap_or_default();
    let result = match header.split(' ').nth(4).and_then(game_of) {
        Some(game) => count(out, &|line, outcome| Ok(outcome.key(&game, &parse_archive_line(&game, line)?)))?,
        None => MatchResult::of_archive(out)?,
    };
    result.warnings.iter().for_each(|warning| report(Progress::Warning(warning)));
    Ok(MergeResult { shards: shards.len(), games: None, result: Some(result) })
}
