//! The descriptor of Ataxx.

mod exports;

use super::{About, BoardStyle, Descriptor};
use evalsmith_engine::ataxx::Ataxx;

impl Descriptor for Ataxx {
    const ABOUT: &'static About = &About {
        name: "ataxx",
        aliases: &[],
        title: "Ataxx",
        sizes: None,
        rules: &[
            (
                "botzone",
                "a side with no move ends the game, and a repeat loses",
            ),
            ("standard", "with passes and blocked squares"),
        ],
        variants: &["ataxx", "ataxx-standard"],
        unit: "points",
        one_file_model: None,
        bot_megabytes: 32,
        bot_depth: 14,
        solves_for_wins: true,
        graph_nodes: 30_000,
        board: BoardStyle {
            rows_from_bottom: true,
            counts_pieces: true,
            prompts: &[
                "choose a square for a new stone, or a stone to jump",
                "choose its square",
            ],
            ..BoardStyle::PLAIN
        },
    };

    fn expression(&self) -> String {
        format!("ataxx::Ataxx(ataxx::Rule::{:?})", self.0)
    }
}
