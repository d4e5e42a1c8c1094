suffixes: [.rs]
# -O alone would drop the checks of a plain build. The edition is the first that compiles; if none
# does, the errors are those of 2021. `deny(warnings)` would fail on each lint newer than the program.
build: |
  if grep -q 'deny(warnings)' ./{source}; then lints="--cap-lints warn"; fi
  compile() {
    rustc --edition $1 -O -C overflow-checks -C debug-assertions $lints --crate-name program ./{source}
  }
  for edition in 2021 2024 2015; do
    if said=$(compile $edition 2>&1); then break; fi
  done
  test -x program || compile 2021
  printf '%s\n' "$said" >&2
run: ./program {data}
