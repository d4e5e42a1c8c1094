# yaml-language-server: $schema=../../schemas/port.json
name: Common Lisp
version: sbcl --version
build: >-
  sbcl --noinform --no-sysinit --no-userinit --non-interactive
  --eval '(when (nth-value 1 (compile-file "main.lisp" :verbose nil)) (exit :code 1))'
run: sbcl --script main.fasl {data}
