suffixes: [.pas, .pp, .dpr, .lpr]
includes: (?i)^\s*uses\s+([\w\s,]+);
stale: ["*.ppu"]
included: [.inc]
# The dialect is the first that compiles. If none does, the errors are those of the default.
build: |
  compile() { fpc -l- -v0ew -Sa -oprogram "$@" ./{source}; }
  case {source} in *.[dD][pP][rR]) first=delphi ;; esac # where Integer has 32 bits, not 16
  for mode in $first fpc objfpc delphi iso; do
    if compile -M$mode > /dev/null; then break; fi
  done
  test -x program || compile
run: ./program {data}
