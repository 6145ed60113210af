//! Rules and terms against slow twins and published values.

use super::board::Squares;
use super::terms::{FIRST_ROWS, TERMS, Term, Terms};
use super::*;
use crate::eval::tests::*;
use crate::platform::cpu::Portable;
use crate::*;

#[test]
fn perft_gives_the_published_counts() {
    for (size, counts) in [
        (8, [1232, 1_331_198, 1_358_441_750]),
        (10, [2176, 4_307_152, 8_350_439_170]),
    ] {
        let game = Amazons::new(size).unwrap();
        assert_eq!(
            [1, 2, 3].map(|depth| perft(&game, &game.start(), depth)),
            counts
        );
    }
}

#[test]
fn the_arrow_may_cross_or_land_on_the_square_just_left() {
    let game = Amazons::new(10).unwrap();
    assert_eq!(game.to_move(&game.start()), Color::White);
    for moves in ["d1-d7/d1", "a4-a5/a2", "1 d1d7(g7) a7b7(a7)", "D1 D7 G7"] {
        assert!(game.parse_position(moves).is_ok(), "{moves}");
    }
    for (moves, cause) in [
        (
            "d10-d9/d8",
            "move 1 (d10-d9/d8) starts on d10, where White has no amazon",
        ),
        (
            "a4-a8/a9",
            "move 1 (a4-a8/a9) has no free line from a4 to a8",
        ),
        (
            "d1-d7/g7 a7-b7/e7",
            "move 2 (a7-b7/e7) has no free line for the arrow from b7 to e7",
        ),
        (
            "d1-d11/g7",
            "move 1: expected squares of the 10x10 board, found \"d1-d11/g7\"",
        ),
    ] {
        assert_eq!(game.parse_position(moves), Err(Error::new(cause)));
    }
}

/// The rows before those of the amazons, square by square from the board's text.
fn slow_terms(game: &Amazons, position: &Position) -> Vec<i32> {
    const FAR: i32 = 1000;
    let size = game.size() as i32;
    let cells = game.board_text(position).into_bytes();
    let squares = || (0..size).flat_map(move |y| (0..size).map(move |x| (x, y)));
    let at = |(x, y): (i32, i32)| {
        if x.min(y) < 0 || x.max(y) >= size {
            b'#'
        } else {
            cells[(y * size + x) as usize]
        }
    };
    let slides = |(x, y): (i32, i32), longest: i32| -> Vec<((i32, i32), i32)> {
        let ray = |way: i32| {
            (1..=longest).map(move |steps| {
                (
                    (x + steps * (way % 3 - 1), y + steps * (way / 3 - 1)),
                    steps,
                )
            })
        };
        [0, 1, 2, 3, 5, 6, 7, 8]
            .into_iter()
            .flat_map(|way| ray(way).take_while(|slide| at(slide.0) == b'-'))
            .collect()
    };
    let amazons = [position.to_move, !position.to_move].map(|color| {
        squares()
            .filter(|&square| at(square) == color.letter() as u8)
            .collect::<Vec<_>>()
    });
    let distances = |side: usize, longest: i32| {
        let mut found: Vec<_> = amazons[side].iter().map(|&square| (square, 0)).collect();
        for next in 0.. {
            let Some(&(from, distance)) = found.get(next) else {
                break;
            };
            let new: Vec<_> = slides(from, longest)
                .into_iter()
                .filter(|slide| found.iter().all(|old| old.0 != slide.0))
                .collect();
            found.extend(new.iter().map(|slide| (slide.0, distance + 1)));
        }
        move |square| {
            found
                .iter()
                .find(|old| old.0 == square)
                .map_or(FAR, |old| old.1)
        }
    };
    let [queen, king] = [size, 1].map(|longest| [0, 1].map(|side| distances(side, longest)));
    let mut values = vec![0; FIRST_ROWS[Term::Amazons as usize]];
    let first = |term: Term| FIRST_ROWS[term as usize];
    for square in squares()
        .filter(|&square| at(square) == b'-' && queen[0](square).min(queen[1](square)) < FAR)
    {
        let [q, k] = [&queen, &king].map(|distance| [distance[0](square), distance[1](square)]);
        values[first(Term::Queen)] += 128 * (q[1] - q[0]).signum();
        values[first(Term::King)] += 128 * (k[1] - k[0]).signum();
        values[first(Term::QueenCloseness)] += (256 >> q[0].min(9)) - (256 >> q[1].min(9));
        values[first(Term::KingCloseness)] += 128 * (k[1] - k[0]).clamp(-6, 6);
        values[first(Term::Ties)] += 128 * i32::from(q[0] == q[1]);
        values[first(Term::Ties) + 1] += 128 * i32::from(k[0] == k[1]);
        let [own, other] = q.map(|distance| {
            if distance == FAR {
                3
            } else {
                distance.min(3) as usize - 1
            }
        });
        values[first(Term::Distances) + 4 * own + other] += 128;
        for side in (0..2).filter(|_| own.max(other) < 3) {
            let lead = k[1 - side] - k[side];
            let is_first = q[side] < q[1 - side];
            for (index, holds) in [lead > 0 && is_first, lead > 1, lead > 1 && is_first]
                .into_iter()
                .enumerate()
            {
                values[first(Term::Leads) + 3 * side + index] += 128 * i32::from(holds);
            }
        }
    }
    for (side, sign) in [(0, 1), (1, -1)] {
        let reached: Vec<_> = amazons[side]
            .iter()
            .flat_map(|&amazon| slides(amazon, size))
            .collect();
        for steps in 1..size {
            let is_near = |&(x, y): &(i32, i32)| {
                reached.iter().any(|&((to_x, to_y), own)| {
                    own == steps && (to_x - x).abs().max((to_y - y).abs()) <= 1
                })
            };
            let room = squares()
                .filter(|&square| at(square) == b'-')
                .filter(is_near)
                .count() as i32;
            values[first(Term::Mobility)] += sign * room * (128.0 / steps as f32).round() as i32;
        }
        for &amazon in &amazons[side] {
            let room: f64 = slides(amazon, size)
                .iter()
                .map(|&(to, steps)| slides(to, 1).len() as f64 / f64::from(steps))
                .sum();
            values[first(Term::Confinement)] -= sign * (12_800.0 / (10.0 + room) + 1e-9) as i32;
        }
    }
    values[0] = 1024;
    values[first(Term::KingCloseness)] /= 6;
    values[first(Term::Mobility)] /= 4;
    values
}

#[test]
fn the_terms_equal_their_square_by_square_twins_on_all_kernels_and_all_images() {
    let terms = Terms([true; TERMS.len()]);
    for game in [8, 10].map(|size| Amazons::new(size).unwrap()) {
        for (position, symmetry) in random_positions(&game, 1, 8).iter().zip((0..8).cycle()) {
            let mut portable = vec![0; FIRST_ROWS[TERMS.len()]];
            let slow = slow_terms(&game, position);
            with_board!(game, game.transform(position, symmetry), board => terms.each(Portable, board, |row, value| portable[row] += value));
            assert_eq!(
                portable[..slow.len()],
                slow,
                "{}",
                game.board_text(position)
            );
            let [roles, blocks] = [Term::Roles, Term::Blocks].map(|term| FIRST_ROWS[term as usize]);
            assert_eq!(portable[slow.len()..roles].iter().sum::<i32>(), 16 * 1024);
            assert_eq!(portable[roles..blocks].iter().sum::<i32>(), 24 * 512);
            with_each_cpu!(cpu => {
                let mut fast = vec![0; portable.len()];
                with_board!(game, position, board => terms.each(cpu, board, |row, value| fast[row] += value));
                assert_eq!(fast, portable, "{}", game.board_text(position));
            });
        }
    }
}

#[test]
fn roles_and_blocks_are_what_their_descriptions_say() {
    let game = Amazons::default();
    // The sides face each other along a corridor.
    let board = format!("X----O{} X", "#".repeat(58));
    let position = game.parse_position(&board).unwrap();
    let features = game
        .features(&Shape::new(&[], &["roles", "blocks"], 1))
        .unwrap();
    let mut extracted = Extracted::default();
    features.extract(&[position], &mut extracted);
    let described: Vec<String> = extracted
        .of(0)
        .map(|(row, _)| features.describe(row as usize))
        .collect();
    let expected = [
        "roles: the mover's front, from 4, 4, 2 and 0",
        "roles: the mover's home, from 1, 0, 0 and 0",
        "roles: the mover's raid, from 2, 1, 4 and 0",
    ];
    assert_eq!(described[..3], expected);
    assert_eq!(
        described[6],
        "blocks: diagonals tied/mine-closed and own-closed"
    );
    // One block for each square of the corridor and for each end.
    assert_eq!(described.len(), 6 + 6);
}

#[test]
fn evaluation_matches_the_trainers_features_on_all_kernels() {
    let game = Amazons::default();
    let shape = Shape::new(&[], &TERMS.map(|term| term.0), 5);
    for weights in [
        random_tables(&game, shape.clone(), 1),
        random_net(&game, shape, 64, 32),
    ] {
        let evaluator = game.evaluator(&weights).unwrap();
        for position in random_positions(&game, 2, 3)
            .iter()
            .filter(|position| position.board.cast::<u64>().can_move())
        {
            let score = slow_score(&game, &weights, &evaluator.0.features, position)
                .clamp(-99 * 128, 99 * 128) as i32;
            with_each_cpu!(cpu => assert_eq!(evaluator.0.score_with(cpu, position.board.cast::<u64>()), score));
            assert_eq!(
                (evaluator.evaluate(position), position.board.mover.len()),
                (score as f32 / 128.0, 4)
            );
        }
    }
}
