suffixes: [.lisp, .lsp, .cl]
run: sbcl --script ./{source} {data}
