//! The pages of `match` and `tune`.

use super::chart::Chart;
use super::page::Page;
use crate::text::{count, percent};
use evalsmith_arena::{Knob, MatchResult, Sprt, Tuned};

fn add_match(page: &mut Page, names: &[String; 2], result: &MatchResult, sprt: Option<Sprt>) {
    page.text(&format!("The figures are for {}, against {}.", names[0], names[1])).figures(&[
        ("Elo", format!("{:+.0}", result.elo)),
        ("95% interval", format!("{:+.0} to {:+.0}", result.elo_low, result.elo_high)),
        ("score", percent(Some(result.score))),
        ("won, drawn, lost", format!("{}, {}, {}", count(result.wins), count(result.draws), count(result.losses))),
        ("faults", count(result.faults)),
    ]);
    if result.elo_low < 0.0 && result.elo_high > 0.0 {
        page.advice(
            "The interval holds 0, so this match does not show which is stronger. Four times the games would halve it.",
        );
    }
    // The first few intervals are so wide that they would flatten the rest.
    let (history, games) =
        (&result.history[result.history.len().div_ceil(12).min(result.history.len() - 1)..], result.games as f64);
    let ranges: Vec<_> = history.iter().map(|then| (then.games as f64, then.elo[0], then.elo[2])).collect();
    let elo = Chart::new("games played", "Elo").band(&ranges).guide([(0.0, 0.0), (games, 0.0)]);
    let mut charts = vec![
        elo.line("", history.iter().map(|then| (then.games as f64, then.elo[1])))
            .draw("Elo, with its 95% interval shaded"),
    ];
    charts.extend(sprt.map(|sprt| {
        let ([low, high], bound) = (sprt.hypotheses(), Sprt::bound());
        Chart::new("games played", "log-likelihood ratio")
            .guide([(0.0, bound), (games, bound)])
            .guide([(0.0, -bound), (games, -bound)])
            .line("", result.history.iter().filter_map(|then| Some((then.games as f64, then.llr?))))
            .draw(&format!("The SPRT. It ends at the upper line for {high} Elo, and at the lower for {low}."))
    }));
    page.gallery("charts", charts);
    page.table(
        &["points of a pair", "0", "0.5", "1", "1.5", "2"],
        [Vec::from_iter(["pairs".to_string()].into_iter().chain(result.pairs.map(count)))],
    );
    for reason in result.fault_reasons.iter().take(20) {
        page.advice(reason);
    }
}

pub fn contest(names: &[String; 2], result: &MatchResult, sprt: Option<Sprt>) -> Page {
    let mut page = Page::new("Match");
    add_match(&mut page, names, result, sprt);
    page
}

pub fn tuning(player: &str, knobs: &[Knob], tuned: &Tuned, names: &[String; 2], result: &MatchResult) -> Page {
    let mut page = Page::new(&format!("Tuning {player}"));
    let row = |(knob, value): (&Knob, &f64)| {
        [knob.name.clone(), knob.start.to_string(), value.to_string(), format!("{} to {}", knob.low, knob.high)]
    };
    page.table(&["parameter", "start", "tuned", "range"], knobs.iter().zip(&tuned.values).map(row));
    let games = tuned.path.last().map_or(0.0, |last| last.0 as f64);
    let path = |(index, knob): (usize, &Knob)| {
        Chart::new("games played", "value")
            .guide([(0.0, tuned.values[index]), (games, tuned.values[index])])
            .line(&knob.name, tuned.path.iter().map(|(games, values)| (*games as f64, values[index])))
            .draw("The grey line is the tuned value: the mean of the last third.")
    };
    page.section("The parameters' paths").gallery("charts", knobs.iter().enumerate().map(path));
    add_match(page.section("The last match"), names, result, None);
    page
}
