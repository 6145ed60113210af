//! Gomoku's descriptor.

mod exports;
mod learned;

use super::{About, BoardStyle, Descriptor};
use evalsmith_engine::Game;
use evalsmith_engine::gomoku::Gomoku;

impl Descriptor for Gomoku {
    const ABOUT: &'static About = &About {
        name: "gomoku",
        aliases: &[],
        title: "Gomoku",
        sizes: Some("5 to 20 [default: 15]"),
        rules: &[
            ("freestyle", "five or more in a row"),
            ("standard", "exactly five"),
            ("renju", "Black has forbidden moves"),
            ("swap", "White may swap after the third stone"),
        ],
        variants: &[
            "gomoku",
            "gomoku-standard",
            "gomoku-renju",
            "gomoku-swap",
            "gomoku-20",
        ],
        unit: "points",
        one_file_model: None,
        bot_megabytes: 32,
        bot_depth: 12,
        solves_for_wins: true,
        graph_nodes: 30_000,
        board: BoardStyle {
            marks_moves: false,
            ..BoardStyle::PLAIN
        },
    };

    fn expression(&self) -> String {
        if self.has_swap() {
            return format!("gomoku::Gomoku::with_swap({}).unwrap()", self.size());
        }
        format!(
            "gomoku::Gomoku::new({}, gomoku::Rule::{:?}).unwrap()",
            self.size(),
            self.rule()
        )
    }
}
