suffixes: [.scm, .ss]
build: >-
  guile -c '(use-modules (system base compile))
  (compile-file (cadr (command-line)) #:output-file "program.go")' ./{source}
run: guile -c '(add-to-load-path (getcwd)) (load-compiled "program.go")' {data}
