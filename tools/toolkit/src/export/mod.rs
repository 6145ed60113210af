//! Weights and positions in other programs' formats.

mod arrays;
mod c;
mod edax;
mod exported;
mod js;
mod npz;
pub mod positions;
mod source;
mod weights;

pub use arrays::Array;
pub use exported::Exported;
pub use source::features::FeatureCode;
pub use weights::{Format, Written, write_weights};
