suffixes: [.f90, .f, .f95, .f03, .f08, .for]
linked: [.c]
included: [.h, .inc, .fi]
include_folders: [include, inc]
stale: ["*.o", "*.a", "*.mod", "*.smod"]
comments: '!.*|^[cC*](?![a-zA-Z]).*'
# A main program needs no PROGRAM statement: then its file starts with no other kind of unit.
main:
  - >-
    (?ix) ^[ \t]*program[ \t]+\w
    | \A(?![\s\S]*^\#\ ?include\ ?<)(?:\s*\n|(?!.*\bfunction\ +\w+\ *\()[c*\#].*\n)*+
    (?!.*\b(?:module|submodule|subroutine|function|block\ *data)\b)(?=[\s\S]*\bend\b)
includes: (?i)^[ \t]*#?[ \t]*include[ \t]*["'](.+?)["']
defines: '(?i)^[ \t]*(?:module[ \t]+(\w+)[ \t]*(?:;|$)|submodule[ \t]*\(.*\)[ \t]*(\w+))'
uses: '(?i)(?:^|;)[ \t]*(?:use\b(?:.*::)?[ \t]*(\w+)|submodule[ \t]*\( *(\w+)[ :]*(\w*))'
# A file's form is the first that parses, starting with the one that the suffix implies. Fortran 77
# counts on locals that start at zero and keep their values. That would break the allocatables and
# derived types of later Fortran, and a recursion that is not declared, which is therefore stopped.
# A COMMON block links without its BLOCK DATA, so a program that has one always searches for it.
build: |
  {functions:c}
  quoted=-I
  find_includes ! -path './conform-build/*'
  fortran() {
    gfortran -std=legacy -ffree-line-length-none @conform-build/includes -J conform-build "$@"
  }
  compile() {
    case $1 in
      *.c) gcc -fpermissive @conform-build/includes -c "$1" -o "$2"; return ;;
      *.[fF][0-9][0-9]) usual=-ffree-form ;;
      *) usual=-ffixed-form ;;
    esac
    tree=conform-build/tree locals=
    for form in $usual -ffree-form -ffixed-form "-ffixed-form -ffixed-line-length-none" $usual; do
      if fortran -fsyntax-only -fdump-fortran-original $form "$1" > $tree 2> /dev/null; then break; fi
    done
    if [ "$form" != -ffree-form ] && ! grep -Eq '^ *attributes:.*(ALLOCATABLE|DERIVED)' $tree; then
      locals="-fno-automatic -fcheck=recursion"
    fi
    fortran $form $locals -c "$1" -o "$2"
  }
  link() { gfortran "$@" -o program; }
  compile_all {sources} ./{source}
  if nm conform-build/own/*.o | grep -q ' C ' || ! links_alone; then link_needed {spare}; fi
  rm -r conform-build
run: ./program {data}
