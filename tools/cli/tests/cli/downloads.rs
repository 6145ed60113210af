//! `download` against a local server that misbehaves on request.

use crate::sandbox::*;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

const FILE: &str = "cache/logistello/logbook.gam.gz";

/// Answers each request in the next of these ways. Returns its address, and the path and first byte of each request.
fn serve(body: Vec<u8>, ways: &'static [&'static str]) -> (String, Receiver<(String, usize)>) {
    let (listener, (sender, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut stalled = Vec::new();
        for (way, mut stream) in ways.iter().zip(listener.incoming().flatten()) {
            let lines = |stream| {
                BufReader::new(stream)
                    .lines()
                    .map(Result::unwrap)
                    .take_while(|line| !line.is_empty())
                    .collect::<Vec<String>>()
            };
            let mut head = lines(stream.try_clone().unwrap());
            if head[0].starts_with("CONNECT") {
                sender.send((head[0].clone(), 0)).unwrap();
                stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
                head = lines(stream.try_clone().unwrap());
            }
            let from = head
                .iter()
                .find_map(|line| line.to_lowercase().strip_prefix("range: bytes=")?.trim_end_matches('-').parse().ok())
                .unwrap_or(0);
            let _ = sender.send((head[0].clone(), from));
            let (rest, partial) =
                (&body[from..], format!("206 OK\r\nContent-Range: bytes {from}-{}/{}", body.len() - 1, body.len()));
            let (status, length, sent): (&str, _, &[u8]) = match *way {
                "redirect" => ("302 Found\r\nLocation: /moved", 0, b""),
                "page" => ("200 OK\r\nContent-Type: text/html", 6, b"<html>"),
                "disguised page" => ("200 OK", 6, b"<html>"),
                "missing" => ("404 Not Found", 0, b""),
                "busy" => ("503 Busy", 0, b""),
                "ignore range" => ("200 OK", body.len(), &body),
                "short" => ("200 OK", 1000, &body[..1000]),
                "cut" | "stall" => (&partial, rest.len(), &rest[..1000]),
                _ => (&partial, rest.len(), rest),
            };
            let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
            stream.write_all(&[head.as_bytes(), sent].concat()).unwrap();
            stalled.extend((*way == "stall").then_some(stream));
        }
    });
    (address, asked)
}

fn archive() -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(transcripts(&random_games(1, 300)).as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_download_goes_on_after_every_mishap_and_is_then_an_input() {
    let sandbox = Sandbox::for_training(1);
    let (address, asked) = serve(archive(), &["cut", "stall", "busy", "redirect", "whole", "cut", "ignore range"]);
    sandbox.json(&format!("download logistello --mirror {address} --timeout 1000"));
    assert_eq!(asked.try_iter().map(|request| request.1).collect::<Vec<_>>(), [0, 1000, 2000, 2000, 2000]);
    assert!(sandbox.read(FILE) == archive() && sandbox.path("cache/logistello").read_dir().unwrap().count() == 1);
    assert_eq!(sandbox.json("train reversi logistello --recipe small.toml --epochs 1")["games"], 300);
    sandbox.json(&format!("download logistello --dir other --mirror {address} --timeout 1000"));
    assert!(sandbox.read("other/logistello/logbook.gam.gz") == archive());
}

#[test]
fn nothing_but_the_whole_archive_gets_its_name() {
    let cases: [(&[&str], &str); 5] = [
        (&["page"], "a web page"),
        (&["disguised page"], "no known format"),
        (&["short"], "cut off"),
        (&["missing"], "404"),
        (&["cut", "busy", "busy", "busy"], "goes on from byte 1000"),
    ];
    for (ways, cause) in cases {
        let sandbox = Sandbox::new();
        sandbox.fails(&format!("download logistello --mirror {} --timeout 1000", serve(archive(), ways).0), &[cause]);
        assert!(!sandbox.path(FILE).exists(), "{ways:?}");
    }
}

#[test]
fn the_proxy_variables_apply() {
    let (sandbox, (proxy, asked), (mirror, direct)) =
        (Sandbox::new(), serve(archive(), &["whole"]), serve(archive(), &["whole"]));
    assert!(
        sandbox
            .command(&format!("download logistello --mirror {mirror}"))
            .env("http_proxy", proxy)
            .status()
            .unwrap()
            .success()
    );
    assert!(asked.recv().unwrap().0.contains(&mirror["http://".len()..]) && direct.try_recv().is_err());
}

#[test]
fn the_list_has_makers_and_terms() {
    let sandbox = Sandbox::new();
    let listed = sandbox.json("download");
    assert!(
        listed["archives"][1]["terms"].as_str().unwrap().contains("may not be redistributed")
            && listed["archives"][0]["maker"] == "Michael Buro"
    );
    sandbox.exits(2, "download logbook", &["there are logistello, egaroucid"]);
}
