//! Results go to stdout; progress, warnings and errors to stderr.

use crate::forecast::Forecast;
use crate::interrupt::clean_up_after;
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_trainer::{Progress, duration_text};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Console {
    json: bool,
    /// Hidden unless stderr is a terminal.
    bar: ProgressBar,
    /// `None` where the bar can be seen, since that shows the time left.
    forecast: Mutex<Option<Forecast>>,
    /// Whether the command writes files, and so has to go on when nobody reads its text any more.
    has_outputs: AtomicBool,
}

/// A mistake in the command line that clap cannot see.
pub fn usage(message: impl Into<String>) -> anyhow::Error {
    Error::usage(message).into()
}

/// Names from files and outside programs must not reach the terminal as escape sequences.
fn printable(text: impl Display) -> String {
    text.to_string()
        .replace(|letter: char| letter.is_control() && letter != '\n', "?")
}

impl Console {
    pub fn new(json: bool) -> Console {
        Console {
            json,
            bar: ProgressBar::new_spinner(),
            forecast: Mutex::default(),
            has_outputs: AtomicBool::new(false),
        }
    }

    fn stdout(&self, text: impl Display) -> anyhow::Result<()> {
        match self.bar.suspend(|| writeln!(io::stdout(), "{text}")) {
            Err(error)
                if error.kind() == io::ErrorKind::BrokenPipe
                    && self.has_outputs.load(Ordering::Relaxed) =>
            {
                Ok(())
            }
            written => Ok(written?),
        }
    }

    /// A line of the result for people, which `--json` leaves out.
    pub fn say(&self, text: impl Display) -> anyhow::Result<()> {
        if self.json {
            Ok(())
        } else {
            self.stdout(printable(text))
        }
    }

    /// The result, in whichever form was asked for.
    pub fn result(&self, json: serde_json::Value, text: impl Display) -> anyhow::Result<()> {
        self.bar.finish_and_clear();
        if self.json {
            self.stdout(json)
        } else {
            self.say(text)
        }
    }

    pub fn note(&self, text: impl Display) {
        // With stderr gone there is nobody left to tell.
        let _ = self
            .bar
            .suspend(|| writeln!(io::stderr(), "{}", printable(text)));
    }

    fn forecast(&self) -> MutexGuard<'_, Option<Forecast>> {
        self.forecast.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell_time_left(&self) {
        let update = |forecast: &mut Forecast| {
            forecast.update(
                self.bar.elapsed().as_secs_f64(),
                self.bar.position(),
                self.bar.length()?,
            )
        };
        if let Some(left) = self.forecast().as_mut().and_then(update) {
            self.note(format!(
                "{}: about {} to go at this pace",
                self.bar.message(),
                duration_text(left)
            ));
        }
    }

    pub fn progress(&self, progress: Progress) {
        match progress {
            Progress::Task(name, steps) => {
                let template = if steps.is_some() {
                    "{msg} [{bar:30}] {percent}%, {eta} left"
                } else {
                    "{msg}: {human_pos} ({elapsed})"
                };
                self.bar.set_style(
                    ProgressStyle::with_template(template)
                        .expect("the template is sound")
                        .progress_chars("=> "),
                );
                *self.forecast() =
                    (steps.is_some() && self.bar.is_hidden()).then(Forecast::default);
                self.bar.reset();
                self.bar.set_length(steps.unwrap_or(u64::MAX));
                self.bar.set_message(printable(name));
            }
            Progress::Steps(steps) => {
                self.bar.inc(steps);
                self.tell_time_left();
            }
            Progress::Status(status) => self.bar.set_message(printable(status)),
            Progress::Note(note) | Progress::Kept(note) => self.note(note),
            Progress::Outputs(outputs) => {
                self.has_outputs
                    .fetch_or(!outputs.is_empty(), Ordering::Relaxed);
                clean_up_after(outputs);
            }
            Progress::Warning(warning) => self.note(format!("warning: {warning}")),
            Progress::Epoch(epoch) => self.note(epoch),
        }
    }

    /// Returns the exit status.
    pub fn conclude(&self, outcome: anyhow::Result<()>) -> u8 {
        self.bar.finish_and_clear();
        match outcome {
            Ok(()) => 0,
            Err(error)
                if error
                    .downcast_ref::<io::Error>()
                    .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
            {
                0
            }
            Err(error) => {
                self.note(format!("error: {error:#}"));
                let is_usage = error
                    .downcast_ref::<Error>()
                    .is_some_and(|error| error.kind() == ErrorKind::Usage);
                if is_usage { 2 } else { 1 }
            }
        }
    }
}
