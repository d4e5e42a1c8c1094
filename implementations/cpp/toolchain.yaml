suffixes: [.cpp, .cc, .cxx]
# The standard is the first that compiles, starting with g++'s own. If none does, the errors are those
# of the newest. A function that lacks its `return` returns, as it did before GCC 8, with a warning.
build: |
  compile() { g++ -std=gnu++$1 -fpermissive -fno-unreachable-traps ./{source} -o program; }
  for standard in 17 23 14; do
    if said=$(compile $standard 2>&1); then break; fi
  done
  test -x program || compile 23
  printf '%s\n' "$said" >&2
run: ./program {data}
