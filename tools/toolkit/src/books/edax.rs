//! A Reversi book as Edax's `book.dat`.

use super::Converted;
use evalsmith_engine::reversi::{Position, Reversi};
use evalsmith_engine::{Book, Game};
use evalsmith_models::{BookNode, BookTree};

/// The magic word, version 4.4, and the first second of 2000 as the date.
const HEADER: &[u8; 18] = b"XADEKOOB\x04\x04\xd0\x07\x01\x01\0\0\0\0";
/// Edax's defaults, with which it would go on growing the book: its level, and how far off it takes a score to be.
const LEVEL: u8 = 21;
const MIDGAME_ERROR: i16 = 2;
const ENDGAME_ERROR: i16 = 1;
/// The score and the move of a leaf that is not there.
const NO_LEAF: [u8; 2] = [(-127i8).cast_unsigned(), 65];

/// The discs of the side to move, and those of the other.
fn discs(position: &Position) -> [u64; 2] {
    let mut packed = Vec::new();
    Reversi.pack(position, &mut packed);
    let (words, _) = packed.as_chunks();
    [words[0], words[1]].map(u64::from_le_bytes)
}

fn add_position(out: &mut Vec<u8>, node: &BookNode<Reversi>, tree: &BookTree<Reversi>) {
    let game = &Reversi;
    // Edax looks a position up by its least image.
    let images =
        (0..game.symmetries()).map(|own| (discs(&game.transform(&node.position, own)), own));
    let (least, symmetry) = images.min().expect("a position is its own image");
    let mut links = Vec::new();
    let mut leaf = None;
    for &(played, child) in &node.moves {
        let child = &tree.nodes[child];
        let score = (-child.score).round() as i8;
        let square = game.move_code(game.transform_move(played, symmetry)) as u8;
        let link = [score.cast_unsigned(), square];
        if child.moves.is_empty() {
            // Edax has room for one, and the best comes first.
            leaf.get_or_insert(link);
        } else {
            links.push(link);
        }
    }
    let score = node.score.round() as i16;
    out.extend(least.map(u64::to_le_bytes).as_flattened());
    // The counts of won, drawn, lost and all lines, which Edax works out when it needs them.
    out.extend([0; 16]);
    let bounds = [score, score - MIDGAME_ERROR, score + MIDGAME_ERROR];
    out.extend(bounds.map(i16::to_le_bytes).as_flattened());
    out.extend([links.len() as u8, LEVEL]);
    out.extend(links.as_flattened());
    out.extend(leaf.unwrap_or(NO_LEAF));
}

/// The positions that play from the start can reach, with their scores rounded to whole discs.
pub fn edax_book(book: &Book) -> Converted {
    let tree = BookTree::of(&Reversi, book);
    let inner: Vec<_> = tree
        .nodes
        .iter()
        .filter(|node| !node.moves.is_empty())
        .collect();
    let last_ply = inner.iter().map(|node| Reversi.ply(&node.position)).max();
    let fewest_empties = Reversi.max_ply() - last_ply.unwrap_or(0);
    let verbosity = 0;
    let numbers = [
        LEVEL.into(),
        fewest_empties as i32,
        MIDGAME_ERROR.into(),
        ENDGAME_ERROR.into(),
        verbosity,
        inner.len() as i32,
    ];
    let mut bytes = HEADER.to_vec();
    bytes.extend(numbers.map(i32::to_le_bytes).as_flattened());
    for node in &inner {
        add_position(&mut bytes, node, &tree);
    }
    Converted {
        bytes,
        positions: inner.len() as u64,
    }
}
