//! The tables and the page of `tournament`.

use super::rerun::{Need, Rerun, Step};
use super::verdicts;
use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::text::{count, decimal, percent, signed};
use evalsmith_arena::{Rated, TournamentResult};

/// A header, and rows of cells.
pub type Cells = (Vec<String>, Vec<Vec<String>>);

pub fn standings(result: &TournamentResult) -> Cells {
    let mut header = vec![
        "player",
        "Elo",
        "95% interval",
        "games",
        "score",
        "ms a move",
        "slowest ms",
        "peak MB",
    ];
    let has_faults = result.faults > 0;
    header.extend(["forfeits", "Elo without"].iter().filter(|_| has_faults));
    let row = |(rank, player): (usize, &Rated)| {
        let mut row = vec![
            format!("{} {}", rank + 1, player.description),
            signed(player.elo),
            format!("{} to {}", signed(player.elo_low), signed(player.elo_high)),
            count(player.games),
            percent(Some(player.score)),
            decimal(player.milliseconds_a_move, 1),
            decimal(player.slowest_milliseconds, 0),
            decimal(player.peak_megabytes, 0),
        ];
        row.extend(
            [
                count(player.faults),
                player.elo_without_forfeits.map_or("-".into(), signed),
            ]
            .into_iter()
            .filter(|_| has_faults),
        );
        row
    };
    (
        header.into_iter().map(String::from).collect(),
        result.players.iter().enumerate().map(row).collect(),
    )
}

pub fn cross_table(result: &TournamentResult) -> Cells {
    let header = ["points against".to_string()]
        .into_iter()
        .chain((1..=result.players.len()).map(|rank| rank.to_string()));
    let row = |(rank, player): (usize, &Rated)| {
        let cells = player.against.iter().map(|meeting| {
            meeting.map_or(".".into(), |own| {
                format!("{}/{}", own.points(), own.games())
            })
        });
        [format!("{} {}", rank + 1, player.name)]
            .into_iter()
            .chain(cells)
            .collect()
    };
    (
        header.collect(),
        result.players.iter().enumerate().map(row).collect(),
    )
}

/// What the ratings are measured from.
pub fn anchor_text(result: &TournamentResult) -> String {
    match result.anchor {
        Some(level) => format!("level {level} is rated 0"),
        None => "the mean rating is 0".to_string(),
    }
}

/// What the result calls for, and the commands for that.
pub fn next_steps(result: &TournamentResult, settings: &Rerun) -> (Need, Vec<Step>) {
    let is_decided = verdicts::of_tournament(&result.players).is_decided;
    let need = Need::of(
        result.interrupted,
        is_decided,
        result.games,
        result.distinct_games,
    );
    let meetings = result
        .players
        .iter()
        .flat_map(|player| player.against.iter().flatten());
    let played = meetings.map(|meeting| meeting.games()).max().unwrap_or(0);
    (need, settings.steps(need, played))
}

pub fn tournament(result: &TournamentResult, settings: &Rerun) -> Page {
    let mut page = Page::new("Tournament");
    page.verdict(&verdicts::of_tournament(&result.players).text);
    page.text(&format!(
        "Ratings are in Elo, from one fit over all games, and {}. A lead of 100 wins 64% of the points, and one of 200 \
         wins 76%. Of 100 intervals, about 95 hold the true rating.",
        anchor_text(result)
    ));
    if result.anchor.is_some() {
        page.text(
            "A level is evalsmith's engine with a fixed model and a fixed number of nodes a move, so it plays alike on \
             every machine. A model that ends in -hand has hand-set weights, and the others are shipped, trained ones.",
        );
    }
    for step in next_steps(result, settings).1 {
        step.add_to(&mut page);
    }
    if result.interrupted {
        page.advice("The tournament was interrupted, and these are its games so far.");
    }
    for warning in &result.warnings {
        page.advice(warning);
    }
    let table = |page: &mut Page, (header, rows): Cells| {
        _ = page.table(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows)
    };
    table(&mut page, standings(result));
    let mut chart = Chart::new("rank", "Elo");
    for (player, rank) in result.players.iter().zip((1..).map(f64::from)) {
        chart = chart.guide([(rank, player.elo_low), (rank, player.elo_high)]);
    }
    let points = result
        .players
        .iter()
        .zip((1..).map(f64::from))
        .map(|(player, rank)| (rank, player.elo));
    page.gallery(
        "charts",
        [chart
            .marks(points)
            .draw("Each rating, with its 95% interval")],
    );
    table(page.section("Cross table"), cross_table(result));
    page.text(
        "A cell has the points that the row's player took from the column's, and their games. A draw is half a point.",
    );
    page
}
