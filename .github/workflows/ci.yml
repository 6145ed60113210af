name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, whose packages .ci/run installs.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
        with:
          # `semver` compares with the first release.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: apt-get update && apt-get install -y python3-venv && rustup component add clippy rustfmt
      - run: git config --global --add safe.directory '*'
      # All steps but `real_data` and `slurm`, which need files that are not in the repository.
      - run: .ci/run tools lint sizes tests extras semver readme pages emulation installs

  binaries:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: macos-latest, name: macos-aarch64 }
          - { runner: windows-latest, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo +stable run --locked --release -- train reversi
      - uses: actions/upload-artifact@v4
        with:
          name: evalsmith-${{ matrix.name }}
          path: |
            target/release/evalsmith${{ matrix.suffix }}
            LICENSE-*
          if-no-files-found: error
