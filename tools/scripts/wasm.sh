#!/usr/bin/env bash
# Builds the page's WebAssembly module into the checkout. With --check, fails unless the one that is there is the same.
# The bytes depend on the version of Rust, so use the one that CI does.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=wasm32-unknown-unknown kept=tools/toolkit/src/play/page/engine.wasm
recorded=tools/toolkit/src/play/engine-sources.sha256
# A test in the toolkit takes the same hash, and so notices a stale module without building one.
sources_hash=$(find data/src engine/src tools/page/src -name '[!.]*.rs' ! -name tests.rs -print0 | LC_ALL=C sort -z |
    xargs -0 cat | tr -d '\r' | sha256sum | cut -d ' ' -f 1)
sysroot=$(tools/scripts/sysroot.sh $target)
# The searches recurse, with large frames.
flags=(-Ctarget-feature=+simd128 -Clink-arg=-zstack-size=8388608)
[ "$sysroot" = "$(rustc --print sysroot)" ] || flags+=("--sysroot=$sysroot")
# Messages name source files, whose places differ from one machine to the next.
cargo fetch --locked --quiet --target $target
for sources in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do flags+=("--remap-path-prefix=$sources=crates"); done
flags+=("--remap-path-prefix=$PWD=.")
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
    cargo rustc --locked --package evalsmith-page --crate-type cdylib --target $target --profile wasm --target-dir target
built=target/$target/wasm/evalsmith_page.wasm
if [ "${1:-}" = --check ]; then
    cmp "$built" $kept || { echo "$kept is not what the source makes; run $0" >&2 && exit 1; }
else
    install -m 644 "$built" $kept
    echo "$sources_hash" >$recorded
fi
