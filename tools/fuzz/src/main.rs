//! Runs the target that `FUZZ_TARGET` names, after putting its seeds into the folder `FUZZ_CORPUS`.
#![no_main]

use evalsmith_fuzz::{TARGETS, Target};
use std::sync::LazyLock;
use std::{env, fs, path::Path};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS
        .iter()
        .find(|target| target.name == name)
        .expect("FUZZ_TARGET names a target")
});

libfuzzer_sys::fuzz_target!(
    init: if let Some(corpus) = env::var_os("FUZZ_CORPUS") {
        for (number, seed) in (TARGET.seeds)().iter().enumerate() {
            fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).expect("the corpus is writable");
        }
    },
    |bytes: &[u8]| {
        (TARGET.run)(bytes);
    }
);
