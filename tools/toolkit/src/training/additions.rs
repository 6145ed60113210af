//! What a fit added to its inputs and kept of its starting model, in words, for the terminal and the report.

use crate::text::{count, decimal, span};
use evalsmith_trainer::{Addition, Shortage, Trained};

/// How many positions were added, where and why; `None` if none were.
pub fn additions_text(trained: &Trained) -> Option<String> {
    let place = |shortage: Shortage| {
        let additions = trained.added.iter();
        let own: Vec<&Addition> = additions.filter(|own| own.shortage == shortage).collect();
        let spans: Vec<String> = own.iter().map(|own| span(own.plies)).collect();
        let word = match shortage {
            Shortage::Thin => "thin",
            Shortage::Narrow => "narrow",
        };
        (!own.is_empty()).then(|| format!("{word} at plies {}", spans.join(", ")))
    };
    let places: Vec<String> = [Shortage::Thin, Shortage::Narrow]
        .into_iter()
        .filter_map(place)
        .collect();
    let kind = match &trained.parent {
        Some(parent) => format!("positions with the scores of {}", parent.name),
        None => "built-in, search-labelled positions".to_string(),
    };
    (!places.is_empty()).then(|| {
        format!(
            "The inputs are {}, so {} {kind} were added to their {}. With --set fit.built_in=false the inputs are fitted alone.",
            places.join(" and "),
            count(trained.opening_positions),
            count(trained.positions),
        )
    })
}

/// How the new model stands to the one that it started from, on the inputs; `None` if it started from nothing.
pub fn parent_text(trained: &Trained) -> Option<String> {
    let parent = trained.parent.as_ref()?;
    let name = &parent.name;
    let comparison = parent.validation_error.map(|_| {
        format!(
            "The validation error went from {} with {name} to {}.",
            decimal(parent.validation_error, 3),
            decimal(trained.validation_error, 3)
        )
    });
    let retreat = (parent.kept_change < 1.0).then(|| {
        format!(
            "The whole fit was less accurate than {name} on games that it never saw, so {:.0}% of its change was kept.",
            100.0 * parent.kept_change
        )
    });
    let sentences: Vec<String> = comparison.into_iter().chain(retreat).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
