//! Real archives and peers. Run with `cargo test -- --ignored`; a missing file is a failure.

use crate::bundles::rustc;
use crate::sandbox::*;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::botzone::{BotzoneGame, Interaction, KEEP_RUNNING};
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

fn data(name: &str) -> String {
    let folder = std::env::var("EVALSMITH_DATA")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data").to_string());
    let path = std::path::Path::new(&folder).join(name);
    path.canonicalize()
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        .display()
        .to_string()
}

#[test]
#[ignore = "reads real data"]
fn inspect_gives_the_known_counts() {
    let sources = std::fs::read_to_string(data("reversi/SOURCES.tsv")).unwrap();
    let rows = sources
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>());
    // The 4x4 game among the variants has a test of its own.
    let rows: Vec<_> = rows
        .filter(|row| row[6] != "-" && row[0].contains('/') && !row[0].contains("variants"))
        .collect();
    assert_eq!(rows.len(), 72);
    for row in rows {
        let counts = Sandbox::new().json(&format!(
            "inspect '{}'",
            format_args!("{}/{}", data("reversi"), row[0])
        ));
        let positions = if row[0].ends_with(".obf") {
            "scored_positions"
        } else {
            "moves"
        };
        let keys = [
            "games",
            positions,
            "distinct",
            "black_wins",
            "white_wins",
            "draws",
            "unfinished",
            "games_with_pass",
            "rejected",
        ];
        for (key, expected) in keys
            .iter()
            .zip(&row[5..])
            .filter(|(_, expected)| **expected != "-")
        {
            assert_eq!(counts[key].to_string(), *expected, "{key} of {}", row[0]);
        }
    }
}

#[test]
#[ignore = "reads real data"]
fn the_other_archives_give_their_known_counts() {
    for (name, expected) in [
        (
            "reversi/samples/ggs-variants.ggf",
            [2, 2, 104, 0, 1, 1, 0, 1],
        ),
        (
            "gomoku/gomocup2024-freestyle15.zip",
            [4776, 4714, 261_120, 2398, 2202, 112, 64, 0],
        ),
        (
            "gomoku/gomocup2021-standard15.zip",
            [2496, 2451, 150_850, 1309, 1081, 95, 11, 0],
        ),
        (
            "gomoku/gomocup2016-renju15.zip",
            [180, 178, 7912, 90, 87, 3, 0, 0],
        ),
        (
            "gomoku/gomocup2016-freestyle20.zip",
            [1092, 1079, 58_664, 542, 537, 0, 13, 0],
        ),
    ] {
        let counts = Sandbox::new().json(&format!("inspect '{}'", data(name)));
        let keys = [
            "games",
            "distinct",
            "moves",
            "black_wins",
            "white_wins",
            "draws",
            "unfinished",
            "rejected",
        ];
        assert_eq!(
            keys.map(|key| counts[key].as_u64().unwrap()),
            expected,
            "{name}"
        );
    }
    for (name, expected) in [
        ("reversi", [5, 1, 0, 1, 3]),
        ("gomoku", [5, 1, 1, 1, 2]),
        ("amazons", [3, 1, 0, 0, 2]),
    ] {
        let counts = Sandbox::new().json(&format!(
            "inspect '{}'",
            data(&format!("botzone/{name}.matches"))
        ));
        assert_eq!(
            ["games", "black_wins", "white_wins", "draws", "unfinished"]
                .map(|key| counts[key].as_u64().unwrap()),
            expected,
            "{name}"
        );
    }
    assert_eq!(
        Sandbox::new().json(&format!("inspect '{}'", data("gomoku/openings.txt")))["distinct"],
        36
    );
}

#[test]
#[ignore = "reads real data"]
fn a_folder_of_downloads_trains_in_one_run() {
    let sandbox = Sandbox::for_training(1);
    let inputs = [
        "logistello",
        "wthor/*.wtb",
        "wthor/WTH.JOU",
        "egaroucid-textbook",
        "samples/*",
    ]
    .map(|name| format!("'{}/{name}'", data("reversi")));
    let trained = sandbox.json(&format!(
        "train reversi {} --recipe small.toml --epochs 1",
        inputs.join(" ")
    ));
    let pgn = trained["inputs"]
        .as_array()
        .unwrap()
        .iter()
        .find(|input| input["name"] == "WTH_1980.pgn")
        .unwrap();
    assert!(
        pgn["duplicates"] == 160
            && pgn["positions"] == 0
            && trained["games"] == 121_123 + 137_548 + 2002 + 2178,
        "{trained}"
    );
}

#[test]
#[ignore = "reads real data"]
fn a_real_cut_off_download_is_refused() {
    Sandbox::new().fails(
        &format!("inspect '{}'", data("reversi/wthor/zips/WTH_2005.zip")),
        &["cut off"],
    );
}

#[test]
#[ignore = "reads real data"]
fn narrow_archives_are_made_up_for_and_get_a_warning_when_fitted_alone() {
    let sandbox = Sandbox::new();
    let train =
        |input: &str| sandbox.run(&format!("train reversi {input} --recipe buro --epochs 2"));
    let error = |trained: &Value| number(&trained["benchmark"]["models"][0]["mae"]);
    let built_in = error(&train("").0);
    let logistello = format!("'{}'", data("reversi/logistello"));
    let wthor = format!("'{}/WTH_19*.wtb'", data("reversi/wthor"));
    for input in [&logistello, &wthor] {
        let trained = train(input).0;
        assert!(
            error(&trained) < built_in + 0.3,
            "{input}: {}",
            error(&trained)
        );
        for found in trained["inputs"].as_array().unwrap() {
            assert_eq!(found["trusted_from"], json!([0, 0]), "{found}");
        }
    }
    let (alone, warnings) = train(&format!("{logistello} --set fit.built_in=false"));
    assert!(error(&alone) > built_in + 2.0);
    assert!(warnings.contains("the scores are narrow"), "{warnings}");
}

#[test]
#[ignore = "reads real data"]
fn the_shipped_tables_are_more_accurate_than_zebras_and_ntests() {
    for (set, best_peer) in [
        ("exam/exam", 7.29),
        ("problems/hard-20", 6.01),
        ("problems/hard-25", 4.47),
        ("problems/hard-30", 5.23),
    ] {
        let figures = Sandbox::new().json(&format!(
            "accuracy reversi '{}' --model reversi-tables",
            data(&format!("reversi/{set}.obf"))
        ));
        assert!(
            number(&figures["mae"]) < best_peer,
            "{set}: {}",
            figures["mae"]
        );
    }
}

#[test]
#[ignore = "reads real data"]
fn the_quick_problems_give_their_published_scores_and_moves() {
    for (set, empties) in [
        ("problems/fforum-1-19", 19),
        ("problems/fforum-20-39", 22),
        ("problems/fforum-40-59", 22),
        ("exam/exam", 17),
    ] {
        for threads in [1, 2] {
            let path = data(&format!("reversi/{set}.obf"));
            let solved = Sandbox::new().json(&format!(
                "solve reversi '{path}' --empties 0-{empties} --threads {threads}"
            ));
            let results = solved["results"].as_array().unwrap();
            assert!(
                !results.is_empty() && results.iter().all(|result| result["agrees"] == true),
                "{set} on {threads} threads"
            );
        }
    }
}

/// Plays each example turn, and checks the answers against the judge's lists and counts of legal ones.
fn check_turns<G: BotzoneGame>(game: &G, bot: &dyn Fn() -> Command) {
    let examples =
        std::fs::read_to_string(data(&format!("botzone/{}-turns.jsonl", game.name()))).unwrap();
    assert!(examples.lines().count() >= 5);
    for example in examples
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let interaction = if example["mode"] == "json" {
            Interaction::Json
        } else {
            Interaction::Simple
        };
        let read = |output: &str| {
            interaction
                .read_response(game, &game.start(), output.lines().next().unwrap())
                .unwrap()
        };
        if let Some(input) = example["stdin"].as_str() {
            let (played, end) = (
                read(&text(&feed(&mut bot(), input.as_bytes()).stdout)),
                replay(game, interaction, input),
            );
            assert!(
                game.play(&end, played).is_some()
                    && game
                        .play(&end, read(example["stdout"].as_str().unwrap()))
                        .is_some(),
                "{example}"
            );
            assert!(
                example["legal"]
                    .as_array()
                    .is_none_or(|legal| legal.contains(&json!(game.coordinates(played)))),
                "{example}"
            );
            assert!(
                Some(played) == game.pass() || example["legal_count"] == game.count_moves(&end),
                "{example}"
            );
            continue;
        }
        let mut child = bot()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        for (input, output) in example["stdin"]
            .as_array()
            .unwrap()
            .iter()
            .zip(example["stdout"].as_array().unwrap())
        {
            child
                .stdin
                .as_mut()
                .unwrap()
                .write_all(input.as_str().unwrap().as_bytes())
                .unwrap();
            let played = read(&lines.next().unwrap());
            assert_eq!(lines.next().unwrap(), KEEP_RUNNING);
            // The later requests answer the example's move, and fit no other.
            if played != read(output.as_str().unwrap()) {
                break;
            }
        }
        assert!(child.wait().unwrap().success());
    }
}

/// The position after a turn's history.
fn replay<G: BotzoneGame>(game: &G, interaction: Interaction, input: &str) -> G::Position {
    let turns: Vec<String> = match serde_json::from_str::<Value>(input) {
        Ok(history) => {
            let turn = |index: usize| {
                history[["requests", "responses"][index % 2]]
                    .get(index / 2)
                    .map(|played| json!({ "response": played }).to_string())
            };
            (0..).map_while(turn).collect()
        }
        Err(_) => input
            .lines()
            .skip(1)
            .take(2 * input.lines().next().unwrap().parse::<usize>().unwrap() - 1)
            .map(String::from)
            .collect(),
    };
    let moves = turns[usize::from(turns[0].contains("-1"))..]
        .iter()
        .map(|turn| {
            interaction
                .read_response(game, &game.start(), turn)
                .unwrap()
        });
    moves.fold(game.start(), |position, played| {
        game.play(&position, played).unwrap()
    })
}

fn check_bundles<G: BotzoneGame>(game: &G) {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("bundle {} --time 100 --out bot.cpp", game.name()));
    crate::exports::compile(&sandbox, "g++ -O2 bot.cpp -o bot");
    check_turns(game, &|| Command::new(sandbox.path("bot")));

    sandbox.json(&format!("bundle {} --time 100 --out bot.rs", game.name()));
    rustc(&sandbox, &["-O", "--edition", "2024"]);
    check_turns(game, &|| Command::new(sandbox.path("bot")));

    sandbox.json(&format!(
        "bundle {} --time 100 --route launcher --out folder",
        game.name()
    ));
    check_turns(game, &|| {
        let mut command = Command::new("python3");
        command.arg(sandbox.path("folder/launcher.py"));
        command
    });
    let library = sandbox
        .path("folder/data")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let symbols = text(
        &Command::new("objdump")
            .arg("-T")
            .arg(library)
            .output()
            .unwrap()
            .stdout,
    );
    let minor = |version: &str| {
        version
            .split(|letter: char| !letter.is_ascii_digit())
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    assert!(symbols.split("GLIBC_2.").skip(1).map(minor).max().unwrap() <= 23);
}

#[test]
#[ignore = "reads real data, and needs cargo-zigbuild, python3 and objdump"]
fn all_bundles_answer_the_judges_example_turns() {
    check_bundles(&Reversi);
    check_bundles(&Gomoku::default());
    check_bundles(&Amazons::default());
}

#[test]
#[ignore = "reads real data, and needs Debian's grhino"]
fn a_match_against_grhino_is_won_without_a_fault() {
    let rhino = "'protocol=gtp,cmd=/usr/games/gtp-rhino -b 0 -m 2 -e 4 -w 4'";
    let openings = data("reversi/openings/xot-small.txt");
    let result = Sandbox::new().json(&format!(
        "match reversi --engine depth=6 --engine {rhino} --games 20 --openings '{openings}'"
    ));
    assert!(
        result["faults"] == 0 && number(&result["elo_low"]) > 0.0,
        "{result}"
    );
}

#[test]
#[ignore = "reads real data, and needs python3"]
fn a_bot_that_is_kept_running_is_recognised_and_a_slow_one_is_waited_for() {
    let sandbox = Sandbox::new();
    let against = |bot: &str| {
        let bot = data(&format!("../cases/bots/{bot}.py"));
        format!(
            "match gomoku --engine depth=2 --engine 'protocol=botzone,cmd=python3 \"{bot}\"' --games 2"
        )
    };
    sandbox.fails(&against("keep_running_bot"), &["--openings none"]);
    for command in [
        against("keep_running_bot") + " --openings none",
        against("slow_python_bot"),
    ] {
        assert_eq!(sandbox.json(&command)["faults"], 0, "{command}");
    }
}
