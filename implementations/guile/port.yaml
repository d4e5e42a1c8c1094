# yaml-language-server: $schema=../../schemas/port.json
name: Guile
version: guile --version
min_version: "3.0.5"
build: >-
  guile -c '(use-modules (system base compile))
  (compile-file "main.scm" #:output-file "main.go" #:warning-level 2)'
run: guile -c '(load-compiled "main.go")' {data}
