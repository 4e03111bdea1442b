name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked
      - run: cargo build --locked --release --package fewlabel
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --manifest-path crates/python/Cargo.toml
          manylinux: auto
          rust-toolchain: "1.95"
      - run: pip install --requirement crates/python/requirements-dev.txt dist/*.whl
      - run: pytest -q crates/python/tests
      - uses: actions/upload-artifact@v4
        with:
          name: fewlabel-${{ runner.os }}-${{ runner.arch }}
          path: |
            dist/*.whl
            target/release/fewlabel
            target/release/fewlabel.exe
