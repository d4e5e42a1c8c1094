suffixes: [.ml]
# The file's name becomes a module's, and one such as list.ml would clash, so it builds a copy.
build: |
  mkdir -p copy
  cp ./{source} copy/program.ml
  ocamlopt -I +str -I +unix str.cmxa unix.cmxa copy/program.ml -o program
run: ./program {data}
