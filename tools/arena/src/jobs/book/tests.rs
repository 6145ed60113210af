use super::{BookBuilding, build_book};
use crate::jobs::{Value, settings_from};
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Book, ErrorKind, Game, Limits, Line, SearchOptions, Searcher};
use evalsmith_models::{BookTree, Model};
use evalsmith_trainer::{Context, Progress};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

const ORACLE: &str = "model=reversi-tiny,depth=2,hash=1";

fn settings(out: &Path, more: &[(&str, &str)]) -> BookBuilding {
    let given = [("oracle", ORACLE), ("out", out.to_str().unwrap())];
    let value = |&(name, text): &(&str, &str)| (name.to_string(), vec![text.into()]);
    let values: Vec<Value> = given.iter().chain(more).map(value).collect();
    settings_from(&values).unwrap()
}

fn built(more: &[(&str, &str)]) -> Book {
    let folder = tempfile::tempdir().unwrap();
    let settings = settings(&folder.path().join("a.esb"), more);
    build_book(&Reversi, &settings, &Context::new(&|_| {}))
        .unwrap()
        .1
}

fn plies(book: &Book) -> Vec<usize> {
    let nodes = BookTree::of(&Reversi, book).nodes;
    let inner = nodes.iter().filter(|node| !node.moves.is_empty());
    inner.map(|node| Reversi.ply(&node.position)).collect()
}

#[test]
fn each_position_has_its_best_remaining_move_and_the_score_of_its_best() {
    let book = built(&[("grow", "200")]);
    assert_eq!(plies(&book).len(), 200);
    let evaluator = Model::shipped("reversi-tiny")
        .unwrap()
        .evaluator(&Reversi)
        .unwrap();
    let mut searcher = Reversi
        .searcher(&evaluator, &SearchOptions::default())
        .unwrap();
    let all_moves = Limits {
        multi_pv: 64,
        ..Limits::depth(2)
    };
    let tree = BookTree::of(&Reversi, &book);
    for node in tree.nodes.iter().filter(|node| !node.moves.is_empty()) {
        let board = Reversi.board_text(&node.position);
        assert_eq!(node.score, -tree.nodes[node.moves[0].1].score, "{board}");
        let child = |played| {
            node.moves
                .iter()
                .find(|own| own.0 == played)
                .map(|own| &tree.nodes[own.1])
        };
        searcher.forget();
        let mut remaining = searcher.search(&node.position, &all_moves).variations;
        remaining.retain(|own| child(own.played).is_none_or(|child| child.moves.is_empty()));
        let mut best = remaining
            .iter()
            .take_while(|own| own.score == remaining[0].score);
        assert!(
            remaining.is_empty() || best.any(|own| child(own.played).is_some()),
            "{board}"
        );
    }
}

#[test]
fn a_higher_drop_out_gives_deeper_lines_and_wide_plies_have_every_position() {
    let deepest = |weight| {
        plies(&built(&[("grow", "120"), ("drop_out", weight)]))
            .into_iter()
            .max()
    };
    assert!(deepest("4") > deepest("0"));
    let wide = plies(&built(&[("grow", "100"), ("wide", "4")]));
    let counts = [0, 1, 2, 3, 4].map(|ply| wide.iter().filter(|&&own| own == ply).count());
    // The numbers of positions at each ply, up to symmetry.
    assert_eq!(counts, [1, 1, 3, 14, 60]);
}

#[test]
fn growth_ends_when_every_line_is_long_enough() {
    assert_eq!(plies(&built(&[("grow", "100"), ("plies", "3")])).len(), 5);
}

#[test]
fn a_run_that_is_interrupted_and_resumed_on_other_threads_gives_the_same_book() {
    let folder = tempfile::tempdir().unwrap();
    let partial = folder.path().join("a.esb.partial");
    let mut settings = settings(&folder.path().join("a.esb"), &[("grow", "80")]);
    let plain = Context::new(&|_| {});
    let searches = AtomicU64::new(0);
    let stop = |progress: Progress| {
        if matches!(progress, Progress::Status(_)) && searches.fetch_add(1, Ordering::Relaxed) == 50
        {
            plain.cancel.cancel();
        }
    };
    let stopped = Context {
        report: &stop,
        threads: 3,
        ..plain.clone()
    };
    let error = build_book(&Reversi, &settings, &stopped).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    let saved = std::fs::read(&partial).unwrap();
    std::fs::write(&partial, &saved[..saved.len() - 3]).unwrap();

    let resumed = Context {
        resume: true,
        threads: 1,
        ..Context::new(&|_| {})
    };
    let oracle = settings
        .oracle
        .oracle
        .replace("model=reversi-tiny,depth=1".parse().unwrap());
    let error = build_book(&Reversi, &settings, &resumed).unwrap_err();
    assert!(
        error.to_string().contains("cannot resume: oracle was"),
        "{error}"
    );
    settings.oracle.oracle = oracle;
    let book = build_book(&Reversi, &settings, &resumed).unwrap().1;
    assert!(book == built(&[("grow", "80")]));
    assert!(!partial.exists());
}

#[test]
fn a_book_grows_on_from_another() {
    let folder = tempfile::tempdir().unwrap();
    let first = folder.path().join("first.esb");
    let context = Context::new(&|_| {});
    let earlier = build_book(&Reversi, &settings(&first, &[("grow", "40")]), &context)
        .unwrap()
        .1;
    let from = ("from", first.to_str().unwrap());
    assert!(built(&[from]) == earlier);
    let later = built(&[from, ("grow", "30")]);
    assert_eq!(plies(&later).len(), 70);
    assert!(
        earlier
            .entries()
            .all(|old| later.entries().any(|new| new.0 == old.0 && new.2 >= old.2))
    );
}

#[test]
fn a_lost_game_is_not_played_again() {
    let game = &Reversi;
    let folder = tempfile::tempdir().unwrap();
    let [first, lost] = ["first.esb", "lost.txt"].map(|name| folder.path().join(name));
    let context = Context::new(&|_| {});
    let earlier = build_book(game, &settings(&first, &[("grow", "10")]), &context)
        .unwrap()
        .1;
    // Black follows the book and then its oracle, and White follows the book and then looks much deeper.
    let evaluator = Model::shipped("reversi-tiny")
        .unwrap()
        .evaluator(game)
        .unwrap();
    let mut searcher = game
        .searcher(&evaluator, &SearchOptions::default())
        .unwrap();
    let mut line = Line::new(game.start());
    while game.result(line.end()).is_none() {
        let depth = if game.to_move(line.end()).sign() > 0 {
            2
        } else {
            8
        };
        searcher.forget();
        let booked = earlier.moves(game, line.end()).first().map(|own| own.0);
        let played = booked.or_else(|| searcher.search(line.end(), &Limits::depth(depth)).best);
        assert!(line.push(game, played.unwrap()));
    }
    assert!(game.result(line.end()).unwrap() * game.to_move(line.end()).sign() < -8);
    std::fs::write(&lost, game.moves_text(&line.placements(game))).unwrap();

    let later = built(&[
        ("from", first.to_str().unwrap()),
        ("learn", lost.to_str().unwrap()),
    ]);
    let turns_off = |(position, played): (&_, &_)| {
        let moves = later.moves(game, position);
        let own = moves.iter().find(|own| own.0 == *played);
        game.to_move(position).sign() > 0 && own.is_some_and(|own| own.1 < moves[0].1 - 1.0)
    };
    assert!(line.positions().iter().zip(line.moves()).any(turns_off));
}
