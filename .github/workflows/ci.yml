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
        with:
          # `manual` and `python` run the manual of the latest release.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: apt-get update && apt-get install -y python3-venv && rustup component add clippy rustfmt
      - run: git config --global --add safe.directory '*'
      # All steps but `real_data`, `plans` and `slurm`, which need files that are not in the repository.
      - run: .ci/run tools lint sizes tests extras exports manual readme pages emulation python installs

  binaries:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, name: linux-x86_64, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, name: linux-aarch64, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, name: macos-aarch64, target: aarch64-apple-darwin }
          - { runner: windows-2025, name: windows-x86_64, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      FOLDER: evalsmith-${{ matrix.name }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update && rustup default "$RUST_VERSION"
      - run: pip install --constraint .ci/requirements.txt cargo-zigbuild maturin ziglang
      # Zig links against the glibc of 2014, so that the program runs on the old systems of clusters too.
      - if: runner.os == 'Linux'
        run: cargo zigbuild --locked --release --bin evalsmith --target ${{ matrix.target }}.2.17
      - if: runner.os != 'Linux'
        run: cargo build --locked --release --bin evalsmith --target ${{ matrix.target }}
      - run: mkdir "$FOLDER" && cp target/${{ matrix.target }}/release/evalsmith${{ matrix.suffix }} LICENSE-* "$FOLDER"
      - name: Check that the program needs no newer glibc
        if: runner.os == 'Linux'
        run: test "$(objdump -T "$FOLDER/evalsmith" | grep -o 'GLIBC_[0-9.]*' | cat - <(echo GLIBC_2.17) | sort -V | tail -n 1)" = GLIBC_2.17
      # An artifact loses the modes of its files, and a tar archive keeps them.
      - run: tar -czf "$FOLDER.tar.gz" "$FOLDER"
      - run: mkdir unpacked && tar -xzf "$FOLDER.tar.gz" -C unpacked && "unpacked/$FOLDER/evalsmith" train reversi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ env.FOLDER }}
          path: ${{ env.FOLDER }}.tar.gz
          if-no-files-found: error
      # The wheel is for the same glibc.
      - run: >-
          maturin build --release --manifest-path tools/python/Cargo.toml --out wheels
          ${{ runner.os == 'Linux' && '--zig --compatibility manylinux2014' || '' }}
      - run: pip install wheels/*.whl && evalsmith train gomoku --epochs 1
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.name }}
          path: wheels/*.whl
          if-no-files-found: error
