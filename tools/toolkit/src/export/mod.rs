//! Weights and positions in other programs' formats.

mod arrays;
mod c;
mod edax;
mod exported;
mod js;
mod moves;
mod npz;
pub mod positions;
mod rust;
mod sample;
mod source;
mod weights;

pub use arrays::Array;
pub(crate) use c::header as c_header;
pub use exported::Exported;
pub use moves::MoveRows;
pub use source::features::{FeatureCode, SearchCode};
pub use weights::{Format, Written, write_weights};
