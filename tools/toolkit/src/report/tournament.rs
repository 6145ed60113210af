//! The tables and the page of `tournament`.

use super::links::review_step;
use crate::games::AnyGame;
use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::text::{count, decimal, percent, signed};
use evalsmith_arena::{Rated, TournamentResult};
use std::path::Path;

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

/// Where a player stands among the levels of the ladder.
fn placing(player: &Rated, all: &[Rated]) -> Option<String> {
    let levels = |is_above: bool| {
        all.iter()
            .filter(move |rung| (rung.elo > player.elo) == is_above)
            .filter_map(|rung| rung.level)
    };
    let place = match (levels(false).max(), levels(true).min()) {
        (Some(below), Some(above)) => format!(
            "between levels {} and {}",
            below.min(above),
            below.max(above)
        ),
        (Some(below), None) => format!("above level {below}"),
        (None, above) => format!("below level {}", above?),
    };
    player
        .level
        .is_none()
        .then(|| format!("{} is {place}.", player.name))
}

/// Who is best, and how sure that is.
pub fn verdict(result: &TournamentResult) -> String {
    let placings: Vec<String> = result
        .players
        .iter()
        .filter_map(|player| placing(player, &result.players))
        .collect();
    match &result.players[..] {
        _ if !placings.is_empty() => placings.join(" "),
        [first, second, ..] if first.leads_next == Some(true) => {
            format!(
                "{} is the strongest, {:.0} Elo above {}.",
                first.name,
                first.elo - second.elo,
                second.name
            )
        }
        [first, second, ..] => {
            format!(
                "{} leads, but these games do not show that it is stronger than {}; play more with --resume.",
                first.name, second.name
            )
        }
        _ => String::new(),
    }
}

/// `saved` is the file of its games, if they were kept.
pub fn tournament(game: &AnyGame, result: &TournamentResult, saved: Option<&Path>) -> Page {
    let mut page = Page::new("Tournament");
    page.verdict(&verdict(result));
    page.text(
        "Ratings are in Elo, from one fit over all games, and their mean is 0. A lead of 100 wins 64% of the points, and one of 200 \
         wins 76%. Of 100 intervals, about 95 hold the true rating.",
    );
    let (text, command) = review_step(game, saved);
    page.next(text, &command);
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
