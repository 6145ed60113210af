//! An archive that is written game by game, and can be taken up again after a kill.

use evalsmith_data::{Record, archive_header, archive_line, parse_archive_line};
use evalsmith_engine::{Error, Game, Line, mix};
use evalsmith_models::Output;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// Part `index`, from 0, of `count` parts of a run. It takes every `count`th item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The whole run.
    pub const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// Whether item number `item` of the run belongs to this part.
    pub fn has(self, item: u64) -> bool {
        item % self.count == self.index
    }

    /// How many of so many items belong to this part.
    pub fn share_of(self, items: u64) -> u64 {
        items.saturating_sub(self.index).div_ceil(self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard, Error> {
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }));
        shard
            .filter(|shard| shard.index < shard.count)
            .ok_or_else(|| Error::new("expected I/N with I from 0 to N-1, such as 0/4"))
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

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
        let file = File::open(&self.out)?;
        let mut finished: Box<dyn Read> =
            if self.is_compressed() { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
        let mut start = vec![0; header.len() + 1];
        if finished.read_exact(&mut start).is_ok() && start == format!("{header}\n").as_bytes() {
            io::copy(&mut start.chain(finished), &mut self.file)?;
        }
        self.file.rewind()
    }

    fn is_compressed(&self) -> bool {
        self.out.extension().is_some_and(|extension| extension == "gz")
    }

    /// Reads the whole lines, and returns their length.
    fn replay(&mut self, header: &str, earlier: &mut dyn FnMut(Record<G>) -> Result<(), Error>) -> Result<u64, Error> {
        let name = self.partial.display();
        let mut reader = BufReader::new(&self.file);
        let (mut kept, mut bytes) = (0, Vec::new());
        while reader.read_until(b'\n', &mut bytes).map_err(|error| Error::at(&name, error))? > 0
            && bytes.ends_with(b"\n")
        {
            let line = String::from_utf8_lossy(&bytes[..bytes.len() - 1]);
            if kept > 0 {
                self.games += 1;
                let record = parse_archive_line(&self.game, &line).and_then(&mut *earlier);
                record.map_err(|error| Error::at(format!("{name}:{}", self.games + 1), error))?;
            } else if line != header {
                let (was, is) =
                    line.split("; ").zip(header.split("; ")).find(|(was, is)| was != is).unwrap_or((&line, header));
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
    pub fn finish(mut self) -> Result<(), Error> {
        let mut output = Output::create(&self.out)?;
        let mut copy = || {
            self.file.rewind()?;
            if !self.is_compressed() {
                return io::copy(&mut self.file, &mut output).map(drop);
            }
            let mut encoder = GzEncoder::new(&mut output, Compression::default());
            io::copy(&mut self.file, &mut encoder)?;
            encoder.finish().map(drop)
        };
        copy().map_err(|error| Output::failure(&self.out, &error))?;
        output.finish()?;
        self.discard()
    }

    /// Removes the games so far.
    pub fn discard(self) -> Result<(), Error> {
        drop(self.file);
        fs::remove_file(&self.partial).map_err(|error| Error::at(self.partial.display(), error))
    }
}
