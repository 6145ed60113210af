//! The search against plain negamax, and under its limits.

use crate::games::reversi::tests::{random_net, random_positions, random_tables};
use crate::games::reversi::*;
use crate::platform::cpu::Portable;
use crate::search::progress::Progress;
use crate::*;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

fn searcher(weights: &Weights, threads: usize, probcut: f64) -> ReversiSearcher {
    let mut weights = weights.clone();
    // Deviations of about two discs, so that much is pruned, and wrongly.
    weights.pruning = Some(ErrorModel {
        coefficients: [0.7, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    });
    let options = SearchOptions {
        threads,
        table_megabytes: 1,
        parameters: vec![("probcut".to_string(), probcut)],
    };
    Reversi
        .searcher(&Reversi.evaluator(&weights).unwrap(), &options)
        .unwrap()
}

fn with_empties(seed: u64, games: u64, empties: &[u32]) -> Vec<Position> {
    random_positions(seed, games)
        .into_iter()
        .filter(|position| empties.contains(&position.board.empties()))
        .collect()
}

/// A pass uses no depth. Of finished games, a leaf recognises a full board and a wipe-out.
fn negamax(evaluator: &ReversiEvaluator, position: &Position, depth: u32) -> f32 {
    if depth == 0 && position.board.mover != 0 && position.board.empties() > 0 {
        return evaluator.0.score_afresh(Portable, position.board) as f32 / 128.0;
    }
    let score = |played: Move| {
        -negamax(
            evaluator,
            &Reversi.play(position, played).unwrap(),
            depth.saturating_sub((played != Move::Pass).into()),
        )
    };
    Reversi
        .legal_moves(position)
        .into_iter()
        .map(score)
        .reduce(f32::max)
        .unwrap_or_else(|| evaluator.evaluate(position))
}

/// Textbook alpha-beta to the end of the game.
fn perfect(position: &Position, mut alpha: i32, beta: i32) -> i32 {
    let mut children: Vec<Position> = Reversi
        .legal_moves(position)
        .into_iter()
        .filter_map(|played| Reversi.play(position, played))
        .collect();
    if children.is_empty() {
        return Reversi.result(position).unwrap();
    }
    children.sort_by_cached_key(|child| Reversi.legal_moves(child).len());
    for child in &children {
        if alpha < beta {
            alpha = alpha.max(-perfect(child, -beta, -alpha));
        }
    }
    alpha
}

#[test]
fn without_pruning_the_search_equals_negamax() {
    for (weights, threads) in [
        (random_tables(1), 1),
        (random_net(32, 16), 1),
        (hand_weights(), 2),
    ] {
        let evaluator = Reversi.evaluator(&weights).unwrap();
        let mut searcher = searcher(&weights, threads, 0.0);
        for (position, index) in random_positions(11, 2).iter().zip(0..) {
            let depth = if position.board.empties() <= 12 {
                7
            } else {
                1 + index % 4
            };
            searcher.forget();
            let analysis = searcher.search(position, &Limits::depth(depth));
            assert_eq!(
                analysis.score,
                negamax(&evaluator, position, depth),
                "{position:?} at depth {depth}"
            );
            if let Some(best @ Move::Place(_)) = analysis.best {
                assert_eq!(
                    -negamax(
                        &evaluator,
                        &Reversi.play(position, best).unwrap(),
                        depth - 1
                    ),
                    analysis.score,
                    "{position:?}"
                );
            }
        }
    }
}

#[test]
fn depth_zero_is_the_static_value_to_the_last_square() {
    let evaluator = Reversi.evaluator(&hand_weights()).unwrap();
    let mut searcher = searcher(&hand_weights(), 1, 1.0);
    for position in random_positions(19, 10) {
        assert_eq!(
            searcher.search(&position, &Limits::depth(0)).score,
            evaluator.evaluate(&position),
            "{position:?}"
        );
    }
}

#[test]
fn threads_agree_on_deeper_unpruned_searches() {
    let mut one = searcher(&hand_weights(), 1, 0.0);
    let mut three = searcher(&hand_weights(), 3, 0.0);
    for position in with_empties(12, 6, &[24, 44]) {
        let [alone, together] = [&mut one, &mut three].map(|searcher| {
            searcher.forget();
            searcher.search(&position, &Limits::depth(9)).score
        });
        assert_eq!(alone, together, "{position:?}");
    }
}

#[test]
fn solves_are_exact_whatever_is_left_in_the_table() {
    let mut searchers = [
        searcher(&hand_weights(), 1, 1.0),
        searcher(&random_tables(3), 2, 0.3),
    ];
    let mut positions = with_empties(13, 100, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12]);
    positions.extend(with_empties(14, 6, &[15]));
    for position in positions {
        let expected = perfect(&position, -64, 64);
        for searcher in &mut searchers {
            // Estimates and selective solves come first, and nothing is forgotten.
            searcher.search(&position, &Limits::depth(5));
            searcher.search(&position, &Limits::time(Duration::from_millis(1)));
            let analysis = searcher.search(&position, &Limits::default());
            assert_eq!(
                (analysis.score, analysis.exact),
                (expected as f32, true),
                "{position:?}"
            );
            if let Some(best) = analysis.best {
                assert_eq!(
                    -perfect(&Reversi.play(&position, best).unwrap(), -64, 64),
                    expected,
                    "{position:?}"
                );
            }
        }
    }
}

#[test]
fn playing_on_after_a_solve_is_perfect_and_cheap() {
    let mut playing = searcher(&hand_weights(), 1, 1.0);
    let mut fresh = searcher(&hand_weights(), 1, 1.0);
    let mut playing_nodes = 0;
    let mut fresh_nodes = 0;
    for (start, index) in with_empties(20, 40, &[13]).into_iter().zip(0..) {
        let mut position = start;
        while Reversi.result(&position).is_none() {
            let analysis = playing.search(&position, &Limits::default());
            fresh.forget();
            let expected = fresh.search(&position, &Limits::default());
            assert_eq!(analysis.score, expected.score, "{position:?}");
            assert!(analysis.exact, "{position:?}");
            let next = Reversi.play(&position, analysis.best.unwrap()).unwrap();
            assert_eq!(
                -perfect(&next, -64, 64) as f32,
                analysis.score,
                "{position:?}"
            );
            if position != start && index % 2 == 0 {
                playing_nodes += analysis.nodes;
                fresh_nodes += expected.nodes;
            }
            // Every other game leaves the line, where the known score must not be used.
            position = if index % 2 == 1 && position.board.empties() % 3 == 0 {
                Reversi
                    .play(&position, Reversi.legal_moves(&position)[0])
                    .unwrap()
            } else {
                next
            };
        }
    }
    assert!(
        10 * playing_nodes < fresh_nodes,
        "{playing_nodes} of {fresh_nodes}"
    );
}

#[test]
fn selective_steps_do_not_change_a_deep_solve() {
    let mut plain = searcher(&hand_weights(), 1, 0.0);
    let mut reckless = searcher(&hand_weights(), 2, 0.3);
    for position in with_empties(15, 4, &[21]) {
        assert_eq!(
            reckless.search(&position, &Limits::default()).score,
            plain.search(&position, &Limits::default()).score,
            "{position:?}"
        );
    }
}

#[test]
fn searching_again_over_deeper_results_ends() {
    let mut searcher = searcher(&random_tables(4), 1, 0.0);
    for position in with_empties(16, 30, &[13, 14, 30]) {
        for depth in [8, 4, 7, 5, 6] {
            assert!(
                searcher
                    .search(&position, &Limits::depth(depth))
                    .score
                    .abs()
                    <= 64.0
            );
        }
    }
}

#[test]
fn all_kernels_visit_the_same_nodes_and_forgetting_repeats_a_search() {
    for weights in [random_tables(5), random_net(64, 16)] {
        let mut used = searcher(&weights, 1, 1.0);
        for position in with_empties(17, 3, &[15, 40])
            .iter()
            .filter(|position| Reversi.play(position, Move::Pass).is_none())
        {
            let limits = Limits {
                exact_within: 15,
                ..Limits::depth(7)
            };
            used.forget();
            let found = used.search(position, &limits);
            with_each_cpu!(cpu => {
                let mut fresh = searcher(&weights, 1, 1.0);
                assert_eq!(fresh.search_with(cpu, position.board, &limits, &mut Progress::silent()), found);
            });
        }
    }
}

#[test]
fn a_stopped_search_still_gives_a_legal_move() {
    let stopped = Limits {
        stop: Some(Arc::new(AtomicBool::new(true))),
        ..Limits::default()
    };
    let flagging = Limits {
        clock: Some(Clock {
            remaining: Duration::ZERO,
            increment: Duration::ZERO,
        }),
        ..Limits::default()
    };
    let mut searcher = searcher(&hand_weights(), 2, 1.0);
    for position in random_positions(18, 3) {
        for limits in [&stopped, &flagging, &Limits::time(Duration::from_millis(1))] {
            let analysis = searcher.search(&position, limits);
            assert_eq!(analysis.best.is_none(), Reversi.result(&position).is_some());
            assert!(
                analysis
                    .best
                    .is_none_or(|best| Reversi.play(&position, best).is_some())
            );
            assert!(analysis.score.abs() <= 64.0);
        }
    }
}

#[test]
fn listening_to_a_solve_does_not_change_it() {
    let weights = hand_weights();
    let limits = Limits {
        multi_pv: 2,
        ..Limits::nodes(300_000)
    };
    for position in with_empties(5, 6, &[15, 18]) {
        let silent = searcher(&weights, 1, 1.2).search(&position, &limits);
        let heard =
            searcher(&weights, 1, 1.2).search_with_progress(&position, &limits, &mut |_| {});
        assert_eq!(heard, silent);
    }
}
