//! Drop-out expansion, after Thomas Lincke: the next leaf to search is the one that is cheapest to reach, where a move
//! costs one ply and more for what it gives away. So a line goes the deeper the better both sides play in it.

use super::BookBuilding;
use super::draft::{Draft, Request, State};
use crate::games::Playable;
use evalsmith_engine::Error;
use evalsmith_models::{BookNode, BookTree};

const DROP_OUT: f32 = 1.0;
/// The book's own side chooses its moves, so its mistakes count so many times more than the opponent's.
const OWN_MISTAKES: f32 = 3.0;
/// The plies that a disc of lead from a random opening costs, since the result is then less open.
const RANDOM_LEAD: f32 = 0.4;
/// A batch is this part of the book. Each needs a pass over all of it, so the passes take linear time together.
const BATCHES: usize = 32;
/// Enough to keep a laptop's cores busy. It may not depend on their number, or the book would.
const LEAST_BATCH: usize = 16;

struct Costs {
    /// The plies that a point of score costs the opponent.
    per_point: f32,
    /// The same for a point of lead at the end of the wide plies.
    per_point_of_lead: f32,
    wide: usize,
}

impl Costs {
    /// The cost of reaching each node from the start, for whichever side of the book finds it cheaper.
    fn of_nodes<G: Playable>(&self, game: &G, tree: &BookTree<G>) -> Vec<f32> {
        // With the book's side to move, and with its opponent.
        let mut costs = vec![[f32::INFINITY; 2]; tree.nodes.len()];
        costs[0] = [0.0; 2];
        for &place in tree.bottom_up.iter().rev() {
            let node = &tree.nodes[place];
            let ply = game.ply(&node.position);
            let [own, other] = costs[place].map(|cost| cost + 1.0 + self.lead(ply, node));
            for &(_, child) in &node.moves {
                let lost = (node.score + tree.nodes[child].score).max(0.0);
                let mistake = if ply < self.wide {
                    0.0
                } else {
                    self.per_point * lost
                };
                costs[child][0] = costs[child][0].min(other + mistake);
                costs[child][1] = costs[child][1].min(own + OWN_MISTAKES * mistake);
            }
        }
        costs.iter().map(|[own, other]| own.min(*other)).collect()
    }

    fn lead<G: Playable>(&self, ply: usize, node: &BookNode<G>) -> f32 {
        if ply > 0 && ply == self.wide {
            self.per_point_of_lead * node.score.abs()
        } else {
            0.0
        }
    }
}

/// The positions that may be searched next, cheapest first: leaves, and those of another book that lack an alternative.
fn candidates<'a, G: Playable>(
    draft: &Draft<G>,
    tree: &'a BookTree<G>,
    costs: &Costs,
    plies: usize,
) -> Vec<&'a BookNode<G>> {
    let game = draft.game;
    let is_open = |node: &BookNode<G>| {
        let ply = game.ply(&node.position);
        let has_need = match draft.state(node.key) {
            Some(State::Leaf) => game.result(&node.position).is_none(),
            Some(State::Unsearched { .. }) => true,
            Some(State::Alternative(_)) => ply < costs.wide,
            _ => false,
        };
        has_need && ply < plies
    };
    let priced = tree.nodes.iter().zip(costs.of_nodes(game, tree));
    let mut open: Vec<_> = priced
        .filter(|(node, cost)| cost.is_finite() && is_open(node))
        .collect();
    open.sort_by(|one, other| one.1.total_cmp(&other.1));
    open.into_iter().map(|(node, _)| node).collect()
}

/// Adds the positions of `--grow`, if that is given.
pub(super) fn grow<G: Playable>(
    draft: &mut Draft<G>,
    settings: &BookBuilding,
) -> Result<(), Error> {
    let Some(wanted) = settings.grow.map(|count| count as usize) else {
        return Ok(());
    };
    let game = draft.game;
    // In the other games, the same share of the best score stands for a disc.
    let discs_a_point = 64.0 / game.max_score() as f32;
    let costs = Costs {
        per_point: settings.drop_out.unwrap_or(DROP_OUT) * discs_a_point,
        per_point_of_lead: RANDOM_LEAD * discs_a_point,
        wide: settings.wide.unwrap_or(0).into(),
    };
    draft.searches.begin("growing", Some(wanted as u64));
    let mut added = usize::from(!draft.is_inner(game.key(&game.start())));
    draft.add(&[game.start()])?;
    draft.searches.advance(added);
    loop {
        let tree = draft.renew_alternatives()?;
        if added == wanted {
            return Ok(());
        }
        let size = tree
            .nodes
            .iter()
            .filter(|node| !node.moves.is_empty())
            .count();
        let batch = (size.min(wanted) / BATCHES).max(LEAST_BATCH);
        let mut chosen = candidates(draft, &tree, &costs, settings.plies.into());
        // In a small book a whole batch would take every leaf, good or bad.
        chosen.truncate(batch.min(chosen.len().div_ceil(4)).min(wanted - added));
        if chosen.is_empty() {
            draft.searches.context.warn(&format!(
                "only {added} positions were added: every line is decided, or has its {} --plies",
                settings.plies
            ));
            return Ok(());
        }
        let new = chosen
            .iter()
            .filter(|node| !draft.is_inner(node.key))
            .count();
        let request = |node: &&BookNode<G>| Request {
            position: node.position,
            is_wide: game.ply(&node.position) < costs.wide,
        };
        draft.search(&chosen.iter().map(request).collect::<Vec<_>>())?;
        draft.searches.advance(new);
        added += new;
    }
}
