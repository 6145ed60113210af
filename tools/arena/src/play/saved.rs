//! The figures of a match that is read back from its archive.

use super::judged::SavedLog;
use super::outcome::Outcome;
use super::result::MatchResult;
use super::roster::Roster;
use super::tally::Tally;
use super::warnings;
use evalsmith_data::split_note;
use evalsmith_engine::Error;
use evalsmith_trainer::open_archive;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::BufRead;
use std::path::Path;

/// Gives the key of a saved game, from its line.
pub(crate) type Keys<'a> = &'a dyn Fn(&str, &Outcome) -> Result<u64, Error>;

/// With no rules at hand, a game repeats another if it is written alike.
pub(crate) fn text_key(line: &str, outcome: &Outcome) -> Result<u64, Error> {
    let mut hasher = DefaultHasher::new();
    (split_note(line).0, outcome.black, outcome.winner).hash(&mut hasher);
    Ok(hasher.finish())
}

pub(crate) fn lines(path: &Path) -> Result<impl Iterator<Item = Result<String, Error>>, Error> {
    let failed = |error| Error::io(path.display(), error);
    Ok(open_archive(path)
        .map_err(failed)?
        .lines()
        .map(move |line| line.map_err(failed)))
}

/// Gives `take` the outcome and the key of each game in an archive.
pub(crate) fn read_outcomes(
    path: &Path,
    keys: Keys,
    take: &mut dyn FnMut(&Outcome, u64) -> Result<(), Error>,
) -> Result<(), Error> {
    for (line, number) in lines(path)?.zip(1..) {
        let line = line?;
        let taken = match line.chars().next() {
            Some('#') => Ok(()),
            Some('{') => SavedLog::parse(&line)
                .and_then(|saved| take(&saved.stamp.outcome, saved.log.key(&saved.stamp.outcome))),
            _ => Outcome::of(split_note(&line).1)
                .and_then(|outcome| take(&outcome, keys(&line, &outcome)?)),
        };
        taken.map_err(|error| error.context(format!("{}:{number}", path.display())))?;
    }
    Ok(())
}

/// The players of an archive's games.
pub(crate) fn roster(path: &Path) -> Result<Roster, Error> {
    let mut roster = Roster::default();
    read_outcomes(path, &|_, _| Ok(0), &mut |outcome, _| {
        roster.add_outcome(outcome);
        Ok(())
    })?;
    roster.number_namesakes();
    Ok(roster)
}

pub(crate) fn count(path: &Path, keys: Keys) -> Result<MatchResult, Error> {
    let mut tally = Tally::new(roster(path)?.of_match(), None);
    read_outcomes(path, keys, &mut |outcome, key| {
        tally.add(outcome, key);
        Ok(())
    })?;
    tally
        .check_some_game_was_played()
        .map_err(|error| error.context(path.display()))?;
    Ok(MatchResult {
        warnings: warnings::of_games(&tally),
        ..tally.result
    })
}

impl MatchResult {
    /// The figures of a match whose games were saved, or merged from its shards. It needs no rules, so it does not
    /// see that a game is the mirror image of another.
    pub fn of_archive(path: &Path) -> Result<MatchResult, Error> {
        count(path, &text_key)
    }
}
