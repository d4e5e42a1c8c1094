suffixes: [.pl]
run: perl ./{source} {data}
