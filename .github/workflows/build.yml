name: Test and pack

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs a C library as new as the one that it is built with, so this is the oldest on offer.
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: windows-latest, target: x86_64-pc-windows-gnu }
          - { system: macos-latest, target: aarch64-apple-darwin }
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: 1.95-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt --force-non-host
      - uses: Swatinem/rust-cache@v2

      - name: Give Windows OpenGL without a graphics card
        if: runner.os == 'Windows'
        uses: ssciwr/setup-mesa-dist-win@v2
      - name: Make room for the editor's window
        if: runner.os == 'Windows'
        shell: powershell
        run: Set-DisplayResolution -Width 1920 -Height 1080 -Force

      - name: Lint and test
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: cargo test --locked --no-fail-fast

      - name: Pack
        run: python scripts/release --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v5
        with:
          name: tonus-${{ matrix.target }}
          path: target/dist/*
          if-no-files-found: error
