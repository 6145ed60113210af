//! What each game's search marks exact, on any threads and for several best moves, against a slow solver.

use evalsmith_engine::amazons::{self, Amazons};
use evalsmith_engine::gomoku::{self, Gomoku, Rule};
use evalsmith_engine::nogo::{self, NoGo};
use evalsmith_engine::reversi::{self, Reversi};
use evalsmith_engine::*;
use std::collections::HashMap;
use std::time::Duration;

/// Textbook alpha-beta to the end of the game, which remembers its bounds.
struct Solver<G> {
    game: G,
    bounds: HashMap<u64, (i32, i32)>,
}

impl<G: Game> Solver<G> {
    fn new(game: &G) -> Solver<G> {
        Solver {
            game: game.clone(),
            bounds: HashMap::new(),
        }
    }

    fn search(&mut self, position: &G::Position, alpha: i32, beta: i32) -> i32 {
        let game = self.game.clone();
        if let Some(result) = game.result(position) {
            return result;
        }
        let widest = (-game.max_score(), game.max_score());
        let (lower, upper) = *self.bounds.get(&game.hash(position)).unwrap_or(&widest);
        if lower >= beta || lower == upper {
            return lower;
        }
        if upper <= alpha {
            return upper;
        }
        let moves = game.legal_moves(position).into_iter();
        let mut children: Vec<_> = moves
            .flat_map(|played| game.play(position, played))
            .collect();
        children.sort_by_cached_key(|child| game.count_moves(child));
        let mut best = -game.max_score();
        for child in &children {
            best = best.max(-self.search(child, -beta, -alpha.max(best)));
            if best >= beta {
                break;
            }
        }
        let lower = if best > alpha { best } else { lower };
        let upper = if best < beta { best } else { upper };
        self.bounds.insert(game.hash(position), (lower, upper));
        best
    }

    fn score(&mut self, position: &G::Position) -> f32 {
        let best = self.game.max_score();
        self.search(position, -best, best) as f32
    }

    fn score_of(&mut self, position: &G::Position, played: G::Move) -> f32 {
        let next = self.game.play(position, played).unwrap();
        -self.score(&next)
    }

    /// Checks every claim of an analysis, and counts them.
    fn check(&mut self, position: &G::Position, analysis: &Analysis<G::Move>) -> usize {
        let case = format!("{} {analysis:?}", self.game.board_text(position));
        if analysis.exact {
            assert_eq!(analysis.score, self.score(position), "{case}");
            let best = analysis.best.unwrap();
            assert_eq!(analysis.score, self.score_of(position, best), "{case}");
        }
        let mut claims = usize::from(analysis.exact);
        for variation in analysis.variations.iter().filter(|own| own.exact) {
            let truth = self.score_of(position, variation.played);
            assert_eq!(variation.score, truth, "{case}");
            claims += 1;
        }
        claims
    }
}

/// Searches each position under each limit, on 1 to 3 threads and for 1 and 3 moves. Checks every report on the way,
/// and returns the number of exact scores in the results.
fn exact_scores<G: Game>(
    game: &G,
    weights: &Weights,
    parameters: &[(&str, f64)],
    positions: &[G::Position],
    all_limits: &[Limits],
) -> usize {
    let evaluator = game.evaluator(weights).unwrap();
    let mut solver = Solver::new(game);
    let mut claims = 0;
    for (threads, multi_pv) in [(1, 3), (2, 1), (2, 3), (3, 1)] {
        let options = SearchOptions {
            threads,
            table_megabytes: 8,
            parameters: parameters
                .iter()
                .map(|&(name, value)| (name.to_string(), value))
                .collect(),
        };
        let mut searcher = game.searcher(&evaluator, &options).unwrap();
        for position in positions {
            searcher.forget();
            for limits in all_limits {
                let limits = Limits {
                    multi_pv,
                    ..limits.clone()
                };
                let mut reports = Vec::new();
                let mut keep = |report: &Analysis<G::Move>| reports.push(report.clone());
                let analysis = searcher.search_with_progress(position, &limits, &mut keep);
                for report in &reports {
                    solver.check(position, report);
                }
                claims += solver.check(position, &analysis);
            }
        }
    }
    claims
}

/// From each of so many random games, the first unfinished position that `is_wanted`.
fn positions<G: Game>(
    game: &G,
    count: usize,
    is_wanted: impl Fn(&G::Position) -> bool,
) -> Vec<G::Position> {
    let of_game = |number: u64| {
        let mut random = Random::new(28, number);
        let next = |position: &G::Position| {
            game.play(position, *random.pick(&game.legal_moves(position))?)
        };
        std::iter::successors(Some(game.start()), next)
            .find(|position| game.result(position).is_none() && is_wanted(position))
    };
    (0..).filter_map(of_game).take(count).collect()
}

fn briefly() -> Limits {
    Limits::time(Duration::from_millis(3))
}

#[test]
fn reversi_proves_only_what_is_true() {
    // Deviations of about two discs, so that much is pruned, and wrongly.
    let weights = Weights {
        pruning: Some(ErrorModel {
            coefficients: [0.7, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        }),
        ..reversi::hand_weights()
    };
    // Threads share a solve from 15 empties on.
    let positions = positions(&Reversi, 6, |position| Reversi.ply(position) == 45);
    let limits = [
        briefly(),
        Limits::time(Duration::from_secs(60)),
        Limits::default(),
    ];
    let claims = exact_scores(&Reversi, &weights, &[], &positions, &limits);
    assert!(claims > 100, "{claims}");
}

#[test]
fn gomoku_proves_only_what_is_true() {
    for rule in [Rule::Freestyle, Rule::Standard, Rule::Renju] {
        let game = Gomoku::new(7, rule).unwrap();
        let positions = positions(&game, 25, |position| game.ply(position) == 38);
        let limits = [Limits::depth(6), briefly(), Limits::default()];
        let claims = exact_scores(&game, &gomoku::hand_weights(), &[], &positions, &limits);
        assert!(claims > 100, "{rule:?} {claims}");
    }
}

#[test]
fn amazons_proves_only_what_is_true_by_alpha_beta_and_by_its_tree() {
    let game = Amazons::default();
    let mut positions = positions(&game, 30, |position| game.ply(position) == 44);
    // A second thread once went on after its win here, and stored losses as wins.
    let board = "-X-#--####-####--####X#XO#X#####--####-######O#-#OO###--##-#-### O";
    positions.extend([game.parse_position(board).unwrap(); 30]);
    let weights = amazons::hand_weights();
    for (switch, limits) in [
        (0.0, Limits::default()),
        (0.0, briefly()),
        (1.0, Limits::depth(6)),
    ] {
        let claims = exact_scores(
            &game,
            &weights,
            &[("switch", switch)],
            &positions,
            &[limits],
        );
        assert!(claims > 100, "{switch} {claims}");
    }
}

#[test]
fn nogo_proves_only_what_is_true() {
    let positions = positions(&NoGo, 20, |position| NoGo.count_moves(position) <= 8);
    let limits = [Limits::depth(4), briefly(), Limits::default()];
    let claims = exact_scores(&NoGo, &nogo::hand_weights(), &[], &positions, &limits);
    assert!(claims > 100, "{claims}");
}
