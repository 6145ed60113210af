//! Fits, datasets, recipes and model files.

use crate::sandbox::*;
use evalsmith_engine::Game;
use evalsmith_engine::reversi::Reversi;
use evalsmith_models::Model;

pub const TRAIN: &str = "train reversi games.txt --recipe small.toml";
/// A net with every kind of layer that Reversi can have, and every way to share one.
pub const LAYERED: &str = "--kind net --set 'net.layers=embeddings 64, multiplier, paired, embeddings 32 in 2 phases, \
    clipped, skip by ply, dense 32 shared, squared, dense 16, relu, value'";
pub const KINDS: [&str; 3] = ["--kind tables", "--kind net", LAYERED];

/// A recipe that fits the inputs alone, in a moment. More keys of `[fit]` may follow it.
pub const RECIPE: &str = "game = 'reversi'\nstages = 6\nterms = ['parity', 'mobility']\n\
    patterns = ['a1 b1 c1 d1 b2', 'b2 c3 d4']\npruning.positions = 0\n[fit]\nbuilt_in = false\n";

/// With so many random games in `games.txt`, and that recipe in `small.toml`.
pub fn with_games(games: u64) -> Sandbox {
    let sandbox = Sandbox::for_training(games);
    sandbox.write("small.toml", RECIPE);
    sandbox
}

#[test]
fn the_starter_archive_gives_a_model_that_beats_the_hand_weights() {
    let sandbox = Sandbox::new();
    let (trained, warnings) = sandbox.run("train reversi --recipe buro --epochs 2");
    assert!(!warnings.contains("warning"), "{warnings}");
    assert!(
        trained["by_stage"]
            .as_array()
            .unwrap()
            .iter()
            .all(|stage| number(&stage["positions"]) > 0.0)
    );
    assert_eq!(sandbox.json("inspect reversi.esm")["pruning"], true);
    let hand = &sandbox.json("accuracy reversi --model reversi.esm --model reversi-hand")["models"]
        [1]["less_first"]["mae"];
    assert!(
        number(&hand["mean"]) > 2.0 + number(&hand["margin"]),
        "{hand}"
    );
}

#[test]
fn threads_memory_and_datasets_change_no_weight() {
    let sandbox = with_games(9000);
    sandbox.json("import reversi games.txt --out games.esd");
    for kind in KINDS {
        let flags = format!("--recipe small.toml --epochs 1 {kind}");
        let trained = sandbox.json(&format!(
            "train reversi games.txt {flags} --threads 1 --out a.esm"
        ));
        assert!(number(&trained["leaked_positions"]) > 0.0);
        assert_ne!(trained["by_stage"][0]["validation_positions"], 0);
        sandbox.json(&format!(
            "train reversi games.txt {flags} --threads 3 --memory 0 --out b.esm"
        ));
        assert!(sandbox.read("a.esm") == sandbox.read("b.esm"), "{kind}");
        sandbox.json(&format!("train reversi games.esd {flags} --out c.esm"));
        sandbox.json(&format!(
            "train reversi games.esd {flags} --seed 2 --out d.esm"
        ));
        let [a, c, d] = ["a.esm", "c.esm", "d.esm"]
            .map(|name| Model::open(sandbox.path(name)).unwrap().weights);
        assert!(a == c, "{kind}");
        assert!(a != d, "{kind}");
    }
}

#[test]
fn a_stage_with_no_samples_takes_the_nearest_with_a_warning() {
    let sandbox = with_games(200);
    let warnings = sandbox
        .run(&format!(
            "{TRAIN} --trust-from 25 --set fit.built_in_opening=false"
        ))
        .1;
    assert!(
        warnings.contains("no samples in stages 0-1 (plies 0-19)")
            && warnings.contains("nearest trained stage, 2"),
        "{warnings}"
    );
    let evalsmith_engine::Values::Tables(tables) = Model::open(sandbox.path("reversi.esm"))
        .unwrap()
        .weights
        .values
    else {
        panic!()
    };
    assert!(
        tables.stages[0] == tables.stages[2]
            && tables.stages[1] == tables.stages[2]
            && tables.stages[3] != tables.stages[2]
    );
}

#[test]
fn a_few_games_give_sane_weights() {
    for games in [3, 40, 400] {
        let sandbox = with_games(games);
        sandbox.write(
            "full.toml",
            text(
                &sandbox
                    .command("recipe reversi-tables")
                    .output()
                    .unwrap()
                    .stdout,
            ) + "[pruning]\npositions = 0",
        );
        let trained = sandbox
            .json("train reversi games.txt --recipe full.toml --epochs 2 --set fit.built_in=false");
        // Random games end about 15 discs from level, so a fit that does worse has overshot.
        assert!(
            number(&trained["epochs"][1]["training_error"]) < 17.0,
            "{games} games: {}",
            trained["epochs"]
        );
        assert!(
            number(&sandbox.json("eval reversi f5 --model reversi.esm")["score"]).abs() < 20.0,
            "{games} games"
        );
    }
}

#[test]
fn an_overfitting_run_stops_and_keeps_its_best_epoch() {
    let sandbox = with_games(150);
    sandbox.write(
        "wide.toml",
        RECIPE.replace("b2 c3 d4", "b2 c2 d2 b3 c3 d3 b4 c4 d4")
            + "epochs = 200\nvalidation = 0.3\n[tables]\nshrinkage = 0",
    );
    let trained = sandbox.json("train reversi games.txt --recipe wide.toml");
    let errors: Vec<f64> = trained["epochs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|epoch| number(&epoch["validation_error"]))
        .collect();
    assert_eq!(errors.len() as f64, number(&trained["best_epoch"]) + 4.0);
    assert_eq!(
        trained["validation_error"],
        errors.iter().copied().fold(f64::MAX, f64::min)
    );
}

#[test]
fn a_run_from_a_model_starts_where_that_left_off() {
    let sandbox = with_games(1500);
    for kind in KINDS {
        sandbox.json(&format!("{TRAIN} {kind} --epochs 3 --out first.esm"));
        let fresh = sandbox.json(&format!("{TRAIN} {kind} --epochs 1 --out fresh.esm"));
        let second = sandbox
            .json("train reversi games.txt --from first.esm --epochs 1 --set fit.built_in=false");
        assert!(
            number(&second["epochs"][0]["training_error"])
                < number(&fresh["epochs"][0]["training_error"]) - 0.02,
            "{kind}"
        );
    }
    sandbox.fails(
        "train reversi games.txt --from first.esm --recipe buro",
        &["first.esm", "it is a net, and the recipe buro makes tables"],
    );
}

#[test]
fn a_parent_that_does_not_suit_the_recipe_is_refused_with_what_differs() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("nogo --from nogo --recipe nogo-net", "it holds tables"),
        ("gomoku --from gomoku --recipe gomoku-net", "its layers"),
        (
            "gomoku --from gomoku --set terms=[\"lines\"]",
            "it has the term `points`",
        ),
        (
            "reversi --from reversi-tables --recipe reversi-tiny",
            "it has the pattern",
        ),
        ("nogo --from nogo --set stages=2", "its stages"),
    ] {
        sandbox.fails(&format!("train {flags}"), &[cause]);
    }
}

#[test]
fn a_diverging_run_stops_and_writes_no_model() {
    let sandbox = with_games(200);
    for (settings, kind, cause) in [
        ("clip = inf\n[tables]\nrate = 50", "tables", "NaN"),
        ("[tables]\nrate = 5000", "tables", "does not fit"),
        ("clip = inf\n[net]\nrate = 1e30", "net", "run away"),
    ] {
        sandbox.write("small.toml", format!("{RECIPE}{settings}"));
        sandbox.fails(&format!("{TRAIN} --kind {kind}"), &["epoch 1", cause]);
        assert!(!sandbox.path("reversi.esm").exists());
    }
}

#[test]
fn a_bad_recipe_is_refused_with_its_place_and_cause() {
    let sandbox = with_games(1);
    for (from, to, cause) in [
        ("stages", "stagse", "small.toml:2: unknown field `stagse`"),
        ("[fit]", "[fit]\nepoch = 3", "did you mean `epochs`?"),
        ("[fit]", "[fit]\nvalidation = nan", "fit.validation is NaN"),
        ("stages = 6", "stages = 0", "1 to 60"),
        ("stages = 6", "version = 2", "version 2"),
        ("b2 c3 d4", "b2 c3 i9", "\"i9\" is not a square"),
        ("b2 c3 d4", "h8 g8 f8 e8 g7", "image of an earlier pattern"),
        ("b2 c3 d4", "a1 a2 a3 a4 a5 a6 a7 a8 b1 b2 b3", "1 to 10"),
        (
            "pruning.positions = 0",
            "net.layers = ['embeddings 32', 'dense 20', 'value']",
            "layer 2 (\"dense 20\"): dense takes a width",
        ),
        (
            "[fit]",
            "[fit]\nhindsight = 0\ntd_lambda = 1",
            "both of its names",
        ),
        ("'reversi'", "'gomoku'", "for the game \"gomoku\""),
    ] {
        sandbox.write("small.toml", RECIPE.replace(from, to));
        sandbox.fails(TRAIN, &["small.toml", cause]);
    }
}

#[test]
fn a_recipes_inputs_carry_their_weight_and_trust() {
    let sandbox = Sandbox::new();
    let board = Reversi.board_text(&Reversi.parse_position("f5d6").unwrap());
    sandbox.write("sub/high.txt", format!("{} 20", &board[..64]));
    sandbox.write("sub/low.txt", format!("{} 4", &board[..64]));
    sandbox.write("sub/game.txt", WIPEOUT);
    let inputs = "[[input]]\npath = 'high.txt'\nweight = 3\n[[input]]\npath = 'low.txt'\n[[input]]\npath = 'game.txt'\ntrust_from = 9";
    sandbox.write("sub/r.toml", format!("{RECIPE}validation = 0\nclip = inf\nepochs = 60\n[tables]\nshrinkage = 0\nthrift = 0\nsteps = 128\n{inputs}"));
    assert_eq!(
        sandbox.json("train reversi --recipe sub/r.toml")["positions"],
        1
    );
    assert!(
        (number(&sandbox.json("eval reversi f5d6 --model reversi.esm")["score"]) - 16.0).abs()
            < 0.2
    );
}

#[test]
fn the_heaviest_weight_does_not_make_tables_run_away() {
    let sandbox = Sandbox::for_training(300);
    let error = |weight: u32| {
        let command = format!(
            "train reversi games.txt --weight games.txt={weight} --recipe buro --epochs 2 --overwrite \
             --set fit.built_in=false --set pruning.positions=0"
        );
        number(&sandbox.json(&command)["training_error"])
    };
    let (plain, heavy) = (error(1), error(100));
    assert!(heavy < 1.5 * plain, "{heavy} against {plain}");
}

#[test]
fn a_damaged_or_foreign_model_is_refused_by_name() {
    let sandbox = with_games(50);
    sandbox.json(TRAIN);
    let bytes = sandbox.read("reversi.esm");
    for bit in (0..8 * bytes.len()).filter(|bit| bit % 5 == 0 || *bit < 200) {
        let mut changed = bytes.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        assert!(Model::from_bytes("m", &changed).is_err(), "bit {bit}");
    }
    let mut model = Model::from_bytes("m", &bytes).unwrap();
    model.provenance.game = "gomoku".to_string();
    for (changed, cause) in [
        (Vec::new(), "empty"),
        (bytes[..bytes.len() - 1].to_vec(), "cut off"),
        ([&bytes[..], &[0]].concat(), "extra bytes"),
        (
            [&bytes[..50], &[!bytes[50]], &bytes[51..]].concat(),
            "checksum",
        ),
        ([&bytes[..8], &[4], &bytes[9..]].concat(), "version 4"),
        (
            Model::encode(&model.provenance, &model.weights).unwrap(),
            "for the game \"gomoku\"",
        ),
    ] {
        sandbox.write("bad.esm", changed);
        sandbox.fails("eval reversi f5 --model bad.esm", &["bad.esm", cause]);
    }
    sandbox.json("import reversi games.txt --out games.esd");
    sandbox.fails(
        "eval reversi f5 --model games.esd",
        &["a dataset, not a model"],
    );
    sandbox.write("cut.esd", sandbox.read("games.esd").split_last().unwrap().1);
    sandbox.fails("train reversi cut.esd", &["cut.esd", "cut off"]);
}

#[test]
fn the_edax_export_has_edaxs_layout() {
    let sandbox = with_games(300);
    sandbox.write(
        "edax.toml",
        text(&sandbox.command("recipe edax").output().unwrap().stdout) + "[pruning]\npositions = 0",
    );
    sandbox.json("train reversi games.txt --recipe edax.toml --epochs 1 --set fit.built_in=false");
    sandbox.json("export reversi.esm --format edax --out eval.dat");
    let bytes = sandbox.read("eval.dat");
    assert_eq!(
        (&bytes[..8], bytes.len()),
        (&b"XADELAVE"[..], 28 + 61 * 114_364 * 2)
    );
    // At the start, each pattern's configuration can be counted by hand. An empty one is its pattern's last.
    let weight = |index: usize| {
        f64::from(i16::from_le_bytes([
            bytes[28 + 2 * index],
            bytes[29 + 2 * index],
        ])) / 128.0
    };
    let sizes = [
        10_206, 29_889, 29_646, 29_646, 3321, 3321, 3321, 3321, 1134, 378, 135, 45,
    ];
    let ends: Vec<usize> = (1..=12).map(|count| sizes[..count].iter().sum()).collect();
    let empty: f64 = ends
        .iter()
        .zip([4, 4, 4, 4, 4, 4, 4, 2, 4, 4, 4, 4])
        .map(|(end, images)| f64::from(images) * weight(end - 1))
        .sum();
    let line = |digits: [usize; 8]| {
        let mirror = |index: usize| {
            (0..8).fold(0, |mirrored, place| {
                3 * mirrored + index / 3usize.pow(place) % 3
            })
        };
        let index = digits.iter().fold(0, |index, digit| 3 * index + digit);
        (0..index.min(mirror(index)))
            .filter(|&other| other <= mirror(other))
            .count()
    };
    let change = |pattern: usize, digits| {
        weight(ends[pattern] - 3321 + line(digits)) - weight(ends[pattern] - 1)
    };
    // The start position: four middle lines with one disc of each side, both long diagonals, and four of length 7.
    let seven = |digit: usize| {
        let mirror = |index: usize| {
            (0..7).fold(0, |mirrored, place| {
                3 * mirrored + index / 3usize.pow(place) % 3
            })
        };
        weight(
            ends[7]
                + (0..2186 - 27 * (2 - digit))
                    .filter(|&other| other <= mirror(other))
                    .count(),
        ) - weight(ends[8] - 1)
    };
    let lines = 4.0 * change(6, [2, 2, 2, 0, 1, 2, 2, 2])
        + change(7, [2, 2, 2, 0, 0, 2, 2, 2])
        + change(7, [2, 2, 2, 1, 1, 2, 2, 2]);
    let expected = empty + lines + 2.0 * (seven(0) + seven(1)) + weight(114_363);
    let start = Reversi.board_text(&Reversi.start());
    assert_eq!(
        sandbox.json(&format!("eval reversi {start} --model reversi.esm"))["score"],
        expected
    );
    sandbox.fails(
        "export reversi-tables --format edax --out eval.dat",
        &["--recipe edax"],
    );
}

#[test]
fn case_matters_only_in_a_recipes_paths() {
    let sandbox = with_games(50);
    sandbox.write("Some/Games.txt", sandbox.read("games.txt"));
    sandbox.write(
        "upper.toml",
        format!(
            "{}[[INPUT]]\nPATH = 'Some/Games.txt'",
            RECIPE.to_uppercase().replace("FALSE", "false")
        ),
    );
    sandbox.json("train reversi --recipe upper.toml --out upper.esm");
    sandbox.json("train reversi Some/Games.txt --recipe small.toml --out lower.esm");
    assert!(sandbox.read("upper.esm") == sandbox.read("lower.esm"));
}

#[test]
fn set_changes_any_key_and_what_is_not_applied_gets_a_warning() {
    let sandbox = with_games(100);
    let (trained, warnings) = sandbox.run(&format!(
        "{TRAIN} --set stages=3 --set fit.epochs=2 --set net.width=64 --out a.esm"
    ));
    assert_eq!(
        [&trained["by_stage"], &trained["epochs"]].map(|list| list.as_array().unwrap().len()),
        [3, 2]
    );
    assert!(
        warnings.contains("net.width is not applied, since the kind is tables"),
        "{warnings}"
    );
    assert!(
        sandbox
            .run("train reversi games.txt --from a.esm --set fit.built_in=false")
            .1
            .contains("tables.thrift is not applied")
    );
    sandbox.exits(
        2,
        &format!("{TRAIN} --set epochs=2"),
        &["--set: epochs=2", "did you mean `fit.epochs`?"],
    );
    sandbox.exits(
        2,
        &format!("{TRAIN} --set fit.epochs=2 --epochs 3"),
        &["fit.epochs different values"],
    );
}

#[test]
fn a_net_of_layers_learns_loses_little_to_rounding_plays_and_is_explained() {
    let sandbox = with_games(3000);
    let trained = sandbox.json(&format!(
        "{TRAIN} {LAYERED} --epochs 4 --report report.html"
    ));
    let tables = sandbox.json(&format!("{TRAIN} --epochs 4 --out tables.esm"));
    assert!(
        number(&trained["validation_error"]) < 1.03 * number(&tables["validation_error"]),
        "{trained}"
    );
    assert!(number(&trained["rounding_cost"]).abs() < 0.05, "{trained}");
    let explained = sandbox.json("eval reversi f5d6c3d3c4 --model reversi.esm --explain --depth 4");
    assert!(
        explained["parts"]
            .as_array()
            .unwrap()
            .iter()
            .any(|part| part["name"] == "mobility" && part["value"] != 0.0)
    );
    assert!(
        explained["depth"] == 4 && text(&sandbox.read("report.html")).contains("Square values")
    );
}

#[test]
fn a_policy_head_learns_the_moves_that_were_played() {
    let sandbox = Sandbox::new();
    sandbox.json(
        "selfplay gomoku --size 11 --model gomoku-hand --games 150 --depth 1 --out games.txt",
    );
    let train = "train gomoku --size 11 games.txt --kind net --set 'net.layers=embeddings 32, clipped, policy 16, value'";
    let untrained = sandbox.json(&format!(
        "{train} --epochs 1 --set net.dense_learning_rate=1e-9"
    ));
    let trained = sandbox.json(&format!(
        "{train} --epochs 20 --set fit.patience=20 --threads 1 --out a.esm"
    ));
    assert!(
        number(&trained["policy_agreement"]) > 0.2 + number(&untrained["policy_agreement"]),
        "{trained}"
    );
    sandbox.json(&format!(
        "{train} --epochs 20 --set fit.patience=20 --threads 3 --memory 0 --out b.esm"
    ));
    assert!(sandbox.read("a.esm") == sandbox.read("b.esm"));
}
