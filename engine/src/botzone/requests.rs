//! A protocol's input, read on a thread of its own so that it is noticed during a search.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

/// Botzone may send 200 KB of stored data on a line. The rest of a longer line than this is dropped.
const MAX_LINE: u64 = 1 << 20;

/// The lines of an input that are not blank, each with the time of its arrival.
pub struct Requests {
    lines: Receiver<(String, Instant)>,
    peeked: Option<(String, Instant)>,
}

impl Requests {
    /// Starts reading. `on_arrival` sees each line at once, and may stop a search.
    pub fn new<R: Read + Send + 'static, F: Fn(&str) + Send + 'static>(
        input: R,
        on_arrival: F,
    ) -> Requests {
        let (sender, lines) = sync_channel(64);
        std::thread::spawn(move || {
            let mut input = BufReader::new(input);
            let mut bytes = Vec::new();
            while input
                .by_ref()
                .take(MAX_LINE)
                .read_until(b'\n', &mut bytes)
                .is_ok_and(|count| count > 0)
            {
                if bytes.len() as u64 == MAX_LINE
                    && !bytes.ends_with(b"\n")
                    && input.skip_until(b'\n').is_err()
                {
                    break;
                }
                let text = String::from_utf8_lossy(&bytes)
                    .trim_start_matches('\u{feff}')
                    .trim()
                    .to_string();
                bytes.clear();
                on_arrival(&text);
                if !text.is_empty() && sender.send((text, Instant::now())).is_err() {
                    break;
                }
            }
        });
        Requests {
            lines,
            peeked: None,
        }
    }

    /// Waits for a line; `None` at the end of the input.
    pub fn next_line(&mut self) -> Option<(String, Instant)> {
        self.peeked.take().or_else(|| self.lines.recv().ok())
    }

    /// Drops the waiting lines that `ignored` accepts, and says whether the input ends after them.
    pub(crate) fn ends_within(
        &mut self,
        patience: Duration,
        ignored: &dyn Fn(&str) -> bool,
    ) -> bool {
        while self.peeked.is_none() {
            match self.lines.recv_timeout(patience) {
                Ok(line) => self.peeked = Some(line).filter(|line| !ignored(&line.0)),
                Err(error) => return error == RecvTimeoutError::Disconnected,
            }
        }
        false
    }
}
