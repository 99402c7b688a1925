# The wheels, and the plugins that carry their executables. The release workflow calls this.
name: wheels

on:
  workflow_dispatch:
  workflow_call:
    inputs:
      plan:
        type: string

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: pipx run maturin build
      - run: scripts/plugin
      - uses: actions/upload-artifact@v4
        with:
          # dist adds to the release whatever is named so.
          name: artifacts-wheel-${{ matrix.os }}
          path: target/wheels/*.*
          if-no-files-found: error
