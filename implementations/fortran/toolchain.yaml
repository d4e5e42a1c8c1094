suffixes: [.f90, .f, .f95, .f03, .f08, .for]
# The form is the first that parses, starting with the one that the suffix implies.
build: |
  compile() { gfortran -std=legacy -ffree-line-length-none "$@" ./{source}; }
  for form in "" -ffree-form -ffixed-form "-ffixed-form -ffixed-line-length-none" ""; do
    if compile -fsyntax-only $form 2> /dev/null; then break; fi
  done
  compile -O2 $form -o program
run: ./program {data}
