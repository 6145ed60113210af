//! The pages of `match` and `tune`.

use super::links::{path_in_command, review_step};
use crate::games::AnyGame;
use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::text::{count, decimal, percent, quoted};
use evalsmith_arena::{Knob, MatchResult, Spec, Sprt, TuneResult};
use std::path::Path;

/// The faults that are listed; the rest are only counted.
const LISTED_FAULTS: usize = 20;

const YARDSTICK: &str = "A lead of 100 Elo wins 64% of the points, and one of 200 wins 76%. Of 100 intervals like the one below, about 95 hold the true lead.";

/// Who is stronger, in one sentence.
fn verdict(result: &MatchResult) -> String {
    let [first, second] = &result.engines;
    let caveat = if result.faults > 0 {
        ", counting forfeits"
    } else {
        ""
    };
    match () {
        () if result.elo_low > 0.0 => {
            format!(
                "{first} is stronger than {second}, by about {:.0} Elo{caveat}.",
                result.elo
            )
        }
        () if result.elo_high < 0.0 => {
            format!(
                "{second} is stronger than {first}, by about {:.0} Elo{caveat}.",
                -result.elo
            )
        }
        () => format!("These games do not show which of {first} and {second} is stronger."),
    }
}

fn add_figures(page: &mut Page, result: &MatchResult) {
    let mut figures = vec![
        ("Elo", format!("{:+.0}", result.elo)),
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

fn add_match(page: &mut Page, result: &MatchResult) {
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

/// `saved` is the file of its games, if they were kept.
pub fn contest(game: &AnyGame, result: &MatchResult, saved: Option<&Path>) -> Page {
    let mut page = Page::new("Match");
    page.verdict(&verdict(result)).text(YARDSTICK);
    if result.elo_low <= 0.0 && result.elo_high >= 0.0 {
        let more = format!(
            "--games {}{}",
            4 * result.games,
            if saved.is_some() { " --resume" } else { "" }
        );
        page.next(
            "Four times the games would halve the interval. Run the same command with:",
            &more,
        );
    } else {
        let (text, command) = review_step(game, saved);
        page.next(text, &command);
    }
    add_match(&mut page, result);
    page
}

pub fn tuning(game: &AnyGame, knobs: &[Knob], result: &TuneResult) -> Page {
    let tuned = &result.tuned;
    let last = &result.last_match;
    let mut page = Page::new(&format!("Tuning {}", result.engine));
    page.verdict(&match () {
        () if last.elo_low > 0.0 => {
            format!(
                "The tuned values are stronger than the first ones, by about {:.0} Elo.",
                last.elo
            )
        }
        () if last.elo_high < 0.0 => {
            format!(
                "The tuned values are weaker than the first ones, by about {:.0} Elo.",
                -last.elo
            )
        }
        () => {
            "The last match does not show that the tuned values are stronger than the first ones."
                .to_string()
        }
    });
    page.text(YARDSTICK);
    match &result.out {
        Some(out) => {
            let mut spec = Spec::default();
            spec.model = Some(path_in_command(Path::new(out)));
            let player = quoted(Path::new(&spec.to_string()));
            let command = format!(
                "evalsmith tournament {} --engine {player} --ladder --time 20 --games 40",
                game.arguments()
            );
            page.next("Place the tuned model among the fixed opponents:", &command)
        }
        None => {
            let more = format!("--games {}", 4 * tuned.path.last().map_or(0, |last| last.0));
            page.next(
                "Put the values into your program. If a path below still drifts, tune again from them with:",
                &more,
            )
        }
    };
    for warning in &tuned.warnings {
        page.advice(warning);
    }
    let row = |(knob, value): (&Knob, &f64)| {
        [
            knob.name.clone(),
            knob.start.to_string(),
            value.to_string(),
            format!("{} to {}", knob.low, knob.high),
        ]
    };
    page.table(
        &["parameter", "start", "tuned", "range"],
        knobs.iter().zip(&tuned.values).map(row),
    );
    let games = tuned.path.last().map_or(0.0, |last| last.0 as f64);
    let path = |(index, knob): (usize, &Knob)| {
        Chart::new("games played", "value")
            .guide([(0.0, tuned.values[index]), (games, tuned.values[index])])
            .line(
                &knob.name,
                tuned
                    .path
                    .iter()
                    .map(|(games, values)| (*games as f64, values[index])),
            )
            .draw("The grey line is the tuned value: the mean of the last third.")
    };
    page.section("The parameters' paths")
        .gallery("charts", knobs.iter().enumerate().map(path));
    add_match(page.section("The last match"), &result.last_match);
    page
}
