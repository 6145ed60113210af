use super::command::Program;
use super::patience::Patience;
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
    pub(crate) fn request(&mut self, patience: Patience) -> Result<&mut Process, Error> {
        let process = match self.process.take() {
            Some(process) => process,
            None => self.program.spawn()?,
        };
        let process = self.process.insert(process);
        process.begin(patience);
        Ok(process)
    }

    /// Begins a request whose caller keeps the time.
    pub(crate) fn untimed(&mut self) -> Result<&mut Process, Error> {
        self.request(Patience::of(Duration::MAX))
    }

    /// Begins a request that is not for a move.
    pub(crate) fn prepare(&mut self) -> Result<&mut Process, Error> {
        self.request(Patience::of(self.program.start_up_patience()))
    }

    /// Begins a request for a move, which may take at least `allowed`. What the program did before is not charged.
    pub(crate) fn turn(
        &mut self,
        limits: &Limits,
        allowed: Duration,
    ) -> Result<&mut Process, Error> {
        let process = self.request(self.program.patience(limits, allowed))?;
        process.take_cpu_time();
        Ok(process)
    }

    /// Stops the program until the next request.
    pub(crate) fn pause(&mut self) {
        if let Some(process) = &mut self.process {
            process.pause();
        }
    }

    pub(crate) fn peak_kilobytes(&self) -> Option<u64> {
        self.process.as_ref()?.peak_kilobytes()
    }

    pub(crate) fn end(&mut self) {
        self.process = None;
    }
}
