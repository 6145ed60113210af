//! What a browser sends to the play server.

use evalsmith_toolkit::play::{Site, answer};
use std::io::Read;
use std::sync::LazyLock;

static SITE: LazyLock<Site> =
    LazyLock::new(|| Site::new("reversi".into(), Vec::new()).expect("the models are shipped"));

fn post(body: &[u8]) -> Vec<u8> {
    let head = format!(
        "POST /api/engine HTTP/1.1\r\nHost: localhost:8064\r\nOrigin: http://localhost:8064\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

pub fn run(bytes: &[u8]) -> bool {
    // A body alone is tried too, since hardly any change to one keeps its stated length right.
    let request = if bytes.starts_with(b"{") {
        post(bytes)
    } else {
        bytes.to_vec()
    };
    let (early, late) = request.split_at(request.len() / 3);
    answer(early.chain(late), 8064, &SITE).is_some()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let bodies = [
        "{\"ask\":\"read\",\"game\":\"reversi\"}\n1. f5 d6",
        r#"{"ask":"view","game":"gomoku-renju","moves":"h8 i9","at":1}"#,
        r#"{"ask":"view","game":"amazons-10","moves":"d1-d7/g7","at":1}"#,
        r#"{"ask":"judge","game":"nogo","model":"nogo-hand","moves":"e5","at":0,"depth":1}"#,
    ];
    let get = |path| format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1:8064\r\n\r\n").into_bytes();
    let mut seeds = Vec::from(bodies.map(Vec::from));
    seeds.extend(bodies.map(|body| post(body.as_bytes())));
    seeds.extend(["/?game=gomoku", "/evalsmith.json"].map(get));
    seeds
}
