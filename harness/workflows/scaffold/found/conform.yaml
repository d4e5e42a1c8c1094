# yaml-language-server: $schema=.github/conform.schema.json
# Paths start at this file's folder. Nothing is moved: each port names the files that it needs.

# A port's adapter reads a row a line, with the inputs in this order and tabs between, and prints a
# line with the outputs, or `error`. Where a value is `json`, each line is a JSON object instead.
problems:
@PROBLEMS@
# `toolchain` is a stock image. `build` and `run` have no network, and `dependencies` has.
ports:
@PORTS@