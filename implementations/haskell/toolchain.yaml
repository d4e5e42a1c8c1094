suffixes: [.hs, .lhs]
includes: ^import +(?:qualified +)?(?:\w+\.)*(\w+)
stale: ["*.hi"]
# GHC links no program from a module that is not called Main, unless it is told the name.
build: |
  module=$(sed -En 's/^(> *)?module +([[:alnum:]_.]+).*/\2/p' ./{source} | head -n 1)
  ghc -v0 -main-is "${module:-Main}.main" ./{source} -o program
run: ./program {data}
