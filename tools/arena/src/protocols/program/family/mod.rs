//! A running program together with every process that it starts: measuring them, pausing them and ending them.
//!
//! Linux can do all of that. Elsewhere nothing is measured, and the family is the program's process group, if any.

#[cfg(not(target_os = "linux"))]
mod group;
#[cfg(target_os = "linux")]
mod keeper;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(target_os = "linux")]
mod system;

#[cfg(not(target_os = "linux"))]
pub(super) use group::Family;
#[cfg(target_os = "linux")]
pub(super) use keeper::Family;

use std::time::Duration;

/// Whether this system tells the CPU time and the memory of another program.
pub(crate) const CAN_MEASURE: bool = cfg!(target_os = "linux");

/// What a family is using.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    /// Of all its threads and processes so far, those that have ended included.
    pub(super) cpu_time: Option<Duration>,
    /// Resident memory. `None` once all have exited.
    pub(super) kilobytes: Option<u64>,
}
