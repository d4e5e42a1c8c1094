suffixes: [.cpp, .cc, .cxx]
# C++17 dropped some old forms. If neither standard compiles it, the errors are those of the new.
build: |
  compile() { g++ -std=gnu++$1 -O2 -fpermissive ./{source} -o program; }
  compile 23 2> /dev/null || compile 14 2> /dev/null || compile 23
run: ./program {data}
