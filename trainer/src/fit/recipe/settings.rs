//! The sections of a recipe, with their defaults.

use serde::{Deserialize, Serialize};

/// The kind of evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// One number for each pattern configuration and stage.
    #[default]
    Tables,
    /// An NNUE: an embedding for each configuration, and a few small layers above their sum.
    Net,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fit {
    pub(crate) epochs: u32,
    pub(crate) patience: u32,
    pub(crate) clip: f64,
    pub(crate) td_lambda: f64,
    pub(crate) validation: f64,
    pub(crate) opening_share: f64,
    /// Whether anything is added to the inputs.
    pub(crate) built_in: bool,
}

impl Default for Fit {
    fn default() -> Fit {
        Fit {
            epochs: 8,
            patience: 4,
            clip: 8.0,
            td_lambda: 0.6,
            validation: 0.05,
            opening_share: 0.125,
            built_in: true,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TableSettings {
    pub(crate) learning_rate: f64,
    pub(crate) rare: f64,
    pub(crate) smoothing: f64,
    pub(crate) shrinkage: f64,
    pub(crate) quantisation_scale: u32,
    pub(crate) thrift: f64,
}

impl Default for TableSettings {
    fn default() -> TableSettings {
        TableSettings {
            learning_rate: 0.05,
            rare: 50.0,
            smoothing: 100.0,
            shrinkage: 0.7,
            quantisation_scale: 16,
            thrift: 0.5,
        }
    }
}

/// How the learning rate falls to 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Schedule {
    #[default]
    Linear,
    Cosine,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NetSettings {
    pub(crate) width: usize,
    pub(crate) hidden: usize,
    pub(crate) learning_rate: f64,
    pub(crate) dense_learning_rate: f64,
    pub(crate) common: f64,
    pub(crate) weight_decay: f64,
    pub(crate) quantisation_scale: u32,
    /// If there are any, they take the place of `width` and `hidden`.
    pub(crate) layers: Vec<String>,
    pub(crate) schedule: Schedule,
    pub(crate) beta2: f64,
    pub(crate) policy_weight: f64,
}

impl Default for NetSettings {
    fn default() -> NetSettings {
        NetSettings {
            width: 32,
            hidden: 16,
            learning_rate: 0.3,
            dense_learning_rate: 0.002,
            common: 0.0002,
            weight_decay: 0.005,
            quantisation_scale: 32,
            layers: Vec::new(),
            schedule: Schedule::Linear,
            beta2: 0.995,
            policy_weight: 0.25,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PruningSettings {
    pub(crate) positions: usize,
    pub(crate) depth: u32,
    pub(crate) exact: u32,
    /// Whether all positions are searched to the full depth, however small the fit.
    pub(crate) thorough: bool,
}

impl Default for PruningSettings {
    fn default() -> PruningSettings {
        PruningSettings {
            positions: 800,
            depth: 8,
            exact: 18,
            thorough: false,
        }
    }
}
