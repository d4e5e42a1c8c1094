suffixes: [.c]
# Without -fpermissive, old C such as an undeclared function is an error. `void main()` would end
# with any status, so it is called from a main that returns 0. A function that is only `inline` links
# under the rules from before C99.
build: |
  mkdir objects
  compile() { gcc -fpermissive "$@" -x c ./{source} -x none $entry -o program -lm; }
  if compile -fsyntax-only -aux-info objects/declared 2> /dev/null &&
    grep -q ' void main (' objects/declared; then
    echo 'void __real_main(int, char **, char **);
      int __wrap_main(int n, char **words, char **env) { __real_main(n, words, env); return 0; }' |
      gcc -c -x c - -o objects/entry.o
    entry="objects/entry.o -Wl,--wrap=main"
  fi
  compile 2> objects/said || compile -fgnu89-inline 2> objects/said || compile
  cat objects/said >&2
  rm -r objects
run: ./program {data}
