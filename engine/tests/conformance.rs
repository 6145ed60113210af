//! What every game has to do, on the positions of seeded random games.

use evalsmith_engine::amazons::{self, Amazons};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::gomoku::{self, Gomoku, Rule};
use evalsmith_engine::reversi::{self, Reversi};
use evalsmith_engine::*;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

fn random_game<G: Game>(game: &G, seed: u64) -> Line<G> {
    let (mut random, mut line) = (Random::new(seed, 0), Line::new(game.start()));
    while random.pick(&game.opening_moves(line.end())).is_some_and(|&played| line.push(game, played)) {}
    line
}

fn check_moves<G: BotzoneGame>(game: &G, position: &G::Position, others: &[G::Move]) {
    let legal = game.legal_moves(position);
    assert_eq!(legal.iter().map(|&played| game.move_code(played)).collect::<HashSet<_>>().len(), legal.len());
    assert_eq!((game.count_moves(position), game.result(position).is_some()), (legal.len(), legal.is_empty()));
    assert_eq!(game.parse_moves(&game.moves_text(&legal).to_uppercase()).as_ref(), Ok(&legal));
    for &played in legal.iter().step_by(7).chain(others) {
        let next = game.play(position, played);
        assert_eq!(next.is_some(), legal.contains(&played), "{} {}", game.board_text(position), game.move_text(played));
        assert_eq!(game.move_from_code(game.move_code(played)), Some(played));
        assert_eq!(game.move_at(&game.coordinates(played)), Some(played));
        if let Some(next) = next {
            assert_eq!(game.to_move(&next), !game.to_move(position));
            assert_eq!(game.ply(&next), game.ply(position) + usize::from(Some(played) != game.pass()));
        }
    }
}

fn check_images<G: Game>(game: &G, evaluator: &G::Evaluator, position: &G::Position, played: Option<G::Move>) {
    for symmetry in 0..game.symmetries() {
        let image = game.transform(position, symmetry);
        assert_eq!((game.key(&image), game.result(&image)), (game.key(position), game.result(position)));
        assert_eq!(evaluator.evaluate(&image), evaluator.evaluate(position), "{}", game.board_text(position));
        if let Some(played) = played {
            let next = game.play(position, played).map(|next| game.transform(&next, symmetry));
            assert_eq!(game.play(&image, game.transform_move(played, symmetry)), next);
        }
    }
}

fn check_search<G: Game>(game: &G, searcher: &mut G::Searcher, position: &G::Position) {
    let mut stopped = Limits::depth(30);
    stopped.stop = Some(Arc::new(AtomicBool::new(true)));
    searcher.forget();
    let first = searcher.search(position, &Limits::depth(3));
    for limits in [Limits::depth(0), Limits::time(Duration::ZERO), Limits::time(Duration::from_millis(1)), stopped] {
        let analysis = searcher.search(position, &limits);
        assert_eq!(analysis.best.and_then(|best| game.play(position, best)).is_some(), game.result(position).is_none());
        assert!(analysis.score.abs() <= game.max_score() as f32, "{}", game.board_text(position));
    }
    searcher.forget();
    assert_eq!(searcher.search(position, &Limits::depth(3)), first, "{}", game.board_text(position));
}

fn conforms<G: BotzoneGame>(game: &G, weights: &Weights) {
    let evaluator = game.evaluator(weights).unwrap();
    let mut searcher = game.searcher(&evaluator, &SearchOptions::default()).unwrap();
    for seed in 0..4 {
        let line = random_game(game, seed);
        assert!(game.result(line.end()).is_some() && game.ply(line.end()) <= game.max_ply());
        assert_eq!(Line::replay(game, game.start(), &line.placements(game)).as_ref(), Ok(&line));
        assert_eq!(
            line.positions().iter().map(|position| game.hash(position)).collect::<HashSet<_>>().len(),
            line.positions().len()
        );
        for (index, position) in line.positions().iter().enumerate() {
            let mut bytes = Vec::new();
            game.pack(position, &mut bytes);
            assert_eq!((bytes.len(), game.unpack(&bytes)), (game.packed_len(), Some(*position)));
            assert_eq!(game.unpack(&vec![255; bytes.len()]), None);
            assert_eq!(game.parse_position(&game.board_text(position)), Ok(*position));
            check_moves(game, position, line.moves());
            check_images(game, &evaluator, position, line.moves().get(index).copied());
            check_search(game, &mut searcher, position);
        }
    }
    let mut options = SearchOptions::default();
    for parameter in game.parameters() {
        for (value, is_allowed) in
            [(parameter.low, true), (parameter.high, true), (parameter.high + 1.0, false), (f64::NAN, false)]
        {
            options.parameters = vec![(parameter.name.to_string(), value)];
            let searcher = game.searcher(&evaluator, &options);
            assert_eq!(searcher.is_ok(), is_allowed, "{} at {value}", parameter.name);
            searcher
                .into_iter()
                .for_each(|mut searcher| check_search(game, &mut searcher, &random_game(game, 9).positions()[8]));
        }
    }
}

#[test]
fn reversi_conforms() {
    conforms(&Reversi, &reversi::hand_weights());
}

#[test]
fn gomoku_conforms() {
    for (size, rule) in [(15, Rule::Freestyle), (20, Rule::Standard), (5, Rule::Freestyle)] {
        conforms(&Gomoku::new(size, rule).unwrap(), &gomoku::hand_weights());
    }
}

#[test]
fn amazons_conforms() {
    for size in [8, 10] {
        conforms(&Amazons::new(size).unwrap(), &amazons::hand_weights());
    }
}
