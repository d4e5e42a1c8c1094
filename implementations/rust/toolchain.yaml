suffixes: [.rs]
build: rustc --edition 2021 -O --cap-lints warn --crate-name program ./{source}
run: ./program {data}
