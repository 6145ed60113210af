//! What a browser sends to the play server.

use evalsmith_toolkit::play::{Site, answer};
use std::io::Read;
use std::sync::LazyLock;

static SITE: LazyLock<Site> =
    LazyLock::new(|| Site::new("reversi".into(), Vec::new()).expect("the models are shipped"));

pub fn run(bytes: &[u8]) -> bool {
    // A search may rightly take seconds, and parses nothing.
    if bytes.windows(4).any(|word| word == b"want") {
        return false;
    }
    // A body alone is tried too, since hardly any change to one keeps its stated length right.
    if bytes.starts_with(b"{") {
        return SITE.position(bytes).is_ok();
    }
    let (early, late) = bytes.split_at(bytes.len() / 3);
    answer(early.chain(late), 8064, &SITE).is_some()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let bodies = [
        r#"{"game":"reversi","model":"reversi-hand","moves":"f5d6c3","depth":1,"time":1}"#,
        r#"{"game":"gomoku-20-standard","model":"gomoku-hand","moves":"h8 i9"}"#,
        r#"{"game":"amazons-10","model":"amazons-hand","moves":"d1-d7/g7"}"#,
    ];
    let post = format!(
        "POST /api/position HTTP/1.1\r\nHost: localhost:8064\r\nOrigin: http://localhost:8064\r\nContent-Length: {}\r\n\r\n{}",
        bodies[0].len(),
        bodies[0]
    );
    let asked = [
        (r#"{"ask":"read","game":"reversi"}"#, "1. f5 d6"),
        (
            r#"{"ask":"view","game":"gomoku-renju","moves":"h8 i9","at":1}"#,
            "",
        ),
        (
            r#"{"ask":"judge","game":"nogo","model":"nogo-hand","moves":"e5","at":0,"depth":1}"#,
            "",
        ),
    ];
    let asked = asked.map(|(request, file)| {
        let length = request.len() + 1 + file.len();
        format!(
            "POST /api/engine HTTP/1.1\r\nHost: localhost:8064\r\nContent-Length: {length}\r\n\r\n{request}\n{file}"
        )
    });
    let gets = ["/?game=gomoku", "/api/games"]
        .map(|path| format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1:8064\r\n\r\n"));
    bodies
        .map(Vec::from)
        .into_iter()
        .chain(gets.map(Vec::from))
        .chain([post.into()])
        .chain(asked.map(Vec::from))
        .collect()
}
