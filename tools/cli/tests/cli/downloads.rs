//! `download` against a local server that misbehaves on request.

use crate::sandbox::*;
use evalsmith_engine::Random;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

/// This archive is known by its count alone, so any games will do.
const GAMES: usize = 4776;
const FILE: &str = "cache/gomocup-2024/gomocup2024results.zip";

/// Answers each request in the next of these ways. Returns its address, and the path and first byte of each request.
fn serve(body: Vec<u8>, ways: &'static [&'static str]) -> (String, Receiver<(String, usize)>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (sender, asked) = channel();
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
            if *way == "socks" {
                sender.send((accept_socks5(&mut stream), 0)).unwrap();
            }
            let mut head = lines(stream.try_clone().unwrap());
            if head[0].starts_with("CONNECT") {
                sender.send((head[0].clone(), 0)).unwrap();
                stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
                head = lines(stream.try_clone().unwrap());
            }
            let from = head
                .iter()
                .find_map(|line| {
                    line.to_lowercase()
                        .strip_prefix("range: bytes=")?
                        .trim_end_matches('-')
                        .parse()
                        .ok()
                })
                .unwrap_or(0);
            let _ = sender.send((head[0].clone(), from));
            let rest = &body[from..];
            let partial = format!(
                "206 OK\r\nContent-Range: bytes {from}-{}/{}",
                body.len() - 1,
                body.len()
            );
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
            let head = format!(
                "HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
            );
            stream.write_all(&[head.as_bytes(), sent].concat()).unwrap();
            stalled.extend((*way == "stall").then_some(stream));
        }
    });
    (address, asked)
}

/// Goes through the greeting of a SOCKS5 proxy, and returns the address that was asked for.
fn accept_socks5(stream: &mut std::net::TcpStream) -> String {
    let mut bytes = [0; 10];
    stream.read_exact(&mut bytes[..2]).unwrap();
    stream.read_exact(&mut vec![0; bytes[1].into()]).unwrap();
    stream.write_all(&[5, 0]).unwrap();
    stream.read_exact(&mut bytes).unwrap();
    stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    let [5, 1, 0, 1, a, b, c, d, high, low] = bytes else {
        panic!("{bytes:?} is no CONNECT to an IPv4 address")
    };
    format!("http://{a}.{b}.{c}.{d}:{}", u16::from_be_bytes([high, low]))
}

/// So many games of Gomoku, gzipped.
fn games(count: usize) -> Vec<u8> {
    let mut random = Random::new(1, 0);
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    for _ in 0..count {
        let moves = ["a", "c", "e", "k", "m", "o"]
            .map(|column| format!("{column}{}", 1 + random.below(15)));
        writeln!(encoder, "{}", moves.join(" ")).unwrap();
    }
    encoder.finish().unwrap()
}

fn archive() -> Vec<u8> {
    games(GAMES)
}

#[test]
fn too_few_games_or_another_hash_do_not_get_the_name() {
    let sandbox = Sandbox::new();
    let (mirror, _) = serve(games(50), &["whole"]);
    sandbox.fails(
        &format!("download gomocup-2024 --mirror {mirror}"),
        &["50 games, not 4,776"],
    );
    assert!(!sandbox.path(FILE).exists());
    let (mirror, _) = serve(transcripts(&random_games(1, 50)).into(), &["whole"]);
    sandbox.fails(
        &format!("download logistello --mirror {mirror}"),
        &["SHA-256", ".logbook.gam.gz.unknown"],
    );
    assert!(!sandbox.path("cache/logistello/logbook.gam.gz").exists());
    assert_eq!(
        sandbox.json("inspect cache/logistello/.logbook.gam.gz.unknown")["games"],
        50
    );
}

#[test]
fn a_wrong_file_in_the_cache_is_set_aside_and_fetched_again() {
    let sandbox = Sandbox::new();
    let (mirror, _) = serve(archive(), &["whole", "whole"]);
    for number in 1..=2 {
        sandbox.write(FILE, games(number));
        sandbox.json(&format!("download gomocup-2024 --mirror {mirror}"));
        assert_eq!(sandbox.json("inspect gomocup-2024")["games"], GAMES);
        let aside = format!("cache/gomocup-2024/.gomocup2024results.zip.replaced-{number}");
        assert_eq!(sandbox.read(&aside), games(number));
    }
}

#[test]
fn a_download_goes_on_after_every_mishap_and_is_then_an_input() {
    let sandbox = Sandbox::new();
    let (address, asked) = serve(
        archive(),
        &[
            "cut",
            "stall",
            "busy",
            "redirect",
            "whole",
            "cut",
            "ignore range",
        ],
    );
    sandbox.json(&format!(
        "download gomocup-2024 --mirror {address} --timeout 1000"
    ));
    assert_eq!(
        asked
            .try_iter()
            .map(|request| request.1)
            .collect::<Vec<_>>(),
        [0, 1000, 2000, 2000, 2000]
    );
    assert!(sandbox.read(FILE) == archive());
    assert_eq!(sandbox.json("inspect gomocup-2024")["games"], GAMES);
    sandbox.json(&format!(
        "download gomocup-2024 --dir other --mirror {address} --timeout 1000"
    ));
    assert!(sandbox.read("other/gomocup-2024/gomocup2024results.zip") == archive());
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
        sandbox.fails(
            &format!(
                "download gomocup-2024 --mirror {} --timeout 1000",
                serve(archive(), ways).0
            ),
            &[cause],
        );
        assert!(!sandbox.path(FILE).exists(), "{ways:?}");
    }
}

#[test]
fn the_proxy_variables_apply() {
    let sandbox = Sandbox::new();
    let (proxy, asked) = serve(archive(), &["whole"]);
    let (mirror, direct) = serve(archive(), &["whole"]);
    assert!(
        sandbox
            .command(&format!("download gomocup-2024 --mirror {mirror}"))
            .env("http_proxy", proxy)
            .status()
            .unwrap()
            .success()
    );
    assert!(asked.recv().unwrap().0.contains(&mirror["http://".len()..]));
    assert!(direct.try_recv().is_err());
}

#[test]
fn a_socks_proxy_is_used_and_a_malformed_one_is_never_bypassed() {
    let sandbox = Sandbox::new();
    let (mirror, direct) = serve(archive(), &["whole"]);
    let (proxy, asked) = serve(archive(), &["socks"]);
    let download = |proxy: &str| {
        sandbox
            .command(&format!("download gomocup-2024 --mirror {mirror}"))
            .env("all_proxy", proxy)
            .output()
            .unwrap()
    };
    assert!(text(&download("gopher://127.0.0.1:1").stderr).contains("all_proxy: expected a proxy"));
    assert!(download(&proxy.replace("http", "socks5")).status.success());
    assert_eq!(asked.recv().unwrap().0, mirror);
    assert!(direct.try_recv().is_err());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs openssl and Python"]
fn the_systems_root_certificates_decide() {
    use std::process::{Command, Stdio};
    const CERTIFICATES: &str = "new='openssl req -x509 -newkey rsa:2048 -nodes -days 1'
        $new -subj /CN=root -keyout root.key -out root.pem && $new -subj /CN=other -keyout other.key -out other.pem &&
        $new -subj /CN=server -CA root.pem -CAkey root.key -keyout server.key -out server.pem \\
            -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    const SERVER: &str = "import http.server as h, ssl
server = h.HTTPServer(('127.0.0.1', 0), h.SimpleHTTPRequestHandler)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain('server.pem', 'server.key')
server.socket = context.wrap_socket(server.socket, server_side=True)
print(server.server_port, flush=True)
server.serve_forever()";
    let sandbox = Sandbox::new();
    sandbox.write("gomocup2024results.zip", archive());
    assert!(
        Command::new("sh")
            .args(["-c", CERTIFICATES])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    let mut python = Command::new("python3");
    let mut server = python
        .args(["-c", SERVER])
        .current_dir(sandbox.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let port = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let [untrusted, trusted] = ["other.pem", "root.pem"].map(|roots| {
        let mut command = sandbox.command(&format!(
            "download gomocup-2024 --mirror https://127.0.0.1:{port} --timeout 5000"
        ));
        command
            .env_remove("SSL_CERT_DIR")
            .env("SSL_CERT_FILE", sandbox.path(roots))
            .output()
            .unwrap()
    });
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(
        text(&untrusted.stderr).contains("certificate"),
        "{}",
        text(&untrusted.stderr)
    );
    assert!(trusted.status.success(), "{}", text(&trusted.stderr));
    assert!(sandbox.read(FILE) == archive(), "{}", text(&trusted.stderr));
}

#[test]
fn the_list_has_makers_and_terms() {
    let sandbox = Sandbox::new();
    let listed = sandbox.json("download");
    assert!(
        listed["archives"][1]["terms"]
            .as_str()
            .unwrap()
            .contains("may not be redistributed")
    );
    assert!(listed["archives"][0]["maker"] == "Michael Buro");
    sandbox.exits(2, "download logbook", &["there are logistello, egaroucid"]);
}
