//! Names that tell the entrants of one contest apart.

use super::entrant::Entrant;
use crate::games::Playable;

/// What an entrant is called in a contest. Neither part is the same as another entrant's.
pub(crate) struct Label {
    /// For messages.
    pub(crate) name: String,
    /// For results, with the limits that were applied.
    pub(crate) description: String,
}

fn is_unique(texts: &[String], index: usize) -> bool {
    texts.iter().filter(|text| **text == texts[index]).count() == 1
}

/// Each entrant gets its shortest name that is its own. Those that share all their names are told apart by their
/// limits, or else by their numbers.
pub(crate) fn labels<G: Playable>(entrants: &[&Entrant<G>]) -> Vec<Label> {
    let choices: Vec<Vec<String>> = entrants.iter().map(|entrant| entrant.names()).collect();
    let at_level = |level: usize| -> Vec<String> {
        choices
            .iter()
            .map(|names| names[level.min(names.len() - 1)].clone())
            .collect()
    };
    let shortest = |index: usize| {
        let unique = (0..choices[index].len()).find(|&level| is_unique(&at_level(level), index));
        choices[index][unique.unwrap_or(0)].clone()
    };
    let names: Vec<String> = (0..entrants.len()).map(shortest).collect();
    let described: Vec<String> = entrants
        .iter()
        .zip(&names)
        .map(|(entrant, name)| entrant.described_as(name))
        .collect();
    let label = |index: usize| {
        if is_unique(&described, index) {
            let name = if is_unique(&names, index) {
                &names[index]
            } else {
                &described[index]
            };
            return Label {
                name: name.clone(),
                description: described[index].clone(),
            };
        }
        let name = format!("{} #{}", names[index], index + 1);
        Label {
            description: entrants[index].described_as(&name),
            name,
        }
    };
    (0..entrants.len()).map(label).collect()
}
