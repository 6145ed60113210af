//! Models as C, JavaScript and NumPy's arrays.

use crate::sandbox::*;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::ataxx::{self, Ataxx};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::nogo::NoGo;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Evaluator, Game};
use evalsmith_models::{Model, open_book, shipped_models};
use std::process::Command;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Prints the value of each board on its input.
const DRIVER: &str = r#"#include "model.h"
int main(void) {
    char cells[401], side;
    int board[400];
    while (scanf("%400s %c", cells, &side) == 2) {
        for (int i = 0; cells[i]; i++) board[i] = (cells[i] == 'X') - (cells[i] == 'O') + 2 * (cells[i] == '#');
        printf("%.7f\n", evalsmith_evaluate(board, side == 'X' ? 1 : -1));
    }
    return 0;
}
"#;

const JS_DRIVER: &str = r#"import { readFileSync } from "node:fs";
import { evaluate } from "./model.mjs";
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
    const [cells, side] = line.split(" ");
    console.log(evaluate([...cells].map((cell) => ({ X: 1, O: -1, '#': 2 })[cell] ?? 0), side === "X" ? 1 : -1));
}
"#;

/// Plays the games on its input by the bitboard functions. Before each move it prints the score and the book's move.
const BITBOARD_DRIVER: &str = r#"#include "model.h"
int main(void) {
    char game[200];
    printf("%f\n", evalsmith_deviation(30, 2, 8));
    while (scanf("%199s", game) == 1) {
        evalsmith_position at;
        evalsmith_set(&at, 0x810000000, 0x1008000000);
        for (const char *move = game; *move; move += 2) {
            int square = move[0] - 'a' + 8 * (move[1] - '1');
            if (!evalsmith_moves(at.own, at.other)) evalsmith_pass(&at, &at);
            printf("%d %d\n", evalsmith_score(&at), evalsmith_book_move(at.own, at.other));
            evalsmith_play(&at, &at, square, evalsmith_flips(at.own, at.other, square));
        }
    }
    return 0;
}
"#;

pub fn compile(sandbox: &Sandbox, line: &str) {
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap())
        .args(words)
        .args(["-Wall", "-Wextra", "-pedantic", "-Werror"])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {}", text(&output.stderr));
}

fn check_exports<G: BotzoneGame>(game: &G, sandbox: &Sandbox, name: &str, flags: &str) {
    let path = if shipped_models().contains(&name) {
        name.into()
    } else {
        sandbox.path(name)
    };
    let model = Model::open(path).unwrap();
    let evaluator = model.evaluator(game).unwrap();
    let positions: Vec<_> = random_lines(game, 11, 400)
        .iter()
        .flat_map(|line| line.positions().to_vec())
        .take(10_000)
        .collect();
    assert_eq!(positions.len(), 10_000);
    let compare = |command: &mut Command, positions: Vec<&G::Position>| {
        sandbox.write(
            "boards",
            positions
                .iter()
                .map(|position| game.board_text(position) + "\n")
                .collect::<String>(),
        );
        let output = command
            .current_dir(sandbox.path(""))
            .stdin(std::fs::File::open(sandbox.path("boards")).unwrap())
            .output()
            .unwrap();
        let values: Vec<f32> = text(&output.stdout)
            .lines()
            .map(|value| value.parse().unwrap())
            .collect();
        assert_eq!(
            values.len(),
            positions.len(),
            "{name}: {}",
            text(&output.stderr)
        );
        for (position, value) in positions.into_iter().zip(values) {
            assert_eq!(
                value,
                evaluator.evaluate(position),
                "{name} by {command:?} on {}",
                game.board_text(position)
            );
        }
    };
    assert!(
        number(&sandbox.json(&format!("export {name} {flags} --format c --out model.h"))["bytes"])
            < 3.6e6
    );
    sandbox.write("main.c", DRIVER);
    compile(sandbox, "g++ -std=c++11 -O2 -x c++ -c main.c");
    compile(sandbox, "gcc -std=c99 -O2 main.c -o main");
    compare(
        &mut Command::new(sandbox.path("main")),
        positions.iter().collect(),
    );
    if game.name() == "nogo" || game.variant() == "amazons-10" {
        compile(
            sandbox,
            "gcc -std=c99 -O2 -U__SIZEOF_INT128__ main.c -o main",
        );
        compare(
            &mut Command::new(sandbox.path("main")),
            positions.iter().collect(),
        );
    }
    if !shipped_models().contains(&name) {
        crate::cpp::check_search(game, sandbox, &model);
    }
    let flags = flags.replace("--weights-file", "");
    sandbox.json(&format!(
        "export {name} {flags} --format js --out model.mjs"
    ));
    sandbox.write("main.mjs", JS_DRIVER);
    compare(
        Command::new("node").arg("main.mjs"),
        positions.iter().step_by(3).collect(),
    );
    sandbox.json(&format!(
        "export {name} {flags} --format npz --out model.npz"
    ));
    let unfinished = positions
        .iter()
        .filter(|position| game.result(position).is_none())
        .step_by(67)
        .collect();
    compare(
        Command::new("python3")
            .arg(format!("{ROOT}/examples/evaluate_npz.py"))
            .arg("model.npz"),
        unfinished,
    );
}

#[test]
#[ignore = "needs gcc, g++, Node and NumPy"]
fn every_shipped_model_has_the_same_values_in_every_export() {
    for name in shipped_models() {
        let sandbox = Sandbox::new();
        match Model::open(name).unwrap().provenance.game.as_str() {
            "reversi" => check_exports(&Reversi, &sandbox, name, ""),
            "gomoku" => check_exports(&Gomoku::default(), &sandbox, name, ""),
            "gomoku-renju" => {
                check_exports(&Gomoku::new(15, Rule::Renju).unwrap(), &sandbox, name, "")
            }
            "amazons" | "amazons-any" => check_exports(&Amazons::default(), &sandbox, name, ""),
            "amazons-10" => check_exports(&Amazons::new(10).unwrap(), &sandbox, name, ""),
            "nogo" => check_exports(&NoGo, &sandbox, name, ""),
            "ataxx" => check_exports(&Ataxx::default(), &sandbox, name, ""),
            other => panic!("{name} is for {other}, which this test does not know"),
        }
    }
}

#[test]
#[ignore = "needs gcc, g++, Node and NumPy"]
fn own_recipes_and_other_variants_export_too() {
    let sandbox = Sandbox::for_training(300);
    sandbox.write(
        "own.toml",
        SMALL_RECIPE
            .replace("'parity', 'mobility'", "'stability', 'parity', 'frontier'")
            .replace(
                "'b2 c3 d4'",
                "'marked a1 b1 a2 b2', 'd4 e4 d5 e5', 'marked c1 a3 d2', 'c1 a3'",
            ),
    );
    for (kind, flags) in [("net", ""), ("tables", "--weights-file")] {
        sandbox.json(&format!(
            "train reversi games.txt --recipe own.toml --kind {kind} --epochs 1 --out own.esm"
        ));
        check_exports(&Reversi, &sandbox, "own.esm", flags);
        sandbox.json(&format!(
            "train gomoku --kind {kind} --epochs 1 --out own.esm"
        ));
        check_exports(
            &Gomoku::new(20, Rule::Standard).unwrap(),
            &sandbox,
            "own.esm",
            "--size 20 --rule standard",
        );
    }
    let layers = "embeddings 32, relu, policy 16, value";
    sandbox.json(&format!(
        "train nogo --kind net --set 'net.layers={layers}' --epochs 1 --out own.esm"
    ));
    check_exports(&NoGo, &sandbox, "own.esm", "");
    sandbox.json(&format!(
        "train ataxx --kind net --set 'net.layers={layers}' --epochs 1 --out own.esm"
    ));
    check_exports(
        &Ataxx(ataxx::Rule::Standard),
        &sandbox,
        "own.esm",
        "--rule standard",
    );
    check_exports(
        &Amazons::new(10).unwrap(),
        &sandbox,
        "amazons-hand",
        "--size 10",
    );
}

#[test]
#[ignore = "needs gcc, g++, Node and NumPy"]
fn nets_of_layers_export_for_every_game() {
    let sandbox = Sandbox::for_training(300);
    let layered = crate::training::LAYERED;
    sandbox.json(&format!(
        "train reversi games.txt --recipe small.toml {layered} --epochs 3 --out own.esm"
    ));
    check_exports(&Reversi, &sandbox, "own.esm", "");
    sandbox.json(&format!("train amazons {layered} --epochs 1 --out own.esm"));
    check_exports(
        &Amazons::new(8).unwrap(),
        &sandbox,
        "own.esm",
        "--weights-file",
    );
    let layers = "embeddings 32, multiplier, squared, policy 16, value by ply";
    sandbox.json(&format!(
        "train gomoku --kind net --set 'net.layers={layers}' --epochs 1 --out own.esm"
    ));
    check_exports(
        &Gomoku::new(20, Rule::Standard).unwrap(),
        &sandbox,
        "own.esm",
        "--size 20 --rule standard",
    );
}

#[test]
#[ignore = "needs gcc, g++, Node and NumPy"]
fn gomokus_lines_export_in_tables_and_nets() {
    let sandbox = Sandbox::new();
    let net = "--set 'net.layers=embeddings 32, relu, local 32, districts, policy 16, value'";
    for (rule, flags) in [
        (
            Rule::Renju,
            format!("--recipe gomoku-lines --set terms=points,threats,white,lines {net}"),
        ),
        (Rule::Standard, "--set terms=stones,lines".to_string()),
    ] {
        let variant = format!("--size 10 --rule {rule:?}").to_lowercase();
        sandbox.json(&format!(
            "selfplay gomoku {variant} --games 200 --depth 2 --out games.txt"
        ));
        sandbox.json(&format!(
            "train gomoku games.txt {variant} {flags} --set fit.built_in=false --epochs 2 --out own.esm"
        ));
        check_exports(&Gomoku::new(10, rule).unwrap(), &sandbox, "own.esm", "");
    }
}

#[test]
#[ignore = "needs gcc"]
fn the_bitboard_functions_follow_games_with_the_engines_scores_book_and_margins() {
    let sandbox = Sandbox::for_training(300);
    sandbox.json("book reversi games.txt --depth 2 --out own.book");
    sandbox.json("export reversi-tables --format c --book own.book --out model.h");
    sandbox.fails(
        "export gomoku --format c --book own.book --out other.h",
        &["own.book", "reversi"],
    );
    sandbox.write("main.c", BITBOARD_DRIVER);
    compile(&sandbox, "gcc -std=c99 -O2 main.c -o main");
    let lines = random_lines(&Reversi, 12, 200);
    let squares: Vec<Vec<_>> = lines
        .iter()
        .map(|line| {
            line.moves()
                .iter()
                .map(|&played| Reversi.move_text(played))
                .collect()
        })
        .collect();
    sandbox.write(
        "games",
        squares
            .iter()
            .map(|game| game.concat().replace("pass", "") + "\n")
            .collect::<String>(),
    );
    let games = std::fs::File::open(sandbox.path("games")).unwrap();
    let output = text(
        &Command::new(sandbox.path("main"))
            .stdin(games)
            .output()
            .unwrap()
            .stdout,
    );
    let mut printed = output
        .split_whitespace()
        .map(|word| word.parse::<f64>().unwrap());
    let model = Model::open("reversi-tables").unwrap();
    let book = open_book(&Reversi, &sandbox.path("own.book")).unwrap();
    let terms = evalsmith_engine::ErrorModel::terms(30, 60, 2, 8);
    let coefficients = model.weights.pruning.as_ref().unwrap().coefficients;
    let logarithm: f64 = terms
        .iter()
        .zip(coefficients)
        .map(|(term, factor)| term * f64::from(factor))
        .sum();
    assert!((printed.next().unwrap() - logarithm.exp()).abs() < 0.01);
    let evaluator = model.evaluator(&Reversi).unwrap();
    let mut booked = 0;
    for (line, squares) in lines.iter().zip(&squares) {
        for (position, _) in line
            .positions()
            .iter()
            .zip(squares)
            .filter(|(_, square)| *square != "pass")
        {
            assert_eq!(
                printed.next().unwrap(),
                f64::from(128.0 * evaluator.evaluate(position))
            );
            let square = printed.next().unwrap() as i32;
            let moves = book.moves(&Reversi, position);
            let name = format!("{}{}", (b'a' + square as u8 % 8) as char, square / 8 + 1);
            let is_best = moves
                .iter()
                .any(|own| own.1 == moves[0].1 && Reversi.move_text(own.0) == name);
            assert!(
                if moves.is_empty() {
                    square == -1
                } else {
                    is_best
                },
                "{}",
                Reversi.board_text(position)
            );
            booked += usize::from(is_best);
        }
    }
    assert!(booked > 400, "{booked}");
}

#[test]
fn the_tiny_header_leaves_room_for_a_bot_in_100_kb() {
    let written = Sandbox::new().json("export reversi-tiny --format c --out evalsmith.h");
    assert!(number(&written["bytes"]) <= 70_000.0, "{written}");
}

/// Prints the value of each board on its input, and its policy.
const RUST_DRIVER: &str = r#"mod evalsmith;
use evalsmith::Evaluator;
fn main() {
    for line in std::io::stdin().lines() {
        let piece = |cell| i32::from(cell == 'X') - i32::from(cell == 'O') + 2 * i32::from(cell == '#');
        let pieces: Vec<i32> = line.unwrap().replace(' ', "").chars().map(piece).collect();
        let (&mover, board) = pieces.split_last().unwrap();
        let policy = evalsmith::evaluator().policy(&evalsmith::position(board, mover).unwrap());
        println!("{} {:?}", evalsmith::evaluate(board, mover).unwrap(), policy);
    }
    assert!(evalsmith::evaluate(&[0; 5], 1).is_err());
}
"#;

fn check_rust<G: Game>(game: &G, name: &str, flags: &str, edition: &str) {
    let sandbox = Sandbox::new();
    sandbox.json(&format!(
        "export {name} {flags} --format rust --out evalsmith.rs"
    ));
    sandbox.write("bot.rs", RUST_DRIVER);
    crate::bundles::rustc(&sandbox, &["--edition", edition, "-Dwarnings"]);
    let evaluator = Model::open(name).unwrap().evaluator(game).unwrap();
    let mut boards = String::new();
    let mut expected = String::new();
    for position in random_lines(game, 2, 1)[0].positions().iter().step_by(5) {
        boards += &(game.board_text(position) + "\n");
        expected += &format!(
            "{} {:?}\n",
            evaluator.evaluate(position),
            evaluator.policy(position)
        );
    }
    let output = feed(&mut Command::new(sandbox.path("bot")), boards.as_bytes());
    assert!(output.status.success(), "{name}: {}", text(&output.stderr));
    assert!(text(&output.stdout) == expected, "{name}");
}

#[test]
#[ignore = "builds the engine four times"]
fn the_rust_module_has_the_engines_values_and_policy() {
    check_rust(&Reversi, "reversi-tiny", "", "2018");
    check_rust(&Gomoku::default(), "gomoku", "--weights-file", "2024");
    check_rust(&Amazons::default(), "amazons", "", "2021");
    check_rust(&NoGo, "nogo", "--weights-file", "2024");
    check_rust(&Ataxx::default(), "ataxx", "", "2021");
}
