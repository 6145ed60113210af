//! The `evalsmith` command.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    let program = env::current_exe().map_or_else(|_| "evalsmith".into(), Into::into);
    evalsmith::main(&[program], env::args_os().collect()).into()
}
