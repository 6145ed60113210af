//! The archives that long runs write: their settings, their compression, and a shard's seal.

use evalsmith_data::split_note;
use evalsmith_engine::Error;
use evalsmith_models::Output;
use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

/// Opens a shard's last line, without which a cut between two games would go unnoticed.
pub(super) const SEAL: &str = "# end of shard; ";

/// The last line of the shard whose other lines are in `file`. `run` has what the header could not know yet.
pub(super) fn seal(file: &mut File, run: &str) -> io::Result<String> {
    file.rewind()?;
    let mut summed = flate2::CrcReader::new(file);
    io::copy(&mut summed, &mut io::sink())?;
    // Another version may search differently.
    Ok(format!(
        "{SEAL}version={}; {run}; crc32={:08x}\n",
        env!("CARGO_PKG_VERSION"),
        summed.crc().sum()
    ))
}

/// Writes all of `text` and then `last_line` to `output`, compressed if its name ends in `.gz`.
pub(super) fn publish(text: &mut File, last_line: &str, mut output: Output) -> Result<(), Error> {
    let out = &output.path().to_path_buf();
    let mut copy = || {
        text.rewind()?;
        let mut text = text.chain(last_line.as_bytes());
        if out.extension().is_none_or(|extension| extension != "gz") {
            return io::copy(&mut text, &mut output).map(drop);
        }
        // The default level takes four times as long, for files that are 6% smaller.
        let mut encoder = GzEncoder::new(&mut output, Compression::new(4));
        io::copy(&mut text, &mut encoder)?;
        encoder.finish().map(drop)
    };
    copy().map_err(|error| Output::failure(out, &error))?;
    output.finish()
}

/// Undoes [`publish`].
pub fn open_archive(path: &Path) -> io::Result<BufReader<Box<dyn Read>>> {
    let mut file = BufReader::new(File::open(path)?);
    let is_compressed = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    Ok(BufReader::new(if is_compressed {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    }))
}

/// Calls `take` with the note of each game in an archive that evalsmith wrote.
pub fn read_notes(
    path: &Path,
    take: &mut dyn FnMut(&str) -> Result<(), Error>,
) -> Result<(), Error> {
    let lines = open_archive(path)
        .map(BufReader::lines)
        .map_err(|error| Error::at(path.display(), error))?;
    for (line, number) in lines.zip(1..).skip(1) {
        let line = line.map_err(|error| Error::new(error.to_string()));
        let taken = line.and_then(|line| take(split_note(&line).1));
        taken.map_err(|error| Error::at(format!("{}:{number}", path.display()), error))?;
    }
    Ok(())
}
