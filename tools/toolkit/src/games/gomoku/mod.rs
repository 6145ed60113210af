//! Gomoku's descriptor.

mod exports;
mod learned;

use super::{About, BoardStyle, Depths, Descriptor, Matches, Rounds};
use evalsmith_arena::Rung;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::{Error, Game};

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
        ],
        variants: &["gomoku", "gomoku-standard", "gomoku-renju", "gomoku-20"],
        unit: "points",
        depths: Depths {
            improve: 6,
            selfplay: 6,
            oracle: 12,
            bench: 12,
        },
        rounds: Rounds::of(4000),
        ladder: &[
            Rung::of("gomoku-hand", 1),
            Rung::of("gomoku-hand", 100),
            Rung::of("gomoku-hand", 1_000),
            Rung::best(300),
            Rung::best(1_500),
            Rung::best(8_000),
            Rung::best(40_000),
            Rung::best(200_000),
        ],
        usual_plies: 40,
        one_file_model: None,
        bot_megabytes: 32,
        solves_for_wins: true,
        graph_nodes: 30_000,
        board: BoardStyle {
            marks_moves: false,
            ..BoardStyle::PLAIN
        },
    };

    fn with(size: Option<usize>, rule: Option<&str>) -> Result<Gomoku, Error> {
        let rule = match rule {
            Some("standard") => Rule::Standard,
            Some("renju") => Rule::Renju,
            _ => Rule::Freestyle,
        };
        Gomoku::new(size.unwrap_or(15), rule)
    }

    fn expression(&self) -> String {
        format!(
            "gomoku::Gomoku::new({}, gomoku::Rule::{:?}).unwrap()",
            self.size(),
            self.rule()
        )
    }

    fn matches(&self) -> Matches {
        Matches::of(self)
    }

    fn for_gomocup(&self, size: usize, rule: u32) -> Result<Gomoku, Error> {
        evalsmith_arena::Playable::gomocup_variant(self, size, rule)
    }
}
