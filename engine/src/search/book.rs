//! An opening book: the backed-up scores of positions, and a search that plays from it while it can.

use super::progress::Progress;
use crate::{Analysis, Game, Limits, Random, Searcher, Variation, Weights};
use std::sync::Arc;

const ENTRY: usize = 11;
/// How much worse than the best a move may be, as a share of the best possible score. It gives the variety. A book gains
/// only tenths of a disc a move over a search, so more would give away all of that.
const SLACK: f32 = 1.0 / 256.0;

/// Positions by [`Game::key`], so that all images of one share its entry. Clones share their entries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Book {
    /// In order: the key, the score in 128ths, and whether the position's moves are in the book too.
    entries: Arc<Vec<(u64, i16, bool)>>,
}

impl Book {
    /// A book of keys, each with its score and with whether the best move there leads to another of them.
    pub fn new<I: IntoIterator<Item = (u64, f32, bool)>>(entries: I) -> Book {
        let fixed = |(key, score, is_inner): (u64, f32, bool)| {
            (
                key,
                (score * Weights::SCORE_STEPS as f32).round() as i16,
                is_inner,
            )
        };
        let mut entries: Vec<_> = entries.into_iter().map(fixed).collect();
        entries.sort_unstable();
        entries.dedup_by_key(|entry| entry.0);
        Book {
            entries: Arc::new(entries),
        }
    }

    /// In order: each key, its score in 128ths, and whether the position's moves are in the book too.
    pub fn entries(&self) -> impl Iterator<Item = (u64, i16, bool)> + '_ {
        self.entries.iter().copied()
    }

    /// The stored form; see docs/binary-layout.md.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = |entry: &(u64, i16, bool)| {
            [
                &entry.0.to_le_bytes()[..],
                &entry.1.to_le_bytes(),
                &[entry.2.into()],
            ]
            .concat()
        };
        self.entries.iter().flat_map(bytes).collect()
    }

    /// Undoes [`Book::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Option<Book> {
        let (entries, rest) = bytes.as_chunks::<ENTRY>();
        let entry = |&[key @ .., low, high, inner]: &[u8; ENTRY]| {
            (
                u64::from_le_bytes(key),
                i16::from_le_bytes([low, high]),
                inner == 1,
            )
        };
        let entries: Vec<_> = entries.iter().map(entry).collect();
        (rest.is_empty() && entries.is_sorted_by(|one, other| one.0 < other.0)).then(|| Book {
            entries: Arc::new(entries),
        })
    }

    fn find<G: Game>(&self, game: &G, position: &G::Position) -> Option<(f32, bool)> {
        let entry = self.entries[self
            .entries
            .binary_search_by_key(&game.key(position), |entry| entry.0)
            .ok()?];
        Some((f32::from(entry.1) / Weights::SCORE_STEPS as f32, entry.2))
    }

    /// The book's moves in a position with their scores, best first; none once the game has left the book.
    pub fn moves<G: Game>(&self, game: &G, position: &G::Position) -> Vec<(G::Move, f32)> {
        let legal = if self.find(game, position).is_some_and(|found| found.1) {
            game.legal_moves(position)
        } else {
            Vec::new()
        };
        let scored = |played: G::Move| {
            Some((
                played,
                0.0 - self.find(game, &game.play(position, played)?)?.0,
            ))
        };
        let mut moves: Vec<_> = legal.into_iter().filter_map(scored).collect();
        moves.sort_by(|one, other| other.1.total_cmp(&one.1));
        moves
    }

    /// How many of the first of these [moves](Book::moves) are good enough to be drawn.
    pub fn count_playable<G: Game>(game: &G, moves: &[(G::Move, f32)]) -> usize {
        let slack = SLACK * game.max_score() as f32;
        moves.partition_point(|scored| scored.1 >= moves[0].1 - slack)
    }

    /// A search that draws one of the book's best moves by `seed`, and leaves other positions to `searcher`.
    pub fn before<G: Game>(
        &self,
        game: &G,
        searcher: G::Searcher,
        seed: u64,
    ) -> Box<dyn Searcher<G>> {
        Box::new(Booked {
            book: self.clone(),
            game: game.clone(),
            searcher,
            random: Random::new(seed, 0),
        })
    }
}

struct Booked<G: Game> {
    book: Book,
    game: G,
    searcher: G::Searcher,
    random: Random,
}

impl<G: Game> Booked<G> {
    /// One of the book's best moves, and after it the others.
    fn look_up(&mut self, position: &G::Position, limits: &Limits) -> Option<Analysis<G::Move>> {
        let mut moves = self.book.moves(&self.game, position);
        let drawn = self.random.below(Book::count_playable(&self.game, &moves));
        moves.get_mut(..=drawn)?.rotate_right(1);
        let variation = |(played, score)| Variation {
            played,
            score,
            exact: false,
            pv: vec![played],
        };
        Some(Analysis::of(
            moves.into_iter().map(variation).collect(),
            limits.multi_pv,
        ))
    }
}

impl<G: Game> Searcher<G> for Booked<G> {
    fn search(&mut self, position: &G::Position, limits: &Limits) -> Analysis<G::Move> {
        self.look_up(position, limits)
            .unwrap_or_else(|| self.searcher.search(position, limits))
    }

    fn search_with_progress(
        &mut self,
        position: &G::Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis<G::Move>),
    ) -> Analysis<G::Move> {
        match self.look_up(position, limits) {
            Some(analysis) => Progress::to(progress).finish(analysis),
            None => self
                .searcher
                .search_with_progress(position, limits, progress),
        }
    }

    fn forget(&mut self) {
        self.searcher.forget();
    }
}
