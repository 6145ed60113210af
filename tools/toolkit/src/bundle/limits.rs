//! What Botzone would fail a bot for, as far as that is known before it runs.

use super::plan::Plan;
use super::writing::Route;
use crate::games::AnyGame;
use crate::text::count;
use evalsmith_engine::{Error, Values};
use std::time::Duration;

/// The most that Botzone takes as source.
const MAX_SOURCE: usize = 4_000_000;
/// The most memory for a search, in MiB, that leaves the rest of a bot room within Botzone's 256.
pub const MAX_MEGABYTES: u16 = 200;
const PLATFORM_MEGABYTES: usize = 256;
/// What a bot holds beside its search and its model, with Python around it.
const OTHER_MEGABYTES: usize = 12;

impl Route {
    /// The longest turn that is safe. Native bots have 1 s, and are known to time out at 970 ms. Python has 4 s when
    /// it is kept running, and otherwise 6, of which its start takes some.
    pub(super) fn most_time(self, keep_running: bool) -> Duration {
        Duration::from_millis(match self {
            Route::Cpp | Route::File => 950,
            Route::Launcher if keep_running => 3800,
            Route::Launcher => 5700,
        })
    }
}

pub(super) fn check_size(name: &str, bytes: usize, advice: &str) -> Result<(), Error> {
    if bytes > MAX_SOURCE {
        return Err(Error::new(format!(
            "{name}: the bot would be {} bytes, and Botzone takes {}. {advice}",
            count(bytes),
            count(MAX_SOURCE)
        )));
    }
    Ok(())
}

/// While a model is unpacked, a bot holds it up to three times.
fn model_megabytes(values: &Values) -> usize {
    let bytes: usize = match values {
        Values::Tables(tables) => tables.stages.iter().map(|stage| 2 * stage.len()).sum(),
        Values::Net(network) => {
            let plan = network.plan();
            let sizes = plan
                .tensors
                .iter()
                .map(|spec| plan.size_of(spec) * spec.bits as usize / 8);
            sizes.sum()
        }
    };
    (3 * bytes) >> 20
}

/// Refuses a time, a depth or a memory that would lose games there.
pub(super) fn check(game: &AnyGame, route: Route, plan: &Plan) -> Result<(), Error> {
    let most_time = route.most_time(plan.keep_running);
    if let Some(time) = plan.time.filter(|&time| time > most_time) {
        let other_route = if route == Route::Launcher {
            ""
        } else {
            ". --route launcher allows more"
        };
        return Err(Error::usage(format!(
            "Botzone would time out a bot that takes {} ms a turn; give --time {} or less{other_route}",
            time.as_millis(),
            most_time.as_millis()
        )));
    }
    let most_depth = game.about().bot_depth;
    if let (Some(depth), None) = (plan.depth.filter(|&depth| depth > most_depth), plan.time) {
        return Err(Error::usage(format!(
            "a search of depth {depth} may take longer than Botzone allows; give --depth {most_depth} or less, or add --time {}",
            most_time.as_millis()
        )));
    }
    let beside = OTHER_MEGABYTES + model_megabytes(&plan.model.weights.values);
    let most_megabytes = PLATFORM_MEGABYTES
        .saturating_sub(beside)
        .min(MAX_MEGABYTES.into());
    if most_megabytes == 0 {
        return Err(Error::at(
            &plan.model.name,
            format!(
                "a bot with it would hold {beside} MiB, and Botzone allows {PLATFORM_MEGABYTES}"
            ),
        ));
    }
    if !(1..=most_megabytes).contains(&plan.megabytes.into()) {
        return Err(Error::usage(format!(
            "a bot's search takes 1 to {most_megabytes} MiB beside this model, not {}",
            plan.megabytes
        )));
    }
    Ok(())
}
