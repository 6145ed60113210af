name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUST_VERSION: "1.95.0"

jobs:
  checks:
    runs-on: ubuntu-24.04
    # Debian, whose packages .ci/run installs.
    container: rust:1.95.0-bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: apt-get update && apt-get install -y python3-venv && rustup component add clippy rustfmt
      - run: git config --global --add safe.directory '*'
      # All steps but `real_data` and `slurm`, which need files that are not in the repository.
      - run: .ci/run tools lint sizes tests extras readme pages emulation python installs

  binaries:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, name: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, name: linux-aarch64 }
          - { runner: macos-15, name: macos-aarch64 }
          - { runner: windows-2025, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update && rustup default "$RUST_VERSION"
      - run: cargo run --locked --release -- train reversi
      - uses: actions/upload-artifact@v6
        with:
          name: evalsmith-${{ matrix.name }}
          path: |
            target/release/evalsmith${{ matrix.suffix }}
            LICENSE-*
          if-no-files-found: error
      - run: pip install --constraint .ci/requirements.txt maturin ziglang
      # Zig links against an old glibc, so that the wheel serves older systems too.
      - run: >-
          maturin build --release --manifest-path tools/python/Cargo.toml --out wheels
          ${{ runner.os == 'Linux' && '--zig --compatibility manylinux2014' || '' }}
      - run: pip install wheels/*.whl && evalsmith train gomoku --epochs 1
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.name }}
          path: wheels/*.whl
          if-no-files-found: error
