//! What a search found.

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis<M> {
    /// A legal move, unless the game is over.
    pub best: Option<M>,
    /// The score for the side to move.
    pub score: f32,
    /// The depth of the last finished iteration.
    pub depth: u32,
    /// Whether `score` is proven to be the result of perfect play.
    pub exact: bool,
    /// Positions visited, leaves included.
    pub nodes: u64,
    /// A forced win move by move, from a search that spells one out; otherwise empty.
    pub line: Vec<M>,
    /// The principal variation: `best`, and then the play that the search expects, passes included. It may be
    /// shorter than `depth`, and is empty from a searcher that keeps none.
    pub pv: Vec<M>,
    /// The best moves, `best` first: up to [`Limits::multi_pv`](crate::Limits::multi_pv) of them.
    pub variations: Vec<Variation<M>>,
}

/// One of the best moves of a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation<M> {
    /// The move.
    pub played: M,
    /// Its score, for the side that makes it.
    pub score: f32,
    /// Whether `score` is proven.
    pub exact: bool,
    /// The move, and then the play that the search expects.
    pub pv: Vec<M>,
}

impl<M> Analysis<M> {
    /// An estimate with no account of its depth or cost.
    pub fn new(best: Option<M>, score: f32) -> Analysis<M> {
        Analysis {
            best,
            score,
            depth: 0,
            exact: false,
            nodes: 0,
            line: Vec::new(),
            pv: Vec::new(),
            variations: Vec::new(),
        }
    }

    /// A proven result.
    pub fn solved(best: Option<M>, score: f32) -> Analysis<M> {
        Analysis {
            exact: true,
            ..Analysis::new(best, score)
        }
    }
}

impl<M: Copy> Analysis<M> {
    /// The result of a search that has scored these moves, best first. It lists up to `multi_pv` of them.
    pub(crate) fn of(mut variations: Vec<Variation<M>>, multi_pv: usize) -> Analysis<M> {
        let first = &mut variations[0];
        let mut analysis = Analysis::new(Some(first.played), first.score);
        analysis.exact = first.exact;
        analysis.pv = if multi_pv == 0 {
            std::mem::take(&mut first.pv)
        } else {
            first.pv.clone()
        };
        variations.truncate(multi_pv);
        Analysis {
            variations,
            ..analysis
        }
    }

    /// The same analysis with its moves in another type.
    pub fn map_moves<N, F: Fn(M) -> N>(&self, convert: F) -> Analysis<N> {
        let list = |moves: &[M]| moves.iter().map(|&played| convert(played)).collect();
        let variation = |variation: &Variation<M>| Variation {
            played: convert(variation.played),
            score: variation.score,
            exact: variation.exact,
            pv: list(&variation.pv),
        };
        Analysis {
            best: self.best.map(&convert),
            score: self.score,
            depth: self.depth,
            exact: self.exact,
            nodes: self.nodes,
            line: list(&self.line),
            pv: list(&self.pv),
            variations: self.variations.iter().map(variation).collect(),
        }
    }
}
