# yaml-language-server: $schema=../../schemas/port.json
name: Swift
version: swiftc --version
min_version: "6.0"
# The module cache is many times the size of the program, so it is private and thrown away.
build: >-
  swiftc -swift-version 6 -O -warnings-as-errors -module-cache-path cache main.swift -o main
  && rm -r cache
run: ./main {data}
