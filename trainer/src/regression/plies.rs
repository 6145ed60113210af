//! Which stage each ply has, as far as a table's rows show it.

use std::collections::BTreeMap;

/// No game is longer.
const MAX_PLIES: usize = 1000;
/// A Reversi board has so many squares, and begins with so many discs.
const REVERSI: (usize, usize) = (64, 4);

/// The stages that rows have had, by what their boards or their `ply` column hold.
#[derive(Default)]
pub(super) struct Plies {
    by_column: Stages,
    by_arrows: Stages,
    by_pieces: Stages,
}

/// For each count, its one stage, or `None` if it has several.
type Stages = BTreeMap<usize, Option<usize>>;

fn add(stages: &mut Stages, count: usize, stage: usize) {
    stages
        .entry(count.min(MAX_PLIES))
        .and_modify(|own| *own = own.filter(|&own| own == stage))
        .or_insert(Some(stage));
}

impl Plies {
    pub(super) fn add_ply(&mut self, ply: &str, stage: usize) {
        ply.parse()
            .into_iter()
            .for_each(|ply| add(&mut self.by_column, ply, stage));
    }

    /// `position` is a board as `export` writes it.
    pub(super) fn add_board(&mut self, position: &str, stage: usize) {
        let cells = position.split(' ').next().unwrap_or_default().as_bytes();
        if cells.len() >= REVERSI.0 && cells.iter().all(|cell| b"XO#-.".contains(cell)) {
            let count = |letters: &[u8]| cells.iter().filter(|cell| letters.contains(cell)).count();
            add(&mut self.by_arrows, count(b"#"), stage);
            add(
                &mut self.by_pieces,
                count(b"XO").saturating_sub(if cells.len() == REVERSI.0 {
                    REVERSI.1
                } else {
                    0
                }),
                stage,
            );
        }
    }

    /// The stage of each ply up to the last that occurs, if the stages go by the ply.
    pub(super) fn stages(self) -> Option<Vec<usize>> {
        let arrows = Some(self.by_arrows).filter(|stages| stages.keys().any(|&arrows| arrows > 0));
        let stages = Some(self.by_column)
            .filter(|stages| !stages.is_empty())
            .or(arrows)
            .unwrap_or(self.by_pieces);
        let nearest = |ply: usize| *stages.iter().min_by_key(|own| own.0.abs_diff(ply))?.1;
        (0..=*stages.last_key_value()?.0).map(nearest).collect()
    }
}

#[test]
fn plies_are_counted_as_each_game_counts_them() {
    let stages = |boards: &[(String, usize)]| {
        let mut plies = Plies::default();
        boards
            .iter()
            .for_each(|(board, stage)| plies.add_board(&format!("{board} X"), *stage));
        plies.stages()
    };
    let board = |pieces: &str, cells: usize| format!("{pieces:-<cells$}");
    assert_eq!(
        stages(&[(board("XXOOX", 64), 0), (board("XXOOXOXO", 64), 1)]),
        Some(vec![0, 0, 0, 1, 1])
    );
    assert_eq!(
        stages(&[(board("XXXXOOOO", 64), 0), (board("XXXXOOOO#", 64), 2)]),
        Some(vec![0, 2])
    );
    assert_eq!(
        stages(&[(board("X", 225), 0), (board("XO", 225), 1)]),
        Some(vec![0, 0, 1])
    );
    assert_eq!(stages(&[(board("X", 225), 0), (board("O", 225), 1)]), None);
}
