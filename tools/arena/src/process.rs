//! An outside program that is not trusted to answer, to stay quiet, to read its input or to exit.

use evalsmith_engine::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The most output for one request. Botzone allows a bot 200 KB of stored data.
const MAX_OUTPUT: usize = 1 << 20;
/// How often a wait looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

/// How to start a program.
#[derive(Clone)]
pub struct Launcher {
    pub(crate) words: Vec<String>,
    pub(crate) interrupt: Arc<AtomicBool>,
}

/// A running program. Dropping it ends the program and whatever that has started.
pub(crate) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<Vec<u8>>,
    last_complaint: Arc<Mutex<String>>,
    complaints: JoinHandle<()>,
    interrupt: Arc<AtomicBool>,
    asked: Instant,
    patience: Duration,
    received: usize,
}

/// The start of a line, for an error message.
pub(crate) fn excerpt(line: &str) -> String {
    format!("{:?}", line.trim().chars().take(120).collect::<String>())
}

/// Calls `take` with each line, or each `MAX_OUTPUT` bytes of a longer one, until it returns false.
fn pump(stream: impl Read + Send + 'static, take: impl Fn(Vec<u8>) -> bool + Send + 'static) -> JoinHandle<()> {
    thread::spawn(move || {
        let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
        while stream.by_ref().take(MAX_OUTPUT as u64 + 1).read_until(b'\n', &mut line).is_ok_and(|count| count > 0)
            && take(std::mem::take(&mut line))
        {}
    })
}

impl Launcher {
    pub(crate) fn start(&self) -> Result<Process, Error> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child =
            command.spawn().map_err(|error| Error::new(format!("cannot start {:?}: {error}", self.words[0])))?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        let (input, unwritten) = channel::<String>();
        thread::spawn(move || unwritten.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
        let (sender, output) = sync_channel(16);
        pump(stdout, move |line| sender.send(line).is_ok());
        let last_complaint = Arc::new(Mutex::new(String::new()));
        let complaint = Arc::clone(&last_complaint);
        let complaints = pump(stderr, move |line| {
            if !line.trim_ascii().is_empty() {
                *complaint.lock().unwrap_or_else(PoisonError::into_inner) = excerpt(&String::from_utf8_lossy(&line));
            }
            true
        });
        let interrupt = Arc::clone(&self.interrupt);
        Ok(Process {
            child,
            input,
            output,
            last_complaint,
            complaints,
            interrupt,
            asked: Instant::now(),
            patience: Duration::ZERO,
            received: 0,
        })
    }
}

impl Process {
    /// Starts a request, whose whole answer has to come within `patience`.
    pub(crate) fn begin(&mut self, patience: Duration) {
        (self.asked, self.patience, self.received) = (Instant::now(), patience, 0);
    }

    /// A program that no longer reads shows it by not answering.
    pub(crate) fn send(&self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    /// Lets the program see the end of its input.
    pub(crate) fn close_input(&mut self) {
        self.input = channel().0;
    }

    /// The next line, or `None` if the program has closed its output or is silent for `at_most`.
    pub(crate) fn line_within(&mut self, at_most: Duration) -> Result<Option<String>, Error> {
        let waiting = Instant::now();
        while waiting.elapsed() < at_most {
            if self.interrupt.load(Ordering::Relaxed) {
                return Err(Error::new("interrupted"));
            }
            let left = self.patience.checked_sub(self.asked.elapsed());
            let silent = || {
                format!(
                    "gave no answer within {:.1} s; if it needs longer, give it timeout=MS",
                    self.patience.as_secs_f64()
                )
            };
            match self.output.recv_timeout(left.ok_or_else(|| Error::new(silent()))?.min(POLL)) {
                Ok(line) if self.received + line.len() > MAX_OUTPUT => {
                    return Err(Error::new("flooded its output: over 1 MiB with no answer"));
                }
                Ok(line) => {
                    self.received += line.len();
                    return Ok(Some(String::from_utf8_lossy(&line).trim().to_string()));
                }
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(None)
    }

    /// The next line, which has to come.
    pub(crate) fn line(&mut self) -> Result<String, Error> {
        self.line_within(Duration::MAX)?.ok_or_else(|| {
            // Its status and last words arrive a moment after its output closes.
            let closed = Instant::now();
            while closed.elapsed() < POLL
                && !(self.complaints.is_finished() && matches!(self.child.try_wait(), Ok(Some(_))))
            {
                thread::sleep(POLL / 100);
            }
            let status = self
                .child
                .try_wait()
                .ok()
                .flatten()
                .map_or("closed its output".to_string(), |status| format!("exited ({status})"));
            let complaint = self.last_complaint.lock().unwrap_or_else(PoisonError::into_inner);
            Error::new(if complaint.is_empty() { status } else { format!("{status} after saying {complaint}") })
        })
    }

    /// Reads lines until `pick` takes one.
    pub(crate) fn wait_for<T>(&mut self, mut pick: impl FnMut(&str) -> Option<T>) -> Result<T, Error> {
        loop {
            if let Some(found) = pick(&self.line()?) {
                return Ok(found);
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Errors here mean that it has gone already.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
