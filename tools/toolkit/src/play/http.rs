//! Just enough HTTP for one page on this machine: a request a connection, and nothing from the disk.

use super::Site;
use super::routes::{ENGINE, refuse, respond};
use std::io::{self, ErrorKind, Read};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

const MAX_HEAD: usize = 32 << 10;
/// The longest game takes a twentieth of this.
const MAX_BODY: usize = 64 << 10;
const MAX_CONNECTIONS: usize = 32;
/// How long a request may take to arrive.
const PATIENCE: Duration = Duration::from_secs(10);

/// A status, and what to tell the user.
pub(super) type Refusal = (&'static str, String);

pub(super) struct Request {
    pub(super) method: String,
    pub(super) path: String,
    pub(super) body: Vec<u8>,
}

pub fn serve(listener: &TcpListener, port: u16, site: &Site) {
    let open = &AtomicUsize::new(0);
    std::thread::scope(|scope| {
        // A tab that has been closed wants no reply, so a failure to send one is no fault.
        for mut stream in listener.incoming().flatten() {
            if open.load(Ordering::Relaxed) >= MAX_CONNECTIONS {
                let _ = refuse(
                    &mut stream,
                    (
                        "503 Service Unavailable",
                        "the server is busy; try again".into(),
                    ),
                );
                continue;
            }
            open.fetch_add(1, Ordering::Relaxed);
            scope.spawn(move || {
                let _ = converse(&stream, port, site);
                open.fetch_sub(1, Ordering::Relaxed);
            });
        }
    });
}

fn converse(mut stream: &TcpStream, port: u16, site: &Site) -> io::Result<()> {
    let request = read_request(DeadlineReader(stream, Instant::now() + PATIENCE), port);
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_read_timeout(Some(PATIENCE / 50))?;
    let stop = &Arc::new(AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(move || drain(stream, stop));
        let sent = match request {
            Ok(request) => respond(&request, site, &mut stream, stop),
            Err(refusal) => refuse(&mut stream, refusal),
        };
        stop.store(true, Ordering::Relaxed);
        sent.and_then(|()| stream.shutdown(Shutdown::Write))
    })
}

/// Reads on until the other side hangs up, which stops a search, or until it is silent after the reply.
/// Closing with some of the request unread would reset the connection, and lose the reply.
fn drain(stream: &TcpStream, stop: &AtomicBool) {
    let mut rest = stream.take(16 << 20);
    let is_silence =
        |error: io::Error| matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut);
    while io::copy(&mut rest, &mut io::sink()).is_err_and(is_silence)
        && !stop.load(Ordering::Relaxed)
    {}
    stop.store(true, Ordering::Relaxed);
}

/// A reply of no stated length ends with its connection.
pub(super) fn head(status: &str, kind: &str, length: Option<usize>) -> String {
    let length = length
        .map(|length| format!("Content-Length: {length}\r\n"))
        .unwrap_or_default();
    format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\n{length}Connection: close\r\nCache-Control: no-store\r\n\
         X-Content-Type-Options: nosniff\r\nContent-Security-Policy: default-src 'self'; img-src data:; frame-ancestors 'none'\r\n\r\n"
    )
}

/// A connection that is read until a deadline, however its bytes trickle in.
struct DeadlineReader<'a>(&'a TcpStream, Instant);

impl Read for DeadlineReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .set_read_timeout(Some(self.1.saturating_duration_since(Instant::now())))?;
        self.0.read(buffer)
    }
}

pub(super) fn read_request(mut stream: impl Read, port: u16) -> Result<Request, Refusal> {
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
        let start = match request
            .parse(&bytes)
            .map_err(|error| bad(&format!("the request is malformed: {error}")))?
        {
            httparse::Status::Complete(start) => start,
            httparse::Status::Partial if bytes.len() < MAX_HEAD => continue,
            httparse::Status::Partial => {
                return Err((
                    "431 Request Header Fields Too Large",
                    "the headers are too long".into(),
                ));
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
            let port = if port == 80 {
                String::new()
            } else {
                format!(":{port}")
            };
            ["127.0.0.1", "localhost"]
                .iter()
                .any(|host| value.eq_ignore_ascii_case(format!("{scheme}{host}{port}").as_bytes()))
        };
        // Another site may send the browser here, or point its own name at this machine.
        if values("host").count() != 1
            || !values("host").all(|host| is_own("", host))
            || !values("origin").all(|origin| is_own("http://", origin))
        {
            return Err((
                "403 Forbidden",
                format!("only the page at http://127.0.0.1:{port}/ is served"),
            ));
        }
        let length = values("content-length").next().map_or(Some(0), |length| {
            str::from_utf8(length).ok()?.parse::<usize>().ok()
        });
        let length = length.ok_or_else(|| bad("the length is malformed"))?;
        let path = request
            .path
            .unwrap_or_default()
            .split('?')
            .next()
            .unwrap_or_default();
        let most = MAX_BODY
            + if path == ENGINE {
                evalsmith_page::MOST_FILE
            } else {
                0
            };
        if length > most {
            return Err((
                "413 Content Too Large",
                format!("a request may have {most} bytes"),
            ));
        }
        break (
            (
                request.method.unwrap_or_default().to_string(),
                path.to_string(),
            ),
            start..start + length,
        );
    };
    while bytes.len() < body.end {
        read_more(&mut bytes)?;
    }
    Ok(Request {
        method: route.0,
        path: route.1,
        body: bytes[body].to_vec(),
    })
}
