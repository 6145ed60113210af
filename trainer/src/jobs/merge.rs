//! How the archives of a run's shards join into the one that a single machine would have written.

use super::archive::{SEAL, open_archive, publish};
use super::{Difference, Files, Identity, Shard};
use evalsmith_data::{MAX_RECORD, archive_origin};
use evalsmith_engine::Error;
use evalsmith_models::Output;
use flate2::Crc;
use std::fs::File;
use std::io::{self, BufRead, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Missing shards that are named; the rest are counted.
const NAMED: usize = 10;

/// A shard that has been checked, and whose games have been copied to the spool.
struct Part<'a> {
    path: &'a Path,
    shard: Shard,
    /// Its header, up to the shard.
    header: String,
    /// All that the shards of one run share.
    run: String,
    /// The hashes of a match's outside programs, which the first release did not record.
    programs: Option<String>,
    /// Where its games are in the spool, less those in `ahead`.
    unread: Range<u64>,
    ahead: io::Cursor<Vec<u8>>,
}

impl<'a> Part<'a> {
    /// A run may have more shards than a process may have open files, so all are unpacked into one.
    fn unpack(path: &'a Path, spool: &mut BufWriter<File>, out: &Path) -> Result<Part<'a>, Error> {
        let bad = |cause: &str| Error::at(path.display(), cause);
        let cut_off =
            || bad("the shard is cut off or unfinished; make it again, or go on with --resume");
        let spool_failed = |error| Output::failure(out, &error);
        let mut lines = open_archive(path).map_err(|error| Error::at(path.display(), error))?;
        let mut next = || {
            let mut line = String::new();
            match lines.by_ref().take(MAX_RECORD as u64).read_line(&mut line) {
                Ok(_) => Ok(line),
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(cut_off()),
                Err(error) => Err(bad(&format!("the shard is damaged ({error})"))),
            }
        };
        let first = next()?;
        let named = first
            .trim_end()
            .rsplit_once("; shard=")
            .filter(|_| archive_origin(&first).is_some());
        let (header, shard) = named
            .and_then(|(header, shard)| Some((header, shard.parse::<Shard>().ok()?)))
            .ok_or_else(|| bad("it does not open as a shard of selfplay, label or match does"))?;
        let (mut checksum, start) = (Crc::new(), spool.stream_position().map_err(spool_failed)?);
        checksum.update(first.as_bytes());
        let sealed = loop {
            let line = next()?;
            match line
                .strip_prefix(SEAL)
                .and_then(|seal| seal.trim_end().rsplit_once("; crc32="))
            {
                _ if line.is_empty() && shard == Shard::WHOLE => break String::new(),
                _ if !line.ends_with('\n') => return Err(cut_off()),
                Some((run, sum))
                    if sum == format!("{:08x}", checksum.sum()) && next()?.is_empty() =>
                {
                    break run.to_string();
                }
                Some(_) => {
                    return Err(bad(
                        "the shard is damaged: it has been changed since it was written",
                    ));
                }
                None => checksum.update(line.as_bytes()),
            }
            spool.write_all(line.as_bytes()).map_err(spool_failed)?;
        };
        let origin = archive_origin(header).unwrap_or_default();
        let opening = header.strip_suffix(origin).unwrap_or_default();
        let settings = Identity::parse(origin);
        let programs = Some(settings.get("programs").to_string());
        Ok(Part {
            programs: programs.filter(|hashes| !hashes.is_empty()),
            path,
            shard,
            header: header.to_string(),
            run: format!(
                "opening={}; {}; shards={}; {sealed}",
                opening.trim(),
                settings.without(&["programs", "shard"]),
                shard.count()
            ),
            unread: start..spool.stream_position().map_err(spool_failed)?,
            ahead: Default::default(),
        })
    }

    /// Its next game; empty after the last.
    fn next_game(&mut self, spool: &mut File) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        while self
            .ahead
            .read_until(b'\n', &mut line)
            .map(|_| !line.ends_with(b"\n"))?
            && !self.unread.is_empty()
        {
            let mut bytes = vec![0; (self.unread.end - self.unread.start).min(1 << 14) as usize];
            spool.seek(SeekFrom::Start(self.unread.start))?;
            spool.read_exact(&mut bytes)?;
            self.unread.start += bytes.len() as u64;
            self.ahead = io::Cursor::new(bytes);
        }
        Ok(line)
    }
}

/// Checks that sorted parts are each shard of one run, once.
fn check(parts: &[Part]) -> Result<(), Error> {
    let first = parts
        .first()
        .ok_or_else(|| Error::new("there are no shards to merge"))?;
    if let Some(other) = parts.iter().find(|part| part.run != first.run) {
        let changes = Identity::parse(&other.run).changes_since(&Identity::parse(&first.run));
        let first = first.path.display();
        let cause = match changes.first() {
            Some(Difference { key, was, is }) => {
                format!("it is of another run: it has {key}={is}, and {first} has {key}={was}")
            }
            None => format!("it is of another run than {first}"),
        };
        return Err(Error::at(other.path.display(), cause));
    }
    let mut hashed = parts.iter().filter(|part| part.programs.is_some());
    if let Some(first) = hashed.next()
        && let Some(other) = hashed.find(|part| part.programs != first.programs)
    {
        let cause = format!(
            "it was played by another build of a program than {}",
            first.path.display()
        );
        return Err(Error::at(other.path.display(), cause));
    }
    if let Some([one, again]) = parts.windows(2).find(|pair| pair[0].shard == pair[1].shard) {
        return Err(Error::at(
            again.path.display(),
            format!("it is shard {}, as is {}", one.shard, one.path.display()),
        ));
    }
    let is_missing = |shard: &Shard| {
        parts
            .binary_search_by_key(&shard.index(), |part| part.shard.index())
            .is_err()
    };
    let missing: Vec<_> = Shard::all(first.shard.count())
        .filter(is_missing)
        .take(NAMED)
        .map(|s| s.to_string())
        .collect();
    match (missing.len(), first.shard.count() - parts.len() as u64) {
        (0, _) => Ok(()),
        (1, _) => Err(Error::new(format!("shard {} is missing", missing[0]))),
        (_, count) => {
            let more = if count > NAMED as u64 { ", ..." } else { "" };
            Err(Error::new(format!(
                "{count} shards are missing: {}{more}",
                missing.join(", ")
            )))
        }
    }
}

/// What a merge wrote.
#[derive(Clone, Debug)]
pub struct Merged {
    /// The games of all shards.
    pub games: u64,
    /// Whether they are those of a match.
    pub is_match: bool,
    /// Whether they are those of a tournament.
    pub is_tournament: bool,
}

/// Joins the archives of all shards of a self-play, labelling or match, given in any order.
/// A shard that is missing, repeated, cut off, changed or of another run is an error that names it.
pub fn merge(shards: &[PathBuf], out: &Path) -> Result<Merged, Error> {
    Files::default().reads_paths(shards).writes([out]).check()?;
    let failed = |error| Output::failure(out, &error);
    let mut spool =
        BufWriter::new(tempfile::tempfile_in(Output::scratch_folder(out)).map_err(failed)?);
    let mut parts = shards
        .iter()
        .map(|path| Part::unpack(path, &mut spool, out))
        .collect::<Result<Vec<_>, _>>()?;
    parts.sort_by_key(|part| part.shard.index());
    check(&parts)?;
    let fullest = parts
        .iter()
        .find(|part| part.programs.is_some())
        .unwrap_or(&parts[0]);
    let header = format!("{}; shard={}\n", fullest.header, Shard::WHOLE);
    let is_by = |command: &str| {
        archive_origin(&header).is_some_and(|origin| origin.starts_with(&format!("by={command};")))
    };
    let mut merged = Merged {
        games: 0,
        is_match: is_by("match"),
        is_tournament: is_by("tournament"),
    };
    let interleave = || {
        let mut spool = spool.into_inner()?;
        let mut whole = BufWriter::new(tempfile::tempfile_in(Output::scratch_folder(out))?);
        whole.write_all(header.as_bytes())?;
        // A match shares out pairs of games.
        let together = 1 + usize::from(merged.is_match || merged.is_tournament);
        for turn in (0..parts.len() * together).cycle() {
            let game = parts[turn / together].next_game(&mut spool)?;
            if game.is_empty() {
                break;
            }
            whole.write_all(&game)?;
            merged.games += 1;
        }
        for part in &mut parts {
            if !part.next_game(&mut spool)?.is_empty() {
                return Err(io::Error::other(format!(
                    "{} has more games than its share",
                    part.path.display()
                )));
            }
        }
        Ok(whole.into_inner()?)
    };
    let mut whole = { interleave }().map_err(failed)?;
    publish(&mut whole, "", Output::create(out)?)?;
    Ok(merged)
}
