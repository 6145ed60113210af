//! A game's part of the C header and of the JavaScript module.

use evalsmith_engine::Shape;

pub(crate) enum Constant {
    Comment(&'static str),
    Number(String, i64),
    Array(&'static str, Vec<i64>),
}

/// The code that finds a position's features, and the constants that it reads. `SIZE` and `ROWS` are always among them.
///
/// The C defines `float evalsmith_evaluate(const int *board, int mover)`. That calls `evalsmith_load()` the first
/// time, and then `evalsmith_begin(&sums, ply)`, `evalsmith_add(&sums, row, value)` for each feature, with
/// `evalsmith_end_region(&sums)` between regions, and `evalsmith_output(&sums)`, which gives 128ths of a point.
/// A value has to fit 16 bits. Its constants begin with `EVALSMITH_`.
///
/// The JavaScript defines `evaluator(constants, scorer)`, which returns such a function. The scorer has `begin`, `add`,
/// `endRegion` and `output`.
pub struct FeatureCode {
    pub(crate) c: String,
    pub(crate) javascript: &'static str,
    pub(crate) constants: Vec<Constant>,
    pub(crate) value_bits: u32,
    pub(crate) row_order: Option<Vec<usize>>,
    pub(crate) search: Option<SearchCode>,
    pub(crate) default_ordering: Option<Vec<i16>>,
    pub(crate) has_probcut: bool,
}

/// What a game adds whose C also defines `evalsmith_game` and its functions, as docs/exports.md lists them.
pub struct SearchCode {
    /// The C of `evalsmith_game_key`, which gives [`Game::key`](evalsmith_engine::Game::key) for a book.
    pub key: &'static str,
    /// The C++ of a bot's search: `think`, `search` and `next_depth`.
    pub bot: String,
}

impl SearchCode {
    /// `bot` is the files of the search, in order.
    pub fn new(key: &'static str, bot: &[&str]) -> SearchCode {
        SearchCode {
            key,
            bot: bot.join("\n"),
        }
    }
}

impl FeatureCode {
    pub fn new(c: impl Into<String>, javascript: &'static str) -> FeatureCode {
        let constants = Vec::new();
        FeatureCode {
            c: c.into(),
            javascript,
            constants,
            value_bits: 0,
            row_order: None,
            search: None,
            default_ordering: None,
            has_probcut: false,
        }
    }

    /// Adds a comment on the constants that follow.
    pub fn comment(mut self, text: &'static str) -> FeatureCode {
        self.constants.push(Constant::Comment(text));
        self
    }

    pub fn define(mut self, name: &str, value: impl Into<i64>) -> FeatureCode {
        self.constants
            .push(Constant::Number(name.to_string(), value.into()));
        self
    }

    /// Defines `TERM` for each of the game's terms: 1 if the shape has it, and otherwise 0.
    pub fn switches(self, shape: &Shape, terms: &[&str]) -> FeatureCode {
        terms.iter().fold(self, |features, term| {
            features.define(
                &term.to_uppercase().replace('-', "_"),
                shape.terms.iter().any(|own| own == term),
            )
        })
    }

    pub fn array<T: Into<i64>>(
        mut self,
        name: &'static str,
        numbers: impl IntoIterator<Item = T>,
    ) -> FeatureCode {
        self.constants.push(Constant::Array(
            name,
            numbers.into_iter().map(Into::into).collect(),
        ));
        self
    }

    /// Says that a feature's value has so many bits after the point. Otherwise values are whole numbers.
    pub fn value_bits(self, value_bits: u32) -> FeatureCode {
        FeatureCode { value_bits, ..self }
    }

    /// Gives the model's row for each of the code's, where the code numbers them differently.
    pub fn row_order(self, order: Vec<usize>) -> FeatureCode {
        FeatureCode {
            row_order: Some(order),
            ..self
        }
    }

    /// Says that a search can use the C, and so allows a book and a bot.
    pub fn for_search(self, search: SearchCode) -> FeatureCode {
        FeatureCode {
            search: Some(search),
            ..self
        }
    }

    /// Adds ProbCut's margins to the header, if the model has them.
    pub fn with_probcut(self) -> FeatureCode {
        FeatureCode {
            has_probcut: true,
            ..self
        }
    }

    /// Gives the weights that rank moves for a model that has none of its own.
    pub fn default_ordering(self, ordering: Vec<i16>) -> FeatureCode {
        FeatureCode {
            default_ordering: Some(ordering),
            ..self
        }
    }
}
