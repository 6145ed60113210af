//! The long jobs. Each has one plain struct of settings, whose fields are its flags, its keywords in Python and its
//! keys in a plan. How it runs travels in a [`Context`](evalsmith_trainer::Context) beside that.

mod book;
mod calibrate;
mod contest;
mod fit;
mod job;
mod label;
mod off_path;
mod opening_tree;
mod openings;
mod oracle;
mod recipe;
mod self_player;
mod selfplay;
mod source;
mod take;
mod values;

pub use book::{BookBuilding, build_book};
pub use calibrate::{Calibrate, calibrate};
pub use contest::{Contest, Match, Platform, SharedLimits, play_match, play_refereed_match};
pub use fit::{Fit, Weight, fit};
pub use job::{Job, Outcome, Role};
pub use label::{Labelled, Labelling, label};
pub(crate) use opening_tree::positions_by_ply;
pub use openings::{OpeningChoice, read_openings};
pub use oracle::OracleChoice;
pub use recipe::RecipeChoice;
pub use selfplay::{SelfPlay, selfplay};
pub use source::{Encoding, Reading, Source};
pub use take::{Take, take};
pub use values::{Span, Value, parse_share, setting_names, settings_from};
