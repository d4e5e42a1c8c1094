# yaml-language-server: $schema=../../schemas/port.json
name: Haskell
version: v=$(ghc --numeric-version) && echo "GHC $v"
min_version: "9.0"
build: ghc -v0 -O -Wall -Werror main.hs -o main && rm main.o main.hi && strip main
run: ./main {data}
