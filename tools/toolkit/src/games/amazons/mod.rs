//! The descriptor of Amazons.

mod exports;
mod learned;

use super::{About, BoardStyle, Depths, Descriptor, Matches, Rounds};
use evalsmith_arena::Rung;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::{Error, Game};

impl Descriptor for Amazons {
    const ABOUT: &'static About = &About {
        name: "amazons",
        aliases: &[],
        title: "Amazons",
        sizes: Some("8 or 10 [default: 8]"),
        rules: &[],
        variants: &["amazons", "amazons-10"],
        unit: "points",
        depths: Depths {
            improve: 3,
            selfplay: 4,
            oracle: 8,
            bench: 8,
        },
        rounds: Rounds::of(4000),
        ladder: &[
            Rung::of("amazons-hand", 10),
            Rung::of("amazons-hand", 300),
            Rung::of("amazons-hand", 3_000),
            Rung::best(3_000),
            Rung::best(15_000),
            Rung::best(60_000),
            Rung::best(250_000),
            Rung::best(1_000_000),
        ],
        usual_plies: 50,
        one_file_model: None,
        // A tree of this size need not be pruned within the second.
        bot_megabytes: 128,
        solves_for_wins: false,
        graph_nodes: 150_000,
        board: BoardStyle {
            rows_from_bottom: true,
            prompts: &["choose an amazon", "choose its square", "shoot the arrow"],
            ..BoardStyle::PLAIN
        },
    };

    fn with(size: Option<usize>, _rule: Option<&str>) -> Result<Amazons, Error> {
        Amazons::new(size.unwrap_or(8))
    }

    fn expression(&self) -> String {
        format!("amazons::Amazons::new({}).unwrap()", self.size())
    }

    fn matches(&self) -> Matches {
        Matches::of(self)
    }
}
