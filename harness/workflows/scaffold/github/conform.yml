name: "@NAME@"

on:
  pull_request:
  push:
    branches: [main, master]
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

env:
  # What pip installs to get Conform: a git+https address, or the path of a wheel in this repository.
  CONFORM_PACKAGE: "@PACKAGE@"

defaults:
  run:
    working-directory: "@FOLDER@"

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - run: pipx install "$CONFORM_PACKAGE"
      - id: plan
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          matrix=$(conform matrix --changed-since "$BASE")
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"

  port:
    needs: plan
    if: fromJSON(needs.plan.outputs.matrix).include[0].port
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ubuntu-latest
    env:
      PORT: ${{ matrix.port }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: pipx install "$CONFORM_PACKAGE"
      - run: conform run "$PORT" --no-cache --json "$RUNNER_TEMP/results/$PORT.json"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: results-${{ matrix.port }}
          path: ${{ runner.temp }}/results
          overwrite: true

  # Make this job the required check.
  gate:
    needs: [plan, port]
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: pipx install "$CONFORM_PACKAGE"
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          path: ${{ runner.temp }}/results
      - env:
          MATRIX: ${{ needs.plan.outputs.matrix }}
          NEEDS: ${{ toJSON(needs) }}
        run: conform gate "$RUNNER_TEMP/results" --matrix "$MATRIX" --needs "$NEEDS" --markdown "$GITHUB_STEP_SUMMARY"
