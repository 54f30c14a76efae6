name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # Debian, because it packages both Chromium and Godot 3.
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run

  build:
    strategy:
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --release --locked
      - uses: actions/upload-artifact@v4
        with:
          name: uvscope-${{ matrix.os }}
          path: |
            target/release/uvscope
            target/release/uvscope.exe
            LICENSE-*
            THIRD-PARTY-NOTICES.md
