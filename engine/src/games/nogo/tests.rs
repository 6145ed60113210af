//! The bitboards against a slow twin that floods an array of letters.

use super::rules::GRID;
use super::*;
use crate::eval::tests::random_positions;
use crate::*;
use std::collections::HashMap;

/// The 81 letters of a board in text, and the mover's.
#[derive(Clone)]
struct Slow {
    cells: Vec<u8>,
    mover: u8,
}

fn beside(x: i32, y: i32) -> [(i32, i32); 4] {
    [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
}

fn all_points() -> impl Iterator<Item = (i32, i32)> {
    (0..81).map(|cell| (cell % 9, cell / 9))
}

impl Slow {
    fn of(position: &Position) -> Slow {
        let text = NoGo.board_text(position).into_bytes();
        Slow {
            cells: text[..81].to_vec(),
            mover: text[82],
        }
    }

    fn at(&self, (x, y): (i32, i32)) -> u8 {
        if (0..9).contains(&x) && (0..9).contains(&y) {
            self.cells[(9 * y + x) as usize]
        } else {
            b'#'
        }
    }

    fn passed(&self) -> Slow {
        Slow {
            cells: self.cells.clone(),
            mover: b'X' + b'O' - self.mover,
        }
    }

    fn liberties(&self, stone: (i32, i32)) -> usize {
        let mut seen = vec![stone];
        let mut next = 0;
        while let Some(&(x, y)) = seen.get(next) {
            next += 1;
            for point in beside(x, y).into_iter().filter(|_| self.at((x, y)) != b'-') {
                if [b'-', self.at(stone)].contains(&self.at(point)) && !seen.contains(&point) {
                    seen.push(point);
                }
            }
        }
        seen.iter().filter(|&&point| self.at(point) == b'-').count()
    }

    /// After a move, every chain of either colour still has a liberty.
    fn play(&self, (x, y): (i32, i32)) -> Option<Slow> {
        let mut next = self.passed();
        next.cells[(9 * y + x) as usize] = self.mover;
        let breathes = |point| next.at(point) == b'-' || next.liberties(point) > 0;
        (self.at((x, y)) == b'-' && all_points().all(breathes)).then_some(next)
    }

    fn perft(&self, depth: u32) -> u64 {
        let children = || all_points().filter_map(|point| self.play(point));
        if depth == 0 {
            1
        } else {
            children()
                .map(|next| next.perft(depth - 1))
                .sum::<u64>()
                .max(1)
        }
    }

    fn state(&self, point: (i32, i32)) -> String {
        match self.at(point) {
            b'#' => "edge".to_string(),
            b'-' => {
                let open = |slow: &Slow| usize::from(slow.play(point).is_some());
                ["dead", "mine", "theirs", "shared"][open(self) + 2 * open(&self.passed())]
                    .to_string()
            }
            stone => {
                let side = if stone == self.mover { "own" } else { "other" };
                format!(
                    "{side}{}",
                    ["1", "2", "3+"][self.liberties(point).min(3) - 1]
                )
            }
        }
    }
}

#[test]
fn the_move_paths_are_those_of_a_flood_fill() {
    let counts: Vec<u64> = (1..=4)
        .map(|depth| perft(&NoGo, &NoGo.start(), depth))
        .collect();
    assert_eq!(counts, [81, 6480, 511_912, 39_927_264]);
    assert_eq!(Slow::of(&NoGo.start()).perft(3), counts[2]);
    for position in random_positions(&NoGo, 1, 4)
        .iter()
        .filter(|position| position.ply == 60)
    {
        assert_eq!(
            perft(&NoGo, position, 3),
            Slow::of(position).perft(3),
            "{}",
            NoGo.board_text(position)
        );
    }
}

#[test]
fn legal_moves_match_the_slow_twin_and_liberties_kept_up_match_fresh_ones() {
    for position in random_positions(&NoGo, 2, 10) {
        let slow = Slow::of(&position);
        let legal = all_points().filter(|&point| slow.play(point).is_some());
        let legal: Vec<GridPoint> = legal
            .map(|(x, y)| GRID.point(x as usize, y as usize).unwrap())
            .collect();
        assert_eq!(
            NoGo.legal_moves(&position),
            legal,
            "{}",
            NoGo.board_text(&position)
        );
        assert_eq!(Position::new(position.stones), Ok(position));
    }
}

/// A feature's words in a fixed order, within and between its pairs.
fn in_order(kind: &str, pairs: [[&str; 2]; 2]) -> String {
    let mut pairs = pairs.map(|[one, other]| format!("{}-{}", one.min(other), one.max(other)));
    pairs.sort();
    format!("{kind} {}", pairs.join(" "))
}

#[test]
fn the_features_are_what_their_descriptions_say() {
    let features = NoGo
        .features(&Shape::new(&[], &["crosses", "blocks", "counts"], 1))
        .unwrap();
    for position in random_positions(&NoGo, 3, 3) {
        let slow = Slow::of(&position);
        let states: HashMap<_, _> = all_points()
            .map(|point| (point, slow.state(point)))
            .collect();
        let state = |point| states.get(&point).map_or("edge", String::as_str);
        let is_live = |point| ["mine", "theirs", "shared"].contains(&state(point));
        let mut expected = Vec::new();
        for (x, y) in all_points() {
            let [left, right, up, down] = beside(x, y).map(state);
            expected.extend(
                is_live((x, y)).then(|| in_order(state((x, y)), [[left, right], [up, down]])),
            );
            let block = [(x, y), (x + 1, y + 1), (x + 1, y), (x, y + 1)];
            let [a, b, c, d] = block.map(state);
            expected.extend(
                (x < 8 && y < 8 && block.into_iter().any(is_live))
                    .then(|| in_order("diagonals", [[a, b], [c, d]])),
            );
        }
        let mut extracted = Extracted::default();
        features.extract(&[position], &mut extracted);
        let mut described: Vec<String> = extracted
            .of(0)
            .map(|(row, _)| features.describe(row as usize))
            .collect();
        let counts = described.pop().unwrap();
        let reordered = |text: &String| {
            let words: Vec<&str> = text.split([' ', '-']).collect();
            let [.., a, b, "and", c, d] = words[..] else {
                panic!("{text}")
            };
            in_order(words[1], [[a, b], [c, d]])
        };
        let mut found: Vec<String> = described.iter().map(reordered).collect();
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{}", NoGo.board_text(&position));

        let count = |name: &str| states.values().filter(|state| *state == name).count() as i32;
        let words: Vec<&str> = counts.split([' ', '/']).collect();
        assert_eq!(
            words[1],
            format!("{:+}", (count("mine") - count("theirs")).clamp(-8, 8))
        );
        assert!(
            words[3..].contains(&count("shared").to_string().as_str()),
            "{counts}"
        );
    }
}

#[test]
fn groups_and_the_margin_are_what_their_descriptions_say() {
    let shape = Shape::new(&[], &["groups", "margin"], 1);
    let features = NoGo.features(&shape).unwrap();
    for position in random_positions(&NoGo, 4, 4) {
        let slow = Slow::of(&position);
        let states: HashMap<_, _> = all_points()
            .map(|point| (point, slow.state(point)))
            .collect();
        let state = |point| states.get(&point).map_or("edge", String::as_str);
        let mut expected = Vec::new();
        let mut margin = 0;
        let mut seen = Vec::new();
        for (sign, stone, own, other) in [
            (1, "own", "mine", "theirs"),
            (-1, "other", "theirs", "mine"),
        ] {
            for seed in all_points().filter(|&point| state(point) == own) {
                if seen.contains(&seed) {
                    continue;
                }
                let mut group = vec![seed];
                let mut touched = vec![seed];
                while let Some((x, y)) = group.pop() {
                    for next in beside(x, y) {
                        if !touched.contains(&next) {
                            touched.push(next);
                            group.extend(
                                (state(next) == own || state(next).starts_with(stone))
                                    .then_some(next),
                            );
                        }
                    }
                }
                let count = |name: &str| {
                    touched
                        .iter()
                        .filter(|&&point| state(point) == name)
                        .count()
                };
                let up_to = |name: &str, most: usize| match count(name) {
                    count if count < most => format!("{count} {name}"),
                    _ => format!("{most}+ {name}"),
                };
                let [points, dead, foreign, shared] = [
                    up_to(own, 6),
                    up_to("dead", 1),
                    up_to(other, 2),
                    up_to("shared", 6),
                ];
                expected.push(format!(
                    "groups: {points} beside {dead}, {foreign} and {shared}"
                ));
                margin += sign * (count(own) + count("dead").min(1) - 1) as i32;
                seen.extend(touched.into_iter().filter(|&point| state(point) == own));
            }
        }
        let mut extracted = Extracted::default();
        features.extract(&[position], &mut extracted);
        let mut found: Vec<String> = extracted
            .of(0)
            .map(|(row, _)| features.describe(row as usize))
            .collect();
        let last = found.pop().unwrap();
        assert!(
            last.starts_with(&format!("margin: {:+} ", margin.clamp(-8, 8))),
            "{last}"
        );
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{}", NoGo.board_text(&position));
    }
}

#[test]
fn an_illegal_move_or_board_is_refused_with_its_cause() {
    let surrounded = format!("OX{0}X{0}-{1} X", "-".repeat(7), "-".repeat(63));
    for (text, message) in [
        ("a2 a1 b1", "move 3 (b1) would capture"),
        (
            "a2 e5 b1 a1",
            "move 4 (a1) would leave its own chain no liberty",
        ),
        ("e5 E5", "move 2 (e5) is on an occupied point"),
        (
            "e5 i5",
            "move 2: expected a point from a1 to j9, with no column i, found \"i5\"",
        ),
        (
            "a10",
            "move 1: expected a point from a1 to j9, with no column i, found \"a10\"",
        ),
        (&surrounded, "the stone on a9 has no liberty"),
    ] {
        assert_eq!(NoGo.parse_position(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn the_centre_is_accepted_as_a_first_move_and_never_chosen() {
    let centre = NoGo.parse_moves("e5").unwrap()[0];
    assert!(NoGo.play(&NoGo.start(), centre).is_some());
    assert!(!NoGo.opening_moves(&NoGo.start()).contains(&centre));
    let mut searcher = NoGo
        .searcher(
            &NoGo.evaluator(&hand_weights()).unwrap(),
            &SearchOptions::default(),
        )
        .unwrap();
    let analysis = searcher.search(
        &NoGo.start(),
        &Limits {
            multi_pv: 81,
            ..Limits::depth(1)
        },
    );
    assert_eq!(analysis.variations.len(), 80);
    assert!(
        analysis
            .variations
            .iter()
            .all(|variation| variation.played != centre)
    );
}

fn wins(position: &Position, known: &mut HashMap<Position, bool>) -> bool {
    known.get(position).copied().unwrap_or_else(|| {
        let wins = NoGo
            .legal_moves(position)
            .into_iter()
            .any(|played| !wins(&position.after(played), known));
        known.insert(*position, wins);
        wins
    })
}

#[test]
fn solves_are_those_of_plain_minimax() {
    let mut searcher = NoGo
        .searcher(
            &NoGo.evaluator(&hand_weights()).unwrap(),
            &SearchOptions::default(),
        )
        .unwrap();
    let mut known = HashMap::new();
    let mut won = [0; 2];
    for position in random_positions(&NoGo, 4, 30)
        .iter()
        .filter(|position| position.ply >= 64 && position.legal() != 0)
    {
        let truth = wins(position, &mut known);
        won[usize::from(truth)] += 1;
        for limits in [Limits::nodes(1_000_000), Limits::default()] {
            let analysis = searcher.search(position, &limits);
            let keeps_win = !wins(&position.after(analysis.best.unwrap()), &mut known);
            assert!(analysis.exact, "{}", NoGo.board_text(position));
            assert_eq!(
                [analysis.score == 100.0, keeps_win],
                [truth; 2],
                "{}",
                NoGo.board_text(position)
            );
        }
    }
    assert!(won[0] > 50, "{won:?}");
    assert!(won[1] > 50, "{won:?}");
}

#[test]
fn it_conforms() {
    assert_eq!(
        check_conformance(&NoGo, &Shape::new(&[], &["crosses", "blocks", "counts"], 4)),
        Ok(())
    );
}

#[test]
fn a_moves_rows_follow_it_to_every_image_and_tell_an_eye_from_open_space() {
    let features = NoGo.features(&hand_weights().shape).unwrap();
    let rows = |position: &Position, played: GridPoint| {
        let mut rows = Vec::new();
        features.rows_of_moves(position, &[played], &mut rows);
        rows[0]
    };
    for position in random_positions(&NoGo, 5, 2) {
        for (played, own) in features.choices(&position) {
            assert!(own.iter().all(|&row| (row as usize) < features.move_rows()));
            let symmetry = played.index() % 8;
            let image = NoGo.transform(&position, symmetry);
            assert_eq!(rows(&image, NoGo.transform_move(played, symmetry)), own);
        }
    }
    // e4 closes the eye on e5 only if its three other sides are Black's.
    let e4 = NoGo.parse_moves("e4").unwrap()[0];
    let [closing, open] = ["d5 a9 f5 j9 e6 a1", "d5 a9 f5 j9 e8 a1"]
        .map(|moves| rows(&NoGo.parse_position(moves).unwrap(), e4));
    assert_ne!(closing[1], open[1]);
}
