suffixes: [.c]
# Without -fpermissive, old C such as an undeclared function is an error.
build: gcc -O2 -fpermissive -x c ./{source} -o program -lm
run: ./program {data}
