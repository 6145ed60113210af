//! From records to weights: datasets, fitting, self-play, labelling and accuracy, for any [`Game`].
//!
//! Work runs on the current rayon pool, and its results do not depend on the number of threads.
//!
//! ```
//! use evalsmith_data::Input;
//! use evalsmith_engine::reversi::Reversi;
//! use evalsmith_trainer::{Recipe, Training, train};
//!
//! let folder = tempfile::tempdir()?;
//! let inputs = vec![Input::built_in("one game", b"d3c3b3d2e1d6d7e3f4")];
//! let training = Training::new(Recipe::open("buro")?, inputs, folder.path().join("tiny.esm"));
//! let trained = train(&Reversi, &training, &|_| {})?;
//! assert_eq!(trained.positions, 9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Game`]: evalsmith_engine::Game

mod accuracy;
mod algebra;
mod analyst;
mod book;
mod cases;
mod columns;
mod dataset;
mod fit;
mod inputs;
mod journal;
mod label;
mod progress;
mod pruning;
mod recipe;
mod samples;
mod selfplay;
mod shards;

pub use accuracy::{Comparison, Figures, Interval, StageFigures, compare, measure};
pub use analyst::{Analyst, AnalystFactory};
pub use book::{BookPlan, build_book};
pub use cases::{Case, CaseFilter, analyse_cases, collect_cases};
pub use dataset::{DatasetInfo, dataset_info, dataset_positions, import};
pub use fit::{Epoch, StageReport, Trained, Training, train};
pub use inputs::{InputReport, read_records};
pub use label::{Labelling, label};
pub use progress::{Progress, Reporter};
pub use recipe::{Kind, Recipe};
pub use selfplay::{SelfPlay, selfplay};
pub use shards::{Merged, Shard, merge};

// For evalsmith's other crates alone.
#[doc(hidden)]
pub use {
    columns::{Columns, Loss, Row, fit_columns},
    journal::{Journal, fingerprint},
    shards::read_notes,
};
