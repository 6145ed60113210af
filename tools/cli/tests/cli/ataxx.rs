//! Ataxx, whose stones move, through the commands; and Gomoku's swap, which adds no stone either.

use crate::bundles::rustc;
use crate::exports::compile;
use crate::sandbox::*;
use evalsmith_engine::Game;
use evalsmith_engine::ataxx::Ataxx;
use std::collections::HashSet;
use std::process::Command;

const BLOCKED: &str = "x5o/7/2-1-2/7/2-1-2/7/o5x x 0 1";

#[test]
fn it_learns_from_nothing() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("perft ataxx 4")["nodes"], 155_888);
    let rounds =
        sandbox.json("improve ataxx --dir work --rounds 1 --games 300 --depth 1 --match-games 60");
    assert!(
        number(&rounds["rounds"][0]["result"]["elo_low"]) > 0.0,
        "{rounds}"
    );
}

#[test]
fn the_same_engine_scores_exactly_half_over_uai_and_botzone() {
    for (protocol, served, rule) in [
        ("uai", "uai", "standard"),
        ("botzone", "botzone", "botzone"),
        ("botzone-simple", "botzone", "standard"),
    ] {
        let engine =
            format!("engine ataxx --rule {rule} --protocol {served} --model ataxx-hand --depth 1");
        let outside = format!("'protocol={protocol},cmd=\"{PROGRAM}\" {engine}'");
        let result = Sandbox::new().json(&format!(
            "match ataxx --rule {rule} --engine model=ataxx-hand,depth=1 --engine {outside} --games 4"
        ));
        assert!(
            result["faults"] == 0 && result["score"] == 0.5,
            "{protocol}: {result}"
        );
    }
}

#[test]
fn a_uai_engine_plays_from_fens_and_by_its_own_rule_unless_another_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fens.txt",
        format!("{BLOCKED} moves b6\r\n{BLOCKED} moves b6 f6\r\n"),
    );
    let outside =
        format!("'protocol=uai,cmd=\"{PROGRAM}\" engine ataxx --protocol uai --model ataxx-hand'");
    let players = format!("--engine model=ataxx-hand --engine {outside} --nodes 200");
    let result = sandbox.json(&format!(
        "match ataxx {players} --openings fens.txt --games 4 --out games.txt"
    ));
    assert_eq!(result["faults"], 0, "{result}");
    assert!(
        sandbox
            .games("games.txt")
            .iter()
            .all(|game| game.contains("--#-#--"))
    );
    sandbox.fails(
        &format!("match ataxx --rule botzone {players} --openings fens.txt --games 2"),
        &["fens.txt", "--rule standard"],
    );
    let said = sandbox
        .run(&format!("match ataxx --rule botzone {players} --games 2"))
        .1;
    assert!(said.contains("does not know Botzone's rule"), "{said}");
}

#[test]
fn the_uai_server_stops_when_told_and_never_answers_for_a_position_that_it_refused() {
    let sandbox = Sandbox::new();
    let script = format!(
        "uai\nposition fen {BLOCKED}\nperft 3\ngo infinite\nstop\nposition startpos moves d4\ngo depth 1\n\
         position fen 7/7/7/7/7/2o4/x6 x 0 1\ngo depth 3\ngo infinite\n"
    );
    let mut engine = sandbox.command("engine ataxx --protocol uai --model ataxx-hand");
    let said = text(&feed(&mut engine, script.as_bytes()).stdout);
    for expected in [
        "uaiok",
        "nodes 4184",
        "move 1 (d4) is beside no own stone",
        "score mate 1",
    ] {
        assert!(said.contains(expected), "{expected}: {said}");
    }
    let moves = Vec::from_iter(
        said.lines()
            .filter_map(|line| line.strip_prefix("bestmove ")),
    );
    assert_eq!(moves.len(), 4, "{said}");
    assert_eq!(
        Vec::from_iter(moves.iter().map(|&own| own == "0000")),
        [false, true, false, false]
    );
}

#[test]
fn a_board_that_games_reach_after_different_numbers_of_moves_is_on_one_side_of_the_split() {
    let sandbox = Sandbox::new();
    let game = Ataxx::default();
    let mut games = String::new();
    for line in random_lines(&game, 1, 200) {
        let moves = game.moves_text(line.moves());
        // The same game, after both sides have jumped out and back.
        games += &format!("{moves}\na7a5 g7g5 a5a7 g5g7 {moves}\n");
    }
    sandbox.write("games.txt", games);
    sandbox.json("import ataxx games.txt --validation 0.5 --out games.esd");
    sandbox.json("export games.esd --format csv --out rows.csv");
    let rows = text(&sandbox.read("rows.csv"));
    let boards = |split: &str| {
        let own = rows.lines().filter(|row| row.contains(split));
        HashSet::<&str>::from_iter(own.map(|row| row.split(',').next().unwrap()))
    };
    let (training, validation) = (boards(",train"), boards(",valid"));
    assert!(validation.len() > 1000, "{}", validation.len());
    assert!(training.is_disjoint(&validation));
}

#[test]
fn review_numbers_jumps_as_moves() {
    let review =
        Sandbox::new().json("review ataxx a7a5 g7g5 a6 g6 --oracle model=ataxx-hand,depth=1");
    let moves = review["games"][0]["moves"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(moves.iter().map(|own| number(&own["ply"]))),
        [1.0, 2.0, 3.0, 4.0]
    );
}

/// The first line that a bot gives to a turn of the simple interaction.
fn answer(bot: &mut Command, moves: &[&str]) -> String {
    let input = format!("{}\n{}\n", moves.len().div_ceil(2), moves.join("\n"));
    text(&feed(bot, input.as_bytes()).stdout)
        .lines()
        .next()
        .unwrap()
        .to_string()
}

/// White swaps a strong opening and keeps a weak one, and Black plays on after a swap.
fn check_swaps(bot: &dyn Fn() -> Command) {
    assert_eq!(answer(&mut bot(), &["7 7", "0 0", "8 7"]), "-1 -1");
    assert_ne!(answer(&mut bot(), &["0 0", "7 7", "14 14"]), "-1 -1");
    let after = answer(&mut bot(), &["-1 -1", "7 7", "0 0", "8 7", "-1 -1"]);
    assert!(
        after
            .split(' ')
            .all(|place| (4..12).contains(&place.parse().unwrap())),
        "{after}"
    );
    let first = answer(&mut bot(), &["-1 -1"]);
    assert!(
        first
            .split(' ')
            .any(|place| !(4..11).contains(&place.parse().unwrap())),
        "{first}"
    );
}

#[test]
fn under_the_swap_rule_our_engine_opens_near_the_edge_and_swaps_when_it_is_behind() {
    let sandbox = Sandbox::new();
    let engine = "engine gomoku --rule swap --protocol botzone --depth 4";
    check_swaps(&|| sandbox.command(engine));
    sandbox.write("strong.txt", "h8 a1 i8\n");
    let outside = format!("'protocol=botzone,cmd=\"{PROGRAM}\" {engine}'");
    let result = sandbox.json(&format!(
        "match gomoku --rule swap --engine depth=4 --engine {outside} --openings strong.txt --games 2 --out games.txt"
    ));
    assert_eq!(result["faults"], 0, "{result}");
    assert!(
        sandbox
            .games("games.txt")
            .iter()
            .all(|game| game.starts_with("h8 a1 i8 swap "))
    );
    assert_eq!(sandbox.json("inspect games.txt")["games"], 2);
}

#[test]
#[ignore = "needs g++"]
fn the_cpp_bot_swaps_too_and_the_rust_one_builds() {
    let sandbox = Sandbox::new();
    sandbox.json("bundle gomoku --rule swap --depth 4 --out bot.cpp");
    compile(&sandbox, "g++ -std=c++11 -O1 bot.cpp -o bot");
    check_swaps(&|| Command::new(sandbox.path("bot")));
    sandbox.json("bundle ataxx --model ataxx-hand --out bot.rs");
    for edition in ["2018", "2021", "2024"] {
        rustc(&sandbox, &["--edition", edition, "--emit", "metadata"]);
    }
}
