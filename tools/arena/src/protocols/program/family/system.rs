//! The calls to Linux that have no safe wrapper.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

/// The descriptor at which `keeper.sh` expects its socket.
const SOCKET: libc::c_int = 3;

/// Starts a process that adopts its orphaned descendants, and has `socket` as its descriptor 3.
pub(super) fn spawn_subreaper(mut command: Command, socket: OwnedFd) -> io::Result<Child> {
    let set_up = move || {
        // SAFETY: none of these calls takes a pointer, and descriptor 3 is the child's own to replace.
        let has_failed = unsafe {
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) < 0
                || libc::dup2(socket.as_raw_fd(), SOCKET) < 0
                // If the socket was 3 already, `dup2` has left it to be closed by `exec`.
                || libc::fcntl(SOCKET, libc::F_SETFD, 0) < 0
        };
        if has_failed {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    };
    // SAFETY: between `fork` and `exec`, the closure makes only system calls. It neither allocates nor takes a lock.
    unsafe { command.pre_exec(set_up) }.spawn()
}

/// The CPU time of all threads of a process, more exactly than `/proc` has it.
pub(super) fn cpu_time(process: u32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec::default();
    // SAFETY: both pointers are to local variables of the types that the calls write.
    let is_read = unsafe {
        libc::clock_getcpuclockid(process as libc::pid_t, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
