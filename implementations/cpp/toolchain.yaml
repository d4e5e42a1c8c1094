suffixes: [.cpp, .cc, .cxx]
linked: [.c]
included: [.h, .hh, .hpp, .hxx, .inc, .inl, .ipp, .tpp]
include_folders: [include, inc]
stale: ["*.o", "*.a", "*.gch"]
comments: '//.*|/\*[\s\S]*?\*/|(?<!include )(?<!include)"(?:\\.|[^"\\\n])*"'
main: ['^(?:[^\n(]*[ \t*])?main\s*\([^()]*\)\s*(?:[\w{]|->)|[;}] *(?:int|void) main *\(']
includes: '^[ \t]*#[ \t]*include[ \t]*"(.+?)"'
# A file's standard is the first that compiles it, starting with g++'s own. If none does, the errors
# are those of the newest. A function that lacks its `return` returns, as it did before GCC 8, with
# a warning. Of the libraries that installed packages declare, those that the sources include are linked.
build: |
  {functions:c}
  find_includes -iname '*.h' -o -iname '*.h[hpx]*'
  for name in $(grep -rhoE '^ *# *include *<[a-z0-9_]+[/.]' . | sed 's/.*<//; s/.$//' | sort -u); do
    for declared in /usr/lib/*/pkgconfig/$name.pc; do
      if [ -f "$declared" ]; then
        libraries="$libraries $(grep '^Libs:' "$declared" | grep -oE ' -l[^ ]+' || true)"
      fi
    done
  done
  cxx() {
    g++ -std=gnu++$1 -fpermissive -fno-unreachable-traps @conform-build/includes -c -x c++ "$2" -o "$3"
  }
  compile() {
    case $1 in *.c) if [ "$1" != ./{source} ]; then
      gcc -fpermissive @conform-build/includes -c "$1" -o "$2"
      return
    fi ;; esac
    for standard in 17 23 14; do
      if said=$(cxx $standard "$@" 2>&1); then printf %s "$said" >&2; return; fi
    done
    cxx 23 "$@"
  }
  link() { g++ "$@" -o program $libraries; }
  compile_all ./{source} {sources}
  links_alone || link_needed {spare}
  rm -r conform-build
run: ./program {data}
