# A tag such as v0.1.0 makes a draft release. A run by hand only builds the archives.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    uses: ./.github/workflows/test.yml

  package:
    strategy:
      fail-fast: false
      matrix:
        # Each builds for itself.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/package

      - name: Take the tour from the unpacked archive
        # The tour clears the environment, which Windows programs need.
        if: runner.os != 'Windows'
        run: |
          tar -xzf target/archives/ccc-hook-[0-9]*.tar.gz -C "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"/ccc-hook-[0-9]*
          PATH="$PWD/bin:$PATH" examples/tour.sh

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          path: |
            target/archives/*.tar.gz
            target/archives/*.zip
            target/archives/*.sha256

  draft:
    if: github.ref_type == 'tag'
    needs: [test, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check the sums, and that the tag is the package's version
        run: |
          sha256sum --check ./*.sha256
          ls "ccc-hook-${GITHUB_REF_NAME#v}"-*
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ccc-hook-*
        env:
          GH_TOKEN: ${{ github.token }}
