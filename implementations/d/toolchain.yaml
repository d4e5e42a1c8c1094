suffixes: [.d]
# A file's name must be an identifier, which old-loan.d is not, so it builds a copy.
build: |
  mkdir -p copy
  cp ./{source} copy/program.d
  gdc copy/program.d -o program
run: ./program {data}
