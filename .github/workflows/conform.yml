name: conform

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - run: pipx install .
      - id: plan
        env:
          BASE: ${{ github.event.pull_request.base.sha }} # empty elsewhere, which names every port
        run: |
          matrix=$(conform matrix --changed-since "$BASE")
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"

  port:
    needs: plan
    if: fromJSON(needs.plan.outputs.matrix).include[0].port # an empty matrix would be an error
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      PORT: ${{ matrix.port }}
      CONFORM_REGISTRY: ${{ vars.CONFORM_REGISTRY }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: pipx install .
      - run: conform run "$PORT" --no-cache --json "$RUNNER_TEMP/results/$PORT.json" --junit "$RUNNER_TEMP/results/$PORT.xml"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: results-${{ matrix.port }}
          path: ${{ runner.temp }}/results
          overwrite: true

  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends docker-registry
      - run: make lint test audit
      - run: .ci/lowest

  # Make this job the required check.
  gate:
    needs: [plan, port, test]
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: pipx install .
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          path: ${{ runner.temp }}/results
      - env:
          MATRIX: ${{ needs.plan.outputs.matrix }}
          NEEDS: ${{ toJSON(needs) }}
        run: conform gate "$RUNNER_TEMP/results" --matrix "$MATRIX" --needs "$NEEDS" --markdown "$GITHUB_STEP_SUMMARY"

  # Apart from the port jobs, so that no pull request ever holds a token that can push.
  push:
    needs: plan
    if: github.ref == 'refs/heads/main' && vars.CONFORM_REGISTRY
    permissions:
      contents: read
      packages: write
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      PORT: ${{ matrix.port }}
      CONFORM_REGISTRY: ${{ vars.CONFORM_REGISTRY }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: pipx install .
      - env:
          TOKEN: ${{ github.token }}
        run: docker login "${CONFORM_REGISTRY%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
      - run: conform push "$PORT"

  site:
    needs: port
    if: ${{ !cancelled() && github.ref == 'refs/heads/main' && needs.port.result != 'skipped' }}
    permissions:
      contents: read
      pages: read
    runs-on: ubuntu-latest
    outputs:
      source: ${{ steps.pages.outputs.source }}
      # Passed on, since `publish` may be run again by itself, in a later attempt.
      artifact: github-pages-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: pipx install '.[site]'
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          path: ${{ runner.temp }}/results
      # Status 1 means that a port fails, which is what the site is there to show.
      - run: conform report "$RUNNER_TEMP/results" --html site || [ $? = 1 ]
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
          name: github-pages-${{ github.run_attempt }} # two of one name would fail the deploy
      # `workflow` only where Pages deploys from Actions. The call fails where Pages is off.
      - id: pages
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          source=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .build_type) || source=none
          echo "source=$source" >> "$GITHUB_OUTPUT"

  publish:
    needs: site
    if: ${{ !cancelled() && needs.site.outputs.source == 'workflow' }}
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    runs-on: ubuntu-latest
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
        with:
          artifact_name: ${{ needs.site.outputs.artifact }}
