# yaml-language-server: $schema=../../schemas/port.json
name: OCaml
version: v=$(ocamlopt -version) && echo "OCaml $v"
min_version: "4.12"
# Warning 70 asks for an interface file, which a lone program has no use for.
build: ocamlopt -w +A-70 -warn-error +A main.ml -o main && rm main.cmi main.cmx main.o
run: ./main {data}
