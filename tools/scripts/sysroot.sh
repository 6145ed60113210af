#!/usr/bin/env bash
# Prints a sysroot that has Rust's standard library for TARGET, and installs that if need be:
# by rustup, or where rustup cannot get it, by micromamba from conda-forge.
set -euo pipefail
target=${1:?give a target, such as wasm32-unknown-unknown}
version=$(rustc --version | cut -d ' ' -f 2)
own=$(rustc --print sysroot) fetched=$(cd "$(dirname "$0")/../.." && pwd)/target/sysroots/$target-$version

if [ -d "$own/lib/rustlib/$target" ]; then
    echo "$own"
elif [ ! -d "$fetched/lib/rustlib/$target" ] && timeout 120 rustup target add "$target" >/dev/null 2>&1; then
    echo "$own"
else
    [ -d "$fetched/lib/rustlib/$target" ] ||
        micromamba create --yes --quiet --no-deps --prefix "$fetched" --channel conda-forge "rust-std-$target=$version" >&2
    echo "$fetched"
fi
