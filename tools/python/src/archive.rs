//! Archives, as a stream of games.

use crate::errors::Result;
use crate::game::{Game, Position, move_texts};
use crate::job;
use crate::producer::{Producer, Sender};
use evalsmith_arena::{Encoding, Reading};
use evalsmith_engine::{CancelToken, Error};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_trainer::{Progress, read_input};
use pyo3::prelude::*;
use std::path::PathBuf;

/// The games that may wait to be taken.
const AHEAD: usize = 256;

/// Inputs, and how to read them.
#[derive(FromPyObject)]
pub struct Source {
    pub paths: Vec<PathBuf>,
    format: Option<String>,
    encoding: Option<String>,
    trust_from: Option<usize>,
    strict: bool,
    keep_going: bool,
}

impl Source {
    pub fn reading(&self) -> Reading {
        Reading {
            format: self.format.clone(),
            text: Encoding {
                encoding: self.encoding.clone(),
            },
            trust_from: self.trust_from,
            strict: self.strict,
            keep_going: self.keep_going,
        }
    }
}

/// Fetches any public archive, and checks that every input is there.
#[pyfunction]
pub fn check_source(py: Python<'_>, source: Source, listener: Bound<PyAny>) -> Result<()> {
    job::run(py, 1, Some(&listener), |context| {
        source.reading().inputs(&source.paths, context).map(drop)
    })
}

/// One game of an archive, or a single position.
#[pyclass(frozen, module = "evalsmith")]
pub struct Record {
    /// The game that it is of.
    #[pyo3(get)]
    game: Game,
    record: evalsmith_data::Record<AnyGame>,
}

#[pymethods]
impl Record {
    /// The moves, without the passes.
    #[getter]
    fn moves(&self) -> Vec<String> {
        move_texts(&self.game.0, &self.record.line.placements(&self.game.0))
    }

    /// Black's final score, or ``None`` if the game was not played to its end.
    #[getter]
    fn result(&self) -> Option<i32> {
        self.record.result(&self.game.0)
    }

    /// The position before each move or pass, and then the last one.
    #[getter]
    fn positions(&self) -> Vec<Position> {
        self.record
            .line
            .positions()
            .iter()
            .map(|&position| Position {
                game: self.game,
                position,
            })
            .collect()
    }

    /// The file's own score of each of ``positions`` for the side to move, or ``None``.
    #[getter]
    fn scores(&self) -> Vec<Option<f32>> {
        (0..self.record.line.positions().len())
            .map(|index| Some(self.record.label(index)?.score))
            .collect()
    }

    /// Free text, such as who played.
    #[getter]
    fn note(&self) -> &str {
        &self.record.note
    }

    fn __repr__(&self) -> String {
        let result = self.result().map_or("unfinished".to_string(), |score| {
            format!("{score:+} for Black")
        });
        format!("<Record of {} moves, {result}>", self.moves().len())
    }
}

enum Item {
    Record(Record),
    Warning(String),
}

/// An iterator over games, which another thread reads a little ahead.
#[pyclass(frozen)]
pub struct Records {
    items: Producer<Item>,
    warn: Py<PyAny>,
}

fn read(
    source: &Source,
    game: Option<Game>,
    cancel: &CancelToken,
    items: &Sender<Item>,
) -> std::result::Result<(), Error> {
    let report = &|progress: Progress| {
        if let Progress::Warning(text) = progress {
            // The next game finds out that nobody listens.
            let _ = items.send(Ok(Item::Warning(text.to_string())));
        }
    };
    let reading = source.reading();
    let inputs = reading.inputs(&source.paths, &job::context(cancel, report))?;
    let options = reading.options();
    let by_game = match game {
        Some(game) => inputs.into_iter().map(|input| (game.0, input)).collect(),
        None => evalsmith_toolkit::inspect::by_game(&inputs, &Default::default())?,
    };
    let mut games = 0;
    for (game, input) in by_game {
        let mut send = |record| {
            items
                .send(Ok(Item::Record(Record {
                    game: Game(game),
                    record,
                })))
                .map_err(|_| Error::cancelled())
        };
        games += read_input(&game, &input, &options, report, &mut send)?.games;
    }
    if games == 0 {
        Err(Error::new("the inputs hold no games"))
    } else {
        Ok(())
    }
}

#[pymethods]
impl Records {
    #[new]
    fn new(source: Source, game: Option<Game>, warn: Py<PyAny>) -> Result<Records> {
        Ok(Records {
            items: Producer::spawn(AHEAD, move |cancel, items| {
                read(&source, game, cancel, items)
            })?,
            warn,
        })
    }

    fn __iter__(this: Py<Records>) -> Py<Records> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> Result<Option<Record>> {
        loop {
            match self.items.next(py)? {
                Some(Item::Record(record)) => return Ok(Some(record)),
                Some(Item::Warning(text)) => _ = self.warn.call1(py, (text,))?,
                None => return Ok(None),
            }
        }
    }
}
