//! What evalsmith's command line and bindings are made of: the list of games, exports, bundles, reports and downloads.
#![allow(missing_docs)]

#[macro_use]
pub mod games;

pub mod accuracy;
pub mod analysis;
pub mod books;
pub mod bundle;
pub mod dataset;
pub mod download;
pub mod export;
pub mod html;

pub mod inputs;
pub mod inspect;
pub mod learned;
pub mod plans;
pub mod play;
pub mod regression;
pub mod report;
pub mod review;
pub mod sweep;
pub mod text;
pub mod training;
