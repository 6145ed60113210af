//! `eval --explain`: the board, the value of each move, and the parts of the score.

use crate::analysis::moves::{MOST_MOVES, move_values};
use crate::analysis::parts::{parts, seen};
use crate::games::Descriptor;
use crate::text::table;
use anyhow::Result;
use evalsmith_engine::{Evaluator, Limits, Values};
use evalsmith_models::Model;
use serde_json::{Value, json};

fn diagram<G: Descriptor>(game: &G, position: &G::Position) -> String {
    let (size, cells) = (game.size(), game.board_text(position).replace('-', "."));
    let row = |y: usize| {
        format!(
            "{:>2} {}",
            game.row_number(y),
            cells[y * size..][..size].chars().flat_map(|cell| [' ', cell]).collect::<String>()
        )
    };
    let columns: String = ('a'..='z').take(size).flat_map(|letter| [' ', letter]).collect();
    format!(
        "   {columns}\n{}\nX is Black and O is White; {} is to move",
        (0..size).map(row).collect::<Vec<_>>().join("\n"),
        game.to_move(position)
    )
}

/// Adds the explanation to `result`, and returns it as text.
pub fn explain<G: Descriptor>(
    game: &G,
    position: &G::Position,
    model: &Model,
    searcher: &mut G::Searcher,
    limits: &Limits,
    result: &mut Value,
) -> Result<String> {
    let (evaluator, features) = (model.evaluator(game)?, game.features(&model.weights.shape)?);
    let moves = move_values(game, position, &evaluator, searcher, limits);
    let score = f64::from(evaluator.evaluate(position));
    let is_over = game.result(position).is_some();
    let mut parts = if is_over {
        Vec::new()
    } else {
        parts::<G>(&features, &model.weights.values, &seen(game, &features, position))
    };
    let rest = score - parts.iter().map(|part| part.1).sum::<f64>();
    let adds_up = is_over || matches!(model.weights.values, Values::Tables(_));
    if is_over || (adds_up && rest.abs() > 1e-9) {
        parts.push((if is_over { "the result" } else { "rounding, and the limit on an estimate" }.to_string(), rest));
    }
    result["moves"] =
        moves.iter().map(|&(played, score)| json!({ "move": game.move_text(played), "score": score })).collect();
    result["parts"] = parts.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
    (result["static_score"], result["parts_add_up"]) = (json!(score), json!(adds_up));

    let mut sections = vec![diagram(game, position)];
    let shown = moves.iter().take(MOST_MOVES).map(|&(played, score)| [game.move_text(played), format!("{score:+.2}")]);
    let others = game.count_moves(position).saturating_sub(MOST_MOVES);
    let more = if others > 0 { format!("\nand {others} more") } else { String::new() };
    sections.extend((!is_over).then(|| table(&["move", G::UNIT], shown) + &more));
    let rows = parts
        .iter()
        .cloned()
        .chain([("static score".to_string(), score)])
        .map(|(name, value)| [name, format!("{value:+.2}")]);
    let caveat =
        if adds_up { "" } else { "\nA net's parts do not add up: each is what the score would lose without it." };
    sections.push(table(&["part", G::UNIT], rows) + caveat);
    Ok(sections.join("\n\n"))
}
