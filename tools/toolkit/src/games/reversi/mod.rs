//! Reversi's descriptor.

mod exports;
mod learned;

use super::{About, BoardStyle, Descriptor};

use evalsmith_engine::reversi::Reversi;

impl Descriptor for Reversi {
    const ABOUT: &'static About = &About {
        name: "reversi",
        aliases: &["othello"],
        title: "Reversi",
        sizes: None,
        rules: &[],
        variants: &["reversi"],
        unit: "discs",
        one_file_model: Some("reversi-small"),
        bot_megabytes: 32,
        bot_depth: 16,
        solves_for_wins: false,
        graph_nodes: 150_000,
        board: BoardStyle {
            is_green: true,
            counts_pieces: true,
            ..BoardStyle::PLAIN
        },
    };

    fn expression(&self) -> String {
        "reversi::Reversi".to_string()
    }
}
