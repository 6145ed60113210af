//! Reversi's descriptor.

mod exports;
mod learned;
mod patterns;

use super::{About, BoardStyle, Depths, Descriptor, Matches, Rounds};
use evalsmith_arena::Rung;
use evalsmith_engine::Error;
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
        depths: Depths {
            improve: 4,
            selfplay: 6,
            oracle: 10,
            bench: 12,
        },
        rounds: Rounds::of(20_000),
        ladder: &[
            Rung::of("reversi-hand", 1),
            Rung::of("reversi-hand", 300),
            Rung::of("reversi-hand", 20_000),
            Rung::of("reversi-tables", 50),
            Rung::of("reversi-tables", 500),
            Rung::best(2_000),
            Rung::best(30_000),
            Rung::best(1_000_000),
        ],
        usual_plies: 52,
        one_file_model: Some("reversi-small"),
        bot_megabytes: 32,
        solves_for_wins: false,
        graph_nodes: 150_000,
        board: BoardStyle {
            is_green: true,
            ..BoardStyle::PLAIN
        },
    };

    fn with(_size: Option<usize>, _rule: Option<&str>) -> Result<Reversi, Error> {
        Ok(Reversi)
    }

    fn expression(&self) -> String {
        "reversi::Reversi".to_string()
    }

    fn matches(&self) -> Matches {
        Matches::of(self)
    }
}
