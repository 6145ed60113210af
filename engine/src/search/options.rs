//! How a searcher is set up, and which settings it applies.

/// How a searcher is set up.
#[derive(Clone, Debug)]
pub struct SearchOptions {
    /// Threads for one search. With one, a search to a fixed depth repeats exactly.
    pub threads: usize,
    /// Memory for the transposition table, in MiB.
    pub table_megabytes: usize,
    /// Named search parameters of the game. An unknown name is refused.
    pub parameters: Vec<(String, f64)>,
}

impl Default for SearchOptions {
    fn default() -> SearchOptions {
        SearchOptions {
            threads: 1,
            table_megabytes: 16,
            parameters: Vec::new(),
        }
    }
}

/// Which settings a game's search applies. It takes the others too, and they change nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchAbilities {
    /// [`SearchOptions::threads`], unless there is a limit of nodes.
    pub threads: bool,
    /// [`Limits::exact_within`](crate::Limits::exact_within).
    pub exact_within: bool,
}

impl SearchAbilities {
    /// Those of [`AlphaBeta`](crate::AlphaBeta) and [`Mcts`](crate::Mcts).
    pub const GENERIC: SearchAbilities = SearchAbilities {
        threads: false,
        exact_within: true,
    };
}
