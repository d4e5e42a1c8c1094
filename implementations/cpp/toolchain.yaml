suffixes: [.cpp, .cc, .cxx]
build: g++ -std=gnu++23 -O2 -fpermissive ./{source} -o program
run: ./program {data}
