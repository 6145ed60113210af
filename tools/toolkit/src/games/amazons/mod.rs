//! The descriptor of Amazons.

mod exports;
mod learned;

use super::{About, BoardStyle, Descriptor};
use evalsmith_engine::Game;
use evalsmith_engine::amazons::Amazons;

impl Descriptor for Amazons {
    const ABOUT: &'static About = &About {
        name: "amazons",
        aliases: &[],
        title: "Amazons",
        sizes: Some("8 or 10 [default: 8]"),
        rules: &[],
        variants: &["amazons", "amazons-10"],
        unit: "points",
        one_file_model: None,
        // A tree of this size need not be pruned within the second.
        bot_megabytes: 128,
        bot_depth: 11,
        solves_for_wins: false,
        graph_nodes: 150_000,
        board: BoardStyle {
            rows_from_bottom: true,
            prompts: &["choose an amazon", "choose its square", "shoot the arrow"],
            ..BoardStyle::PLAIN
        },
    };

    fn expression(&self) -> String {
        format!("amazons::Amazons::new({}).unwrap()", self.size())
    }
}
