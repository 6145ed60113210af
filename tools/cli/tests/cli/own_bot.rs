//! `fit`, the positions that are exported for it, and the example bot.

use crate::exports::{ROOT, compile};
use crate::sandbox::*;
use evalsmith_engine::Random;
use std::collections::HashSet;
use std::process::Command;

#[test]
#[ignore = "needs g++"]
fn the_example_bot_gains_by_each_step() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.cpp",
        std::fs::read(format!("{ROOT}/examples/bot/bot.cpp")).unwrap(),
    );
    compile(&sandbox, "g++ -std=c++11 -O2 bot.cpp -o hand");
    sandbox.json(
        "selfplay reversi --model reversi-tables --games 1500 --depth 2 --exact 8 --out games.txt",
    );
    sandbox.json("export reversi games.txt --format csv --out positions.csv");
    let positions = std::fs::File::open(sandbox.path("positions.csv")).unwrap();
    sandbox.write(
        "features.csv",
        Command::new(sandbox.path("hand"))
            .arg("features")
            .stdin(positions)
            .output()
            .unwrap()
            .stdout,
    );
    sandbox.json("fit features.csv --out weights.h");
    sandbox.json("export reversi-tables --format c --out evalsmith.h");
    compile(&sandbox, "g++ -std=c++11 -O2 -DFITTED bot.cpp -o fitted");
    compile(
        &sandbox,
        "g++ -std=c++11 -O2 -DEXPORTED bot.cpp -o exported",
    );
    let bot = |command: &str| format!("--engine 'protocol=botzone,timeout=20000,cmd=./{command}'");
    for (new, old) in [("fitted 2", "hand 2"), ("exported 2", "fitted 2")] {
        let result = sandbox.json(&format!(
            "match reversi {} {} --games 1000 --sprt 0,50",
            bot(new),
            bot(old)
        ));
        assert!(result["verdict"] == "h1", "{new}: {result}");
        assert!(result["faults"] == 0, "{new}: {result}");
    }
    let tuned = sandbox.json(&format!(
        "tune reversi {} --param m=-1.5:-2:3 --games 300",
        bot("hand 2 {m}")
    ));
    assert!(number(&tuned["values"]["m"]) > 0.0, "{tuned}");
    assert!(number(&tuned["match"]["elo_low"]) > 0.0, "{tuned}");
}

#[test]
fn fit_recovers_known_weights_in_each_loss() {
    let sandbox = Sandbox::new();
    let mut random = Random::new(1, 0);
    let truth = [[2.0, -0.01], [-1.0, 0.03]];
    for loss in ["margin", "odds", "softmax"] {
        let mut table = format!(
            "near;stage;far;label;{}twin;zero\n",
            if loss == "softmax" { "group;" } else { "" }
        );
        for group in 0..12_000 {
            let stage = group % 2;
            // The two features are alike, and of very different sizes.
            let rows = [0; 3]
                .map(|_| random.unit() - 0.5)
                .map(|near| [near, 50.0 * near + 100.0 * (random.unit() - 0.5)]);
            let sums = rows.map(|row| row[0] * truth[stage][0] + row[1] * truth[stage][1]);
            let noisy = sums.map(|sum| sum - (-random.unit().ln()).ln());
            for (index, [near, far]) in rows.into_iter().enumerate() {
                let label = match loss {
                    "margin" => format!("{}", sums[index] + random.unit() - 0.5),
                    "odds" => format!(
                        "{}",
                        u8::from(random.unit() < 1.0 / (1.0 + (-sums[index]).exp()))
                    ),
                    _ => format!(
                        "{};{group}",
                        u8::from(noisy.iter().all(|&other| other <= noisy[index]))
                    ),
                };
                table += &format!("{near};{stage};{far};{label};{far};0\n").replace('.', ",");
            }
        }
        sandbox.write("table.csv", table);
        let (fitted, warnings) = sandbox.run("fit table.csv --out weights.h");
        assert!(fitted["loss"] == loss, "{warnings}");
        assert!(
            warnings.contains("\"twin\" is a duplicate of \"far\""),
            "{warnings}"
        );
        assert!(warnings.contains("\"zero\" is constant"), "{warnings}");
        for (stage, truth) in truth.iter().enumerate() {
            let [near, far, twin] =
                ["near", "far", "twin"].map(|name| number(&fitted["weights"][stage][name]));
            assert!((near - truth[0]).abs() < 0.25, "{loss}: {fitted}");
            assert!((far - truth[1]).abs() < 0.002, "{loss}: {fitted}");
            assert!(twin == 0.0, "{loss}: {fitted}");
        }
        assert!(number(&fitted["gains"]["far"]) > 0.01, "{fitted}");
        assert!(fitted["gains"]["zero"] == 0.0, "{fitted}");
    }
}

#[test]
fn a_bad_cell_is_placed_and_a_name_stays_a_comment() {
    let sandbox = Sandbox::new();
    for (rows, cause) in [
        (
            "label,a\n1,2\n3,\n",
            "t.csv:3: row 3, column 2 (a) is empty",
        ),
        (
            "label,a\r\n1,2\r\n3,4\r\nx,4\r\n",
            "row 4, column 1 (label) holds \"x\"",
        ),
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
        text(&sandbox.read("w.h"))
            .starts_with("/* By stage: a__ evil___ ___ */\nstatic const double weights[1][1]")
    );
}

#[test]
fn exported_positions_are_on_one_side_of_the_split_whatever_they_come_from() {
    let sandbox = Sandbox::for_training(300);
    sandbox.json("import reversi games.txt --out games.esd");
    for source in ["reversi games.txt", "games.esd", "nogo"] {
        let result = sandbox.json(&format!("export {source} --format csv --out positions.csv"));
        let table = text(&sandbox.read("positions.csv"));
        assert_eq!(result["positions"], table.lines().count() - 1);
        let boards = |side: &str| -> HashSet<&str> {
            table
                .lines()
                .filter(|row| row.ends_with(side))
                .map(|row| row.split(',').next().unwrap())
                .collect()
        };
        assert!(boards("validation").len() > 100, "{source}");
        assert!(
            boards("validation").is_disjoint(&boards("training")),
            "{source}"
        );
    }
    sandbox.fails(
        "export games.txt --format csv --out positions.csv",
        &["give its game first"],
    );
    let before = sandbox.read("games.txt");
    sandbox.fails(
        "export reversi games.txt --format csv --out games.txt",
        &["games.txt"],
    );
    assert_eq!(sandbox.read("games.txt"), before);
}

#[test]
#[ignore = "needs NumPy"]
fn a_dataset_has_the_same_rows_as_arrays_and_as_csv() {
    let sandbox = Sandbox::for_training(50);
    sandbox.json("import reversi games.txt --out games.esd");
    sandbox.json("export games.esd --format csv --out p.csv");
    sandbox.json("export games.esd --format npz --out p.npz");
    let script = "import csv, numpy
a, rows = dict(numpy.load('p.npz')), list(csv.DictReader(open('p.csv')))
assert len(rows) == len(a['label']) > 1000
for i, row in enumerate(rows):
    assert [(c == 'X') - (c == 'O') for c in row['position'][:64]] == list(a['board'][i].flat)
    assert (row['to_move'] == 'black', row['split'] == 'validation') == (a['mover'][i] == 1, a['validation'][i])
    assert int(row['stage']) == a['stage'][i] and abs(float(row['label']) - a['label'][i]) < 1e-4";
    let output = Command::new("python3")
        .args(["-c", script])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
}

#[test]
fn a_sample_of_positions_is_a_part_of_all_from_start_to_end() {
    let sandbox = Sandbox::for_training(100);
    sandbox.json("export reversi games.txt --format csv --out all.csv");
    let result =
        sandbox.json("export reversi games.txt --format csv --positions 500 --out some.csv");
    assert_eq!(result["positions"], 500);
    let all = text(&sandbox.read("all.csv"));
    let some = text(&sandbox.read("some.csv"));
    let mut rest = all.lines();
    assert!(some.lines().all(|row| rest.any(|own| own == row)));
    assert!(rest.count() < 100);
    assert_eq!(some.lines().count(), 501);
}

#[test]
fn fit_learns_from_exported_moves_which_are_played() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("export gomoku --format csv --moves --positions 300 --out moves.csv");
    assert_eq!(result["positions"], 300);
    let moves = text(&sandbox.read("moves.csv"));
    let (header, rows) = moves.split_once('\n').unwrap();
    assert_eq!(header, "position,to_move,move,stage,label,split,group");
    assert_eq!(result["rows"], rows.lines().count());
    let mut table = format!("{header},neighbours\n");
    let mut played = 0;
    for row in rows.lines() {
        let cells: Vec<&str> = row.split(',').collect();
        let (x, y) = cells[2].split_once(' ').unwrap();
        let [x, y] = [x, y].map(|place| place.parse::<usize>().unwrap());
        let is_stone = |point: &usize| b"XO".contains(&cells[0].as_bytes()[*point]);
        assert!(!is_stone(&(15 * y + x)), "{row}");
        let beside = (0..225_usize)
            .filter(|point| (point % 15).abs_diff(x).max((point / 15).abs_diff(y)) == 1);
        table += &format!("{row},{}\n", beside.filter(is_stone).count());
        played += usize::from(cells[4] == "1");
    }
    assert_eq!(played, 300);
    sandbox.write("table.csv", table);
    let fitted = sandbox.json("fit table.csv --out order.h");
    assert_eq!(fitted["loss"], "softmax");
    assert!(
        number(&fitted["weights"][0]["neighbours"]) > 0.2,
        "{fitted}"
    );
    assert!(text(&sandbox.read("order.h")).contains("int weights_stage(int ply)"));
}

#[test]
fn fit_shows_many_features_a_rare_win_and_a_small_scale_readably() {
    let sandbox = Sandbox::new();
    let mut random = Random::new(2, 0);
    let names: String = (0..45).map(|number| format!(",noise{number}")).collect();
    let mut table = format!("label,split,stage,lead,five{names}\n");
    for row in 0..4000 {
        let lead = 4.0 * random.unit() - 2.0;
        // No row that is set aside has it.
        let five = row % 400 == 1;
        let won = five || random.unit() < 1.0 / (1.0 + (-lead).exp());
        let split = if row % 5 == 0 {
            "validation"
        } else {
            "training"
        };
        let noise: String = (0..45).map(|_| format!(",{}", random.below(3))).collect();
        table += &format!(
            "{},{split},{},{lead},{}{noise}\n",
            u8::from(won),
            row / 2000,
            u8::from(five)
        );
    }
    sandbox.write("table.csv", table);
    let fitted = sandbox.json("fit table.csv --out weights.h");
    assert!(number(&fitted["local_gains"]["five"]) > 0.3, "{fitted}");
    assert!(
        number(&fitted["local_gains"]["noise0"]).abs() < 0.02,
        "{fitted}"
    );
    assert!(text(&sandbox.read("weights.h")).contains("int weights_stage("));
    let output = sandbox
        .command("fit table.csv --baseline lead=100000")
        .output()
        .unwrap();
    let printed = text(&output.stdout);
    assert!(printed.lines().all(|line| line.len() <= 120), "{printed}");
    let scale = printed
        .split("times ")
        .nth(1)
        .unwrap()
        .split(';')
        .next()
        .unwrap();
    assert!(
        (scale.parse::<f64>().unwrap() * 1e5 - 1.0).abs() < 0.2,
        "{printed}"
    );
}
