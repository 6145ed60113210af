/// This crate as one file, less this module. A path into the crate would not survive packaging.
#[doc(hidden)]
pub const SOURCE: &str = include_str!(concat!(env!("OUT_DIR"), "/engine.rs"));
