//! What the server answers to each request.

use super::Site;
use super::files::{FILES, MANIFEST};
use super::http::{Refusal, Request, head, read_request};
use evalsmith_engine::{Book, Error, Limits, Weights};
use evalsmith_page::Host;
use serde_json::{Value, json};
use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(super) const ENGINE: &str = "/api/engine";
const JSON: &str = "application/json";

/// Answers the page with a line of JSON for each depth, and a last one.
struct Stream<'a> {
    site: &'a Site,
    out: RefCell<&'a mut dyn Write>,
    stop: &'a Arc<AtomicBool>,
}

impl Stream<'_> {
    fn send(&self, line: &Value) -> io::Result<()> {
        self.out
            .borrow_mut()
            .write_all(format!("{line}\n").as_bytes())
    }
}

impl Host for Stream<'_> {
    fn weights(&self, model: &str) -> Result<Cow<'_, Weights>, Error> {
        Ok(Cow::Borrowed(&self.site.model(model)?.weights))
    }

    fn book(&self, variant: &str) -> Result<Book, Error> {
        self.site
            .book_of(variant)
            .cloned()
            .ok_or_else(|| Error::new("there is no book for this game"))
    }

    fn limits(&self) -> Limits {
        Limits {
            stop: Some(self.stop.clone()),
            ..Limits::default()
        }
    }

    fn progress(&self, result: &Value) {
        self.stop.fetch_or(
            self.send(&json!({ "progress": result })).is_err(),
            Ordering::Relaxed,
        );
    }
}

fn send(out: &mut dyn Write, status: &str, kind: &str, body: &[u8]) -> io::Result<()> {
    out.write_all(&[head(status, kind, Some(body.len())).as_bytes(), body].concat())
}

pub(super) fn refuse(out: &mut dyn Write, (status, error): Refusal) -> io::Result<()> {
    send(
        out,
        status,
        JSON,
        json!({ "error": error }).to_string().as_bytes(),
    )
}

fn kind(file: &str) -> &'static str {
    match file.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        _ => "application/wasm",
    }
}

/// A search ends once `stop` is set.
pub(super) fn respond(
    request: &Request,
    site: &Site,
    out: &mut dyn Write,
    stop: &Arc<AtomicBool>,
) -> io::Result<()> {
    let name = request
        .path
        .strip_prefix('/')
        .map(|name| if name.is_empty() { "index.html" } else { name });
    let file = FILES.iter().find(|(own, _)| Some(*own) == name);
    match (request.method.as_str(), file) {
        ("POST", _) if request.path == ENGINE => {
            out.write_all(head("200 OK", "application/x-ndjson", None).as_bytes())?;
            let stream = Stream {
                site,
                out: RefCell::new(out),
                stop,
            };
            let last_line = match evalsmith_page::answer(&request.body, &site.evaluators, &stream) {
                Ok(answer) => json!({ "answer": answer }),
                Err(error) => json!({ "error": error.to_string() }),
            };
            stream.send(&last_line)
        }
        ("GET", _) if name == Some(MANIFEST) => send(
            out,
            "200 OK",
            JSON,
            site.manifest(None).to_string().as_bytes(),
        ),
        ("GET", Some((name, bytes))) => send(out, "200 OK", kind(name), bytes),
        _ => refuse(out, ("404 Not Found", "there is no such page".into())),
    }
}

/// The whole reply to a request, with any search stopped at once, unless the request is refused unread.
pub fn answer(stream: impl Read, port: u16, site: &Site) -> Option<Vec<u8>> {
    let mut reply = Vec::new();
    respond(
        &read_request(stream, port).ok()?,
        site,
        &mut reply,
        &Arc::new(AtomicBool::new(true)),
    )
    .ok()?;
    Some(reply)
}
