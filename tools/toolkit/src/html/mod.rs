//! What report pages are made of.

pub mod boards;
pub mod chart;
pub mod page;
