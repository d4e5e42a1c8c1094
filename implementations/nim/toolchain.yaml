suffixes: [.nim]
includes: ^(?:import|include|from) +([\w./]+(?:, *[\w./]+)*)
# A file's name must be an identifier, which old-loan.nim is not, so it builds a copy. std/re loads
# PCRE as the program runs, from beside the compiler.
build: |
  cp ./{source} conform_program.nim
  nim c --opt:speed --hints:off --nimcache:conform-cache --out:program \
    --passL:"-Wl,-rpath,$(dirname "$(command -v nim)")/../lib" conform_program.nim
  rm -r conform-cache
run: ./program {data}
