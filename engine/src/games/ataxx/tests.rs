use super::board::{ALL, Square, transform};
use super::*;
use crate::botzone::BotzoneGame;
use crate::eval::tests::random_positions;
use crate::*;

const BOTZONE: Ataxx = Ataxx(Rule::Botzone);
const STANDARD: Ataxx = Ataxx(Rule::Standard);
/// Both sides jump out and back.
const SHUFFLE: &str = "a7a5 g7g5 a5a7 g5g7";

fn shape() -> Shape {
    let patterns = ["a1 b1 a2 b2", "c3 d3 e3 c4 d4 e4 c5 d5 e5", "b1 c1 d2"];
    Shape::new(&patterns, &["lead", "gains", "room", "empties"], 3)
}

fn searcher(game: &Ataxx) -> AtaxxSearcher {
    let evaluator = game.evaluator(&hand_weights()).unwrap();
    game.searcher(&evaluator, &SearchOptions::default())
        .unwrap()
}

fn result(game: &Ataxx, position: &str) -> Option<i32> {
    game.result(&game.parse_position(position).unwrap())
}

#[test]
fn it_conforms_under_both_rules() {
    assert_eq!(check_conformance(&BOTZONE, &shape()), Ok(()));
    assert_eq!(check_conformance(&STANDARD, &shape()), Ok(()));
}

#[test]
fn perft_has_the_published_counts() {
    for (fen, counts) in [
        ("x5o/7/7/7/7/7/o5x x 0 1", [16, 256, 6460, 155_888]),
        ("x5o/7/2-1-2/7/2-1-2/7/o5x x 0 1", [14, 196, 4184, 86_528]),
        (
            "7/7/7/7/ooooooo/ooooooo/xxxxxxx x 0 1",
            [1, 75, 249, 14_270],
        ),
    ] {
        let position = STANDARD.parse_position(fen).unwrap();
        assert_eq!(STANDARD.fen(&position), fen);
        assert_eq!(
            [1, 2, 3, 4].map(|depth| perft(&STANDARD, &position, depth)),
            counts
        );
    }
}

#[test]
fn perft_leaves_out_the_games_that_end_early() {
    assert_eq!(perft(&STANDARD, &STANDARD.start(), 5), 4_752_668);
}

#[test]
fn a_bitboard_turns_as_its_squares_do() {
    for square in Square::each(ALL) {
        for symmetry in 0..8 {
            assert_eq!(
                transform(square.bit(), symmetry),
                square.transform(symmetry).bit()
            );
        }
    }
}

#[test]
fn a_side_with_no_move_passes_or_on_botzone_gives_up_the_empty_squares() {
    let walled_in = "7/7/7/7/ooooooo/ooooooo/xxxxxxx x";
    assert_eq!(result(&STANDARD, walled_in), None);
    assert_eq!(result(&BOTZONE, walled_in), Some(-100));
    // It has 28 stones to 14, and wins though White gets the other 7.
    assert_eq!(
        result(
            &BOTZONE,
            "7/ooooooo/ooooooo/xxxxxxx/xxxxxxx/xxxxxxx/xxxxxxx x"
        ),
        Some(100)
    );
    // Botzone also ends the game when the side that has just moved could not move again.
    assert_eq!(
        result(&BOTZONE, "7/7/7/7/ooooooo/ooooooo/xxxxxxx o"),
        Some(100)
    );
}

#[test]
fn the_clock_ends_a_game() {
    let ahead = "xx4o/7/7/7/7/7/o5x x";
    assert_eq!(result(&STANDARD, &format!("{ahead} 99 1")), None);
    assert_eq!(
        result(&STANDARD, &format!("{ahead} 99 1 moves a7a5")),
        Some(0)
    );
    assert_eq!(result(&STANDARD, &format!("{ahead} 99 1 moves a6")), None);
    assert_eq!(result(&BOTZONE, &format!("{ahead} 0 201")), None);
    assert_eq!(result(&BOTZONE, &format!("{ahead} 0 201 a7a5")), Some(-100));
}

#[test]
fn on_botzone_a_repeated_step_loses_and_the_search_avoids_it() {
    assert_eq!(result(&BOTZONE, SHUFFLE), None);
    assert_eq!(result(&BOTZONE, &format!("{SHUFFLE} a7a5")), Some(100));
    assert_eq!(result(&BOTZONE, &format!("{SHUFFLE} a7c7")), None);
    assert_eq!(result(&STANDARD, &format!("{SHUFFLE} a7a5")), None);
    let position = BOTZONE.parse_position(SHUFFLE).unwrap();
    let limits = Limits {
        multi_pv: 99,
        ..Limits::depth(2)
    };
    let ranked = searcher(&BOTZONE).search(&position, &limits).variations;
    assert_eq!(ranked.len(), 15);
    assert!(ranked.iter().all(|own| own.played.to_string() != "a7a5"));
}

#[test]
fn the_search_leaves_out_every_move_that_would_lose_by_a_repeat() {
    let mut repeats = 0;
    for seed in 0..30 {
        let mut random = Random::new(seed, 0);
        let mut line = Line::new(BOTZONE.start());
        while BOTZONE.result(line.end()).is_none() && line.moves().len() < 120 {
            let mut safe = Vec::new();
            BOTZONE.search_moves(line.end(), &mut safe);
            for played in BOTZONE.legal_moves(line.end()) {
                let mut longer = line.clone();
                assert!(longer.push(&BOTZONE, played));
                let loses = longer.end().repeats.has_ended_the_game;
                assert!(!(loses && safe.contains(&played)), "{line:?} {played}");
                repeats += usize::from(loses);
            }
            // Few jumps, so that boards come back.
            safe.retain(|played| played.is_jump() && played.to.0 % 8 == played.from.0 % 8);
            let Some(&played) = random.pick(&safe) else {
                break;
            };
            assert!(line.push(&BOTZONE, played));
        }
    }
    assert!(repeats > 50, "{repeats}");
}

#[test]
fn a_proven_win_is_played_out_and_not_put_off() {
    let mut proofs = 0;
    let late = random_positions(&STANDARD, 3, 12).into_iter();
    for start in late
        .filter(|position| position.empty.count_ones() == 3)
        .step_by(3)
    {
        let mut searchers = [searcher(&STANDARD), searcher(&STANDARD)];
        let first = searchers[0].search(&start, &Limits::nodes(20_000));
        if first.score < 100.0 {
            continue;
        }
        let mut position = start;
        let mut turn = 0;
        while let Some(best) = searchers[turn].search(&position, &Limits::nodes(2000)).best {
            position = STANDARD.play(&position, best).unwrap();
            turn = 1 - turn;
        }
        assert_eq!(
            STANDARD.result(&position),
            Some([100, -100][turn]),
            "{start:?}"
        );
        proofs += 1;
    }
    assert!(proofs > 5, "{proofs}");
}

#[test]
fn moves_are_read_as_engines_and_people_write_them() {
    let read = |text| {
        STANDARD
            .parse_moves(text)
            .map(|moves| STANDARD.moves_text(&moves))
    };
    assert_eq!(
        read("1. B6 a7-c5 2. g7f6, 0000 pass").unwrap(),
        "b6 a7c5 f6 0000 0000"
    );
    for wrong in ["b6b2", "b6b6", "h1", "a8", "b6 x"] {
        assert!(
            read(wrong)
                .unwrap_err()
                .to_string()
                .contains("expected a move"),
            "{wrong}"
        );
    }
}

#[test]
fn a_faulty_fen_is_refused_with_its_cause() {
    for (fen, cause) in [
        ("x5o/7/7/7/7/o5x x", "6 rows"),
        ("x5o/7/7/8/7/7/o5x x", "row 4 of the FEN has 8 squares"),
        ("x5o/7/7/3k3/7/7/o5x x", "'k'"),
        ("x5o/7/7/7/7/7/o5x", "the side to move"),
        ("x5o/7/7/3-3/7/7/o5x x", "--rule standard"),
    ] {
        let message = BOTZONE.parse_position(fen).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn botzone_is_told_the_source_of_a_new_stone_and_a_bot_has_to_name_an_own_one() {
    let start = BOTZONE.start();
    let b6 = BOTZONE.parse_moves("b6").unwrap()[0];
    assert_eq!(BOTZONE.coordinates_in(&start, b6), [0, 0, 1, 1]);
    assert_eq!(BOTZONE.move_in(&start, &[0, 0, 1, 1]), Ok(b6));
    for wrong in [[1, 0, 1, 1], [1, 1, 1, 1], [0, 0, 3, 0], [0, 0, -1, 0]] {
        assert!(BOTZONE.move_in(&start, &wrong).is_err(), "{wrong:?}");
    }
}

#[test]
fn the_gains_are_those_of_each_sides_best_move() {
    let features = STANDARD.features(&Shape::new(&[], &["gains"], 1)).unwrap();
    let lead = |own: &Position| own.mover.count_ones() as i32 - own.opponent.count_ones() as i32;
    let best = |position: &Position| {
        let mut moves = Vec::new();
        position.list_moves(ALL, &mut moves);
        let gain = |played| -lead(&STANDARD.after(position, played)) - lead(position);
        moves.into_iter().map(gain).max().unwrap()
    };
    for position in random_positions(&STANDARD, 4, 3) {
        let mut extracted = Extracted::default();
        features.extract(&[position], &mut extracted);
        let turned = STANDARD.after(&position, Move::PASS);
        let expected = format!("gains: {} against {}", best(&position), best(&turned));
        assert_eq!(features.describe(extracted.rows[0] as usize), expected);
    }
}
