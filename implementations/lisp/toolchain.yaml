suffixes: [.lisp, .lsp, .cl]
# On its own, --script takes any error of a standard stream, such as its end, for a clean exit.
build: |
  cat > conform-start <<'END'
  (handler-bind ((stream-error #'invoke-debugger))
    (with-open-file (source (pop (cdr sb-ext:*posix-argv*)) :element-type :default)
      (sb-fasl::maybe-skip-shebang-line source)
      (load source)))
  END
run: sbcl --script conform-start ./{source} {data}
