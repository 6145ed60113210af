//! A game's part of the C header.

use evalsmith_engine::Shape;
use std::fmt::Display;

pub(super) fn define(name: &str, value: impl Display) -> String {
    format!("#define EVALSMITH_{name} {value}\n")
}

pub(super) fn array<T: ToString>(kind: &str, name: &str, numbers: impl IntoIterator<Item = T>) -> String {
    let numbers: Vec<String> = numbers.into_iter().map(|number| number.to_string()).collect();
    let lines: Vec<String> = numbers.chunks(24).map(|line| line.join(",")).collect();
    format!("static const {kind} evalsmith_{name}[] = {{\n{}\n}};\n", lines.join(",\n"))
}

/// The C code that finds a position's features, and the constants that it reads.
///
/// The code defines `float evalsmith_evaluate(const int *board, int mover)`. That calls `evalsmith_load()` the first
/// time, and then `evalsmith_begin(&sums, ply)`, `evalsmith_add(&sums, row, value)` for each feature, and
/// `evalsmith_output(&sums)`, which gives 128ths of a point. `EVALSMITH_SIZE` and `EVALSMITH_ROWS` are defined.
pub struct CFeatures {
    pub(super) code: &'static str,
    pub(super) constants: String,
    pub(super) value_bits: u32,
    pub(super) row_order: Option<Vec<usize>>,
}

impl CFeatures {
    pub fn new(code: &'static str) -> CFeatures {
        CFeatures { code, constants: String::new(), value_bits: 0, row_order: None }
    }

    /// Adds a comment on the constants that follow.
    pub fn comment(mut self, text: &'static str) -> CFeatures {
        self.constants += &format!("/* {text} */\n");
        self
    }

    /// Defines `EVALSMITH_NAME`.
    pub fn define(mut self, name: &str, value: impl Display) -> CFeatures {
        self.constants += &define(name, value);
        self
    }

    /// Defines `EVALSMITH_TERM` for each of the game's terms: 1 if the shape has it, and otherwise 0.
    pub fn switches(self, shape: &Shape, terms: &[&str]) -> CFeatures {
        terms.iter().fold(self, |features, term| {
            let is_chosen = shape.terms.iter().any(|own| own == term);
            features.define(&term.to_uppercase().replace('-', "_"), u8::from(is_chosen))
        })
    }

    /// Adds the array `evalsmith_name`, of the C type `kind`.
    pub fn array<T: ToString>(mut self, kind: &str, name: &str, numbers: impl IntoIterator<Item = T>) -> CFeatures {
        self.constants += &array(kind, name, numbers);
        self
    }

    /// Says that a feature's value has so many bits after the point. Otherwise values are whole numbers.
    pub fn value_bits(self, value_bits: u32) -> CFeatures {
        CFeatures { value_bits, ..self }
    }

    /// Gives the model's row for each of the code's, where the code numbers them differently.
    pub fn row_order(self, order: Vec<usize>) -> CFeatures {
        CFeatures { row_order: Some(order), ..self }
    }
}
