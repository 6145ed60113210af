//! Rules, shapes and evaluation against slow twins and known cases.

use super::board::{Board, cell_of};
use super::evaluator::MOST;
use super::shapes::{CODES, LINE_SHAPES, codes, threat};
use super::*;
use crate::eval::tests::*;
use crate::platform::cpu::Portable;
use crate::*;

fn variants() -> [Gomoku; 4] {
    [
        (15, Rule::Freestyle),
        (9, Rule::Standard),
        (20, Rule::Standard),
        (10, Rule::Renju),
    ]
    .map(|(size, rule)| Gomoku::new(size, rule).unwrap())
}

#[test]
fn six_in_a_row_win_only_in_freestyle() {
    for (rule, result) in [(Rule::Freestyle, Some(-100)), (Rule::Standard, None)] {
        let game = Gomoku::new(15, rule).unwrap();
        assert_eq!(
            game.result(
                &game
                    .parse_position("d8 a1 e8 c1 f8 e1 h8 g1 i8 i1 g8")
                    .unwrap()
            ),
            result
        );
        for five in [
            "k15 a1 l15 c1 m15 e1 n15 g1 o15",
            "e1 a9 d2 c9 c3 e9 b4 g9 a5",
            "o1 a9 o2 c9 o3 e9 o4 g9 o5",
        ] {
            assert_eq!(
                game.result(&game.parse_position(five).unwrap()),
                Some(-100),
                "{five}"
            );
        }
        assert_eq!(
            game.result(&game.parse_position("m1 a9 n1 c9 o1 e9 a2 g9 b2").unwrap()),
            None
        );
    }
}

#[test]
fn a_full_board_is_a_draw() {
    let game = Gomoku::default();
    let cells: String = (0..225)
        .map(|point| ['X', 'O'][(point % 15 / 2 + point / 15) % 2])
        .collect();
    let full = game.parse_position(&format!("{cells} O")).unwrap();
    assert_eq!(
        (game.result(&full), game.legal_moves(&full).len()),
        (Some(0), 0)
    );
}

#[test]
fn bad_moves_are_reported_with_their_place() {
    for (moves, cause) in [
        ("h8 h8", "move 2 (h8) is on an occupied point"),
        ("h8 i9 p3", "move 3 (p3) is off the 15x15 board"),
        ("a16", "move 1 (a16) is off the 15x15 board"),
        ("h8 h0", "move 2: expected a point such as h8, found \"h0\""),
    ] {
        assert_eq!(
            Gomoku::default().parse_position(moves),
            Err(Error::new(cause))
        );
    }
}

#[test]
fn lines_get_the_shapes_that_players_call_them() {
    assert_eq!(codes().count(), CODES);
    for (line, freestyle, standard) in [
        ("..x*...", "widest two", "widest two"),
        ("ox*....", "blocked two", "blocked two"),
        ("..xx*..", "wide three", "wide three"),
        (".x.x*..", "open three", "open three"),
        ("oxx*...", "blocked three", "blocked three"),
        ("oxxx*..", "blocked four", "blocked four"),
        (".xxx*..", "open four", "open four"),
        ("x.x*x.x", "open four", "open four"),
        ("x.xxx*.", "open four", "blocked four"),
        ("xx*xxx.", "five", "dead"),
        ("oxx*xo.", "dead", "dead"),
    ] {
        for (rule, expected) in [(Rule::Freestyle, freestyle), (Rule::Standard, standard)] {
            let game = Gomoku::new(15, rule).unwrap();
            let stone = |(x, letter): (usize, char)| {
                Some((
                    Point::at(x + 4, 7)?,
                    Color::from_letter(letter.to_ascii_uppercase())?,
                ))
            };
            let position = game
                .set_up(
                    &line.char_indices().filter_map(stone).collect::<Vec<_>>(),
                    Color::Black,
                )
                .unwrap();
            let cell = cell_of(Point::at(line.find('*').unwrap() + 4, 7).unwrap());
            let mut shapes = codes()
                .nth(Board::new(&game, &position, false).cells[cell].codes[0].into())
                .unwrap()
                .to_vec();
            for _ in 0..3 {
                shapes.remove(
                    shapes
                        .iter()
                        .position(|&shape| LINE_SHAPES[shape].1 == "open one")
                        .unwrap(),
                );
            }
            assert_eq!(LINE_SHAPES[shapes[0]].1, expected, "{line} under {rule:?}");
        }
    }
}

#[test]
fn a_point_is_marked_as_five_just_where_a_stone_wins() {
    for game in variants() {
        for position in random_positions(&game, 1, 10)
            .iter()
            .filter(|position| game.result(position).is_none())
        {
            let board = Board::new(&game, position, false);
            for played in game.legal_moves(position) {
                let wins = game.play(position, played).unwrap().winner == Some(position.to_move);
                assert_eq!(
                    board.threats[board.mover][cell_of(played)] == threat::FIVE,
                    wins,
                    "{} {played}",
                    game.board_text(position)
                );
            }
        }
    }
}

#[test]
fn incremental_shapes_and_sums_equal_recomputed_ones() {
    let shape = |terms: &[&str]| Shape::new(&[], terms, 1);
    let terms = [
        &["points", "threats"][..],
        &["stones", "points", "threats"],
        &["stones"],
        &["points", "regions", "white"],
    ];
    for (game, terms) in variants().into_iter().zip(terms) {
        let mut with_lines = terms.to_vec();
        with_lines.retain(|&term| term != "regions");
        with_lines.push("lines");
        for weights in [
            random_tables(&game, shape(terms), 1),
            random_net(&game, shape(terms), 64, 16),
            random_layers(
                &game,
                &shape(&with_lines),
                &["local 32", "districts", "dense 16", "value"],
            ),
        ] {
            let model = game.evaluator(&weights).unwrap().0;
            let mut random = Random::new(2, 0);
            let mut board = model.features.board(&game.start());
            let mut line = Line::new(game.start());
            let mut sums = model.sums(&board);
            for step in 0..600 {
                // All legal moves, so that the edges get their share.
                match random
                    .pick(&game.legal_moves(line.end()))
                    .filter(|_| line.moves().is_empty() || random.below(5) > 1)
                {
                    Some(&played) if line.push(&game, played) => {
                        board.play(cell_of(played));
                    }
                    _ => {
                        line.truncate(line.moves().len() - 1);
                        board.take_back();
                        sums.retreat(&board);
                    }
                }
                let fresh = model.features.board(line.end());
                let text = game.board_text(line.end());
                assert!(board.cells == fresh.cells, "{text}");
                assert!(board.threats == fresh.threats, "{text}");
                for kind in threat::THREE..=threat::FIVE {
                    let counts = |board: &Board| [board.count(0, kind), board.count(1, kind)];
                    assert_eq!(counts(&board), counts(&fresh), "{text}");
                }
                assert!(board.crowding == fresh.crowding, "{text}");
                assert_eq!(
                    (board.hash, board.taken, board.can_make_four(0)),
                    (fresh.hash, fresh.taken, fresh.can_make_four(0))
                );
                // The sums are then several moves behind.
                if step % 10 % 3 == 2 {
                    continue;
                }
                let score = model.score(&mut sums, &board);
                assert_eq!(
                    [
                        model.score(&mut model.sums(&fresh), &fresh),
                        model.score_with(Portable, &mut sums, &board)
                    ],
                    [score; 2],
                    "{text}"
                );
                if step % 10 == 0 {
                    assert_eq!(
                        slow_score(&game, &weights, &model.features, line.end())
                            .clamp((-MOST).into(), MOST.into()),
                        score.into()
                    );
                }
            }
        }
    }
}

#[test]
fn the_policy_head_reads_each_moves_own_point() {
    let game = Gomoku::new(9, Rule::Renju).unwrap();
    let shape = Shape::new(&[], &["points", "threats", "white", "lines"], 1);
    let weights = random_layers(
        &game,
        &shape,
        &["embeddings 32", "local 64", "policy 16", "value"],
    );
    let network = weights.values.network().unwrap();
    let evaluator = game.evaluator(&weights).unwrap();
    let features = &evaluator.0.features;
    let mut lessons = Lessons::default();
    let mut extracted = Extracted::default();
    let mut checked = 0;
    for position in random_positions(&game, 5, 1).into_iter().take(12) {
        let policy = evaluator.policy(&position);
        features.lessons(
            &[position],
            &[policy.first().map(|choice| choice.0)],
            &mut lessons,
        );
        features.extract(&[position], &mut extracted);
        let seen: Vec<_> = extracted.in_regions(0).collect();
        let moment = network::Moment {
            stage: 0,
            ply: game.ply(&position),
        };
        for (index, rows) in lessons.alternatives.iter().enumerate() {
            let region = lessons.runs[lessons.points[index].unwrap() as usize].region;
            let expected =
                network::tests::by_definition(network, moment, &seen, rows, region as u16).1;
            assert_eq!(policy[index].1 * 128.0, expected as f32);
            checked += 1;
        }
    }
    assert!(checked > 100, "{checked}");
}

#[test]
fn a_line_is_named_by_its_stones_and_empty_space_has_no_row() {
    let game = Gomoku::default();
    let features = game.features(&Shape::new(&[], &["lines"], 1)).unwrap();
    let names = |moves: &str| -> Vec<String> {
        let mut extracted = Extracted::default();
        features.extract(&[game.parse_position(moves).unwrap()], &mut extracted);
        extracted
            .of(0)
            .map(|(row, _)| features.describe(row as usize))
            .collect()
    };
    assert!(names("").is_empty());
    let seen = names("b8 c8 e8");
    assert!(seen.contains(&"lines: ...o[.]xo.#".to_string()), "{seen:?}");
    let all: std::collections::HashSet<String> = (0..features.rows())
        .map(|row| features.describe(row))
        .collect();
    assert_eq!(all.len(), features.rows());
}

#[test]
fn the_hand_weights_give_each_shape_its_score() {
    let game = Gomoku::default();
    let evaluator = Gomoku::default().evaluator(&hand_weights()).unwrap();
    // Each stone is also an open one on its three other lines.
    for (moves, score) in [
        ("h8", 4),
        ("h8 i8", 8 + 6),
        ("g8 h8 i8", 30 + 9),
        ("g8 h8 i8 j8", 500 + 12),
    ] {
        let stones: Vec<_> = game
            .parse_moves(moves)
            .unwrap()
            .into_iter()
            .map(|point| (point, Color::Black))
            .collect();
        assert_eq!(
            evaluator.evaluate(&game.set_up(&stones, Color::White).unwrap()),
            -(score as f32 / 4.0).min(99.0),
            "{moves}"
        );
    }
}

/// Rows of a board from its top left corner, with * for Black's move.
fn diagram(rows: &str) -> (Gomoku, Position, Point) {
    let game = Gomoku::new(15, Rule::Renju).unwrap();
    let cells = rows
        .split(' ')
        .enumerate()
        .flat_map(|(y, row)| row.char_indices().map(move |(x, letter)| (x, y, letter)));
    let cells: Vec<_> = cells
        .map(|(x, y, letter)| {
            (
                Point::at(x + 2, y + 2).unwrap(),
                letter.to_ascii_uppercase(),
            )
        })
        .collect();
    let stones: Vec<_> = cells
        .iter()
        .filter_map(|cell| {
            Some((
                cell.0,
                Color::from_letter(cell.1).filter(|_| cell.1 != '*')?,
            ))
        })
        .collect();
    (
        game,
        game.set_up(&stones, Color::Black).unwrap(),
        cells.iter().find(|cell| cell.1 == '*').unwrap().0,
    )
}

#[test]
fn renju_forbids_black_overlines_and_double_fours_and_threes_unless_they_make_five() {
    for (rows, result) in [
        ("xxx*xx", Some(100)),
        ("x.x*x.x", Some(100)),
        ("xx.*x.xx", Some(100)),
        ("*xxx x x x", Some(100)),
        ("*xx x x", Some(100)),
        ("*x.x . x x", Some(100)),
        ("*xxx x x", None),
        ("*xxo x x", None),
        // Either way to an open four would leave an overline as a way to five.
        ("x..*xx..x ...x ...x", None),
        ("*xxxx x x x", Some(-100)),
        ("*xxxx xx x.x", Some(-100)),
        // The row's only way to an open four is two fours, so the row is no three.
        ("*x.x x.x x.x ..x ..o", None),
    ] {
        let (game, position, played) = diagram(rows);
        let after = game.play(&position, played).unwrap();
        assert_eq!(
            (game.result(&after), game.is_foul(&position, played)),
            (result, result == Some(100)),
            "{rows}"
        );
        assert_eq!(game.parse_position(&game.board_text(&after)), Ok(after));
    }
    let game = Gomoku::new(15, Rule::Renju).unwrap();
    assert_eq!(
        game.result(
            &game
                .parse_position("a15 d8 a1 e8 c1 f8 e1 h8 g1 i8 i1 g8")
                .unwrap()
        ),
        Some(-100)
    );
}

#[test]
fn the_search_sees_just_the_fouls_of_the_rules_and_takes_none_for_a_strong_threat() {
    let game = Gomoku::new(9, Rule::Renju).unwrap();
    let mut fouls = 0;
    for position in random_positions(&game, 4, 150)
        .iter()
        .filter(|position| game.result(position).is_none())
    {
        let board = Board::new(&game, position, false);
        for played in game.legal_moves(position) {
            let is_foul = game.is_foul(position, played);
            assert_eq!(
                board.is_foul(cell_of(played)),
                is_foul,
                "{} {played}",
                game.board_text(position)
            );
            assert!(!is_foul || board.threats[0][cell_of(played)] <= threat::FOUR);
            fouls += usize::from(is_foul);
        }
    }
    assert!(fouls > 300, "{fouls}");
}

#[test]
fn the_shortcuts_for_many_moves_and_for_lessons_agree_with_the_plain_ways() {
    let terms = ["points", "stones", "threats", "regions", "white"];
    for (size, rule) in [
        (15, Rule::Renju),
        (20, Rule::Freestyle),
        (7, Rule::Standard),
    ] {
        let game = Gomoku::new(size, rule).unwrap();
        let weights = random_net(&game, Shape::new(&[], &terms, 1), 64, 16);
        let evaluator = game.evaluator(&weights).unwrap();
        let features = &evaluator.0.features;
        let mut random = Random::new(3, 0);
        let mut position = game.start();
        let mut lessons = crate::Lessons::default();
        let mut decisions = 0;
        while let Some(&played) = random.pick(&game.opening_moves(&position)) {
            let points: Vec<Point> = game.points().step_by(3).collect();
            let after = |&point: &Point| Some(evaluator.evaluate(&game.play(&position, point)?));
            let plain: Vec<_> = points.iter().map(after).collect();
            assert_eq!(evaluator.evaluate_moves(&game, &position, &points), plain);

            features.lessons(&[position; 2], &[None, Some(played)], &mut lessons);
            let mut plain = crate::Lessons::default();
            for decision in features.decisions(&position, played) {
                plain.add_decision(1, &decision);
            }
            assert_eq!(lessons.decisions, plain.decisions);
            assert_eq!(lessons.alternatives, plain.alternatives);
            decisions += plain.decisions.len();
            position = game.play(&position, played).unwrap();
        }
        assert!(decisions > 5, "{decisions}");
    }
}

#[test]
fn the_swap_changes_the_stones_sides_once_and_only_after_the_third() {
    let game = Gomoku::with_swap(15).unwrap();
    assert_eq!(
        check_conformance(&Gomoku::with_swap(6).unwrap(), &hand_weights().shape),
        Ok(())
    );
    let swapped = game.parse_position("h8 a1 i8 swap").unwrap();
    let board = game.board_text(&swapped);
    assert_eq!(
        (&board[..1], &board[112..114], &board[225..]),
        ("X", "OO", " X")
    );
    assert_eq!(game.count_moves(&swapped), 222);
    for wrong in ["h8 swap", "h8 a1 i8 swap swap", "h8 a1 i8 a2 j8 swap"] {
        assert!(
            game.parse_position(wrong)
                .unwrap_err()
                .to_string()
                .contains("only for White")
        );
    }
    assert!(Gomoku::default().parse_position("h8 a1 i8 swap").is_err());
}

#[test]
fn white_swaps_just_when_it_is_behind_and_black_opens_level() {
    let game = Gomoku::with_swap(15).unwrap();
    let evaluator = game.evaluator(&hand_weights()).unwrap();
    let mut searcher = game
        .searcher(&evaluator, &SearchOptions::default())
        .unwrap();
    let mut search =
        |moves| searcher.search(&game.parse_position(moves).unwrap(), &Limits::depth(5));
    let strong = search("h8 a1 i8");
    assert_eq!(strong.best, Some(Point::SWAP));
    assert!(strong.score > 0.0, "{strong:?}");
    assert_ne!(search("a1 h8 o15").best, Some(Point::SWAP));
    let level = search("h8 i9");
    assert!(
        level.score.abs() < strong.score / 4.0,
        "{level:?} {strong:?}"
    );
}
