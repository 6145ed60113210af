//! On Linux a program runs under a keeper: a shell that is a *child subreaper*.
//!
//! Whatever the program starts stays a descendant of the keeper, even if it leaves its session or loses its parent.
//! So it can be found, and its CPU time is not lost when it exits. The keeper is a shell and not a fork of ours, which
//! would hold on to our memory; nor our own program, which may be Python. Its script is `keeper.sh`.

use super::Sample;
use super::procfs::{Census, Member};
use super::system;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::io::{self, BufRead, BufReader};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

/// The script's `$0`, with which the shell begins its own complaints.
const NAME: &str = "bot-keeper";
/// How long killed processes may take to go. One of another user's never does.
const DYING: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_micros(200);

/// Dropping it ends the program and all that it has started. So does our own death.
pub(crate) struct Family {
    /// The process that has the program's standard streams, which is the keeper.
    pub(crate) child: Child,
    /// The keeper writes its watcher's id here, and then the program's exit status.
    socket: BufReader<UnixStream>,
    watcher: Option<u32>,
    status: Option<ExitStatus>,
    census: Census,
}

fn signal(process: u32, signal: Signal) {
    if let Some(pid) = Pid::from_raw(process as i32) {
        // An error means that it has gone already.
        let _ = kill_process(pid, signal);
    }
}

/// The status that a shell gives as `$?`.
fn status_of(code: u32) -> ExitStatus {
    let raw = match code {
        129..=159 => code - 128,
        _ => code << 8,
    };
    ExitStatus::from_raw(raw as i32)
}

impl Family {
    /// Starts `program`. `prepare` adds its arguments, streams, folder and environment.
    pub(crate) fn start(program: &Path, prepare: &dyn Fn(&mut Command)) -> io::Result<Family> {
        let (ours, theirs) = UnixStream::pair()?;
        let census = Census::begin();
        let mut command = Command::new("/bin/sh");
        command.args(["-c", include_str!("keeper.sh"), NAME]);
        command.arg(program).process_group(0);
        prepare(&mut command);
        let mut family = Family {
            child: system::spawn_subreaper(command, theirs.into())?,
            socket: BufReader::new(ours),
            watcher: None,
            status: None,
            census,
        };
        // A keeper that says nothing could not fork.
        family.watcher = Some(family.read_number().ok_or(io::ErrorKind::WouldBlock)?);
        family.socket.get_ref().set_nonblocking(true)?;
        Ok(family)
    }

    /// The cause, if this line of standard error is the keeper's own, and says that the program could not be run.
    pub(in crate::protocols::program) fn failure_to_start(complaint: &str) -> Option<&str> {
        let (_, cause) = complaint.strip_prefix(NAME)?.rsplit_once(": ")?;
        Some(cause)
    }

    fn read_number(&mut self) -> Option<u32> {
        let mut line = String::new();
        self.socket.read_line(&mut line).ok()?;
        line.trim().parse().ok()
    }

    /// The program's, once it has exited.
    pub(crate) fn exit_status(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            self.status = self.read_number().map(status_of);
        }
        self.status
    }

    fn members(&mut self) -> Vec<Member> {
        self.census.take(self.child.id(), self.watcher).members
    }

    pub(in crate::protocols::program) fn sample(&mut self) -> Sample {
        self.census.take(self.child.id(), self.watcher).sample()
    }

    pub(crate) fn pause(&mut self) {
        self.signal_all(Signal::STOP);
    }

    pub(crate) fn resume(&mut self) {
        self.signal_all(Signal::CONT);
    }

    /// Returns whether there was anyone to signal.
    fn signal_all(&mut self, sent: Signal) -> bool {
        let members = self.members();
        for member in &members {
            signal(member.id, sent);
        }
        !members.is_empty()
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let deadline = Instant::now() + DYING;
        // One may fork just before it is killed. The keeper reaps them all, so none is left as a zombie.
        while self.signal_all(Signal::KILL) && Instant::now() < deadline {
            thread::sleep(POLL);
        }
        // The watcher goes last, in case we are killed meanwhile. The keeper then has no child, and exits.
        if let Some(watcher) = self.watcher {
            signal(watcher, Signal::KILL);
        }
        while let Ok(None) = self.child.try_wait() {
            if Instant::now() >= deadline {
                let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            }
            thread::sleep(POLL);
        }
    }
}
