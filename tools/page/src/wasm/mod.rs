//! The WebAssembly module, which `tools/scripts/wasm.sh` builds and the page's `worker.js` runs.
//! Names that the other side sees are `unsafe` in Rust, and nothing else here is.
#![allow(unsafe_code)]

use crate::{Evaluators, Host};
use evalsmith_engine::{Book, Error, Limits, Weights, botzone};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::cell::RefCell;
use std::time::Duration;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// Takes a reply, as JSON.
    safe fn send(text: *const u8, length: usize);
}

thread_local! {
    /// A request, and the latest file that one needed: packed weights, or the book.
    static BUFFERS: RefCell<[Vec<u8>; 2]> = RefCell::default();
    static EVALUATORS: Evaluators = Evaluators::default();
}

struct Worker<'a> {
    packed: &'a [u8],
}

fn reply(message: &Value) {
    let text = message.to_string();
    send(text.as_ptr(), text.len());
}

impl Host for Worker<'_> {
    fn weights(&self, _: &str) -> Result<Cow<'_, Weights>, Error> {
        botzone::unpack(self.packed).map(Cow::Owned)
    }

    fn book(&self, _: &str) -> Result<Book, Error> {
        Book::from_bytes(self.packed).ok_or_else(|| Error::new("the book is damaged"))
    }

    fn limits(&self) -> Limits {
        Limits {
            time_source: Some(|| Duration::from_micros((1000.0 * milliseconds()) as u64)),
            ..Limits::default()
        }
    }

    fn progress(&self, result: &Value) {
        reply(&json!({ "progress": result }));
    }
}

/// Where the worker is to write the request (0) or that file (1).
#[unsafe(no_mangle)]
extern "C" fn buffer(which: usize, length: usize) -> *mut u8 {
    BUFFERS.with_borrow_mut(|buffers| {
        buffers[which] = vec![0; length];
        buffers[which].as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn answer() {
    BUFFERS.with_borrow(|[request, packed]| {
        reply(&match EVALUATORS
            .with(|evaluators| crate::answer(request, evaluators, &Worker { packed }))
        {
            Ok(answer) => json!({ "answer": answer }),
            Err(error) => json!({ "error": error.to_string() }),
        })
    });
}
