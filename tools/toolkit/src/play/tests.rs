//! `engine.wasm` is kept built, and `tools/scripts/wasm.sh` records what from.

use sha2::{Digest, Sha256};
use std::fs;
use std::path::Path;

/// As in `wasm.sh`.
const CRATES: [&str; 3] = ["data", "engine", "tools/page"];

#[test]
fn the_webassembly_module_is_built_from_these_sources() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    // A packaged crate has neither the other crates' sources nor the script.
    if !root.join("tools/scripts/wasm.sh").exists() {
        return;
    }
    let prefix = glob::Pattern::escape(root.to_str().unwrap());
    let mut sources = Vec::new();
    for name in CRATES {
        for path in glob::glob(&format!("{prefix}/{name}/src/**/[!.]*.rs")).unwrap() {
            let path = path.unwrap();
            if !path.ends_with("tests.rs") {
                sources.push(path.to_str().unwrap().replace('\\', "/"));
            }
        }
    }
    sources.sort();
    let mut hash = Sha256::new();
    for path in sources {
        hash.update(fs::read_to_string(path).unwrap().replace('\r', ""));
    }
    assert_eq!(
        format!("{:x}", hash.finalize()),
        include_str!("engine-sources.sha256").trim(),
        "engine.wasm is older than its sources; run tools/scripts/wasm.sh"
    );
}
