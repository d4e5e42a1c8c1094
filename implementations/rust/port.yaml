# yaml-language-server: $schema=../../schemas/port.json
name: Rust
version: rustc --version | cut -d ' ' -f 1,2
min_version: "1.63"
build: rustc --edition 2021 -O -D warnings -C strip=symbols main.rs
run: ./main {data}
