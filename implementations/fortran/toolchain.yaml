suffixes: [.f90, .f, .f95, .f03, .f08, .for]
# The form is the first that parses, starting with the one that the suffix implies. Fortran 77 counts
# on locals that start at zero and keep their values. That would break the allocatables and derived
# types of later Fortran, and a recursion that is not declared, which is therefore stopped.
build: |
  compile() { gfortran -std=legacy -ffree-line-length-none "$@" ./{source}; }
  case {source} in *.[fF][0-9][0-9]) usual=-ffree-form ;; *) usual=-ffixed-form ;; esac
  for form in $usual -ffree-form -ffixed-form "-ffixed-form -ffixed-line-length-none" $usual; do
    if compile -fsyntax-only -fdump-fortran-original $form > parsed.tree 2> /dev/null; then break; fi
  done
  if [ "$form" != -ffree-form ] && ! grep -Eq '^ *attributes:.*(ALLOCATABLE|DERIVED)' parsed.tree; then
    locals="-fno-automatic -fcheck=recursion"
  fi
  rm parsed.tree
  compile $form $locals -o program
run: ./program {data}
