//! A book in the making.
//!
//! Beside its moves to other positions of the book, each position has its *alternative*: the best of the remaining
//! moves, which leads to a leaf. So a score that is backed up is never that of the known moves alone.

use super::searches::Searches;
use crate::games::Playable;
use evalsmith_engine::{Book, Error, Weights};
use evalsmith_models::{BookNode, BookTree};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
    /// The book has no move here.
    Leaf,
    /// The same, and its score is exact.
    Proven,
    /// Its alternative leads to the leaf with this key.
    Alternative(u64),
    /// It has no move left.
    Complete,
    /// It comes from another book, which had no alternative for it. If that book's score is above those of its moves,
    /// it stands for the alternative.
    Unsearched { floor: Option<f32> },
}

impl State {
    fn is_inner(self) -> bool {
        !matches!(self, State::Leaf | State::Proven)
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    score: f32,
    state: State,
}

/// A position to search.
pub(super) struct Request<G: Playable> {
    pub(super) position: G::Position,
    /// Whether every move gets a leaf, where only the alternative would.
    pub(super) is_wide: bool,
}

pub(super) struct Draft<'a, G: Playable> {
    pub(super) game: &'a G,
    pub(super) searches: &'a Searches<'a, G>,
    entries: HashMap<u64, Entry>,
    /// The start, and the positions that moves from there may not reach.
    roots: Vec<G::Position>,
}

impl<'a, G: Playable> Draft<'a, G> {
    pub(super) fn new(game: &'a G, earlier: &Book, searches: &'a Searches<'a, G>) -> Draft<'a, G> {
        let entry = |(key, score, is_inner): (u64, i16, bool)| {
            let score = f32::from(score) / Weights::SCORE_STEPS as f32;
            let state = if is_inner {
                State::Complete
            } else {
                State::Leaf
            };
            (key, Entry { score, state })
        };
        let mut draft = Draft {
            game,
            searches,
            entries: earlier.entries().map(entry).collect(),
            roots: vec![game.start()],
        };
        let tree = draft.tree();
        for node in tree.nodes.iter().filter(|node| !node.moves.is_empty()) {
            let state = draft.state_as_stored(node, &tree);
            draft
                .entries
                .entry(node.key)
                .and_modify(|entry| entry.state = state);
        }
        draft
    }

    /// A stored book does not say which leaf is the alternative, so the best one is taken for it.
    fn state_as_stored(&self, node: &BookNode<G>, tree: &BookTree<G>) -> State {
        let mut children = node.moves.iter().map(|&(_, child)| &tree.nodes[child]);
        let best = -tree.nodes[node.moves[0].1].score;
        if node.score > best {
            return State::Unsearched {
                floor: Some(node.score),
            };
        }
        match children.find(|child| !self.is_inner(child.key)) {
            Some(leaf) => State::Alternative(leaf.key),
            None if node.moves.len() == self.game.count_moves(&node.position) => State::Complete,
            None => State::Unsearched { floor: None },
        }
    }

    pub(super) fn state(&self, key: u64) -> Option<State> {
        self.entries.get(&key).map(|entry| entry.state)
    }

    pub(super) fn is_inner(&self, key: u64) -> bool {
        self.state(key).is_some_and(State::is_inner)
    }

    pub(super) fn score(&self, key: u64) -> Option<f32> {
        self.entries.get(&key).map(|entry| entry.score)
    }

    fn tree(&self) -> BookTree<G> {
        BookTree::walk(self.game, &self.roots, &|key| {
            let entry = self.entries.get(&key)?;
            Some((entry.score, entry.state.is_inner()))
        })
    }

    /// Backs the scores up by minimax, and returns the book with them.
    pub(super) fn back_up(&mut self) -> BookTree<G> {
        let mut tree = self.tree();
        for &place in &tree.bottom_up {
            let node = &tree.nodes[place];
            let entry = self
                .entries
                .get_mut(&node.key)
                .expect("a node has an entry");
            let floor = match entry.state {
                State::Unsearched { floor } => floor,
                _ => None,
            };
            let scores = node.moves.iter().map(|own| 0.0 - tree.nodes[own.1].score);
            entry.score = scores.chain(floor).reduce(f32::max).unwrap_or(entry.score);
            tree.nodes[place].score = entry.score;
        }
        tree
    }

    /// Puts positions in the book that moves from the start need not reach, such as those of some games.
    pub(super) fn add_roots(&mut self, positions: &[G::Position]) -> Result<(), Error> {
        if positions.is_empty() {
            return Ok(());
        }
        self.roots.extend(positions);
        self.searches
            .begin("searching", Some(positions.len() as u64));
        self.add(positions)?;
        self.searches.advance(positions.len());
        self.renew_alternatives().map(drop)
    }

    /// Searches those of the positions that the book has no move for.
    pub(super) fn add(&mut self, positions: &[G::Position]) -> Result<(), Error> {
        let mut seen = HashSet::new();
        let mut requests = Vec::new();
        for &position in positions {
            let key = self.game.key(&position);
            if !self.is_inner(key) && seen.insert(key) {
                requests.push(Request {
                    position,
                    is_wide: false,
                });
            }
        }
        self.search(&requests)
    }

    /// Finds another alternative wherever that has become part of the book. Returns the book as [`Draft::back_up`] does.
    pub(super) fn renew_alternatives(&mut self) -> Result<BookTree<G>, Error> {
        let mut requests = Vec::new();
        for node in self.tree().nodes {
            if matches!(self.state(node.key), Some(State::Alternative(leaf)) if self.is_inner(leaf))
            {
                requests.push(Request {
                    position: node.position,
                    is_wide: false,
                });
            }
        }
        self.search(&requests)?;
        Ok(self.back_up())
    }

    /// How many of the best moves a search has to rank for one of them to lead out of the book.
    fn width(&self, request: &Request<G>) -> usize {
        let game = self.game;
        let moves = game.legal_moves(&request.position);
        if request.is_wide {
            return moves.len();
        }
        // A new position's best move is searched for alone. That is quicker, and is seldom in the book.
        if !self.is_inner(game.key(&request.position)) {
            return 1;
        }
        let after = |&played: &G::Move| game.play(&request.position, played);
        let children = moves.iter().filter_map(after);
        1 + children
            .filter(|child| self.is_inner(game.key(child)))
            .count()
    }

    /// Searches each position for its alternative.
    pub(super) fn search(&mut self, requests: &[Request<G>]) -> Result<(), Error> {
        let mut searched = Vec::new();
        let mut questions = Vec::new();
        for request in requests {
            let width = self.width(request);
            if width > self.game.count_moves(&request.position) {
                let entry = self.entries.entry(self.game.key(&request.position));
                entry.and_modify(|entry| entry.state = State::Complete);
            } else {
                searched.push(request);
                questions.push((request.position, width));
            }
        }
        let rankings = self.searches.rank(self.game, &questions)?;
        // All is decided by the book as it was asked. An alternative that is among these positions is renewed later.
        let mut leaves = Vec::new();
        let mut inner = Vec::new();
        for (request, ranking) in searched.into_iter().zip(rankings) {
            let key = self.game.key(&request.position);
            let is_new = !self.is_inner(key);
            let alternative = ranking.iter().find(|own| is_new || !self.is_inner(own.key));
            let state = match alternative {
                Some(alternative) if !request.is_wide => {
                    leaves.push(*alternative);
                    State::Alternative(alternative.key)
                }
                _ => {
                    leaves.extend(&ranking);
                    State::Complete
                }
            };
            let score = ranking[0].score;
            inner.push((key, Entry { score, state }));
        }
        self.entries.extend(inner);
        for leaf in leaves {
            self.entries.entry(leaf.key).or_insert(Entry {
                score: 0.0 - leaf.score,
                state: if leaf.exact {
                    State::Proven
                } else {
                    State::Leaf
                },
            });
        }
        Ok(())
    }

    /// The book, and the moves of its longest line.
    pub(super) fn finish(mut self) -> (Book, u64) {
        let tree = self.back_up();
        let inner = tree.nodes.iter().filter(|node| !node.moves.is_empty());
        let plies = inner
            .map(|node| self.game.ply(&node.position) as u64 + 1)
            .max();
        let entry = |(key, entry): (u64, Entry)| (key, entry.score, entry.state.is_inner());
        (
            Book::new(self.entries.into_iter().map(entry)),
            plies.unwrap_or(0),
        )
    }
}
