use super::alpha_beta::BeamSearch;
use super::judge::Judge;
use crate::eval::tests::random_positions;
use crate::games::amazons::board::Squares;
use crate::games::amazons::*;
use crate::search::progress::Progress;
use crate::search::time::{NodeCounter, TimeManager};
use crate::search::transposition::TranspositionTable;
use crate::*;
use std::collections::HashMap;

fn searcher(megabytes: usize, switch: f64) -> AmazonsSearcher {
    searcher_with(&hand_weights(), megabytes, switch, 1)
}

fn searcher_with(
    weights: &Weights,
    table_megabytes: usize,
    switch: f64,
    threads: usize,
) -> AmazonsSearcher {
    let options = SearchOptions {
        table_megabytes,
        threads,
        parameters: vec![("switch".to_string(), switch)],
    };
    Amazons::default()
        .searcher(&Amazons::default().evaluator(weights).unwrap(), &options)
        .unwrap()
}

/// With a policy that knows nothing.
fn with_policy() -> Weights {
    let mut random = Random::new(7, 0);
    let ordering = (0..super::super::policy::MOVE_ROWS)
        .map(|_| random.below(200) as i16)
        .collect();
    Weights {
        ordering: Some(ordering),
        ..hand_weights()
    }
}

/// Arrows everywhere but on `open` squares of a patch, with so many amazons of each side among them.
fn patch(random: &mut Random, open: usize, amazons: [usize; 2], others: &str) -> Position {
    let mut cells: Vec<char> = [
        "X".repeat(amazons[0]),
        "O".repeat(amazons[1]),
        "-".repeat(open),
        "#".repeat(20),
    ]
    .concat()
    .chars()
    .take(20)
    .collect();
    random.shuffle(&mut cells);
    let rows: String = cells
        .chunks(5)
        .flat_map(|row| row.iter().chain(&['#'; 3]))
        .collect();
    Amazons::default()
        .parse_position(&format!("{rows}{others:#>32} X"))
        .unwrap()
}

fn wins(position: &Position, known: &mut HashMap<Position, bool>) -> bool {
    let game = Amazons::default();
    known.get(position).copied().unwrap_or_else(|| {
        let wins = game
            .legal_moves(position)
            .into_iter()
            .any(|played| !wins(&game.play(position, played).unwrap(), known));
        known.insert(*position, wins);
        wins
    })
}

#[test]
fn proven_results_are_those_of_plain_minimax() {
    check_proofs(&hand_weights(), 1);
    check_proofs(&with_policy(), 1);
    check_proofs(&with_policy(), 3);
}

fn check_proofs(weights: &Weights, threads: usize) {
    let game = Amazons::default();
    let mut random = Random::new(1, 0);
    let mut known = HashMap::new();
    let mut proofs_by_uct = 0;
    let mut alpha_beta = searcher_with(weights, 1, 0.0, threads);
    let mut uct = searcher_with(weights, 8, 1.0, threads);
    for number in 0..150 {
        let position = patch(
            &mut random,
            5 + number % 5,
            [1 + number % 2, 1 + number % 3 / 2],
            "",
        );
        let solved = alpha_beta.search(&position, &Limits::default());
        let sampled = uct.search(&position, &Limits::depth(8));
        assert!(solved.exact, "{}", game.board_text(&position));
        proofs_by_uct += usize::from(sampled.exact);
        for analysis in [solved, sampled].iter().filter(|analysis| analysis.exact) {
            let keeps_win = analysis
                .best
                .is_some_and(|best| !wins(&game.play(&position, best).unwrap(), &mut known));
            assert_eq!(
                [analysis.score == 100.0, keeps_win],
                [wins(&position, &mut known); 2],
                "{}",
                game.board_text(&position)
            );
        }
    }
    assert!(proofs_by_uct > 75, "{proofs_by_uct}");
}

/// With threads, how far a helper gets is luck. Here it runs to its end before the search begins.
#[test]
fn a_helper_leaves_only_true_proofs_in_the_table() {
    let game = Amazons::default();
    let evaluator = game.evaluator(&hand_weights()).unwrap();
    let mut random = Random::new(4, 0);
    let mut known = HashMap::new();
    let limits = Limits {
        multi_pv: 4,
        ..Limits::default()
    };
    for number in 0..200 {
        let position = patch(&mut random, 6 + number % 4, [2, 1 + number % 2], "");
        if game.result(&position).is_some() {
            continue;
        }
        let table = TranspositionTable::new(1).unwrap();
        let counter = NodeCounter::new(TimeManager::new(&limits, 1));
        let mut judge = Judge::<u64>::new(&evaluator.0, counter);
        let board = position.board.cast();
        BeamSearch::new(board, &mut judge, &table, 12).help(number % 3);
        let search = BeamSearch::new(board, &mut judge, &table, 12);
        for variation in search.think(&limits, &mut Progress::silent()).variations {
            let is_win = !wins(&game.play(&position, variation.played).unwrap(), &mut known);
            let case = format!("{} {:?}", game.board_text(&position), variation);
            assert!(variation.exact, "{}", case);
            assert_eq!(variation.score > 0.0, is_win, "{case}");
        }
    }
}

fn longest(position: &Position, known: &mut HashMap<Position, usize>) -> usize {
    let game = Amazons::default();
    known.get(position).copied().unwrap_or_else(|| {
        let again = |played| Position {
            board: game.play(position, played).unwrap().board.passed(),
            ..*position
        };
        let longest = game
            .legal_moves(position)
            .into_iter()
            .map(|played| 1 + longest(&again(played), known))
            .max()
            .unwrap_or(0);
        known.insert(*position, longest);
        longest
    })
}

#[test]
fn sealed_regions_are_filled_without_wasting_a_move() {
    let game = Amazons::default();
    let mut random = Random::new(2, 0);
    let mut known = HashMap::new();
    let mut defective = 0;
    let mut searcher = searcher(1, 0.5);
    for number in 0..200 {
        let mut position = patch(&mut random, 6 + number % 5, [1 + number % 2, 0], "O---");
        let most = longest(&position, &mut known);
        let mut made = 0;
        defective += usize::from(
            most < Squares::region(position.board.mover as u64, position.board.empty as u64)
                .count_ones() as usize
                - 1
                - number % 2,
        );
        while let Some(best) = searcher.search(&position, &Limits::depth(1)).best {
            position.board = game.play(&position, best).unwrap().board.passed();
            made += 1;
        }
        assert_eq!(made, most, "{number}");
    }
    assert!(defective > 0, "{defective}");
}

#[test]
fn a_full_tree_is_pruned_and_the_search_goes_on() {
    let game = Amazons::default();
    for position in random_positions(&game, 3, 1).iter().take(20).step_by(3) {
        let analysis = searcher(0, 1.0).search(position, &Limits::nodes(50_000));
        assert!((50_000..50_300).contains(&analysis.nodes), "{analysis:?}");
        assert!(Line::replay(&game, *position, &analysis.pv).is_ok());
        assert!(analysis.pv.first() == analysis.best.as_ref());
    }
}

#[test]
fn the_tree_is_kept_from_move_to_move_whatever_its_room_and_threads() {
    let game = Amazons::default();
    for (megabytes, threads) in [(16, 1), (0, 1), (0, 3), (16, 2)] {
        let mut searcher = searcher_with(&with_policy(), megabytes, 1.0, threads);
        let mut line = Line::new(game.start());
        let mut kept = 0;
        while line.moves().len() < 20 {
            let found = searcher.search(line.end(), &Limits::depth(7));
            assert!(
                Line::replay(&game, *line.end(), &found.pv).is_ok(),
                "{found:?}"
            );
            found
                .pv
                .iter()
                .take(2)
                .for_each(|&played| assert!(line.push(&game, played)));
            // With no time for any visit but one, a line of several moves can only be the old tree's.
            kept += usize::from(searcher.search(line.end(), &Limits::nodes(0)).pv.len() > 1);
        }
        assert!(megabytes == 0 || kept >= 5, "{kept}");
        searcher.forget();
        assert_eq!(searcher.search(line.end(), &Limits::nodes(0)).pv.len(), 1);
    }
}

#[test]
fn the_policy_gives_each_legal_move_a_chance_by_the_rows_that_the_trainer_sees() {
    for game in [8, 10].map(|size| Amazons::new(size).unwrap()) {
        let weights = with_policy();
        let evaluator = game.evaluator(&weights).unwrap();
        let features = game.features(&weights.shape).unwrap();
        let logit = |rows: &[u32; 3]| {
            rows.iter()
                .map(|&row| f32::from(weights.ordering.as_ref().unwrap()[row as usize]) / 128.0)
                .sum::<f32>()
        };
        for position in random_positions(&game, 5, 2)
            .iter()
            .filter(|position| game.result(position).is_none())
        {
            let policy = evaluator.policy(position);
            assert_eq!(policy.len(), game.count_moves(position));
            let (played, own) = policy[game.hash(position) as usize % policy.len()];
            for symmetry in 0..8 {
                let decisions = features.decisions(
                    &game.transform(position, symmetry),
                    game.transform_move(played, symmetry),
                );
                let chance = |one: &Decision| {
                    logit(&one.rows[one.chosen])
                        - one
                            .rows
                            .iter()
                            .map(|rows| logit(rows).exp())
                            .sum::<f32>()
                            .ln()
                };
                assert!(
                    (decisions.iter().map(chance).sum::<f32>() - own).abs() < 1e-3,
                    "{}",
                    game.board_text(position)
                );
            }
        }
    }
}
