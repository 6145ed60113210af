//! What the exports as source code share.

pub(super) mod features;
pub(super) mod huffman_coder;
pub(super) mod pair_coder;
pub(super) mod range_coder;
pub(super) mod weights;
