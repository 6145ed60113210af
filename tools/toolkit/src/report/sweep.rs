//! The page of `sweep`.

use crate::html::chart::Chart;
use crate::html::page::{Html, Page};
use crate::sweep::{Row, SweepResult};

/// `None` unless the share of the games was varied.
fn learning_curves(rows: &[Row]) -> Option<Html> {
    let first_share = rows[0].share;
    if rows.iter().all(|row| row.share == first_share) {
        return None;
    }
    let mut chart = Chart::new("share of the games (%)", "error");
    for first in rows.iter().filter(|row| row.share == first_share) {
        let own = rows.iter().filter(|row| row.curve() == first.curve());
        let mut points: Vec<(f64, f64)> = own
            .filter_map(|row| Some((100.0 * row.share, row.error?)))
            .collect();
        points.sort_by(|one, other| one.0.total_cmp(&other.0));
        chart = chart.line(&first.curve(), points);
    }
    Some(chart.draw("The learning curve. Where it still falls at its end, more games will help."))
}

fn error_against_speed(rows: &[Row]) -> Html {
    let mut chart = Chart::new("million nodes a second", "error");
    for row in rows {
        let point = row.error.map(|error| (row.nodes_per_second / 1e6, error));
        chart = chart.line(&row.name, point);
    }
    chart.draw("Error against speed. The lower right is best.")
}

pub fn sweep(result: &SweepResult) -> Page {
    let mut page = Page::new("Sweep");
    page.verdict(&result.verdict);
    page.table(&SweepResult::HEADER, result.table_rows());
    page.text(&result.method);
    page.next(&result.next.purpose, &result.next.command);
    let curves = learning_curves(&result.rows);
    page.section("Where the error comes from");
    if curves.is_none() {
        page.text("All variants had the same games. For a learning curve, vary data too.");
    }
    let speed = error_against_speed(&result.rows);
    page.gallery("charts", curves.into_iter().chain([speed]));
    page
}
