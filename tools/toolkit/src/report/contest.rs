//! The page of `match`.

use super::rerun::{Need, Rerun};
use super::verdicts;
use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::text::{count, decimal, percent, signed};
use evalsmith_arena::{MatchResult, Sprt};

/// The faults that are listed; the rest are only counted.
const LISTED_FAULTS: usize = 20;

pub(super) const YARDSTICK: &str = "A lead of 100 Elo wins 64% of the points, and one of 200 wins 76%. Of 100 intervals like the one below, about 95 hold the true lead.";

fn add_figures(page: &mut Page, result: &MatchResult) {
    let mut figures = vec![
        ("Elo", signed(result.elo)),
        (
            "95% interval",
            format!("{:+.0} to {:+.0}", result.elo_low, result.elo_high),
        ),
        ("score", percent(Some(result.score))),
        (
            "won, drawn, lost",
            format!(
                "{}, {}, {}",
                count(result.wins),
                count(result.draws),
                count(result.losses)
            ),
        ),
        ("distinct games", count(result.distinct_games)),
        ("faults", count(result.faults)),
    ];
    if result.faults > 0 {
        let sound = result
            .without_forfeits
            .map_or("no pair is left".to_string(), |sound| {
                format!(
                    "{:+.0} ({:+.0} to {:+.0})",
                    sound.elo, sound.elo_low, sound.elo_high
                )
            });
        figures.push(("Elo without forfeits", sound));
    }
    let [first, second] = &result.engines;
    page.text(&format!(
        "The figures are for {first}, against {second}. A fault, such as an illegal or late move, forfeits the game."
    ));
    page.figures(&figures);
}

fn add_tables(page: &mut Page, result: &MatchResult) {
    let engine = |engine: usize| {
        [
            result.engines[engine].clone(),
            count(result.faults_by_engine[engine]),
            decimal(result.milliseconds_a_move[engine], 1),
            decimal(result.slowest_milliseconds[engine], 1),
            decimal(result.peak_megabytes[engine], 0),
        ]
    };
    page.table(
        &["engine", "forfeits", "ms a move", "slowest ms", "peak MB"],
        [0, 1].map(engine),
    );
    let row = |name: &str, pairs: [u64; 5]| {
        Vec::from_iter([name.to_string()].into_iter().chain(pairs.map(count)))
    };
    let mut rows = vec![row("pairs", result.pairs)];
    rows.extend(
        (result.distinct_pairs != result.pairs)
            .then(|| row("with no repeated game", result.distinct_pairs)),
    );
    page.text(
        "Each opening is played twice, with the colours swapped. These are the first engine's points from such pairs:",
    );
    page.table(&["points of a pair", "0", "0.5", "1", "1.5", "2"], rows);
}

pub(super) fn add_match(page: &mut Page, result: &MatchResult) {
    add_figures(page, result);
    if result.interrupted {
        page.advice("The match was interrupted, and these are its games so far.");
    }
    for warning in &result.warnings {
        page.advice(warning);
    }
    // The first few intervals are so wide that they would flatten the rest.
    let history = &result.history[result
        .history
        .len()
        .div_ceil(12)
        .min(result.history.len().saturating_sub(1))..];
    let games = result.games as f64;
    let ranges: Vec<_> = history
        .iter()
        .map(|then| (then.games as f64, then.elo[0], then.elo[2]))
        .collect();
    let elo = Chart::new("games played", "Elo")
        .band(&ranges)
        .guide([(0.0, 0.0), (games, 0.0)]);
    let mut charts = vec![
        elo.line(
            "",
            history.iter().map(|then| (then.games as f64, then.elo[1])),
        )
        .draw("Elo, with its 95% interval shaded"),
    ];
    charts.extend(result.sprt.map(|sprt| {
        let [low, high] = sprt.hypotheses();
        let bound = Sprt::bound();
        Chart::new("games played", "log-likelihood ratio")
            .guide([(0.0, bound), (games, bound)])
            .guide([(0.0, -bound), (games, -bound)])
            .line(
                "",
                result
                    .history
                    .iter()
                    .filter_map(|then| Some((then.games as f64, then.llr?))),
            )
            .draw(&format!(
                "The SPRT. It ends at the upper line for {high} Elo, and at the lower for {low}."
            ))
    }));
    page.gallery("charts", charts);
    add_tables(page, result);
    for reason in result.fault_reasons.iter().take(LISTED_FAULTS) {
        page.advice(reason);
    }
}

pub fn contest(result: &MatchResult, settings: &Rerun) -> Page {
    let verdict = verdicts::of_match(result);
    let mut page = Page::new("Match");
    page.verdict(&verdict.text).text(YARDSTICK);
    let need = Need::of(
        result.interrupted,
        verdict.is_decided,
        result.games,
        result.distinct_games,
    );
    for step in settings.steps(need, result.games) {
        step.add_to(&mut page);
    }
    add_match(&mut page, result);
    page
}
