name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.steps }}
    runs-on: ubuntu-latest
    # The C is formatted to the liking of this release's clang-format.
    container: debian:bookworm
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        steps:
          - lint
          - test demo fuzz arm64 packages
          - update upgrade versions
          - assert core
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y bzip2 ca-certificates git procps
      - uses: actions/checkout@v4
        with:
          # The update step builds the last release.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Trust the checkout, which another user owns
        run: git config --global safe.directory '*'
      - run: .ci/run ${{ matrix.steps }}
