//! Joining the shards of a run, with the figures of its games.

use crate::play::{MatchResult, Outcome, holds_logs, merge_logs, saved};
use crate::tournament::{Table, TournamentResult};
use evalsmith_data::parse_archive_line;
use evalsmith_engine::{Error, Game};
use evalsmith_trainer::{Progress, Reporter, merge};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// What a merge wrote.
#[derive(Clone, Debug, Serialize)]
pub struct MergeResult {
    /// The number of shards.
    pub shards: usize,
    /// Their games. Those of a match are counted in its figures instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    /// The figures, if they are the games of a match.
    #[serde(flatten)]
    pub result: Option<MatchResult>,
    /// The same for a tournament.
    #[serde(flatten)]
    pub tournament: Option<TournamentResult>,
}

/// Joins the shards of a run, and counts the games of a match or a tournament. `game_of` gives the game that a stored file names.
pub fn merge_shards<G: Game>(
    shards: &[PathBuf],
    out: &Path,
    game_of: &dyn Fn(&str) -> Option<G>,
    report: Reporter,
) -> Result<MergeResult, Error> {
    let merged = match shards.iter().any(|shard| holds_logs(shard)) {
        true => merge_logs(shards, out)?,
        false => merge(shards, out)?,
    };
    let mut outcome = MergeResult {
        shards: shards.len(),
        games: None,
        result: None,
        tournament: None,
    };
    // A pipe cannot be read back.
    if !(merged.is_match || merged.is_tournament) || !out.is_file() {
        return Ok(MergeResult {
            games: Some(merged.games),
            ..outcome
        });
    }
    // The header is `# evalsmith games VERSION VARIANT ...`.
    let header = saved::lines(out)?.next().transpose()?.unwrap_or_default();
    let game = header.split(' ').nth(4).and_then(game_of);
    let keys = |line: &str, outcome: &Outcome| match &game {
        Some(game) => Ok(outcome.key(game, &parse_archive_line(game, line)?)),
        None => saved::text_key(line, outcome),
    };
    let warnings = if merged.is_match {
        &outcome.result.insert(saved::count(out, &keys)?).warnings
    } else {
        let roster = saved::roster(out)?;
        let mut table = Table::default();
        saved::read_outcomes(out, &keys, &mut |outcome, key| {
            table.add_saved(outcome, &roster.names(outcome), key)
        })?;
        if table.has_only_forfeits(0) {
            return Err(Error::at(out.display(), "no game was played to its end"));
        }
        &outcome.tournament.insert(table.result()).warnings
    };
    warnings
        .iter()
        .for_each(|warning| report(Progress::Warning(warning)));
    Ok(outcome)
}
