use super::command::Program;
use super::process::Process;
use evalsmith_engine::{Error, Limits};
use std::time::Duration;

/// A program that is started when it is first needed.
pub(crate) struct Session {
    pub(crate) program: Program,
    process: Option<Process>,
}

impl Session {
    pub(crate) fn new(program: &Program) -> Session {
        Session {
            program: program.clone(),
            process: None,
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.process.is_some()
    }

    /// Begins a request, whose whole answer has to come within `patience`.
    pub(crate) fn request(&mut self, patience: Duration) -> Result<&mut Process, Error> {
        let process = self
            .process
            .take()
            .map_or_else(|| self.program.spawn(), Ok)?;
        let process = self.process.insert(process);
        process.begin(patience);
        Ok(process)
    }

    /// Begins a request that is not for a move.
    pub(crate) fn prepare(&mut self) -> Result<&mut Process, Error> {
        self.request(self.program.start_up_patience())
    }

    /// Begins a request for a move, which may take at least `allowed`.
    pub(crate) fn turn(
        &mut self,
        limits: &Limits,
        allowed: Duration,
    ) -> Result<&mut Process, Error> {
        self.request(self.program.patience(limits, allowed))
    }

    pub(crate) fn peak_kilobytes(&self) -> Option<u64> {
        self.process.as_ref()?.peak_kilobytes()
    }

    pub(crate) fn end(&mut self) {
        self.process = None;
    }
}
