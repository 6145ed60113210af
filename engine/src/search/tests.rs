//! The generic searches against plain minimax, and what all searches share.

use crate::eval::tests::random_positions;
use crate::games::reversi::{self, Reversi};
use crate::games::{amazons, gomoku};
use crate::*;
use std::cell::Cell;
use std::collections::HashMap;
use std::time::Duration;

/// Three in a row on 4x3, where wins, losses and draws all occur.
#[derive(Clone, Debug)]
struct Three;

struct Counts;

impl Features<Three> for Counts {
    fn rows(&self) -> usize {
        13
    }

    fn stage(&self, _: usize) -> usize {
        0
    }

    fn extract(&self, positions: &[Stones], out: &mut Extracted) {
        out.clear(positions.len());
        out.rows.extend(
            positions
                .iter()
                .map(|stones| Three::GRID.neighbours(stones.mover).count_ones()),
        );
    }
}

impl GridGame for Three {
    const NAME: &'static str = "three";
    const GRID: Grid = Grid::new(4, 3);
    const SYMMETRIES: usize = 4;
    type Extractor = Counts;

    fn playable(&self, _: &Stones) -> u128 {
        !0
    }

    fn winner(&self, stones: &Stones) -> Option<Color> {
        let last = stones.opponent;
        [1, 4, 5, 6]
            .iter()
            .any(|step| last & (last >> step) & (last >> (2 * step)) != 0)
            .then_some(!stones.to_move)
    }

    fn extractor(&self, _: &Shape) -> Result<Counts, Error> {
        Ok(Counts)
    }
}

fn three_shape() -> Shape {
    Shape::new(&[], &["counts"], 1)
}

fn perfect(stones: &Stones, known: &mut HashMap<Stones, i32>) -> i32 {
    if let Some(score) = Three.result(stones).or(known.get(stones).copied()) {
        return score;
    }
    let best = Three
        .legal_moves(stones)
        .iter()
        .map(|&point| -perfect(&stones.after(point), known))
        .max()
        .unwrap();
    known.insert(*stones, best);
    best
}

fn options(parameters: &[(&str, f64)]) -> SearchOptions {
    let parameters = parameters
        .iter()
        .map(|&(name, value)| (name.to_string(), value))
        .collect();
    SearchOptions {
        table_megabytes: 1,
        parameters,
        ..SearchOptions::default()
    }
}

#[test]
fn a_grid_game_conforms() {
    assert_eq!(check_conformance(&Three, &three_shape()), Ok(()));
}

#[test]
fn the_suite_names_a_broken_promise() {
    /// Claims symmetries that its rules lack.
    #[derive(Clone, Debug)]
    struct Lopsided;

    impl Features<Lopsided> for Counts {
        fn rows(&self) -> usize {
            1
        }

        fn stage(&self, _: usize) -> usize {
            0
        }

        fn extract(&self, positions: &[Stones], out: &mut Extracted) {
            out.clear(positions.len());
        }
    }

    impl GridGame for Lopsided {
        const NAME: &'static str = "lopsided";
        const GRID: Grid = Grid::new(2, 2);
        const SYMMETRIES: usize = 2;
        type Extractor = Counts;

        fn playable(&self, _: &Stones) -> u128 {
            1
        }

        fn winner(&self, _: &Stones) -> Option<Color> {
            None
        }

        fn extractor(&self, _: &Shape) -> Result<Counts, Error> {
            Ok(Counts)
        }
    }

    let message = check_conformance(&Lopsided, &three_shape())
        .unwrap_err()
        .to_string();
    assert_eq!(
        message,
        "lopsided: the image of a move must lead to the image of its position, on ---- X"
    );
}

#[test]
fn what_the_generic_searches_mark_exact_is_the_result_of_perfect_play() {
    // A misleading evaluation, so that much is reduced and pruned, and wrongly.
    let tables = Tables {
        steps: 1,
        stages: vec![vec![0, 30, -20, 40, -50, 10, 60, -70, 20, -30, 5, 80, -9]],
    };
    let evaluator = Three
        .evaluator(&Weights::new(three_shape(), Values::Tables(tables)))
        .unwrap();
    let mut searchers: [Box<dyn Searcher<Three>>; 2] = [
        Box::new(
            AlphaBeta::new(
                &Three,
                &evaluator,
                &options(&[("reduction", 2.0), ("futility", 5.0)]),
            )
            .unwrap(),
        ),
        Box::new(Mcts::new(&Three, &evaluator, &options(&[])).unwrap()),
    ];
    let mut known = HashMap::new();
    let mut proofs = [0; 2];
    let mut draws = 0;
    for stones in random_positions(&Three, 5, 60)
        .iter()
        .filter(|stones| Three.result(stones).is_none())
    {
        let truth = perfect(stones, &mut known) as f32;
        draws += usize::from(truth == 0.0);
        for (searcher, proofs) in searchers.iter_mut().zip(&mut proofs) {
            for limits in [Limits::depth(3), Limits::nodes(3000), Limits::default()] {
                let analysis = searcher.search(
                    stones,
                    &Limits {
                        multi_pv: 3,
                        ..limits.clone()
                    },
                );
                assert!(analysis.exact || !limits.is_solving(), "{stones:?}");
                assert!(
                    !analysis.exact || analysis.score == truth,
                    "{stones:?} {analysis:?}"
                );
                *proofs += usize::from(analysis.exact && !limits.is_solving());
                for variation in analysis
                    .variations
                    .iter()
                    .filter(|variation| variation.exact)
                {
                    let truth = -perfect(&stones.after(variation.played), &mut known) as f32;
                    assert_eq!(variation.score, truth, "{stones:?} {analysis:?}");
                }
            }
        }
    }
    assert!(draws > 10, "{draws} {proofs:?}");
    assert!(proofs[0] > 300, "{draws} {proofs:?}");
    assert!(proofs[1] > 300, "{draws} {proofs:?}");
}

/// A pass uses no depth.
fn negamax(evaluator: &reversi::ReversiEvaluator, position: &reversi::Position, depth: u32) -> f32 {
    let moves = if depth == 0 {
        Vec::new()
    } else {
        Reversi.legal_moves(position)
    };
    let score = |played: reversi::Move| {
        -negamax(
            evaluator,
            &Reversi.play(position, played).unwrap(),
            depth - u32::from(played != reversi::Move::Pass),
        )
    };
    moves
        .into_iter()
        .map(score)
        .reduce(f32::max)
        .unwrap_or_else(|| evaluator.evaluate(position))
}

/// The best three scores, each from a search of its own.
fn best_three(
    evaluator: &reversi::ReversiEvaluator,
    position: &reversi::Position,
    depth: u32,
) -> Vec<f32> {
    let after = |played| {
        -negamax(
            evaluator,
            &Reversi.play(position, played).unwrap(),
            depth - 1,
        )
    };
    let mut scores: Vec<f32> = Reversi
        .legal_moves(position)
        .into_iter()
        .map(after)
        .collect();
    scores.sort_by(|one, other| other.total_cmp(one));
    scores.truncate(3);
    scores
}

fn reversi_positions(seed: u64, games: u64, plies: &[usize]) -> Vec<reversi::Position> {
    let places = |position: &reversi::Position| {
        Reversi
            .legal_moves(position)
            .iter()
            .any(|&played| played != reversi::Move::Pass)
    };
    let positions = random_positions(&Reversi, seed, games).into_iter();
    positions
        .filter(|position| plies.contains(&Reversi.ply(position)) && places(position))
        .collect()
}

#[test]
fn several_best_moves_have_the_scores_of_minimax_and_lines_that_lead_to_them() {
    let evaluator = Reversi.evaluator(&reversi::hand_weights()).unwrap();
    let mut own = Reversi.searcher(&evaluator, &options(&[])).unwrap();
    let mut generic = AlphaBeta::new(&Reversi, &evaluator, &options(&[])).unwrap();
    // The generic search reduces no move at a depth of 1, nor in a solve.
    for (plies, depth, with_generic) in [
        (&[10, 25, 40][..], 4, false),
        (&[10, 25, 40], 1, true),
        (&[52, 53], 8, true),
    ] {
        for position in reversi_positions(6, 8, plies) {
            let searchers: [&mut dyn Searcher<Reversi>; 2] = [&mut own, &mut generic];
            for searcher in searchers.into_iter().take(1 + usize::from(with_generic)) {
                searcher.forget();
                let analysis = searcher.search(
                    &position,
                    &Limits {
                        multi_pv: 3,
                        ..Limits::depth(depth)
                    },
                );
                let scores: Vec<f32> = analysis
                    .variations
                    .iter()
                    .map(|variation| variation.score)
                    .collect();
                assert_eq!(
                    scores,
                    best_three(&evaluator, &position, depth),
                    "{position:?}"
                );
                let end = *Line::replay(&Reversi, position, &analysis.pv)
                    .unwrap()
                    .end();
                let sign =
                    (Reversi.to_move(&end).sign() * Reversi.to_move(&position).sign()) as f32;
                assert_eq!(
                    sign * evaluator.evaluate(&end),
                    analysis.score,
                    "{position:?} {analysis:?}"
                );
            }
        }
    }
}

#[test]
fn the_line_of_a_reversi_solve_is_perfect_play_to_the_end() {
    let mut searcher = Reversi
        .searcher(
            &Reversi.evaluator(&reversi::hand_weights()).unwrap(),
            &SearchOptions::default(),
        )
        .unwrap();
    for position in reversi_positions(7, 20, &[44, 47]) {
        let analysis = searcher.search(
            &position,
            &Limits {
                multi_pv: 1,
                ..Limits::default()
            },
        );
        let end = *Line::replay(&Reversi, position, &analysis.pv)
            .unwrap()
            .end();
        let sign = Reversi.to_move(&end).sign() * Reversi.to_move(&position).sign();
        assert_eq!(
            Reversi.result(&end).map(|margin| (sign * margin) as f32),
            Some(analysis.score),
            "{position:?}"
        );
    }
}

#[test]
fn the_generic_tree_finds_a_wipe_out_and_outlasts_its_memory() {
    let evaluator = Reversi.evaluator(&reversi::hand_weights()).unwrap();
    let mut searcher = Mcts::new(
        &Reversi,
        &evaluator,
        &SearchOptions {
            table_megabytes: 0,
            ..options(&[])
        },
    )
    .unwrap();
    let won = searcher.search(
        &Reversi.parse_position("d3c3b3d2e1d6d7e3").unwrap(),
        &Limits::nodes(1000),
    );
    assert_eq!(
        (won.exact, won.score, Reversi.moves_text(&won.pv).as_str()),
        (true, 64.0, "f4")
    );
    let long = searcher.search(&Reversi.start(), &Limits::nodes(100_000));
    assert!((100_000..100_050).contains(&long.nodes), "{long:?}");
    assert!(long.pv.len() > 4, "{long:?}");
}

thread_local! {
    static READINGS: Cell<u32> = const { Cell::new(0) };
}

/// A clock that goes on by a millisecond each time that it is read.
fn ticking() -> Duration {
    READINGS.replace(READINGS.get() + 1) * Duration::from_millis(1)
}

fn keeps_to_a_supplied_clock<G: Game>(game: &G, weights: &Weights) {
    let mut searcher = game
        .searcher(&game.evaluator(weights).unwrap(), &SearchOptions::default())
        .unwrap();
    let position = random_positions(game, 8, 1)[4];
    let mut search = |limits: Limits| {
        READINGS.set(0);
        searcher.forget();
        let analysis = searcher.search(
            &position,
            &Limits {
                time_source: Some(ticking),
                ..limits
            },
        );
        (analysis, READINGS.get())
    };
    let first = search(Limits::time(Duration::from_millis(50)));
    assert!((50..54).contains(&first.1), "{first:?}");
    assert_eq!(search(Limits::time(Duration::from_millis(50))), first);
    assert_eq!(search(Limits::nodes(5000)).1, 0);
    let clock = Clock {
        remaining: Duration::from_millis(400),
        increment: Duration::from_secs(5),
    };
    assert!(
        (50..200).contains(
            &search(Limits {
                clock: Some(clock),
                ..Limits::default()
            })
            .1
        )
    );
}

#[test]
fn every_search_keeps_to_a_supplied_clock() {
    keeps_to_a_supplied_clock(&Reversi, &reversi::hand_weights());
    keeps_to_a_supplied_clock(&gomoku::Gomoku::default(), &gomoku::hand_weights());
    keeps_to_a_supplied_clock(&amazons::Amazons::default(), &amazons::hand_weights());
}

#[test]
fn a_node_limit_repeats_with_any_number_of_threads_and_progress_comes_at_each_depth() {
    let evaluator = Reversi.evaluator(&reversi::hand_weights()).unwrap();
    let search = |threads: usize| {
        let mut searcher = Reversi
            .searcher(
                &evaluator,
                &SearchOptions {
                    threads,
                    ..options(&[])
                },
            )
            .unwrap();
        let mut depths = Vec::new();
        let position = reversi_positions(9, 1, &[20])[0];
        let analysis =
            searcher.search_with_progress(&position, &Limits::nodes(300_000), &mut |report| {
                depths.push(report.depth)
            });
        assert_eq!(depths, (1..=analysis.depth).collect::<Vec<_>>());
        assert!(analysis.depth > 6, "{analysis:?}");
        assert!((300_000..301_000).contains(&analysis.nodes), "{analysis:?}");
        analysis
    };
    assert_eq!(search(1), search(3));
}
