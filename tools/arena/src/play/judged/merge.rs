//! Joins the shards of a judged match or tournament into the file that one machine would have written.

use super::journal::{publish, read_logs};
use super::log::{SavedLog, Seal};
use evalsmith_engine::Error;
use evalsmith_models::Output;
use evalsmith_trainer::{Files, Identity, Merged, Shard, open_archive};
use std::io::BufRead;
use std::path::{Path, PathBuf};

/// Whether a file opens as one of logs does. An archive opens with a comment.
pub(crate) fn holds_logs(path: &Path) -> bool {
    // Looking into a pipe would take its first bytes.
    path.is_file()
        && open_archive(path).is_ok_and(|mut text| {
            text.fill_buf().is_ok_and(|start| {
                start
                    .strip_prefix("\u{feff}".as_bytes())
                    .unwrap_or(start)
                    .starts_with(b"{")
            })
        })
}

/// A shard that has been checked.
struct Part<'a> {
    path: &'a Path,
    shard: Shard,
    settings: Identity,
    /// All that the shards of one run share.
    shared: Identity,
    games: Vec<SavedLog>,
}

impl Part<'_> {
    fn read(path: &Path) -> Result<Part<'_>, Error> {
        let bad = |cause: &str| Error::at(path.display(), cause);
        let cut_off =
            || bad("the shard is cut off or unfinished; make it again, or go on with --resume");
        let mut games = Vec::new();
        let mut lines = Vec::new();
        read_logs(path, false, &mut |game, line| {
            let unsealed = game
                .stamp
                .seal
                .as_ref()
                .and_then(|_| Seal::removed_from(line));
            lines.push(unsealed.unwrap_or_else(|| line.to_string()));
            games.push(game);
            Ok(())
        })?;
        let last = &mut games.last_mut().ok_or_else(cut_off)?.stamp;
        let settings = Identity::parse(&last.run);
        let shard: Shard = settings
            .get("shard")
            .parse()
            .map_err(|_| bad("it does not say which shard it is"))?;
        let sealed = match last.seal.take() {
            Some(seal) if seal == Seal::of(&seal.run, lines.iter().map(String::as_str)) => seal.run,
            Some(_) => {
                return Err(bad(
                    "the shard is damaged: it has been changed since it was written",
                ));
            }
            None if shard == Shard::WHOLE => String::new(),
            None => return Err(cut_off()),
        };
        let shared = settings
            .clone()
            .without(&["shard"])
            .with("shards", shard.count());
        let shared = Identity::parse(&format!("{shared}; {sealed}"));
        Ok(Part {
            path,
            shard,
            settings,
            shared,
            games,
        })
    }
}

/// Checks that sorted parts are each shard of one run, once.
fn check(parts: &[Part]) -> Result<(), Error> {
    for pair in parts.windows(2) {
        let [earlier, part] = [&pair[0], &pair[1]];
        let earlier_path = earlier.path.display();
        if let Some(change) = part.shared.changes_since(&earlier.shared).first() {
            let cause = format!("it is of another run than {earlier_path}: {change}");
            return Err(Error::at(part.path.display(), cause));
        }
        if part.shard == earlier.shard {
            return Err(Error::at(
                part.path.display(),
                format!("it is shard {}, as is {earlier_path}", part.shard),
            ));
        }
    }
    let mut all = Shard::all(parts[0].shard.count());
    match all.find(|&shard| {
        parts
            .get(shard.index() as usize)
            .is_none_or(|part| part.shard != shard)
    }) {
        Some(missing) => Err(Error::new(format!("shard {missing} is missing"))),
        None => Ok(()),
    }
}

/// There is at least one shard, and they may be in any order.
pub(crate) fn merge_logs(shards: &[PathBuf], out: &Path) -> Result<Merged, Error> {
    Files::default().reads_paths(shards).writes([out]).check()?;
    let mut parts = shards
        .iter()
        .map(|path| Part::read(path))
        .collect::<Result<Vec<_>, _>>()?;
    parts.sort_by_key(|part| part.shard.index());
    check(&parts)?;
    let settings = parts[0].settings.clone().with("shard", Shard::WHOLE);
    // Pairs of games were dealt to the shards in turn.
    let mut numbered = Vec::new();
    for part in parts {
        for (index, mut game) in part.games.into_iter().enumerate() {
            game.stamp.run = settings.to_string();
            numbered.push(((index / 2, part.shard.index()), game));
        }
    }
    numbered.sort_by_key(|(place, _)| *place);
    let games = Vec::from_iter(numbered.into_iter().map(|(_, game)| game));
    publish(&games, Output::create(out)?)?;
    Ok(Merged {
        games: games.len() as u64,
        is_match: settings.get("by") == "match",
        is_tournament: settings.get("by") == "tournament",
    })
}
