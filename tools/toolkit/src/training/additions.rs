//! What a fit added to its inputs and kept of its starting model, in words, for the terminal and the report.

use crate::text::{count, decimal, span};
use evalsmith_trainer::{Addition, Shortage, Trained};

/// More ranges of plies than this are too many to read.
const MOST_SPANS: usize = 4;

/// How many positions were added, where and why; `None` if none were.
pub fn additions_text(trained: &Trained) -> Option<String> {
    let kind = match &trained.parent {
        Some(parent) => format!("positions with the scores of {}", parent.name),
        None => "built-in, search-labelled positions".to_string(),
    };
    (!trained.added.is_empty()).then(|| {
        format!(
            "The inputs are {}, so {} {kind} were added to their {}. With --set fit.built_in=false the inputs are fitted alone.",
            shortages_text(&trained.added),
            count(trained.opening_positions),
            count(trained.positions),
        )
    })
}

/// Where the inputs are short, such as "thin at plies 0-8 and narrow at plies 9-59".
fn shortages_text(added: &[Addition]) -> String {
    let places = [(Shortage::Thin, "thin"), (Shortage::Narrow, "narrow")]
        .into_iter()
        .filter_map(|(shortage, word)| {
            let own = added.iter().filter(|own| own.shortage == shortage);
            let plies: Vec<_> = own.map(|own| own.plies).collect();
            Some(format!("{word} at {}", plies_text(&plies)?))
        });
    places.collect::<Vec<String>>().join(" and ")
}

/// Rising ranges of plies, as a list or else by their number and bounds; `None` if there are none.
fn plies_text(plies: &[(usize, usize)]) -> Option<String> {
    let (first, last) = (plies.first()?.0, plies.last()?.1);
    if plies.len() > MOST_SPANS {
        let number: usize = plies.iter().map(|(from, to)| to - from + 1).sum();
        return Some(format!("{number} of the plies from {first} to {last}"));
    }
    let spans: Vec<String> = plies.iter().map(|&own| span(own)).collect();
    Some(format!("plies {}", spans.join(", ")))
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

#[cfg(test)]
mod tests {
    use super::plies_text;

    #[test]
    fn a_long_list_of_plies_is_summed_up() {
        let plies = [(2, 6), (8, 8), (11, 20), (22, 23), (30, 39)];
        assert_eq!(plies_text(&[]), None);
        assert_eq!(plies_text(&plies[..3]).unwrap(), "plies 2-6, 8, 11-20");
        assert_eq!(plies_text(&plies).unwrap(), "28 of the plies from 2 to 39");
    }
}
