//! The net, an NNUE: a sum of embeddings, one for each feature, and a few small layers above that accumulator.
//!
//! A recipe lists [`Layer`]s. `layers` defines each in terms of a few [`Op`]s on named tensors, and inference,
//! training and the exports know only those.

mod architecture;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod classic;
mod embeddings;
mod fused;
mod inference;
mod kernel;
mod layers;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plan;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
mod steps;
mod tensors;
#[cfg(test)]
pub(crate) mod tests;

pub use self::architecture::Architecture;
pub use self::classic::{CLASSIC_MARK, CLASSIC_SCALE};
pub(crate) use self::embeddings::{FEATURE_ONE, fixed_value};
pub(crate) use self::inference::{Inference, Policy};
pub(crate) use self::kernel::{GROUP, Group, NetKernel, add};
pub use self::layers::{FINEST_LOCAL_SCALE, Layer};
pub(crate) use self::plan::MAX_WIDTH;
pub use self::plan::{
    ACTIVATION_BITS, Affine, By, Dimensions, Initial, Local, Moment, Op, POLICY_SHIFT, Plan,
    SCORE_SHIFT, TensorSpec, WEIGHT_BITS,
};
pub use self::tensors::{Network, Numbers};
