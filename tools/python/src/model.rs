//! A model, ready to evaluate and to search.

use crate::errors::{Result, move_time, nodes, within};
use crate::game::{Game, Given};
use crate::job::{self, Run, json, thread_count};
use evalsmith_engine::{Error, Evaluator, Game as _, Limits, SearchOptions, Searcher};
use evalsmith_models::open_book;
use evalsmith_toolkit::analysis::SearchResult;
use evalsmith_toolkit::bundle::{BookChoice, Bundle, Route, bundle};
use evalsmith_toolkit::export::{Format, write_weights};
use evalsmith_toolkit::games::{AnyEvaluator, AnyGame};
use evalsmith_trainer::Files;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::path::PathBuf;
use std::time::Instant;

/// The positions that are evaluated between two looks at Ctrl-C. So many are still in the cache when their turn comes.
const CHUNK: usize = 2048;

#[pyfunction]
pub fn shipped_models() -> Vec<&'static str> {
    evalsmith_models::shipped_models()
}

#[pyclass(frozen)]
pub struct Model {
    pub model: evalsmith_models::Model,
    #[pyo3(get)]
    game: Game,
    evaluator: AnyEvaluator,
}

/// When a search ends, and how it is set up.
#[derive(FromPyObject)]
struct Search {
    depth: Option<u32>,
    time: Option<f64>,
    nodes: Option<u64>,
    solve: bool,
    multi_pv: usize,
    threads: Option<usize>,
    hash: usize,
}

#[derive(FromPyObject)]
struct Bot {
    path: PathBuf,
    route: Option<String>,
    time: Option<f64>,
    depth: Option<u32>,
    book: Option<PathBuf>,
    hash: Option<u16>,
    restart: bool,
}

#[derive(FromPyObject)]
struct Export {
    path: PathBuf,
    format: String,
    weights_file: bool,
    book: Option<PathBuf>,
}

impl Model {
    pub fn of(
        model: evalsmith_models::Model,
        game: Option<Game>,
    ) -> std::result::Result<Model, Error> {
        let game = game.map_or_else(|| AnyGame::named(&model.provenance.game).map(Game), Ok)?;
        Ok(Model {
            evaluator: model.evaluator(&game.0)?,
            model,
            game,
        })
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, name: PathBuf, game: Option<Game>) -> Result<Model> {
        Ok(py.detach(|| Model::of(evalsmith_models::Model::open(name)?, game))?)
    }

    #[getter]
    fn kind(&self) -> &'static str {
        self.model.weights.kind()
    }

    #[getter]
    fn sha256(&self) -> &str {
        &self.model.sha256
    }

    #[getter]
    fn recipe(&self) -> &str {
        &self.model.provenance.recipe
    }

    /// The scores, as the bytes of an array of float32.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        positions: &Bound<'py, PyAny>,
    ) -> Result<Bound<'py, PyByteArray>> {
        let mut positions = positions.try_iter()?;
        let mut scores: Vec<u8> = Vec::new();
        loop {
            let chunk: Vec<Given> = positions
                .by_ref()
                .take(CHUNK)
                .map(|item| item?.extract())
                .collect::<PyResult<_>>()?;
            if chunk.is_empty() {
                return Ok(PyByteArray::new(py, &scores));
            }
            py.detach(|| {
                chunk.iter().try_for_each(|given| {
                    let score =
                        given.with(&self.game.0, |position| self.evaluator.evaluate(position));
                    let index = scores.len() / size_of::<f32>();
                    scores.extend(
                        score
                            .map_err(|error| error.context(format!("position {index}")))?
                            .to_ne_bytes(),
                    );
                    Ok::<(), Error>(())
                })
            })?;
            py.check_signals()?;
        }
    }

    fn search(&self, py: Python<'_>, position: Given, search: Search) -> Result<String> {
        let game = &self.game.0;
        let position = position
            .with(game, |&position| position)
            .map_err(|error| error.context("the position"))?;
        let options = SearchOptions {
            threads: thread_count(search.threads)?,
            table_megabytes: search.hash,
            ..SearchOptions::default()
        };
        let mut limits = Limits {
            depth: search.depth,
            move_time: move_time(search.time)?,
            nodes: nodes(search.nodes)?,
            solve: search.solve,
            multi_pv: within("multi_pv", search.multi_pv, 1..=255)?,
            ..Limits::default()
        };
        job::run(py, 1, None, |context| {
            let mut searcher = game.searcher(&self.evaluator, &options)?;
            limits.stop = Some(context.cancel.flag().clone());
            let started = Instant::now();
            let analysis = searcher.search(&position, &limits);
            let result =
                SearchResult::new(game, &position, &analysis, started.elapsed().as_secs_f64());
            Ok(json(&result.with_variations(game, &analysis)))
        })
    }

    fn save(&self, py: Python<'_>, run: Run, path: PathBuf) -> Result<()> {
        let evalsmith_models::Model {
            provenance,
            weights,
            ..
        } = &self.model;
        run.work(py, |context| {
            context.save(
                &path,
                &evalsmith_models::Model::encode(provenance, weights)?,
            )
        })
    }

    fn export(&self, py: Python<'_>, run: Run, export: Export) -> Result<()> {
        let game = &self.game.0;
        let Export {
            path,
            format,
            weights_file,
            book,
        } = export;
        if (weights_file || book.is_some()) && format != "c" {
            return Err(Error::usage("weights_file and book are for the format c").into());
        }
        Files::default()
            .uses([&self.model.name])
            .uses(&book)
            .writes([&path])
            .check()?;
        let format = match format.as_str() {
            "npz" => Format::Npz,
            "c" => Format::C {
                weights_file,
                book: book.map(|path| open_book(game, &path)).transpose()?,
            },
            "js" => Format::Js,
            "rust" => Format::Rust { weights_file },
            "edax" => Format::Edax,
            _ => {
                return Err(Error::usage(format!(
                    "format is {format:?}; it must be npz, c, js, rust or edax"
                ))
                .into());
            }
        };
        run.work(py, |context| {
            write_weights(game, &self.model, format, &path, context).map(drop)
        })
    }

    fn bundle(&self, py: Python<'_>, run: Run, bot: Bot) -> Result<()> {
        let game = &self.game.0;
        let route = match bot.route.as_deref() {
            None => Route::for_file(&bot.path),
            Some("cpp") => Route::Cpp,
            Some("file") => Route::File,
            Some("launcher") => Route::Launcher,
            Some(route) => {
                return Err(Error::usage(format!(
                    "route is {route:?}; it must be cpp, file or launcher"
                ))
                .into());
            }
        };
        let files = Files::default().uses([&self.model.name]).uses(&bot.book);
        files
            .writes((route != Route::Launcher).then_some(&bot.path))
            .check()?;
        let request = Bundle {
            route,
            model: Some(self.model.clone()),
            book: BookChoice::open(game, bot.book.as_deref())?,
            time: move_time(bot.time)?,
            depth: bot.depth,
            megabytes: bot.hash,
            keep_running: !bot.restart,
            out: bot.path,
        };
        run.work(py, |context| bundle(game, &request, context).map(drop))
    }
}
