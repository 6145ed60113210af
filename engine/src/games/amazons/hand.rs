//! The hand-set baseline, written as tables so that it runs in the same search.

use super::terms::{FIRST_ROWS, ONE, SQUARE, Term};
use crate::{Scale, Shape, Tables, Values, Weights};

/// By a side's turn, the logits for a square of queen territory, of king territory and of closeness,
/// and for confinement. They are the published weights of Geraldxm's Botzone bot.
const TURNS: [[f32; 4]; 24] = [
    [0.108, 0.394, 0.11601, 0.22998],
    [0.10828, 0.39385, 0.12233, 0.21598],
    [0.12225, 0.38325, 0.12682, 0.20662],
    [0.13464, 0.37452, 0.12999, 0.19987],
    [0.14066, 0.36968, 0.13315, 0.19349],
    [0.14554, 0.36541, 0.1376, 0.18429],
    [0.15528, 0.35799, 0.1442, 0.16974],
    [0.17259, 0.3456, 0.15312, 0.14944],
    [0.19629, 0.3287, 0.16385, 0.12543],
    [0.22255, 0.30947, 0.1753, 0.10121],
    [0.24689, 0.29073, 0.18605, 0.080301],
    [0.2661, 0.27489, 0.19457, 0.064925],
    [0.2796, 0.26317, 0.19951, 0.055333],
    [0.28975, 0.25525, 0.19984, 0.050055],
    [0.3014, 0.24942, 0.195, 0.046823],
    [0.32047, 0.24316, 0.18494, 0.043678],
    [0.35224, 0.23396, 0.17004, 0.039637],
    [0.39957, 0.2202, 0.151, 0.034475],
    [0.46194, 0.20169, 0.12865, 0.027802],
    [0.5358, 0.17963, 0.10382, 0.018784],
    [0.61724, 0.1554, 0.077303, 0.009738],
    [0.70771, 0.1279, 0.049998, 0.0],
    [0.8, 0.0, 0.0, 0.0],
    [1.0, 0.0, 0.0, 0.0],
];
/// The share of a tied square that goes to the side to move.
const TIE: f32 = 0.1;
/// One for each turn on 8x8. On 10x10 they stretch over the longer game.
const STAGES: usize = 28;
const STEPS: u32 = 128;

/// Lieberum's terms with weights that were tuned by hand, for either size. Nothing is fitted.
pub fn hand_weights() -> Weights {
    let stage = |turn: usize| {
        let [queen, king, closeness, confinement] = TURNS[turn.min(TURNS.len() - 1)];
        let mut weights = vec![0; FIRST_ROWS[Term::Roles as usize]];
        for &(term, offset, logits) in &[
            (Term::Queen, 0, queen),
            (Term::King, 0, king),
            (Term::QueenCloseness, 0, closeness),
            (Term::KingCloseness, 0, closeness),
            (Term::Ties, 0, TIE * queen),
            (Term::Ties, 1, TIE * king),
            (Term::Confinement, 0, confinement),
        ] {
            let points = logits * Scale::POINTS_PER_LOGIT * (ONE / SQUARE) as f32;
            weights[FIRST_ROWS[term as usize] + offset] = (points * STEPS as f32).round() as i16;
        }
        weights
    };
    let terms = [
        "queen",
        "king",
        "queen-closeness",
        "king-closeness",
        "ties",
        "confinement",
    ];
    Weights::new(
        Shape::new(&[], &terms, STAGES),
        Values::Tables(Tables {
            steps: STEPS,
            stages: (0..STAGES).map(stage).collect(),
        }),
    )
}
