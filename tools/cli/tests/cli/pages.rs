//! Explanations, reports and the play server. What needs a browser is in `tools/browser`.

use crate::sandbox::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

#[test]
fn the_parts_of_a_score_add_up_for_tables() {
    for (position, model) in [
        ("reversi f5d6c3d3", "reversi-tables"),
        ("gomoku h8 i9 h9", "gomoku-hand"),
        ("amazons c8-c3/g3", "amazons-hand"),
    ] {
        let explained = Sandbox::new().json(&format!("eval {position} --model {model} --explain"));
        let parts = explained["parts"].as_array().unwrap();
        let of_features = parts
            .iter()
            .filter(|part| !part["name"].as_str().unwrap().starts_with("rounding"));
        assert!(
            (of_features.map(|part| number(&part["value"])).sum::<f64>()
                - number(&explained["score"]))
            .abs()
                < 0.01,
            "{explained}"
        );
        assert!(parts.len() > 1);
        assert!(
            explained["moves"].as_array().unwrap().len()
                == explained["legal_moves"].as_array().unwrap().len()
        );
    }
}

#[cfg(unix)]
#[test]
fn names_stay_text_in_every_report() {
    let sandbox = Sandbox::for_training(300);
    let name = "<script>\"&";
    sandbox.write(name, sandbox.read("games.txt"));
    for (command, expected) in [
        (
            format!("train reversi '{name}' --recipe small.toml --out '{name}.esm'"),
            "Square values",
        ),
        (
            format!("accuracy reversi --model '{name}.esm' --model reversi-hand --positions 50"),
            "--explain",
        ),
        (
            format!(
                "match reversi --engine 'model={name}.esm' --engine model=reversi-hand --depth 1 --games 20 --sprt 0,9"
            ),
            "log-likelihood",
        ),
        (
            format!(
                "tune reversi --engine 'model={name}.esm,depth=1' --param probcut=1:0:2 --games 8"
            ),
            "paths",
        ),
    ] {
        sandbox.json(&format!("{command} --report page.html"));
        let page = text(&sandbox.read("page.html"));
        assert!(!page.contains("<script"), "{command}");
        assert!(page.contains("&lt;script&gt;&quot;&amp;"), "{command}");
        assert!(page.contains(expected), "{command}");
        assert!(page.len() < 2_000_000, "{command}");
    }
}

#[test]
fn the_server_refuses_strangers_files_and_floods_and_goes_on() {
    let mut server = Sandbox::new()
        .command("play --port 0 --json")
        .current_dir("/")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let started: Value = serde_json::from_str(
        &BufReader::new(server.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap(),
    )
    .unwrap();
    let own = format!("127.0.0.1:{}", started["port"]);
    let send = |head: &str, body: &str| {
        let mut stream = TcpStream::connect(&own).unwrap();
        let mut reply = String::new();
        write!(
            stream,
            "{}\r\nContent-Length: {}\r\n\r\n{body}",
            head.replace("OWN", &own).replace('|', "\r\n"),
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    };
    let engine = "POST /api/engine HTTP/1.1|Host: OWN";
    let search = |model: &str, moves: &str| {
        json!({ "ask": "search", "game": "reversi", "model": model, "moves": moves, "depth": 2 })
            .to_string()
    };
    let sound = search("reversi-hand", "f5");
    let replies = [
        (send("GET / HTTP/1.1|Host: example.test", ""), "403"),
        (send("GET / HTTP/1.1", ""), "403"),
        (
            send(&format!("{engine}|Origin: http://example.test"), &sound),
            "403",
        ),
        (send("GET /../Cargo.toml HTTP/1.1|Host: OWN", ""), "404"),
        (
            send("POST / HTTP/1.1|Host: OWN", &"x".repeat(100_000)),
            "413",
        ),
        (send(engine, &"x".repeat(5_000_000)), "413"),
        (
            send(&format!("{engine}|Cookie: {}", "x".repeat(100_000)), ""),
            "431",
        ),
        (send("nonsense\0", ""), "400"),
        (send(engine, "{"), "the request is malformed"),
        (
            send(engine, &search("Cargo.toml", "")),
            "{\"error\":\"there is no such model",
        ),
        (
            send(engine, &search("reversi-hand", "f5a1")),
            "move 2 (a1) flips no disc",
        ),
        (
            send("GET /evalsmith.json HTTP/1.1|Host: OWN", ""),
            "\"title\":\"Reversi 8×8\"",
        ),
        (
            send(&format!("{engine}|Origin: http://OWN"), &sound),
            "}}\n{\"answer\":",
        ),
    ];
    server.kill().and_then(|()| server.wait()).unwrap();
    for (reply, expected) in replies {
        assert!(reply.contains(expected), "{expected}: {reply}");
    }
}

#[test]
fn the_static_page_replaces_only_an_earlier_one_and_names_no_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("own/index.html", "mine");
    sandbox.fails("play nogo --out own", &["index.html", "would be lost"]);
    assert_eq!(sandbox.read("own/index.html"), b"mine");

    let model = include_bytes!("../../../../models/weights/nogo-hand.esm");
    ["secret/a.esm", "b/a.esm"]
        .iter()
        .for_each(|path| sandbox.write(path, model));
    let models = |command: &str| {
        sandbox.json(command);
        let manifest: Value = serde_json::from_slice(&sandbox.read("site/evalsmith.json")).unwrap();
        assert_eq!(manifest["games"].as_array().unwrap().len(), 1);
        manifest["games"][0]["models"].clone()
    };
    assert_eq!(
        models("play --model secret/a.esm --model b/a.esm --out site"),
        json!(["a.esm", "a.esm (2)", "nogo", "nogo-hand"])
    );
    assert!(sandbox.path("site/weights-4.bin").exists());
    assert_eq!(models("play nogo --out site"), json!(["nogo", "nogo-hand"]));
    assert!(!sandbox.path("site/weights-3.bin").exists());
}
