//! Just enough HTTP for one page on this machine: a request a connection, and nothing from the disk.

use super::Site;
use serde_json::json;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

const MOST_HEAD: usize = 32 << 10;
/// The longest game takes a twentieth of this.
const MOST_BODY: usize = 64 << 10;
const MOST_CONNECTIONS: usize = 32;
/// How long a request may take to arrive.
const PATIENCE: Duration = Duration::from_secs(10);

const FILES: [(&str, &str, &str); 3] = [
    ("/", "text/html", include_str!("page.html")),
    ("/page.css", "text/css", include_str!("page.css")),
    ("/page.js", "text/javascript", include_str!("page.js")),
];

/// A status, and what to tell the user.
type Refusal = (&'static str, String);

pub fn serve(listener: &TcpListener, port: u16, site: &Site) {
    let open = &AtomicUsize::new(0);
    std::thread::scope(|scope| {
        for mut stream in listener.incoming().flatten() {
            if open.load(Ordering::Relaxed) >= MOST_CONNECTIONS {
                reply(&mut stream, Err(("503 Service Unavailable", "the server is busy; try again".into())));
                continue;
            }
            open.fetch_add(1, Ordering::Relaxed);
            scope.spawn(move || {
                let answer = answer(DeadlineReader(&stream, Instant::now() + PATIENCE), port, site);
                reply(&mut stream, answer);
                // Closing with some of the request unread would reset the connection, and lose the reply.
                let _ = stream.shutdown(Shutdown::Write).and_then(|()| stream.set_read_timeout(Some(PATIENCE / 50)));
                let _ = std::io::copy(&mut stream.take(16 << 20), &mut std::io::sink());
                open.fetch_sub(1, Ordering::Relaxed);
            });
        }
    });
}

fn reply(stream: &mut TcpStream, answer: Result<(&str, String), Refusal>) {
    let (status, kind, body) = match answer {
        Ok((kind, body)) => ("200 OK", kind, body),
        Err((status, error)) => (status, "application/json", json!({ "error": error }).to_string()),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\nCache-Control: no-store\r\n\
         X-Content-Type-Options: nosniff\r\nContent-Security-Policy: default-src 'self'; img-src data:; frame-ancestors 'none'\r\n\r\n",
        body.len()
    );
    // A tab that has been closed wants no reply.
    let _ = stream.set_write_timeout(Some(PATIENCE)).and_then(|()| stream.write_all((head + &body).as_bytes()));
}

/// A connection that is read until a deadline, however its bytes trickle in.
struct DeadlineReader<'a>(&'a TcpStream, Instant);

impl Read for DeadlineReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.set_read_timeout(Some(self.1.saturating_duration_since(Instant::now())))?;
        self.0.read(buffer)
    }
}

/// The type and the body of the reply.
pub fn answer(mut stream: impl Read, port: u16, site: &Site) -> Result<(&'static str, String), Refusal> {
    let bad = |cause: &str| ("400 Bad Request", cause.to_string());
    let mut bytes = Vec::new();
    let mut read_more = |bytes: &mut Vec<u8>| {
        let mut buffer = [0; 4096];
        stream
            .read(&mut buffer)
            .ok()
            .filter(|&count| count > 0)
            .map(|count| bytes.extend(&buffer[..count]))
            .ok_or_else(|| bad("the request is cut off"))
    };
    let (route, body) = loop {
        read_more(&mut bytes)?;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let start = match request.parse(&bytes).map_err(|error| bad(&format!("the request is malformed: {error}")))? {
            httparse::Status::Complete(start) => start,
            httparse::Status::Partial if bytes.len() < MOST_HEAD => continue,
            httparse::Status::Partial => {
                return Err(("431 Request Header Fields Too Large", "the headers are too long".into()));
            }
        };
        let values = |name: &'static str| {
            request
                .headers
                .iter()
                .filter(move |header| header.name.eq_ignore_ascii_case(name))
                .map(|header| header.value)
        };
        let is_own = |scheme: &str, value: &[u8]| {
            let port = if port == 80 { String::new() } else { format!(":{port}") };
            ["127.0.0.1", "localhost"]
                .iter()
                .any(|host| value.eq_ignore_ascii_case(format!("{scheme}{host}{port}").as_bytes()))
        };
        // Another site may send the browser here, or point its own name at this machine.
        if values("host").count() != 1
            || !values("host").all(|host| is_own("", host))
            || !values("origin").all(|origin| is_own("http://", origin))
        {
            return Err(("403 Forbidden", format!("only the page at http://127.0.0.1:{port}/ is served")));
        }
        let length = values("content-length")
            .next()
            .map_or(Some(0), |length| str::from_utf8(length).ok()?.parse::<usize>().ok());
        let length = length.ok_or_else(|| bad("the length is malformed"))?;
        if length > MOST_BODY {
            return Err(("413 Content Too Large", format!("a request may have {MOST_BODY} bytes")));
        }
        let path = request.path.unwrap_or_default().split('?').next().unwrap_or_default();
        break ((request.method.unwrap_or_default().to_string(), path.to_string()), start..start + length);
    };
    while bytes.len() < body.end {
        read_more(&mut bytes)?;
    }
    let json = match (route.0.as_str(), route.1.as_str()) {
        ("GET", "/api/games") => Ok(site.games()),
        ("POST", "/api/position") => site.position(&bytes[body]),
        (method, path) => {
            let file = FILES.iter().find(|file| method == "GET" && file.0 == path);
            return file
                .map(|file| (file.1, file.2.to_string()))
                .ok_or(("404 Not Found", "there is no such page".into()));
        }
    };
    json.map(|json| ("application/json", json.to_string())).map_err(|error| bad(&error.to_string()))
}
