//! The positions behind a book's keys, which are found by playing its moves.

use evalsmith_engine::{Book, Game, Weights};
use std::collections::HashMap;

/// A position of a book.
#[derive(Clone, Debug)]
pub struct BookNode<G: Game> {
    /// One of its images.
    pub position: G::Position,
    /// Its [key](Game::key).
    pub key: u64,
    /// For the side to move.
    pub score: f32,
    /// The book's moves, best first, each with the place of the node that it leads to. A leaf has none.
    pub moves: Vec<(G::Move, usize)>,
    /// The node and the move by which it was first reached; `None` for a root.
    pub via: Option<(usize, G::Move)>,
}

/// All that a book's moves lead to from some roots.
///
/// ```
/// use evalsmith_engine::{Book, Game, reversi::Reversi};
/// use evalsmith_models::BookTree;
///
/// let key = |moves| Reversi.parse_position(moves).map(|position| Reversi.key(&position));
/// let book = Book::new([(key("")?, -1.0, true), (key("f5")?, 1.0, false)]);
/// let tree = BookTree::of(&Reversi, &book);
/// // The four first moves are images of each other.
/// assert_eq!((tree.nodes.len(), tree.nodes[0].moves.len()), (2, 4));
/// # Ok::<(), evalsmith_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BookTree<G: Game> {
    /// Depth first, and the best moves first. So the best line from the first root opens the list.
    pub nodes: Vec<BookNode<G>>,
    /// The places of the nodes, each after all that it leads to, but for a move that repeats a position.
    pub bottom_up: Vec<usize>,
}

/// Gives a key's score, and whether the book has its moves.
type Find<'a> = &'a dyn Fn(u64) -> Option<(f32, bool)>;

/// The moves that lead to an entry, the best last.
fn known_moves<G: Game>(
    game: &G,
    position: &G::Position,
    find: Find,
) -> Vec<(G::Move, G::Position, u64)> {
    let mut moves = Vec::new();
    for played in game.legal_moves(position) {
        let next = game.play(position, played).expect("the move is legal");
        let key = game.key(&next);
        moves.extend(find(key).map(|(score, _)| (score, (played, next, key))));
    }
    moves.sort_by(|one, other| one.0.total_cmp(&other.0));
    moves.into_iter().rev().map(|(_, found)| found).collect()
}

impl<G: Game> BookTree<G> {
    /// The part of a book that play from the start can reach.
    pub fn of(game: &G, book: &Book) -> BookTree<G> {
        let entries: Vec<_> = book.entries().collect();
        BookTree::walk(game, &[game.start()], &|key| {
            let place = entries.binary_search_by_key(&key, |entry| entry.0).ok()?;
            let (_, score, is_inner) = entries[place];
            Some((f32::from(score) / Weights::SCORE_STEPS as f32, is_inner))
        })
    }

    /// `find` gives a key's score, and whether the book has its moves. A root that it does not know is left out.
    pub fn walk(game: &G, roots: &[G::Position], find: Find) -> BookTree<G> {
        let mut nodes: Vec<BookNode<G>> = Vec::new();
        let mut bottom_up = Vec::new();
        let mut places = HashMap::new();
        // The nodes of the line in hand, each with the moves that are left to follow.
        let mut line: Vec<(usize, Vec<_>)> = Vec::new();
        let mut roots = roots.iter();
        loop {
            let (via, position, key) = match line.last_mut() {
                Some((parent, left)) => match left.pop() {
                    Some((played, position, key)) => (Some((*parent, played)), position, key),
                    None => {
                        bottom_up.push(*parent);
                        line.pop();
                        continue;
                    }
                },
                None => match roots.next() {
                    Some(root) => (None, *root, game.key(root)),
                    None => return BookTree { nodes, bottom_up },
                },
            };
            let Some((score, is_inner)) = find(key) else {
                continue;
            };
            let place = *places.entry(key).or_insert(nodes.len());
            if let Some((parent, played)) = via {
                nodes[parent].moves.push((played, place));
            }
            if place == nodes.len() {
                nodes.push(BookNode {
                    position,
                    key,
                    score,
                    moves: Vec::new(),
                    via,
                });
                let moves = is_inner.then(|| known_moves(game, &position, find));
                line.push((place, moves.unwrap_or_default()));
            }
        }
    }

    /// The moves from its root to a node.
    pub fn line_to(&self, place: usize) -> Vec<G::Move> {
        let steps = std::iter::successors(self.nodes[place].via, |via| self.nodes[via.0].via);
        let mut moves: Vec<G::Move> = steps.map(|via| via.1).collect();
        moves.reverse();
        moves
    }
}
