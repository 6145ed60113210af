//! Fetches the public archives into a cache. A file gets its name only once it is whole and is the known archive.

use super::check::{Flaw, find_flaw, has_passed, hidden, mark_passed};
use super::client::client;
use evalsmith_data::{Archive, ArchiveFile};
use evalsmith_engine::{CancelToken, Error, ErrorKind};
use evalsmith_models::Output;
use evalsmith_trainer::{Progress, Reporter};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::time::Duration;
use std::{env, thread};
use ureq::Agent;

/// The milliseconds of silence after which an attempt is given up, unless the user says otherwise.
pub const DEFAULT_TIMEOUT: u32 = 30_000;
/// Attempts in a row that may bring nothing new.
const ATTEMPTS: u32 = 4;
/// More than any archive of the catalogue has.
const MAX_BYTES: u64 = 8 << 30;

/// The folder in which the public archives are kept.
pub fn cache() -> Result<PathBuf, Error> {
    let folder = |variable: &str| {
        env::var_os(variable)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let user = folder("XDG_CACHE_HOME")
        .or_else(|| folder("LOCALAPPDATA"))
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    folder("EVALSMITH_CACHE")
        .or(user.map(|user| user.join("evalsmith")))
        .ok_or_else(|| Error::new("there is no home folder; set EVALSMITH_CACHE"))
}

pub struct Fetcher<'a> {
    mirror: Option<String>,
    timeout: Duration,
    report: Reporter<'a>,
    /// Ends a fetch early. What has come is kept, and the next fetch goes on from it.
    pub cancel: CancelToken,
}

/// Why an attempt failed.
enum Failure {
    /// Another attempt may succeed.
    Retryable(Error),
    Final(Error),
}

fn retryable(cause: impl Display) -> Failure {
    Failure::Retryable(Error::new(cause.to_string()).with_kind(ErrorKind::Io))
}

fn refused(cause: impl Display) -> Failure {
    Failure::Final(Error::new(cause.to_string()).with_kind(ErrorKind::Io))
}

/// One file on its way.
struct Transfer<'a> {
    address: &'a str,
    name: &'a str,
    partial: &'a Path,
    file: File,
}

impl Transfer<'_> {
    fn length(&self) -> Result<u64, Error> {
        self.file
            .metadata()
            .map(|found| found.len())
            .map_err(|error| Output::failure(self.partial, &error))
    }
}

impl<'a> Fetcher<'a> {
    pub fn new(mirror: Option<String>, milliseconds: u32, report: Reporter<'a>) -> Fetcher<'a> {
        Fetcher {
            mirror: mirror
                .or(env::var("EVALSMITH_MIRROR").ok())
                .filter(|mirror| !mirror.is_empty()),
            timeout: Duration::from_millis(milliseconds.into()),
            report,
            cancel: CancelToken::default(),
        }
    }

    /// Fetches the files that the archive's folder under `root` lacks, and returns the folder.
    pub fn fetch(&self, archive: &Archive, root: &Path) -> Result<PathBuf, Error> {
        let folder = root.join(archive.name);
        let mut missing = Vec::new();
        for wanted in &archive.files {
            if !self.is_cached(archive, wanted, &folder.join(wanted.name()))? {
                missing.push(wanted);
            }
        }
        if missing.is_empty() {
            return Ok(folder);
        }
        let client = client(self.timeout)?;
        let Archive {
            name, maker, terms, ..
        } = archive;
        (self.report)(Progress::Note(&format!(
            "fetching {name}, by {maker}; terms: {terms}"
        )));
        fs::create_dir_all(&folder).map_err(|error| Output::failure(&folder, &error))?;
        for wanted in missing {
            self.fetch_file(&client, archive, wanted, &folder.join(wanted.name()))?;
        }
        Ok(folder)
    }

    /// Whether the right file is at `path`. Any other is moved aside, since the user may have put it there.
    fn is_cached(
        &self,
        archive: &Archive,
        wanted: &ArchiveFile,
        path: &Path,
    ) -> Result<bool, Error> {
        if !path.exists() {
            return Ok(false);
        }
        if has_passed(path, wanted.known) {
            return Ok(true);
        }
        let flaw = find_flaw(
            archive,
            wanted.known,
            path,
            wanted.name(),
            &self.cancel,
            self.report,
        )?;
        let Some(Flaw::Unreadable(cause) | Flaw::Different(cause)) = flaw else {
            mark_passed(path, wanted.known);
            return Ok(true);
        };
        let aside = (1..u32::MAX)
            .map(|number| hidden(path, &format!("replaced-{number}")))
            .find(|aside| !aside.exists())
            .expect("some number is free");
        fs::rename(path, &aside).map_err(|error| Output::failure(path, &error))?;
        (self.report)(Progress::Warning(&format!(
            "{} is not the archive: {cause}; it is kept as {}, and fetched again",
            path.display(),
            aside.display()
        )));
        Ok(false)
    }

    fn fetch_file(
        &self,
        client: &Agent,
        archive: &Archive,
        wanted: &ArchiveFile,
        path: &Path,
    ) -> Result<(), Error> {
        let name = wanted.name();
        let address = &match &self.mirror {
            Some(mirror) => format!("{}/{name}", mirror.trim_end_matches('/')),
            None => wanted.address.clone(),
        };
        let partial = &hidden(path, "partial");
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(partial)
            .map_err(|error| Output::failure(partial, &error))?;
        if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Error::at(path.display(), "another run is fetching it")
                .with_kind(ErrorKind::Conflict));
        }
        let transfer = Transfer {
            address,
            name,
            partial,
            file,
        };
        self.complete(client, transfer)
            .map_err(|error| error.context(address))?;
        let rename =
            |to: &Path| fs::rename(partial, to).map_err(|error| Output::failure(to, &error));
        let cause = match find_flaw(
            archive,
            wanted.known,
            partial,
            name,
            &self.cancel,
            self.report,
        )? {
            None => {
                rename(path)?;
                mark_passed(path, wanted.known);
                return Ok(());
            }
            Some(Flaw::Unreadable(cause)) => {
                fs::remove_file(partial).map_err(|error| Error::io(partial.display(), error))?;
                cause
            }
            // Its maker may have changed it, and it may have taken hours to fetch.
            Some(Flaw::Different(cause)) => {
                let aside = hidden(path, "unknown");
                rename(&aside)?;
                format!(
                    "{cause}; to use it all the same, give {} as an input",
                    aside.display()
                )
            }
        };
        Err(Error::at(
            address,
            format!("what came is not the archive: {cause}"),
        ))
    }

    fn complete(&self, client: &Agent, mut transfer: Transfer) -> Result<(), Error> {
        let mut failures = 0;
        let mut longest = transfer.length()?;
        loop {
            let Err(failure) = self.attempt(client, &mut transfer) else {
                return transfer
                    .file
                    .sync_all()
                    .map_err(|error| Output::failure(transfer.partial, &error));
            };
            let length = transfer.length()?;
            failures = if length > longest { 1 } else { failures + 1 };
            longest = longest.max(length);
            match failure {
                Failure::Retryable(error) if failures < ATTEMPTS => {
                    (self.report)(Progress::Warning(&format!(
                        "{}: {error}; trying again",
                        transfer.name
                    )));
                    thread::sleep(
                        (self.timeout / 100).min(Duration::from_secs(1)) * (1 << failures),
                    );
                }
                Failure::Retryable(error) | Failure::Final(error) if length > 0 => {
                    let advice = format!("{error}; the same command goes on from byte {length}");
                    return Err(Error::new(advice).with_kind(error.kind()));
                }
                Failure::Retryable(error) | Failure::Final(error) => return Err(error),
            }
        }
    }

    /// Asks for the bytes that the file lacks, and adds what comes.
    fn attempt(&self, client: &Agent, transfer: &mut Transfer) -> Result<(), Failure> {
        self.cancel.check().map_err(Failure::Final)?;
        let held = transfer.length().map_err(Failure::Final)?;
        let Transfer {
            address,
            name,
            partial,
            file,
        } = transfer;
        let unwritable = |error| Failure::Final(Output::failure(partial, &error));
        let request = client.get(*address).header("Accept-Encoding", "identity");
        let request = if held > 0 {
            request.header("Range", format!("bytes={held}-"))
        } else {
            request
        };
        let response = request.call().map_err(retryable)?;
        let header = |name: &str| {
            response
                .headers()
                .get(name)
                .and_then(|value| value.to_str().ok())
                .unwrap_or_default()
        };
        let mut length = match response.status().as_u16() {
            _ if response.status().is_success() && header("content-type").contains("html") => {
                return Err(refused("the server sent a web page in place of the file"));
            }
            200 => 0,
            206 if header("content-range").starts_with(&format!("bytes {held}-")) => held,
            416 if header("content-range") == format!("bytes */{held}") => return Ok(()),
            206 | 416 => {
                file.set_len(0).map_err(unwritable)?;
                return Err(retryable(format!(
                    "the server cannot go on from byte {held}"
                )));
            }
            408 | 429 | 500.. => {
                return Err(retryable(format!(
                    "the server answered {}",
                    response.status()
                )));
            }
            _ => {
                return Err(refused(format!(
                    "the server answered {}",
                    response.status()
                )));
            }
        };
        file.set_len(length)
            .and_then(|()| file.seek(SeekFrom::End(0)))
            .map_err(unwritable)?;
        (self.report)(Progress::Task(
            &format!("fetching {name}"),
            header("content-length").parse().ok(),
        ));
        // The client can only limit the time of a whole body, so silence is noticed from another thread.
        let (sender, pieces) = sync_channel(4);
        let mut body = response.into_body().into_reader();
        let receive = move || {
            let mut buffer = vec![0; 1 << 16];
            while sender
                .send(body.read(&mut buffer).map(|count| buffer[..count].to_vec()))
                .is_ok()
            {}
        };
        thread::Builder::new().spawn(receive).map_err(refused)?;
        loop {
            let piece = pieces
                .recv_timeout(self.timeout)
                .map_err(|_| retryable("the server has stalled"))?;
            let piece = piece
                .map_err(|error| retryable(format!("the connection was cut off ({error})")))?;
            length += piece.len() as u64;
            if piece.is_empty() {
                return Ok(());
            }
            if length > MAX_BYTES {
                return Err(refused(format!(
                    "the file is larger than {} GiB",
                    MAX_BYTES >> 30
                )));
            }
            file.write_all(&piece).map_err(unwritable)?;
            (self.report)(Progress::Steps(piece.len() as u64));
            self.cancel.check().map_err(Failure::Final)?;
        }
    }
}
