//! PGN that only lists results, for a rating program. Those want moves, so every game gets the same dummy ones.

use super::pgn::{is_result, tags};
use crate::text::TextLine;

/// Openings of chess, which Gomocup and c-gomoku-cli write.
const DUMMIES: [&[&str]; 2] = [&["d4", "d5"], &["d4", "nf6"]];

/// Whether a file with these first lines is such a list.
pub(crate) fn is_table_of_results(head: &[TextLine]) -> bool {
    if tags(head).next().is_none() || tags(head).any(|tag| tag.name == "fen") {
        return false;
    }
    let words = head
        .iter()
        .filter(|line| !line.is_comment() && !line.text.starts_with('['))
        .flat_map(|line| line.text.split_whitespace());
    let mut games: Vec<Vec<String>> = Vec::new();
    let mut moves = Vec::new();
    for word in words {
        if word == "*" {
            moves.clear();
        } else if is_result(word) {
            games.push(std::mem::take(&mut moves));
        } else if let Some(played) = word.rsplit('.').next().filter(|rest| !rest.is_empty()) {
            moves.push(played.to_lowercase());
        }
    }
    let Some(last) = games.last() else {
        return false;
    };
    let is_known = DUMMIES.iter().any(|dummy| last == dummy);
    let is_short = last.len() <= 2 && last.iter().all(|played| played.len() <= 3);
    // A title may stand before the first game's moves.
    let is_first_alike = games[0] == *last || (is_known && games[0].ends_with(last));
    let are_alike = is_first_alike && games[1..].iter().all(|moves| moves == last);
    are_alike && (is_known || (is_short && games.len() > 1))
}
