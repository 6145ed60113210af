//! A book as a table.

use super::Converted;
use evalsmith_data::CsvWriter;
use evalsmith_engine::{Book, Game};
use evalsmith_models::BookTree;

const HEADER: [&str; 6] = ["board", "score", "ply", "reached_by", "best", "choices"];
const INFALLIBLE: &str = "writing to memory cannot fail";

/// A row for each position that has a move and that play from the start can reach, with the best line first.
pub fn listing<G: Game>(game: &G, book: &Book) -> Converted {
    let tree = BookTree::of(game, book);
    let mut writer = CsvWriter::new(Vec::new());
    writer.row(HEADER).expect(INFALLIBLE);
    let choice = |&(played, child): &(G::Move, usize)| {
        format!(
            "{}:{:+.2}",
            game.move_text(played),
            0.0 - tree.nodes[child].score
        )
    };
    let mut positions = 0;
    for (place, node) in tree.nodes.iter().enumerate() {
        let Some(&(best, _)) = node.moves.first() else {
            continue;
        };
        let choices: Vec<String> = node.moves.iter().map(choice).collect();
        let row = [
            game.board_text(&node.position),
            format!("{:.2}", node.score),
            game.ply(&node.position).to_string(),
            game.moves_text(&tree.line_to(place)),
            game.move_text(best),
            choices.join(" "),
        ];
        writer.row(row).expect(INFALLIBLE);
        positions += 1;
    }
    Converted {
        bytes: writer.finish().expect(INFALLIBLE),
        positions,
    }
}
