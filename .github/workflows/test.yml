name: Test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: npm ci --ignore-scripts --no-audit --no-fund

      # The tests start "chromium". Ubuntu's own has no usable sandbox on a runner, and a Mac has none.
      - name: Let Chrome stand in for Chromium
        run: |
          chrome=$(command -v google-chrome || echo "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
          mkdir "$RUNNER_TEMP/bin"
          printf '#!/bin/sh\nPATH=/usr/bin:/bin exec "%s" "$@"\n' "$chrome" >"$RUNNER_TEMP/bin/chromium"
          chmod +x "$RUNNER_TEMP/bin/chromium"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

      - name: Install GitHub's Markdown parser
        run: if command -v apt-get; then sudo apt-get update -qq && sudo apt-get install -y cmark-gfm; else brew install cmark-gfm; fi

      # It ends by naming the suites that need what a runner lacks. .ci/run skips none.
      - run: make test
