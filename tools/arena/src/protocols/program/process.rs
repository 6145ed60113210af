//! A running program that is not trusted to answer, to stay quiet, to read its input or to exit.

use super::command::Program;
use super::family::Family;
use super::files::is_executable;
use super::limits::{over_time, too_large};
use super::patience::Patience;
use super::source::VALUES_VARIABLE;
use crate::games::Protocol;
use crate::protocols::line_ends::CrAsLf;
use crate::protocols::player::{Cost, excerpt, fault};
use evalsmith_engine::{CancelToken, Error, ErrorKind};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The most output for one request. Botzone allows a bot 200 KB of stored data.
const MAX_OUTPUT: usize = 1 << 20;
/// How often a wait looks for Ctrl-C, and at what the program uses.
const POLL: Duration = Duration::from_millis(20);
const FIRST_POLL: Duration = Duration::from_millis(1);
/// How long after its output closes a program's status and last words may arrive.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// The threads that tend the pipes need next to no stack, and there are three for each program.
const STACK: usize = 128 << 10;

/// A running program. Dropping it ends the program and whatever that has started.
pub(crate) struct Process {
    family: Family,
    /// The first word of its command.
    name: String,
    input: Sender<String>,
    output: Receiver<Vec<u8>>,
    /// A line that has been put back.
    unread: Option<String>,
    last_complaint: Arc<Mutex<String>>,
    complaints: JoinHandle<()>,
    cancel: CancelToken,
    asked: Instant,
    patience: Patience,
    received: usize,
    has_closed: bool,
    peak_kilobytes: Option<u64>,
    has_memory_limit: bool,
    /// All the CPU time that it has been seen to use, and how much of that has been charged to a move.
    cpu_time: Option<Duration>,
    charged: Duration,
    /// It is stopped once the present request has taken more CPU time.
    cpu_limit: Option<Duration>,
    sampled: Instant,
    is_paused: bool,
}

/// Calls `take` with each line, or each `MAX_OUTPUT` bytes of a longer one, until it returns false.
fn pump(stream: &mut dyn Read, take: &dyn Fn(Vec<u8>) -> bool) {
    let mut stream = BufReader::new(stream);
    let mut line = Vec::new();
    while stream
        .by_ref()
        .take(MAX_OUTPUT as u64 + 1)
        .read_until(b'\n', &mut line)
        .is_ok_and(|count| count > 0)
        && take(std::mem::take(&mut line))
    {}
}

fn spawn_thread(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().stack_size(STACK).spawn(work)
}

impl Program {
    /// Checks that the program can be started.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.spawn().map(drop)
    }

    pub(crate) fn check_dir(&self) -> Result<(), Error> {
        match &self.dir {
            Some(dir) if !dir.is_dir() => Err(Error::at(
                format!("dir={}", dir.display()),
                "there is no such folder",
            )),
            _ => Ok(()),
        }
    }

    /// A program that cannot be started has done no wrong, so this never fails with a fault.
    pub(super) fn spawn(&self) -> Result<Process, Error> {
        self.try_spawn().map_err(|error| {
            let is_missing = matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied
            );
            let is_exhausted = matches!(
                error.kind(),
                io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory
            );
            let advice = if is_exhausted {
                "; this machine is out of memory or threads, so lower --threads"
            } else {
                ""
            };
            let kind = if is_missing {
                ErrorKind::Input
            } else {
                ErrorKind::Resource
            };
            Error::new(format!("cannot start {:?}: {error}{advice}", self.words[0])).with_kind(kind)
        })
    }

    /// The file to run. It is looked for here, since a keeper would tell us only later that it is missing.
    fn path_to_run(&self) -> io::Result<PathBuf> {
        if let Some(build) = &self.build {
            return Ok(build.command[0].clone().into());
        }
        match self.executable() {
            Some(path) if is_executable(&path) => Ok(path),
            Some(_) => Err(io::ErrorKind::PermissionDenied.into()),
            // Windows looks in more places than we do.
            None if cfg!(windows) => Ok(self.words[0].clone().into()),
            None => Err(io::Error::new(
                io::ErrorKind::NotFound,
                "there is no such program",
            )),
        }
    }

    fn prepare_command(&self, command: &mut Command) {
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        if !self.read_at_start.is_empty() {
            let values = self
                .read_at_start
                .iter()
                .map(|(_, value)| format!("{value} "));
            command.env(VALUES_VARIABLE, values.collect::<String>());
        }
        command
            .args(self.build.iter().flat_map(|build| &build.command[1..]))
            .args(self.arguments())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
    }

    fn try_spawn(&self) -> io::Result<Process> {
        let mut family = Family::start(&self.path_to_run()?, &|command| {
            self.prepare_command(command)
        })?;
        let mut stdin = family.child.stdin.take().expect("it is piped");
        let stdout = family.child.stdout.take().expect("it is piped");
        let mut stderr = family.child.stderr.take().expect("it is piped");
        let (input, unwritten) = channel::<String>();
        spawn_thread(move || {
            drop(
                unwritten
                    .iter()
                    .try_for_each(|text| stdin.write_all(text.as_bytes())),
            )
        })?;
        let (sender, output) = sync_channel(16);
        let mut stdout: Box<dyn Read + Send> = if self.protocol == Protocol::Gomocup {
            Box::new(CrAsLf(stdout))
        } else {
            Box::new(stdout)
        };
        spawn_thread(move || pump(&mut stdout, &|line| sender.send(line).is_ok()))?;
        let last_complaint = Arc::new(Mutex::new(String::new()));
        let complaint = Arc::clone(&last_complaint);
        let complain = move |line: Vec<u8>| {
            if !line.trim_ascii().is_empty() {
                *complaint.lock().unwrap_or_else(PoisonError::into_inner) =
                    String::from_utf8_lossy(line.trim_ascii()).into_owned();
            }
            true
        };
        Ok(Process {
            family,
            name: self.words[0].clone(),
            input,
            output,
            unread: None,
            last_complaint,
            complaints: spawn_thread(move || pump(&mut stderr, &complain))?,
            cancel: self.cancel.clone(),
            asked: Instant::now(),
            patience: Patience::default(),
            received: 0,
            has_closed: false,
            peak_kilobytes: None,
            has_memory_limit: self.enforced.is_some(),
            cpu_time: None,
            charged: Duration::ZERO,
            cpu_limit: None,
            sampled: Instant::now(),
            is_paused: false,
        })
    }
}

impl Process {
    /// Starts a request, whose whole answer has to come within `patience`.
    pub(crate) fn begin(&mut self, patience: Patience) {
        if std::mem::take(&mut self.is_paused) {
            self.family.resume();
        }
        self.asked = Instant::now();
        self.patience = patience;
        self.received = 0;
    }

    /// Makes it a fault to take more CPU time than this before the move.
    pub(crate) fn limit_cpu_time(&mut self, limit: Option<Duration>) {
        self.cpu_limit = limit;
    }

    /// Stops it and all that it has started, until the next request.
    pub(super) fn pause(&mut self) {
        self.family.pause();
        self.is_paused = true;
    }

    /// The time since the request began.
    pub(crate) fn elapsed(&self) -> Duration {
        self.asked.elapsed()
    }

    /// What the move that has just come has taken.
    pub(crate) fn cost(&mut self) -> Cost {
        let time = self.elapsed();
        self.cpu_limit = None;
        Cost {
            cpu_time: self.take_cpu_time(),
            peak_kilobytes: self.peak_kilobytes,
            ..Cost::of(time)
        }
    }

    /// The CPU time that it has used since the last call.
    pub(super) fn take_cpu_time(&mut self) -> Option<Duration> {
        self.sample();
        let used = self.uncharged()?;
        self.charged += used;
        Some(used)
    }

    fn uncharged(&self) -> Option<Duration> {
        Some(self.cpu_time? - self.charged)
    }

    /// The most memory that it has been seen to hold.
    pub(super) fn peak_kilobytes(&self) -> Option<u64> {
        self.peak_kilobytes
    }

    fn sample(&mut self) {
        let sample = self.family.sample();
        self.sampled = Instant::now();
        self.cpu_time = self.cpu_time.max(sample.cpu_time);
        self.peak_kilobytes = self.peak_kilobytes.max(sample.kilobytes);
    }

    /// Fails if it has gone over a limit, or counts as hung.
    fn check_limits(&self) -> Result<(), Error> {
        if let Some(cause) = too_large(self.peak_kilobytes).filter(|_| self.has_memory_limit) {
            return Err(fault(cause));
        }
        let cpu_time = self.uncharged().unwrap_or_default();
        if let Some(limit) = self.cpu_limit.filter(|&limit| cpu_time > limit) {
            let seconds = cpu_time.as_secs_f64();
            return Err(fault(format!(
                "had no answer after {seconds:.3} s of CPU time, {}",
                over_time(limit)
            )));
        }
        let elapsed = self.elapsed();
        if !self.patience.is_over(elapsed, cpu_time) {
            return Ok(());
        }
        // The reason is saved, so it names the limit and not the moment at which we looked.
        let seconds = self.patience.silence.as_secs_f64();
        Err(fault(format!(
            "gave no answer within {seconds:.1} s; if it needs longer, give it timeout=MS"
        )))
    }

    /// A program that no longer reads shows it by not answering.
    pub(crate) fn send(&self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    /// Lets the program see the end of its input.
    pub(crate) fn close_input(&mut self) {
        self.input = channel().0;
    }

    /// Makes this the next line.
    pub(crate) fn put_back(&mut self, line: String) {
        self.unread = Some(line);
    }

    /// Whether its output has been read to the end.
    pub(crate) fn has_closed(&self) -> bool {
        self.has_closed
    }

    /// The next line, or `None` if the program has closed its output or is silent for `at_most`.
    pub(crate) fn line_within(&mut self, at_most: Duration) -> Result<Option<String>, Error> {
        let waiting = Instant::now();
        while self.unread.is_none() && !self.has_closed {
            self.cancel.check()?;
            let Some(wait) = at_most.checked_sub(waiting.elapsed()) else {
                break;
            };
            self.check_limits()?;
            // A program that is over in a moment has to be looked at early.
            let poll = POLL.min(FIRST_POLL.max(self.elapsed() / 2));
            match self.output.recv_timeout(wait.min(poll)) {
                Ok(line) if self.received + line.len() > MAX_OUTPUT => {
                    return Err(fault("flooded its output: over 1 MiB with no answer"));
                }
                Ok(line) => {
                    self.received += line.len();
                    self.unread = Some(String::from_utf8_lossy(&line).trim().to_string());
                }
                Err(RecvTimeoutError::Disconnected) => self.has_closed = true,
                Err(RecvTimeoutError::Timeout) => {}
            }
            // A program that prints all the time has to be looked at too.
            if self.sampled.elapsed() >= poll {
                self.sample();
            }
        }
        Ok(self.unread.take())
    }

    /// The next line, which has to come.
    pub(crate) fn line(&mut self) -> Result<String, Error> {
        self.line_within(Duration::MAX)?
            .ok_or_else(|| self.exit_fault())
    }

    fn exit_fault(&mut self) -> Error {
        let closed = Instant::now();
        let mut status = None;
        while closed.elapsed() < LAST_WORDS && !(self.complaints.is_finished() && status.is_some())
        {
            status = self.family.exit_status();
            thread::sleep(Duration::from_millis(1));
        }
        let status = status.map_or("closed its output".to_string(), |status| {
            format!("exited ({status})")
        });
        let complaint = self
            .last_complaint
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(cause) = Family::failure_to_start(&complaint) {
            return Error::new(format!("cannot start {:?}: {cause}", self.name));
        }
        fault(if complaint.is_empty() {
            status
        } else {
            format!("{status} after saying {}", excerpt(&complaint))
        })
    }

    /// Reads lines until `pick` takes one.
    pub(crate) fn wait_for<T>(
        &mut self,
        mut pick: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Error> {
        loop {
            if let Some(found) = pick(&self.line()?) {
                return Ok(found);
            }
        }
    }
}
