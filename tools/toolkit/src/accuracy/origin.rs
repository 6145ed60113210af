//! Whose a model is, so that a reader need not know our names.

use evalsmith_models::{SHIPPED_PREFIX, shipped_models};

/// `yours`, `hand-set` or `shipped`, for a model's name or file.
pub fn origin(model: &str) -> &'static str {
    let name = model.strip_prefix(SHIPPED_PREFIX).unwrap_or(model);
    match shipped_models().into_iter().find(|&own| own == name) {
        Some(name) if name.ends_with("-hand") => "hand-set",
        Some(_) => "shipped",
        None => "yours",
    }
}
