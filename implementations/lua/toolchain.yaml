suffixes: [.lua]
run: lua ./{source} {data}
