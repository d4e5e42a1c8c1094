suffixes: [.rs]
aside: [/build.rs, benches/, target/]
comments: '//.*'
main: ['\bfn\s+main\s*\(']
manifest:
  name: Cargo.toml
  dependencies: {apt: [cargo], files: [Cargo.toml, Cargo.lock], run: cargo fetch}
# -O alone would drop the checks of a plain build. The edition is the first that compiles; if none
# does, the errors are those of 2021. `deny(warnings)` would fail on each lint newer than the program.
# Cargo builds a file that is one of its targets, with the checks of its default profile.
build: |
  if [ -f Cargo.toml ]; then
    targets=$(cargo metadata --offline --no-deps --format-version 1)
    target=$(echo "$targets" | tr '{' '\n' | grep -F "\"src_path\":\"$(realpath ./{source})\"" |
      sed -En 's/^"kind":\["(bin|example)"\].*"name":"([^"]+)".*/--\1 \2/p')
  fi
  if [ -n "$target" ]; then
    cargo build --offline --workspace --target-dir conform-build $target \
      --config profile.dev.opt-level=2 --config profile.dev.debug=false
    case $target in --bin*) built=debug ;; *) built=debug/examples ;; esac
    cp "conform-build/$built/${target#* }" program
    rm -r conform-build
    exit
  fi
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
