suffixes: [.go]
# Go skips a file with a name such as _old.go or loan_test.go, so it builds a copy. The cache is
# many times the size of the program.
build: |
  mkdir copy
  cp ./{source} copy/program.go
  GOCACHE="$PWD/cache" go build -o program copy/program.go
  rm -r cache
run: ./program {data}
