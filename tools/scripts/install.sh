#!/usr/bin/env bash
# Installs evalsmith into FOLDER/bin as a user would: this tree from a git URL, or the crates as packaged.
# Usage: tools/scripts/install.sh git|packages FOLDER [FLAGS OF cargo install]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "${2:?give git or packages, and a folder}"
cd "$2"
# Shares the checkout's built dependencies, but leaves its program alone: benchmarks compare the two.
export CARGO_BUILD_BUILD_DIR=$root/target
install=(cargo install --root . --target-dir "$root/target/install" "${@:3}")

case $1 in
git)
    # A repository of its own, since this tree may have uncommitted work, or be a shallow clone or none.
    git init --quiet repository
    git -C "$root" --git-dir "$PWD/repository/.git" --work-tree . add --all
    git -C repository -c user.name=evalsmith -c user.email=evalsmith@localhost commit --quiet --message "The tree"
    "${install[@]}" --locked --git "file://$PWD/repository" evalsmith
    ;;
packages)
    rm -f "$root"/target/package/*.crate
    cargo package --manifest-path "$root/Cargo.toml" --workspace --exclude evalsmith-fuzz --exclude connect-four \
        --exclude library --exclude evalsmith-python --no-verify --allow-dirty
    for crate in "$root"/target/package/*.crate; do tar -xzmf "$crate"; done
    # The libraries are in no registry until they are published.
    for library in engine data models reversi-net reversi-small trainer arena page toolkit; do
        install+=(--config "patch.crates-io.evalsmith-$library.path='$(echo "$PWD/evalsmith-$library"-[0-9]*)'")
    done
    "${install[@]}" --path evalsmith-[0-9]*
    ;;
*) echo "expected git or packages, not $1" >&2 && exit 2 ;;
esac
