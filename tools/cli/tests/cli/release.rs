//! What release 6e1ec29 took, printed and left on disk. Its fixtures are never made again.

use crate::sandbox::*;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;

const MATCH: &str =
    "match reversi --engine model=reversi-hand,depth=2 --engine model=reversi-hand,depth=1";

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to)
        } else {
            _ = std::fs::copy(from, to).unwrap()
        }
    }
}

fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/6e1ec29"),
        &sandbox.path(""),
    );
    sandbox
}

/// A change that is meant to alter play states the new count here. Any other leaves these alone.
#[test]
fn each_games_bench_searches_the_nodes_that_it_did() {
    let sandbox = Sandbox::new();
    for (bench, nodes) in [
        ("reversi", 5_575_606),
        ("reversi --depth 6 --model reversi-tables", 4_435_507),
        ("gomoku", 714_391),
        ("amazons", 1_502_431),
        ("amazons --size 10 --depth 2", 33_028),
    ] {
        assert_eq!(
            sandbox.json(&format!("bench {bench}"))["nodes"],
            nodes,
            "{bench}"
        );
    }
}

fn ask(port: u64, method: &str, request: &str) -> Value {
    let (path, body) = request.split_once(' ').unwrap_or((request, ""));
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    let head = format!(
        "{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Length: {}",
        body.len()
    );
    write!(stream, "{head}\r\n\r\n{body}").unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
}

fn has_type(value: &Value, kind: &str) -> bool {
    match value {
        _ if kind == "any" => true,
        Value::Bool(_) => kind == "boolean",
        Value::Number(_) => kind == "number",
        Value::String(_) => kind == "text",
        Value::Array(_) => kind == "list",
        _ => false,
    }
}

#[test]
fn its_commands_flags_routes_and_json_keys_work() {
    let sandbox = released();
    let mut server = sandbox.spawn("play --port 0 --json");
    let greeting = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let port = serde_json::from_str::<Value>(&greeting).unwrap()["port"]
        .as_u64()
        .unwrap();
    let interface = text(&sandbox.read("interface.txt"));
    let (mut last, mut result, mut broken) = ("", Value::Null, Vec::new());
    for (kind, rest) in interface.lines().filter_map(|line| line.split_once(' ')) {
        match kind {
            "flags" => {
                let (command, flags) = rest.split_once(' ').unwrap();
                for flag in flags.split(' ') {
                    // An old name may be an alias, which the help does not list.
                    let said = sandbox
                        .command(&format!("{command} {flag} --help"))
                        .output()
                        .unwrap()
                        .stderr;
                    broken.extend(
                        text(&said)
                            .contains("unexpected argument")
                            .then(|| format!("{command} {flag}")),
                    );
                }
            }
            "run" => {
                let output = sandbox.command(rest).arg("--json").output().unwrap();
                broken.extend(
                    (!output.status.success()).then(|| format!("{rest}: {}", text(&output.stderr))),
                );
                (last, result) = (
                    rest,
                    serde_json::from_slice(&output.stdout).unwrap_or_default(),
                );
            }
            "get" | "post" => (last, result) = (rest, ask(port, &kind.to_uppercase(), rest)),
            "keys" => {
                for (pointer, kind) in rest.split(' ').map(|key| key.rsplit_once(':').unwrap()) {
                    let is_kept = result
                        .pointer(pointer)
                        .is_some_and(|value| has_type(value, kind));
                    broken.extend((!is_kept).then(|| format!("{last}: {pointer} is no {kind}")));
                }
            }
            _ => assert_eq!(kind, "#"),
        }
    }
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn its_matches_resume_extend_and_merge() {
    let sandbox = released();
    let (saved, stopped) = (
        sandbox.games("match.txt"),
        sandbox.games("stopped.txt.partial"),
    );
    for (name, before) in [("match.txt", saved), ("stopped.txt", stopped)] {
        assert_eq!(
            sandbox.json(&format!("{MATCH} --games 12 --out {name} --resume"))["games"],
            12
        );
        assert!(sandbox.games(name).starts_with(&before), "{name}");
    }
    let begun = sandbox.games("match-2.txt.partial");
    sandbox.json(&format!(
        "{MATCH} --games 12 --shard 2/3 --out match-2.txt --resume"
    ));
    assert!(sandbox.games("match-2.txt").starts_with(&begun));
    assert_eq!(
        sandbox.json("merge match-?.txt --out merged.txt")["games"],
        12
    );
}

#[test]
fn its_shards_resume_and_merge_into_its_whole_run() {
    let sandbox = released();
    for (name, command) in [
        (
            "selfplay",
            "selfplay reversi --model reversi-hand --games 9 --depth 2 --exact 6 --shard 2/3 --out selfplay-2.txt",
        ),
        (
            "label",
            "label reversi games.txt --oracle model=reversi-hand,depth=1 --shard 1/2 --out label-1.txt",
        ),
    ] {
        sandbox.json(&format!("{command} --resume"));
        sandbox.json(&format!("merge {name}-?.txt --out merged.txt"));
        assert_eq!(
            text(&sandbox.read("merged.txt")),
            text(&sandbox.read(&format!("{name}-whole.txt")))
        );
    }
}

#[test]
fn its_improve_folder_goes_on_but_not_with_other_inputs() {
    let sandbox = released();
    let improve = "improve reversi --recipe improve.toml --dir work --rounds 2 --games 20 --depth 1 --match-games 8 --epochs 2";
    let (games, first) = (
        sandbox.read("games.txt"),
        sandbox.read("work/round-1/model.esm"),
    );
    sandbox.write("games.txt", WIPEOUT);
    sandbox.fails(improve, &["was begun with the input games.txt"]);
    sandbox.write("games.txt", games);
    let rounds = &sandbox.json(improve)["rounds"];
    assert_eq!(
        (&rounds[0]["result"]["score"], &rounds[1]["result"]["games"]),
        (&0.375.into(), &8.into())
    );
    assert!(sandbox.read("work/round-1/model.esm") == first);
}
