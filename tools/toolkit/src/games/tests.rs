use super::*;
use evalsmith_engine::{Evaluator, Game, Limits, Random, Searcher};
use evalsmith_models::{Model, default_model, shipped_recipes};

fn variants() -> impl Iterator<Item = AnyGame> {
    AnyGame::list()
        .flat_map(|about| about.variants)
        .map(|variant| AnyGame::named(variant).unwrap())
}

#[test]
fn every_game_has_its_models_and_recipes() {
    for game in variants() {
        assert!(
            game.about().variants.contains(&&*game.variant()),
            "{game:?}"
        );
        assert_eq!(game.about().name, game.name());
        assert!(
            !default_model(&game).unwrap().ends_with("-hand"),
            "{game:?}"
        );
        for name in [
            default_model(&game).unwrap(),
            &format!("{}-hand", game.name()),
        ] {
            Model::open(name).unwrap().evaluator(&game).unwrap();
        }
        for kind in ["tables", "net"] {
            assert!(
                shipped_recipes()
                    .iter()
                    .any(|recipe| recipe.0 == format!("{}-{kind}", game.name())),
                "{game:?}"
            );
        }
    }
    assert_eq!(default_model(&Reversi), Some("reversi-net"));
}

#[test]
fn the_hand_set_files_hold_the_engines_weights() {
    use evalsmith_engine::{amazons, ataxx, gomoku, nogo, reversi};
    let all = [
        ("reversi", reversi::hand_weights()),
        ("gomoku", gomoku::hand_weights()),
        ("amazons", amazons::hand_weights()),
        ("nogo", nogo::hand_weights()),
        ("ataxx", ataxx::hand_weights()),
    ];
    for (name, weights) in all {
        assert!(
            Model::open(format!("{name}-hand")).unwrap().weights == weights,
            "{name}"
        );
    }
}

/// What a seeded game and its searches look like from outside.
fn trace<G: Game>(game: &G) -> Vec<String> {
    let evaluator = Model::open(format!("{}-hand", game.name()))
        .unwrap()
        .evaluator(game)
        .unwrap();
    let mut searcher = game.searcher(&evaluator, &Default::default()).unwrap();
    let (mut random, mut position, mut trace) = (Random::new(1, 0), game.start(), Vec::new());
    while let Some(&played) = random
        .pick(&game.opening_moves(&position))
        .filter(|_| trace.len() < 12)
    {
        position = game.play(&position, played).unwrap();
        let found = searcher.search(&position, &Limits::depth(2));
        let (board, key, value) = (
            game.board_text(&position),
            game.key(&position),
            evaluator.evaluate(&position),
        );
        trace.push(format!(
            "{board} {key} {value} {:?} {}",
            found.best.map(|best| game.move_text(best)),
            found.nodes
        ));
    }
    trace
}

#[test]
fn any_game_plays_as_the_game_itself() {
    for any in variants() {
        assert_eq!(trace(&any), dispatch!(&any, game => trace(game)));
    }
}

#[test]
fn a_square_is_labelled_as_its_move_is_written() {
    use evalsmith_engine::botzone::BotzoneGame;
    for game in variants() {
        for played in game.legal_moves(&game.start()) {
            let [x, y, ..] = game.coordinates(played)[..] else {
                panic!("a move has a square")
            };
            let square = format!(
                "{}{}",
                &game.column_letters()[x as usize..][..1],
                game.row_number(y as usize)
            );
            assert!(
                game.move_text(played).starts_with(&square),
                "{game:?} {square}"
            );
        }
    }
}

#[test]
fn the_page_knows_every_game() {
    let site = crate::play::Site::new("reversi".into(), Vec::new()).unwrap();
    for game in variants() {
        let body = format!(r#"{{"ask":"view","game":"{}"}}"#, game.variant());
        let request = format!(
            "POST /api/engine HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let reply = crate::play::answer(request.as_bytes(), 80, &site).unwrap();
        assert!(
            String::from_utf8(reply)
                .unwrap()
                .contains(&game.board_text(&game.start())[..game.size().pow(2)]),
            "{game:?}"
        );
    }
}
