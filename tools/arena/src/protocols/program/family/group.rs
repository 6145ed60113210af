//! A program and, on Unix, its process group.

use super::Sample;
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};

/// Dropping it ends the program and its group.
pub(crate) struct Family {
    /// The process that has the program's standard streams.
    pub(crate) child: Child,
}

impl Family {
    /// Starts `program`. `prepare` adds its arguments, streams, folder and environment.
    pub(crate) fn start(program: &Path, prepare: &dyn Fn(&mut Command)) -> io::Result<Family> {
        let mut command = Command::new(program);
        prepare(&mut command);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.spawn()?;
        Ok(Family { child })
    }

    /// Here a program that cannot be started fails [`Family::start`] itself.
    pub(in crate::protocols::program) fn failure_to_start(_complaint: &str) -> Option<&str> {
        None
    }

    pub(crate) fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub(in crate::protocols::program) fn sample(&mut self) -> Sample {
        Sample::default()
    }

    pub(crate) fn pause(&mut self) {
        #[cfg(unix)]
        self.signal(Signal::STOP);
    }

    pub(crate) fn resume(&mut self) {
        #[cfg(unix)]
        self.signal(Signal::CONT);
    }

    #[cfg(unix)]
    fn signal(&self, signal: Signal) {
        // An error means that it has gone already.
        let _ = kill_process_group(Pid::from_child(&self.child), signal);
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        #[cfg(unix)]
        self.signal(Signal::KILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
