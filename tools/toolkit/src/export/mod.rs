//! Weights and positions in other programs' formats.

mod arrays;
pub mod c;
pub mod edax;
mod exported;
pub mod npz;
pub mod table;
mod weights;

pub use arrays::Array;
pub use c::features::CFeatures;
pub use exported::Exported;
pub use weights::{Format, Written, write_weights};
