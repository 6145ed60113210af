//! What a tree says: its best moves, their scores and their lines.

use super::node::Node;
use super::{Expansion, Tree};
use crate::{Analysis, Limits, Variation};

impl Tree {
    /// A proven win comes first, and then the best that has been visited enough to be believed.
    fn trust(&self, index: usize) -> f32 {
        let node = &self.arena.nodes[index];
        let visits = node.visits() as f32;
        match node.minimax() {
            1.0 => 3.0,
            0.0 => -100.0 - 1.0 / visits,
            _ if visits == 0.0 => -50.0 + node.minimax(),
            _ => 1.0 + self.worth(node) - (0.1 + 2.0 * self.selection.exploration) / visits.sqrt(),
        }
    }

    /// The node that so many `steps` along the most trusted children lead to, as far as there are any.
    fn follow(&self, node: usize, steps: usize) -> usize {
        (0..steps).fold(node, |node, _| {
            let children = self.arena.nodes[node].children().rev();
            children
                .max_by(|&one, &other| self.trust(one).total_cmp(&self.trust(other)))
                .unwrap_or(node)
        })
    }

    fn variation<E: Expansion>(&self, first: usize, game: &E) -> Variation<E::Move> {
        let next =
            |&node: &usize| Some(self.follow(node, E::KEPT.len())).filter(|&next| next != node);
        let line = std::iter::successors(Some(first), next);
        let pv: Vec<E::Move> = line
            .map(|node| game.to_move(self.arena.nodes[node].step()))
            .collect();
        let node: &Node = &self.arena.nodes[first];
        let score = match node.visits() {
            _ if node.is_proven() => self.squash.proven(node.minimax()),
            0 => self.squash.points(node.minimax().max(1e-4)),
            _ => self.squash.points(self.worth(node)),
        };
        Variation {
            played: pv[0],
            score,
            exact: node.is_proven(),
            pv,
        }
    }

    pub(super) fn analysis<E: Expansion>(
        &self,
        depth: u32,
        game: &mut E,
        limits: &Limits,
    ) -> Analysis<E::Move> {
        let best = self.follow(0, E::KEPT.len());
        let nodes = &self.arena.nodes;
        let mut others = Vec::new();
        if limits.root_moves() > 1 {
            others.push(0);
            for _ in E::KEPT {
                others = others
                    .iter()
                    .flat_map(|&node| nodes[node].children())
                    .collect();
            }
            // A first step stands for one of its moves, which is not listed twice.
            others.retain(|&node| {
                nodes[node].step() != nodes[best].step() && nodes[node].visits() > 0
            });
            others.sort_by(|&one, &other| self.trust(other).total_cmp(&self.trust(one)));
            others.truncate(limits.root_moves() - 1);
        }
        let mut variations: Vec<_> = Some(best)
            .iter()
            .chain(&others)
            .map(|&node| self.variation(node, game))
            .collect();
        variations[1..].sort_by(|one, other| other.score.total_cmp(&one.score));
        let mut analysis = Analysis::of(variations, limits.multi_pv);
        // That the best move so far loses does not prove that all do.
        analysis.exact &= nodes[0].minimax() == 1.0 - nodes[best].minimax();
        Analysis {
            depth,
            nodes: game.counter().nodes,
            ..analysis
        }
    }
}
