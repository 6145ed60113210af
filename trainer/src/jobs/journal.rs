//! An archive that is written game by game, and can be taken up again after a kill.

use crate::Shard;
use crate::jobs::shards::{SEAL, first_difference, seal};
use evalsmith_data::{Record, archive_header, archive_line, parse_archive_line};
use evalsmith_engine::{Error, Game, Line, mix};
use evalsmith_models::Output;
use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// Stands for a list of openings in a run's settings.
pub fn fingerprint<G: Game>(game: &G, lines: &[Line<G>]) -> String {
    format!("{:x}", lines.iter().map(|line| line.key(game)).fold(0, mix))
}

/// Games collect in `FILE.partial`, and become `FILE` when the run is over.
pub struct Journal<G: Game> {
    game: G,
    out: PathBuf,
    partial: PathBuf,
    file: File,
    games: u64,
}

impl<G: Game> Journal<G> {
    /// Starts the archive of the run that `settings` describes. With `earlier`, it goes on from the games
    /// that an unfinished run with the same settings left, and shows each of them to `earlier`.
    pub fn open(
        game: &G,
        out: &Path,
        settings: &[(&str, String)],
        earlier: Option<&mut dyn FnMut(Record<G>) -> Result<(), Error>>,
    ) -> Result<Journal<G>, Error> {
        Output::check(out)?;
        let settings: Vec<String> = settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let header = archive_header(game, &settings.join("; "));
        let partial = Output::beside(out, "partial");
        let failed = |error| Output::failure(&partial, &error);
        let file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&partial).map_err(failed)?;
        if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Error::at(partial.display(), "another run is writing it"));
        }
        let mut journal =
            Journal { game: game.clone(), out: out.to_path_buf(), partial: partial.clone(), file, games: 0 };
        if earlier.is_some() {
            journal.reopen(&header).map_err(failed)?;
        }
        let kept = earlier.map_or(Ok(0), |earlier| journal.replay(&header, earlier))?;
        journal.file.set_len(kept).and_then(|()| journal.file.seek(io::SeekFrom::End(0))).map_err(failed)?;
        if kept == 0 {
            journal.file.write_all(format!("{header}\n").as_bytes()).map_err(failed)?;
        }
        Ok(journal)
    }

    /// Where the run has finished already, takes its games back, so that they are not played again.
    fn reopen(&mut self, header: &str) -> io::Result<()> {
        if self.file.metadata()?.len() > 0 || !self.out.is_file() {
            return Ok(());
        }
        let mut finished = open_archive(&self.out)?;
        let mut start = vec![0; header.len() + 1];
        if finished.read_exact(&mut start).is_ok() && start == format!("{header}\n").as_bytes() {
            io::copy(&mut start.chain(finished), &mut self.file)?;
        }
        self.file.rewind()
    }

    /// Reads the whole lines, and returns their length.
    fn replay(&mut self, header: &str, earlier: &mut dyn FnMut(Record<G>) -> Result<(), Error>) -> Result<u64, Error> {
        let name = self.partial.display();
        let mut reader = BufReader::new(&self.file);
        let (mut kept, mut bytes) = (0, Vec::new());
        while reader.read_until(b'\n', &mut bytes).map_err(|error| Error::at(&name, error))? > 0
            && bytes.ends_with(b"\n")
            && !bytes.starts_with(SEAL.as_bytes())
        {
            let line = String::from_utf8_lossy(&bytes[..bytes.len() - 1]);
            if kept > 0 {
                self.games += 1;
                let record = parse_archive_line(&self.game, &line).and_then(&mut *earlier);
                record.map_err(|error| Error::at(format!("{name}:{}", self.games + 1), error))?;
            } else if line != header {
                let (was, is) = first_difference(&line, header);
                return Err(Error::at(name, format!("cannot resume: it was made with {was}, and this run has {is}")));
            }
            kept += bytes.len() as u64;
            bytes.clear();
        }
        Ok(kept)
    }

    /// The number of games so far.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Adds games.
    pub fn append(&mut self, records: &[Record<G>]) -> Result<(), Error> {
        let text: String = records.iter().map(|record| archive_line(&self.game, record) + "\n").collect();
        self.games += records.len() as u64;
        self.file.write_all(text.as_bytes()).map_err(|error| Output::failure(&self.partial, &error))
    }

    /// Gives the archive its name. One that ends in `.gz` is compressed.
    pub fn finish(self) -> Result<(), Error> {
        self.finish_shard(Shard::WHOLE, "")
    }

    /// The same for a part of a run. `run` has what all its parts have to share, beyond their settings.
    pub fn finish_shard(mut self, shard: Shard, run: &str) -> Result<(), Error> {
        let last_line = if shard == Shard::WHOLE { Ok(String::new()) } else { seal(&mut self.file, run) };
        publish(&mut self.file, &last_line.map_err(|error| Error::at(self.partial.display(), error))?, &self.out)?;
        self.discard()
    }

    /// Removes the games so far.
    pub fn discard(self) -> Result<(), Error> {
        drop(self.file);
        fs::remove_file(&self.partial).map_err(|error| Error::at(self.partial.display(), error))
    }
}

/// Writes all of `text` and then `last_line` to `out`, compressed if its name ends in `.gz`.
pub(crate) fn publish(text: &mut File, last_line: &str, out: &Path) -> Result<(), Error> {
    let mut output = Output::create(out)?;
    let mut copy = || {
        text.rewind()?;
        let mut text = text.chain(last_line.as_bytes());
        if out.extension().is_none_or(|extension| extension != "gz") {
            return io::copy(&mut text, &mut output).map(drop);
        }
        let mut encoder = GzEncoder::new(&mut output, Compression::default());
        io::copy(&mut text, &mut encoder)?;
        encoder.finish().map(drop)
    };
    copy().map_err(|error| Output::failure(out, &error))?;
    output.finish()
}

/// Undoes [`publish`].
pub(crate) fn open_archive(path: &Path) -> io::Result<BufReader<Box<dyn Read>>> {
    let mut file = BufReader::new(File::open(path)?);
    let is_compressed = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    Ok(BufReader::new(if is_compressed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) }))
}
