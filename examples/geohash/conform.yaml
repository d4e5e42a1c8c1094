problems:
  encode:
    inputs:
      lat: {type: number, min: -90, max: 90}
      lng: {type: number, min: -180, max: 180}
      length: {type: integer, min: 1, max: 12}
    outputs:
      code: text
    cases:
      vectors: {vectors: testdata/encode.csv}
  route:
    inputs:
      lat1: {type: number, min: -90, max: 90}
      lng1: {type: number, min: -180, max: 180}
      lat2: {type: number, min: -90, max: 90}
      lng2: {type: number, min: -180, max: 180}
    outputs:
      leave: {modulo: 360, tolerance: {absolute: 1e-8}}
      arrive: {modulo: 360, tolerance: {absolute: 1e-8}}
      metres: {tolerance: {absolute: 1e-5}}
    cases:
      vectors: {vectors: testdata/route.csv}

ports:
  c:
    toolchain: c
    sources: [c]
    env: {CFLAGS: -O2}
    build: gcc $CFLAGS c/*.c -o adapter -lm
    run: ./adapter {problem}
    variants:
      fast: {env: {CFLAGS: -O3 -ffast-math}}
  js:
    toolchain: javascript
    sources: [js]
    run: node js/adapter.js {problem}
  python:
    toolchain: python
    sources: [python]
    dependencies:
      apt: [python3-pip]
      files: [python/requirements.txt]
      run: pip install -r python/requirements.txt
    run: python3 python/adapter.py {problem}
  rust:
    toolchain: rust
    sources: [rust]
    dependencies:
      apt: [cargo]
      files: [rust/Cargo.toml]
      run: cargo fetch --manifest-path rust/Cargo.toml
    build: cargo build --offline --release --manifest-path rust/Cargo.toml --example adapter
    run: rust/target/release/examples/adapter {problem}
  # A second opinion, from Debian. It reads a row and prints a row, so it needs no adapter.
  geodsolve:
    dependencies: {apt: [geographiclib-tools]}
    problems: [route]
    run: GeodSolve -i -e 6371000 0 -p 9
