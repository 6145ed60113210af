//! Rules, kernels and evaluation against slow twins and published values.

use super::board::Board;
use super::kernel::Kernel;
use super::square::Squares;
use super::stability::Edges;
use super::*;
use crate::*;

/// Every position of `games` random games, finished ones and forced passes included.
pub(super) fn random_positions(seed: u64, games: u64) -> Vec<Position> {
    crate::eval::tests::random_positions(&Reversi, seed, games)
}

/// Boards that no game reaches, with any density of discs.
fn scattered_boards(seed: u64, count: usize) -> Vec<Board> {
    let mut random = Random::new(seed, 0);
    let board = |index: usize| {
        let taken = (0..=index % 4).fold(0, |taken, _| taken | random.word());
        let mover = taken
            & random.word()
            & if index.is_multiple_of(3) {
                random.word()
            } else {
                !0
            };
        Board {
            mover,
            opponent: taken ^ mover,
        }
    };
    (0..count).map(board).collect()
}

fn shape() -> Shape {
    // More than 64 images, and patterns with one, two, four and eight symmetries of their own.
    let patterns = [
        "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",
        "a1 b1 a2 b2 c3",
        "a1 b2 c3 d4 e5 f6 g7 h8",
        "d4 e4 d5 e5",
        "b1 c2 d3",
        "a3 b3 c3 d3",
        "b2 c2 d2",
        "c1 d1 c4",
        "a4 b4 c4 d4",
        "a2 h3",
        "c3 f3",
        // More than 16 marked images, one of them on the squares of a plain pattern.
        "marked a1 b1 c1 a2 b2 a3",
        "marked b1 c2 d3",
        "marked d4 e4 d5 e5",
        "marked a1 b1 c1 e3",
    ];
    Shape::new(
        &patterns,
        &["parity", "mobility", "frontier", "stability"],
        6,
    )
}

pub(super) fn random_tables(seed: u64) -> Weights {
    crate::eval::tests::random_tables(&Reversi, shape(), seed)
}

pub(super) fn random_net(width: usize, hidden: usize) -> Weights {
    crate::eval::tests::random_net(&Reversi, shape(), width, hidden)
}

fn slow_flips(board: Board, square: Square) -> u64 {
    let mut flips = 0;
    for (across, along) in [
        (1, 0),
        (-1, 0),
        (0, 1),
        (0, -1),
        (1, 1),
        (1, -1),
        (-1, 1),
        (-1, -1),
    ] {
        let step = |from: &Square| {
            Square::at(
                from.column().wrapping_add_signed(across),
                from.row().wrapping_add_signed(along),
            )
        };
        let ray: Vec<u64> = std::iter::successors(step(&square), step)
            .map(Square::bit)
            .collect();
        let run = ray
            .iter()
            .take_while(|&&bit| bit & board.opponent != 0)
            .count();
        if ray.get(run).is_some_and(|&bit| bit & board.mover != 0) {
            flips |= ray[..run].iter().sum::<u64>();
        }
    }
    flips
}

fn check_kernel<K: Kernel>(kernel: K) {
    for board in random_positions(1, 50)
        .iter()
        .map(|position| position.board)
        .chain(scattered_boards(2, 3000))
    {
        let mut moves = 0;
        for square in Squares(board.empty_squares()) {
            let flips = slow_flips(board, square);
            assert_eq!(kernel.flips(board, square), flips, "{board:?} {square}");
            moves |= if flips == 0 { 0 } else { square.bit() };
            let full = Board {
                mover: board.mover,
                opponent: !board.mover ^ square.bit(),
            };
            assert_eq!(
                kernel.last_flips(full.mover, square),
                slow_flips(full, square).count_ones() as i32,
                "{full:?} {square}"
            );
            assert_eq!(
                kernel.last_flips(!full.mover, square),
                slow_flips(full.passed(), square).count_ones() as i32,
                "{full:?} {square}"
            );
        }
        assert_eq!(kernel.moves(board), moves, "{board:?}");
    }
    let features = Reversi.features(&shape()).unwrap();
    assert_eq!(features.patterns.blocks.len(), 2);
    assert!(!features.patterns.marked_blocks.is_empty());
    for board in scattered_boards(3, 500) {
        // No square is in both of the first two planes, so each digit is below 6.
        let planes = [board.mover, board.opponent, board.mover.rotate_left(9)];
        for block in &features.patterns.marked_blocks {
            assert_eq!(kernel.marked_indices(block, planes), block.indices(planes));
        }
        for (square, block) in
            Squares(kernel.moves(board)).zip(features.patterns.blocks.iter().cycle())
        {
            let flips = kernel.flips(board, square);
            assert_eq!(
                kernel.advance(&block.indices(board), &block.steps, square, flips),
                block.indices(board.after(square, flips))
            );
        }
    }
}

#[test]
fn all_kernels_match_the_slow_twins() {
    with_each_cpu!(cpu => check_kernel(cpu));
}

#[test]
fn perft_gives_the_published_counts() {
    let counts = [
        1, 4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288, 24_571_284,
    ];
    assert_eq!(
        (0..=10)
            .map(|depth| perft(&Reversi, &Reversi.start(), depth))
            .collect::<Vec<_>>(),
        counts
    );
}

#[test]
fn known_games_and_boards_follow_the_rules() {
    let wipeout = Reversi.parse_position("d3c3b3d2e1d6d7e3f4").unwrap();
    assert_eq!(
        (Reversi.to_move(&wipeout), Reversi.result(&wipeout)),
        (Color::White, Some(-64))
    );
    let passed = Reversi.parse_position("c4c3e6b4a4a5b2a3").unwrap();
    assert_eq!(Reversi.to_move(&passed), Color::White);
    assert_eq!(
        Reversi.parse_position("1. C4 c3, 2. e6 b4 3. a4 a5 4. b2 a3 5. pass"),
        Ok(passed)
    );
    let roomy = Reversi
        .parse_position("------X--OOOOXO---XX-XO--OOXO-----OXX----OOX-XO--OO-OXO-----X-X- X")
        .unwrap();
    assert_eq!(Reversi.legal_moves(&roomy).len(), 34);
}

#[test]
fn bad_positions_are_refused_with_the_move_and_the_cause() {
    for (text, message) in [
        (
            "f5d6a1",
            "move 3 (a1) flips no disc; Black can play c3, c4, c5, c6 or c7",
        ),
        (
            "d3d4d5",
            "move 2 (d4) is on an occupied square; White can play c3, c5 or e3",
        ),
        (
            "f5 pass",
            "move 2 (pass) is not forced; White can play d6, f4 or f6",
        ),
        (
            "d3c3b3d2e1d6d7e3f4a1",
            "move 10 (a1) comes after the end of the game",
        ),
        (
            "f5d66",
            "move 2: expected a square from a1 to h8, found \"d66\"",
        ),
        (
            "f5é",
            "move 2: expected a square from a1 to h8, found \"é\"",
        ),
        (
            "----XO X",
            "a board needs 64 squares and the side to move; found 7 letters",
        ),
    ] {
        assert_eq!(Reversi.parse_position(text), Err(Error::new(message)));
    }
}

#[test]
fn stable_discs_are_never_turned() {
    let mut found = 0;
    for pair in random_positions(6, 400)
        .windows(2)
        .filter(|pair| Reversi.result(&pair[0]).is_none())
    {
        let board = pair[0].board;
        let next = pair[1].board;
        let stable = Edges::table().stable_discs(board.passed());
        found += stable.count_ones();
        assert_eq!(stable & !board.opponent, 0);
        assert!(
            Squares(board.empty_squares()).all(|square| slow_flips(board, square) & stable == 0),
            "{board:?}"
        );
        assert_eq!(stable & !Edges::table().stable_discs(next), 0, "{board:?}");
    }
    assert!(found > 10_000, "{found}");
}

fn slow_score(weights: &Weights, features: &ReversiFeatures, position: &Position) -> f32 {
    crate::eval::tests::slow_score(&Reversi, weights, features, position).clamp(-8191, 8191) as f32
        / 128.0
}

#[test]
fn evaluation_matches_the_trainers_rows_on_all_kernels_and_all_images() {
    for weights in [
        hand_weights(),
        random_tables(1),
        random_net(32, 16),
        random_net(96, 48),
    ] {
        let evaluator = Reversi.evaluator(&weights).unwrap();
        let features = Reversi.features(&weights.shape).unwrap();
        for position in random_positions(7, 8)
            .iter()
            .filter(|position| Reversi.result(position).is_none())
        {
            let expected = slow_score(&weights, &features, position);
            with_each_cpu!(cpu => assert_eq!(evaluator.0.score_afresh(cpu, position.board) as f32 / 128.0, expected));
            for symmetry in 0..8 {
                assert_eq!(
                    evaluator.evaluate(&Reversi.transform(position, symmetry)),
                    expected,
                    "{position:?} {symmetry}"
                );
            }
        }
    }
}

#[test]
fn mirrored_configurations_share_a_row() {
    for (pattern, rows) in [
        ("a1 b1 a2 b2 c1 a3 c2 b3 c3", 10_206),
        ("a2 b2 c2 d2 e2 f2 g2 h2", 3321),
        ("d4 e4 d5 e5", 21),
        ("a1 b1 c1", 27),
        ("marked a1 b1 c1", 216),
        ("marked b1 c1 d1 e1 f1 g1", 216 * 217 / 2),
    ] {
        assert_eq!(
            Reversi
                .features(&Shape::new(&[pattern], &[], 1))
                .unwrap()
                .rows(),
            rows,
            "{pattern}"
        );
    }
}

#[test]
fn a_marked_square_says_who_can_play_there() {
    let features = Reversi.features(&shape()).unwrap();
    let mut extracted = Extracted::default();
    for position in random_positions(11, 5) {
        let board = position.board;
        let digit = |square: Square| {
            let can_play = |board: Board| usize::from(slow_flips(board, square) != 0);
            match (board.mover & square.bit(), board.opponent & square.bit()) {
                (0, 0) => can_play(board) + 2 * can_play(board.passed()),
                (_, 0) => 4,
                _ => 5,
            }
        };
        let mut expected = Vec::new();
        for (index, pattern) in features.patterns().iter().enumerate() {
            for image in pattern.images.iter().filter(|_| pattern.is_marked) {
                let number = image
                    .iter()
                    .rfold(0, |higher, &square| 6 * higher + digit(square));
                expected.push(features.pattern_rows(index)[number]);
            }
        }
        features.extract(&[position], &mut extracted);
        extracted
            .rows
            .retain(|&row| features.describe(row as usize).starts_with("marked "));
        assert_eq!(extracted.rows, expected, "{position:?}");
    }
}

#[test]
fn a_long_marked_pattern_is_refused() {
    let shape = Shape::new(&["marked a1 b1 c1 d1 e1 f1 g1"], &[], 1);
    let message = Reversi.features(&shape).err().unwrap().to_string();
    assert!(
        message.ends_with("it has 7 squares; a marked pattern has 1 to 6"),
        "{message}"
    );
}

#[test]
fn thirteen_stages_are_buros() {
    let features = Reversi.features(&Shape::new(&["a1"], &[], 13)).unwrap();
    assert_eq!(
        [0, 11, 12, 15, 16, 55, 56, 60].map(|ply| features.stage(ply)),
        [0, 0, 1, 1, 2, 11, 12, 12]
    );
}

#[test]
fn weights_survive_their_sections_and_cut_ones_are_refused() {
    for mut weights in [random_tables(2), random_net(32, 16)] {
        weights.pruning = Some(ErrorModel {
            coefficients: [0.5, -1.0, 2.0, 0.0, 1.5, 0.25, -0.75, 3.0],
        });
        let sections = weights.to_sections();
        assert_eq!(Weights::from_sections(&sections).as_ref(), Ok(&weights));
        for index in 0..sections.len() {
            let mut cut = sections.clone();
            cut[index].1.pop();
            assert_eq!(
                Weights::from_sections(&cut),
                Err(Error::new(format!(
                    "the {} section is malformed",
                    cut[index].0
                )))
            );
        }
    }
}

#[test]
fn weights_that_do_not_fit_are_refused() {
    let refusal = |stage: Vec<i16>| {
        let weights = Weights::new(
            Shape::new(&["a1"], &[], 1),
            Values::Tables(Tables {
                steps: 1,
                stages: vec![stage],
            }),
        );
        Reversi
            .evaluator(&weights)
            .err()
            .map(|error| error.to_string())
    };
    assert_eq!(refusal(vec![-256, 0, 255]), None);
    assert_eq!(
        refusal(vec![0, 0, 256]).unwrap(),
        "the array weights is too large: 256 discs do not fit the engine's 16 bits"
    );
    assert_eq!(
        refusal(vec![0, 0]).unwrap(),
        "the weights do not fit their shape of 3 rows and 1 stages"
    );
}
