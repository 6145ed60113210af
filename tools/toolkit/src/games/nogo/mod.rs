//! NoGo's descriptor.

mod exports;

use super::{About, BoardStyle, Descriptor};

use evalsmith_engine::nogo::NoGo;

impl Descriptor for NoGo {
    const ABOUT: &'static About = &About {
        name: "nogo",
        aliases: &[],
        title: "NoGo",
        sizes: None,
        rules: &[],
        variants: &["nogo"],
        unit: "points",
        one_file_model: None,
        bot_megabytes: 32,
        bot_depth: 10,
        solves_for_wins: false,
        graph_nodes: 40_000,
        board: BoardStyle {
            columns: "abcdefghj",
            rows_from_bottom: true,
            ..BoardStyle::PLAIN
        },
    };

    fn expression(&self) -> String {
        "nogo::NoGo".to_string()
    }
}
