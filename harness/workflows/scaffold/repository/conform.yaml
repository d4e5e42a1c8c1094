# yaml-language-server: $schema=.github/conform.schema.json
# Paths start at this file's folder. Nothing is moved: each port names the files that it needs.

problems:
  # One entry for each function to check. Put your own in place of this one.
  example:
    # A port's adapter reads a row a line, with these inputs in this order and tabs between …
    inputs:
      x: {type: number, min: 0, max: 100} # or integer, text or boolean
    # … and prints a line with these outputs, or the word `error` to refuse the row.
    outputs:
      root: number # within 1e-4 of the expected value; or {type: number, tolerance: {absolute: 1e-9}}
    # To fill in outputs that a table lacks, and to fuzz, name the port that you trust:
    # reference: PORT
    cases:
      # The header names the inputs and outputs. For a file with none, add `columns: [x, root]`.
      known: {vectors: conformance/example.csv}
@PROBLEMS@
# `toolchain` is a stock image. `build` and `run` have no network, and `dependencies` has.
ports:
@PORTS@