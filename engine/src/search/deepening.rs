//! Iterative deepening, for every alpha-beta search. For several best moves (multi-PV), each iteration searches the
//! root again and again, without the moves that it has already ranked.

use super::analysis::{Analysis, Variation};
use super::limits::Limits;
use super::progress::Progress;

/// A move of the root, with its score in the search's own units.
#[derive(Clone, Copy)]
pub(crate) struct RootMove<M> {
    pub(crate) played: M,
    pub(crate) score: i32,
    pub(crate) exact: bool,
}

/// What an iteration found.
pub(crate) struct Iteration<M> {
    /// At 0 the moves are only guesses.
    pub(crate) depth: u32,
    pub(crate) moves: Vec<RootMove<M>>,
}

/// How a search of the root ended.
pub(crate) enum Outcome<M> {
    Finished(RootMove<M>),
    /// With the best move so far: the guess, or one that has been shown to be better.
    Stopped(M),
}

/// The root of a search. `M` is a move as the search holds it, and `G` as the game does.
pub(crate) trait Root<M, G> {
    /// Gets the iteration after `last` ready and gives its depth, if there is to be one.
    fn next_depth(&mut self, last: &Iteration<M>) -> Option<u32>;
    /// The best move that is not among `ranked`. `guess` is such a move, with its last score.
    fn search_root(&mut self, depth: u32, guess: RootMove<M>, ranked: &[RootMove<M>])
    -> Outcome<M>;
    /// The move with its score in points, and its line.
    fn variation(&mut self, root_move: RootMove<M>, depth: u32) -> Variation<G>;
    /// Says that no iteration follows, so that `variation` may search without changing a result.
    fn end(&mut self) {}
    /// Whether it is too late to start an iteration.
    fn is_late(&self) -> bool;
    fn nodes(&self) -> u64;
}

/// Deepens until the limits are reached or all is proven. `first` has as many moves as are to be ranked.
pub(crate) fn deepen<M: Copy + Eq, G: Copy + Eq>(
    root: &mut dyn Root<M, G>,
    first: Iteration<M>,
    limits: &Limits,
    progress: &mut Progress<G>,
) -> Analysis<G> {
    let mut last = first;
    // Whether the search of all moves was exact. A later one, that leaves some out, proves only its own move's score.
    let mut is_proven = last.moves[0].exact;
    if last.depth > 0 {
        progress.report(|| analysis(root, &last, &[], is_proven, limits));
    }
    let mut ranked: Vec<RootMove<M>> = Vec::new();
    // An iteration that is cut short overwrites some of the entries from which the last one's lines are read.
    let mut kept = Vec::new();
    'deepening: while !last.moves.iter().all(|known| known.exact)
        && (last.depth == 0 || !root.is_late())
    {
        let Some(depth) = root.next_depth(&last) else {
            break;
        };
        ranked.clear();
        while ranked.len() < last.moves.len() {
            let is_unranked =
                |known: &&RootMove<M>| ranked.iter().all(|other| other.played != known.played);
            let guess = *last
                .moves
                .iter()
                .find(is_unranked)
                .expect("fewer moves are ranked than were last time");
            match root.search_root(depth, guess, &ranked) {
                Outcome::Finished(found) => ranked.push(found),
                Outcome::Stopped(played) => {
                    // Several moves can only be compared at one depth, so they stay as the last iteration left them.
                    if last.moves.len() == 1 {
                        last.moves[0].played = played;
                    }
                    break 'deepening;
                }
            }
        }
        is_proven = ranked[0].exact;
        // Pruning can make a later move come out better than an earlier one.
        ranked.sort_by_key(|found| -found.score);
        std::mem::swap(&mut last.moves, &mut ranked);
        last.depth = depth;
        if limits.multi_pv > 0 {
            kept = variations(root, &last);
        }
        progress.report(|| analysis(root, &last, &[], is_proven, limits));
    }
    root.end();
    analysis(root, &last, &kept, is_proven, limits)
}

fn variations<M: Copy, G>(
    root: &mut dyn Root<M, G>,
    iteration: &Iteration<M>,
) -> Vec<Variation<G>> {
    let scored = if iteration.depth == 0 {
        &iteration.moves[..1]
    } else {
        &iteration.moves[..]
    };
    scored
        .iter()
        .map(|&root_move| root.variation(root_move, iteration.depth))
        .collect()
}

/// `kept` are lines of this iteration that were read earlier. They serve where they are longer.
fn analysis<M: Copy, G: Copy + Eq>(
    root: &mut dyn Root<M, G>,
    iteration: &Iteration<M>,
    kept: &[Variation<G>],
    is_proven: bool,
    limits: &Limits,
) -> Analysis<G> {
    let mut variations = variations(root, iteration);
    for (variation, kept) in variations.iter_mut().zip(kept) {
        if kept.played == variation.played && kept.pv.len() > variation.pv.len() {
            variation.pv = kept.pv.clone();
        }
    }
    let found = Analysis::of(variations, limits.multi_pv);
    Analysis {
        depth: iteration.depth,
        nodes: root.nodes(),
        exact: found.exact && is_proven,
        ..found
    }
}
