use crate::games::AnyGame;
use evalsmith_arena::{Entrant, Spec};
use evalsmith_engine::{CancelToken, Error};
use evalsmith_trainer::{Progress, Reporter};

/// With so many plies left, the default oracle solves.
const EXACT: u32 = 18;

/// The player whose searches are taken as the truth, with a deep search's limits if the user gave none.
pub fn oracle(
    game: &AnyGame,
    spec: Option<&Spec>,
    depth: Option<u32>,
    nodes: Option<u64>,
    cancel: &CancelToken,
    report: Reporter,
) -> Result<Entrant<AnyGame>, Error> {
    let mut spec = spec.cloned().unwrap_or_default();
    let asks_for_exact = spec.exact.is_some();
    if !spec.is_limited() {
        spec.nodes = nodes;
        spec.depth = depth.or(nodes.is_none().then_some(game.about().depths.oracle));
        spec.exact = spec.exact.or(spec.command.is_none().then_some(EXACT));
    } else if depth.is_some_and(|depth| spec.depth != Some(depth))
        || nodes.is_some_and(|nodes| spec.nodes != Some(nodes))
    {
        report(Progress::Warning(
            "--depth and --nodes are not applied, since the oracle has a limit of its own",
        ));
    }
    let oracle = Entrant::new(game, &spec, cancel.flag())?;
    // Someone who asked for no solver need not hear that this game has none.
    let is_news =
        |warning: &&String| asks_for_exact || !warning.contains(&format!("exact from {EXACT}"));
    oracle
        .warnings()
        .iter()
        .filter(is_news)
        .for_each(|warning| report(Progress::Warning(warning)));
    Ok(oracle)
}
