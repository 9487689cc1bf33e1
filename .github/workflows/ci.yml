name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm test

  # Each system builds its own app, as the app holds that system's esbuild.
  desktop:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 75
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    env:
      # macOS needs its ad hoc signature in a pull request too. There is no certificate to leak.
      CSC_FOR_PULL_REQUEST: 'true'
      # Fails the smoke test where it would have been skipped.
      VERA_NEEDS_ELECTRON: '1'
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx --no install-electron
      - run: npm run package
      - if: runner.os == 'Linux'
        name: Let Chromium make its sandbox, and run the smoke test
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run --auto-servernum npm run test:electron
      - if: runner.os != 'Linux'
        run: npm run test:electron
      - if: runner.os != 'Linux'
        run: npm run test:unit
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: vera-${{ runner.os }}
          path: release/vera-*
