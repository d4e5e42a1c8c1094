suffixes: [.scm, .ss]
# The build only fills Guile's cache. A program that does not compile, such as one whose macros call
# its own functions, is interpreted, as it is by a plain `guile`.
build: >-
  XDG_CACHE_HOME=$TMPDIR guile -L . -c '(use-modules (system base compile))
  (compile-file (cadr (command-line)) #:env (current-module))' ./{source} || true
run: XDG_CACHE_HOME=$TMPDIR guile -L . ./{source} {data}
