//! What Ctrl-C does.

use evalsmith_engine::{CancelToken, Error, ErrorKind};
use evalsmith_models::{Lock, Output};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, Once, PoisonError};

static TOKEN: LazyLock<CancelToken> = LazyLock::new(CancelToken::default);
/// Whether the command watches the token, and so ends by itself.
static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static OUTPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The token that Ctrl-C cancels, for a command that has outside programs to end or a result so far to print.
/// A second Ctrl-C exits at once.
pub fn cancel_token() -> CancelToken {
    // A job that waits for standard input would not see the token.
    let may_wait = std::env::args_os().any(|argument| argument == "-");
    IS_WATCHED.store(!may_wait, Ordering::Relaxed);
    install();
    TOKEN.clone()
}

/// Has an exit on Ctrl-C remove the scratch files of these outputs.
pub fn clean_up_after(outputs: &[PathBuf]) {
    OUTPUTS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .extend_from_slice(outputs);
    install();
}

/// Tells how to go on, if the error is that of Ctrl-C.
pub fn resumable(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Cancelled => {
            Error::new("interrupted; the same command with --resume goes on from here")
                .with_kind(ErrorKind::Cancelled)
        }
        _ => error,
    }
}

fn install() {
    static ONCE: Once = Once::new();
    // Without a handler Ctrl-C still ends the program, and no output is harmed.
    ONCE.call_once(|| drop(ctrlc::set_handler(on_interrupt)));
}

fn on_interrupt() {
    if IS_WATCHED.load(Ordering::Relaxed) && !TOKEN.is_cancelled() {
        return TOKEN.cancel();
    }
    for out in OUTPUTS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .iter()
    {
        // Most of these are not there.
        let _ = std::fs::remove_file(Output::temporary(out));
        Lock::remove_own(out);
    }
    eprintln!("error: interrupted");
    std::process::exit(1);
}
