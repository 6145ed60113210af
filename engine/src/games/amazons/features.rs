//! The terms as the trainer takes them.

use super::policy::{MOVE_ROWS, each_arrow, each_slide};
use super::terms::{FIRST_ROWS, ONE, TERMS, Terms};
use super::{Amazons, Move, Position, blocks, roles};
use crate::{Decision, Error, Extracted, Features, Game, Shape};

/// Lieberum's terms and some more, for one [`Shape`].
pub struct AmazonsFeatures {
    pub(super) game: Amazons,
    pub(super) terms: Terms,
    /// By the number of arrows, of which a set-up board may have any.
    pub(super) stages: Vec<u8>,
}

impl AmazonsFeatures {
    pub(super) fn new(game: &Amazons, shape: &Shape) -> Result<AmazonsFeatures, Error> {
        let plies = game.max_ply();
        if !(1..=plies).contains(&shape.stages) || !shape.patterns.is_empty() {
            return Err(Error::new(format!(
                "{} has 1 to {} stages, and no patterns",
                game.variant(),
                plies
            )));
        }
        let stages = (0..=game.size * game.size)
            .map(|ply| (ply.min(plies - 1) * shape.stages / plies) as u8)
            .collect();
        Ok(AmazonsFeatures {
            game: *game,
            terms: Terms(shape.chosen_terms(TERMS.map(|term| term.0))?),
            stages,
        })
    }
}

impl Features<Amazons> for AmazonsFeatures {
    fn rows(&self) -> usize {
        self.terms.rows()
    }

    fn stage(&self, ply: usize) -> usize {
        self.stages[ply].into()
    }

    fn extract(&self, positions: &[Position], out: &mut Extracted) {
        let mut features = Vec::new();
        out.clear(positions.len());
        for (index, position) in positions.iter().enumerate() {
            let mut visit =
                |row: usize, value: i32| features.push((row as u32, value as f32 / ONE as f32));
            with_board!(self.game, position, board => with_cpu!(cpu => self.terms.each(cpu, board, &mut visit)));
            out.set(index, features.drain(..));
        }
    }

    fn move_rows(&self) -> usize {
        MOVE_ROWS
    }

    /// The slide, and then its arrow.
    fn decisions(&self, position: &Position, played: Move) -> Vec<Decision> {
        let mut slides = Vec::new();
        let mut arrows = Vec::new();
        let Some([from, to, arrow]) = self
            .game
            .steps(played)
            .filter(|_| self.game.play(position, played).is_some())
        else {
            return Vec::new();
        };
        with_board!(self.game, position, board => with_cpu!(cpu => {
            each_slide(cpu, board, |own_from, own_to, rows| slides.push((rows, (own_from, own_to) == (from, to))));
            each_arrow(cpu, board, (from, to), |own, rows| arrows.push((rows, own == arrow)));
        }));
        let decision = |all: &Vec<([u32; 3], bool)>| {
            Some(Decision::new(
                all.iter().map(|one| one.0).collect(),
                all.iter().position(|one| one.1)?,
            ))
        };
        [slides, arrows].iter().filter_map(decision).collect()
    }

    fn describe(&self, row: usize) -> String {
        let term = FIRST_ROWS
            .iter()
            .rposition(|&first| first <= row)
            .unwrap_or(0)
            .min(TERMS.len() - 1);
        let (name, rows) = TERMS[term];
        let row = row - FIRST_ROWS[term];
        let which = match name {
            _ if rows == 1 => return name.to_string(),
            "roles" => roles::describe(row),
            "blocks" => blocks::describe(row),
            _ => row.to_string(),
        };
        format!("{name}: {which}")
    }
}
