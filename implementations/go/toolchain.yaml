suffixes: [.go]
aside: ["*_test.go", "_*.go", vendor/]
comments: '//.*|/\*[\s\S]*?\*/|`[^`]*`|"(?:\\.|[^"\\\n])*"'
main: ['^func main\(']
defines: '^(?:func|type|var|const) (\w+)(?:, (\w+))*|^\t(\w+)(?=.*\n(?:\t.*\n|\n){0,500}+\))'
uses: '(\w+)'
extends: '^func \((?:\w+ )?\*?(\w+)'
manifest:
  name: go.mod
  lists: '\brequire\b'
  dependencies: {apt: [git], files: [go.mod, go.sum], run: go mod download}
# Go skips a file with a name such as _old.go or loan_test.go, so it builds a copy. It finds other
# packages by itself, and `go list` knows which files are for this system. The cache is many times
# the size of the program.
build: |
  export GOCACHE="$PWD/conform-cache"
  home=$(dirname ./{source})
  if [ ! -f go.mod ] && grep -Eq '^(import)?\s*"\./' ./{source}; then export GO111MODULE=off; fi
  if [ -f go.mod ] && [ ! -d vendor ]; then export GOFLAGS="-mod=mod $GOFLAGS"; fi
  usable=$(cd "$home"; GO111MODULE=off GOFLAGS= go list -e -f '{{join .GoFiles "\n"}}' 2> /dev/null)
  cp ./{source} "$home/main.conform.go"
  for file in {sources}; do
    if [ "${file%/*}" = "$home" ] && echo "$usable" | grep -Fxq -e "${file##*/}"; then echo "$file"; fi
  done | { cat; echo "$home/main.conform.go"; } | LC_ALL=C sort | tr '\n' '\0' |
    xargs -0 go build -o program
  rm -r conform-cache
run: ./program {data}
