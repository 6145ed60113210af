//! The header's functions for a search, the C++ bot, and a user's bot as one file.

use crate::exports::{ROOT, compile};
use crate::sandbox::*;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::ataxx::Ataxx;
use evalsmith_engine::botzone::{BotzoneGame, KEEP_RUNNING};
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::nogo::NoGo;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Book, Evaluator, Line};
use evalsmith_models::{Model, open_book, shipped_models};
use std::collections::BTreeMap;
use std::process::Command;

/// A move as the header numbers it.
fn code<G: BotzoneGame>(game: &G, position: &G::Position, played: G::Move) -> i32 {
    let size = game.size() as i32;
    let square = |pair: &[i32]| {
        if pair[0] < 0 {
            size * size
        } else {
            pair[1] * size + pair[0]
        }
    };
    let coordinates = game.coordinates_in(position, played);
    coordinates
        .chunks(2)
        .rev()
        .fold(0, |code, pair| code << 8 | square(pair))
}

/// Checks one line of `follower.c`, and says whether it had a move from the book.
fn check_position<G: BotzoneGame>(
    game: &G,
    evaluator: &G::Evaluator,
    book: &Book,
    position: &G::Position,
    printed: &str,
) -> bool {
    let at = game.board_text(position);
    let numbers: Vec<i32> = printed
        .split(' ')
        .map(|word| word.parse().unwrap())
        .collect();
    let score = |position: &G::Position| (128.0 * evaluator.evaluate(position)) as i32;
    let expected = [
        game.result(position).is_some().into(),
        game.to_move(position).sign(),
        score(position),
        game.legal_moves(position).len() as i32,
    ];
    assert_eq!(numbers[..4], expected, "{at}");

    let from_book = book.moves(game, position);
    let best = from_book.iter().filter(|own| own.1 == from_book[0].1);
    let best: Vec<i32> = best.map(|own| code(game, position, own.0)).collect();
    assert!(
        best.contains(&numbers[4]) || (best.is_empty() && numbers[4] == -1),
        "{at}"
    );

    let ranks: BTreeMap<i32, i32> = numbers[5..]
        .chunks(2)
        .map(|pair| (pair[0], pair[1]))
        .collect();
    let mut policy = evaluator.policy(position);
    if policy.is_empty() && game.name() != "gomoku" {
        let mut moves = Vec::new();
        game.search_moves(position, &mut moves);
        let after = |played| {
            (
                played,
                -evaluator.evaluate(&game.play(position, played).unwrap()),
            )
        };
        policy = moves.into_iter().map(after).collect();
    }
    assert_eq!(ranks.len(), policy.len(), "{at}");
    // A whole move of Amazons has the sum of two logarithms, each rounded to a 128th.
    let slack = if game.name() == "amazons" { 1.01 } else { 0.0 };
    for (played, logit) in policy {
        let rank = ranks[&code(game, position, played)];
        assert!(
            (rank as f32 - 128.0 * logit).abs() <= slack,
            "{at}: {} has {rank}, not {logit}",
            game.move_text(played)
        );
    }
    !best.is_empty()
}

/// Follows games by the header of `model.h`, with and without AVX2. Returns how many positions were in the book.
fn follow<G: BotzoneGame>(
    game: &G,
    sandbox: &Sandbox,
    model: &Model,
    book: &Book,
    lines: &[Line<G>],
) -> usize {
    let evaluator = model.evaluator(game).unwrap();
    let mut input = String::new();
    let mut positions = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        // Every other game is taken up in its middle.
        let first = number % 2 * line.moves().len() / 2;
        let board = if first == 0 {
            "start X".to_string()
        } else {
            game.board_text(&line.positions()[first])
        };
        let steps = line.positions()[first..].iter().zip(&line.moves()[first..]);
        let moves = steps.map(|(position, &played)| format!(" {}", code(game, position, played)));
        input += &format!("{board} {}{}\n", moves.len(), moves.collect::<String>());
        positions.extend(&line.positions()[first..]);
    }
    sandbox.write("games", input);
    sandbox.write("main.c", include_str!("../fixtures/bots/follower.c"));
    let run = |compiler: &str| {
        compile(sandbox, &format!("{compiler} main.c -o main"));
        let games = std::fs::File::open(sandbox.path("games")).unwrap();
        let output = Command::new(sandbox.path("main"))
            .current_dir(sandbox.path(""))
            .stdin(games)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}: {:?}",
            model.name,
            output.status
        );
        text(&output.stdout)
    };
    let printed = run("g++ -std=c++11 -O2 -x c++");
    assert!(
        printed == run("gcc -std=c99 -O1 -DEVALSMITH_PORTABLE"),
        "{}",
        model.name
    );
    assert_eq!(printed.lines().count(), positions.len());
    let pairs = positions.into_iter().zip(printed.lines());
    pairs
        .filter(|(position, printed)| check_position(game, &evaluator, book, position, printed))
        .count()
}

/// Compares the functions for a search in the sandbox's `model.h` with the engine.
pub fn check_search<G: BotzoneGame>(game: &G, sandbox: &Sandbox, model: &Model) {
    // Amazons has a thousand moves in a position.
    let games = if game.name() == "amazons" { 4 } else { 60 };
    follow(
        game,
        sandbox,
        model,
        &Book::default(),
        &random_lines(game, 5, games),
    );
}

#[test]
#[ignore = "needs gcc and g++"]
fn every_shipped_models_header_follows_games_with_the_engines_scores_and_policy() {
    for name in shipped_models() {
        let sandbox = Sandbox::new();
        sandbox.json(&format!("export {name} --format c --out model.h"));
        let model = &Model::open(name).unwrap();
        match model.provenance.game.as_str() {
            "reversi" => check_search(&Reversi, &sandbox, model),
            "gomoku" => check_search(&Gomoku::default(), &sandbox, model),
            "gomoku-renju" => check_search(&Gomoku::new(15, Rule::Renju).unwrap(), &sandbox, model),
            "amazons" | "amazons-any" => check_search(&Amazons::default(), &sandbox, model),
            "amazons-10" => check_search(&Amazons::new(10).unwrap(), &sandbox, model),
            "nogo" => check_search(&NoGo, &sandbox, model),
            "ataxx" => check_search(&Ataxx::default(), &sandbox, model),
            other => panic!("{name} is for {other}, which this test does not know"),
        }
    }
}

fn check_book<G: BotzoneGame>(game: &G, model: &str, variant: &str) {
    assert!(shipped_models().contains(&model));
    let sandbox = Sandbox::new();
    let lines = random_lines(game, 6, 4);
    let opening = |line: &Line<G>| game.moves_text(&line.moves()[..5]) + "\n";
    sandbox.write("games.txt", lines.iter().map(opening).collect::<String>());
    sandbox.json(&format!(
        "book {} {variant} games.txt --min-games 1 --depth 1 --out own.esb",
        game.name()
    ));
    sandbox.json(&format!(
        "export {model} {variant} --format c --book own.esb --out model.h"
    ));
    let book = open_book(game, &sandbox.path("own.esb")).unwrap();
    let booked = follow(game, &sandbox, &Model::open(model).unwrap(), &book, &lines);
    assert!(booked >= 4, "{model}: {booked}");
}

#[test]
#[ignore = "needs gcc and g++"]
fn every_games_header_plays_from_a_book() {
    check_book(&Reversi, "reversi-tiny", "");
    check_book(
        &Gomoku::new(15, Rule::Renju).unwrap(),
        "gomoku-hand",
        "--rule renju",
    );
    check_book(&Amazons::default(), "amazons-hand", "");
    check_book(&NoGo, "nogo", "");
    check_book(&Ataxx::default(), "ataxx-hand", "");
}

#[test]
#[ignore = "needs g++"]
fn the_bot_builds_with_no_warning_and_beats_a_shallow_search_in_both_interactions() {
    for game in ["reversi", "gomoku", "amazons", "nogo", "ataxx"] {
        let sandbox = Sandbox::new();
        sandbox.json(&format!("bundle {game} --depth 5 --out bot.cpp"));
        compile(&sandbox, "g++ -std=c++17 -fsyntax-only bot.cpp");
        compile(&sandbox, "g++ -std=c++11 -O2 bot.cpp -o bot");
        for protocol in ["botzone", "botzone-simple"] {
            let bot = format!("protocol={protocol},timeout=60000,cmd=./bot");
            let result = sandbox.json(&format!(
                "match {game} --engine {bot} --engine model={game}-hand,depth=1 --games 4"
            ));
            assert_eq!(result["faults"], 0, "{game}: {result}");
            assert!(number(&result["score"]) >= 0.75, "{game}: {result}");
        }
    }
}

#[test]
#[ignore = "needs g++"]
fn the_reversi_bot_solves_endgames_exactly() {
    let sandbox = Sandbox::new();
    sandbox.json("bundle reversi --model reversi-tiny --out bot.cpp");
    let source = text(&sandbox.read("bot.cpp"));
    sandbox.write(
        "bot.cpp",
        source.replace("MILLISECONDS = 900", "MILLISECONDS = 900000"),
    );
    compile(&sandbox, "g++ -O2 bot.cpp -o bot");
    for line in random_games(3, 12)
        .iter()
        .filter(|line| line.moves().len() > 55)
    {
        let moves = &line.moves()[..47];
        let object = |played| {
            let place = Reversi.coordinates(played);
            serde_json::json!({ "x": place[0], "y": place[1] })
        };
        let side = |first| {
            moves
                .iter()
                .copied()
                .skip(first)
                .step_by(2)
                .map(object)
                .collect::<Vec<_>>()
        };
        let request = serde_json::json!({ "requests": side(0), "responses": side(1) });
        let answer = text(
            &feed(
                &mut Command::new(sandbox.path("bot")),
                request.to_string().as_bytes(),
            )
            .stdout,
        );
        let board = evalsmith_engine::Game::board_text(&Reversi, &line.positions()[47]);
        let exact =
            number(&sandbox.json(&format!("solve reversi '{board}'"))["results"][0]["score"]);
        let is_forced = answer.contains("nodes 0");
        assert!(
            is_forced || answer.contains(&format!("score {exact:+.2} ")),
            "{board}: {exact} and {answer}"
        );
    }
}

#[test]
#[ignore = "needs g++"]
fn the_bot_reads_requests_as_the_judges_write_them_and_refuses_others() {
    let sandbox = Sandbox::new();
    sandbox.json("bundle reversi --model reversi-hand --depth 1 --out bot.cpp");
    compile(
        &sandbox,
        "g++ -fsanitize=address,undefined -fno-sanitize-recover bot.cpp -o bot",
    );
    let answer = |input: &str| {
        let mut bot = Command::new(sandbox.path("bot"));
        let output = feed(bot.env("ASAN_OPTIONS", "detect_leaks=0"), input.as_bytes());
        assert!(output.status.success(), "{input}: {}", text(&output.stderr));
        text(&output.stdout)
            .replace(KEEP_RUNNING, "")
            .trim()
            .to_string()
    };
    let plain = answer(r#"{"requests":[{"x":5,"y":4}],"responses":[]}"#);
    assert!(plain.starts_with(r#"{"response":{"x":"#), "{plain}");
    for same in [
        r#"{ "responses" : [ ], "requests" : [ { "y" : 4, "x" : 5 } ] }"#,
        r#"{"data":"\"requests\":[{\"x\":1}]","globaldata":"requests","requests":["{\"x\":5,\"y\":4}"]}"#,
    ] {
        assert_eq!(answer(same), plain, "{same}");
    }
    assert_eq!(answer("1\r\n5 4\r\nstored data\r\n"), answer("1\n5 4"));
    for wrong in [
        r#"{"requests":[{"x":0,"y":0}],"responses":[]}"#,
        r#"{"requests":[{"x":5,"y":99999999999}],"responses":[]}"#,
        r#"{"requests":[{"x":5}],"responses":[]}"#,
        r#"{"requests":[],"responses":[]}"#,
        r#"{"requests":[{"x":5,"y":4"#,
        "{\"\\",
        "3\n5 4",
        "0",
        "hello",
    ] {
        assert!(answer(wrong).starts_with(r#"{"error":"#), "{wrong}");
    }
}

#[test]
fn the_route_follows_the_name_and_the_search_is_where_the_file_says() {
    let sandbox = Sandbox::new();
    sandbox.json("bundle nogo --time 500 --hash 8 --restart --out bot.cpp");
    let source = text(&sandbox.read("bot.cpp"));
    let heading = source
        .lines()
        .position(|line| line == "// ==== The bot ====")
        .unwrap();
    assert!(source.contains(&format!("begins at line {},", heading + 1)));
    for setting in [
        "MILLISECONDS = 500;",
        "MEGABYTES = 8;",
        "KEEP_RUNNING = false;",
    ] {
        assert!(source.contains(setting), "{setting}");
    }
    sandbox.json("bundle nogo --out bot.rs");
    assert!(text(&sandbox.read("bot.rs")).contains("fn main()"));
}

#[test]
fn what_botzone_would_fail_is_refused_on_every_route() {
    let sandbox = Sandbox::new();
    for (route, time) in [("cpp", 950), ("file", 950), ("launcher", 3800)] {
        let bundle = format!("bundle nogo --route {route} --out bot");
        sandbox.exits(
            2,
            &format!("{bundle} --time {}", time + 1),
            &[&format!("--time {time} or less")],
        );
        sandbox.exits(
            2,
            &format!("{bundle} --depth 30"),
            &["depth 30", "add --time"],
        );
        sandbox.exits(2, &format!("{bundle} --hash 250"), &["--hash"]);
    }
    sandbox.fails(
        "bundle reversi --model reversi-net --out bot",
        &["reversi-net", "4,000,000", "--route launcher"],
    );
    assert!(!sandbox.path("bot").exists());
    sandbox.json("bundle nogo --depth 30 --time 900 --out bot");
}

#[test]
#[ignore = "needs g++"]
fn a_users_bot_is_folded_with_its_headers_its_values_and_our_evaluation() {
    let sandbox = Sandbox::new();
    let bot = std::fs::read_to_string(format!("{ROOT}/examples/bot/bot.cpp")).unwrap();
    sandbox.write(
        "my bot/bot.cpp",
        format!(
            "#include \"depth.h\"\n{}",
            bot.replace("int depth = 4;", "int depth = plies();")
        ),
    );
    sandbox.write(
        "lib/depth.h",
        "#pragma once\n#define PLIES 40\nint plies();",
    );
    sandbox.write(
        "my bot/depth.cpp",
        "#include <depth.h>\nint plies() { return PLIES; }",
    );
    let sources = "'my bot/bot.cpp' 'my bot/depth.cpp' -I lib -DPLIES=2";
    let bundled = sandbox.json(&format!(
        "bundle reversi --source {sources} -DEXPORTED --model reversi-tiny --out upload.cpp"
    ));
    assert_eq!(bundled["files"], 4, "{bundled}");
    assert_eq!(bundled["model"], "reversi-tiny", "{bundled}");
    assert_eq!(bundled["trial"]["games"], 2, "{bundled}");
    let alone = Sandbox::new();
    alone.write("upload.cpp", sandbox.read("upload.cpp"));
    compile(&alone, "g++ -O2 upload.cpp -o upload");

    sandbox.json("export reversi-tiny --format c --out lib/evalsmith.h");
    sandbox.json(&format!("build {sources} -DEXPORTED --out apart"));
    let request = br#"{"requests":[{"x":5,"y":4}],"responses":[]}"#;
    let answer = |path| text(&feed(&mut Command::new(path), request).stdout);
    assert!(answer(alone.path("upload")).contains("response"));
    assert_eq!(answer(alone.path("upload")), answer(sandbox.path("apart")));
    sandbox.exits(
        2,
        &format!("bundle reversi --source {sources} --model reversi-tiny --out b.cpp"),
        &["--model and --book"],
    );
    sandbox.fails(
        &format!("bundle reversi --source {sources} --out lib/depth.h"),
        &["depth.h"],
    );
}

#[test]
#[ignore = "needs g++"]
fn a_users_bot_that_botzone_would_fail_is_not_written() {
    let sandbox = Sandbox::new();
    let bot = std::fs::read_to_string(format!("{ROOT}/examples/bot/bot.cpp")).unwrap();
    sandbox.write("bot.cpp", &bot);
    sandbox.write(
        "greedy.cpp",
        "#include <vector>\nstd::vector<char> held(300 << 20, 1);",
    );
    sandbox.write("large.cpp", "// padding\n".repeat(400_000));
    sandbox.write(
        "twin.cpp",
        "static int depth; int other() { return depth; }",
    );
    sandbox.write("broken.cpp", "\nint broken = ;");
    for (other, cause) in [
        ("greedy.cpp", "MLE"),
        ("large.cpp", "Botzone takes 4,000,000"),
        ("twin.cpp", "not as one file"),
        ("broken.cpp", "broken.cpp:2"),
    ] {
        sandbox.fails(
            &format!("bundle reversi --source bot.cpp {other} --out upload.cpp"),
            &[cause],
        );
        assert!(!sandbox.path("upload.cpp").exists(), "{other}");
    }
}
