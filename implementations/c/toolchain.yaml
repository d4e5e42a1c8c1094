suffixes: [.c]
included: [.h, .inc]
include_folders: [include, inc]
stale: ["*.o", "*.a", "*.gch"]
comments: '//.*|/\*[\s\S]*?\*/|(?<!include )(?<!include)"(?:\\.|[^"\\\n])*"'
main: ['^(?:[^\n(]*[ \t*])?main\s*\([^()]*\)\s*(?:[\w{]|->)|[;}] *(?:int|void) main *\(']
includes: '^[ \t]*#[ \t]*include[ \t]*"(.+?)"'
# For each language that is linked as C is. It defines `compile FILE OBJECT` and `link OBJECT...`.
functions: |
  mkdir conform-build conform-build/own conform-build/spare
  count=10000
  # An include is looked for in each folder that has such a file, and in each that is named for them.
  find_includes() {
    { find . -type f \( "$@" \) | sed 's|/[^/]*$||' | sort -u | sed "s/.*/$quoted\"&\"/"
      find . -type d \( -name include -o -name inc \) | sort | sed 's/.*/-I"&"/'
    } > conform-build/includes
  }
  quoted=-iquote
  compile_all() {
    for file; do count=$((count + 1)); compile "$file" conform-build/own/$count.o || return; done
  }
  links_alone() { link conform-build/own/*.o 2> conform-build/said && cat conform-build/said >&2; }
  # The linker picks what it needs from an archive. It is asked in both orders, so that where two
  # sources define the same name, both are taken and the link fails.
  link_needed() {
    : > conform-build/failed
    for file; do
      count=$((count + 1))
      compile "$file" conform-build/spare/$count.o 2>> conform-build/failed || true
    done
    needed=$(for order in "" -r; do
      (cd conform-build/spare; ar rcs ../spare$order.a $(ls $order))
      link conform-build/own/*.o conform-build/spare$order.a -Wl,-t,-t 2> /dev/null || true
    done | sed -n 's|^(conform-build/spare.*\.a)|conform-build/spare/|p' | sort -u)
    link conform-build/own/*.o $needed || {
      grep -i 'error' conform-build/failed | head -n 10 >&2
      return 1
    }
  }
# Without -fpermissive, old C such as an undeclared function is an error. `void main()` would end
# with any status, so it is called from a main that returns 0. A function that is only `inline` links
# under the rules from before C99, under which a variable may also be declared in several files.
build: |
  {functions:c}
  find_includes -iname '*.h'
  cc() { gcc -fpermissive @conform-build/includes $old "$@"; }
  compile() { cc -c -x c "$1" -o "$2"; }
  link() { gcc "$@" $entry -o program -lm; }
  if cc -fsyntax-only -aux-info conform-build/declared -x c ./{source} 2> /dev/null &&
    grep -q ' void main (' conform-build/declared; then
    echo 'void __real_main(int, char **, char **);
      int __wrap_main(int n, char **words, char **env) { __real_main(n, words, env); return 0; }' |
      gcc -c -x c - -o conform-build/entry.o
    entry="conform-build/entry.o -Wl,--wrap=main"
  fi
  build() {
    rm -f conform-build/*.a conform-build/*/*.o
    compile_all ./{source} {sources} && { links_alone || link_needed {spare}; }
  }
  for old in "" -fgnu89-inline -fcommon ""; do
    if said=$(build 2>&1); then built=yes; break; fi
  done
  printf '%s\n' "$said" >&2
  rm -r conform-build
  test -n "$built"
run: ./program {data}
