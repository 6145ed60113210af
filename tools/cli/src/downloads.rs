//! Fetches the public archives into a cache. A file gets its name only once it is whole and has been read as games.

use crate::console::Console;
use anyhow::{Context, Result, anyhow, bail};
use evalsmith_data::{Archive, Input, ReadOptions, read};
use evalsmith_models::Output;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::with_game;
use evalsmith_trainer::Progress;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::time::Duration;
use std::{env, thread};

/// The milliseconds of silence after which an attempt is given up, unless the user says otherwise.
pub const PATIENCE: u32 = 30_000;
/// Attempts in a row that may bring nothing new.
const ATTEMPTS: u32 = 4;
/// More than any archive of the catalogue has.
const MOST_BYTES: u64 = 8 << 30;

pub fn cache() -> Result<PathBuf> {
    let folder = |variable: &str| env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user =
        folder("XDG_CACHE_HOME").or_else(|| folder("LOCALAPPDATA")).or_else(|| Some(env::home_dir()?.join(".cache")));
    folder("EVALSMITH_CACHE")
        .or(user.map(|user| user.join("evalsmith")))
        .context("there is no home folder; set EVALSMITH_CACHE")
}

pub struct Fetcher<'a> {
    agent: ureq::Agent,
    mirror: Option<String>,
    patience: Duration,
    console: &'a Console,
}

/// Why an attempt failed, and whether another may succeed.
struct Setback(anyhow::Error, bool);

impl<'a> Fetcher<'a> {
    pub fn new(mirror: Option<String>, milliseconds: u32, console: &'a Console) -> Fetcher<'a> {
        let patience = Duration::from_millis(milliseconds.into());
        let config = ureq::Agent::config_builder().http_status_as_error(false).timeout_connect(Some(patience));
        let agent = config
            .timeout_recv_response(Some(patience))
            .user_agent(concat!("evalsmith/", env!("CARGO_PKG_VERSION")))
            .build()
            .into();
        Fetcher {
            agent,
            mirror: mirror.or(env::var("EVALSMITH_MIRROR").ok()).filter(|mirror| !mirror.is_empty()),
            patience,
            console,
        }
    }

    /// Fetches the files that the archive's folder under `root` lacks, and returns the folder.
    pub fn fetch(&self, archive: &Archive, root: &Path) -> Result<PathBuf> {
        let (folder, mut has_told_terms) = (root.join(archive.name), false);
        for (address, sha256) in &archive.files {
            let name = address.rsplit('/').next().unwrap_or_default();
            // Readers pass over a name that begins with a dot.
            let (path, partial) = (folder.join(name), folder.join(format!(".{name}.partial")));
            if path.exists() {
                continue;
            }
            if !std::mem::replace(&mut has_told_terms, true) {
                self.console.note(format!("fetching {}, by {}; terms: {}", archive.name, archive.maker, archive.terms));
            }
            fs::create_dir_all(&folder).map_err(|error| Output::failure(&folder, &error))?;
            let address = self
                .mirror
                .as_ref()
                .map_or(address.clone(), |mirror| format!("{}/{name}", mirror.trim_end_matches('/')));
            let mut file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&partial)
                .map_err(|error| Output::failure(&partial, &error))?;
            if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                bail!("{}: another run is fetching it", path.display());
            }
            self.complete(&address, name, &mut file, &partial).with_context(|| address.clone())?;
            drop(file);
            if let Err(error) = self.verify(archive, name, &partial, *sha256) {
                fs::remove_file(&partial).with_context(|| partial.display().to_string())?;
                bail!(
                    "{address}: what came is not the archive: {}",
                    error.to_string().replace(&partial.display().to_string(), name)
                );
            }
            fs::rename(&partial, &path).map_err(|error| Output::failure(&path, &error))?;
        }
        Ok(folder)
    }

    fn complete(&self, address: &str, name: &str, file: &mut File, partial: &Path) -> Result<()> {
        let (mut failures, mut longest) = (0, file.metadata()?.len());
        loop {
            let Err(Setback(error, may_pass)) = self.attempt(address, name, file, partial) else {
                return Ok(file.sync_all().map_err(|error| Output::failure(partial, &error))?);
            };
            let length = file.metadata()?.len();
            (failures, longest) = (if length > longest { 1 } else { failures + 1 }, longest.max(length));
            if !may_pass || failures == ATTEMPTS {
                return Err(if length > 0 {
                    anyhow!("{error}; the same command goes on from byte {length}")
                } else {
                    error
                });
            }
            self.console.progress(Progress::Warning(&format!("{name}: {error}; trying again")));
            thread::sleep((self.patience / 100).min(Duration::from_secs(1)) * (1 << failures));
        }
    }

    /// Asks for the bytes that `file` lacks, and adds what comes.
    fn attempt(&self, address: &str, name: &str, file: &mut File, partial: &Path) -> Result<(), Setback> {
        let unwritable = |error| Setback(Output::failure(partial, &error).into(), false);
        let held = file.metadata().map_err(unwritable)?.len();
        let request = self.agent.get(address).header("Accept-Encoding", "identity");
        let request = if held > 0 { request.header("Range", format!("bytes={held}-")) } else { request };
        let response = request.call().map_err(|error| Setback(error.into(), true))?;
        let header =
            |name: &str| response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let start = match response.status().as_u16() {
            _ if response.status().is_success() && header("content-type").contains("html") => {
                return Err(Setback(anyhow!("the server sent a web page in place of the file"), false));
            }
            200 => 0,
            206 if header("content-range").starts_with(&format!("bytes {held}-")) => held,
            416 if header("content-range") == format!("bytes */{held}") => return Ok(()),
            206 | 416 => {
                return Err(file
                    .set_len(0)
                    .map_or_else(unwritable, |()| Setback(anyhow!("the server cannot go on from byte {held}"), true)));
            }
            status => {
                return Err(Setback(
                    anyhow!("the server answered {}", response.status()),
                    matches!(status, 408 | 429 | 500..),
                ));
            }
        };
        let length = header("content-length").parse::<u64>().ok();
        file.set_len(start).and_then(|()| file.seek(std::io::SeekFrom::End(0))).map_err(unwritable)?;
        self.console.progress(Progress::Task(&format!("fetching {name}"), length));
        // The client can only limit the time of a whole body, so silence is noticed from another thread.
        let (sender, pieces) = sync_channel(4);
        let mut body = response.into_body().into_reader();
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while sender.send(body.read(&mut buffer).map(|count| buffer[..count].to_vec())).is_ok() {}
        });
        for_each_piece(&|| pieces.recv_timeout(self.patience).ok(), &mut |piece| {
            self.console.progress(Progress::Steps(piece.len() as u64));
            file.write_all(piece).and_then(|()| file.stream_position()).map_err(unwritable)
        })
    }

    /// Reads the file as games. Its checksums are checked on the way.
    fn verify(&self, archive: &Archive, name: &str, path: &Path, sha256: Option<&str>) -> Result<()> {
        self.console.progress(Progress::Task(&format!("checking {name}"), None));
        let count = || self.console.progress(Progress::Steps(1));
        let summary = with_game!(AnyGame::of_variant(archive.game), game => {
            Ok(read(game, &Input::new(path), &ReadOptions::default(), &mut |_| {
                count();
                Ok(())
            })?)
        })?;
        if sha256.is_some_and(|known| known != summary.sha256) {
            let warning =
                format!("{name} is whole and has {} games, but is not the copy whose hash is known", summary.records);
            self.console.progress(Progress::Warning(&warning));
        }
        Ok(())
    }
}

/// Hands each piece to `write`, which returns the length so far, until the body ends.
fn for_each_piece(
    next: &dyn Fn() -> Option<std::io::Result<Vec<u8>>>,
    write: &mut dyn FnMut(&[u8]) -> Result<u64, Setback>,
) -> Result<(), Setback> {
    loop {
        match next() {
            None => return Err(Setback(anyhow!("the server has stalled"), true)),
            Some(Err(error)) => return Err(Setback(anyhow!("the connection was cut off ({error})"), true)),
            Some(Ok(piece)) if piece.is_empty() => return Ok(()),
            Some(Ok(piece)) if write(&piece)? > MOST_BYTES => {
                return Err(Setback(anyhow!("the file is larger than {} GiB", MOST_BYTES >> 30), false));
            }
            Some(Ok(_)) => {}
        }
    }
}
