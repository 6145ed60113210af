use crate::eval::tests::random_positions;
use crate::games::gomoku::*;
use crate::*;
use std::collections::HashSet;

fn searcher(game: &Gomoku) -> GomokuSearcher {
    game.searcher(
        &game.evaluator(&hand_weights()).unwrap(),
        &SearchOptions::default(),
    )
    .unwrap()
}

/// Checks wins by the bare rules, against every legal defence. The search only supplies the attacker's moves.
struct Checker {
    game: Gomoku,
    searcher: GomokuSearcher,
    confirmed: HashSet<Position>,
    counter_fours: usize,
}

impl Checker {
    fn fives(&self, position: &Position) -> usize {
        let wins = |played: &Point| {
            self.game
                .play(position, *played)
                .is_some_and(|next| self.game.result(&next) == Some(-100))
        };
        self.game
            .legal_moves(position)
            .iter()
            .filter(|played| wins(played))
            .count()
    }

    fn confirm(&mut self, position: &Position) {
        let game = self.game;
        let text = self.game.board_text(position);
        if position.ends_in_foul() {
            return;
        }
        assert_eq!(
            game.result(position),
            None,
            "a defence ends the game: {text}"
        );
        if !self.confirmed.insert(*position) || self.fives(position) > 0 {
            return;
        }
        self.counter_fours += self.fives(&Position {
            to_move: !position.to_move,
            ..*position
        });
        let analysis = self.searcher.search(position, &Limits::default());
        assert!(analysis.exact, "a defence holds: {text}");
        assert!(analysis.score == 100.0, "a defence holds: {text}");
        let attacked = game.play(position, analysis.best.unwrap()).unwrap();
        assert_eq!(game.result(&attacked), None, "the attack is a foul: {text}");
        assert_eq!(self.fives(&attacked), 0, "the defender wins first: {text}");
        if self.fives(&Position {
            to_move: position.to_move,
            ..attacked
        }) < 2
        {
            game.legal_moves(&attacked)
                .into_iter()
                .for_each(|defence| self.confirm(&game.play(&attacked, defence).unwrap()));
        }
    }
}

#[test]
fn every_claimed_win_holds_against_all_defences() {
    for rule in [Rule::Freestyle, Rule::Standard, Rule::Renju] {
        let game = Gomoku::new(9, rule).unwrap();
        let mut checker = Checker {
            game,
            searcher: searcher(&game),
            confirmed: HashSet::new(),
            counter_fours: 0,
        };
        let mut long_wins = 0;
        for position in random_positions(&game, 3, 12)
            .iter()
            .filter(|position| game.result(position).is_none())
        {
            let analysis = checker.searcher.search(position, &Limits::depth(6));
            if analysis.exact {
                let end = *Line::replay(&game, *position, &analysis.line)
                    .unwrap()
                    .end();
                assert_eq!(
                    end.winner,
                    Some(position.to_move),
                    "{}",
                    game.board_text(position)
                );
                long_wins += usize::from(analysis.line.len() > 5);
                checker.confirm(position);
            }
        }
        assert!(long_wins > 10, "{long_wins} and {}", checker.counter_fours);
        assert!(
            checker.counter_fours > 10,
            "{long_wins} and {}",
            checker.counter_fours
        );
    }
}

#[test]
fn threats_are_made_and_answered() {
    let game = Gomoku::default();
    for (moves, answers, score) in [
        ("h8 a1 i8 c1 j8 e1 k8 g8", "l8", Some(100.0)),
        ("h8 g8 i8 c1 j8 e1 k8", "l8", None),
        ("h8 a1 i8 o1 j8", "g8 k8", None),
        (
            "h8 a1 i8 o1 j9 a15 j10 o15",
            "j8 g8 k8 j7 j11 k10 h7 i9 k11",
            Some(100.0),
        ),
        ("h8 a1 i8 o1 j8 a15 k8", "g8 l8", Some(-100.0)),
    ] {
        let analysis =
            searcher(&game).search(&game.parse_position(moves).unwrap(), &Limits::depth(6));
        assert!(
            game.parse_moves(answers)
                .unwrap()
                .contains(&analysis.best.unwrap()),
            "{moves}: {analysis:?}"
        );
        assert!(
            score.map_or(analysis.score.abs() < 100.0, |score| score
                == analysis.score),
            "{moves}: {analysis:?}"
        );
    }
}

#[test]
fn a_forced_move_is_hurried_only_on_request_and_where_time_is_all_that_counts() {
    let game = Gomoku::default();
    let position = game.parse_position("h8 g8 i8 c1 j8 e1 k8").unwrap();
    let depth = |limits: Limits| searcher(&game).search(&position, &limits).depth;
    let timed = Limits {
        hurry_forced_moves: true,
        ..Limits::time(std::time::Duration::from_millis(500))
    };
    assert_eq!(depth(timed.clone()), 4);
    assert_eq!(
        depth(Limits {
            depth: Some(6),
            ..timed.clone()
        }),
        6
    );
    assert!(
        depth(Limits {
            hurry_forced_moves: false,
            ..timed
        }) > 4
    );
    assert!(depth(Limits::nodes(50_000)) > 4);
}

#[test]
fn many_counter_fours_do_not_make_the_threat_search_explode() {
    let game = Gomoku::new(20, Rule::Freestyle).unwrap();
    let mut stones: Vec<_> = game
        .parse_moves("j10 k10 l11 l12")
        .unwrap()
        .into_iter()
        .map(|point| (point, Color::Black))
        .collect();
    for (x, y) in (0..20)
        .step_by(3)
        .flat_map(|y| [0, 1, 2, 17, 18, 19].map(|x| (x, y)))
    {
        stones.push((Point::at(x, y).unwrap(), Color::White));
    }
    let analysis = searcher(&game).search(
        &game.set_up(&stones, Color::Black).unwrap(),
        &Limits::depth(2),
    );
    assert!(analysis.nodes < 100_000, "{analysis:?}");
}

#[test]
fn white_wins_by_a_four_that_only_a_foul_would_block() {
    let [freestyle, renju] = [Rule::Freestyle, Rule::Renju].map(|rule| {
        let game = Gomoku::new(15, rule).unwrap();
        let stones = |text: &str, color| {
            game.parse_moves(text)
                .unwrap()
                .into_iter()
                .map(move |point| (point, color))
        };
        let stones: Vec<_> = stones("c8 h6 h7 i9 j10", Color::Black)
            .chain(stones("d8 e8 f8", Color::White))
            .collect();
        searcher(&game).search(
            &game.set_up(&stones, Color::White).unwrap(),
            &Limits::depth(6),
        )
    });
    assert!(renju.exact, "{renju:?}");
    assert!(!freestyle.exact, "{renju:?}");
    assert_eq!(Gomoku::default().moves_text(&renju.line), "g8 h8");
}

#[test]
fn helpers_add_their_nodes_and_leave_a_legal_line() {
    let game = Gomoku::default();
    let options = SearchOptions {
        threads: 3,
        ..SearchOptions::default()
    };
    let mut threaded = game
        .searcher(&game.evaluator(&hand_weights()).unwrap(), &options)
        .unwrap();
    let position = game.parse_position("h8 i9 j8 g8").unwrap();
    let found = threaded.search(&position, &Limits::depth(9));
    assert!(found.depth == 9, "{found:?}");
    assert!(
        Line::replay(&game, position, &found.pv).is_ok(),
        "{found:?}"
    );
    threaded.forget();
    assert_eq!(
        threaded.search(&position, &Limits::nodes(5000)),
        searcher(&game).search(&position, &Limits::nodes(5000))
    );
}
