//! The player whose searches are taken as the truth.

use crate::games::Playable;
use crate::players::{Entrant, Spec};
use clap::value_parser;
use evalsmith_engine::Error;
use evalsmith_trainer::Context;
use serde::Serialize;
use std::path::PathBuf;

/// With so many plies left, the default oracle solves.
const EXACT: u32 = 18;

/// An oracle, and its limits.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct OracleChoice {
    /// Who searches [default: the strongest model, which solves the last 18 moves if its search can]
    #[arg(long, value_name = "SPEC")]
    pub oracle: Option<Spec>,
    /// The oracle's depth, unless its spec has a limit
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// The oracle's nodes a search, likewise
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
}

impl OracleChoice {
    /// This player, or else the default one.
    pub fn of(oracle: Option<Spec>) -> OracleChoice {
        OracleChoice {
            oracle,
            depth: None,
            nodes: None,
        }
    }

    /// The paths that may be files that it reads.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.oracle.iter().flat_map(Spec::paths).collect()
    }

    /// Its spec, with a deep search's limits if it was given none.
    pub(crate) fn spec<G: Playable>(&self, game: &G) -> Spec {
        let mut spec = self.oracle.clone().unwrap_or_default();
        if !spec.is_limited() {
            spec.nodes = self.nodes;
            spec.depth = self
                .depth
                .or(self.nodes.is_none().then_some(game.facts().depths.oracle));
            spec = spec.or_exact(EXACT);
        }
        spec
    }

    /// The oracle, ready to search.
    pub fn open<G: Playable>(&self, game: &G, context: &Context) -> Result<Entrant<G>, Error> {
        let spec = self.spec(game);
        let is_overruled = self.depth.is_some_and(|depth| spec.depth != Some(depth))
            || self.nodes.is_some_and(|nodes| spec.nodes != Some(nodes));
        if is_overruled {
            context.warn(
                "--depth and --nodes are not applied, since the oracle has a limit of its own",
            );
        }
        let oracle = Entrant::new(game, &spec, context.cancel.flag())?;
        for warning in oracle.warnings() {
            context.warn(&warning);
        }
        Ok(oracle)
    }
}
