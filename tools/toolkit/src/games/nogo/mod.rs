//! NoGo's descriptor.

mod exports;

use super::{About, BoardStyle, Depths, Descriptor, Matches, Rounds};
use evalsmith_arena::{GtpDialect, OpeningSource, Rung};
use evalsmith_engine::Error;
use evalsmith_engine::nogo::{NoGo, hand_weights};

impl Descriptor for NoGo {
    const ABOUT: &'static About = &About {
        name: "nogo",
        aliases: &[],
        title: "NoGo",
        sizes: None,
        rules: &[],
        variants: &["nogo"],
        unit: "points",
        depths: Depths {
            improve: 1,
            selfplay: 3,
            oracle: 8,
            bench: 8,
        },
        // A ply has some fifty moves, and each round's model is far better than the last.
        rounds: Rounds {
            games: 15_000,
            deeper: 2,
            window: 2,
            off_path: 0,
        },
        ladder: &[
            Rung::of("nogo-hand", 1),
            Rung::of("nogo-hand", 100),
            Rung::of("nogo-hand", 5_000),
            Rung::best(100),
            Rung::best(1_000),
            Rung::best(10_000),
            Rung::best(60_000),
            Rung::best(400_000),
        ],
        usual_plies: 66,
        one_file_model: None,
        bot_megabytes: 32,
        solves_for_wins: false,
        graph_nodes: 40_000,
        board: BoardStyle {
            columns: "abcdefghj",
            rows_from_bottom: true,
            ..BoardStyle::PLAIN
        },
    };

    fn with(_size: Option<usize>, _rule: Option<&str>) -> Result<NoGo, Error> {
        Ok(NoGo)
    }

    fn expression(&self) -> String {
        "nogo::NoGo".to_string()
    }

    fn matches(&self) -> Matches {
        let openings = OpeningSource {
            list: "",
            judge: Some(hand_weights),
        };
        Matches {
            gtp_dialect: Some(GtpDialect::go("NoGo")),
            openings,
            ..Matches::PLAIN
        }
    }
}
