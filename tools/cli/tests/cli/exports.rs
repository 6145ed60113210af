//! Exports, `fit`, and the example bot.

use crate::sandbox::*;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Evaluator, Game, Random};
use evalsmith_models::{Model, shipped_models};
use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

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

fn compile(sandbox: &Sandbox, line: &str) {
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap())
        .args(words)
        .args(["-Wall", "-Wextra", "-pedantic", "-Werror"])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {}", text(&output.stderr));
}

fn check_exports<G: Game>(game: &G, sandbox: &Sandbox, name: &str, flags: &str) {
    let path = if shipped_models().contains(&name) { name.into() } else { sandbox.path(name) };
    let evaluator = Model::open(path).unwrap().evaluator(game).unwrap();
    let positions: Vec<_> =
        random_lines(game, 11, 400).iter().flat_map(|line| line.positions().to_vec()).take(10_000).collect();
    assert_eq!(positions.len(), 10_000);
    let compare = |command: &mut Command, positions: Vec<&G::Position>| {
        sandbox.write("boards", positions.iter().map(|position| game.board_text(position) + "\n").collect::<String>());
        let output = command
            .current_dir(sandbox.path(""))
            .stdin(std::fs::File::open(sandbox.path("boards")).unwrap())
            .output()
            .unwrap();
        let values: Vec<f32> = text(&output.stdout).lines().map(|value| value.parse().unwrap()).collect();
        assert_eq!(values.len(), positions.len(), "{name}: {}", text(&output.stderr));
        for (position, value) in positions.into_iter().zip(values) {
            assert_eq!(value, evaluator.evaluate(position), "{name} by {command:?} on {}", game.board_text(position));
        }
    };
    assert!(number(&sandbox.json(&format!("export {name} {flags} --format c --out model.h"))["bytes"]) < 3.6e6);
    sandbox.write("main.c", DRIVER);
    compile(sandbox, "g++ -std=c++11 -O2 -x c++ -c main.c");
    compile(sandbox, "gcc -std=c99 -O2 main.c -o main");
    compare(&mut Command::new(sandbox.path("main")), positions.iter().collect());
    sandbox.json(&format!("export {name} {} --format npz --out model.npz", flags.replace("--weights-file", "")));
    let unfinished = positions.iter().filter(|position| game.result(position).is_none()).step_by(67).collect();
    compare(Command::new("python3").arg(format!("{ROOT}/examples/evaluate_npz.py")).arg("model.npz"), unfinished);
}

#[test]
#[ignore = "needs gcc, g++ and NumPy"]
fn every_shipped_model_has_the_same_values_in_c_and_in_numpy() {
    for name in shipped_models() {
        match name.split('-').next().unwrap() {
            "reversi" => check_exports(&Reversi, &Sandbox::new(), name, ""),
            "gomoku" => check_exports(&Gomoku::default(), &Sandbox::new(), name, ""),
            _ => check_exports(
                &Amazons::new(if name == "amazons-10" { 10 } else { 8 }).unwrap(),
                &Sandbox::new(),
                name,
                "",
            ),
        }
    }
}

#[test]
#[ignore = "needs gcc, g++ and NumPy"]
fn own_recipes_and_other_variants_export_too() {
    let sandbox = Sandbox::for_training(300);
    sandbox.write(
        "own.toml",
        SMALL_RECIPE
            .replace("'parity', 'mobility'", "'stability', 'parity', 'frontier'")
            .replace("'b2 c3 d4'", "'d4 e4 d5 e5', 'c1 a3'"),
    );
    for (kind, flags) in [("net", ""), ("tables", "--weights-file")] {
        sandbox.json(&format!("train reversi games.txt --recipe own.toml --kind {kind} --epochs 1 --out own.esm"));
        check_exports(&Reversi, &sandbox, "own.esm", flags);
        sandbox.json(&format!("train gomoku --kind {kind} --epochs 1 --out own.esm"));
        check_exports(&Gomoku::new(20, Rule::Standard).unwrap(), &sandbox, "own.esm", "--size 20 --rule standard");
    }
    check_exports(&Amazons::new(10).unwrap(), &sandbox, "amazons-hand", "--size 10");
}

#[test]
#[ignore = "needs gcc, g++ and NumPy"]
fn nets_of_layers_export_for_every_game() {
    let sandbox = Sandbox::for_training(300);
    let layered = crate::training::LAYERED;
    sandbox.json(&format!("train reversi games.txt --recipe small.toml {layered} --epochs 3 --out own.esm"));
    check_exports(&Reversi, &sandbox, "own.esm", "");
    sandbox.json(&format!("train amazons {layered} --epochs 1 --out own.esm"));
    check_exports(&Amazons::new(8).unwrap(), &sandbox, "own.esm", "--weights-file");
    let layers = "embeddings 32, multiplier, squared, policy 16, value by ply";
    sandbox.json(&format!("train gomoku --kind net --set 'net.layers={layers}' --epochs 1 --out own.esm"));
    check_exports(&Gomoku::new(20, Rule::Standard).unwrap(), &sandbox, "own.esm", "--size 20 --rule standard");
}

#[test]
#[ignore = "needs g++"]
fn the_example_bot_gains_by_each_step() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.cpp", std::fs::read(format!("{ROOT}/examples/bot/bot.cpp")).unwrap());
    compile(&sandbox, "g++ -std=c++11 -O2 bot.cpp -o hand");
    sandbox.json("selfplay reversi --model reversi-tables --games 1500 --depth 2 --exact 8 --out games.txt");
    sandbox.json("import reversi games.txt --out games.esd");
    sandbox.json("export games.esd --format csv --out positions.csv");
    let positions = std::fs::File::open(sandbox.path("positions.csv")).unwrap();
    sandbox.write(
        "features.csv",
        Command::new(sandbox.path("hand")).arg("features").stdin(positions).output().unwrap().stdout,
    );
    sandbox.json("fit features.csv --out weights.h");
    sandbox.json("export reversi-tables --format c --out evalsmith.h");
    compile(&sandbox, "g++ -std=c++11 -O2 -DFITTED bot.cpp -o fitted");
    compile(&sandbox, "g++ -std=c++11 -O2 -DEXPORTED bot.cpp -o exported");
    let bot = |command: &str| format!("--engine 'protocol=botzone,timeout=20000,cmd=./{command}'");
    for (new, old) in [("fitted 2", "hand 2"), ("exported 2", "fitted 2")] {
        let result = sandbox.json(&format!("match reversi {} {} --games 1000 --sprt 0,50", bot(new), bot(old)));
        assert!(result["verdict"] == "h1" && result["faults"] == 0, "{new}: {result}");
    }
    let tuned = sandbox.json(&format!("tune reversi {} --param m=-1.5:-2:3 --games 300", bot("hand 2 {m}")));
    assert!(number(&tuned["values"]["m"]) > 0.0 && number(&tuned["match"]["elo_low"]) > 0.0, "{tuned}");
}

#[test]
fn fit_recovers_known_weights_in_each_loss() {
    let (sandbox, mut random, truth) = (Sandbox::new(), Random::new(1, 0), [[2.0, -0.01], [-1.0, 0.03]]);
    for loss in ["margin", "odds", "softmax"] {
        let mut table = format!("near;stage;far;label;{}twin;zero\n", if loss == "softmax" { "group;" } else { "" });
        for group in 0..12_000 {
            let stage = group % 2;
            // The two features are alike, and of very different sizes.
            let rows =
                [0; 3].map(|_| random.unit() - 0.5).map(|near| [near, 50.0 * near + 100.0 * (random.unit() - 0.5)]);
            let sums = rows.map(|row| row[0] * truth[stage][0] + row[1] * truth[stage][1]);
            let noisy = sums.map(|sum| sum - (-random.unit().ln()).ln());
            for (index, [near, far]) in rows.into_iter().enumerate() {
                let label = match loss {
                    "margin" => format!("{}", sums[index] + random.unit() - 0.5),
                    "odds" => format!("{}", u8::from(random.unit() < 1.0 / (1.0 + (-sums[index]).exp()))),
                    _ => format!("{};{group}", u8::from(noisy.iter().all(|&other| other <= noisy[index]))),
                };
                table += &format!("{near};{stage};{far};{label};{far};0\n").replace('.', ",");
            }
        }
        sandbox.write("table.csv", table);
        let (fitted, warnings) = sandbox.run("fit table.csv --out weights.h");
        assert!(
            fitted["loss"] == loss
                && warnings.contains("\"twin\" is a duplicate of \"far\"")
                && warnings.contains("\"zero\" is constant"),
            "{warnings}"
        );
        for (stage, truth) in truth.iter().enumerate() {
            let [near, far, twin] = ["near", "far", "twin"].map(|name| number(&fitted["weights"][stage][name]));
            assert!(
                (near - truth[0]).abs() < 0.25 && (far - truth[1]).abs() < 0.002 && twin == 0.0,
                "{loss}: {fitted}"
            );
        }
        assert!(number(&fitted["gains"]["far"]) > 0.01 && fitted["gains"]["zero"] == 0.0, "{fitted}");
    }
}

#[test]
fn a_bad_cell_is_placed_and_a_name_stays_a_comment() {
    let sandbox = Sandbox::new();
    for (rows, cause) in [
        ("label,a\n1,2\n3,\n", "t.csv:3: row 3, column 2 (a) is empty"),
        ("label,a\r\n1,2\r\n3,4\r\nx,4\r\n", "row 4, column 1 (label) holds \"x\""),
        ("label,a\n1,inf\n", "row 2, column 2"),
        ("label,a\n1,2,5\n", "row 2 has 3 cells"),
        ("label,a,a\n1,2,5\n", "two columns are called \"a\""),
        ("score,a\n1,2\n", "no header with a column called label"),
        ("label,a,stage\n1,2,-1\n", "a stage from 0"),
    ] {
        sandbox.write("t.csv", rows);
        sandbox.fails("fit t.csv --out w.h", &[cause]);
    }
    sandbox.write("t.csv", "label,\"a*/ evil(); /*\\\",\n2,1,\n4,2\n");
    sandbox.json("fit t.csv --out w.h");
    assert!(
        text(&sandbox.read("w.h")).starts_with("/* By stage: a__ evil___ ___ */\nstatic const double weights[1][1]")
    );
}
